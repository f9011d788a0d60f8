//! The Smart Game Format. Trees are walked without recursion, so depth cannot overflow the stack.

mod dosa;
mod names;
mod read;
mod result;
mod scanner;
mod spelling;
mod write;

pub(super) use read::read;
pub(super) use scanner::{declared_encoding, is_sgf};
pub(super) use spelling::{declare_encoding, keep_spelling};
pub(super) use write::write;
