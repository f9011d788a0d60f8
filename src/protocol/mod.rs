//! The line protocol of both games, and the brain that speaks it. `protocol/` holds the specs.

mod brain;
pub(crate) mod command;
mod dosa;
mod inbox;
mod launch;
pub(crate) mod lines;
mod renju;
pub(crate) mod reply;
mod seat;
mod settings;
pub(crate) mod swap2;
mod watcher;

pub use launch::main;
#[cfg(feature = "cli")]
pub(crate) use launch::serve_randomly;
