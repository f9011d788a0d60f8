//! Reads commands on a thread of their own, so that a search can see those that interrupt it.

use std::collections::VecDeque;
use std::io::BufRead;
use std::sync::mpsc::{Receiver, TryRecvError, sync_channel};
use std::time::{Duration, Instant};

use super::command::{Command, Commands, Refusal};
use super::lines::Lines;

/// Commands held at once. Beyond this the sender waits, so nothing is dropped and nothing grows.
const MAX_WAITING: usize = 128;
/// A search that END finds in its first moments goes on this long, so that a script which sends
/// everything at once gets a considered move.
const END_GRACE: Duration = Duration::from_millis(100);
/// The same for the end of input, which no manager is waiting on.
const CLOSED_GRACE: Duration = Duration::from_secs(1);

pub(super) struct Letter {
    pub content: Result<Command, Refusal>,
    pub received: Instant,
}

pub(super) struct Inbox {
    receiver: Receiver<Letter>,
    waiting: VecDeque<Letter>,
    closed: bool,
}

impl Inbox {
    pub fn open(input: impl BufRead + Send + 'static) -> std::io::Result<Self> {
        let (sender, receiver) = sync_channel(MAX_WAITING);
        std::thread::Builder::new().spawn(move || {
            Commands::new(Lines(input))
                .try_for_each(|content| sender.send(Letter { content, received: Instant::now() }))
        })?;
        Ok(Self { receiver, waiting: VecDeque::new(), closed: false })
    }

    /// Waits for the next command.
    pub fn next(&mut self) -> Option<Letter> {
        self.waiting.pop_front().or_else(|| self.receiver.recv().ok())
    }

    fn collect(&mut self) {
        while self.waiting.len() < MAX_WAITING && !self.closed {
            match self.receiver.try_recv() {
                Ok(letter) => self.waiting.push_back(letter),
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
        let stops = |letter: &Letter| match &letter.content {
            Ok(Command::Stop) => true,
            Ok(Command::Info { key, value }) => key == "timeout_turn" && value.parse() == Ok(0),
            Ok(Command::End) => start.elapsed() >= END_GRACE,
            _ => false,
        };
        self.waiting.iter().any(stops) || (self.closed && start.elapsed() >= CLOSED_GRACE)
    }
}
