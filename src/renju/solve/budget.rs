//! The solver's clock.

use std::time::{Duration, Instant};

const POLL_INTERVAL: u32 = 256;

/// Unwinds a search at once. Its board is left in mid-line, and must not be used again.
pub(super) struct OutOfTime;

pub(super) struct Budget {
    deadline: Option<Instant>,
    ticks: u32,
}

impl Budget {
    pub fn new(time: Option<Duration>) -> Self {
        Self { deadline: time.and_then(|time| Instant::now().checked_add(time)), ticks: 0 }
    }

    #[inline(always)]
    pub fn tick(&mut self) -> Result<(), OutOfTime> {
        self.ticks = self.ticks.wrapping_add(1);
        let late = self.ticks.is_multiple_of(POLL_INTERVAL)
            && self.deadline.is_some_and(|deadline| Instant::now() >= deadline);
        if late { Err(OutOfTime) } else { Ok(()) }
    }
}
