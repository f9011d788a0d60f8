//! The brain: the front end for Piskvork and other managers, with Yixin-Board's beside it.

mod blocked;
#[cfg_attr(not(feature = "book"), path = "no_book.rs")]
mod book;
mod bot;
mod connection;
mod core;
mod dosa;
mod inbox;
mod launch;
mod manager;
mod reader;
mod renju;
mod reporter;
mod session;
mod settings;
mod state;
mod watcher;
#[cfg(feature = "book")]
mod worker;
mod yixin;

pub use launch::main;
#[cfg(feature = "cli")]
pub(crate) use {
    bot::Bot,
    launch::{serve_bot, serve_randomly},
};
