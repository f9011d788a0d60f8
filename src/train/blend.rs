//! Keeps part of an earlier network's value.
//!
//! The policy gains from every side line, but the value forgets what many more games had taught it.

use std::sync::Arc;

use crate::renju::eval::Network;
use crate::renju::eval::weights::{Head, VALUE_CHANNELS, Weights};

/// `trained`, with each weight of its value moved back by `share` of the way to that of `start`.
pub(crate) fn keep_value(trained: &Network, start: &Network, share: f32) -> Arc<Network> {
    let (mut blended, mut start) = (copy(trained), copy(start));
    for (new, &mut old) in value_weights(&mut blended).zip(value_weights(&mut start)) {
        *new = (f32::from(*new) * (1.0 - share) + f32::from(old) * share).round_ties_even() as i16;
    }
    Network::new(blended)
}

/// Made on the heap, since the weights would fill a stack.
fn copy(network: &Network) -> Box<Weights> {
    let mut weights: Box<Weights> = bytemuck::zeroed_box();
    bytemuck::bytes_of_mut(&mut *weights).copy_from_slice(bytemuck::bytes_of(network.weights()));
    weights
}

fn value_weights(Weights { layouts, shapes, heads }: &mut Weights) -> impl Iterator<Item = &mut i16> {
    let rows = layouts.iter_mut().chain(shapes.as_flattened_mut()).map(|row| &mut row[..VALUE_CHANNELS]);
    let layers = heads.as_flattened_mut().iter_mut().flat_map(|Head { core, outlook }| {
        [
            bytemuck::cast_slice_mut(&mut core.region_weights),
            core.region_biases.as_flattened_mut(),
            bytemuck::cast_slice_mut(&mut core.hidden_weights),
            &mut core.hidden_biases,
            &mut core.output,
            bytemuck::cast_slice_mut(&mut outlook.fact_weights),
        ]
    });
    rows.chain(layers).flatten()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::Isa;
    use crate::renju::board::Board;
    use crate::renju::eval::Evaluator;
    use crate::renju::tactics::Menace;
    use crate::renju::{Position, Rule, Size};
    use crate::train::untrained_network;

    #[test]
    fn all_of_the_value_can_be_kept_and_none_of_the_policy_is() {
        let (start, trained) = (Network::embedded(), untrained_network());
        assert_eq!(keep_value(&trained, &start, 0.0).checksum(), trained.checksum());
        let (kept, half) = (keep_value(&trained, &start, 1.0), keep_value(&trained, &start, 0.5));
        let [one, other, between] =
            [&start, &trained, &half].map(|network| network.weights().heads[0][0].core.output[0]);
        assert!(one != other && (one + other - 2 * between).abs() <= 1);
        let moves = Size::STANDARD.parse_points("h8 h9 i9 g7 j10").unwrap();
        for rule in Rule::ALL {
            let board =
                Board::new(&Position::from_moves(rule, Size::STANDARD, &moves).unwrap(), Isa::detect());
            let [start, trained, kept] = [&start, &trained, &kept].map(|network| {
                let mut evaluator = Evaluator::new(network, &board, 60);
                (evaluator.value(&board), evaluator.rated(&board, Menace::None, board.candidates().iter()))
            });
            assert!(kept.0 == start.0 && kept.0 != trained.0);
            assert!(kept.1 == trained.1 && kept.1 != start.1);
        }
    }
}
