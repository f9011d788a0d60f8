//! What people are told about a position: its fouls, and whether the game is over.

use super::{Ending, Game, Move, Spot};
use crate::renju::{Color, Outcome};

impl Game {
    /// Whether the position came from moves, and was not just set up.
    pub fn has_history(&self) -> bool {
        !matches!(self, Self::Renju(position) if !position.is_in_turn())
    }

    /// The points forbidden to black.
    pub fn forbidden(&self) -> Vec<Spot> {
        let Self::Renju(position) = self else { return Vec::new() };
        position.fouls().into_iter().map(|(point, _)| (point.x() as u32, point.y() as u32)).collect()
    }

    /// Why `turn` is forbidden to the side to move, if it is.
    pub fn foul_reason(&self, turn: Move) -> Option<String> {
        let Self::Renju(position) = self else { return None };
        position.foul_reason(turn.point(position.size()).ok()?).filter(|_| position.to_move() == Color::Black)
    }

    /// How the game has ended, if it has.
    pub fn ending(&self) -> Option<Ending> {
        let position = match self {
            Self::Dosa(position) => return position.outcome().map(Ending::Dosa),
            Self::Renju(position) => position,
        };
        let mut before = position.clone();
        let last = before
            .undo()
            .filter(|&last| position.is_in_turn() && position.stone(last) == Some(before.to_move()));
        let by_last = last.and_then(|last| before.play(last).ok()?);
        position
            .five()
            .map(Outcome::Five)
            .or(by_last)
            .or(position.is_full().then_some(Outcome::Full))
            .map(Ending::Renju)
    }
}
