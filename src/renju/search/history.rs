//! What this search and those before it have learned: which moves refute, and how values err.

use super::correction::Correction;
use super::params::PLY;
use crate::renju::Point;
use crate::renju::board::Board;
use crate::renju::point::POINTS;
use crate::renju::tactics::Menace;

/// The merit of a move that always refutes.
pub(super) const MAX_MERIT: i32 = 1 << 13;
const SETTINGS: usize = 1 << 15;
/// What a refutation earns: a base, and more for each ply.
const REWARD_BASE: i32 = 150;
const REWARD_PER_PLY: i32 = 150;
/// A move that was tried first needs little help to be tried first again.
const EXPECTED_PERCENT: i32 = 30;

/// One side's record.
#[derive(Clone)]
pub(super) struct Record {
    /// By whether it had to defend, and by point.
    by_point: [[i16; POINTS]; 2],
    /// By [`setting`]. These are met less often, so they learn faster.
    by_setting: [i16; SETTINGS],
    /// The last refutation of a move at each point.
    counters: [Option<Point>; POINTS],
    pub correction: Correction,
}

pub(super) struct History(Vec<Record>);

/// A hash of `point` and the stones on its four lines. Stones never move, so a move that worked
/// in one setting mostly works there again, whatever is played elsewhere.
#[inline(always)]
fn setting(board: &Board, point: Point) -> usize {
    let patterns: u64 = bytemuck::cast(board.cell(point).patterns);
    let mixed = (patterns ^ (point.index() as u64) << 7).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    (mixed >> (u64::BITS - SETTINGS.ilog2())) as usize
}

/// Changes `merit` the less, the nearer it is to its limit in that direction.
fn shift(merit: &mut i16, change: i32) {
    *merit += (change - i32::from(*merit) * change.abs() / MAX_MERIT) as i16;
}

impl History {
    pub fn new() -> Self {
        let blank = Record {
            by_point: [[0; POINTS]; 2],
            by_setting: [0; SETTINGS],
            counters: [None; POINTS],
            correction: Correction::NONE,
        };
        Self(vec![blank; 2])
    }

    #[inline(always)]
    pub fn of_mover(&self, board: &Board) -> &Record {
        &self.0[board.to_move() as usize]
    }

    pub fn of_mover_mut(&mut self, board: &Board) -> &mut Record {
        &mut self.0[board.to_move() as usize]
    }

    /// Notes that `best` refuted the last move, after `failed` did not.
    pub fn reward(&mut self, board: &Board, menace: Menace, best: Point, failed: &[Point], depth: i32) {
        let record = self.of_mover_mut(board);
        let full = (REWARD_BASE + REWARD_PER_PLY * depth / PLY).clamp(0, MAX_MERIT / 4);
        let reward = if failed.is_empty() { full * EXPECTED_PERCENT / 100 } else { full };
        for (point, change) in failed.iter().map(|&point| (point, -reward)).chain([(best, reward)]) {
            shift(&mut record.by_point[usize::from(menace != Menace::None)][point.index()], change);
            shift(&mut record.by_setting[setting(board, point)], 2 * change);
        }
        if let [Some(last), _] = board.recent() {
            record.counters[last.index()] = Some(best);
        }
    }
}

impl Record {
    #[inline(always)]
    pub fn merit_of_point(&self, menace: Menace, point: Point) -> i16 {
        self.by_point[usize::from(menace != Menace::None)][point.index()]
    }

    #[inline(always)]
    pub fn merit_in_setting(&self, board: &Board, point: Point) -> i16 {
        self.by_setting[setting(board, point)]
    }

    /// What last refuted the move just made.
    #[inline(always)]
    pub fn counter(&self, board: &Board) -> Option<Point> {
        self.counters[board.recent()[0]?.index()]
    }
}
