//! RenLib's .lib: a binary move tree for the 15×15 board, in pairs of bytes.
//!
//! A node is its point and its flags. Two more bytes may follow, then a comment, then the text that
//! the board shows on its point.

mod read;
mod write;

pub(super) use read::{Pieces, is_library};
pub(super) use write::{drops_properties, write};

const MAGIC: &[u8] = b"\xffRenLib\xff";
const HEADER_BYTES: usize = 20;

const HAS_SIBLING: u8 = 0x80;
const IS_LEAF: u8 = 0x40;
/// It ends at a byte whose top bit is set, where the later kind ends at a zero.
const HAS_OLD_COMMENT: u8 = 0x20;
const HAS_COMMENT: u8 = 0x08;
const HAS_NO_MOVE: u8 = 0x02;
const IS_EXTENDED: u8 = 0x01;
/// In the second of the two extra bytes.
const HAS_LABEL: u8 = 0x01;
/// The flags that are carried as SGF properties: a marked move, and where RenLib opens the tree.
const MARKS: [(u8, &str); 2] = [(0x10, "HO"), (0x04, "START")];
/// Parts a comment's first line from the rest.
const TITLE_END: char = '\x08';
