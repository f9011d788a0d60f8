//! Why an action cannot be taken, and the checks that turn a move into one game's own type.

use std::fmt;

use super::{Ending, Move, Spot, spot_of_cell};
use crate::{dosa, renju};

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

pub(crate) fn cell(spot: Spot) -> Result<dosa::Cell, Illegal> {
    dosa::Cell::new(spot.0 as usize, spot.1 as usize).ok_or(Illegal::OffBoard(spot, None))
}

impl Move {
    /// This move as a point of a board of `size`.
    pub(crate) fn point(self, size: renju::Size) -> Result<renju::Point, Illegal> {
        let Self::Place(spot) = self else { return Err(Illegal::OtherGame(self, "x,y")) };
        size.point(spot.0 as usize, spot.1 as usize).ok_or(Illegal::OffBoard(spot, Some(size)))
    }

    pub(crate) fn dosa(self) -> Result<dosa::Move, Illegal> {
        match self {
            Self::Place(_) => Err(Illegal::OtherGame(self, "x1,y1,x2,y2 or PASS")),
            Self::Step(from, to) => Ok(dosa::Move::Step { from: cell(from)?, to: cell(to)? }),
            Self::Pass => Ok(dosa::Move::Pass),
        }
    }
}
