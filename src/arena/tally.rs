//! Running totals of a match's games.

use std::collections::BTreeMap;

use fxhash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::plan::Plan;
use super::statistics::{Hypothesis, Pairs, Sprt};
use crate::game::{BySide, Cause, Side};
use crate::record::journal::Entry;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub(crate) struct Results {
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
}

impl Results {
    pub fn add(&mut self, half_points: usize) {
        match half_points {
            0 => self.losses += 1,
            1 => self.draws += 1,
            _ => self.wins += 1,
        }
    }

    pub fn games(&self) -> u64 {
        self.wins + self.draws + self.losses
    }

    pub fn points(&self) -> f64 {
        self.wins as f64 + self.draws as f64 / 2.0
    }

    /// The share of the points, once there is a game.
    pub fn score(&self) -> Option<f64> {
        (self.games() > 0).then(|| self.points() / self.games() as f64)
    }
}

/// How many games there are, and how the first engine has done.
#[derive(Clone, Copy)]
pub(crate) struct Glance {
    pub games: u64,
    pub results: Results,
    pub pairs: Pairs,
}

/// How one engine did against one other, or against all.
#[derive(Clone, Debug, Default)]
pub(super) struct Showing {
    pub total: Results,
    pub by_side: BySide<Results>,
    pub pairs: Pairs,
}

#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Conduct {
    pub forfeits: BTreeMap<Cause, u64>,
    pub slowest_ms: u32,
    pub peak_memory: Option<u64>,
}

pub(super) struct Tally {
    pub games: u64,
    /// By engine, then by opponent; an engine's own place holds its totals.
    pub showings: Vec<Vec<Showing>>,
    pub conduct: Vec<Conduct>,
    pub endings: BTreeMap<Cause, u64>,
    /// Games that equal an earlier one move for move, and so tell nothing new.
    pub repeats: u64,
    /// The first verdict stands, whatever the games still running then did.
    pub verdict: Option<(Hypothesis, Pairs)>,
    sprt: Option<Sprt>,
    sprt_from: u64,
    seen: FxHashSet<u64>,
    /// By pair: the half points of the lower-numbered engine in its one finished game.
    halves: FxHashMap<u64, usize>,
}

impl Tally {
    pub fn new(plan: &Plan) -> Self {
        let count = plan.engines.len();
        Self {
            games: 0,
            showings: vec![vec![Showing::default(); count]; count],
            conduct: vec![Conduct::default(); count],
            endings: BTreeMap::new(),
            repeats: 0,
            verdict: None,
            sprt: plan.sprt,
            sprt_from: plan.history.sprt_from,
            seen: FxHashSet::default(),
            halves: FxHashMap::default(),
        }
    }

    pub fn glance(&self) -> Glance {
        let showing = &self.showings[0][0];
        Glance { games: self.games, results: showing.total, pairs: showing.pairs }
    }

    pub fn add(&mut self, entry: &Entry) {
        self.games += 1;
        *self.endings.entry(entry.cause).or_default() += 1;
        let fingerprint = std::hash::BuildHasher::hash_one(
            &std::hash::BuildHasherDefault::<std::hash::DefaultHasher>::new(),
            (entry.engines, &entry.moves),
        );
        self.repeats += u64::from(!self.seen.insert(fingerprint));
        let pair = (entry.number - 1) / 2;
        let lower =
            if entry.engines[Side::First] < entry.engines[Side::Second] { Side::First } else { Side::Second };
        let earlier = self.halves.remove(&pair);
        if earlier.is_none() {
            self.halves.insert(pair, entry.result.half_points(lower));
        }
        for side in Side::BOTH {
            let engine = entry.engines[side];
            let half_points = entry.result.half_points(side);
            for against in entry.engines.0 {
                let showing = &mut self.showings[engine][against];
                showing.total.add(half_points);
                showing.by_side[side].add(half_points);
                if let Some(earlier) = earlier {
                    showing.pairs.0[half_points + if side == lower { earlier } else { 2 - earlier }] += 1;
                }
            }
            let conduct = &mut self.conduct[engine];
            conduct.slowest_ms = conduct.slowest_ms.max(entry.slowest[side]);
            conduct.peak_memory = conduct.peak_memory.max(entry.memory[side]);
            if entry.cause.is_forfeit() && half_points == 0 {
                *conduct.forfeits.entry(entry.cause).or_default() += 1;
            }
        }
        let is_due = self.games == self.sprt_from || (self.games > self.sprt_from && earlier.is_some());
        if self.verdict.is_none() && is_due {
            let pairs = self.showings[0][1].pairs;
            self.verdict = self.sprt.and_then(|sprt| Some((sprt.verdict(&pairs)?, pairs)));
        }
    }
}
