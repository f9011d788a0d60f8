//! The line protocol of both games, and the brain that speaks it. `protocol/` holds the specs.

mod blocks;
mod brain;
pub(crate) mod command;
mod dosa;
mod inbox;
mod launch;
#[cfg_attr(not(feature = "book"), path = "no_library.rs")]
mod library;
pub(crate) mod lines;
mod opening;
mod renju;
pub(crate) mod reply;
mod seat;
mod settings;
pub(crate) mod swap2;
mod watcher;
mod wire;
mod yixin;

pub use launch::main;
#[cfg(feature = "cli")]
pub(crate) use launch::serve_randomly;
