//! Game review: where the chances changed hands, and what was missed.

mod annotate;
pub(crate) mod defences;
mod findings;
pub(crate) mod source;

pub(crate) use findings::{Review, Reviewer};
