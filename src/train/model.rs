//! The network in floating point: how it starts, and how it becomes integers and back.

use std::mem::offset_of;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use rand::Rng;

use super::rows::{Catalogue, Parts, VIEW_ROWS};
use super::samples::merged_offset;
use crate::engine::random;
use crate::renju::eval::Network;
use crate::renju::eval::tensor::Dimension::{Feeds, Fixed, Reads};
use crate::renju::eval::tensor::{Dimension, Tensor, Width};
use crate::renju::eval::tensor_list::{head_tensors, row_tensors};
use crate::renju::eval::weights::*;
use crate::renju::pattern::LAYOUTS;

/// All parameters; also their gradients, and the optimiser's averages.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Model {
    /// First, as in [`Weights`].
    pub heads: [[FloatHead; 2]; FAMILIES],
    pub parts: Parts,
}

/// Each comes after those that it reads.
pub(super) const WIDTHS: [Width; 6] =
    [Width::Value, Width::Region, Width::Hidden, Width::Second, Width::Outlook, Width::Policy];
pub(super) const VALUE_WIDTHS: [Width; 4] = [Width::Value, Width::Region, Width::Hidden, Width::Second];

/// A network that knows only that longer lines are more urgent: where learning begins.
pub(crate) fn untrained_network() -> Arc<Network> {
    Model::untrained(0).export(&Catalogue::new(), Calibrations::default())
}

impl Model {
    /// The count of its numbers, and where each kind of part starts among them.
    pub const LENGTH: usize = size_of::<Self>() / size_of::<f32>();
    pub const OWN_START: usize = offset_of!(Self, parts.own) / size_of::<f32>();
    pub const VIEWS_START: usize = offset_of!(Self, parts.views) / size_of::<f32>();
    pub const SHAPES_START: usize = offset_of!(Self, parts.shapes) / size_of::<f32>();

    pub fn numbers(&mut self) -> &mut [f32] {
        bytemuck::cast_slice_mut(std::slice::from_mut(self))
    }

    /// The network's tensors, with the parts of the layouts' rows in place of their sums.
    pub fn tensors() -> Vec<Tensor> {
        let shapes = row_tensors(
            ["value_shapes", "policy_shapes"],
            Self::SHAPES_START,
            &[Fixed(FAMILIES), Fixed(SHAPES)],
        );
        [
            head_tensors(),
            row_tensors(["value_own", "policy_own"], Self::OWN_START, &[Fixed(ROW_SETS), Fixed(LAYOUTS)]),
            row_tensors(
                ["value_views", "policy_views"],
                Self::VIEWS_START,
                &[Fixed(ROW_SETS), Fixed(VIEW_ROWS)],
            ),
            shapes.into_iter().map(|tensor| tensor.with_spread(0.12)).collect(),
        ]
        .concat()
    }

    pub fn untrained(seed: u64) -> Box<Self> {
        /// How pressing each shape is, in the order of `Shape`.
        const URGENCY: [f32; 16] =
            [0.0, 0.0, 0.02, 0.06, 0.25, 0.3, 0.3, 0.55, 0.6, 0.45, 1.2, 0.0, 0.0, 2.0, 0.0, 0.0];
        let (mut model, mut random) = (bytemuck::zeroed_box::<Self>(), random(seed, 0));
        model.initialise_unused(&WIDTHS, &mut random);
        for (at, row) in model.parts.shapes.iter_mut().enumerate() {
            let (black, white) = (URGENCY[at % 16], URGENCY[at / 16 % 16]);
            row[VALUE_CHANNELS] = black + 0.7 * white;
            row[VALUE_CHANNELS + POLICY_CHANNELS] = white + 0.7 * black;
        }
        for head in model.heads.as_flattened_mut() {
            head.output.fill_with(|| random.random_range(-0.1..0.1));
            let signs = std::array::from_fn(|at| [0.5, -0.5][at % 2]);
            head.policy = [signs; CONTEXTS];
            head.policy.iter_mut().for_each(|weights| weights[0] = 5.0);
        }
        model
    }

