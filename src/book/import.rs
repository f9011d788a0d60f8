//! Imports a file of any kind.

use std::fs;
use std::path::Path;

use anyhow::{Context, ensure};

use super::file::{Book, Writer, starts_with};
use super::merge::Imported;
use super::rapfi;
use crate::record::{Encoding, GameRecord};
use crate::store::BOOK_MAGIC;

/// An open file of records, from which its caller may choose.
pub(crate) trait Records {
    /// Each game, or why it is broken.
    fn games(&self) -> impl Iterator<Item = anyhow::Result<GameRecord>>;
}

impl Writer {
    /// Adds another book, a database of Rapfi's whose texts may be in `encoding`, or else the records that
    /// `open` finds. A broken game goes to `on_broken`, and the rest are kept. After any other fault the book
    /// is as it was.
    pub fn import<R: Records>(
        &self,
        path: &Path,
        encoding: Option<Encoding>,
        open: impl FnOnce() -> anyhow::Result<R>,
        mut on_broken: impl FnMut(anyhow::Error),
    ) -> anyhow::Result<Imported> {
        // A pipe cannot be looked into and then read.
        let starts = |magic: &[u8]| path.is_file() && starts_with(path, magic).unwrap_or(false);
        let is_db = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("db"));
        let (before, _) = self.book.read(|transaction| transaction.sizes())?;
        let mut imported = Imported::default();
        let added = if starts(BOOK_MAGIC) {
            self.add_book(path, &mut imported)
        } else if is_db || starts(rapfi::LZ4_MAGIC) {
            self.write(|transaction| transaction.add_rapfi(path, encoding, &mut imported))
        } else {
            let records = open()?;
            self.write(|transaction| {
                for game in records.games() {
                    match game {
                        Ok(record) => {
                            transaction.add_record(&record, &mut imported)?;
                            imported.records += 1;
                        }
                        Err(error) => {
                            on_broken(error);
                            imported.broken += 1;
                        }
                    }
                }
                Ok(())
            })
        };
        added.with_context(|| format!("cannot import {}", path.display()))?;
        (imported.positions, _) = self.book.read(|transaction| transaction.sizes())?;
        imported.new_positions = imported.positions - before;
        Ok(imported)
    }

    fn add_book(&self, path: &Path, imported: &mut Imported) -> anyhow::Result<()> {
        ensure!(fs::canonicalize(path)? != fs::canonicalize(self.book.path())?, "it is the book itself");
        let other = Book::open(path)?;
        self.write(|transaction| other.read(|theirs| transaction.merge(theirs, imported)))
    }
}
