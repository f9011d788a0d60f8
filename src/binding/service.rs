//! The service's requests, answered on a thread that has the stack for a deep search.

use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::channel;
use std::sync::{Arc, Mutex, TryLockError};
use std::time::Duration;

use super::waiting::{Interrupted, receive};
use crate::analysis::{Analyst, Error, Evaluation, ReadRequest, Tree};
use crate::api::{Client, Message, Request};
use crate::book::Book;
use crate::engine::{STACK_BYTES, lock};
use crate::game::Game;
use crate::record::Reader;
use crate::renju::Network;
use crate::store;

/// One analyst, whose callers take turns.
pub struct Service(Mutex<Analyst>);

struct Caller<'a>(&'a AtomicBool);

impl Client for Caller<'_> {
    fn send(&mut self, _progress: &Message) {}

    fn should_stop(&mut self) -> bool {
        self.0.load(Relaxed)
    }
}

impl Service {
    /// With another `network` than the built-in one, a `book`, and so many bytes of `memory` for a search.
    pub fn new(network: Option<&Path>, book: Option<&Path>, memory: Option<usize>) -> anyhow::Result<Self> {
        let network = network.map_or_else(|| Ok(Network::embedded()), store::read_network)?;
        let mut analyst = Analyst::with_network(network);
        if let Some(path) = book {
            analyst.set_book(Arc::new(Book::open(path)?));
        }
        if let Some(bytes) = memory {
            analyst.set_memory(bytes);
        }
        Ok(Self(Mutex::new(analyst)))
    }

    /// The last message of a `request`, both in JSON. Nothing if the caller is interrupted.
    pub fn ask(&self, request: &str, is_interrupted: Interrupted) -> anyhow::Result<Option<String>> {
        let stop = AtomicBool::new(false);
        let (sender, receiver) = channel();
        let mut analyst = loop {
            match self.0.try_lock() {
                Ok(analyst) => break analyst,
                Err(TryLockError::Poisoned(poisoned)) => break poisoned.into_inner(),
                Err(TryLockError::WouldBlock) if is_interrupted() => return Ok(None),
                Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(1)),
            }
        };
        let analyst = &mut *analyst;
        let mut answer = || match Request::parse(request.as_bytes()) {
            Ok(request) => request.answer(analyst, None, &mut Caller(&stop)),
            Err(refusal) => refusal,
        };
        std::thread::scope(|scope| {
            let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
            thread.spawn_scoped(scope, move || drop(sender.send(serde_json::to_string(&answer()))))?;
            let message = receive(&receiver, is_interrupted);
            stop.store(true, Relaxed);
            Ok(message.transpose()?)
        })
    }

    /// What the network says of `game` without a search.
    pub fn evaluate(&self, game: &Game) -> Result<Evaluation, Error> {
        lock(&self.0).evaluate(game)
    }
}

/// Every game of the file that a `request` holds, or why it is broken.
pub fn read_records(request: ReadRequest) -> Result<Vec<Result<Tree, Error>>, Error> {
    let (bytes, options) = request.into_file()?;
    Ok(Reader::new(bytes, &options)?.games().map(|game| Tree::of(&game?)).collect())
}
