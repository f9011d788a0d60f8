//! A match's statistics. docs/matches.md explains the fields.

use std::collections::BTreeMap;

use serde::Serialize;

use super::journal::Snapshot;
use super::plan::{Anchor, LeftOut, Plan};
use super::ratings::{Meeting, Rating, ratings};
use super::schedule::{Schedule, pairings};
use super::statistics::{Hypothesis, Pairs, Sprt, elo};
use super::tally::{Conduct, Results, Showing, Tally};
use crate::game::{Cause, Setup, Side};
use crate::jobs::Shard;

/// Beyond this many runs of missing games, or this many games past the last one played, the rest of
/// the schedule is listed as one run.
const MAX_RUNS: usize = 100_000;
const MAX_LOOKAHEAD: u64 = 4_000_000;

/// A figure that the games do not support is `None`.
#[derive(Serialize)]
pub(crate) struct Figures {
    #[serde(flatten)]
    pub results: Results,
    pub by_color: BTreeMap<&'static str, Results>,
    pub pairs: Pairs,
    pub score: Option<f64>,
    pub score_interval: Option<[f64; 2]>,
    pub elo: Option<f64>,
    pub elo_interval: [Option<f64>; 2],
    pub nelo: Option<f64>,
    pub nelo_interval: Option<[f64; 2]>,
    pub los: Option<f64>,
}

#[derive(Serialize)]
pub(crate) struct Standing {
    pub name: String,
    pub rating: f64,
    pub rating_interval: Option<[f64; 2]>,
    /// Against all its opponents together.
    #[serde(flatten)]
    pub figures: Figures,
    #[serde(flatten)]
    pub conduct: Conduct,
}

#[derive(Serialize)]
pub(crate) struct Pairing {
    /// Places in the list of engines. The figures are the first one's.
    pub engines: [usize; 2],
    #[serde(flatten)]
    pub figures: Figures,
}

