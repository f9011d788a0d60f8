//! Plays a bot against the rungs that its results point to, and sums up.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Mutex;

use serde::Serialize;

use super::estimate::{Estimate, Results, Tally};
use super::ladder::{ANCHOR, LADDER};
use super::pairs::{add_ladder, count, play_pair, winner};
use crate::arena::audition::audition;
use crate::arena::plan::Plan;
use crate::arena::runner::{Table, Watchdog};
use crate::game::Cause;
use crate::jobs::{self, lock};

/// The bot's place in the plan. The rungs follow it.
const BOT: usize = 0;
/// The pairs aim at these quantiles of the bot's rating in turn. So no single rung's style decides the
/// result, and pairs that start together meet different rungs.
const AIMS: [f64; 3] = [0.5, 0.25, 0.75];
/// At most this share of the pairs is played at once, since the later ones need the earlier results.
const WAVES: u64 = 4;

#[derive(Serialize)]
pub(crate) struct Rating {
    pub rating: i32,
    pub low: Option<i32>,
    pub high: Option<i32>,
    pub games: u32,
    pub anchor: &'static str,
    /// For the rungs that the bot has met, weakest first.
    pub results: Vec<RungResult>,
    pub forfeits: Vec<Forfeits>,
}

#[derive(Serialize)]
pub(crate) struct RungResult {
    pub opponent: String,
    pub rating: i32,
    pub wins: u32,
    pub draws: u32,
    pub losses: u32,
}

#[derive(Serialize)]
pub(crate) struct Forfeits {
    pub cause: Cause,
    pub count: u32,
    /// What happened the first time.
    #[serde(skip)]
    pub detail: String,
}

pub(crate) struct Trial<'a> {
    /// The bot is its only engine.
    pub plan: Plan,
    pub games: u64,
    pub concurrency: u64,
    /// A `pbrain-stoneline` that plays the rungs in place of this program's own brain.
    pub brain: Option<&'a Path>,
}

impl Trial<'_> {
    /// Calls `played` after each game.
    pub fn run(self, watchdog: &Watchdog, mut played: impl FnMut()) -> anyhow::Result<Rating> {
        let Self { mut plan, games, concurrency, brain } = self;
        audition(&mut plan, watchdog)?;
        add_ladder(&mut plan, games, brain)?;

        let results = Mutex::new(Results(LADDER.iter().map(|rung| (rung.1, Tally::default())).collect()));
        let worker = || {
            let mut table = Table::new(&plan, watchdog);
            let results = &results;
            // The worker counts its own games, so that its next opponent depends on them.
            move |round: u64| {
                let rung = lock(results).opponent(AIMS[round as usize % AIMS.len()]);
                let pair = play_pair(&mut table, [BOT, BOT + 1 + rung], round, games)?;
                for entry in &pair {
                    count(&mut lock(results).0[rung].1, entry, BOT);
                }
                anyhow::Ok(pair)
            }
        };
        let rounds = games.div_ceil(2);
        let threads = concurrency.min(rounds.div_ceil(WAVES)) as usize;
        let mut forfeits = BTreeMap::new();
        jobs::run(threads, 0..rounds, worker, |pair| {
            for entry in pair.inspect_err(|_| watchdog.halt())? {
                played();
                if entry.cause.is_forfeit() && winner(&entry) != Some(BOT) {
                    let first = Forfeits { cause: entry.cause, count: 0, detail: entry.detail };
                    forfeits.entry(entry.cause).or_insert(first).count += 1;
                }
            }
            Ok(())
        })?;
        Ok(Rating::of(&lock(&results), forfeits.into_values().collect()))
    }
}

impl Rating {
    fn of(all: &Results, forfeits: Vec<Forfeits>) -> Self {
        let mut games = 0;
        let mut results = Vec::new();
        for (&(rung, rating), &(_, tally)) in LADDER.iter().zip(&all.0) {
            if tally.games() > 0 {
                games += tally.games();
                let Tally { wins, draws, losses } = tally;
                results.push(RungResult { opponent: rung.to_string(), rating, wins, draws, losses });
            }
        }
        let Estimate { rating, low, high } = all.estimate();
        Self { rating, low, high, games, anchor: ANCHOR, results, forfeits }
    }
}
