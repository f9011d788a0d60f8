//! Keeps part of an earlier network's value.
//!
//! The policy gains from every side line, but the value forgets what many more games had taught it.

use std::sync::Arc;

use crate::renju::eval::Network;
use crate::renju::eval::tensor_list::network_tensors;

/// `trained`, with each weight of its value moved back by `share` of the way to that of `start`.
///
/// The policy's rows and gates stay as trained, although the value reads them through the front.
pub(crate) fn keep_value(trained: &Network, start: &Network, share: f32) -> Arc<Network> {
    let mut blended = trained.copy_of_weights();
    let (new, old) = (blended.numbers_mut(), start.weights().numbers());
    for at in network_tensors().iter().filter(|tensor| tensor.is_in_value).flat_map(|tensor| tensor.places())
    {
        new[at] = (f32::from(new[at]) * (1.0 - share) + f32::from(old[at]) * share).round_ties_even() as i16;
    }
    Network::new(blended)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::Isa;
    use crate::renju::board::Board;
    use crate::renju::eval::Evaluator;
    use crate::renju::eval::weights::{FACTS_START, FRONT};
    use crate::renju::tactics::Menace;
    use crate::renju::{Position, Rule, Size};
    use crate::train::untrained_network;

    #[test]
    fn all_of_the_value_can_be_kept_and_none_of_the_policy_is() {
        // Only a value that ignores the front can be kept exactly.
        let mut weights = Network::embedded().copy_of_weights();
        for head in weights.heads.as_flattened_mut() {
            head.hidden_weights[FRONT..FACTS_START].as_flattened_mut().fill(0);
        }
        let (start, trained) = (Network::new(weights), untrained_network());
        assert_eq!(keep_value(&trained, &start, 0.0).checksum(), trained.checksum());
        let (kept, half) = (keep_value(&trained, &start, 1.0), keep_value(&trained, &start, 0.5));
        let [one, other, between] =
            [&start, &trained, &half].map(|network| network.weights().heads[0][0].output[0]);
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
