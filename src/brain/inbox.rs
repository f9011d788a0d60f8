//! Reads requests on a thread of their own, so that a search can see those that interrupt it.

use std::cell::Cell;
use std::collections::VecDeque;
use std::io::BufRead;
use std::sync::mpsc::{Receiver, SyncSender, TryRecvError, sync_channel};
use std::time::{Duration, Instant};

use super::reader::{Request, Requests};
use super::yixin;
use crate::protocol::command::Command;
use crate::protocol::info::Info;
use crate::protocol::lines::Lines;

/// Requests on their way from the reading thread.
const MAX_IN_TRANSIT: usize = 128;
/// What the requests that wait during a search may hold. Beyond this the sender waits, so nothing is
/// dropped and nothing grows.
const MAX_WAITING_BYTES: usize = 2 << 20;
/// About what a line costs in memory beside its text.
const LINE_BYTES: usize = 64;
/// The reader keeps no more of one request, however many lines it has.
const MAX_REQUEST_BYTES: usize = 64 << 10;
/// A search that END finds in its first moments goes on this long, so that a script which sends
/// everything at once gets a considered move.
const END_GRACE: Duration = Duration::from_millis(100);
/// The same for the end of input, which no manager is waiting on.
const CLOSED_GRACE: Duration = Duration::from_secs(1);

pub(super) struct Received {
    pub request: Request,
    pub time: Instant,
    /// Roughly.
    bytes: usize,
}

impl Received {
    /// How long a search may go on once this has come.
    fn grace(&self) -> Option<Duration> {
        match self.request {
            Request::Yixin(yixin::Command::Stop)
            | Request::Info { meaning: Ok(Info::TimeoutTurn(Duration::ZERO)), .. } => Some(Duration::ZERO),
            Request::Piskvork(Command::End) => Some(END_GRACE),
            _ => None,
        }
    }
}

fn read(input: impl BufRead, sender: SyncSender<Received>) {
    let read_bytes = Cell::new(0);
    let lines = Lines(input).inspect(|line| {
        read_bytes.set(MAX_REQUEST_BYTES.min(read_bytes.get() + LINE_BYTES + line.text.len()))
    });
    for request in Requests::new(lines) {
        let bytes = size_of::<Received>() + read_bytes.take();
        if sender.send(Received { request, time: Instant::now(), bytes }).is_err() {
            return;
        }
    }
}

pub(super) struct Inbox {
    receiver: Receiver<Received>,
    waiting: VecDeque<Received>,
    waiting_bytes: usize,
    /// How many of the waiting requests end a search.
    urgent: usize,
    closed: bool,
}

impl Inbox {
    pub fn open(input: impl BufRead + Send + 'static) -> std::io::Result<Self> {
        let (sender, receiver) = sync_channel(MAX_IN_TRANSIT);
        std::thread::Builder::new().spawn(move || read(input, sender))?;
        Ok(Self { receiver, waiting: VecDeque::new(), waiting_bytes: 0, urgent: 0, closed: false })
    }

    /// Waits for the next request.
    pub fn next(&mut self) -> Option<Received> {
        let Some(received) = self.waiting.pop_front() else { return self.receiver.recv().ok() };
        self.waiting_bytes -= received.bytes;
        self.urgent -= usize::from(received.grace().is_some());
        Some(received)
    }

    fn collect(&mut self) {
        while self.waiting_bytes < MAX_WAITING_BYTES && !self.closed {
            match self.receiver.try_recv() {
                Ok(received) => {
                    self.waiting_bytes += received.bytes;
                    self.urgent += usize::from(received.grace().is_some());
                    self.waiting.push_back(received);
                }
                Err(TryRecvError::Empty) => break,
                Err(TryRecvError::Disconnected) => self.closed = true,
            }
        }
    }

    pub fn has_news(&mut self) -> bool {
        self.collect();
        self.closed || !self.waiting.is_empty()
    }

    /// Whether what has arrived should stop a search that began at `start`.
    pub fn interrupts(&mut self, start: Instant) -> bool {
        self.collect();
        if self.closed && start.elapsed() >= CLOSED_GRACE {
            return true;
        }
        self.urgent > 0
            && self.waiting.iter().filter_map(Received::grace).any(|grace| start.elapsed() >= grace)
    }
}
