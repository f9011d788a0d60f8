//! The engine's decisions under an opening rule, and the searches behind them.

mod balance;
mod decide;
mod renju;
mod swap2;
mod table;
mod thinker;

pub use table::{Advice, Fourth};
pub(crate) use thinker::Thinker;
