//! A game that people play, against the engine or each other. protocol/session.md describes its JSON.

mod clock;
mod commands;
mod options;
mod outcome;
mod request;
mod saved;
mod start;
mod state;
mod transcript;
mod typed;

pub use clock::TimeControl;
pub use commands::Command;
pub use options::{Concession, ConcessionCause, NewGame};
pub use outcome::{Outcome, Refusal, Warning};
pub use request::{Actor, SessionReport, SessionRequest};
pub use saved::SavedGame;
pub use state::{PlayerKind, Session};
