//! Matches between engines: processes, the referee, the schedule, statistics and records.

mod engine;
mod export;
pub(crate) mod folder;
mod journal;
pub(crate) mod openings;
mod os;
pub(crate) mod plan;
mod process;
pub(crate) mod program;
mod ratings;
mod referee;
pub(crate) mod runner;
pub(crate) mod statistics;
pub(crate) mod summary;
mod tally;
mod watchdog;

pub(crate) use engine::reported_score;
