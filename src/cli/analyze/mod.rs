//! `stoneline analyze`

mod batch;
mod command;
mod options;

pub(super) use options::Analyze;
