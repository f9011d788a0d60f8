//! The position from which a session starts.

use crate::analysis::Error;
use crate::analysis::error::ensure_unfinished;
use crate::game::{Game, Setup};
use crate::record::saved::record_of_position;

/// Nothing before it can be taken back.
#[derive(Clone, Debug)]
pub(super) struct Start {
    /// In the words of a position, and empty at the start of a game.
    pub words: String,
    pub game: Game,
}

impl Start {
    pub fn new(setup: Setup, words: &str) -> Result<Self, Error> {
        let (_, game) = record_of_position(setup, words)?;
        Ok(Self { words: words.to_owned(), game })
    }

    /// Fails if the game is over, or is in an opening whose rule it has broken.
    pub fn ensure_playable(&self) -> Result<(), Error> {
        ensure_unfinished(&self.game)?;
        if self.game.due().is_some() {
            let mut game = Game::new(self.game.setup().clone())?;
            for &action in self.game.actions() {
                game.follow(action)
                    .map_err(|illegal| game.explain(&illegal).in_field(&game.setup().action_name(action)))?;
            }
        }
        Ok(())
    }
}