    /// A unit that only zeros feed could never learn. So each such unit of `widths` gets random
    /// incoming weights and no outgoing ones, which changes no output.
    pub fn initialise_unused(&mut self, widths: &[Width], random: &mut impl Rng) {
        let (tensors, numbers) = (Self::tensors(), self.numbers());
        for &width in widths {
            for unit in 0..Feeds(width).length() {
                let weights = |dimension: Dimension| {
                    tensors.iter().filter_map(move |tensor| {
                        Some(
                            tensor.at(tensor.axes.iter().position(|axis| axis.dimension == dimension)?, unit),
                        )
                    })
                };
                if weights(Feeds(width)).flat_map(|part| part.places()).any(|place| numbers[place] != 0.0) {
                    continue;
                }
                weights(Reads(width)).flat_map(|part| part.places()).for_each(|place| numbers[place] = 0.0);
                for part in weights(Feeds(width)).filter(|part| part.spread > 0.0) {
                    for place in part.places() {
                        numbers[place] = random.random_range(-part.spread..part.spread);
                    }
                }
            }
        }
    }

    pub fn export(&mut self, catalogue: &Catalogue, calibration: Calibrations) -> Arc<Network> {
        let mut weights: Box<Weights> = bytemuck::zeroed_box();
        catalogue.export(&self.parts, &mut weights);
        let (real, stored) = (self.numbers(), weights.numbers_mut());
        for tensor in head_tensors() {
            for place in tensor.places() {
                stored[place] = (real[place] * tensor.scale).round() as i16;
            }
        }
        // Training learns one term for an offset and its reflection.
        for terms in
            weights.heads.as_flattened_mut().iter_mut().flat_map(|head| head.offsets.as_flattened_mut())
        {
            *terms = std::array::from_fn(|at| terms[merged_offset(at)]);
        }
        weights.calibration = calibration;
        Network::new(weights)
    }

    /// A model with the outputs of `network`. `seed` decides how the units of `widths` start that it lacks.
    pub fn import(network: &Network, catalogue: &Catalogue, widths: &[Width], seed: u64) -> Box<Self> {
        let mut model = bytemuck::zeroed_box::<Self>();
        catalogue.import(network.weights(), &mut model.parts);
        let (real, stored) = (model.numbers(), network.weights().numbers());
        for tensor in head_tensors() {
            for place in tensor.places() {
                real[place] = f32::from(stored[place]) / tensor.scale;
            }
        }
        model.initialise_unused(widths, &mut random(seed, 0));
        model
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::Isa;
    use crate::renju::board::Board;
    use crate::renju::eval::Evaluator;
    use crate::renju::eval::old_formats::unpacked;
    use crate::renju::random_game;
    use crate::renju::tactics::Menace;

    #[test]
    fn every_parameter_is_in_exactly_one_tensor() {
        let mut counts = vec![0_u8; Model::LENGTH];
        Model::tensors().iter().flat_map(Tensor::places).for_each(|place| counts[place] += 1);
        assert!(counts.iter().all(|&count| count == 1));
    }

    #[test]
    fn an_import_changes_no_output() {
        let narrow = unpacked(include_bytes!("../../tests/product/stored/v2/small.net.gz"));
        check_import(Network::from_bytes(&narrow).unwrap());
        check_import(Network::embedded());
    }

    fn check_import(start: Arc<Network>) {
        let catalogue = Catalogue::new();
        let again =
            Model::import(&start, &catalogue, &WIDTHS, 1).export(&catalogue, start.weights().calibration);
        for seed in 0..20 {
            let (position, moves) = random_game(seed);
            let mut board = Board::new(&position, Isa::detect());
            let mut evaluators = [&start, &again].map(|network| Evaluator::new(network, &board, 200));
            for point in moves {
                board.play(point);
                let [before, after] = evaluators.each_mut().map(|evaluator| {
                    let rated = evaluator.rated(&board, Menace::None, board.candidates().iter());
                    (evaluator.value(&board), evaluator.doubt(&board), evaluator.drawishness(&board), rated)
                });
                assert_eq!(before, after);
            }
        }
    }
}
