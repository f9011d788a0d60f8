//! The engines of both games, at any strength.

use std::sync::Arc;

use super::{Game, Move};
use crate::dosa::baseline::Baseline;
use crate::engine::{Level, Limits, Monitor, Report, random};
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
    /// If not empty, the only moves to search.
    pub only: Vec<Move>,
    /// Moves to leave out.
    pub blocked: Vec<Move>,
    /// Replaces the renju rule's own limit of stones.
    pub stone_limit: Option<usize>,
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
            only: Vec::new(),
            blocked: Vec::new(),
            stone_limit: None,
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
    pub fn search(&mut self, game: &Game, limits: Limits, monitor: &mut dyn Monitor<Move>) -> Report<Move> {
        let monitor = &mut Translated(monitor);
        match game {
            Game::Renju(position) => {
                let points = |moves: &[Move]| {
                    moves.iter().filter_map(|turn| turn.point(position.size()).ok()).collect()
                };
                let scope = Scope {
                    only: points(&self.only),
                    blocked: points(&self.blocked),
                    stone_limit: self.stone_limit,
                };
                self.renju.search_in(position, &scope, limits, monitor).map(Move::from)
            }
            Game::Dosa(position) => {
                let mut moves = position.legal_moves();
                moves.retain(|&turn| {
                    if self.only.is_empty() {
                        !self.blocked.contains(&turn.into())
                    } else {
                        self.only.contains(&turn.into())
                    }
                });
                self.dosa.search_among(position, &moves, limits, monitor).map(Move::from)
            }
        }
    }

    /// The move to play at this player's strength, if there is one, and the search behind it.
    pub fn choose(
        &mut self,
        game: &Game,
        limits: Limits,
        monitor: &mut dyn Monitor<Move>,
    ) -> Option<(Move, Option<Report<Move>>)> {
        let place = |turn: &Move| fxhash::hash64(&turn.to_string());
        let history = game.moves().iter().fold(0, |hash: u64, turn| hash.rotate_left(7) ^ place(turn));
        let random = &mut random(self.seed, history);
        match (self.strength, game) {
            (Strength::Baseline(baseline), Game::Dosa(position)) => {
                Some((baseline.choose(position, random)?.into(), None))
            }
            (Strength::Baseline(_), Game::Renju(position)) => {
                Some((position.random_move(random)?.into(), None))
            }
            (Strength::Level(level), _) => {
                let report = self.search(game, level.restrict(limits), monitor);
                Some((level.choose(&report, || casual_moves(game), random)?, Some(report)))
            }
        }
    }
}

/// What a beginner might play without looking.
fn casual_moves(game: &Game) -> Vec<Move> {
    match game {
        Game::Renju(position) => {
            let near = |point: &renju::Point| {
                position
                    .stones()
                    .iter()
                    .any(|stone| stone.x().abs_diff(point.x()).max(stone.y().abs_diff(point.y())) == 1)
            };
            position.legal_moves().into_iter().filter(near).map(Move::from).collect()
        }
        Game::Dosa(position) => position.legal_moves().into_iter().map(Move::from).collect(),
    }
}
