//! What a command led to, in a form that a front end can put into any language.

use serde::Serialize;

use crate::analysis::{Forbidden, Hint};
use crate::game::{Action, Due, Move, Named, Spot};

/// What a [`Command`](super::Command) led to.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Outcome {
    /// It is done, and the state shows the rest.
    Done,
    /// A person or the engine has moved or decided.
    Played {
        /// What was done.
        steps: Vec<Named<Action>>,
    },
    /// A suggestion.
    Hint {
        /// The move and its reason.
        #[serde(flatten)]
        hint: Hint,
        /// If the move meets a threat in DOSA: all moves that do.
        holding: Vec<Named<Move>>,
    },
    /// The time that was spent has ended the game, so the command was not carried out.
    OutOfTime,
    /// The other person must answer the offer of a draw.
    DrawOffered,
    /// The engine plays on.
    DrawDeclined,
    /// Nothing has changed but the clock.
    Refused(Refusal),
}

/// Why a player's command is not carried out.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "reason", rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Refusal {
    /// The game has ended.
    Over,
    /// It is the other player's turn.
    NotYourTurn,
    /// What was given is no move or decision on this board.
    NoMove {
        /// The start of it.
        text: String,
    },
    /// The turn ends before the last of the steps.
    TooMany,
    /// A stone stands there.
    Occupied {
        /// Where.
        point: Named<Spot>,
    },
    /// The point is forbidden to black, who has another move.
    Foul(Forbidden),
    /// The opening rule asks for something else, or a draw is accepted in a game against the engine.
    NotDue {
        /// What the rule asks for at the refused step, which may be a later one of the turn.
        #[serde(skip)]
        due: Option<Due>,
    },
    /// This fifth move, or its mirror image, is offered already.
    Twin {
        /// The earlier offer.
        point: Named<Spot>,
    },
    /// The mover has no DOSA stone there.
    NoStone {
        /// Where.
        point: Named<Spot>,
    },
    /// No DOSA stone has that number.
    NoNumber {
        /// The highest that there is.
        last: u32,
    },
    /// A DOSA stone goes exactly as far as its number.
    Distance {
        /// That number.
        number: usize,
    },
    /// A DOSA player may pass only when no stone can move.
    Pass,
    /// No person has moved yet.
    NothingToUndo,
    /// No draw is offered during the steps of an opening rule.
    InOpening,
}

/// The engine's quick win, of which a beginner at DOSA is warned.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Warning {
    /// Its first move.
    #[serde(rename = "move")]
    pub first: Named<Move>,
    /// The engine's moves that it takes.
    pub moves: usize,
    /// No move stops it.
    pub unstoppable: bool,
}
