//! The one or two moves that bring a position nearest to a given score.

use fxhash::FxHashSet;
use rand::seq::SliceRandom;

use super::thinker::Thinker;
use crate::engine::{Instant, Line, Report, Score};
use crate::game::{Choices, Game, Move};

/// The nodes of the first round, if the limits allow more than one.
const FIRST_ROUND_NODES: u64 = 1_000_000;
/// Each round has so many times the nodes of the one before.
const GROWTH: u64 = 4;
const LEAST_NODES: u64 = 600;
/// Scores drift as the searches deepen, so the last sifting needs several to choose from.
const FINALISTS: usize = 6;
/// How far from the stones each move of a pair may lie.
const PAIR_REACH: u32 = 3;

/// Moves that lead near to a wanted score.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Balanced {
    /// One move, or a move and its answer.
    pub moves: Vec<Move>,
    /// After them, for the side that made the first.
    pub score: Score,
}

impl Thinker<'_> {
    /// The `keep` best ways, with `count` moves whose first is among `choices`. Mirror images count once.
    ///
    /// A long search goes in ever larger rounds, since a person may stop it at any time. The monitor gets
    /// each round's ways as the lines of a report, whose depth is the round's number.
    pub fn balance(
        &mut self,
        game: &Game,
        choices: &Choices,
        shape: (usize, usize),
        target: Score,
        mut share: f64,
    ) -> Vec<Balanced> {
        let budget = self.expected_nodes() as f64;
        let mut best = Vec::new();
        let mut nodes = FIRST_ROUND_NODES;
        for round in 1.. {
            // The last round takes all that is left, once there is no room for this one and the next.
            let is_last = budget * share <= nodes.saturating_mul(1 + GROWTH) as f64;
            let found = if is_last {
                self.balance_round(game, choices, shape, target, share)
            } else {
                let start = Instant::now();
                let mut thinker = Thinker::new(self.player, self.limits.nodes(nodes), self.monitor);
                let found = thinker.balance_round(game, choices, shape, target, 1.0);
                self.nodes_used += thinker.nodes_used;
                let of_nodes = self.limits.nodes.map_or(0.0, |all| thinker.nodes_used as f64 / all as f64);
                let of_time = self.time.map_or(0.0, |all| start.elapsed().div_duration_f64(all));
                share -= of_nodes.max(of_time);
                found
            };
            // A round that was stopped has seen only some of the moves.
            if round == 1 || !self.monitor.should_stop() {
                best = found;
                self.report_round(round, &best);
            }
            if is_last || share <= 0.0 || best.is_empty() || self.is_spent() {
                break;
            }
            nodes = nodes.saturating_mul(GROWTH);
        }
        best
    }

    fn report_round(&mut self, round: u32, ways: &[Balanced]) {
        self.monitor.progress(&Report {
            depth: round,
            nodes: self.nodes_used,
            elapsed: self.start.elapsed(),
            lines: ways.iter().map(|way| Line { score: way.score, moves: way.moves.clone() }).collect(),
            drawishness: None,
        });
    }

    fn balance_round(
        &mut self,
        game: &Game,
        choices: &Choices,
        (count, keep): (usize, usize),
        target: Score,
        share: f64,
    ) -> Vec<Balanced> {
        let Some(position) = game.renju() else { return Vec::new() };
        let near = |reach: u32| game.points_near(reach).into_iter().map(Move::Place);
        let firsts = near(if count == 1 { u32::MAX } else { PAIR_REACH }).filter(|&mv| choices.allow(mv));
        let mut candidates: Vec<Vec<Move>> = firsts.map(|mv| vec![mv]).collect();
        if count > 1 {
            let seconds: Vec<Move> = near(PAIR_REACH).collect();
            let pairs = |first: Vec<Move>| seconds.iter().map(move |&second| vec![first[0], second]);
            candidates = candidates.into_iter().flat_map(pairs).filter(|pair| pair[0] != pair[1]).collect();
            candidates.shuffle(&mut self.random(game));
        }
        if position.symmetries().len() > 1 {
            let mut seen = FxHashSet::default();
            let identity = |moves: &[Move]| Some(game.after(moves)?.renju()?.identity());
            candidates.retain(|moves| seen.insert(identity(moves)));
        }
        let found =
            self.sift(candidates, (keep.max(FINALISTS), LEAST_NODES), share, |thinker, moves, share| {
                let score = thinker.search(&game.after(moves)?, &Choices::ALL, 1, share).score()?;
                let score = if count == 1 { -score } else { score };
                Some((score, ((score.win_chance() - target.win_chance()).abs() * 1e6) as i32))
            });
        found.into_iter().take(keep).map(|(moves, score)| Balanced { moves, score }).collect()
    }
}

impl Game {
    /// The game after `moves`, if they can be made and it goes on.
    pub(crate) fn after(&self, moves: &[Move]) -> Option<Self> {
        let mut game = self.clone();
        moves.iter().all(|&mv| game.play(mv) == Ok(None)).then_some(game)
    }
}
