//! The search for a move: iterative deepening, principal variation search and VCF at the leaves.

pub(crate) mod calibration;
mod correction;
mod engine;
mod history;
mod leaf;
mod node;
mod params;
mod picker;
mod pruning;
mod root;
mod searcher;

pub use engine::Engine;
pub(crate) use engine::Scope;
#[cfg(feature = "analysis")]
pub(crate) use params::Params;
