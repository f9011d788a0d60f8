//! The state of a training run, and its bytes.

use anyhow::{Context, bail, ensure};

use super::model::Model;
use super::old_checkpoints::read_models;
use crate::engine::random;
use crate::renju::eval::container;
use crate::renju::eval::old_formats::OldFormat;
use crate::renju::eval::tensor::{Dimension, Tensor, Width};

const MAGIC: &[u8] = b"stoneline-checkpoint";
const VERSION: u8 = 3;
const DAMAGED: &str = "it is damaged";

pub(super) struct Checkpoint {
    /// Of the settings, the first network and the games: a checkpoint fits only its own run.
    pub fingerprint: u64,
    pub round: u64,
    pub steps: u64,
    /// The model, then the running mean of its gradients, and Adam's running variance.
    pub models: Box<[Model; 3]>,
}

fn tensors() -> Vec<Tensor> {
    Model::tensors()
        .into_iter()
        .map(|tensor| tensor.repeated(&[Dimension::Fixed(3)], Model::LENGTH))
        .collect()
}

impl Checkpoint {
    pub fn start(fingerprint: u64, model: &Model) -> Self {
        let mut models: Box<[Model; 3]> = bytemuck::zeroed_box();
        // As a slice, since a model would fill a stack.
        models[..1].copy_from_slice(std::slice::from_ref(model));
        Self { fingerprint, round: 0, steps: 0, models }
    }

    pub fn encode(&self) -> Vec<u8> {
        let mut bytes = [MAGIC, &[VERSION]].concat();
        bytes.extend([self.fingerprint, self.round, self.steps].into_iter().flat_map(u64::to_le_bytes));
        container::write::<f32>(&tensors(), bytemuck::cast_slice(&self.models[..]), &mut bytes);
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    /// A run that was begun with narrower widths goes on with those: the added units stay at zero.
    pub fn decode(bytes: &[u8]) -> anyhow::Result<Self> {
        let intact = bytes
            .split_last_chunk()
            .filter(|(body, checksum)| crc32fast::hash(body).to_le_bytes() == **checksum);
        let (&version, body) =
            intact.and_then(|(body, _)| body.strip_prefix(MAGIC)?.split_first()).context(DAMAGED)?;
        let (counts, numbers) = body.split_first_chunk::<24>().context(DAMAGED)?;
        let [fingerprint, round, steps] = [0, 1, 2].map(|at| u64::from_le_bytes(counts.as_chunks().0[at]));
        let mut models: Box<[Model; 3]> = bytemuck::zeroed_box();
        if version == VERSION {
            container::read::<f32>(numbers, &tensors(), bytemuck::cast_slice_mut(&mut models[..]))?;
        } else if let Some(format) = OldFormat::of(version) {
            ensure!(read_models(format, numbers, &mut models[..]), DAMAGED);
        } else {
            bail!("its format is version {version}, and this program reads up to version {VERSION}");
        }
        if version == 1 {
            // It has no outlook at all.
            models[0].initialise_unused(&[Width::Outlook], &mut random(fingerprint, 0));
        }
        Ok(Self { fingerprint, round, steps, models })
    }
}

#[cfg(test)]
mod tests {

    use super::*;
    use crate::renju::eval::old_formats::unpacked;
    use crate::train::rows::COMMON;

    /// Reads a checkpoint and writes it anew. Then the first so many `families` must hold all its numbers.
    fn check_upgrade(packed: &[u8], families: usize, has_outlook: bool) -> Checkpoint {
        let bytes = unpacked(packed);
        let state = Checkpoint::decode(&Checkpoint::decode(&bytes).unwrap().encode()).unwrap();
        let stored = bytes[MAGIC.len() + 25..bytes.len() - 4].as_chunks().0;
        for (stored, model) in stored.chunks(stored.len() / 3).zip(&state.models[..]) {
            let mut wanted: Vec<f32> = stored.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect();
            let (numbers, parts) =
                (bytemuck::cast_slice::<_, f32>(std::slice::from_ref(model)), &model.parts);
            let rows = [&parts.own[COMMON][..], &parts.views[COMMON], &parts.shapes[..families * 256]];
            let mut found: Vec<f32> = rows.concat().into_flattened();
            for tensor in crate::renju::eval::tensor_list::head_tensors() {
                if has_outlook || !tensor.name.starts_with("outlook") {
                    let places = (0..families).flat_map(|family| tensor.at(0, family).places());
                    found.extend(places.map(|place| numbers[place]));
                }
            }
            // The heads' fields have another order now. The stored runs' losses check their places.
            for numbers in [&mut wanted, &mut found] {
                numbers.retain(|&number| number != 0.0);
                numbers.sort_unstable_by(f32::total_cmp);
            }
            assert!(!wanted.is_empty() && wanted == found);
        }
        state
    }

    #[test]
    fn a_new_run_keeps_its_gates() {
        let mut model = Model::untrained(1);
        model.heads[2][1].gates[200][5] = [0.25, -0.5];
        let state = Checkpoint::decode(&Checkpoint::start(1, &model).encode()).unwrap();
        assert!(state.models[0].heads[2][1].gates == model.heads[2][1].gates);
    }

    #[test]
    fn version_1_keeps_every_number() {
        let state = check_upgrade(
            include_bytes!("../../tests/product/stored/v1/stopped.net.checkpoint.gz"),
            2,
            false,
        );
        assert_eq!((state.round, state.steps), (2, 2));
        let Model { heads, parts } = &state.models[0];
        assert!(parts.shapes[256..512] == parts.shapes[512..] && heads[1][0].output == heads[2][0].output);
        assert!(heads[0][0].outlook_weights[0].iter().all(|&weight| weight != 0.0));
    }

    #[test]
    fn version_2_keeps_every_number() {
        let state =
            check_upgrade(include_bytes!("../../tests/product/stored/v2/stopped.net.checkpoint.gz"), 3, true);
        assert_eq!(state.round, 8);
    }
}
