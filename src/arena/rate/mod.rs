//! Rates one bot against a ladder of fixed players. docs/rating.md gives the method.

mod estimate;
pub(crate) mod ladder;
pub(crate) mod measure;
pub(crate) mod novice;
mod pairs;
pub(crate) mod run;
