//! Finds damage, and saves what is whole.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, ensure};

use super::block::Block;
use super::fault::Fault;
use super::file::{Book, Writer};
use super::reading::{Reading, Sizes};
use super::rows::{PAGE_BYTES, Pieces};
use super::version_1::OldBook;

impl Book {
    /// Tests all of the file, and gives its sizes and its conflicts. It changes nothing, but for giving unused space back.
    pub fn check(&self) -> anyhow::Result<(Sizes, Vec<String>)> {
        let check = || {
            let book = self.begin()?;
            let mut found = Sizes::default();
            let mut conflicts = Vec::new();
            book.entries(|stones, entry| {
                for values in entry.values {
                    let conflict = values.verdict().and_then(|verdict| verdict.conflict);
                    conflicts.extend(conflict.map(|conflict| conflict.at(&stones.under(values.limit))));
                }
                found.positions += 1;
                Ok(())
            })?;
            book.all_games(|_, _| {
                found.games += 1;
                Ok(())
            })?;
            ensure!(found == book.sizes()?, Fault::Damaged);
            if book.old.is_none() {
                book.rows.scan(&[], |_, _| Ok(()))?;
                book.rows.ensure_sound()?;
                let pages = book.rows.number("page_count")? as u64;
                ensure!(fs::metadata(self.path())?.len() == pages * PAGE_BYTES as u64, Fault::Damaged);
                if book.rows.number("freelist_count")? > 0 {
                    // A book that is busy or write-protected, or lies on a full disk, is sound all the same.
                    let _ = book.rows.compact();
                }
            }
            Ok((found, conflicts))
        };
        check().with_context(|| format!("the book {} fails its check", self.path().display()))
    }
}

/// Where the whole blocks of `file` start, in the order of their keys. They are found by their own marks, so
/// the database around them may be in any state. Of two that answer for one key, the later version counts.
fn whole_blocks(file: &[u8]) -> Vec<usize> {
    let mut found = Vec::new();
    let mut at = 0;
    while at < file.len() {
        let Some((block, length)) = Block::decode(&file[at..]) else {
            at += 1;
            continue;
        };
        found.push((Reverse(block.version), block.start, block.end, at));
        at += length;
    }
    found.sort_unstable();
    let mut kept: BTreeMap<Vec<u8>, (Option<Vec<u8>>, usize)> = BTreeMap::new();
    for (_, start, end, at) in found {
        let before = match &end {
            Some(end) => kept.range::<Vec<u8>, _>(..end).next_back(),
            None => kept.last_key_value(),
        };
        if before
            .is_none_or(|(_, (other_end, _))| other_end.as_ref().is_some_and(|other_end| *other_end <= start))
        {
            kept.insert(start, (end, at));
        }
    }
    kept.into_values().map(|(_, at)| at).collect()
}

/// What is whole in the file at `path`.
fn remains(path: &Path) -> anyhow::Result<Reading> {
    // A reader undoes what a killed writer has begun. It may well fail here, but a busy book must wait.
    if let Err(error) = Book::at(path).begin()
        && !matches!(error.downcast_ref(), Some(Fault::Damaged | Fault::Foreign) | None)
    {
        return Err(error);
    }
    ensure!(fs::metadata(path)?.is_file(), "it is not a file");
    if let Ok(old) = OldBook::open(path, true) {
        return Reading::of_old(old);
    }
    let file = fs::read(path)?;
    let blocks = whole_blocks(&file);
    ensure!(!blocks.is_empty(), "no part of a book is whole in it");
    let mut remains = Reading::temporary()?;
    let mut pieces = Pieces::default();
    for (block, _) in blocks.into_iter().filter_map(|at| Block::decode(&file[at..])) {
        for (key, piece) in block.rows() {
            if let Some((key, value)) = pieces.add(key, piece) {
                remains.rows.set(key, Some(value))?;
            }
        }
    }
    Ok(remains)
}

/// Saves what is whole in the book at `path` into a `new` one, whose values are backed up from that alone.
/// Returns how much it holds, and how much the damaged book had if that is still known.
pub(crate) fn salvage(path: &Path, new: &Path) -> anyhow::Result<(Sizes, Option<Sizes>)> {
    ensure!(new.symlink_metadata().is_err(), "{} exists already; choose another name", new.display());
    let remains = remains(path).with_context(|| format!("cannot save the book {}", path.display()))?;
    let saved =
        Writer::open(new).and_then(|writer| writer.write(|book| book.merge(&remains).map(|_| book.sizes())));
    let saved = saved.inspect_err(|_| drop(fs::remove_file(new)))?;
    Ok((saved, remains.sizes().ok().filter(|had| had.positions >= saved.positions.max(1))))
}
