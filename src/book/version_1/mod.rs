//! Books of version 1, which are read as they are and upgraded by the first change.

mod entries;
mod pages;

pub(super) use entries::OldBook;
