//! The one place that decides what a command may write over.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

use anyhow::{bail, ensure};
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::write::{Draft, resolve};
use crate::renju::eval::network;

/// The names in a match's folder.
pub(crate) mod match_files {
    pub const PLAN: &str = "match.json";
    pub const JOURNAL: &str = "games.jsonl";
    pub const LOCK: &str = "match.lock";
    pub const REPORT: &str = "report.html";
    pub const SGF: &str = "games.sgf";
    pub const PSQ: &str = "psq";
    pub const LOGS: &str = "logs";
    pub(super) const ALL: [&str; 7] = [PLAN, JOURNAL, LOCK, REPORT, SGF, PSQ, LOGS];
}

pub(crate) const SELF_PLAY_MAGIC: &str = "stoneline-selfplay ";
pub(super) const JOURNAL_START: &[u8] = br#"{"version":1,"number":"#;

/// What a file is to hold. Stored work gives way only to more of its own kind.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    /// A record, a page or a list, which can be made again.
    Derived,
    SavedGame,
    Network,
    Checkpoint,
    Tuning,
}

/// A file that holds work which cannot be made again at once.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Work {
    TrainingGames,
    Journal,
    Plan,
    SavedGame,
    Network,
    Checkpoint,
    Tuning,
    Book,
}

impl Work {
    fn at(path: &Path) -> Option<Self> {
        let mut file = BufReader::new(path.is_file().then(|| File::open(path).ok())??);
        let start = file.fill_buf().ok()?;
        let magics = [
            (SELF_PLAY_MAGIC.as_bytes(), Self::TrainingGames),
            (JOURNAL_START, Self::Journal),
            (network::MAGIC, Self::Network),
            (super::BOOK_MAGIC, Self::Book),
            (b"stoneline-checkpoint", Self::Checkpoint),
        ];
        if let Some((_, work)) = magics.into_iter().find(|(magic, _)| start.starts_with(magic)) {
            return Some(work);
        }
        let before_json = start.iter().take(16).position(|&byte| byte == b'{')?;
        file.consume(before_json);
        let fields =
            BTreeMap::<String, IgnoredAny>::deserialize(&mut serde_json::Deserializer::from_reader(file))
                .ok()?;
        let keys = [
            ("number", Self::Journal),
            ("engines", Self::Plan),
            ("moves", Self::SavedGame),
            ("pairs_done", Self::Tuning),
        ];
        let (_, work) = keys.into_iter().find(|(key, _)| fields.contains_key(*key))?;
        let has_board = fields.contains_key("board") || work == Self::Tuning;
        (fields.contains_key("version") && has_board).then_some(work)
    }

    /// Its name, and the only kind that may replace it.
    fn describe(self) -> (&'static str, Option<Kind>) {
        match self {
            Self::TrainingGames => ("training games", None),
            Self::Journal => ("a match's games", None),
            Self::Book => ("a book", None),
            Self::Plan => ("a match's settings", None),
            Self::SavedGame => ("a saved game", Some(Kind::SavedGame)),
            Self::Network => ("a network", Some(Kind::Network)),
            Self::Checkpoint => ("a training run's checkpoint", Some(Kind::Checkpoint)),
            Self::Tuning => ("a tuning run", Some(Kind::Tuning)),
        }
    }
}

fn is_match_folder(folder: &Path) -> bool {
    Work::at(&folder.join(match_files::PLAN)) == Some(Work::Plan)
}

/// Whether `path` is, or lies in, one of the files and folders that a match keeps.
fn belongs_to_a_match(path: &Path) -> bool {
    path.ancestors().take(2).any(|place| {
        let is_reserved = match_files::ALL.iter().any(|name| place.ends_with(name));
        is_reserved && place.parent().is_some_and(is_match_folder)
    })
}

/// A path that has been found safe to write.
#[derive(Clone)]
pub(crate) struct Output(PathBuf);

impl Output {
    /// Fails, before any work is done, if writing `kind` to `path` cannot succeed or would destroy
    /// one of the command's `inputs` or stored work.
    pub fn new<'a>(
        path: &Path,
        kind: Kind,
        inputs: impl IntoIterator<Item = &'a Path>,
    ) -> anyhow::Result<Self> {
        let name = path.display();
        let Ok(target) = resolve(path) else { bail!("cannot write {name}: there is no such folder") };
        ensure!(!target.is_dir(), "cannot write {name}: it is a folder");
        // Only a plain file can be opened without waiting or side effects.
        if target.is_file() {
            for input in inputs {
                let is_input = match input.to_str() {
                    Some("-") => same_file::Handle::stdin()
                        .ok()
                        .is_some_and(|stdin| same_file::Handle::from_path(&target).ok() == Some(stdin)),
                    _ => input.is_file() && same_file::is_same_file(input, &target).unwrap_or(false),
                };
                ensure!(!is_input, "{name} is an input, and will not be overwritten");
            }
            if let Some((work, _)) =
                Work::at(&target).map(Work::describe).filter(|&(_, heir)| heir != Some(kind))
            {
                bail!("{name} holds {work}, and will not be overwritten");
            }
        }
        ensure!(!belongs_to_a_match(&target), "{name} is a match's own file, and will not be overwritten");
        Ok(Self(path.to_owned()))
    }

    /// Also fails if `other` is the same file, since one result would replace the other.
    pub fn ensure_apart(&self, other: &Self) -> anyhow::Result<()> {
        let is_same = resolve(&self.0).ok() == resolve(&other.0).ok();
        ensure!(
            !is_same || (self.0.exists() && !self.0.is_file()),
            "{} is named for two results",
            self.0.display()
        );
        Ok(())
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    pub fn begin(&self) -> anyhow::Result<Draft> {
        Draft::new(&self.0)
    }

    pub fn write(&self, bytes: &[u8]) -> anyhow::Result<()> {
        super::replace(&self.0, bytes)
    }
}

/// Fails if a match in `folder` would write over files that are not a match's.
pub(crate) fn ensure_free_for_match(folder: &Path) -> anyhow::Result<()> {
    if is_match_folder(folder) {
        return Ok(());
    }
    for name in match_files::ALL {
        let path = folder.join(name);
        let holds_something = match fs::symlink_metadata(&path) {
            Ok(found) if found.is_dir() => fs::read_dir(&path)?.next().is_some(),
            Ok(found) => found.len() > 0,
            Err(_) => false,
        };
        ensure!(
            !holds_something,
            "{} is not a Stoneline match's file, and will not be overwritten; choose another folder",
            path.display()
        );
    }
    Ok(())
}
