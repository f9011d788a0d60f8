//! How a game ends by its own rules.

use std::fmt;

use super::Side;
use crate::{dosa, renju};

/// Why a game ended on the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// This side made a winning row.
    Five(Side),
    /// Black played a forbidden move.
    Foul(renju::Foul),
    /// This side completed a DOSA line.
    Line(Side),
    /// No point is empty.
    FullBoard,
    /// A DOSA position occurred for the third time.
    Repetition,
    /// The set-up's limit of moves is reached.
    MoveLimit,
}

impl Ending {
    /// The side that won, or `None` for a draw.
    pub fn winner(self) -> Option<Side> {
        match self {
            Self::Five(side) | Self::Line(side) => Some(side),
            Self::Foul(_) => Some(Side::Second),
            Self::FullBoard | Self::Repetition | Self::MoveLimit => None,
        }
    }
}

impl From<renju::Outcome> for Ending {
    fn from(outcome: renju::Outcome) -> Self {
        match outcome {
            renju::Outcome::Five(color) => Self::Five(color.into()),
            renju::Outcome::Foul(foul) => Self::Foul(foul),
            renju::Outcome::Full => Self::FullBoard,
        }
    }
}

impl From<dosa::Outcome> for Ending {
    fn from(outcome: dosa::Outcome) -> Self {
        match outcome {
            dosa::Outcome::Line(color) => Self::Line(color.into()),
            dosa::Outcome::Repetition => Self::Repetition,
            dosa::Outcome::MoveLimit => Self::MoveLimit,
        }
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Five(side) => renju::Outcome::Five(side.into()).fmt(formatter),
            Self::Foul(foul) => renju::Outcome::Foul(foul).fmt(formatter),
            Self::FullBoard => renju::Outcome::Full.fmt(formatter),
            Self::Line(side) => write!(formatter, "{} wins with a line", dosa::Color::from(side)),
            Self::Repetition => formatter.write_str("drawn by repetition"),
            Self::MoveLimit => formatter.write_str("drawn at the move limit"),
        }
    }
}
