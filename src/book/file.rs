//! The book's file. It is open only for one look-up or one change, so readers work beside a writer.

use std::fs::{self, File, TryLockError};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, anyhow, bail, ensure};
use redb::{Builder, DatabaseError, ReadOnlyDatabase, ReadableDatabase, TableDefinition};

use super::Stones;
use super::transaction::{Reading, Writing};
use crate::analysis::book::{BookPosition, Lookup};
use crate::analysis::guarded;
use crate::game::Game;
use crate::game::opener::{Advice, Fourth};
use crate::store::BOOK_MAGIC;

const VERSION: u32 = 1;
const ABOUT: TableDefinition<&str, u32> = TableDefinition::new("stoneline-book");
const CACHE_BYTES: usize = 96 << 20;
/// The brain must stay small, and a look-up reads few pages.
const READER_CACHE_BYTES: usize = 4 << 20;
const USUAL_PATIENCE: Duration = Duration::from_secs(10);

/// A book that is known to have existed and to be of this version.
#[derive(Clone)]
pub(crate) struct Book {
    path: PathBuf,
    /// How long to wait for another program's change.
    pub patience: Duration,
}

/// The one program that may change a book.
pub(crate) struct Writer {
    pub book: Book,
    lock: PathBuf,
    _claim: File,
}

pub(super) fn starts_with(path: &Path, magic: &[u8]) -> std::io::Result<bool> {
    let mut start = Vec::new();
    File::open(path)?.take(magic.len() as u64).read_to_end(&mut start)?;
    Ok(start == magic)
}

/// redb stops the program at a file that is shorter than its header says, as after a broken copy.
fn ensure_whole(path: &Path) -> Result<(), DatabaseError> {
    let mut file = File::open(path)?;
    if let Err(TryLockError::WouldBlock) = file.try_lock_shared() {
        return Err(DatabaseError::DatabaseAlreadyOpen);
    }
    let mut header = [[0; 4]; 8];
    file.read_exact(header.as_flattened_mut())?;
    let [.., page_bytes, region_header, region_pages, regions, last_pages] =
        header.map(|field| u128::from(u32::from_le_bytes(field)));
    let last_region = if last_pages > 0 { region_header + last_pages } else { 0 };
    if u128::from(file.metadata()?.len())
        < page_bytes * (1 + regions * (region_header + region_pages) + last_region)
    {
        return Err(std::io::Error::other("the file is cut short").into());
    }
    Ok(())
}

/// redb trusts its pages, and panics at a spoilt one.
fn catching_damage<R>(work: impl FnOnce() -> anyhow::Result<R>) -> anyhow::Result<R> {
    guarded(|| Ok(work())).unwrap_or_else(|_| Err(anyhow!("it is damaged; go back to a copy of it")))
}

fn builder(cache_bytes: usize) -> Builder {
    let mut builder = Builder::new();
    builder.set_cache_size(cache_bytes);
    builder
}

impl Book {
    pub fn open(path: &Path) -> anyhow::Result<Self> {
        let book = Self { path: path.to_owned(), patience: USUAL_PATIENCE };
        let check = || {
            ensure!(fs::metadata(path)?.is_file(), "it is not a file");
            ensure!(
                starts_with(path, BOOK_MAGIC)?,
                "it is no Stoneline book; records and Rapfi's databases must be imported into one"
            );
            book.when_free(|| ensure_whole(path)).map_err(explain)?;
            let about = book
                .reader()?
                .begin_read()?
                .open_table(ABOUT)
                .ok()
                .context("it is another program's database")?;
            let version = about.get("version")?.map_or(0, |version| version.value());
            ensure!(
                version == VERSION,
                "its format is version {version}, and this program reads version {VERSION}"
            );
            Ok(())
        };
        catching_damage(check).with_context(|| format!("cannot open the book {}", path.display()))?;
        Ok(book)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    fn when_free<T>(&self, open: impl Fn() -> Result<T, DatabaseError>) -> Result<T, DatabaseError> {
        let start = Instant::now();
        loop {
            match open() {
                Err(DatabaseError::DatabaseAlreadyOpen) if start.elapsed() < self.patience => {
                    std::thread::sleep(Duration::from_millis(2));
                }
                opened => return opened,
            }
        }
    }

    fn reader(&self) -> anyhow::Result<ReadOnlyDatabase> {
        let open = || builder(READER_CACHE_BYTES).open_read_only(&self.path);
        let opened = self.when_free(|| match open() {
            // A writer was killed. Opening the file as one goes back to its last commit.
            Err(DatabaseError::RepairAborted) => {
                builder(CACHE_BYTES).open(&self.path).map(drop).and_then(|()| open())
            }
            opened => opened,
        });
        opened.map_err(explain)
    }

    /// Gives `look` the book as it stands.
    pub fn read<R>(&self, look: impl FnOnce(&Reading) -> anyhow::Result<R>) -> anyhow::Result<R> {
        let read = || {
            let database = self.reader()?;
            look(&Reading::open(&database.begin_read()?)?)
        };
        catching_damage(read).with_context(|| format!("cannot read the book {}", self.path.display()))
    }
}

impl Lookup for Book {
    fn look_up(&self, game: &Game) -> Result<BookPosition, String> {
        let Ok(stones) = Stones::of(game) else { return Ok(BookPosition::default()) };
        self.read(|transaction| transaction.look_up(&stones)).map_err(|error| format!("{error:#}"))
    }

