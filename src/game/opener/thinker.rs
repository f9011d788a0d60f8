//! Shares one move's thought among many searches.

use std::time::Duration;

use crate::engine::{Instant, Limits, Monitor, Random, Report, random};
use crate::game::{Choices, Game, Move, Player, Spot};

/// With a score nearer to 0 than this, neither colour is worth choosing.
pub(super) const LEVEL: i32 = 25;
/// Few enough for a slow machine.
pub(super) const NODES_PER_MILLISECOND: u64 = 500;
/// For a decision that only a depth limits.
const DEFAULT_NODES: u64 = 5_000_000;
/// Each round of a sifting keeps one candidate in so many.
const SIFTED: usize = 3;

/// A player with limits for a whole decision. A share is a fraction of those limits.
pub(crate) struct Thinker<'a> {
    pub(super) player: &'a mut Player,
    pub(super) monitor: &'a mut dyn Monitor<Move>,
    pub(super) limits: Limits,
    pub(super) start: Instant,
    pub(super) time: Option<Duration>,
    nodes: Option<u64>,
    pub nodes_used: u64,
}

/// A share of the limits, from the moment at which it was taken.
pub(super) struct Allowance {
    start: Instant,
    nodes_before: u64,
    time: Option<Duration>,
    nodes: Option<u64>,
}

/// Passes on a stop, but none of the many small searches' progress.
struct Quiet<'a>(&'a mut dyn Monitor<Move>);

impl Monitor<Move> for Quiet<'_> {
    fn should_stop(&mut self) -> bool {
        self.0.should_stop()
    }
}

impl<'a> Thinker<'a> {
    pub fn new(player: &'a mut Player, limits: Limits, monitor: &'a mut dyn Monitor<Move>) -> Self {
        let time = limits.target_time.into_iter().chain(limits.time).min();
        let nodes = limits.nodes.or(time.is_none().then_some(DEFAULT_NODES));
        Self { player, monitor, limits, start: Instant::now(), time, nodes, nodes_used: 0 }
    }

    pub(super) fn random(&self, game: &Game) -> Random {
        random(self.player.seed, game.fingerprint())
    }

    pub(super) fn is_spent(&mut self) -> bool {
        self.time.is_some_and(|time| self.start.elapsed() >= time)
            || self.nodes.is_some_and(|nodes| self.nodes_used >= nodes)
            || self.monitor.should_stop()
    }

    /// About how many nodes the whole decision has, on a slow machine.
    pub(super) fn expected_nodes(&self) -> u64 {
        let by_time = self.time.map(|time| time.as_millis() as u64 * NODES_PER_MILLISECOND);
        self.nodes.into_iter().chain(by_time).min().unwrap_or(0)
    }

    pub(super) fn allowance(&self, share: f64) -> Allowance {
        Allowance {
            start: Instant::now(),
            nodes_before: self.nodes_used,
            time: self.time.map(|time| time.mul_f64(share)),
            nodes: self.nodes.map(|nodes| (nodes as f64 * share) as u64),
        }
    }

    /// The part of `allowance` that is gone, with so many `unused` nodes counted too.
    pub(super) fn spent_of(&self, allowance: &Allowance, unused: u64) -> f64 {
        let used = (self.nodes_used - allowance.nodes_before + unused) as f64;
        let of_nodes = allowance.nodes.map_or(0.0, |nodes| used / nodes as f64);
        of_nodes.max(allowance.time.map_or(0.0, |time| allowance.start.elapsed().div_duration_f64(time)))
    }

    /// What `allowance` still has, at the speed so far.
    pub(super) fn nodes_left(&self, allowance: &Allowance) -> u64 {
        let spent = self.spent_of(allowance, 0);
        let used = self.nodes_used - allowance.nodes_before;
        if used == 0 { u64::MAX } else { (used as f64 * (1.0 - spent) / spent) as u64 }
    }

    pub(super) fn search(
        &mut self,
        game: &Game,
        choices: &Choices,
        lines: usize,
        share: f64,
    ) -> Report<Move> {
        let Allowance { time, nodes, .. } = self.allowance(share);
        self.search_within(game, choices, Limits { time, nodes, ..Limits::default() }.lines(lines))
    }

    pub(super) fn search_nodes(
        &mut self,
        game: &Game,
        choices: &Choices,
        lines: usize,
        nodes: u64,
    ) -> Report<Move> {
        self.search_within(
            game,
            choices,
            Limits { time: self.time, ..Limits::default() }.nodes(nodes).lines(lines),
        )
    }

    fn search_within(&mut self, game: &Game, choices: &Choices, limits: Limits) -> Report<Move> {
        // Less would not finish the first depth, and leave the lines without scores.
        let least_nodes = 500 * (limits.extra_lines as u64 + 1);
        let left = self.time.map(|time| time.saturating_sub(self.start.elapsed()));
        let limits = Limits {
            time: limits.time.min(left),
            nodes: limits.nodes.map(|nodes| nodes.max(least_nodes)),
            depth: self.limits.depth,
            ..limits
        };
        let report = self.player.search(game, choices, limits, &mut Quiet(self.monitor));
        self.nodes_used += report.nodes;
        report
    }

    /// Judges `candidates` in rounds, each with fewer of them and more thought for each, down to
    /// `keep`. Those at the end of the list are dropped unseen if each would get under `least_nodes`.
    /// `judge` takes a share, and gives a finding and its cost. The cheapest comes first.
    pub(super) fn sift<C, F>(
        &mut self,
        mut candidates: Vec<C>,
        (keep, least_nodes): (usize, u64),
        share: f64,
        mut judge: impl FnMut(&mut Self, &C, f64) -> Option<(F, i32)>,
    ) -> Vec<(C, F)> {
        let sizes = |first: usize| -> Vec<usize> {
            let next = |&size: &usize| (size > keep.max(SIFTED)).then(|| size.div_ceil(SIFTED).max(keep));
            std::iter::successors(Some(first), next).collect()
        };
        let budget = self.expected_nodes() as f64 * share;
        let is_affordable =
            |&count: &usize| (count * sizes(count).len()) as f64 * least_nodes as f64 <= budget;
        let rounds = sizes((1..=candidates.len()).rfind(is_affordable).unwrap_or(1));
        candidates.truncate(rounds[0]);

        let mut field: Vec<(C, Option<(F, i32)>)> = candidates.into_iter().map(|one| (one, None)).collect();
        for &size in &rounds {
            field.truncate(size);
            let mut judged = 0;
            for (candidate, finding) in &mut field {
                if (judged > 0 || finding.is_some()) && self.is_spent() {
                    break;
                }
                *finding = judge(self, candidate, share / (rounds.len() * size) as f64);
                judged += 1;
            }
            field[..judged]
                .sort_by_key(|(_, finding)| finding.as_ref().map_or(i32::MAX, |finding| finding.1));
        }
        field.into_iter().filter_map(|(candidate, finding)| Some((candidate, finding?.0))).collect()
    }
}

impl Game {
    /// The legal points within `reach` of a stone, or of the centre on an empty board; the nearest first.
    pub(super) fn points_near(&self, reach: u32) -> Vec<Spot> {
        let stones = self.stones();
        let gap = |&spot: &Spot| {
            let gaps = stones.iter().map(|stone| stone.spot.distance(spot));
            gaps.min().unwrap_or_else(|| self.setup().off_centre(spot))
        };
        let mut spots: Vec<Spot> = self.legal_moves().into_iter().filter_map(Move::spot).collect();
        spots.retain(|spot| gap(spot) <= reach);
        spots.sort_by_cached_key(gap);
        spots
    }
}
