//! How much thought a question may get.

use std::time::Duration;

use serde::Deserialize;
use serde_with::{DurationMilliSeconds, serde_as};

use super::error::{Error, ensure_within};
use crate::engine::{Limits, MAX_THREADS};

const USUAL_TIME: Duration = Duration::from_secs(1);
/// The most milliseconds that a 32-bit timer can hold.
pub(crate) const LONGEST_TIME: Duration = Duration::from_secs(24 * 24 * 3600);
/// JSON's numbers are exact up to here.
const MAX_NODES: u64 = 1 << 53;
const MAX_DEPTH: u32 = 120;

/// The limits of a question, and its threads. A search ends at the first limit that it reaches.
#[serde_as]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default)]
pub struct Effort {
    /// The longest that it may take.
    #[serde(rename = "time_ms")]
    #[serde_as(as = "Option<DurationMilliSeconds<u64>>")]
    #[cfg_attr(test, ts(as = "Option<u64>"))]
    pub time: Option<Duration>,
    /// With one thread and no time, the result is the same on every machine.
    pub nodes: Option<u64>,
    /// A proof has no depth, and ignores this.
    pub depth: Option<u32>,
    /// One, unless it is given. A proof has one.
    pub threads: Option<usize>,
    /// The time when no limit is given; one second, unless a front end has its own.
    #[serde(skip)]
    pub usual_time: Option<Duration>,
}

impl Effort {
    /// The limits of a search.
    ///
    /// # Errors
    /// If one is out of range.
    pub fn limits(&self) -> Result<Limits, Error> {
        if self.time.is_some_and(|time| time > LONGEST_TIME) {
            return Err(Error::invalid("the longest time is 24 days"));
        }
        ensure_within("nodes", self.nodes.unwrap_or(1), 1..=MAX_NODES)?;
        ensure_within("depth", self.depth.unwrap_or(1), 1..=MAX_DEPTH)?;
        let mut limits =
            Limits { time: self.time, nodes: self.nodes, depth: self.depth, ..Limits::default() };
        if limits == Limits::default() {
            limits.time = Some(self.usual_time.unwrap_or(USUAL_TIME));
        }
        Ok(limits)
    }

    /// The limits of a proof.
    ///
    /// # Errors
    /// If one is out of range.
    pub fn proof_limits(&self) -> Result<Limits, Error> {
        self.limits()?;
        Self { depth: None, ..*self }.limits()
    }

    pub(super) fn threads(&self) -> Result<usize, Error> {
        ensure_within("threads", self.threads.unwrap_or(1), 1..=MAX_THREADS)
    }
}
