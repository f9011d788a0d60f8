//! The book's file. It is open only for one look-up or one change, so readers work beside a writer.

use std::cell::RefCell;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, bail, ensure};

use super::fault::Fault;
use super::key::Stones;
use super::reading::Reading;
use super::rows::{Content, Rows, VERSION};
use super::version_1::OldBook;
use super::writing::Writing;
use crate::analysis::book::{BookPosition, GameQuery, KnownGames, Lookup};
use crate::game::Game;
use crate::game::opener::Table;
use crate::record::GameFilter;
use crate::store::{self, OLD_BOOK_MAGIC, beside};

const USUAL_PATIENCE: Duration = Duration::from_secs(10);

#[derive(Clone)]
pub(crate) struct Book {
    path: PathBuf,
    /// How long to wait for another program's change.
    pub patience: Duration,
}

/// The one program that may change a book.
pub(crate) struct Writer {
    pub book: Book,
    /// What its changes have brought to light.
    notes: RefCell<Vec<String>>,
    lock_path: PathBuf,
    _lock: File,
}

impl Book {
    /// Whatever is at `path`, which is not looked at yet.
    pub fn at(path: &Path) -> Self {
        Self { path: path.to_owned(), patience: USUAL_PATIENCE }
    }

    /// Fails unless there is a book at `path`.
    pub fn open(path: &Path) -> anyhow::Result<Self> {
        let book = Self::at(path);
        book.begin().with_context(|| format!("cannot open the book {}", path.display()))?;
        Ok(book)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// SQLite gives its own meanings to some relative names, such as `:memory:`.
    fn full_path(&self) -> std::io::Result<PathBuf> {
        std::path::absolute(&self.path)
    }

    pub(super) fn begin(&self) -> anyhow::Result<Reading> {
        ensure!(fs::metadata(&self.path)?.is_file(), "it is not a file");
        let begin = || {
            let rows = Rows::read(&self.full_path()?, self.patience)?;
            match rows.content()? {
                Content::Book { version: VERSION } => Ok(Reading::of(rows)),
                Content::Book { version } => {
                    bail!("its format is version {version}, and this program reads versions 1 to {VERSION}")
                }
                Content::Nothing => bail!("the file is empty"),
                Content::Other => bail!("it is another program's database, or its start is damaged"),
            }
        };
        // SQLite looks first, since opening the file in any other way would release its locks.
        match begin() {
            Err(error)
                if matches!(error.downcast_ref(), Some(Fault::Foreign))
                    && store::start_of(&self.path)?.starts_with(OLD_BOOK_MAGIC) =>
            {
                Reading::of_old(OldBook::open(&self.path, false)?)
            }
            begun => begun,
        }
    }

    /// Gives `look` the book as it stands.
    pub fn read<R>(&self, look: impl FnOnce(&Reading) -> anyhow::Result<R>) -> anyhow::Result<R> {
        let read = self.begin().and_then(|book| look(&book));
        read.with_context(|| format!("cannot read the book {}", self.path.display()))
    }

    /// Also gives the conflicts that `change` has not asked for itself.
    fn change<R>(
        &self,
        change: impl FnOnce(&mut Writing) -> anyhow::Result<R>,
    ) -> anyhow::Result<(R, Vec<String>)> {
        let mut book = Writing::begin(Reading::of(Rows::write(&self.full_path()?, self.patience)?))?;
        let result = change(&mut book)?;
        let conflicts = book.conflicts()?;
        book.finish()?.rows.commit()?;
        Ok((result, conflicts))
    }

    /// Makes `change` in a copy of `old`. Only then does the copy take its place, with the old file kept beside it.
    fn upgrade<R>(
        &self,
        old: Reading,
        change: impl FnOnce(&mut Writing) -> anyhow::Result<R>,
    ) -> anyhow::Result<(R, Vec<String>)> {
        let path = &fs::canonicalize(&self.path)?;
        // The writer's lock covers this name too, so what is there is from an upgrade that was killed.
        let draft = beside(path, ".upgrade");
        File::create(&draft)?;
        let make = || {
            let ((earlier, result), conflicts) =
                Self::at(&draft).change(|book| Ok((book.merge(&old)?.conflicts, change(book)?)))?;
            drop(old);
            fs::set_permissions(&draft, fs::metadata(path)?.permissions())?;
            let mut names =
                std::iter::successors(Some(beside(path, ".v1")), |name| Some(beside(name, ".v1")));
            let kept = names.find(|name| name.symlink_metadata().is_err()).unwrap_or_default();
            // Not every file system has hard links.
            fs::hard_link(path, &kept).or_else(|_| fs::copy(path, &kept).map(drop))?;
            fs::rename(&draft, path)?;
            let note = format!(
                "the book is upgraded to version {VERSION}, and its old file is kept as {}",
                kept.display()
            );
            Ok((result, [vec![note], earlier, conflicts].concat()))
        };
        make().inspect_err(|_| drop(fs::remove_file(&draft)))
    }
}

fn in_words(error: anyhow::Error) -> String {
    format!("{error:#}")
}

impl Lookup for Book {
    fn look_up(&self, game: &Game, filter: Option<&GameFilter>) -> Result<BookPosition, String> {
        let Ok(stones) = Stones::of(game) else { return Ok(BookPosition::default()) };
        let look = |book: &Reading| match filter {
            Some(filter) => book.indexed(|book| book.look_up_among(&stones, filter)),
            None => book.look_up(&stones),
        };
        self.read(look).map_err(in_words)
    }

