//! Orders a node's moves by policy and by what has worked elsewhere in the search.

use super::params::{PLY, Params};
use super::searcher::MAX_PLY;
use crate::renju::board::Board;
use crate::renju::eval::{BATCH, BIT, Evaluator};
use crate::renju::point::POINTS;
use crate::renju::tactics::Menace;
use crate::renju::{Point, Size};

const MAX_MOVES: usize = (Size::MAX * Size::MAX).next_power_of_two();
const MAX_HISTORY: i32 = 1 << 13;
const TAKEN: i32 = i32::MIN;

/// The base-2 logarithm of `number` in [`BIT`]s, straight between the powers of two.
#[inline(always)]
pub(super) fn log2(number: u32) -> i32 {
    let whole = number.max(1).ilog2();
    whole as i32 * BIT + ((u64::from(number) * BIT as u64) >> whole) as i32 % BIT
}

/// The moves that caused cut-offs.
pub(super) struct History {
    /// By side, by whether it had to defend, and by point.
    success: [[[i16; POINTS]; 2]; 2],
    /// The last refutation of a move at each point, by side.
    counters: [[Option<Point>; POINTS]; 2],
    /// The last refutation at each ply.
    killers: [Option<Point>; MAX_PLY],
}

impl History {
    pub fn new() -> Box<Self> {
        Box::new(Self {
            success: [[[0; POINTS]; 2]; 2],
            counters: [[None; POINTS]; 2],
            killers: [None; MAX_PLY],
        })
    }

    /// Notes that `best` refuted the last move, after `failed` did not.
    pub fn reward(&mut self, board: &Board, menace: Menace, best: Point, failed: &[Point], depth: i32) {
        let side = board.to_move() as usize;
        let bonus = (depth * 150 / PLY).min(MAX_HISTORY / 4);
        let success = &mut self.success[side][usize::from(menace != Menace::None)];
        for (point, bonus) in failed.iter().map(|&point| (point, -bonus * 3 / 4)).chain([(best, bonus)]) {
            let entry = &mut success[point.index()];
            *entry += (bonus - i32::from(*entry) * bonus.abs() / MAX_HISTORY) as i16;
        }
        self.killers[board.ply()] = Some(best);
        if let [Some(last), _] = board.recent() {
            self.counters[side][last.index()] = Some(best);
        }
    }

    /// The codes of the moves that refuted something like the last move, each with its bonus.
    #[inline(always)]
    fn favourites(&self, board: &Board, params: &Params) -> [(u16, i32); 3] {
        let (side, ply) = (board.to_move() as usize, board.ply());
        let counter = board.recent()[0].and_then(|last| self.counters[side][last.index()]);
        let earlier = ply.checked_sub(2).and_then(|ply| self.killers[ply]);
        let code = |point: Option<Point>| point.map_or(0, Point::code);
        [
            (code(counter), params.counter_bonus),
            (code(self.killers[ply]), params.killer_bonus),
            (code(earlier), params.killer_bonus),
        ]
    }
}

/// A node's moves, handed out best first. Most nodes want few, so they are never sorted.
pub(super) struct Picker {
    points: [Point; MAX_MOVES],
    /// A move's score times `MAX_MOVES`, plus its place in `points`.
    ranks: [i32; MAX_MOVES],
    count: usize,
    /// The score of a move that had all the probability.
    certainty: i32,
}

impl Picker {
    pub fn new() -> Self {
        Self { points: [Point::CORNER; MAX_MOVES], ranks: [TAKEN; MAX_MOVES], count: 0, certainty: 0 }
    }

    pub fn fill(
        &mut self,
        board: &Board,
        menace: Menace,
        evaluator: &mut Evaluator,
        history: &History,
        params: &Params,
    ) {
        board.isa.run(
            #[inline(always)]
            || {
                let side = board.to_move() as usize;
                let success = &history.success[side][usize::from(menace != Menace::None)];
                let count = board.replies(menace).list(board.size(), &mut self.points);
                let batches = &self.points.as_chunks::<BATCH>().0[..count.div_ceil(BATCH)];
                evaluator.policy(board, menace, batches, self.ranks.as_chunks_mut().0);
                let favourites = history.favourites(board, params);
                for (batch, (points, ranks)) in
                    batches.iter().zip(self.ranks.as_chunks_mut::<BATCH>().0).enumerate()
                {
                    let success = points.map(|point| success[point.index()]);
                    let mut scores = *ranks;
                    for (favourite, bonus) in favourites {
                        for (score, point) in scores.iter_mut().zip(points) {
                            *score += if point.code() == favourite { bonus } else { 0 };
                        }
                    }
                    *ranks = std::array::from_fn(|at| {
                        let proven = (i32::from(success[at]) * params.history_weight) >> MAX_HISTORY.ilog2();
                        (scores[at] + proven) * MAX_MOVES as i32 + (batch * BATCH + at) as i32
                    });
                }
                // Whole vectors, so that scans need no remainder loop.
                self.count = count.next_multiple_of(16);
                self.ranks[count..self.count].fill(TAKEN);
                self.certainty = self.log_sum();
            },
        );
    }

    #[inline(always)]
    fn best_rank(&self) -> i32 {
        let mut best = [TAKEN; 16];
        for ranks in self.ranks[..self.count].as_chunks::<16>().0 {
            best = std::array::from_fn(|lane| best[lane].max(ranks[lane]));
        }
        best.into_iter().fold(TAKEN, i32::max)
    }

    /// The softmax's denominator in integers, so that every machine searches the same tree.
    #[inline(always)]
    fn log_sum(&self) -> i32 {
        const UNIT: u32 = 20;
        let best = self.best_rank() >> MAX_MOVES.ilog2();
        let weight = |rank: &i32| {
            let gap = (best - (rank >> MAX_MOVES.ilog2())) as u32;
            ((2 * BIT as u32 - gap % BIT as u32) << (UNIT - 1 - BIT.ilog2())) >> (gap / BIT as u32).min(31)
        };
        best + log2(self.ranks[..self.count].iter().map(weight).sum()) - UNIT as i32 * BIT
    }

    /// The best move left, which may be a foul, and its surprise.
    #[inline(always)]
    pub fn next(&mut self, board: &Board) -> Option<(Point, i32)> {
        let rank = board.isa.run(
            #[inline(always)]
            || self.best_rank(),
        );
        let at = (rank != TAKEN).then_some(rank as usize % MAX_MOVES)?;
        self.ranks[at] = TAKEN;
        Some((self.points[at], self.certainty - (rank >> MAX_MOVES.ilog2())))
    }
}
