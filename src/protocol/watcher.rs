//! The brain's eye on the input while it searches.

use std::time::{Duration, Instant};

use super::inbox::Inbox;
use super::wire::Wire;
use crate::engine::{Monitor, Report};
use crate::game::Move;

/// A shorter search reports only its end, unless details were asked for.
const QUIET_TIME: Duration = Duration::from_millis(250);
/// Yixin-Board draws every line that it gets, and falls behind if the first depths all come.
const DRAWING_TIME: Duration = Duration::from_millis(100);

/// Watches the search for a move.
pub(super) struct Watcher<'a> {
    wire: &'a mut Wire,
    start: Instant,
    /// The search's time at its last report.
    reported: Option<Duration>,
}

impl<'a> Watcher<'a> {
    pub fn new(wire: &'a mut Wire, start: Instant) -> Self {
        Self { wire, start, reported: None }
    }
}

impl Monitor<Move> for Watcher<'_> {
    fn should_stop(&mut self) -> bool {
        self.wire.broken || self.wire.inbox.interrupts(self.start)
    }

    fn progress(&mut self, report: &Report<Move>) {
        let is_early = self.reported.is_some_and(|last| report.elapsed < last + DRAWING_TIME);
        if (self.wire.yixin && is_early) || (self.wire.detail == 0 && report.elapsed < QUIET_TIME) {
            return;
        }
        self.reported = Some(report.elapsed);
        self.wire.send_report(report);
    }
}

/// Thinks on the opponent's time, in silence, until anything arrives.
pub(super) struct Ponderer<'a>(pub &'a mut Inbox);

impl Monitor<Move> for Ponderer<'_> {
    fn should_stop(&mut self) -> bool {
        self.0.has_news()
    }
}
