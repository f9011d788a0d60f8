//! The games of a rating, and of the ladder's own measurement.

use std::path::Path;

use anyhow::{Context, ensure};

use super::estimate::Tally;
use super::ladder::LADDER;
use crate::arena::openings;
use crate::arena::plan::Plan;
use crate::arena::runner::Table;
use crate::arena::schedule::Fixture;
use crate::game::BySide;
use crate::record::journal::Entry;

/// Adds every rung to the end of `plan`'s engines, and an opening for each pair of its `games`.
pub(super) fn add_ladder(plan: &mut Plan, games: u64, brain: Option<&Path>) -> anyhow::Result<()> {
    let (rule, size) = plan.setup().rule_and_size().context("DOSA has no ladder")?;
    for (rung, _) in LADDER {
        plan.engines.push(rung.entrant(rule, plan.seed, brain)?);
    }
    let set = openings::set_named(openings::NEWEST_SET).context("there are no built-in openings")?;
    plan.opening_moves = openings::built_in(set, (rule, size), games.div_ceil(2) as usize, plan.seed, &[])?;
    Ok(())
}

/// Plays the opening of `round` with both colours, or with one if only one of all `games` is left.
pub(super) fn play_pair(
    table: &mut Table,
    [player, rung]: [usize; 2],
    round: u64,
    games: u64,
) -> anyhow::Result<Vec<Entry>> {
    let mut entries = Vec::new();
    for (number, engines) in (2 * round + 1..=games).zip([[player, rung], [rung, player]]) {
        let fixture = Fixture { number, engines: BySide(engines), round };
        let (entry, _) = table.play(fixture, false)?.context("interrupted")?;
        // A rung fouls only when black has no other move. Any other forfeit is no merit of its opponent.
        let has_failed = entry.cause.is_forfeit() && entry.cause.foul().is_none();
        ensure!(
            !has_failed || winner(&entry) != Some(player),
            "a player of the ladder has failed ({}): {}",
            entry.cause,
            entry.detail
        );
        entries.push(entry);
    }
    Ok(entries)
}

/// The winner's place in the plan.
pub(super) fn winner(entry: &Entry) -> Option<usize> {
    entry.result.winner().map(|side| entry.engines[side])
}

/// Counts a game of the engine at the place `player`.
pub(super) fn count(tally: &mut Tally, entry: &Entry, player: usize) {
    match winner(entry) {
        None => tally.draws += 1,
        Some(winner) if winner == player => tally.wins += 1,
        Some(_) => tally.losses += 1,
    }
}
