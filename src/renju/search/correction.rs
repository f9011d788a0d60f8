//! Correction history: by how much searches have moved the network's value in positions like this one.
//!
//! Stones never move, so what the network misjudges at the root it misjudges all over the tree.

use super::params::{PLY, Params};
use crate::renju::board::Board;
use crate::renju::point::POINTS;

/// The units of a term that make a point.
const GRAIN: i32 = 256;
const MAX_TERM: i32 = 1000 * GRAIN;
/// Searches beyond this depth teach no faster.
const MAX_DEPTH: i32 = 12 * PLY;
const KEYS: usize = 3;

/// One side's terms. A position adds up one for each of its [`keys`].
#[derive(Clone)]
pub(super) struct Correction([[i32; POINTS]; KEYS]);

/// The last move, the one before it, and a hash of the kinds of threat on the board.
#[inline(always)]
fn keys(board: &Board) -> [usize; KEYS] {
    let [last, previous] = board.recent().map(|point| point.map_or(POINTS - 1, |point| point.index()));
    let threats = u32::from(u16::from_le_bytes(board.summary().map(|threats| threats.0)));
    [last, previous, (threats.wrapping_mul(0x9E37_79B9) >> (u32::BITS - POINTS.ilog2())) as usize]
}

impl Correction {
    pub const NONE: Self = Self([[0; POINTS]; KEYS]);

    /// The points that a search is expected to add to the network's value of `board`.
    #[inline(always)]
    pub fn of(&self, board: &Board) -> i32 {
        self.0.iter().zip(keys(board)).map(|(terms, key)| terms[key]).sum::<i32>() / GRAIN
    }

    /// Notes that a search of `board` to `depth` came out `miss` points above the corrected value.
    pub fn learn(&mut self, board: &Board, miss: i32, depth: i32, params: &Params) {
        let rate = params.correction_rate + params.correction_rate_per_ply * depth.min(MAX_DEPTH) / PLY;
        let change = miss.clamp(-params.correction_miss, params.correction_miss) * GRAIN * rate / 10_000;
        for (terms, key) in self.0.iter_mut().zip(keys(board)) {
            terms[key] = (terms[key] + change).clamp(-MAX_TERM, MAX_TERM);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::Isa;
    use crate::renju::{Position, Rule, Size};

    fn board(moves: &str) -> Board {
        let moves = Size::STANDARD.parse_points(moves).unwrap();
        Board::new(&Position::from_moves(Rule::Renju, Size::STANDARD, &moves).unwrap(), Isa::detect())
    }

    #[test]
    fn a_steady_error_is_learned_and_spreads_to_positions_that_are_alike() {
        let (taught, params, mut correction) = (board("h8 a1 h9 o1"), Params::default(), Correction::NONE);
        for _ in 0..200 {
            correction.learn(&taught, -300 - correction.of(&taught), 5 * PLY, &params);
        }
        // They share three keys, two, one and none with it.
        let shares = ["h8 a1 h9 o1", "h9 a1 h8 o1", "h9 o1 h8 a1", "h9 o1 b3 a1"];
        assert_eq!(shares.map(|moves| (correction.of(&board(moves)) - 5) / 100), [-3, -2, -1, 0]);
    }

    #[test]
    fn no_run_of_misses_overflows() {
        let (taught, mut params, mut correction) = (board("h8"), Params::default(), Correction::NONE);
        for name in ["correction_rate", "correction_rate_per_ply", "correction_miss"] {
            params.set(name, i32::MAX);
        }
        (0..100_000).for_each(|_| correction.learn(&taught, 30_000, 200 * PLY, &params));
        assert_eq!(correction.of(&taught), KEYS as i32 * MAX_TERM / GRAIN);
    }
}
