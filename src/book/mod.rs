//! The position database: one file for every rule and board. docs/book.md gives the format.

mod edit;
mod entry;
#[cfg(feature = "cli")]
mod expand;
#[cfg(feature = "cli")]
mod export;
mod file;
mod import;
mod key;
mod merge;
mod rapfi;
mod table;
mod transaction;
mod values;

pub(crate) use edit::Change;
#[cfg(feature = "cli")]
pub(crate) use expand::{Expansion, Step};
pub(crate) use file::{Book, Writer};
pub(crate) use import::Records;
pub(crate) use key::Stones;
pub(crate) use values::Searched;
