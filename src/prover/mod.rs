//! Builds whole proofs: the search proposes the winner's moves, and the solver closes the leaves.

mod journal;
mod run;
mod sweep;
mod tree;
mod worker;

pub(crate) use journal::Journal;
pub(crate) use run::{Settings, Status, Stop, run};
pub(crate) use tree::OpenDefence;
