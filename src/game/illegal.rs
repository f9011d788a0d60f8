//! Why an action cannot be taken, and the checks that turn a move into one game's own type.

use std::fmt;

use super::{Ending, ErrorDetails, ErrorReason, Move, Spot, spot_of_cell};
use crate::{dosa, renju};

/// Why an action cannot be taken. It prints points as the protocol does, and
/// [`Game::explain`](super::Game::explain) gives their names.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Illegal {
    /// The move is not of this game, whose moves have the given form.
    OtherGame(Move, &'static str),
    /// The point lies outside the board.
    OffBoard(Spot, Option<renju::Size>),
    /// The point has a stone.
    Occupied(Spot),
    /// DOSA's rules refuse the move.
    Dosa(dosa::Error),
    /// The opening rule asks for something else.
    Opening(String),
    /// An offered move is like the earlier one that is given second.
    Twin(Spot, Spot),
    /// The game has ended.
    Over(Ending),
}

impl Illegal {
    pub(super) fn details(&self, name: impl Fn(Spot) -> String) -> ErrorDetails {
        let (reason, spot) = match *self {
            Self::OffBoard(spot, _) => (ErrorReason::OffBoard, Some(spot)),
            Self::Occupied(spot) => (ErrorReason::Occupied, Some(spot)),
            Self::Dosa(dosa::Error::OffBoard(cell)) => (ErrorReason::OffBoard, Some(spot_of_cell(cell))),
            Self::Dosa(dosa::Error::Occupied(cell)) => (ErrorReason::Occupied, Some(spot_of_cell(cell))),
            Self::Over(_) | Self::Dosa(dosa::Error::Won(_)) => (ErrorReason::AfterEnd, None),
            Self::Dosa(_) | Self::OtherGame(..) => (ErrorReason::IllegalMove, None),
            Self::Opening(_) => (ErrorReason::NotDue, None),
            Self::Twin(spot, _) => (ErrorReason::SameOffer, Some(spot)),
        };
        ErrorDetails { point: spot.map(name), ..ErrorDetails::of(reason) }
    }

    pub(super) fn explain(&self, name: impl Fn(Spot) -> String) -> String {
        match self {
            Self::OtherGame(mv, form) => format!("{mv} is not a move of this game: write {form}"),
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
    dosa::Cell::new(spot.x as usize, spot.y as usize).ok_or(Illegal::OffBoard(spot, None))
}

impl Move {
    /// This move as a point of a board of `size`.
    pub(crate) fn point(self, size: renju::Size) -> Result<renju::Point, Illegal> {
        let Self::Place(spot) = self else { return Err(Illegal::OtherGame(self, "x,y")) };
        size.point(spot.x as usize, spot.y as usize).ok_or(Illegal::OffBoard(spot, Some(size)))
    }

    pub(crate) fn dosa(self) -> Result<dosa::Move, Illegal> {
        match self {
            Self::Place(_) => Err(Illegal::OtherGame(self, "x1,y1,x2,y2 or PASS")),
            Self::Step(from, to) => Ok(dosa::Move::Step { from: cell(from)?, to: cell(to)? }),
            Self::Pass => Ok(dosa::Move::Pass),
        }
    }
}
