//! Keys and values in their order, kept as checksummed blocks in an SQLite database.

use std::cell::{RefCell, RefMut};
use std::path::Path;
use std::time::Duration;

use rusqlite::config::DbConfig;
use rusqlite::{Connection, OpenFlags};

use super::block::Block;
use super::fault::Fault;
use crate::store::BOOK_ID;

pub(super) const VERSION: u32 = 2;
pub(super) const PAGE_BYTES: usize = 4096;
/// A longer value goes on in further rows, so that every block fits a page.
const PIECE_BYTES: usize = 1000;
/// The open block is stored when it has grown so large.
const OPEN_BYTES: usize = 1 << 16;
const WRITER_CACHE_KIB: i32 = 32 << 10;

/// The block that was used last. Work in the order of the keys reads and writes each block once.
struct Open {
    id: i64,
    block: Block,
    is_changed: bool,
}

/// One transaction. No key may start with another key and a zero.
pub(super) struct Rows {
    connection: Connection,
    open: RefCell<Option<Open>>,
}

/// What a database's header says of it.
pub(super) enum Content {
    Nothing,
    Book { version: u32 },
    Other,
}

fn piece_key(key: &[u8], piece: usize) -> Vec<u8> {
    if piece == 0 { key.to_vec() } else { [key, &[0], &(piece as u32).to_be_bytes()].concat() }
}

/// Puts values together from rows that come in order.
#[derive(Default)]
pub(super) struct Pieces {
    key: Vec<u8>,
    value: Vec<u8>,
}

impl Pieces {
    /// The key and the value that this row completes. A value that lacks a piece is never given.
    pub fn add<'a>(&'a mut self, key: &'a [u8], piece: &'a [u8]) -> Option<(&'a [u8], &'a [u8])> {
        let is_last = piece.len() < PIECE_BYTES;
        if self.value.is_empty() || !key.starts_with(&self.key) || key.get(self.key.len()) != Some(&0) {
            self.value.clear();
            if is_last {
                return Some((key, piece));
            }
            self.key = key.to_vec();
        } else if key != piece_key(&self.key, self.value.len() / PIECE_BYTES) {
            return None;
        }
        self.value.extend_from_slice(piece);
        is_last.then_some((&self.key[..], &self.value[..]))
    }
}

