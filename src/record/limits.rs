//! How large a record may be, so that no file can take all of the memory.

use super::Error;

/// The largest file that is read. RenjuNet's whole database is a fraction of it.
pub const MAX_BYTES: usize = 256 << 20;
pub(super) const MAX_GAMES: usize = 1_000_000;
/// In one game, variations included. A book takes larger libraries, in pieces.
pub(super) const MAX_NODES: usize = 4_000_000;
/// Comments, labels, set-up stones and other properties, in one game and on one node.
pub(super) const MAX_NOTES: usize = 4_000_000;
pub(super) const MAX_NOTES_PER_NODE: usize = 2000;
/// The text of all of a game's notes.
pub(super) const MAX_NOTE_BYTES: usize = 64 << 20;
/// One comment, name or line of a list.
pub(super) const MAX_FIELD_BYTES: usize = 1 << 20;
/// Variations inside variations, and the nodes of one renju line. A game has at most 484 stones.
pub(super) const MAX_DEPTH: usize = 2000;

/// Refuses a text that is too long to be copied about.
pub(super) fn ensure_short(text: &str, what: &str) -> Result<(), Error> {
    if text.len() > MAX_FIELD_BYTES {
        return Err(Error::too_large(format!("{what} is longer than {} MiB", MAX_FIELD_BYTES >> 20)));
    }
    Ok(())
}
