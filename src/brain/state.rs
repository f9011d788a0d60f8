//! What the commands that set up and advance a game mean, which differs between the games.

use anyhow::Context;

use crate::game::{Game, Move, OpeningRule, Setup};
use crate::protocol::command::Row;
use crate::protocol::info::Info;
use crate::protocol::swap2;
use crate::renju;

/// The game as the manager has told it. A failed call may leave any state, so callers keep a copy.
pub(super) trait GameState {
    fn copy(&self) -> Box<dyn GameState>;

    fn is_dosa(&self) -> bool;

    fn start(&mut self, width: usize, height: usize) -> anyhow::Result<()>;

    /// The width and height of the board, after START.
    fn extent(&self) -> Option<(usize, usize)>;

    /// Ignores a setting that is not of this game.
    fn set(&mut self, info: Info) -> anyhow::Result<()>;

    /// The game from the position in hand. A manager may go on past its ending.
    ///
    /// Fails before START, or if the settings allow no game.
    fn game(&self) -> anyhow::Result<Game>;

    /// Checks that the brain may make the first move.
    fn begin(&mut self) -> anyhow::Result<()>;

    /// Gives the brain the side that is to move.
    fn take_turn(&mut self);

    /// Makes the brain's `own` move, or the opponent's.
    fn play(&mut self, mv: Move, own: bool) -> anyhow::Result<()>;

    fn take_back(&mut self, mv: Move) -> anyhow::Result<()>;

    /// Replaces the position. With `own_turn` the brain is to move; else the stones tell who is.
    fn load(&mut self, rows: &[Row], own_turn: bool) -> anyhow::Result<()>;

    /// The most moves that the brain may still have to make.
    fn moves_left(&self) -> u32;

    /// The position, for a command that only renju and gomoku have.
    fn renju(&self) -> anyhow::Result<renju::Position> {
        self.game()?.renju().cloned().context("this command has no meaning in DOSA")
    }

    /// Replaces the position by `stones`, which came in turn.
    fn load_in_turn(&mut self, stones: &[Move]) -> anyhow::Result<()> {
        let mut rows = swap2::rows(stones);
        for (row, field) in rows.iter_mut().zip([1, 2].into_iter().cycle()) {
            row.push(field);
        }
        self.load(&rows, false)
    }

    /// A game on the empty board, under `rule`.
    fn new_opening(&self, rule: OpeningRule) -> anyhow::Result<Game> {
        self.renju()?;
        let game = Game::new(Setup { opening_rule: Some(rule), ..self.game()?.setup().clone() })?;
        rule.ensure_fits(game.setup())?;
        Ok(game)
    }
}

pub(super) const NOT_STARTED: &str = "there is no game yet: send START first";

/// Refuses a move by the wrong party, if the brain's colour is known.
pub(super) fn ensure_turn(brain_is_to_move: Option<bool>, own: bool) -> anyhow::Result<()> {
    let whose = if own { "the opponent's" } else { "the brain's" };
    anyhow::ensure!(brain_is_to_move != Some(!own), "out of turn: it is {whose} move");
    Ok(())
}