    fn games(&self, query: &GameQuery) -> Result<KnownGames, String> {
        self.read(|book| book.indexed(|book| book.games(query))).map_err(in_words)
    }

    fn table(&self, game: &Game) -> Result<Option<Table>, String> {
        if !game.is_preparable() {
            return Ok(None);
        }
        self.read(|book| book.table(game)).map_err(in_words)
    }
}

impl Writer {
    /// Makes the book if there is none.
    pub fn open(path: &Path) -> anyhow::Result<Self> {
        Self::of(Book::at(path))
    }

    /// The lock ends with the process, however that ends.
    pub fn of(book: Book) -> anyhow::Result<Self> {
        let path = &book.path.clone();
        let open = || {
            ensure!(!path.exists() || path.is_file(), "it is not a file");
            let real = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
            let lock_path = beside(&real, ".lock");
            let lock = store::try_claim(&lock_path)?.context("another program is writing it")?;
            let writer = Self { book, notes: RefCell::default(), lock_path, _lock: lock };
            File::options().append(true).create(true).open(&real)?;
            // What a killed writer has left of a new book is undone by a reader, and is empty then.
            let found = writer.book.begin().map(drop);
            if fs::metadata(path)?.len() == 0 {
                writer.book.change(|_| Ok(()))?;
            } else {
                found?;
            }
            Ok(writer)
        };
        open().with_context(|| format!("cannot write the book {}", path.display()))
    }

    /// All of what `change` does is on the disk when this returns, or else none of it. It upgrades a book of version 1.
    pub fn write<R>(&self, change: impl FnOnce(&mut Writing) -> anyhow::Result<R>) -> anyhow::Result<R> {
        let write = || match Some(self.book.begin()?).filter(|book| book.old.is_some()) {
            Some(old) => self.book.upgrade(old, change),
            None => self.book.change(change),
        };
        let (result, notes) =
            write().with_context(|| format!("the book {} is unchanged", self.book.path.display()))?;
        self.notes.borrow_mut().extend(notes);
        Ok(result)
    }

    /// The conflicts and the upgrade that its user has not been told of.
    pub fn take_notes(&self) -> Vec<String> {
        self.notes.take()
    }
}

impl Drop for Writer {
    /// Two writers who race for the name still take turns, by the database's own lock.
    fn drop(&mut self) {
        if fs::metadata(&self.lock_path).is_ok_and(|lock| lock.len() == 0) {
            let _ = fs::remove_file(&self.lock_path);
        }
    }
}
