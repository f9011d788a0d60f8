//! An engine for renju, gomoku and DOSA.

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

pub use engine::{Level, Limits, Line, MAX_THREADS, Monitor, Report, Score};
