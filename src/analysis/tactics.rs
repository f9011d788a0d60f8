//! DOSA's short wins: those of the side to move, those that it is threatened with, and the moves that hold.

use serde::Serialize;

use super::win_finder::WinFinder;
use super::{Analyst, Observer};
use crate::engine::Limits;
use crate::game::{Game, Move, Named, Position};

/// For a look in passing, as in a review or a hint.
const GLANCE_NODES: u64 = 1_000_000;

/// The short wins in a DOSA position.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Tactics {
    /// Both sides' moves of a short win for the side to move.
    pub win: Option<Vec<Named<Move>>>,
    /// The same for the opponent, if it could move again. Empty if it has none.
    pub threat: Vec<Named<Move>>,
    /// If there is a threat: the moves after which no short win is left, unless there was no time to try them all.
    pub answers: Option<Vec<Named<Move>>>,
}

pub(super) fn glance() -> Limits {
    Limits::default().nodes(GLANCE_NODES)
}

impl Analyst {
    /// The short wins of both sides. Nothing if the game is not DOSA.
    pub fn tactics(&self, game: &Game, observer: &mut dyn Observer) -> Option<Tactics> {
        game.dosa()?;
        let win = self.short_win(game, observer).map(|line| game.all_named(&line));
        let threat = self.threat(game, observer);
        let answers =
            threat.as_ref().and_then(|_| WinFinder::new(self, glance(), observer).holding_moves(game));
        Some(Tactics {
            win,
            threat: game.all_named(&threat.unwrap_or_default()),
            answers: answers.map(|answers| game.all_named(&answers)),
        })
    }

    /// The short forced win that the side to move has in DOSA, if one is found at once.
    pub fn short_win(&self, game: &Game, observer: &mut dyn Observer) -> Option<Vec<Move>> {
        WinFinder::new(self, glance(), observer).short_win(game)
    }

    /// The short forced win that the opponent would have in DOSA, if it could move again.
    fn threat(&self, game: &Game, observer: &mut dyn Observer) -> Option<Vec<Move>> {
        let position = game.dosa().filter(|_| game.ending().is_none())?.after_null_move()?;
        let passed = Game::from_position(Position::Dosa(position), game.setup().limit);
        self.short_win(&passed, observer)
    }
}
