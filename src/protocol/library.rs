//! The brain's book. Without one it reads and writes nothing.

use std::path::Path;
use std::time::Duration;

use anyhow::Context;

use crate::analysis::known::{BEST, Lookup, Value};
use crate::book::{Book, Writer};
use crate::engine::Report;
use crate::game::{Choices, Game, Move};

/// The clock runs, so a book that another program is changing is passed over.
const PATIENCE: Duration = Duration::from_millis(5);

#[derive(Default)]
pub(super) struct Library {
    pub book: Option<Book>,
}

impl Library {
    pub fn open(&mut self, path: &Path) -> anyhow::Result<()> {
        self.book = Some(Book::open(path)?);
        Ok(())
    }

    pub fn opened(&self) -> anyhow::Result<&Book> {
        self.book.as_ref().context("no book is open")
    }

    /// The move to play and what is known of it, or else blocks the bad moves among `choices`. Unless
    /// `trusting`, an estimate is searched again.
    pub fn consult(
        &self,
        game: &Game,
        choices: &mut Choices,
        trusting: bool,
    ) -> anyhow::Result<Option<(Move, String)>> {
        let Some(mut book) = self.book.clone() else { return Ok(None) };
        book.patience = PATIENCE;
        let page = book.page(game).map_err(anyhow::Error::msg)?;
        if let Some(known) = page.choice(game, |turn| choices.allow(turn), trusting) {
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
        Writer::open(book.path())?.write(|shelf| shelf.remember(game, report, wanted, false))
    }
}
