//! The engines and the solvers behind every question.

use std::sync::Arc;

use super::book::{BookPosition, Lookup};
use super::observer::Relay;
use super::{Effort, Error, Observer};
use crate::engine::{Limits, Report};
use crate::game::{Choices, Game, Move, Player};
use crate::proof::Proof;
use crate::renju::Network;

const USUAL_TABLE_BYTES: usize = 64 << 20;
const SMALLEST_TABLE_BYTES: usize = 1 << 20;
const USUAL_PROOF_BYTES: usize = 800 << 20;
/// With so much room, an entry is hardly ever replaced.
const TABLE_BYTES_PER_NODE: u64 = 256;

/// The engines and the solvers of both games, with what they remember from one request to the next.
pub struct Analyst {
    pub(super) player: Player,
    pub(super) network: Arc<Network>,
    pub(super) threads: usize,
    memory: Option<usize>,
    /// The size of a search's table, unless `memory` is set.
    usual_table: usize,
    book: Option<Arc<dyn Lookup>>,
    pub(super) proof: Option<Arc<Proof>>,
    /// The last proof that a request has brought, after its check.
    pub(super) walked: Option<Arc<Proof>>,
}

impl Default for Analyst {
    fn default() -> Self {
        Self::new()
    }
}

impl Analyst {
    /// With one thread, 64 MiB for searches and up to 800 MiB for a proof.
    pub fn new() -> Self {
        Self::with_network(Network::embedded())
    }

    /// As [`Self::new`], with `network` in place of the built-in one.
    pub fn with_network(network: Arc<Network>) -> Self {
        let mut analyst = Self {
            player: Player::new(network.clone()),
            network,
            threads: 1,
            memory: None,
            usual_table: USUAL_TABLE_BYTES,
            book: None,
            proof: None,
            walked: None,
        };
        analyst.configure();
        analyst
    }

    /// Gives the table of a search, and those of a proof, about `bytes` each.
    pub fn set_memory(&mut self, bytes: usize) {
        self.memory = Some(bytes);
        self.configure();
    }

    pub(crate) fn set_book(&mut self, book: Arc<dyn Lookup>) {
        self.book = Some(book);
    }

    /// The checker must have passed it.
    pub(crate) fn set_proof(&mut self, proof: Arc<Proof>) {
        self.proof = Some(proof);
    }

    /// Sets the threads and the table for `effort`, and returns its limits.
    ///
    /// Without a clock a result can be the same every time, so then nothing earlier may count. A small
    /// search gets a small table, which is quick to empty.
    ///
    /// # Errors
    /// If a limit or the number of threads is out of range.
    pub fn prepare_for(&mut self, effort: &Effort) -> Result<Limits, Error> {
        let limits = effort.limits()?;
        self.threads = effort.threads()?;
        self.player.seed = 0;
        let needed = limits.nodes.map_or(u64::MAX, |nodes| nodes.saturating_mul(TABLE_BYTES_PER_NODE));
        let bytes = needed.clamp(SMALLEST_TABLE_BYTES as u64, USUAL_TABLE_BYTES as u64);
        self.usual_table = (bytes as usize).next_power_of_two();
        self.configure();
        if limits.time.is_none() {
            self.clear();
        }
        Ok(limits)
    }

    /// Forgets all earlier requests.
    pub fn clear(&mut self) {
        self.player.clear();
    }

    fn configure(&mut self) {
        self.player.configure(self.threads, self.memory.unwrap_or(self.usual_table));
    }

    pub(super) fn proof_memory(&self) -> usize {
        self.memory.unwrap_or(USUAL_PROOF_BYTES)
    }

    pub(crate) fn has_proof(&self) -> bool {
        self.proof.is_some()
    }

    pub(crate) fn has_book(&self) -> bool {
        self.book.is_some()
    }

    /// What the book knows of `game`'s position, if there is a book.
    pub(super) fn look_up(&self, game: &Game) -> Result<Option<BookPosition>, Error> {
        self.book.as_ref().map(|book| book.look_up(game, None)).transpose().map_err(Error::Book)
    }

    /// For a question that has no answer without one.
    pub(super) fn book(&self) -> Result<&dyn Lookup, Error> {
        self.book.as_deref().ok_or_else(|| Error::Book("there is no book".into()))
    }

    /// A search whose lines the observer does not see.
    pub(super) fn search(
        &mut self,
        game: &Game,
        choices: &Choices,
        limits: Limits,
        observer: &mut dyn Observer,
    ) -> Report<Move> {
        self.player.search(game, choices, limits, &mut Relay::quiet(observer))
    }
}
