//! The files that a command reads when it is given files and folders.

use std::path::{Path, PathBuf};

use anyhow::ensure;
use walkdir::{DirEntry, WalkDir};

use super::GameFile;
use super::work::is_match_folder;
use crate::record::{GameRecord, NodeId, Note, ReadOptions};

/// A file with such an ending is meant as a record, so it is an error if it is broken.
const RECORD_ENDINGS: [&str; 8] = ["sgf", "psq", "lib", "rif", "pos", "bdt", "sav", "rec"];
/// Any other file is a record if one of its first games is whole, or if it plainly is a broken one.
const GAMES_TRIED: usize = 20;
const SKIPPED_NAMED: usize = 3;

/// What the paths of a command line stand for.
#[derive(Default)]
pub(crate) struct Sources {
    /// Each is for [`GameFile::open`], which names any fault of it.
    pub paths: Vec<PathBuf>,
    /// Files in folders that are no records.
    skipped: Vec<PathBuf>,
}

impl Sources {
    /// Keeps the order of `named`, and puts in place of each folder the records in it and below it,
    /// in the order of their names. A match's folder is one source, and hidden files are passed over.
    ///
    /// # Errors
    /// If `named` has only folders, and they hold no record.
    pub fn find(named: &[PathBuf], options: &ReadOptions) -> anyhow::Result<Self> {
        let mut sources = Self::default();
        for path in named {
            if path.is_dir() {
                sources.add_folder(path, options);
            } else {
                sources.paths.push(path.clone());
            }
        }
        if let Some(folder) = named.first() {
            ensure!(!sources.paths.is_empty(), "the folder {} holds no record", folder.display());
        }
        Ok(sources)
    }

    fn add_folder(&mut self, folder: &Path, options: &ReadOptions) {
        let is_visible =
            |entry: &DirEntry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".");
        let walk = WalkDir::new(folder).follow_links(true).sort_by_file_name();
        let mut entries = walk.into_iter().filter_entry(is_visible);
        while let Some(entry) = entries.next() {
            match entry {
                Ok(entry) if entry.file_type().is_dir() => {
                    if is_match_folder(entry.path()) {
                        entries.skip_current_dir();
                        self.paths.push(entry.into_path());
                    }
                }
                Ok(entry) if entry.file_type().is_file() && is_record(entry.path(), options) => {
                    self.paths.push(entry.into_path());
                }
                Ok(entry) => self.skipped.push(entry.into_path()),
                // A link back to a folder above leads to nothing new.
                Err(error) if error.loop_ancestor().is_some() => {}
                Err(error) => self.paths.push(error.path().unwrap_or(folder).to_owned()),
            }
        }
    }

    /// Says which files were skipped, if any were.
    pub fn note(&self) -> Option<String> {
        let names: Vec<_> =
            self.skipped.iter().take(SKIPPED_NAMED).map(|path| path.to_string_lossy()).collect();
        let names = names.join(", ");
        match self.skipped.len() {
            0 => None,
            1 => Some(format!("skipped 1 file that is not a record: {names}")),
            count @ ..=SKIPPED_NAMED => Some(format!("skipped {count} files that are not records: {names}")),
            count => Some(format!("skipped {count} files that are not records, such as {names}")),
        }
    }
}

fn is_record(path: &Path, options: &ReadOptions) -> bool {
    let ending = path.extension().unwrap_or_default();
    if RECORD_ENDINGS.iter().any(|known| ending.eq_ignore_ascii_case(known)) {
        return true;
    }
    // A game that does not suit the given opening rule is still a record.
    let options = ReadOptions { opening_rule: None, ..options.clone() };
    let Ok(file) = GameFile::open(path, &options) else { return false };
    file.games().take(GAMES_TRIED).any(|game| match game.record {
        Ok(record) => has_stones(&record),
        Err(_) => file.is_meant_as_record(),
    })
}

/// A title such as `# Renju` in any text reads as a game without stones.
fn has_stones(record: &GameRecord) -> bool {
    record.node_count() > 1
        || record.setup.arrangement().is_some()
        || record.notes(NodeId::ROOT).iter().any(|note| matches!(note, Note::Stone(..)))
}
