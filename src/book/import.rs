//! Imports files of any kind.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};

use super::batch::Batch;
use super::file::{Book, Writer};
use super::imported::Imported;
use super::rapfi;
use super::writing::Writing;
use crate::record::{Encoding, GameRecord};
use crate::store::{is_book, start_of};

/// Files of records are saved together until they have taken so long, since each save waits for the disk.
const SAVE_AFTER: Duration = Duration::from_millis(300);

/// An open file of records, from which its caller may choose.
pub(crate) trait Records {
    /// Each game, or why it is broken.
    fn games(&self) -> impl Iterator<Item = anyhow::Result<GameRecord>>;
}

/// The front end of an import.
pub(crate) trait Importer {
    /// That of the texts in Rapfi's databases, if the user has named one.
    fn encoding(&self) -> Option<Encoding>;

    fn open(&self, path: &Path) -> anyhow::Result<impl Records>;

    /// A broken game is left out, and the rest of its file is kept.
    fn broken(&self, error: anyhow::Error);

    /// A file is on the disk, or else nothing of it is in the book.
    fn done(&self, path: &Path, outcome: anyhow::Result<Imported>) -> anyhow::Result<()>;
}

enum Kind {
    Itself,
    Book,
    Rapfi,
    Records,
}

impl Writer {
    /// Adds books, databases of Rapfi's and records. A file that fails spares the others.
    pub fn import(&self, paths: &[PathBuf], importer: &impl Importer) -> anyhow::Result<()> {
        let mut files = paths.iter().map(|path| (path, self.kind_of(path))).peekable();
        while let Some((path, kind)) = files.next() {
            let added = match kind {
                Kind::Itself => Err(anyhow::anyhow!("it is the book itself")),
                Kind::Book => Book::open(path).and_then(|other| {
                    self.write(|book| other.begin().and_then(|theirs| book.merge(&theirs)))
                }),
                Kind::Rapfi => self.write(|book| book.add_rapfi(path, importer.encoding())),
                Kind::Records => {
                    let start = Instant::now();
                    let outcomes = self.write(|book| {
                        let mut outcomes = vec![(path, book.add_records(path, importer)?)];
                        while let Some((path, _)) = files.next_if(|(_, kind)| {
                            matches!(kind, Kind::Records) && start.elapsed() < SAVE_AFTER
                        }) {
                            outcomes.push((path, book.add_records(path, importer)?));
                        }
                        Ok(outcomes)
                    });
                    for (path, outcome) in
                        outcomes.with_context(|| format!("cannot import {}", path.display()))?
                    {
                        importer.done(path, outcome)?;
                    }
                    continue;
                }
            };
            importer.done(path, added.with_context(|| format!("cannot import {}", path.display())))?;
        }
        Ok(())
    }

    fn kind_of(&self, path: &Path) -> Kind {
        let real = |path: &Path| fs::canonicalize(path).ok();
        if real(path).is_some_and(|path| Some(path) == real(self.book.path())) {
            return Kind::Itself;
        }
        // A pipe cannot be looked into and then read.
        let start =
            Some(path).filter(|path| path.is_file()).and_then(|path| start_of(path).ok()).unwrap_or_default();
        let is_db = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("db"));
        match start {
            start if is_book(&start) => Kind::Book,
            start if is_db || start.starts_with(rapfi::LZ4_MAGIC) => Kind::Rapfi,
            _ => Kind::Records,
        }
    }
}

impl Writing {
    /// The inner error is the file's, and has changed nothing. The outer one is the book's.
    fn add_records(
        &mut self,
        path: &Path,
        importer: &impl Importer,
    ) -> anyhow::Result<anyhow::Result<Imported>> {
        let records = match importer.open(path) {
            Ok(records) => records,
            Err(error) => return Ok(Err(error)),
        };
        let mut batch = Batch::new(self);
        for game in records.games() {
            let fitting = game.and_then(|record| {
                ensure!(
                    !record.setup.is_dosa(),
                    "{}: a book holds renju and gomoku, and no DOSA",
                    path.display()
                );
                Ok(record)
            });
            match fitting {
                Ok(record) => {
                    batch.add_record(&record)?;
                    batch.imported.records += 1;
                }
                Err(error) => {
                    importer.broken(error);
                    batch.imported.broken += 1;
                }
            }
        }
        batch.finish().map(Ok)
    }
}
