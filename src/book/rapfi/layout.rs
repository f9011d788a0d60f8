//! The constants of the format.

use crate::book::key::Place;
use crate::renju::Rule;

pub(in crate::book) const LZ4_MAGIC: &[u8] = &[0x04, 0x22, 0x4D, 0x18];
/// In the order of their codes.
pub(super) const RULES: [Rule; 3] = [Rule::Freestyle, Rule::Exact, Rule::Renju];
/// The text of a first record with no board.
pub(super) const UTF_8: &[u8] = b"charset=\"UTF-8\"";
/// Starts a text's labels, which a backspace parts from its comment.
pub(super) const LABELS: &str = "@BTXT@";
pub(super) const PASS: Place = [u8::MAX; 2];
pub(super) const FIXED_BYTES: usize = 5;
