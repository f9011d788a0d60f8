//! The engine's decisions under an opening rule, and the searches behind them.

mod balance;
mod decide;
mod renju;
mod swap2;
mod table;
mod tabling;
mod terms;
mod thinker;

pub(crate) use table::{Advice, Cell, Fourth, Table, Task};
pub(crate) use thinker::Thinker;
