//! What ends a solver's search: its time, its nodes, or its caller.

use std::time::Duration;

use super::Instant;

const POLL_INTERVAL: u64 = 256;

/// Unwinds a search at once. Its board is left in mid-line, and must not be used again.
pub(crate) struct Exhausted;

pub(crate) struct Budget<'a> {
    deadline: Option<Instant>,
    node_limit: u64,
    nodes: u64,
    should_stop: &'a mut dyn FnMut(u64) -> bool,
}

impl<'a> Budget<'a> {
    pub fn new(
        time: Option<Duration>,
        nodes: Option<u64>,
        should_stop: &'a mut dyn FnMut(u64) -> bool,
    ) -> Self {
        let deadline = time.and_then(|time| Instant::now().checked_add(time));
        Self { deadline, node_limit: nodes.unwrap_or(u64::MAX), nodes: 0, should_stop }
    }

    #[inline(always)]
    pub fn tick(&mut self) -> Result<(), Exhausted> {
        self.nodes += 1;
        if self.nodes.is_multiple_of(POLL_INTERVAL) && self.is_spent() { Err(Exhausted) } else { Ok(()) }
    }

    #[cold]
    fn is_spent(&mut self) -> bool {
        self.nodes >= self.node_limit
            || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
            || (self.should_stop)(self.nodes)
    }

    /// From now on only the caller can stop the search.
    #[cfg(feature = "analysis")]
    pub fn lift_limits(&mut self) {
        self.deadline = None;
        self.node_limit = u64::MAX;
    }

    /// Allows `nodes` more, in place of those that were left.
    pub fn allow(&mut self, nodes: u64) {
        self.node_limit = self.nodes + nodes;
    }

    pub fn nodes(&self) -> u64 {
        self.nodes
    }
}