#[derive(Serialize)]
pub(crate) struct Test {
    #[serde(flatten)]
    pub sprt: Sprt,
    pub llr: f64,
    pub bounds: [f64; 2],
    pub pairs: u64,
    pub accepted: Option<Hypothesis>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum State {
    Running,
    Stopped,
    Finished,
}

#[derive(Serialize)]
pub(crate) struct Summary {
    version: u32,
    pub title: String,
    pub state: State,
    pub games: u64,
    /// The games of the whole schedule, unless only an SPRT ends it.
    pub planned: Option<u64>,
    /// Runs of game numbers that the schedule has and the journal lacks.
    pub missing: Vec<[u64; 2]>,
    pub repeats: u64,
    pub endings: BTreeMap<Cause, u64>,
    pub engines: Vec<Standing>,
    pub pairings: Vec<Pairing>,
    pub anchor: Option<Anchor>,
    pub sprt: Option<Test>,
    /// Why the figures may not mean what they seem to.
    pub warnings: Vec<String>,
    pub left_out: Vec<LeftOut>,
}

impl Figures {
    fn new(showing: &Showing, setup: &Setup) -> Self {
        let score = showing.total.score();
        let score_interval = showing.pairs.interval();
        let normalised = showing.pairs.normalised_elo();
        Self {
            results: showing.total,
            by_color: Side::BOTH
                .into_iter()
                .map(|side| (setup.side_name(side), showing.by_side[side]))
                .collect(),
            pairs: showing.pairs,
            elo: score.and_then(elo),
            elo_interval: score_interval.map_or([None; 2], |interval| interval.map(elo)),
            nelo: normalised.map(|(nelo, _)| nelo),
            nelo_interval: normalised.map(|(_, interval)| interval),
            los: showing.pairs.superiority(),
            score,
            score_interval,
        }
    }
}

pub(super) fn rate(plan: &Plan, tally: &Tally) -> Vec<Rating> {
    let meeting = |engines: [usize; 2]| {
        let Showing { total, pairs, .. } = &tally.showings[engines[0]][engines[1]];
        let games = total.games() as f64;
        let variance = pairs.variance_per_game().map(|variance| variance * games);
        (games > 0.0).then(|| Meeting { engines, games, points: total.points(), variance })
    };
    let meetings: Vec<Meeting> =
        pairings(plan.engines.len(), plan.gauntlet).into_iter().filter_map(meeting).collect();
    let anchor = plan.anchor_place().ok().flatten().zip(plan.anchor.as_ref().map(|anchor| anchor.elo));
    ratings(plan.engines.len(), &meetings, anchor)
}

fn missing(schedule: &Schedule, games: &Snapshot) -> Vec<[u64; 2]> {
    let horizon = games.numbers().next_back().unwrap_or(0) + MAX_LOOKAHEAD;
    let mut runs: Vec<[u64; 2]> = Vec::new();
    for number in schedule.fixtures().map(|fixture| fixture.number).filter(|&number| !games.contains(number))
    {
        let is_far = number > horizon || runs.len() == MAX_RUNS;
        let end = if is_far { schedule.last_number() } else { number };
        match runs.last_mut() {
            Some([_, last]) if *last + 1 == number => *last = end,
            _ => runs.push([number, end]),
        }
        if is_far {
            break;
        }
    }
    runs
}

fn warnings(plan: &Plan) -> Vec<String> {
    let mut warnings = plan.history.warnings.clone();
    let earlier: Vec<String> = plan.history.earlier_sprts.iter().map(Sprt::to_string).collect();
    let since = plan.history.sprt_from;
    let doubt = "a test chosen with games in view errs more often than its rates say";
    match (&plan.sprt, &earlier[..]) {
        (Some(_), []) if since > 0 => {
            warnings.push(format!("the SPRT was added after {since} games; {doubt}"))
        }
        (Some(now), [_, ..]) => warnings
            .push(format!("the SPRT's bounds changed from {} to {now}; {doubt}", earlier.join(", then "))),
        _ => {}
    }
    warnings
}

impl Summary {
    pub(super) fn new(plan: &Plan, tally: &Tally, games: &Snapshot, is_running: bool) -> Self {
        let setup = plan.setup();
        let schedule = plan.schedule();
        let figures = |[one, other]: [usize; 2]| Figures::new(&tally.showings[one][other], &setup);
        let standing = |(at, rating): (usize, Rating)| Standing {
            name: plan.engines[at].name.clone(),
            rating: rating.elo,
            rating_interval: rating.interval(),
            figures: figures([at, at]),
            conduct: tally.conduct[at].clone(),
        };
        let is_decided = tally.verdict.is_some() && plan.shard == Shard::WHOLE;
        let planned = schedule.len();
        let state = match is_decided || planned.is_some_and(|planned| tally.games >= planned) {
            true => State::Finished,
            false if is_running => State::Running,
            false => State::Stopped,
        };
        let pairs = tally.verdict.map_or(tally.showings[0][1].pairs, |(_, pairs)| pairs);
        let accepted = tally.verdict.map(|(hypothesis, _)| hypothesis);
        Self {
            version: 1,
            title: setup.title(),
            state,
            games: tally.games,
            planned,
            missing: if planned.is_some() && !is_decided { missing(&schedule, games) } else { Vec::new() },
            repeats: tally.repeats,
            endings: tally.endings.clone(),
            engines: rate(plan, tally).into_iter().enumerate().map(standing).collect(),
            pairings: pairings(plan.engines.len(), plan.gauntlet)
                .into_iter()
                .map(|engines| Pairing { engines, figures: figures(engines) })
                .collect(),
            anchor: plan.anchor.clone(),
            sprt: plan.sprt.map(|sprt| Test {
                sprt,
                llr: sprt.llr(&pairs),
                bounds: sprt.bounds(),
                pairs: pairs.count(),
                accepted,
            }),
            warnings: warnings(plan),
            left_out: plan.history.left_out.clone(),
        }
    }
}
