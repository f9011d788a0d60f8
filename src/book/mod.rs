//! The position database: one file for every rule and board. docs/book.md gives the format.

mod batch;
mod block;
mod check;
mod claim;
mod edit;
mod entry;
#[cfg(feature = "cli")]
mod expand;
#[cfg(feature = "cli")]
mod export;
mod fault;
mod file;
mod game_rows;
mod game_search;
mod games;
mod import;
mod imported;
mod key;
mod look_up;
mod merge;
mod proofs;
mod rapfi;
mod reading;
mod records;
mod remember;
mod rows;
mod steps;
mod table;
#[cfg(feature = "cli")]
mod tasks;
mod values;
mod version_1;
mod writing;

pub(crate) use check::salvage;
pub(crate) use edit::Change;
#[cfg(feature = "cli")]
pub(crate) use expand::{Expansion, Step};
pub(crate) use file::{Book, Writer};
pub(crate) use import::{Importer, Records};
pub(crate) use imported::Imported;
pub(crate) use key::Stones;
pub(crate) use rapfi::Fields;
pub(crate) use reading::Sizes;
pub(crate) use writing::Writing;
