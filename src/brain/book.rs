//! The brain's book. Without one it reads and writes nothing.

use std::path::Path;
use std::time::Duration;

use crate::analysis::book::{BEST, Lookup, Value};
use crate::book::{Book, Searched, Writer};
use crate::engine::Report;
use crate::game::{Choices, Game, Move, Trust};

/// The clock runs, so a book that another program is changing is passed over.
const PATIENCE: Duration = Duration::from_millis(5);

#[derive(Default)]
pub(super) struct BrainBook {
    pub book: Option<Book>,
}

impl BrainBook {
    pub fn open(&mut self, path: &Path) -> anyhow::Result<()> {
        self.book = Some(Book::open(path)?);
        Ok(())
    }

    /// The move to play and what is known of it, or else blocks the bad moves among `choices`.
    pub fn consult(
        &self,
        game: &Game,
        choices: &mut Choices,
        trust: Trust,
    ) -> anyhow::Result<Option<(Move, String)>> {
        let Some(mut book) = self.book.clone() else { return Ok(None) };
        book.patience = PATIENCE;
        let position = book.look_up(game).map_err(anyhow::Error::msg)?;
        let Some(known) = position.advise(game, choices, trust) else { return Ok(None) };
        let facts = match known.value().filter(|_| !known.is_marked(BEST)) {
            Some(value @ Value::Estimate(_)) => format!("score {}", value.score()),
            Some(proved) => format!("which {proved}"),
            None => "marked as the best".into(),
        };
        Ok(Some((known.mv, facts)))
    }

    /// `report` is of a search for the `wanted` best of all moves.
    pub fn remember(&self, game: &Game, report: &Report<Move>, wanted: usize) -> anyhow::Result<()> {
        let Some(book) = self.book.as_ref().filter(|_| game.renju().is_some()) else { return Ok(()) };
        Writer::open(book.path())?
            .write(|transaction| transaction.remember(game, report, wanted, Searched::AllMoves))
    }
}
