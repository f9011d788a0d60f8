//! The engine's decisions in a Swap2 opening.

use std::time::Duration;

use web_time::Instant;

use super::{Action, Choices, Game, Move, Player, Swap2Step};
use crate::engine::{Limits, Monitor, random};
use crate::renju::Position;
use crate::renju::opening::Balance;

/// With a score nearer to 0 than this, neither colour is worth choosing.
const LEVEL: i32 = 25;
/// Each offer that is tried gets this share of the move's thought.
const TRIES: u32 = 16;
const MAX_ATTEMPTS: u32 = 400;
/// Few enough for a slow machine.
const NODES_PER_MILLISECOND: u64 = 500;
/// A try cannot be interrupted, so it stays short.
const MAX_NODES_PER_TRY: u64 = 400_000;
const MIN_NODES_PER_TRY: u64 = 200;

struct Opener<'a> {
    player: &'a mut Player,
    monitor: &'a mut dyn Monitor<Move>,
    limits: Limits,
    start: Instant,
    time: Option<Duration>,
}

/// All that the player does before the opponent acts again; nothing if no decision is due.
pub(crate) fn decide(
    player: &mut Player,
    game: &Game,
    limits: Limits,
    monitor: &mut dyn Monitor<Move>,
) -> Option<Vec<Action>> {
    let position = game.renju()?;
    let time = limits.target_time.into_iter().chain(limits.time).min();
    let mut opener = Opener { player, monitor, limits, start: Instant::now(), time };
    match game.swap2_step()? {
        Swap2Step::Lay(stones) => Some(opener.level_stones(position, stones).0),
        Swap2Step::Decide { may_defer } => {
            let (choice, score) = opener.choose_colour(game, if may_defer { 2 } else { 1 })?;
            if may_defer && score.abs() <= LEVEL {
                let (stones, tilt) = opener.level_stones(position, 2);
                // A lopsided offer would hand the opponent the better colour.
                if tilt <= LEVEL {
                    return Some([vec![Action::Defer], stones].concat());
                }
            }
            Some(vec![choice])
        }
    }
}

impl Opener<'_> {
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
