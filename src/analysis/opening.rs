//! Preparing an opening under its rule.

use serde::{Deserialize, Serialize};

use super::error::ensure_within;
use super::lines::MAX_LINES;
use super::observer::Relay;
use super::{Analyst, Error, Observer, Progress, ScoredLine};
use crate::engine::{Limits, Score};
use crate::game::opener::{Advice, Fourth, Thinker};
use crate::game::{Action, Choices, Game, Move, Named, NamedOpening, OpeningRule};

/// Asks what an opening is worth.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct OpeningRequest {
    /// Only so many of the best fourth moves, each with more thought. Otherwise the table has every
    /// fourth move within two points of a stone.
    pub fourths: Option<usize>,
}

/// The answer to an [`OpeningRequest`], by the stones on the board.
#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub enum Preparation {
    /// Before the third stone.
    Openings {
        /// Each opening that can arise.
        openings: Vec<ValuedOpening>,
    },
    /// With three or four stones.
    Table {
        /// The fourth moves, the best first.
        table: Vec<TableRow>,
        /// Best play.
        advice: OpeningAdvice,
    },
    /// Only the colours are left to choose.
    Colours {
        /// Which to take.
        advice: ColourAdvice,
    },
}

/// One of the 26 openings, with best play after it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ValuedOpening {
    /// Which it is.
    #[serde(flatten)]
    pub opening: NamedOpening,
    /// Its three moves.
    pub moves: Vec<Named<Move>>,
    /// Best play.
    pub advice: OpeningAdvice,
}

/// A fourth move, and what black has after it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct TableRow {
    /// White's move.
    #[serde(rename = "move")]
    pub fourth: Named<Move>,
    /// The best first, and no two alike. With N to be offered, white keeps the Nth.
    pub fifths: Vec<ScoredLine>,
}

/// Best play from an opening's table.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct OpeningAdvice {
    /// The fourth move.
    pub fourth: Named<Move>,
    /// The number of fifth moves.
    pub number: usize,
    /// Whether the player who may swap now should; `None` if nobody may.
    pub swap: Option<bool>,
    /// For black, with that many offered.
    #[serde(flatten)]
    pub score: Score,
}

/// The choice of a colour.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct ColourAdvice {
    /// Whether white should take black.
    pub swap: bool,
    /// For black.
    #[serde(flatten)]
    pub score: Score,
}

impl OpeningAdvice {
    fn of(game: &Game, Advice { fourth, number, score, swap }: Advice) -> Self {
        Self { fourth: game.named(fourth), number, swap, score }
    }
}

impl Preparation {
    pub(super) fn of_table(game: &Game, table: &[Fourth], advice: Advice) -> Self {
        let row = |row: &Fourth| TableRow {
            fourth: game.named(row.mv),
            fifths: row.fifths.iter().map(|line| ScoredLine::new(game, &line.moves, line.score)).collect(),
        };
        Self::Table { table: table.iter().map(row).collect(), advice: OpeningAdvice::of(game, advice) }
    }
}

impl Game {
    /// Whether [`Analyst::opening`] has something to say.
    pub fn is_preparable(&self) -> bool {
        let Some(stones) = self.renju().map(|position| position.stones().len()) else { return false };
        let is_in_turn = stones == self.moves().len() && self.ending().is_none();
        match self.setup().opening_rule.filter(|_| is_in_turn) {
            None | Some(OpeningRule::Free) => false,
            Some(OpeningRule::Swap2) => stones == 3 || stones == 5,
            Some(OpeningRule::Taraguchi10) => stones < 5 || (stones == 5 && self.offers().is_empty()),
            Some(_) => stones < 5,
        }
    }

    /// The same without its offers, which would be left out of a table.
    fn before_offers(&self) -> Result<Self, Error> {
        let mut game = Self::new(self.setup().clone())?;
        for &action in self.actions().iter().filter(|action| !matches!(action, Action::Offer(_))) {
            game.act(action).map_err(|illegal| game.explain(&illegal))?;
        }
        Ok(game)
    }
}

impl Analyst {
    /// Values `game`'s opening under the opening rule of its set-up. `limits` count for all of its
    /// searches together.
    ///
    /// # Errors
    /// If it has no opening rule, its opening is over, or its first moves break the rule.
    pub fn opening(
        &mut self,
        game: &Game,
        request: &OpeningRequest,
        limits: Limits,
        observer: &mut dyn Observer,
    ) -> Result<Preparation, Error> {
        let fourths = ensure_within("fourths", request.fourths.unwrap_or(MAX_LINES), 1..=MAX_LINES)?;
        let rule = game.setup().opening_rule.ok_or_else(|| Error::invalid("no opening rule is given"))?;
        if !game.is_preparable() {
            return Err(Error::no_answer("the opening rule has no decision left to make here"));
        }
        rule.ensure_fits(game.setup())?;
        game.ensure_in_zones()?;
        let game = &game.before_offers()?;
        let made = game.moves().len();
        if rule == OpeningRule::Swap2 || made == 5 {
            let for_white = self.search(game, &Choices::ALL, limits, observer).score();
            let score = -for_white.ok_or_else(|| Error::no_answer("there is no move to make"))?;
            return Ok(Preparation::Colours { advice: ColourAdvice { swap: score.points() > 0, score } });
        }
        if made >= 3 {
            let relay = &mut Relay::quiet(observer);
            let table = Thinker::new(&mut self.player, limits, relay).table(game, rule, fourths, 1.0);
            let advice = Advice::of(&table, rule, game.declared(), made).ok_or(Error::Stopped)?;
            return Ok(Preparation::of_table(game, &table, advice));
        }
        let possible = game.possible_openings();
        let share = 1.0 / possible.len() as f64;
        let mut openings = Vec::new();
        for &(opening, moves) in &possible {
            observer.progress(Progress::Steps { done: openings.len(), total: possible.len() });
            let relay = &mut Relay::quiet(observer);
            let mut thinker = Thinker::new(&mut self.player, limits, relay);
            let advice = game.after(&moves[made..]).and_then(|game| thinker.advice(&game, rule, share));
            if observer.should_stop() {
                break;
            }
            if let Some((advice, _)) = advice {
                let advice = OpeningAdvice::of(game, advice);
                openings.push(ValuedOpening { opening, moves: game.all_named(&moves), advice });
            }
        }
        Ok(Preparation::Openings { openings })
    }
}
