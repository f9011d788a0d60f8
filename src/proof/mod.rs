//! Whole proofs of a win: their file, and the checker. docs/proofs.md states the format and the argument.
//!
//! Nothing here knows how a proof is found. The checker uses only the rules.

mod check;
mod claim;
mod file;
mod follow;
mod key;
mod lemma;
mod rows;
mod threads;
#[cfg(feature = "cli")]
mod tree;
mod verify;

pub(crate) use check::{open_replies, zone_of};
pub(crate) use claim::Claim;
pub(crate) use file::{MAGIC, Record, Records, frame, start_of_file};
pub(crate) use key::Key;
pub(crate) use lemma::{Attack, Reply, encode_lemma};
pub(crate) use verify::{Proof, Verified, after};
