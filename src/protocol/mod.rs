//! Piskvork's commands and replies as typed values, for the brain and the arena. `protocol/` holds the specs.

pub(crate) mod command;
pub(crate) mod info;
pub(crate) mod lines;
pub(crate) mod opening;
pub(crate) mod reply;
pub(crate) mod swap2;
pub(crate) mod words;