    fn table(&self, game: &Game) -> Result<Option<(Vec<Fourth>, Advice)>, String> {
        if !game.is_preparable() {
            return Ok(None);
        }
        self.read(|transaction| transaction.table(game)).map_err(|error| format!("{error:#}"))
    }
}

fn explain(error: DatabaseError) -> anyhow::Error {
    match error {
        DatabaseError::DatabaseAlreadyOpen => anyhow!("another program is busy with it; try again later"),
        DatabaseError::Storage(redb::StorageError::Io(error)) => error.into(),
        other => other.into(),
    }
}

impl Writer {
    /// Makes the book if there is none. The claim ends with the process, however that ends.
    pub fn open(path: &Path) -> anyhow::Result<Self> {
        let context = || format!("cannot write the book {}", path.display());
        let is_new = !fs::metadata(path).is_ok_and(|found| found.len() > 0 || !found.is_file());
        ensure!(is_new || path.is_file(), "{}: it is not a file", context());
        let real = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let lock = crate::store::beside(&real, ".lock");
        let claim = File::options().append(true).create(true).open(&lock).with_context(context)?;
        // Some network file systems have no locks.
        if let Err(TryLockError::WouldBlock) = claim.try_lock() {
            bail!("{}: another program is writing it", context());
        }
        let mut writer = Self { book: Book { path: real, patience: USUAL_PATIENCE }, lock, _claim: claim };
        // Another writer may have made it before the claim.
        if !fs::metadata(path).is_ok_and(|found| found.len() > 0) {
            writer.create().with_context(context)?;
        }
        writer.book = Book::open(path)?;
        Ok(writer)
    }

    /// Under another name first, since half a book could not be opened.
    fn create(&self) -> anyhow::Result<()> {
        let folder = std::path::absolute(&self.book.path)?;
        let mut draft = tempfile::Builder::new();
        #[cfg(unix)]
        draft.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
        let (file, name) =
            draft.prefix(".book").tempfile_in(folder.parent().context("it has no folder")?)?.into_parts();
        let database = Builder::new().create_file(file)?;
        let change = database.begin_write()?;
        change.open_table(ABOUT)?.insert("version", VERSION)?;
        Writing::open(&change)?;
        change.commit()?;
        drop(database);
        Ok(name.persist(&self.book.path)?)
    }

    fn database(&self) -> anyhow::Result<redb::Database> {
        self.book.when_free(|| builder(CACHE_BYTES).open(&self.book.path)).map_err(explain)
    }

    /// All of what `change` does is on the disk when this returns, or else none of it.
    pub fn write<R>(&self, change: impl FnOnce(&mut Writing) -> anyhow::Result<R>) -> anyhow::Result<R> {
        let write = || {
            let database = self.database()?;
            let mut transaction = database.begin_write()?;
            transaction.set_quick_repair(true);
            let result = change(&mut Writing::open(&transaction)?)?;
            transaction.commit()?;
            anyhow::Ok(result)
        };
        catching_damage(write).with_context(|| format!("the book {} is unchanged", self.book.path.display()))
    }

    /// Tests every page against its checksum, and gives unused space back.
    pub fn check(&self) -> anyhow::Result<()> {
        let check = || {
            let mut database = self.database()?;
            database.check_integrity()?;
            anyhow::Ok(database.compact().map(drop)?)
        };
        catching_damage(check)
            .with_context(|| format!("the book {} fails its check", self.book.path.display()))
    }
}

impl Drop for Writer {
    /// Two writers who race for the name still take turns, by the database's own lock.
    fn drop(&mut self) {
        if fs::metadata(&self.lock).is_ok_and(|lock| lock.len() == 0) {
            let _ = fs::remove_file(&self.lock);
        }
    }
}
