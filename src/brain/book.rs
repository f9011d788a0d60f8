//! The brain's book. Without one it reads and writes nothing.

use std::path::Path;
use std::time::Duration;

use crate::analysis::known::{BEST, Lookup, Value};
use crate::book::{Book, Writer};
use crate::engine::Report;
use crate::game::{Choices, Game, Move};

/// The clock runs, so a book that another program is changing is passed over.
const PATIENCE: Duration = Duration::from_millis(5);

/// Which of a book's values may choose a move.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Trust {
    Estimates,
    OnlyCertain,
}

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
        let page = book.page(game).map_err(anyhow::Error::msg)?;
        if let Some(known) = page.choice(game, |turn| choices.allow(turn), trust == Trust::Estimates) {
            let facts = match known.value().filter(|_| !known.is_marked(BEST)) {
                Some(value @ Value::Estimate(_)) => format!("score {}", value.score()),
                Some(proved) => format!("which {proved}"),
                None => "marked as the best".into(),
            };
            return Ok(Some((known.turn, facts)));
        }
        let bad = page.bad_moves();
        if game.legal_moves().iter().any(|turn| choices.allow(*turn) && !bad.contains(turn)) {
            choices.blocked.extend(bad);
        }
        Ok(None)
    }

    /// `report` is of a search for the `wanted` best of all moves.
    pub fn remember(&self, game: &Game, report: &Report<Move>, wanted: usize) -> anyhow::Result<()> {
        let Some(book) = self.book.as_ref().filter(|_| game.renju().is_some()) else { return Ok(()) };
        Writer::open(book.path())?.write(|transaction| transaction.remember(game, report, wanted, false))
    }
}
