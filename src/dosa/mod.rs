//! DOSA: each side has stones numbered 1 to N, which move exactly as far as their number. The
//! first to gather them all in one row or column wins.

mod assignment;
pub(crate) mod baseline;
mod board;
mod cell;
mod error;
mod geometry;
mod names;
mod position;
mod race;
#[cfg(feature = "cli")]
pub(crate) mod retrograde;
mod routes;
mod search;
pub(crate) mod small;
pub(crate) mod solve;
mod solved;

pub use cell::{Cell, Color, Layout, MAX_SIZE, MIN_SIZE, Move};
pub use error::Error;
pub use position::{Outcome, Position};
pub use search::Engine;
#[cfg(feature = "analysis")]
pub(crate) use search::LIKELY_LOSS_POINTS;

/// The side of the usual board.
pub const USUAL_SIZE: usize = 12;
