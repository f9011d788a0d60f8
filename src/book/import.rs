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
use crate::store::{is_book, read_proof, start_of};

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
    Proof,
    Rapfi,
    Records,
}

impl Writer {
    /// Adds books, proofs, databases of Rapfi's and records. A file that fails spares the others.
    pub fn import(&self, paths: &[PathBuf], importer: &impl Importer) -> anyhow::Result<()> {
        let mut files = paths.iter().map(|path| (path, self.kind_of(path))).peekable();
        while let Some((path, kind)) = files.next() {
            let added = match kind {
                Kind::Itself => Err(anyhow::anyhow!("it is the book itself")),
                Kind::Book => Book::open(path).and_then(|other| {
                    self.write(|book| other.begin().and_then(|theirs| book.merge(&theirs)))
                }),
                Kind::Proof => read_proof(path).and_then(|proof| {
                    let verified = proof.verify(1, |_| ())?;
                    self.write(|book| book.add_proof(&proof, &verified))
                }),
                Kind::Rapfi => self.write(|book| book.add_rapfi(path, importer.encoding())),
                Kind::Records => {
                    // A file that cannot be read must not even upgrade the book.
                    let first = match importer.open(path) {
                        Ok(records) => records,
                        Err(error) => {
                            importer.done(path, Err(error))?;
                            continue;
                        }
                    };
                    let start = Instant::now();
                    let is_due =
                        |(_, kind): &(_, Kind)| matches!(kind, Kind::Records) && start.elapsed() < SAVE_AFTER;
                    let outcomes = self.write(|book| {
                        let mut outcomes = vec![(path, Ok(book.add_records(path, first, importer)?))];
                        while let Some((path, _)) = files.next_if(is_due) {
                            let outcome = match importer.open(path) {
                                Ok(records) => Ok(book.add_records(path, records, importer)?),
                                Err(error) => Err(error),
                            };
                            outcomes.push((path, outcome));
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
            start if start.starts_with(crate::proof::MAGIC) => Kind::Proof,
            start if is_db || start.starts_with(rapfi::LZ4_MAGIC) => Kind::Rapfi,
            _ => Kind::Records,
        }
    }
}

impl Writing {
    fn add_records(
        &mut self,
        path: &Path,
        records: impl Records,
        importer: &impl Importer,
    ) -> anyhow::Result<Imported> {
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
        batch.finish()
    }
}
