//! The brain's output, and its eye on the input while it searches.

use std::io::Write;
use std::time::{Duration, Instant};

use super::inbox::Inbox;
use super::reply::{Reply, spaced};
use crate::engine::{Monitor, Report};
use crate::game::Move;

/// A shorter search reports only its end, unless details were asked for.
const QUIET_TIME: Duration = Duration::from_millis(250);
/// Managers read lines into small buffers.
const MOVES_SHOWN: usize = 24;

/// Both directions of the line to the manager.
pub(super) struct Wire {
    pub inbox: Inbox,
    output: Box<dyn Write>,
    /// Nobody is reading any more.
    pub broken: bool,
}

impl Wire {
    pub fn new(inbox: Inbox, output: Box<dyn Write>) -> Self {
        Self { inbox, output, broken: false }
    }

    /// In one write, since some managers parse each read alone.
    pub fn send(&mut self, reply: &Reply) {
        self.broken |= self
            .output
            .write_all(format!("{reply}\n").as_bytes())
            .and_then(|()| self.output.flush())
            .is_err();
    }

    pub fn send_report(&mut self, report: &Report<Move>) {
        for (line, rank) in report.lines.iter().zip(1..) {
            let rank = if report.lines.len() > 1 { format!("rank {rank} ") } else { String::new() };
            let (depth, nodes, speed, time) =
                (report.depth, report.nodes, report.speed(), report.elapsed.as_millis());
            let (score, moves) = (line.score, spaced(&line.moves[..line.moves.len().min(MOVES_SHOWN)]));
            self.send(&Reply::Message(format!(
                "{rank}depth {depth} score {score} nodes {nodes} speed {speed} time {time} line {moves}"
            )));
        }
    }
}

/// Watches the search for a move.
pub(super) struct Watcher<'a> {
    pub wire: &'a mut Wire,
    pub start: Instant,
    /// Also feed Yixin-Board's live display.
    pub detailed: bool,
}

impl Monitor<Move> for Watcher<'_> {
    fn should_stop(&mut self) -> bool {
        self.wire.broken || self.wire.inbox.interrupts(self.start)
    }

    fn progress(&mut self, report: &Report<Move>) {
        if self.detailed || report.elapsed >= QUIET_TIME {
            self.wire.send_report(report);
        }
        if let Some(best) = report.lines.first().filter(|_| self.detailed) {
            self.wire.send(&Reply::Message(format!("REALTIME BEST {}", best.moves[0])));
            self.wire.send(&Reply::Message(format!("REALTIME VAL {}", best.score.points())));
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
