//! Stoneline's own files, told by their content.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;

use serde::Deserialize;
use serde::de::IgnoredAny;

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
    pub(in crate::store) const ALL: [&str; 7] = [PLAN, JOURNAL, LOCK, REPORT, SGF, PSQ, LOGS];
}

pub(crate) const SELF_PLAY_MAGIC: &str = "stoneline-selfplay ";
pub(super) const JOURNAL_START: &[u8] = br#"{"version":1,"number":"#;

/// A file that holds work which cannot be made again at once.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Work {
    TrainingGames,
    Journal,
    Plan,
    SavedGame,
    Network,
    Checkpoint,
    Tuning,
    Book,
    Proof,
}

impl Work {
    pub fn at(path: &Path) -> Option<Self> {
        let mut file = BufReader::new(path.is_file().then(|| File::open(path).ok())??);
        let start = file.fill_buf().ok()?;
        if super::is_book(start) {
            return Some(Self::Book);
        }
        let magics = [
            (SELF_PLAY_MAGIC.as_bytes(), Self::TrainingGames),
            (JOURNAL_START, Self::Journal),
            (crate::proof::MAGIC, Self::Proof),
            (network::MAGIC, Self::Network),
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

    /// What the file holds.
    pub fn name(self) -> &'static str {
        match self {
            Self::TrainingGames => "training games",
            Self::Journal => "a match's games",
            Self::Book => "a book",
            Self::Proof => "a proof",
            Self::Plan => "a match's settings",
            Self::SavedGame => "a saved game",
            Self::Network => "a network",
            Self::Checkpoint => "a training run's checkpoint",
            Self::Tuning => "a tuning run",
        }
    }

    /// What takes such a file, if it is no record.
    pub fn advice(self) -> Option<&'static str> {
        match self {
            Self::Journal | Self::SavedGame => None,
            Self::TrainingGames => Some("`stoneline train` learns from them"),
            Self::Book => {
                Some("`stoneline book show` reads it, and `stoneline book export` writes it as a record")
            }
            Self::Proof => Some("`stoneline verify` checks it, and with --tree writes it as a record"),
            Self::Plan => Some("name the match's folder to read its games"),
            Self::Network => Some("`stoneline analyze --net` searches with it"),
            Self::Checkpoint => Some("`stoneline train` goes on from it when its command is run again"),
            Self::Tuning => Some("`stoneline tune --out` goes on with it"),
        }
    }
}

pub(super) fn is_match_folder(folder: &Path) -> bool {
    Work::at(&folder.join(match_files::PLAN)) == Some(Work::Plan)
}
