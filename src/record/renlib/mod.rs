//! RenLib's .lib: a binary move tree for the 15×15 board, in pairs of bytes.
//!
//! A node is its point and its flags. Two more bytes may follow, then a comment, then the text that
//! the board shows on its point.

mod layout;
mod read;
mod write;

pub(super) use layout::Texts;
pub(super) use read::{Library, is_library};
pub(super) use write::{drops_properties, ensure_fits, write};
