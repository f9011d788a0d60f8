//! Records of games and studies, and every format from and to bytes.
//!
//! [`read`] is the short way to a renju game. [`Reader`] takes options, gives one game at a time,
//! and says what it had to guess. Each game is a [`GameRecord`], which [`write()`] writes.
//!
//! ```
//! use stoneline::record::{self, Format, ReadOptions, Reader};
//!
//! let bytes = b"(;SZ[15]PB[Ada];B[hh](;W[ig])(;W[hg]C[direct]))";
//! let reader = Reader::new(bytes.to_vec(), &ReadOptions::default())?;
//! let game = reader.games().next().unwrap()?;
//! assert_eq!(game.branches().count(), 2);
//!
//! let written = record::write(&game, Format::List)?;
//! assert_eq!(written.bytes, b"h8 i9\n");
//! assert_eq!(written.losses.len(), 3);
//! # Ok::<(), stoneline::record::Error>(())
//! ```

mod decode;
pub(crate) mod journal;
mod link;
mod list;
pub(crate) mod openings;
mod playok;
mod proof;
mod psq;
pub(crate) mod puzzles;
mod reader;
mod renju_view;
mod renlib;
mod replay;
mod rif;
pub(crate) mod saved;
mod sgf;
mod small;
pub(crate) mod svg;
mod tree;
mod writer;

pub use decode::Encoding;
pub(crate) use decode::{Decoded, decode};
pub(crate) use link::is_link;
pub use reader::{ReadOptions, Reader};
pub use renju_view::{Record, read};
pub use replay::Replay;
pub use tree::{Event, GameRecord, NodeId, Note};
pub use writer::{Format, Loss, WriteOptions, Written, write, write_with};

/// The largest file that is read. RenjuNet's whole database is a fraction of it.
pub const MAX_BYTES: usize = 256 << 20;
const MAX_GAMES: usize = 1_000_000;
/// In one game, variations included. A book takes larger libraries, in pieces.
const MAX_NODES: usize = 4_000_000;
/// Comments, labels, set-up stones and other properties, in one game and on one node.
const MAX_NOTES: usize = 4_000_000;
const MAX_NOTES_PER_NODE: usize = 2000;
/// The text of all of a game's notes.
const MAX_NOTE_BYTES: usize = 64 << 20;
/// One comment, name or line of a list.
const MAX_FIELD_BYTES: usize = 1 << 20;
/// Variations inside variations, and the nodes of one renju line. A game has at most 484 stones.
const MAX_DEPTH: usize = 2000;

/// Why a record could not be read or written.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}{cause}", line.map(|line| format!("line {line}: ")).unwrap_or_default())]
pub struct Error {
    line: Option<usize>,
    cause: String,
}

impl Error {
    /// Line 0 stands for none.
    fn at(line: usize, cause: impl ToString) -> Self {
        Self { line: (line > 0).then_some(line), cause: cause.to_string() }
    }

    fn whole(cause: impl ToString) -> Self {
        Self::at(0, cause)
    }

    pub(crate) fn on_line(self, line: usize) -> Self {
        Self::at(line, self.cause)
    }

    /// The line at fault, counted from 1, if the format has lines.
    pub fn line(&self) -> Option<usize> {
        self.line
    }
}

/// Refuses a text that is too long to be copied about.
fn ensure_short(text: &str, what: &str) -> Result<(), String> {
    if text.len() > MAX_FIELD_BYTES {
        return Err(format!("{what} is longer than {} MiB", MAX_FIELD_BYTES >> 20));
    }
    Ok(())
}

/// The lines that are not blank, trimmed and numbered from 1.
fn filled_lines(text: &str) -> impl Iterator<Item = (usize, &str)> + Clone {
    (1..).zip(text.lines().map(str::trim)).filter(|(_, line)| !line.is_empty())
}
