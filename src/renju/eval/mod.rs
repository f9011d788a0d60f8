//! The learned evaluation and move policy. The search sees only [`Evaluator`].

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
pub(crate) mod container;
mod dispatch;
mod evaluator;
pub(crate) mod features;
mod kernels;
mod layers;
pub(crate) mod network;
pub(crate) mod old_formats;
mod plain;
pub(crate) mod signals;
mod simd;
mod tables;
pub(crate) mod tensor;
pub(crate) mod tensor_list;
mod v128;
mod vector_kernels;
pub(crate) mod weights;

pub(crate) use evaluator::Evaluator;
pub(crate) use kernels::BATCH;
pub use network::Network;
pub(crate) use weights::BIT;
