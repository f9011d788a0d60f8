//! Proofs of forced wins, by a search that tries every defence.

#[cfg(feature = "analysis")]
mod candidates;
#[cfg(feature = "analysis")]
mod check;
mod search;

#[cfg(feature = "analysis")]
pub(crate) use candidates::near_a_line;
#[cfg(feature = "analysis")]
pub(crate) use check::check;
pub(crate) use search::Prover;

/// The winner's move in every position that the defence can bring about, unless that move completes
/// the line. A position is the winner's stones and then the loser's, in the order of their numbers.
#[cfg(feature = "analysis")]
pub(crate) type Strategy = fxhash::FxHashMap<Box<[super::Cell]>, super::Move>;

/// The moves that a look for forced wins can afford in passing. The smallest boards have tables.
#[cfg(feature = "analysis")]
pub(crate) fn horizon(size: usize) -> usize {
    match size {
        ..=4 => 20,
        5..=6 => 4,
        _ => 3,
    }
}
