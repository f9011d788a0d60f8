//! The learned evaluation and move policy. The search sees only [`Evaluator`].

#[cfg(target_arch = "x86_64")]
mod avx2;
mod dispatch;
mod evaluator;
pub(crate) mod features;
mod kernels;
mod layers;
pub(crate) mod network;
mod plain;
mod v128;
pub(crate) mod weights;

pub(crate) use evaluator::{BIT, Evaluator};
pub(crate) use kernels::BATCH;
pub use network::Network;
