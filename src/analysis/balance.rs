//! The moves that bring a position nearest to a win chance.

use serde::{Deserialize, Serialize};

use super::error::{ensure_unfinished, ensure_within};
use super::lines::MAX_LINES;
use super::observer::Relay;
use super::{Analyst, Error, Observer, ScoredLine, Words};
use crate::engine::{Limits, Score};
use crate::game::opener::Thinker;
use crate::game::{Choices, Game};

/// Asks for the moves that bring a position nearest to a win chance.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default)]
pub struct BalanceRequest {
    /// 1, or 2 for a move and its answer.
    pub moves: usize,
    /// For the side to move, above 0 and below 1.
    pub chance: f32,
    /// How many ways to give.
    pub lines: usize,
    /// First moves to leave out.
    pub exclude: Words,
}

impl Default for BalanceRequest {
    fn default() -> Self {
        Self { moves: 1, chance: 0.5, lines: 3, exclude: Words::default() }
    }
}

/// The answer to a [`BalanceRequest`].
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Balance {
    /// The nearest first. There is at least one.
    pub balance: Vec<ScoredLine>,
    /// The win chance that was asked for.
    #[serde(skip)]
    pub chance: f32,
}

impl Analyst {
    /// Searches for level moves within `limits`, which count for all of its searches together.
    ///
    /// # Errors
    /// If the game is over or is DOSA, or the chance is not between 0 and 1.
    pub fn balance(
        &mut self,
        game: &Game,
        request: &BalanceRequest,
        limits: Limits,
        observer: &mut dyn Observer,
    ) -> Result<Balance, Error> {
        let moves = ensure_within("moves", request.moves, 1..=2)?;
        let lines = ensure_within("lines", request.lines, 1..=MAX_LINES)?;
        let target = Score::of_chance(request.chance)
            .ok_or_else(|| Error::invalid("the win chance must be above 0% and below 100%"))?;
        let choices = Choices { blocked: request.exclude.moves(game, "exclude")?, ..Choices::ALL };
        ensure_unfinished(game)?;
        if game.setup().is_dosa() {
            return Err(Error::no_answer("balance search is for renju and gomoku"));
        }
        let relay = &mut Relay::showing(observer, game);
        let ways = Thinker::new(&mut self.player, limits, relay).balance(
            game,
            &choices,
            (moves, lines),
            target,
            1.0,
        );
        if ways.is_empty() {
            return Err(Error::no_answer("no move leaves a game to play"));
        }
        let balance = ways.iter().map(|way| ScoredLine::new(game, &way.moves, way.score)).collect();
        Ok(Balance { balance, chance: request.chance })
    }
}
