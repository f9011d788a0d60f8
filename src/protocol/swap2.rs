//! The brain's choices in a Swap2 opening.

use std::time::{Duration, Instant};

use anyhow::bail;

use super::reply::Reply;
use crate::engine::{Limits, Monitor, random};
use crate::game::{Game, Move, Player};
use crate::renju::Position;
use crate::renju::opening::Balance;

/// With a score nearer to 0 than this, neither colour is worth choosing.
const LEVEL: i32 = 25;
/// Each offer that is tried gets this share of the move's thought.
const TRIES: u32 = 16;
/// Few enough for a slow machine.
const NODES_PER_MILLISECOND: u64 = 500;
/// A try cannot be interrupted, so it stays short.
const MAX_NODES_PER_TRY: u64 = 400_000;

/// The answer to SWAP2BOARD with `position`'s stones.
pub(super) fn decide(
    player: &mut Player,
    position: &Position,
    limits: Limits,
    monitor: &mut dyn Monitor<Move>,
) -> anyhow::Result<Reply> {
    let (start, time) = (Instant::now(), limits.target_time.into_iter().chain(limits.time).min());
    let stones = position.stones().len();
    let mut choice = None;
    if stones == 3 || stones == 5 {
        let share = if stones == 3 { 2 } else { 1 };
        let report = player.search(
            &Game::Renju(position.clone()),
            time.map_or(limits, |time| limits.time(time / share)),
            monitor,
        );
        let (Some(best), Some(score)) = (report.best_move(), report.score()) else {
            bail!("the board is full")
        };
        let reply = if score.points() < 0 { Reply::Swap } else { Reply::Moves(vec![best]) };
        if stones == 5 || score.points().abs() > LEVEL {
            return Ok(reply);
        }
        choice = Some(reply);
    } else if stones != 0 {
        bail!("SWAP2BOARD wants 0, 3 or 5 stones, not {stones}");
    }

    let by_time = time.map(|time| (time / TRIES).as_millis() as u64 * NODES_PER_MILLISECOND);
    let nodes = limits.nodes.into_iter().chain(by_time).fold(MAX_NODES_PER_TRY, u64::min).max(200);
    let deadline = time.unwrap_or(Duration::MAX) / 4 * 3;
    let balance = Balance { nodes, margin: LEVEL, attempts: 400 };
    let keep_looking = || start.elapsed() < deadline && !monitor.should_stop();
    let (offer, tilt) = balance.extend(
        &mut player.renju,
        position,
        if stones == 0 { 3 } else { 2 },
        &mut random(player.seed, 0),
        keep_looking,
    );
    // A lopsided offer would hand the opponent the better colour.
    let offered = || Reply::Moves(offer.stones()[stones..].iter().map(|&point| point.into()).collect());
    Ok(choice.filter(|_| tilt > LEVEL).unwrap_or_else(offered))
}
