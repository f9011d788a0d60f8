//! `stoneline solve`

mod batch;
mod command;
mod options;

pub(super) use options::Solve;
