//! An engine for renju, gomoku and DOSA.
//!
//! | To | See |
//! |---|---|
//! | Load a game | `record`, with the default feature `cli` |
//! | Make moves and list fouls | [`renju::Position`] |
//! | Search for a move | [`renju::Engine`] and [`Limits`] |
//! | Prove a forced win | [`renju::Solver`] |
//! | Play DOSA | [`dosa::Position`] and [`dosa::Engine`] |
//!
//! Modules that these pages do not show serve the two programs, and may change in any release.

#[cfg(feature = "cli")]
mod arena;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
pub mod dosa;
mod engine;
mod game;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod harness;
#[cfg(feature = "cli")]
mod jobs;
#[cfg(feature = "cli")]
mod page;
#[doc(hidden)]
pub mod protocol;
#[cfg(feature = "cli")]
pub mod record;
pub mod renju;
#[cfg(feature = "cli")]
mod review;
#[cfg(feature = "cli")]
mod store;
#[cfg(feature = "cli")]
mod train;

pub use engine::{Limits, Line, MAX_THREADS, Monitor, Report, Score};
