//! What the engine does next: a move at some level, a move from the book, or a turn under an opening rule.

use serde::{Deserialize, Serialize};

use super::error::{ensure_unfinished, ensure_within};
use super::observer::Relay;
use super::{Analyst, Error, Observer};
use crate::engine::{Level, Limits};
use crate::game::opener::Thinker;
use crate::game::{Action, Choices, Game, Move, Named, Strength, Trust};

/// Asks for the engine's next turn.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default)]
pub struct ChoiceRequest {
    /// From 1, which a child can beat, to 10, full strength. Only level 10 uses the book.
    pub level: u8,
    /// With the position, it decides each random choice.
    pub seed: u64,
}

impl Default for ChoiceRequest {
    fn default() -> Self {
        Self { level: Level::FULL.number(), seed: 0 }
    }
}

/// The answer to a [`ChoiceRequest`].
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Choice {
    /// The move, or all of one player's turn under the opening rule.
    pub steps: Vec<Named<Action>>,
    /// The move is the book's or the proof's, and was not searched.
    pub from_book: bool,
}

/// The level with this `number`.
pub(super) fn level(number: u8) -> Result<Level, Error> {
    ensure_within("level", number, 1..=Level::FULL.number())?;
    Ok(Level::new(number).unwrap_or(Level::FULL))
}

impl Analyst {
    /// What the engine does next. A level may think less than `limits` allow.
    ///
    /// # Errors
    /// If the game is over, or its book cannot be read.
    pub fn choose(
        &mut self,
        game: &Game,
        request: &ChoiceRequest,
        limits: Limits,
        observer: &mut dyn Observer,
    ) -> Result<Choice, Error> {
        let level = level(request.level)?;
        ensure_unfinished(game)?;
        let choice = |steps: &[Action], from_book: bool| Choice { steps: game.all_named(steps), from_book };
        self.player.seed = request.seed;
        if game.due().is_some() {
            return Ok(choice(&self.decide(game, limits, observer)?, false));
        }
        if let Some(mv) =
            self.proof.as_ref().filter(|_| level == Level::FULL).and_then(|proof| proof.answer(game))
        {
            return Ok(choice(&[Action::Move(mv)], true));
        }
        let mut choices = Choices::ALL;
        if level == Level::FULL
            && let Some(position) = self.look_up(game)?
            && let Some(known) = position.advise(game, &mut choices, Trust::Estimates)
        {
            return Ok(choice(&[Action::Move(known.mv)], true));
        }
        Ok(choice(&[Action::Move(self.move_at(level, game, &choices, limits, observer)?)], false))
    }

    /// A searched move, whose random choices come from the player's seed.
    pub(super) fn move_at(
        &mut self,
        level: Level,
        game: &Game,
        choices: &Choices,
        limits: Limits,
        observer: &mut dyn Observer,
    ) -> Result<Move, Error> {
        self.player.strength = Strength::Level(level);
        let limits = Limits { playing: true, ..limits };
        let choice = self.player.choose(game, choices, limits, &mut Relay::showing(observer, game));
        choice.map(|(chosen, _)| chosen).ok_or_else(|| Error::no_answer("there is no move to make"))
    }

    /// All of one player's turn under the opening rule.
    fn decide(
        &mut self,
        game: &Game,
        limits: Limits,
        observer: &mut dyn Observer,
    ) -> Result<Vec<Action>, Error> {
        if let Some(rule) = game.setup().opening_rule {
            rule.ensure_fits(game.setup())?;
        }
        let actions = Thinker::new(&mut self.player, limits, &mut Relay::quiet(observer)).decide(game);
        actions.ok_or_else(|| Error::no_answer("no decision of an opening rule is due"))
    }
}
