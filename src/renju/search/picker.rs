//! Orders a node's moves by policy and by what has worked elsewhere in the search.

use super::history::{History, MAX_MERIT};
use super::params::Params;
use crate::renju::board::Board;
use crate::renju::eval::{BATCH, BIT, Evaluator};
use crate::renju::point_set::PointSet;
use crate::renju::tactics::Menace;
use crate::renju::{Point, Size};

const MAX_MOVES: usize = (Size::MAX * Size::MAX).next_power_of_two();
const TAKEN: i32 = i32::MIN;

/// The base-2 logarithm of `number` in [`BIT`]s, straight between the powers of two.
#[inline(always)]
pub(super) fn log2(number: u32) -> i32 {
    let whole = number.max(1).ilog2();
    whole as i32 * BIT + ((u64::from(number) * BIT as u64) >> whole) as i32 % BIT
}

/// Which of a node's moves are listed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Breadth {
    Full,
    /// In a quiet position, the candidates among which nearly all good moves are.
    Near,
    /// The others, once the near ones have all lost.
    Far,
}

/// A node's moves, handed out best first. Most nodes want few, so they are never sorted.
pub(super) struct Picker {
    points: [Point; MAX_MOVES],
    /// A move's score times `MAX_MOVES`, plus its place in `points`.
    ranks: [i32; MAX_MOVES],
    count: usize,
    /// The score of a move that had all the probability.
    certainty: i32,
    promoted: PointSet,
}

impl Picker {
    pub fn new() -> Self {
        Self {
            points: [Point::CORNER; MAX_MOVES],
            ranks: [TAKEN; MAX_MOVES],
            count: 0,
            certainty: 0,
            promoted: PointSet::default(),
        }
    }

    pub fn fill(
        &mut self,
        board: &Board,
        menace: Menace,
        breadth: Breadth,
        evaluator: &mut Evaluator,
        history: &History,
        params: &Params,
    ) {
        board.isa.run(
            #[inline(always)]
            || {
                let &Params { history_weight, setting_weight, counter_bonus, .. } = params;
                let record = history.of_mover(board);
                let points = match breadth {
                    Breadth::Full => board.replies(menace),
                    Breadth::Near => board.near_candidates(),
                    Breadth::Far => board.candidates().without(&board.near_candidates()),
                };
                let count = points.list(board.size(), &mut self.points);
                let batches = &self.points.as_chunks::<BATCH>().0[..count.div_ceil(BATCH)];
                evaluator.policy(board, menace, batches, self.ranks.as_chunks_mut().0);
                let counter = record.counter(board).map_or(0, Point::code);
                for (batch, (points, ranks)) in
                    batches.iter().zip(self.ranks.as_chunks_mut::<BATCH>().0).enumerate()
                {
                    // Loops, since `map` and `from_fn` may not be inlined, and then miss the vectors.
                    let (mut by_point, mut by_setting) = ([0; BATCH], [0; BATCH]);
                    for at in 0..BATCH {
                        by_point[at] = record.merit_of_point(menace, points[at]);
                        by_setting[at] = record.merit_in_setting(board, points[at]);
                    }
                    for at in 0..BATCH {
                        let merit = i32::from(by_point[at]) * history_weight
                            + i32::from(by_setting[at]) * setting_weight;
                        let bonus = i32::from(points[at].code() == counter) * counter_bonus;
                        let score = ranks[at] + (merit >> MAX_MERIT.ilog2()) + bonus;
                        ranks[at] = score * MAX_MOVES as i32 + (batch * BATCH + at) as i32;
                    }
                }
                // Whole vectors, so that scans need no remainder loop.
                self.count = count.next_multiple_of(16);
                self.ranks[count..self.count].fill(TAKEN);
                self.promoted = PointSet::default();
                // Far moves are as surprising as they would have been among the near ones.
                if breadth != Breadth::Far {
                    self.certainty = self.log_sum();
                }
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

    /// Adds `bonus` to the score of `point`, if it is still to be handed out and has had none.
    pub fn promote(&mut self, point: Point, bonus: i32) {
        if self.promoted.contains(point) {
            return;
        }
        self.promoted.insert(point);
        let at = self.points[..self.count].iter().position(|&listed| listed == point);
        if let Some(at) = at.filter(|&at| self.ranks[at] != TAKEN) {
            self.ranks[at] += bonus * MAX_MOVES as i32;
        }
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::Isa;
    use crate::renju::eval::Network;
    use crate::renju::{Position, Rule};

    #[test]
    fn a_promotion_counts_once_and_brings_no_move_back() {
        let moves = Size::STANDARD.parse_points("h8 h9 i9 g7").unwrap();
        let board =
            Board::new(&Position::from_moves(Rule::Renju, Size::STANDARD, &moves).unwrap(), Isa::detect());
        let filled = || {
            let (mut picker, mut evaluator) =
                (Picker::new(), Evaluator::new(&Network::embedded(), &board, 200));
            picker.fill(
                &board,
                Menace::None,
                Breadth::Full,
                &mut evaluator,
                &History::new(),
                &Params::default(),
            );
            picker
        };
        let rest = |mut picker: Picker| std::iter::from_fn(|| picker.next(&board)).collect::<Vec<_>>();
        let (usual, mut picker) = (rest(filled()), filled());
        let ((first, _), (late, surprise)) = (picker.next(&board).unwrap(), usual[20]);
        for point in [first, late, late, moves[0]] {
            picker.promote(point, 30 * BIT);
        }
        assert_eq!(rest(picker), [&[(late, surprise - 30 * BIT)], &usual[1..20], &usual[21..]].concat());
    }
}
