//! The Smart Game Format. Trees are walked without recursion, so depth cannot overflow the stack.
//!
//! docs/records.md lists the properties that are Stoneline's own.

mod read;
mod scanner;
mod write;

pub(super) use read::read;
pub(super) use scanner::{declared_encoding, is_sgf};
pub(super) use write::write;

const MOVE_LIMIT: &str = "MAXPLIES";
const OPENING_RULE: &str = "OPENING";
const IMPOSED: &str = "IMPOSED";
const TIMES: &str = "TIMES";
const SWAP: &str = "SWAP";
const DECLARE: &str = "DECLARE";
/// As renju programs write an offered fifth move.
const OFFER: &str = "5A";
