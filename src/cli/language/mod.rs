//! The texts that the terminal shares with the page, in each of their languages.

mod catalogue;
mod phrases;

pub(super) use catalogue::Language;
pub(super) use phrases::{sentence, some_names};
