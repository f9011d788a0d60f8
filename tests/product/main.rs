//! Tests of the library and the two programs, as their users meet them.

mod analysis;
mod brain;
mod dosa;
mod fuzz;
#[cfg(unix)]
mod matches;
#[cfg(unix)]
mod pages;
mod plain;
mod play;
mod records;
#[cfg(unix)]
mod referee;
mod released;
mod rules;
mod search;
mod solver;
mod support;
mod training;
mod transcripts;
