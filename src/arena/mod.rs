//! Matches between engines: processes, the referee, the schedule, statistics and records.

pub(crate) mod audition;
pub(crate) mod bots;
pub(crate) mod check;
mod engine;
mod export;
pub(crate) mod folder;
mod growth;
mod journal;
pub(crate) mod league;
pub(crate) mod merge;
pub(crate) mod names;
pub(crate) mod opening;
pub(crate) mod openings;
mod os;
pub(crate) mod outside;
mod plain_plan;
pub(crate) mod plan;
mod process;
pub(crate) mod program;
pub(crate) mod rate;
mod ratings;
mod referee;
pub(crate) mod report;
pub(crate) mod roster;
pub(crate) mod runner;
pub(crate) mod schedule;
pub(crate) mod statistics;
pub(crate) mod summary;
pub(crate) mod tally;
mod watchdog;

pub(crate) use engine::reported_score;
