//! A match's `games.jsonl` on disk: a line for each finished game, added as it ends.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufReader, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{SyncSender, sync_channel};
use std::time::Duration;

use anyhow::Context;

use super::schedule::{Fixture, Schedule};
use crate::record::journal::{Entry, Line, Lines};
use crate::record::saved::{VERSION, from_versioned_json};
use crate::store::match_files::JOURNAL;

/// Fast games share a flush to disk. A crash of the program loses none, and a power cut this much.
const FLUSH_INTERVAL: Duration = Duration::from_millis(100);

/// Where a line lies in the file.
#[derive(Clone, Copy)]
struct Span {
    start: u64,
    length: usize,
}

/// The games that a journal had when it was read. The journal may be in use.
pub(super) struct Snapshot {
    path: PathBuf,
    /// A folder with no game may have no journal yet.
    file: Option<File>,
    /// Where the last whole line ends.
    end: u64,
    spans: BTreeMap<u64, Span>,
}

impl Snapshot {
    /// Changes nothing, and gives `visit` each game once, with its place in `schedule`.
    pub fn read(
        folder: &Path,
        schedule: &Schedule,
        mut visit: impl FnMut(&Entry, Fixture),
    ) -> anyhow::Result<Self> {
        let path = folder.join(JOURNAL);
        let mut snapshot = Self { path: path.clone(), file: None, end: 0, spans: BTreeMap::new() };
        let mut read = || {
            let file = match File::open(&path) {
                Err(error) if error.kind() == ErrorKind::NotFound => return Ok(()),
                opened => opened?,
            };
            for line in Lines::<_, Entry>::new(BufReader::with_capacity(1 << 16, &file)) {
                let Line { content: entry, number, start, length } = line?;
                let fixture = place_of(&entry, schedule).with_context(|| format!("line {number}"))?;
                if let std::collections::btree_map::Entry::Vacant(place) = snapshot.spans.entry(entry.number)
                {
                    place.insert(Span { start, length });
                    visit(&entry, fixture);
                }
                snapshot.end = start + length as u64;
            }
            snapshot.file = Some(file);
            anyhow::Ok(())
        };
        read().with_context(|| format!("cannot read {}", path.display()))?;
        Ok(snapshot)
    }

    /// The numbers of its games, in order.
    pub fn numbers(&self) -> impl DoubleEndedIterator<Item = u64> + ExactSizeIterator + '_ {
        self.spans.keys().copied()
    }

    pub fn contains(&self, number: u64) -> bool {
        self.spans.contains_key(&number)
    }

    pub fn get(&self, number: u64) -> anyhow::Result<Entry> {
        let found = self.spans.get(&number).zip(self.file.as_ref());
        let (span, mut file) = found.with_context(|| format!("there is no game {number}"))?;
        let mut bytes = vec![0; span.length];
        file.seek(SeekFrom::Start(span.start))?;
        file.read_exact(&mut bytes).with_context(|| format!("cannot read {}", self.path.display()))?;
        Ok(from_versioned_json(&bytes, VERSION)?)
    }
}

fn place_of(entry: &Entry, schedule: &Schedule) -> anyhow::Result<Fixture> {
    let [one, other] = entry.engines.0;
    let fixture = schedule
        .fixture(entry.number)
        .filter(|fixture| [[one, other], [other, one]].contains(&fixture.engines.0));
    fixture.with_context(|| format!("game {} is not in this match's schedule", entry.number))
}

/// A journal that this process adds to.
pub(super) struct Journal {
    pub games: Snapshot,
    file: File,
    /// Asks a thread to flush to disk, so that no game waits for that.
    flush: SyncSender<()>,
}

impl Journal {
    /// Goes on after the last whole line of `games`.
    pub fn resume(mut games: Snapshot) -> anyhow::Result<Self> {
        let path = games.path.clone();
        let open = || -> std::io::Result<Self> {
            let mut file =
                File::options().read(true).write(true).create(true).truncate(false).open(&games.path)?;
            file.set_len(games.end)?;
            let mut last = [b'\n'];
            if games.end > 0 {
                file.seek(SeekFrom::End(-1))?;
                file.read_exact(&mut last)?;
            }
            if last != [b'\n'] {
                file.write_all(b"\n")?;
                games.end += 1;
            }
            games.file = Some(File::open(&games.path)?);
            let (flush, requests) = sync_channel(1);
            let twin = file.try_clone()?;
            std::thread::Builder::new().spawn(move || {
                for () in requests {
                    // An error here shows again in `sync`.
                    let _ = twin.sync_data();
                    std::thread::sleep(FLUSH_INTERVAL);
                }
            })?;
            Ok(Self { games, file, flush })
        };
        open().with_context(|| format!("cannot use {}", path.display()))
    }

    pub fn append(&mut self, entry: &Entry) -> anyhow::Result<()> {
        let line = serde_json::to_string(entry)? + "\n";
        let start = self.games.end;
        let written =
            self.file.seek(SeekFrom::Start(start)).and_then(|_| self.file.write_all(line.as_bytes()));
        written
            .with_context(|| format!("cannot save game {} in {}", entry.number, self.games.path.display()))?;
        self.games.spans.insert(entry.number, Span { start, length: line.len() });
        self.games.end += line.len() as u64;
        let _ = self.flush.try_send(());
        Ok(())
    }

    pub fn sync(&self) -> anyhow::Result<()> {
        self.file.sync_data().with_context(|| format!("cannot save {}", self.games.path.display()))
    }
}
