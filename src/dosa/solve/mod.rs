//! Proofs of forced wins, by a search that tries every defence.

mod candidates;
mod check;
mod search;

use fxhash::FxHashMap;

pub(crate) use candidates::near_a_line;
pub(crate) use check::check;
pub(crate) use search::Prover;

use super::{Cell, Move};

/// The winner's move in every position that the defence can bring about, unless that move completes
/// the line. A position is the winner's stones and then the loser's, in the order of their numbers.
pub(crate) type Strategy = FxHashMap<Box<[Cell]>, Move>;

/// The moves that a look for forced wins can afford in passing. The smallest boards have tables.
pub(crate) fn horizon(size: usize) -> usize {
    match size {
        ..=4 => 20,
        5..=6 => 4,
        _ => 3,
    }
}
