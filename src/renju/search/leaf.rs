//! The horizon: a position is worth its evaluation, unless a run of fours wins it.

use super::searcher::Searcher;
use crate::engine::{Bound, Entry, value};
use crate::renju::Point;
use crate::renju::tactics::Verdict;
use crate::renju::threat::Threats;

/// Open boards with many fours would otherwise stall a search on their permutations.
const FOURS_PER_LEAF: u32 = 60;

impl Searcher<'_, '_> {
    /// The score of a quiet position at depth 0, given its evaluation and its table entry.
    pub fn leaf(&mut self, eval: i32, entry: Option<Entry>, beta: i32) -> i32 {
        if eval >= beta
            || entry.is_some_and(|entry| entry.bound != Bound::Unknown && entry.at_most(value::MAX_EVAL))
        {
            if entry.is_none() {
                self.store(None, eval, 0, Bound::Lower);
            }
            return eval;
        }
        if let Some(win) = self.run_of_fours() {
            self.store(Some(self.frames[self.board.ply()].line[0]), win, 0, Bound::Lower);
            return win;
        }
        if entry.is_none_or(|entry| entry.depth == 0) {
            self.store(None, eval, 0, Bound::Exact);
        }
        eval
    }

    /// A win by fours from this node, whose line it becomes.
    pub fn run_of_fours(&mut self) -> Option<i32> {
        self.fours_win(self.params.leaf_fours, None, &mut { FOURS_PER_LEAF })
    }

    /// Looks for a win by at most `fours` more fours, after the `previous` one.
    fn fours_win(&mut self, fours: i32, previous: Option<Point>, budget: &mut u32) -> Option<i32> {
        let us = self.board.to_move();
        if fours <= 0 || !self.board.has(us, Threats::FOUR) || self.room() < 3 {
            return None;
        }
        for point in self.board.points_with(us, Threats::FOUR).iter() {
            if *budget > 0 && self.board.four_is_promising(point, previous) && !self.board.is_foul(point, us)
            {
                *budget -= 1;
                if let Some(score) = self.four_wins(point, fours, budget) {
                    return Some(score);
                }
            }
        }
        None
    }

    fn four_wins(&mut self, point: Point, fours: i32, budget: &mut u32) -> Option<i32> {
        self.play(point);
        let score = match self.board.short_verdict() {
            Verdict::Forced(block) if self.room() >= 2 => {
                self.block_loses(block, point, fours, budget).inspect(|_| self.extend_line(block))
            }
            Verdict::Open if self.room() >= 2 && self.board.faces_five() => {
                self.all_blocks_lose(point, fours, budget)
            }
            verdict => self.ending(verdict).map(|score| -score).filter(|&score| score > 0),
        };
        self.undo();
        score.inspect(|_| self.extend_line(point))
    }

    /// In caro a four can be capped as well as blocked. The line follows the answer that lasts longest.
    fn all_blocks_lose(&mut self, four: Point, fours: i32, budget: &mut u32) -> Option<i32> {
        let mut slowest = None;
        for block in self.board.five_blocks().iter() {
            let score = self.block_loses(block, four, fours, budget)?;
            if slowest.is_none_or(|slowest| score < slowest) {
                slowest = Some(score);
                self.extend_line(block);
            }
        }
        slowest
    }

    fn block_loses(&mut self, block: Point, four: Point, fours: i32, budget: &mut u32) -> Option<i32> {
        self.play(block);
        let score = self.after_block(four, fours - 1, budget);
        self.undo();
        score
    }

    fn after_block(&mut self, previous: Point, fours: i32, budget: &mut u32) -> Option<i32> {
        match self.board.verdict() {
            Verdict::Open => self.fours_win(fours, Some(previous), budget),
            // The block was a four, and the attack lives only if its answer is one too.
            Verdict::Forced(answer)
                if self.room() >= 3
                    && self.board.threats(answer, self.board.to_move()).any(Threats::FOUR) =>
            {
                self.four_wins(answer, fours, budget)
            }
            verdict => self.ending(verdict).filter(|&score| score > 0),
        }
    }

    fn ending(&mut self, verdict: Verdict) -> Option<i32> {
        self.decided(verdict).inspect(|_| self.frames[self.board.ply()].line.clear())
    }
}

#[cfg(test)]
mod tests {
    use crate::engine::{Limits, Score, Unwatched};
    use crate::renju::search::engine::{Engine, Scope};
    use crate::renju::{Color, Position, Rule, Size};

    /// The score of `only` at depth 1.
    fn score(rule: Rule, black: &str, white: &str, to_move: Color, only: &str) -> Score {
        let points = |names| Size::STANDARD.parse_points(names).unwrap();
        let position =
            Position::from_stones(rule, Size::STANDARD, &points(black), &points(white), to_move).unwrap();
        let scope = Scope { only: points(only), ..Scope::default() };
        Engine::new()
            .search_in(&position, &scope, Limits::default().depth(1), &mut Unwatched)
            .score()
            .unwrap()
    }

    #[test]
    fn a_four_that_leaves_a_three_on_its_own_line_wins_at_the_horizon() {
        // After h8 and its block at e8, i8 is a four-three. White has a four, so i8 at once is no plain win.
        let loss_in = |white| score(Rule::Freestyle, "d8 f8 g8 i11 i10", white, Color::White, "a1").loss_in();
        assert_eq!(loss_in("m15 n15 o15 c8"), Some(8));
        assert_eq!(loss_in("m15 n15 o15 c8 j8"), None);
    }

    #[test]
    fn a_four_whose_block_makes_a_foul_wins_at_the_horizon() {
        // The block of f9 makes g8 a double three, and g8 is the block of f7.
        let loss_in =
            |rule| score(rule, "b9 b3 h8 i8 g10", "c9 d9 e9 c4 d5 e6", Color::Black, "o1").loss_in();
        assert_eq!(loss_in(Rule::Renju), Some(6));
        assert_eq!(loss_in(Rule::Exact), None);
    }

    #[test]
    fn a_caro_four_wins_at_the_horizon_unless_its_cap_saves() {
        // Black's h8 is a four-three that i8 blocks and j8 caps.
        let caro_score = |rule, white, to_move, only| score(rule, "e8 f8 g8 h9 h10 j4", white, to_move, only);
        for rule in [Rule::Caro, Rule::CaroExact] {
            assert_eq!(caro_score(rule, "d8", Color::White, "a1").loss_in(), Some(6));
            assert_eq!(caro_score(rule, "d8", Color::Black, "h8").win_in(), Some(5));
            // Now j8 is a four.
            assert_eq!(caro_score(rule, "d8 j5 j6 j7", Color::White, "a1").loss_in(), None);
            assert_eq!(caro_score(rule, "d8 j5 j6 j7", Color::Black, "h8").win_in(), None);
        }
    }
}
