//! Paths: reading files, writing them so that a crash loses nothing, and what may be written over.

#[cfg(feature = "book")]
mod book_files;
#[cfg(feature = "book")]
mod claim;
#[cfg(feature = "cli")]
mod games;
#[cfg(feature = "cli")]
mod guard;
mod read;
#[cfg(feature = "cli")]
mod sources;
#[cfg(feature = "cli")]
mod work;
#[cfg(feature = "cli")]
mod write;

#[cfg(feature = "book")]
pub(crate) use book_files::{BOOK_ID, OLD_BOOK_MAGIC, is_book, start_of};
#[cfg(feature = "book")]
pub(crate) use claim::{claim, try_claim};
#[cfg(feature = "cli")]
pub(crate) use games::{GameFile, Listed, load_json, load_text, with_advice};
#[cfg(feature = "cli")]
pub(crate) use guard::{Kind, Output, ensure_free_for_match};
pub(crate) use read::read_network;
#[cfg(feature = "book")]
pub(crate) use read::{beside, load, read_proof};
#[cfg(feature = "cli")]
pub(crate) use sources::Sources;
#[cfg(feature = "cli")]
pub(crate) use work::{SELF_PLAY_MAGIC, match_files};
#[cfg(feature = "cli")]
pub(crate) use write::{Draft, Unwritten, replace};
