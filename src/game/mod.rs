//! One face for both games, for the parts that serve both: the brain, the referee and the commands.

#[cfg(feature = "cli")]
mod board;
#[cfg(feature = "cli")]
mod names;
#[cfg(feature = "cli")]
mod play;
mod player;
#[cfg(feature = "cli")]
mod status;

use std::fmt;

use anyhow::{Context, bail};

#[cfg(feature = "cli")]
pub(crate) use board::Board;
#[cfg(feature = "cli")]
pub(crate) use play::Ending;
pub(crate) use player::{Player, Strength};

use crate::{dosa, renju};

/// A column and a row from 0 at the top left, not yet known to be on any board.
pub(crate) type Spot = (u32, u32);

/// A move of either game. It prints as the protocol writes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Move {
    Place(Spot),
    Step(Spot, Spot),
    Pass,
}

impl fmt::Display for Move {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Place((x, y)) => write!(formatter, "{x},{y}"),
            Self::Step((x, y), (to_x, to_y)) => write!(formatter, "{x},{y},{to_x},{to_y}"),
            Self::Pass => formatter.write_str("PASS"),
        }
    }
}

impl From<renju::Point> for Move {
    fn from(point: renju::Point) -> Self {
        Self::Place((point.x() as u32, point.y() as u32))
    }
}

impl From<dosa::Move> for Move {
    fn from(turn: dosa::Move) -> Self {
        let spot = |cell: dosa::Cell| (cell.x() as u32, cell.y() as u32);
        match turn {
            dosa::Move::Step { from, to } => Self::Step(spot(from), spot(to)),
            dosa::Move::Pass => Self::Pass,
        }
    }
}

impl Move {
    /// This move as a point of a board of `size`.
    pub fn point(self, size: renju::Size) -> anyhow::Result<renju::Point> {
        let Self::Place((x, y)) = self else { bail!("{self} is not a move of this game: write x,y") };
        size.point(x as usize, y as usize).with_context(|| format!("{self} is off the {size} board"))
    }

    pub fn dosa(self) -> anyhow::Result<dosa::Move> {
        match self {
            Self::Place(_) => bail!("{self} is not a move of this game: write x1,y1,x2,y2 or PASS"),
            Self::Step(from, to) => Ok(dosa::Move::Step { from: cell(from)?, to: cell(to)? }),
            Self::Pass => Ok(dosa::Move::Pass),
        }
    }
}

pub(crate) fn cell((x, y): Spot) -> anyhow::Result<dosa::Cell> {
    dosa::Cell::new(x as usize, y as usize).with_context(|| format!("{x},{y} is off the board"))
}

/// A game in progress. Side 0 is black or red, and side 1 is white.
#[derive(Clone, Debug)]
#[expect(clippy::large_enum_variant, reason = "games are few, and boxing would only add noise")]
pub(crate) enum Game {
    Renju(renju::Position),
    Dosa(dosa::Position),
}

impl Game {
    /// The moves made so far; in renju, all the stones.
    pub fn moves(&self) -> Vec<Move> {
        match self {
            Self::Renju(position) => position.stones().iter().map(|&point| point.into()).collect(),
            Self::Dosa(position) => position.moves().into_iter().map(Move::from).collect(),
        }
    }

    /// Fails if the side to move has no move to make.
    pub fn ensure_playable(&self) -> anyhow::Result<()> {
        match self {
            Self::Renju(position) if position.is_full() => bail!("the board is full"),
            Self::Dosa(position) => {
                position.winner().map_or(Ok(()), |winner| Err(dosa::Error::Won(winner).into()))
            }
            Self::Renju(_) => Ok(()),
        }
    }
}
