//! Records of games and studies, and every format from and to bytes.
//!
//! [`read`] gives all the games of a file. [`Reader`] takes options, gives one game at a time,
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

mod bdt;
mod collection;
mod decode;
mod error;
mod filter;
mod format;
pub(crate) mod journal;
mod limits;
mod link;
mod list;
mod loss;
mod opening_actions;
pub(crate) mod openings;
mod options;
mod period;
mod plain;
mod playok;
mod pos;
pub(crate) mod position;
mod proof;
mod psq;
mod reader;
mod renlib;
pub(crate) mod replay;
mod rewrite;
mod rif;
mod rule_title;
mod sav;
pub(crate) mod saved;
mod sgf;
mod spellings;
pub(crate) mod svg;
mod tree;
mod writer;

#[cfg(feature = "cli")]
pub(crate) use collection::Collection;
pub use decode::Encoding;
pub(crate) use decode::{Decoded, Decoding, decode};
pub use error::Error;
pub use filter::{EndingKind, Fate, GameFilter};
pub(crate) use filter::{GameFacts, Roles};
pub use format::Format;
pub use limits::MAX_BYTES;
pub(crate) use link::{is_link, own_position};
pub use loss::Loss;
pub use options::ReadOptions;
pub use period::Period;
pub use reader::{Reader, read};
pub use replay::Replay;
pub(crate) use rewrite::{Rewrite, write_encoded};
pub use tree::{Event, GameRecord, NodeId, Note};
pub use writer::{WriteOptions, Written, write, write_with};

use decode::{filled_lines, plain_dashes};
use limits::{
    MAX_DEPTH, MAX_FIELD_BYTES, MAX_GAMES, MAX_NODES, MAX_NOTE_BYTES, MAX_NOTES, MAX_NOTES_PER_NODE,
    ensure_short,
};
