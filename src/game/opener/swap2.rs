//! The engine's decisions in a Swap2 opening.

use std::time::Duration;

use super::thinker::NODES_PER_MILLISECOND;
use super::thinker::{LEVEL, Thinker};
use crate::engine::random;
use crate::game::{Action, Choices, Due, Game};
use crate::renju::Position;
use crate::renju::opening::Balance;

/// Each offer that is tried gets this share of the move's thought.
const TRIES: u32 = 16;
const MAX_ATTEMPTS: u32 = 400;
/// A try cannot be interrupted, so it stays short.
const MAX_NODES_PER_TRY: u64 = 400_000;
const MIN_NODES_PER_TRY: u64 = 200;

impl Thinker<'_> {
    pub(super) fn decide_swap2(&mut self, game: &Game, due: Due) -> Option<Vec<Action>> {
        let position = game.renju()?;
        let laid = position.stones().len();
        if !due.swap {
            return Some(self.level_stones(position, if laid < 3 { 3 } else { 5 } - laid).0);
        }
        let (choice, score) = self.choose_colour(game, if due.defer { 2 } else { 1 })?;
        if due.defer && score.abs() <= LEVEL {
            let (stones, tilt) = self.level_stones(position, 2);
            // A lopsided offer would hand the opponent the better colour.
            if tilt <= LEVEL {
                return Some([vec![Action::Defer], stones].concat());
            }
        }
        Some(vec![choice])
    }

    /// A swap or white's move, and white's score, after one in `parts` of the time.
    fn choose_colour(&mut self, game: &Game, parts: u32) -> Option<(Action, i32)> {
        let limits = self.time.map_or(self.limits, |time| self.limits.time(time / parts));
        let report = self.player.search(game, &Choices::ALL, limits, self.monitor);
        let score = report.score()?.points();
        let choice = if score < 0 { Action::Swap } else { Action::Move(report.best_move()?) };
        Some((choice, score))
    }

    /// `count` more stones, and how far their score is from 0.
    fn level_stones(&mut self, position: &Position, count: usize) -> (Vec<Action>, i32) {
        let by_time = self.time.map(|time| (time / TRIES).as_millis() as u64 * NODES_PER_MILLISECOND);
        let nodes = self.limits.nodes.into_iter().chain(by_time).fold(MAX_NODES_PER_TRY, u64::min);
        let balance = Balance { nodes: nodes.max(MIN_NODES_PER_TRY), margin: LEVEL, attempts: MAX_ATTEMPTS };
        let deadline = self.time.unwrap_or(Duration::MAX) / 4 * 3;
        let random = &mut random(self.player.seed, 0);
        let keep_looking = || self.start.elapsed() < deadline && !self.monitor.should_stop();
        let (offer, tilt) = balance.extend(&mut self.player.renju, position, count, random, keep_looking);
        let added = &offer.stones()[position.stones().len()..];
        (added.iter().map(|&point| Action::Move(point.into())).collect(), tilt)
    }
}
