//! The games and the text in files.

use std::fs::{self, File};
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, bail, ensure};
use serde::de::DeserializeOwned;

use super::load;
use super::work::{JOURNAL_START, Work, match_files};
use crate::record::journal::{self, Entry};
use crate::record::saved::from_versioned_json;
use crate::record::{self, Decoded, Encoding, GameRecord, ReadOptions, Reader};
use crate::text::excerpt;

/// The text of a file that a person wrote.
pub(crate) fn load_text(path: &Path, encoding: Option<Encoding>) -> anyhow::Result<Decoded> {
    let decoded =
        record::decode(load(path)?, encoding).with_context(|| format!("cannot read {}", path.display()))?;
    Ok(Decoded { doubt: decoded.doubt.as_deref().map(with_advice), ..decoded })
}

/// Every command that reads text has this option, which the library cannot know.
pub(crate) fn with_advice(doubt: &str) -> String {
    format!("{doubt}; --encoding names another")
}

/// One of Stoneline's own JSON files, whose `version` must be `version`.
pub(crate) fn load_json<T: DeserializeOwned>(path: &Path, version: u32) -> anyhow::Result<T> {
    from_versioned_json(&load(path)?, version).with_context(|| format!("cannot read {}", path.display()))
}

/// One game of a file.
pub(crate) struct Listed {
    /// A match's own number for the game, or its place in the file, from 1.
    pub number: u64,
    /// Why the game is broken, if it is.
    pub record: Result<GameRecord, record::Error>,
}

/// A record, a saved game, a journal or a match's folder.
pub(crate) struct GameFile {
    pub path: PathBuf,
    options: ReadOptions,
    source: Source,
}

enum Source {
    Whole(Reader),
    /// It has no limit of size, and is read a line at a time.
    Journal(File),
}

/// Whether the file starts as a match writes its journal, which is a game a line.
fn is_journal(path: &Path) -> bool {
    let mut start = [0; JOURNAL_START.len()];
    path.is_file()
        && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start == JOURNAL_START
}

/// The error for a file that [`Reader`] takes for no record at all.
fn refusal(path: &Path, error: &record::Error) -> anyhow::Error {
    let name = path.display();
    if path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("db")) {
        anyhow!(
            "{name} is a database of Rapfi or Yixin-Board, and not a record; `stoneline book import` takes it"
        )
    } else if *error == record::Error::not_text() {
        anyhow!("{name}: {error}; if it is UTF-16 text, add --encoding utf-16le")
    } else {
        anyhow!("{name}: {error}")
    }
}

impl GameFile {
    /// Opens one source. [`Sources`](super::Sources) finds those in a folder of records.
    pub fn open(path: &Path, options: &ReadOptions) -> anyhow::Result<Self> {
        let mut path = path.to_owned();
        if path.is_dir() {
            fs::read_dir(&path).with_context(|| format!("cannot read {}", path.display()))?;
            let journal = path.join(match_files::JOURNAL);
            ensure!(
                journal.exists(),
                "{} is a folder with no games of a match; name a file in it",
                path.display()
            );
            path = journal;
        }
        let name = path.display();
        let work = Work::at(&path);
        if let Some(work) = work
            && let Some(advice) = work.advice()
        {
            bail!("{name} holds {}, and is not a record; {advice}", work.name());
        }
        let source = if path.ends_with(match_files::JOURNAL) || is_journal(&path) {
            Source::Journal(File::open(&path).with_context(|| format!("cannot read {name}"))?)
        } else {
            Source::Whole(Reader::new(load(&path)?, options).map_err(|error| refusal(&path, &error))?)
        };
        Ok(Self { path, options: options.clone(), source })
    }

    /// The game of a `text` that was typed, such as a link. Its start serves as its name.
    pub fn of_text(text: &str, options: &ReadOptions) -> anyhow::Result<Self> {
        let options = ReadOptions { encoding: Some(Encoding::UTF_8), ..options.clone() };
        let source = Source::Whole(Reader::new(text.into(), &options)?);
        Ok(Self { path: excerpt(text, 60).into(), options, source })
    }

    /// See [`Reader::is_meant_as_record`].
    pub(super) fn is_meant_as_record(&self) -> bool {
        match &self.source {
            Source::Whole(reader) => reader.is_meant_as_record(),
            Source::Journal(_) => true,
        }
    }

    /// See [`Reader::cut_libraries`].
    pub fn cut_libraries(&mut self) {
        if let Source::Whole(reader) = &mut self.source {
            reader.cut_libraries();
        }
    }

    /// Why the file's encoding may be wrong.
    pub fn cautions(&self) -> Vec<String> {
        match &self.source {
            Source::Whole(reader) => reader.cautions().iter().map(|doubt| with_advice(doubt)).collect(),
            Source::Journal(_) => Vec::new(),
        }
    }

    /// To be called once.
    pub fn games(&self) -> Box<dyn Iterator<Item = Listed> + '_> {
        match &self.source {
            Source::Whole(reader) => {
                Box::new(reader.games().zip(1..).map(|(record, number)| Listed { number, record }))
            }
            Source::Journal(file) => {
                let lines = journal::Lines::new(BufReader::with_capacity(1 << 16, file));
                Box::new(lines.zip(1..).map(|(line, place)| self.listed(line, place)))
            }
        }
    }

    fn listed(&self, line: Result<journal::Line<Entry>, record::Error>, place: u64) -> Listed {
        match line {
            Ok(journal::Line { content: game, number: line, .. }) => Listed {
                number: game.number,
                record: game
                    .record()
                    .and_then(|record| self.options.apply(record))
                    .map_err(|error| error.on_line(line)),
            },
            Err(error) => Listed { number: place, record: Err(error) },
        }
    }
}
