//! Watches the input while the brain searches.

use std::time::{Duration, Instant};

use super::connection::Connection;
use super::inbox::Inbox;
use super::reporter::Reporter;
use crate::engine::{Monitor, Report};
use crate::game::Move;

/// Watches a search that the manager has asked for.
pub(super) struct Watcher<'a> {
    pub connection: &'a mut Connection,
    reporter: Option<&'a dyn Reporter>,
    start: Instant,
    /// The search's time at its last report.
    reported: Option<Duration>,
}

impl<'a> Watcher<'a> {
    /// Without a `reporter`, the search is silent.
    pub fn new(connection: &'a mut Connection, reporter: Option<&'a dyn Reporter>) -> Self {
        Self { connection, reporter, start: Instant::now(), reported: None }
    }
}

impl Monitor<Move> for Watcher<'_> {
    fn should_stop(&mut self) -> bool {
        self.connection.broken || self.connection.inbox.interrupts(self.start)
    }

    fn progress(&mut self, report: &Report<Move>) {
        if let Some(reporter) = self.reporter
            && reporter.is_due(report.elapsed, self.reported)
        {
            self.reported = Some(report.elapsed);
            reporter.report(self.connection, report);
        }
    }
}

/// Thinks on the opponent's time, in silence, until anything arrives.
pub(super) struct Ponderer<'a>(pub &'a mut Inbox);

impl Monitor<Move> for Ponderer<'_> {
    fn should_stop(&mut self) -> bool {
        self.0.has_news()
    }
}
