//! One model of a game, for renju and DOSA alike: a [`Setup`], and a [`Game`] of [`Action`]s.
//!
//! ```
//! use stoneline::game::{Game, Setup, Side};
//! use stoneline::renju::{Rule, Size};
//!
//! let mut game = Game::new(Setup::renju(Rule::Renju, Size::STANDARD))?;
//! for turn in game.parse_moves("h8 a1 i8 a2 j8 a3 k8 a4 l8")? {
//!     game.play(turn)?;
//! }
//! assert_eq!(game.ending().and_then(|ending| ending.winner()), Some(Side::First));
//! # Ok::<(), stoneline::game::Error>(())
//! ```

mod action;
mod arrangement;
mod ending;
mod error;
mod illegal;
mod named;
mod names;
mod notation;
pub(crate) mod opener;
mod opening;
mod opening_checks;
mod player;
mod position;
mod setup;
mod shapes;
mod side;
#[cfg(feature = "analysis")]
mod spec;
mod state;
mod steps;
#[cfg(feature = "analysis")]
mod winning;

pub use action::{Action, Move, Spot};
pub(crate) use action::{spot_of_cell, spot_of_point};
pub use arrangement::Arrangement;
pub use ending::{Cause, Ending, ResultCode};
pub use error::{Error, ErrorDetails, ErrorReason};
pub use illegal::Illegal;
pub(crate) use illegal::cell;
pub use named::{Named, spaced};
pub use opening::OpeningRule;
pub(crate) use player::{Choices, Player, Strength, Trust};
pub use position::Position;
pub use setup::{MoveLimit, Setup, Variant};
pub use shapes::NamedOpening;
pub use side::{BySide, Side};
#[cfg(feature = "analysis")]
pub use spec::{BoardSize, GameKind, SetupSpec};
pub use state::{Game, Stone};
pub use steps::Due;

pub use crate::engine::Level;
