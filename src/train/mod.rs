//! The learning loop: self-play, the trainer, calibration, and tuning of the search.

pub(crate) mod blend;
pub(crate) mod calibrator;
mod checkpoint;
pub(crate) mod corpus;
pub(crate) mod data;
pub(crate) mod gradient;
pub(crate) mod header;
mod hearing;
pub(crate) mod misjudged;
mod model;
mod muon;
mod numbers;
mod old_checkpoints;
mod rows;
pub(crate) mod sample_records;
mod samples;
mod sampling;
pub(crate) mod selfplay;
pub(crate) mod side_lines;
pub(crate) mod targets;
pub(crate) mod trainer;
pub(crate) mod tuner;
pub(crate) mod walks;

pub(crate) use model::untrained_network;
