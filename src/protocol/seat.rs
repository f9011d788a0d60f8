//! What the commands that set up and advance a game mean, which differs between the games.

use super::command::Row;
use crate::game::{Game, Move, MoveLimit};

/// A brain's place at the board. The brain changes a copy, so a failed command may leave any state.
pub(super) trait Seat: Clone {
    fn start(&mut self, width: usize, height: usize) -> anyhow::Result<()>;

    /// The width and height of the board, after START.
    fn extent(&self) -> Option<(usize, usize)>;

    /// Takes an INFO, and ignores a key that it does not know.
    fn set(&mut self, key: &str, value: &str) -> anyhow::Result<()>;

    /// The game from the position in hand. A manager may go on past its ending.
    ///
    /// Fails before START, or if the settings allow no game.
    fn game(&self) -> anyhow::Result<Game>;

    /// Checks that the brain may make the first move.
    fn begin(&mut self) -> anyhow::Result<()>;

    /// Gives the brain the side that is to move.
    fn take_turn(&mut self);

    /// Makes the brain's `own` move, or the opponent's.
    fn play(&mut self, turn: Move, own: bool) -> anyhow::Result<()>;

    fn take_back(&mut self, turn: Move) -> anyhow::Result<()>;

    /// Replaces the position. With `own_turn` the brain is to move; else the stones tell who is.
    fn load(&mut self, rows: &[Row], own_turn: bool) -> anyhow::Result<()>;

    /// The most moves that the brain may still have to make.
    fn moves_left(&self) -> u32;

    /// The manager has shown itself to be Yixin-Board.
    fn meet_yixin(&mut self) {}

    fn is_yixin(&self) -> bool {
        false
    }
}

pub(super) const NOT_STARTED: &str = "there is no game yet: send START first";

/// Refuses a move by the wrong party, if the brain's colour is known.
pub(super) fn ensure_turn(brain_is_to_move: Option<bool>, own: bool) -> anyhow::Result<()> {
    let whose = if own { "the opponent's" } else { "the brain's" };
    anyhow::ensure!(brain_is_to_move != Some(!own), "out of turn: it is {whose} move");
    Ok(())
}

/// `INFO max_plies`, where 0 is no limit.
pub(super) fn ply_limit(value: &str) -> anyhow::Result<MoveLimit> {
    let plies = super::settings::number(value)?;
    anyhow::ensure!(plies >= 0, "it must not be negative");
    Ok(MoveLimit::of(usize::try_from(plies).unwrap_or(usize::MAX)))
}
