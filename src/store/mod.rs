//! Paths: reading files, writing them so that a crash loses nothing, and what may be written over.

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

#[cfg(feature = "cli")]
pub(crate) use games::{GameFile, Listed, load_json, load_text, with_advice};
#[cfg(feature = "cli")]
pub(crate) use guard::{Kind, Output, ensure_free_for_match};
pub(crate) use read::read_network;
#[cfg(feature = "book")]
pub(crate) use read::{BOOK_MAGIC, beside, load};
#[cfg(feature = "cli")]
pub(crate) use sources::Sources;
#[cfg(feature = "cli")]
pub(crate) use work::{SELF_PLAY_MAGIC, match_files};
#[cfg(feature = "cli")]
pub(crate) use write::{Draft, Unwritten, claim, replace};
