//! The stones of either game.

use super::{Ending, Illegal, Move, Side, spot_of_point};
use crate::{dosa, renju};

/// The stones and the side to move, in the game's own type.
#[derive(Clone, Debug)]
#[expect(clippy::large_enum_variant, reason = "games are few, and boxing would only add noise")]
pub enum Position {
    /// Renju or gomoku.
    Renju(renju::Position),
    /// DOSA.
    Dosa(dosa::Position),
}

impl Position {
    pub(super) fn to_move(&self) -> Side {
        match self {
            Self::Renju(position) => position.to_move().into(),
            Self::Dosa(position) => position.to_move().into(),
        }
    }

    /// An illegal move changes nothing.
    pub(super) fn play(&mut self, mv: Move) -> Result<Option<Ending>, Illegal> {
        match self {
            Self::Renju(position) if mv == Move::Pass => {
                position.set_to_move(!position.to_move());
                Ok(None)
            }
            Self::Renju(position) => {
                let point = mv.point(position.size())?;
                let outcome = position.play(point).map_err(|_| Illegal::Occupied(spot_of_point(point)))?;
                Ok(outcome.map(Ending::from))
            }
            Self::Dosa(position) => Ok(position.play(mv.dosa()?).map_err(Illegal::Dosa)?.map(Ending::from)),
        }
    }

    /// The ending that the stones show, whatever led to them.
    pub(super) fn evident_ending(&self) -> Option<Ending> {
        match self {
            Self::Renju(position) => match position.five() {
                Some(color) => Some(renju::Outcome::Five(color).into()),
                None => position.is_full().then_some(renju::Outcome::Full.into()),
            },
            Self::Dosa(position) => position.outcome().map(Ending::from),
        }
    }

    /// In renju, the stones stand for the moves.
    pub(crate) fn history(&self) -> Vec<Move> {
        match self {
            Self::Renju(position) => position.stones().iter().map(|&point| point.into()).collect(),
            Self::Dosa(position) => position.moves().into_iter().map(Move::from).collect(),
        }
    }
}
