//! Builds whole proofs: the search proposes the winner's moves, and the solver closes the leaves.

mod journal;
mod run;
mod sweep;
mod tree;
mod worker;

pub(crate) use journal::{Journal, ProofFile};
pub use run::Stop;
pub(crate) use run::{Settings, Status, Watcher, run};
pub(crate) use tree::{OpenDefence, Share};
