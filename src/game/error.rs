//! Why a set-up, a name or an action was refused.

use std::fmt;

use super::{Ending, Move, Spot, spot_of_cell};
use crate::{dosa, renju};

/// A refusal, in words for people: cells are named as in `h8`.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Error(pub(crate) String);

#[cfg(feature = "analysis")]
impl Error {
    /// The same, about the request's field `name`.
    pub(crate) fn in_field(self, name: &str) -> Self {
        Self(format!("{name}: {self}"))
    }
}

impl From<renju::Error> for Error {
    fn from(error: renju::Error) -> Self {
        Self(error.to_string())
    }
}

impl From<dosa::Error> for Error {
    fn from(error: dosa::Error) -> Self {
        Self(error.to_string())
    }
}

/// Why an action cannot be taken. It prints cells as the protocol does.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Illegal {
    /// With the form that this game's moves have.
    OtherGame(Move, &'static str),
    OffBoard(Spot, Option<renju::Size>),
    Occupied(Spot),
    Dosa(dosa::Error),
    Opening(String),
    /// An offered move, and the earlier one that it is like.
    Twin(Spot, Spot),
    Over(Ending),
}

impl Illegal {
    pub fn explain(&self, name: impl Fn(Spot) -> String) -> String {
        match self {
            Self::OtherGame(turn, form) => format!("{turn} is not a move of this game: write {form}"),
            Self::OffBoard(spot, Some(size)) => format!("{} is off the {size} board", name(*spot)),
            Self::OffBoard(spot, None) => format!("{} is off the board", name(*spot)),
            Self::Occupied(spot) => format!("{} is occupied", name(*spot)),
            Self::Dosa(error) => error.explain(|cell| name(spot_of_cell(cell))),
            Self::Opening(cause) => cause.clone(),
            Self::Twin(spot, other) if spot == other => format!("{} is offered already", name(*spot)),
            Self::Twin(spot, other) => {
                format!("{} is a mirror image of the offer {}", name(*spot), name(*other))
            }
            Self::Over(ending) => format!("the game is over: {ending}"),
        }
    }
}

impl fmt::Display for Illegal {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.explain(|spot| Move::Place(spot).to_string()))
    }
}

impl std::error::Error for Illegal {}
