//! `games.jsonl`: a line for each finished game, added as it ends.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{SyncSender, sync_channel};

use anyhow::Context;

use crate::record::journal::{Entry, Line, Lines};
use crate::record::saved::{VERSION, from_versioned_json};

/// Where a line lies in the file.
#[derive(Clone, Copy)]
struct Span {
    start: u64,
    length: usize,
}

/// Gives `visit` each game, and returns where the last one ends.
fn scan(file: &File, mut visit: impl FnMut(Entry, Span) -> anyhow::Result<()>) -> anyhow::Result<u64> {
    let mut end = 0;
    for line in Lines::new(BufReader::with_capacity(1 << 16, file)) {
        let Line { content, number, start, length } = line?;
        visit(content, Span { start, length }).with_context(|| format!("line {number}"))?;
        end = start + length as u64;
    }
    Ok(end)
}

/// Reads a journal that may be in use, and changes nothing.
pub(super) fn read(path: &Path, mut visit: impl FnMut(Entry) -> anyhow::Result<()>) -> anyhow::Result<()> {
    let mut read = || scan(&File::open(path)?, |entry, _| visit(entry)).map(drop);
    read().with_context(|| format!("cannot read {}", path.display()))
}

pub(super) struct Journal {
    path: PathBuf,
    file: File,
    end: u64,
    spans: BTreeMap<u64, Span>,
    /// Asks a thread to flush to disk, so that fast games share a flush and never wait for one.
    flush: SyncSender<()>,
}

impl Journal {
    /// Opens or creates the journal, and gives `visit` each game once.
    pub fn open(path: &Path, mut visit: impl FnMut(&Entry) -> anyhow::Result<()>) -> anyhow::Result<Self> {
        let mut open = || -> anyhow::Result<Self> {
            let mut file = File::options().read(true).write(true).create(true).truncate(false).open(path)?;
            let mut spans = BTreeMap::new();
            let mut end = scan(&file, |entry, span| match spans.entry(entry.number) {
                std::collections::btree_map::Entry::Vacant(place) => {
                    visit(&entry).map(|()| _ = place.insert(span))
                }
                _ => Ok(()),
            })?;
            file.set_len(end)?;
            let mut last = [b'\n'];
            if end > 0 {
                file.seek(SeekFrom::End(-1)).and_then(|_| file.read_exact(&mut last))?;
            }
            if last != [b'\n'] {
                end += file.write(b"\n")? as u64;
            }
            let ((flush, requests), twin) = (sync_channel(1), file.try_clone()?);
            // An error here shows again in `sync`.
            std::thread::Builder::new()
                .spawn(move || requests.iter().for_each(|()| drop(twin.sync_data())))?;
            Ok(Self { path: path.into(), file, end, spans, flush })
        };
        open().with_context(|| format!("cannot use {}", path.display()))
    }

    pub fn append(&mut self, entry: &Entry) -> anyhow::Result<()> {
        let line = serde_json::to_string(entry)? + "\n";
        let written =
            self.file.seek(SeekFrom::Start(self.end)).and_then(|_| self.file.write_all(line.as_bytes()));
        written.with_context(|| format!("cannot save game {} in {}", entry.number, self.path.display()))?;
        self.spans.insert(entry.number, Span { start: self.end, length: line.len() });
        self.end += line.len() as u64;
        let _ = self.flush.try_send(());
        Ok(())
    }

    pub fn sync(&self) -> anyhow::Result<()> {
        self.file.sync_data().with_context(|| format!("cannot save {}", self.path.display()))
    }

    /// The numbers of its games, in order.
    pub fn numbers(&self) -> impl Iterator<Item = u64> + '_ {
        self.spans.keys().copied()
    }

    pub fn contains(&self, number: u64) -> bool {
        self.spans.contains_key(&number)
    }

    pub fn get(&self, number: u64) -> anyhow::Result<Entry> {
        let span = self.spans.get(&number).with_context(|| format!("there is no game {number}"))?;
        let (mut bytes, mut file) = (vec![0; span.length], &self.file);
        file.seek(SeekFrom::Start(span.start)).and_then(|_| file.read_exact(&mut bytes))?;
        Ok(from_versioned_json(&bytes, VERSION)?)
    }
}
