//! The learned evaluation and move policy. The search sees only [`Evaluator`].

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg_attr(
    not(target_arch = "x86_64"),
    expect(unused_labels, reason = "only AVX2 leaves `with_kernels` early")
)]
mod evaluator;
pub(crate) mod features;
mod kernels;
pub(crate) mod network;
mod plain;
pub(crate) mod weights;

pub(crate) use evaluator::{BIT, Evaluator};
pub(crate) use kernels::BATCH;
pub use network::Network;
