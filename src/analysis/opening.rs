//! Preparing an opening under its rule.

use serde::{Deserialize, Serialize};

use super::error::ensure_within;
use super::lines::MAX_LINES;
use super::observer::Relay;
use super::{Analyst, Error, Observer, Progress, ScoredLine};
use crate::engine::{Limits, Score};
use crate::game::opener::{Advice, Cell, Fourth, Table, Thinker};
use crate::game::{Action, Choices, Game, Move, Named, NamedOpening, OpeningRule};

/// Asks what an opening is worth.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default)]
pub struct OpeningRequest {
    /// Only so many of the best fourth moves, each with as much thought as the best.
    pub fourths: Option<usize>,
}

/// The answer to an [`OpeningRequest`], by the stones on the board.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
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
        /// Best play among them.
        advice: OpeningAdvice,
        /// How many fourth moves the rule allows beside them. Mirror images count once.
        left_out: usize,
        /// Those of them that the table is meant to have, but that have not been searched yet.
        unsearched: Vec<Named<Move>>,
    },
    /// Only the colours are left to choose.
    Colours {
        /// Which to take.
        advice: ColourAdvice,
    },
}

/// One of the 26 openings, with best play after it.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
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
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct TableRow {
    /// White's move.
    #[serde(rename = "move")]
    pub fourth: Named<Move>,
    /// The best first, and no two alike. With N to be offered, white keeps the Nth.
    pub fifths: Vec<TableCell>,
    /// For the player who makes this fourth move, with every swap that may follow.
    pub value: Score,
}

/// A fifth move, with the effort behind its score.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct TableCell {
    /// The move, and black's score after it.
    #[serde(flatten)]
    pub line: ScoredLine,
    /// The depth of its deepest search.
    pub depth: u32,
    /// The nodes of all its searches.
    pub nodes: u64,
}

/// Best play from an opening's table.
#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct OpeningAdvice {
    /// The fourth move.
    pub fourth: Named<Move>,
    /// The number of fifth moves.
    pub number: usize,
    /// The one of them that stays on the board.
    pub fifth: Named<Move>,
    /// Whether the player who may swap now should; `None` if nobody may.
    pub swap: Option<bool>,
    /// For black after that fifth move.
    #[serde(flatten)]
    pub score: Score,
    /// For the player who acts next, with every swap that may follow.
    pub value: Score,
    /// Whether the score is forced or has held under more thought, if that is known.
    pub steady: Option<bool>,
}

/// The choice of a colour.
#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct ColourAdvice {
    /// Whether white should take black.
    pub swap: bool,
    /// For black.
    #[serde(flatten)]
    pub score: Score,
}

impl OpeningAdvice {
    fn of(game: &Game, Advice { fourth, number, fifth, score, swap, value, is_steady }: Advice) -> Self {
        let [fourth, fifth] = [fourth, fifth].map(|mv| game.named(mv));
        Self { fourth, number, fifth, swap, score, value, steady: is_steady }
    }
}

impl Preparation {
    /// With `most` rows, if that is given. Nothing if no row has been searched.
    pub(super) fn of_table(game: &Game, table: &Table, most: Option<usize>) -> Option<Self> {
        let advice = OpeningAdvice::of(game, table.advice()?.0);
        let mut ranked = table.ranked();
        let unsearched = table.rows.iter().filter(|row| ranked.iter().all(|(shown, _)| shown.mv != row.mv));
        let unsearched = unsearched.map(|row| game.named(row.mv)).collect();
        ranked.truncate(most.unwrap_or(usize::MAX));
        let cell = |Cell { line, depth, nodes, .. }: Cell| TableCell {
            line: ScoredLine::new(game, &line.moves, line.score),
            depth,
            nodes,
        };
        let row = |(row, value): (Fourth, Score)| TableRow {
            fourth: game.named(row.mv),
            fifths: row.fifths.into_iter().map(cell).collect(),
            value,
        };
        let left_out = table.allowed - ranked.len();
        Some(Self::Table { table: ranked.into_iter().map(row).collect(), advice, left_out, unsearched })
    }
}

impl Game {
    /// Whether [`Analyst::opening`] has something to say.
    pub fn is_preparable(&self) -> bool {
        let Some(stones) = self.renju().map(|position| position.stones().len()) else { return false };
        let is_in_turn = stones == self.moves().len() && self.ending().is_none();
        let is_open = !matches!(self.actions().last(), Some(Action::Swap | Action::Stay));
        match self.setup().opening_rule.filter(|_| is_in_turn) {
            None | Some(OpeningRule::Free) => false,
            Some(OpeningRule::Swap2) => is_open && (stones == 3 || stones == 5),
            Some(OpeningRule::Taraguchi10) => {
                stones < 5 || (stones == 5 && is_open && self.offers().is_empty())
            }
            Some(_) => stones < 5,
        }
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
        let leaders = ensure_within("fourths", request.fourths.unwrap_or(1), 1..=MAX_LINES)?;
        let rule = game.setup().opening_rule.ok_or_else(|| Error::invalid("no opening rule is given"))?;
        if !game.is_preparable() {
            return Err(Error::no_answer("the opening rule has no decision left to make here"));
        }
        rule.ensure_fits(game.setup())?;
        game.ensure_in_zones()?;
        let made = game.moves().len();
        if game.stones_left().is_some_and(|left| made + left <= 5) {
            return Err(Error::no_answer("the move limit ends the game within its opening"));
        }
        if rule == OpeningRule::Swap2 || made == 5 {
            let for_white = self.search(game, &Choices::ALL, limits, observer).score();
            let score = -for_white.ok_or_else(|| Error::no_answer("there is no move to make"))?;
            return Ok(Preparation::Colours { advice: ColourAdvice { swap: score.points() > 0, score } });
        }
        if made >= 3 {
            let relay = &mut Relay::quiet(observer);
            let table = Thinker::new(&mut self.player, limits, relay).table(game, leaders, 1.0);
            return table
                .and_then(|table| Preparation::of_table(game, &table, request.fourths))
                .ok_or(Error::Stopped);
        }
        let possible = game.possible_openings();
        let share = 1.0 / possible.len() as f64;
        let mut openings = Vec::new();
        for &(opening, moves) in &possible {
            observer.progress(Progress::Steps { done: openings.len(), total: possible.len() });
            let relay = &mut Relay::quiet(observer);
            let mut thinker = Thinker::new(&mut self.player, limits, relay);
            let table = game.after(&moves[made..]).and_then(|game| thinker.table(&game, 1, share));
            if observer.should_stop() {
                break;
            }
            if let Some((advice, _)) = table.as_ref().and_then(Table::advice) {
                let advice = OpeningAdvice::of(game, advice);
                openings.push(ValuedOpening { opening, moves: game.all_named(&moves), advice });
            }
        }
        Ok(Preparation::Openings { openings })
    }
}
