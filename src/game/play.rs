//! Making a move in either game, and how that can end it.

use std::fmt;

use anyhow::Context;

use super::{Game, Move};
use crate::{dosa, renju};

/// Why a game ended by its own rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    Renju(renju::Outcome),
    Dosa(dosa::Outcome),
}

impl Ending {
    /// The side that won, or `None` for a draw.
    pub fn winner(self) -> Option<usize> {
        match self {
            Self::Renju(outcome) => outcome.winner().map(|color| color as usize),
            Self::Dosa(dosa::Outcome::Line(color)) => Some(color as usize),
            Self::Dosa(_) => None,
        }
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Renju(outcome) => outcome.fmt(formatter),
            Self::Dosa(dosa::Outcome::Line(color)) => write!(formatter, "{color} wins with a line"),
            Self::Dosa(dosa::Outcome::Repetition) => formatter.write_str("drawn by repetition"),
            Self::Dosa(dosa::Outcome::MoveLimit) => formatter.write_str("drawn at the move limit"),
        }
    }
}

impl Game {
    pub fn side(&self) -> usize {
        match self {
            Self::Renju(position) => position.to_move() as usize,
            Self::Dosa(position) => position.to_move() as usize,
        }
    }

    /// Makes a move. An illegal one changes nothing, and its error names cells as the protocol does.
    pub fn play(&mut self, turn: Move) -> anyhow::Result<Option<Ending>> {
        Ok(match self {
            Self::Renju(position) => {
                let outcome = position
                    .play(turn.point(position.size())?)
                    .ok()
                    .with_context(|| format!("{turn} is occupied"))?;
                outcome.map(Ending::Renju)
            }
            Self::Dosa(position) => position.play(turn.dosa()?)?.map(Ending::Dosa),
        })
    }
}
