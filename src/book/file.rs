//! The book's file. It is open only for one look-up or one change, so readers work beside a writer.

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
    /// What the upgrade of a book of version 1 has to say, if there was one.
    pub notes: Vec<String>,
    lock: PathBuf,
    _claim: File,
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

    fn change<R>(&self, change: impl FnOnce(&mut Writing) -> anyhow::Result<R>) -> anyhow::Result<R> {
        let mut book = Writing::begin(Reading::of(Rows::write(&self.full_path()?, self.patience)?))?;
        let result = change(&mut book)?;
        book.finish()?.rows.commit()?;
        Ok(result)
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
    /// Makes the book if there is none, and upgrades one of version 1. The claim ends with the process,
    /// however that ends.
    pub fn open(path: &Path) -> anyhow::Result<Self> {
        let open = || {
            ensure!(!path.exists() || path.is_file(), "it is not a file");
            let real = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
            let lock = beside(&real, ".lock");
            let claim = store::try_claim(&lock)?.context("another program is writing it")?;
            let mut writer = Self { book: Book::at(path), notes: Vec::new(), lock, _claim: claim };
            File::options().append(true).create(true).open(&real)?;
            // What a killed writer has left of a new book is undone by a reader, and is empty then.
            let found = writer.book.begin();
            if fs::metadata(path)?.len() == 0 {
                drop(found);
                writer.book.change(|_| Ok(()))?;
            } else if let old @ Reading { old: Some(_), .. } = found? {
                writer.notes = upgrade(old, &real)?;
            }
            Ok(writer)
        };
        open().with_context(|| format!("cannot write the book {}", path.display()))
    }

    /// All of what `change` does is on the disk when this returns, or else none of it.
    pub fn write<R>(&self, change: impl FnOnce(&mut Writing) -> anyhow::Result<R>) -> anyhow::Result<R> {
        self.book
            .change(change)
            .with_context(|| format!("the book {} is unchanged", self.book.path.display()))
    }
}

/// Puts a book of the present version in the place of `old`, and keeps the old file beside it.
fn upgrade(old: Reading, path: &Path) -> anyhow::Result<Vec<String>> {
    // The claim on the book covers this name too, so what is there is from an upgrade that was killed.
    let draft = beside(path, ".upgrade");
    File::create(&draft)?;
    let make = || {
        let imported = Book::at(&draft).change(|book| book.merge(&old))?;
        drop(old);
        fs::set_permissions(&draft, fs::metadata(path)?.permissions())?;
        let mut names = std::iter::successors(Some(beside(path, ".v1")), |name| Some(beside(name, ".v1")));
        let kept = names.find(|name| name.symlink_metadata().is_err()).unwrap_or_default();
        // Not every file system has hard links.
        fs::hard_link(path, &kept).or_else(|_| fs::copy(path, &kept).map(drop))?;
        fs::rename(&draft, path)?;
        let note = format!(
            "the book is upgraded to version {VERSION}, and its old file is kept as {}",
            kept.display()
        );
        Ok([vec![note], imported.conflicts].concat())
    };
    make().inspect_err(|_| drop(fs::remove_file(&draft)))
}

impl Drop for Writer {
    /// Two writers who race for the name still take turns, by the database's own lock.
    fn drop(&mut self) {
        if fs::metadata(&self.lock).is_ok_and(|lock| lock.len() == 0) {
            let _ = fs::remove_file(&self.lock);
        }
    }
}
