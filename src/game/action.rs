//! What a player can do: a move, or a decision that an opening rule asks for.

use std::fmt;

use crate::{dosa, renju};

/// A column and a row from 0 at the top left, not yet known to be on any board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Spot {
    /// The column.
    pub x: u32,
    /// The row.
    pub y: u32,
}

impl Spot {
    /// The steps that a king needs to reach `other`.
    pub fn distance(self, other: Self) -> u32 {
        self.x.abs_diff(other.x).max(self.y.abs_diff(other.y))
    }
}

/// A move of either game. It prints as the protocol writes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Move {
    /// A renju stone.
    Place(Spot),
    /// A DOSA stone goes from the first cell to the second.
    Step(Spot, Spot),
    /// In renju always allowed; in DOSA only when no stone can move.
    Pass,
}

/// One step of a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Action {
    /// A move or a pass by the side to move.
    Move(Move),
    /// The players exchange colours.
    Swap,
    /// A player who may swap declines. A move says so too.
    Stay,
    /// In Swap2: two more stones follow, and then the opponent has the choice.
    Defer,
    /// How many fifth moves are to be offered.
    Declare(u8),
    /// Black offers this fifth move.
    Offer(Spot),
    /// White keeps this fifth move, which is then played.
    Choose(Spot),
}

impl Action {
    /// The move that this makes on the board.
    pub fn as_move(self) -> Option<Move> {
        match self {
            Self::Move(mv) => Some(mv),
            Self::Choose(spot) => Some(Move::Place(spot)),
            Self::Swap | Self::Stay | Self::Defer | Self::Declare(_) | Self::Offer(_) => None,
        }
    }

    /// The point of a renju stone, an offer or a choice.
    pub fn spot(self) -> Option<Spot> {
        if let Self::Offer(spot) = self { Some(spot) } else { self.as_move()?.spot() }
    }
}

impl fmt::Display for Move {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Place(Spot { x, y }) => write!(formatter, "{x},{y}"),
            Self::Step(Spot { x, y }, Spot { x: to_x, y: to_y }) => {
                write!(formatter, "{x},{y},{to_x},{to_y}")
            }
            Self::Pass => formatter.write_str("PASS"),
        }
    }
}

pub(crate) fn spot_of_point(point: renju::Point) -> Spot {
    Spot { x: point.x() as u32, y: point.y() as u32 }
}

pub(crate) fn spot_of_cell(cell: dosa::Cell) -> Spot {
    Spot { x: cell.x() as u32, y: cell.y() as u32 }
}

impl From<renju::Point> for Move {
    fn from(point: renju::Point) -> Self {
        Self::Place(spot_of_point(point))
    }
}

impl From<dosa::Move> for Move {
    fn from(mv: dosa::Move) -> Self {
        match mv {
            dosa::Move::Step { from, to } => Self::Step(spot_of_cell(from), spot_of_cell(to)),
            dosa::Move::Pass => Self::Pass,
        }
    }
}

impl Move {
    /// The point of a renju stone.
    pub fn spot(self) -> Option<Spot> {
        if let Self::Place(spot) = self { Some(spot) } else { None }
    }
}
