//! The service's answers as text.

mod book;
mod dosa;
mod lines;
mod opening;
mod review;
mod solution;
mod whole;

pub(super) use book::games_text;
pub(super) use lines::search_text;
pub(super) use review::{losses_text, review_text};
pub(super) use solution::solution_text;
pub(super) use whole::{finding_text, marks, summary_text};
