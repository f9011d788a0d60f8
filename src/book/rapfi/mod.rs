//! Rapfi's .db: a count, then for each position its key and its record, each after its length.
//!
//! A key is the rule, the board's sides, and `x` and `y` of the black and then the white stones. A
//! record is a letter for the move that led there, the score of the side to move, the depth with a
//! bound, and a text. Numbers are little-endian, and the whole may be an LZ4 frame.

mod fields;
mod layout;
mod read;
#[cfg(feature = "cli")]
mod write;

pub(crate) use fields::Fields;
pub(super) use layout::LZ4_MAGIC;
