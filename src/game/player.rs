//! The engines of both games, at any strength.

use std::sync::Arc;

use super::{Game, Move, MoveLimit, Position, Spot};
use crate::dosa::baseline::Baseline;
use crate::engine::{Level, Limits, Monitor, Report, random, scramble};
use crate::renju::eval::Network;
use crate::renju::search::Scope;
use crate::{dosa, renju};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Strength {
    Level(Level),
    /// In renju, every baseline plays at random.
    Baseline(Baseline),
}

pub(crate) struct Player {
    /// Untouched tables cost no memory, so the engine that is not used is free.
    pub renju: renju::Engine,
    dosa: dosa::Engine,
    pub strength: Strength,
    /// With the position, it decides each random choice.
    pub seed: u64,
    /// A baseline for the decisions of an opening rule.
    pub opens_at_random: bool,
}

/// Which of a book's values may choose a player's move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Trust {
    Estimates,
    OnlyCertain,
}

/// Which first moves a player may consider.
#[derive(Clone, Debug, Default)]
pub(crate) struct Choices {
    /// If not empty, the only ones.
    pub only: Vec<Move>,
    pub blocked: Vec<Move>,
}

impl Choices {
    pub const ALL: Self = Self { only: Vec::new(), blocked: Vec::new() };

    pub fn allow(&self, mv: Move) -> bool {
        if self.only.is_empty() { !self.blocked.contains(&mv) } else { self.only.contains(&mv) }
    }
}

/// Shows a search in one game's moves to a monitor of either game's.
struct Translated<'a>(&'a mut dyn Monitor<Move>);

impl<M: Copy + Into<Move>> Monitor<M> for Translated<'_> {
    fn should_stop(&mut self) -> bool {
        self.0.should_stop()
    }

    fn progress(&mut self, report: &Report<M>) {
        self.0.progress(&report.map(M::into));
    }
}

impl Player {
    pub fn new(network: Arc<Network>) -> Self {
        Self {
            renju: renju::Engine::with_network(network),
            dosa: dosa::Engine::new(),
            strength: Strength::Level(Level::FULL),
            seed: 0,
            opens_at_random: false,
        }
    }

    pub fn configure(&mut self, threads: usize, table_bytes: usize) {
        self.renju.set_threads(threads);
        self.renju.set_table_bytes(table_bytes);
        self.dosa.set_threads(threads);
        self.dosa.set_table_bytes(table_bytes);
    }

    pub fn clear(&mut self) {
        self.renju.clear();
        self.dosa.clear();
    }

    /// Searches at full strength.
    pub fn search(
        &mut self,
        game: &Game,
        choices: &Choices,
        limits: Limits,
        monitor: &mut dyn Monitor<Move>,
    ) -> Report<Move> {
        let monitor = &mut Translated(monitor);
        match game.position() {
            Position::Renju(position) => {
                let points =
                    |moves: &[Move]| moves.iter().filter_map(|mv| mv.point(position.size()).ok()).collect();
                let stone_limit = match game.setup().limit {
                    MoveLimit::Unstated => None,
                    MoveLimit::Never => Some(usize::MAX),
                    MoveLimit::At(stones) => Some(stones),
                };
                let scope =
                    Scope { only: points(&choices.only), blocked: points(&choices.blocked), stone_limit };
                self.renju.search_in(position, &scope, limits, monitor).map(Move::from)
            }
            Position::Dosa(position) => {
                let mut moves = position.legal_moves();
                moves.retain(|&mv| choices.allow(mv.into()));
                self.dosa.search_among(position, &moves, limits, monitor).map(Move::from)
            }
        }
    }

    /// The move to play at this player's strength, if there is one, and the search behind it.
    pub fn choose(
        &mut self,
        game: &Game,
        choices: &Choices,
        limits: Limits,
        monitor: &mut dyn Monitor<Move>,
    ) -> Option<(Move, Option<Report<Move>>)> {
        let random = &mut random(self.seed, game.fingerprint());
        match (self.strength, game.position()) {
            (Strength::Baseline(baseline), Position::Dosa(position)) => {
                Some((baseline.choose(position, random)?.into(), None))
            }
            (Strength::Baseline(_), Position::Renju(position)) => {
                Some((position.random_move(random, |point| choices.allow(point.into()))?.into(), None))
            }
            (Strength::Level(level), _) => {
                let report = self.search(game, choices, level.restrict(limits), monitor);
                Some((level.choose(&report, || casual_moves(game, choices), random)?, Some(report)))
            }
        }
    }
}

impl Game {
    /// Gives each course of a game its own random choices.
    pub(super) fn fingerprint(&self) -> u64 {
        let mut hash = 0_u64;
        for mv in self.position().history() {
            let [from, to] = match mv {
                Move::Place(spot) => [spot, spot],
                Move::Step(from, to) => [from, to],
                Move::Pass => [Spot { x: u32::MAX, y: u32::MAX }; 2],
            };
            hash = scramble(
                hash ^ u64::from(u32::from_le_bytes([from.x, from.y, to.x, to.y].map(|place| place as u8))),
            );
        }
        hash
    }
}

/// What a beginner might play without looking.
fn casual_moves(game: &Game, choices: &Choices) -> Vec<Move> {
    let mut moves: Vec<Move> = match game.position() {
        Position::Renju(position) => {
            let touches_a_stone = |point: &renju::Point| {
                let gap =
                    |stone: &renju::Point| stone.x().abs_diff(point.x()).max(stone.y().abs_diff(point.y()));
                position.stones().iter().any(|stone| gap(stone) == 1)
            };
            position.legal_moves().into_iter().filter(touches_a_stone).map(Move::from).collect()
        }
        Position::Dosa(position) => position.legal_moves().into_iter().map(Move::from).collect(),
    };
    moves.retain(|&mv| choices.allow(mv));
    moves
}
