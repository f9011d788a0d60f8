//! Reads commands on a thread of their own, so that a search can see those that interrupt it.

use std::collections::VecDeque;
use std::io::BufRead;
use std::sync::mpsc::{Receiver, TryRecvError, sync_channel};
use std::time::{Duration, Instant};

use super::blocks::Commands;
use super::command::{Command, Refusal};
use super::lines::Lines;

/// Commands on their way from the reading thread.
const MAX_IN_TRANSIT: usize = 128;
/// What the commands that wait during a search may hold. Beyond this the sender waits, so nothing is
/// dropped and nothing grows.
const MAX_WAITING_BYTES: usize = 2 << 20;
/// A search that END finds in its first moments goes on this long, so that a script which sends
/// everything at once gets a considered move.
const END_GRACE: Duration = Duration::from_millis(100);
/// The same for the end of input, which no manager is waiting on.
const CLOSED_GRACE: Duration = Duration::from_secs(1);

pub(super) struct Letter {
    pub content: Result<Command, Refusal>,
    pub received: Instant,
}

impl Letter {
    /// Roughly.
    fn bytes(&self) -> usize {
        size_of::<Self>()
            + match &self.content {
                Ok(Command::Info { value, .. }) => value.len(),
                Ok(command @ Command::Yixin(request)) => request.text.len() + 64 * command.rows(),
                Ok(command) => 64 * command.rows(),
                Err(_) => 256,
            }
    }

    /// How long a search may go on once this has come.
    fn grace(&self) -> Option<Duration> {
        match &self.content {
            Ok(Command::Stop) => Some(Duration::ZERO),
            Ok(Command::Info { key, value }) if key == "timeout_turn" && value.parse() == Ok(0) => {
                Some(Duration::ZERO)
            }
            Ok(Command::End) => Some(END_GRACE),
            _ => None,
        }
    }
}

pub(super) struct Inbox {
    receiver: Receiver<Letter>,
    waiting: VecDeque<Letter>,
    waiting_bytes: usize,
    /// How many of the waiting letters end a search.
    urgent: usize,
    closed: bool,
}

impl Inbox {
    pub fn open(input: impl BufRead + Send + 'static) -> std::io::Result<Self> {
        let (sender, receiver) = sync_channel(MAX_IN_TRANSIT);
        std::thread::Builder::new().spawn(move || {
            Commands::new(Lines(input))
                .try_for_each(|content| sender.send(Letter { content, received: Instant::now() }))
        })?;
        Ok(Self { receiver, waiting: VecDeque::new(), waiting_bytes: 0, urgent: 0, closed: false })
    }

    /// Waits for the next command.
    pub fn next(&mut self) -> Option<Letter> {
        let Some(letter) = self.waiting.pop_front() else { return self.receiver.recv().ok() };
        self.waiting_bytes -= letter.bytes();
        self.urgent -= usize::from(letter.grace().is_some());
        Some(letter)
    }

    fn collect(&mut self) {
        while self.waiting_bytes < MAX_WAITING_BYTES && !self.closed {
            match self.receiver.try_recv() {
                Ok(letter) => {
                    self.waiting_bytes += letter.bytes();
                    self.urgent += usize::from(letter.grace().is_some());
                    self.waiting.push_back(letter);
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
        let graces = self.waiting.iter().take_while(|_| self.urgent > 0).filter_map(Letter::grace);
        graces.chain(self.closed.then_some(CLOSED_GRACE)).any(|grace| start.elapsed() >= grace)
    }
}
