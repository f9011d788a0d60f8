//! How a book's file is told from others.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

/// What an SQLite database has at byte 68 if it is a book.
pub(crate) const BOOK_ID: u32 = u32::from_be_bytes(*b"Stnl");
/// How a book of version 1 starts, as every database of redb's does.
pub(crate) const OLD_BOOK_MAGIC: &[u8] = b"redb\x1A\x0A\xA9\x0D\x0A";

/// Enough of a file to tell what it is.
pub(crate) fn start_of(path: &Path) -> io::Result<Vec<u8>> {
    let mut start = Vec::new();
    File::open(path)?.take(100).read_to_end(&mut start)?;
    Ok(start)
}

pub(crate) fn is_book(start: &[u8]) -> bool {
    let is_marked =
        start.starts_with(b"SQLite format 3\0") && start.get(68..72) == Some(&BOOK_ID.to_be_bytes());
    is_marked || start.starts_with(OLD_BOOK_MAGIC)
}
