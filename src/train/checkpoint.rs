//! The state of a training run, and its bytes.

use anyhow::{Context, bail};
use bytemuck::{Pod, Zeroable};

use super::model::{Core, Model};
use super::rows::{Row, VIEW_ROWS};
use crate::renju::eval::weights::{FAMILIES_IN_VERSION_1, family_in_version_1};
use crate::renju::pattern::LAYOUTS;

const MAGIC: &[u8] = b"stoneline-checkpoint";
const VERSION: u8 = 2;
const DAMAGED: &str = "it is damaged";

pub(super) struct Checkpoint {
    /// Of the settings, the first network and the games: a checkpoint fits only its own run.
    pub fingerprint: u64,
    pub round: u64,
    pub steps: u64,
    pub model: Box<Model>,
    /// Adam's averages.
    pub mean: Box<Model>,
    pub variance: Box<Model>,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct ModelVersion1 {
    own: [Row; LAYOUTS],
    views: [Row; VIEW_ROWS],
    shapes: [[Row; 256]; FAMILIES_IN_VERSION_1],
    cores: [[Core; 2]; FAMILIES_IN_VERSION_1],
}

impl ModelVersion1 {
    fn upgraded(&self) -> Box<Model> {
        let mut model = bytemuck::zeroed_box::<Model>();
        model.parts.own.copy_from_slice(&self.own);
        model.parts.views.copy_from_slice(&self.views);
        for (family, (shapes, heads)) in model.parts.shapes.chunks_mut(256).zip(&mut model.heads).enumerate()
        {
            let family = family_in_version_1(family);
            shapes.copy_from_slice(&self.shapes[family]);
            heads.iter_mut().zip(&self.cores[family]).for_each(|(head, core)| head.core = *core);
        }
        model
    }
}

/// The model and its two averages.
fn read_three<T: Pod>(bytes: &[u8]) -> anyhow::Result<[Box<T>; 3]> {
    anyhow::ensure!(bytes.len() == 3 * size_of::<T>(), DAMAGED);
    Ok([0, 1, 2].map(|at| {
        let mut model = bytemuck::zeroed_box::<T>();
        let numbers: &mut [f32] = bytemuck::cast_slice_mut(std::slice::from_mut(&mut *model));
        for (number, &bytes) in numbers.iter_mut().zip(bytes[at * size_of::<T>()..].as_chunks().0) {
            *number = f32::from_le_bytes(bytes);
        }
        model
    }))
}

impl Checkpoint {
    pub fn start(fingerprint: u64, model: Box<Model>) -> Self {
        let (mean, variance) = (bytemuck::zeroed_box(), bytemuck::zeroed_box());
        Self { fingerprint, round: 0, steps: 0, model, mean, variance }
    }

    pub fn encode(&mut self) -> Vec<u8> {
        let mut bytes = [MAGIC, &[VERSION]].concat();
        bytes.extend([self.fingerprint, self.round, self.steps].into_iter().flat_map(u64::to_le_bytes));
        for model in [&mut self.model, &mut self.mean, &mut self.variance] {
            bytes.extend(model.numbers().iter().flat_map(|number| number.to_le_bytes()));
        }
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    pub fn decode(bytes: &[u8]) -> anyhow::Result<Self> {
        let intact = bytes
            .split_last_chunk()
            .filter(|(body, checksum)| crc32fast::hash(body).to_le_bytes() == **checksum);
        let (version, body) =
            intact.and_then(|(body, _)| body.strip_prefix(MAGIC)?.split_first()).context(DAMAGED)?;
        let (counts, numbers) = body.split_first_chunk::<24>().context(DAMAGED)?;
        let [fingerprint, round, steps] = [0, 1, 2].map(|at| u64::from_le_bytes(counts.as_chunks().0[at]));
        let [model, mean, variance] = match *version {
            VERSION => read_three(numbers)?,
            1 => {
                let mut models = read_three::<ModelVersion1>(numbers)?.map(|old| old.upgraded());
                models[0].wake_outlooks();
                models
            }
            _ => bail!("its format is version {version}, and this program reads up to version {VERSION}"),
        };
        Ok(Self { fingerprint, round, steps, model, mean, variance })
    }
}

#[cfg(test)]
mod tests {
    use std::io::Read;

    use super::*;

    #[test]
    fn version_1_keeps_every_number() {
        let (packed, mut bytes) =
            (&include_bytes!("../../tests/product/stored/v1/stopped.net.checkpoint.gz")[..], Vec::new());
        flate2::read::GzDecoder::new(packed).read_to_end(&mut bytes).unwrap();
        let state = Checkpoint::decode(&Checkpoint::decode(&bytes).unwrap().encode()).unwrap();
        assert_eq!((state.round, state.steps), (2, 2));
        let mut numbers: Vec<f32> = Vec::new();
        for model in [&state.model, &state.mean, &state.variance] {
            let rows = model.parts.own.iter().chain(&model.parts.views).chain(&model.parts.shapes[..512]);
            numbers.extend(rows.flatten());
            for head in model.heads[..2].as_flattened() {
                numbers.extend(bytemuck::cast_slice::<_, f32>(&[head.core]));
            }
            assert!(model.parts.shapes[256..512] == model.parts.shapes[512..]);
        }
        let again: Vec<u8> = numbers.iter().flat_map(|number| number.to_le_bytes()).collect();
        assert!(again == bytes[MAGIC.len() + 25..bytes.len() - 4]);
    }
}