impl Rows {
    /// Begins to read the file at `path`, or a temporary database if the path is empty. Another program's
    /// change is awaited for `patience`.
    pub fn read(path: &Path, patience: Duration) -> Result<Self, Fault> {
        // Even a reader may have to undo what a killed writer has begun.
        let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        let connection = Connection::open_with_flags(path, flags)?;
        connection.busy_timeout(patience)?;
        connection.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_VIEW, false)?;
        connection.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_TRIGGER, false)?;
        connection.execute_batch("PRAGMA cell_size_check = ON; BEGIN")?;
        Ok(Self { connection, open: RefCell::default() })
    }

    /// As [`Self::read`], to change it. An empty file becomes a book.
    pub fn write(path: &Path, patience: Duration) -> Result<Self, Fault> {
        let rows = Self::read(path, patience)?;
        // Deleted blocks are wiped, so that a search for whole ones in a damaged file does not meet them.
        rows.connection.execute_batch(&format!(
            "ROLLBACK; PRAGMA page_size = {PAGE_BYTES}; PRAGMA synchronous = EXTRA; PRAGMA secure_delete = ON;
             PRAGMA cache_size = -{WRITER_CACHE_KIB}; BEGIN IMMEDIATE"
        ))?;
        if let Content::Nothing = rows.content()? {
            rows.connection.execute_batch(&format!(
                "PRAGMA application_id = {BOOK_ID}; PRAGMA user_version = {VERSION};
                 CREATE TABLE blocks (start BLOB NOT NULL UNIQUE, block BLOB NOT NULL)"
            ))?;
            rows.insert(&Block::default().encode()?)?;
        }
        Ok(rows)
    }

    pub fn content(&self) -> Result<Content, Fault> {
        Ok(match self.number("application_id")? {
            id if id == i64::from(BOOK_ID) => Content::Book { version: self.number("user_version")? as u32 },
            0 if self.number("schema_version")? == 0 => Content::Nothing,
            _ => Content::Other,
        })
    }

    /// One of the database's own figures.
    pub fn number(&self, pragma: &str) -> Result<i64, Fault> {
        Ok(self.connection.pragma_query_value(None, pragma, |row| row.get(0))?)
    }

    /// Fails unless the database's own structure is sound.
    pub fn ensure_sound(&self) -> Result<(), Fault> {
        let verdict: String = self.connection.query_row("PRAGMA integrity_check(1)", [], |row| row.get(0))?;
        if verdict == "ok" { Ok(()) } else { Err(Fault::Damaged) }
    }

    /// Ends the transaction, and gives unused space back.
    pub fn compact(self) -> Result<(), Fault> {
        Ok(self.connection.execute_batch("COMMIT; VACUUM")?)
    }

    /// Without this, nothing is changed.
    pub fn commit(self) -> Result<(), Fault> {
        self.store(self.open.take())?;
        Ok(self.connection.execute_batch("COMMIT")?)
    }

    fn insert(&self, blocks: &[(Vec<u8>, Vec<u8>)]) -> Result<(), Fault> {
        let mut insert = self.connection.prepare_cached("INSERT INTO blocks VALUES (?, ?)")?;
        for (start, block) in blocks {
            insert.execute((start, block))?;
        }
        Ok(())
    }

    fn store(&self, open: Option<Open>) -> Result<(), Fault> {
        let Some(Open { id, block, is_changed: true }) = open else { return Ok(()) };
        let blocks = block.encode()?;
        let mut update = self.connection.prepare_cached("UPDATE blocks SET block = ? WHERE rowid = ?")?;
        update.execute((&blocks[0].1, id))?;
        self.insert(&blocks[1..])
    }

    fn load(&self, key: &[u8]) -> Result<Open, Fault> {
        let query = "SELECT rowid, block FROM blocks WHERE start <= ? ORDER BY start DESC LIMIT 1";
        let found = |row: &rusqlite::Row| Ok((row.get(0)?, Block::decode(row.get_ref(1)?.as_blob()?)));
        match self.connection.prepare_cached(query)?.query_row([key], found)? {
            (id, Some((block, _))) if block.covers(key) => Ok(Open { id, block, is_changed: false }),
            _ => Err(Fault::Damaged),
        }
    }

    fn block_of(&self, key: &[u8]) -> Result<RefMut<'_, Open>, Fault> {
        let mut slot = self.open.borrow_mut();
        self.store(slot.take_if(|open| !open.block.covers(key) || open.block.weight() > OPEN_BYTES))?;
        let open = slot.take().map_or_else(|| self.load(key), Ok)?;
        Ok(RefMut::map(slot, |slot| slot.insert(open)))
    }

    pub fn get(&self, key: &[u8]) -> Result<Option<Vec<u8>>, Fault> {
        let Some(mut value) = self.block_of(key)?.block.get(key).map(<[u8]>::to_vec) else { return Ok(None) };
        let mut pieces = 1;
        while value.len() == pieces * PIECE_BYTES {
            let key = piece_key(key, pieces);
            value.extend_from_slice(self.block_of(&key)?.block.get(&key).ok_or(Fault::Damaged)?);
            pieces += 1;
        }
        Ok(Some(value))
    }

    /// Sets a value, or with `None` removes it.
    pub fn set(&mut self, key: &[u8], value: Option<&[u8]>) -> Result<(), Fault> {
        for piece in 0.. {
            let key = piece_key(key, piece);
            let rest = value.and_then(|value| value.get(piece * PIECE_BYTES..));
            let new = rest.map(|rest| &rest[..rest.len().min(PIECE_BYTES)]);
            let mut open = self.block_of(&key)?;
            open.is_changed = true;
            let old_length = open.block.set(&key, new);
            if old_length != Some(PIECE_BYTES) && new.is_none_or(|new| new.len() < PIECE_BYTES) {
                break;
            }
        }
        Ok(())
    }

    /// Gives `visit` each key that starts with `prefix`, in order, and its value.
    pub fn scan(
        &self,
        prefix: &[u8],
        mut visit: impl FnMut(&[u8], &[u8]) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        let mut pieces = Pieces::default();
        let mut from = prefix.to_vec();
        loop {
            // `visit` may read too, so the scan has a block of its own.
            self.store(self.open.borrow_mut().take_if(|open| open.is_changed))?;
            let block = self.load(&from)?.block;
            for (key, piece) in block.rows().filter(|(key, _)| key.starts_with(prefix)) {
                if let Some((key, value)) = pieces.add(key, piece) {
                    visit(key, value)?;
                }
            }
            let Some(end) = block.end.filter(|end| end.starts_with(prefix)) else { return Ok(()) };
            from = end;
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use rand::Rng;

    use super::*;

    #[test]
    fn rows_behave_as_a_sorted_map() {
        let mut random = crate::engine::random(3, 0);
        let mut rows = Rows::write(Path::new(""), Duration::ZERO).unwrap();
        let mut map = BTreeMap::new();
        for step in 0..6000_u32 {
            let key: Vec<u8> = (0..3).map(|_| random.random_range(0..9)).collect();
            let lengths = [0, 5, 20, 40, PIECE_BYTES - 1, PIECE_BYTES, 2 * PIECE_BYTES, 3333];
            let value = lengths.get(random.random_range(0..10)).map(|&length| vec![step as u8; length]);
            assert_eq!(rows.get(&key).unwrap().as_ref(), map.get(&key));
            rows.set(&key, value.as_deref()).unwrap();
            match value {
                Some(value) => map.insert(key.clone(), value),
                None => map.remove(&key),
            };
            if step % 100 == 0 {
                let prefix = &key[..random.random_range(0..3)];
                let mut expected = map.iter().filter(|(key, _)| key.starts_with(prefix));
                rows.scan(prefix, |key, value| {
                    assert_eq!(Some((&key.to_vec(), &value.to_vec())), expected.next());
                    Ok(())
                })
                .unwrap();
                assert_eq!(expected.next(), None);
            }
        }
    }
}
