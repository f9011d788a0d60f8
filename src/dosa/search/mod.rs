//! The search for a DOSA move.

mod eval;
mod forced;
mod node;
mod perfect;
mod root;
mod siege;
mod threats;
mod traps;

#[cfg(feature = "analysis")]
pub(crate) use root::LIKELY_LOSS_POINTS;

use super::routes::Routes;
use super::solved::Solved;
use super::{Move, Position};
use crate::engine::{
    DEFAULT_TABLE_BYTES, Limits, MAX_THREADS, Monitor, Report, Table, Unwatched, run_threads,
};

/// Searches DOSA positions. On boards of 3 and 4 its play is perfect.
pub struct Engine {
    table: Table,
    threads: usize,
}

impl Default for Engine {
    fn default() -> Self {
        Self::new()
    }
}

impl Engine {
    /// An engine with one thread and a 16 MiB hash table.
    pub fn new() -> Self {
        Self { table: Table::new(DEFAULT_TABLE_BYTES), threads: 1 }
    }

    /// Builds the tables for a board of `size` now, and not during the first search.
    pub(crate) fn prepare(size: usize) {
        Routes::of(size);
    }

    /// Sets the number of threads, from 1 to [`MAX_THREADS`].
    pub fn set_threads(&mut self, threads: usize) {
        self.threads = threads.clamp(1, MAX_THREADS);
    }

    /// Sets the size of the hash table. A new size empties it.
    pub fn set_table_bytes(&mut self, bytes: usize) {
        self.table.resize(bytes);
    }

    /// Forgets all earlier searches.
    pub fn clear(&mut self) {
        self.table.clear();
    }

    /// Searches for the side to move, knowing the game's repetitions and its move limit.
    pub fn search(&mut self, position: &Position, limits: Limits) -> Report<Move> {
        self.search_with(position, limits, &mut Unwatched)
    }

    /// As [`Self::search`], with a `monitor` that sees the progress and may stop it.
    pub fn search_with(
        &mut self,
        position: &Position,
        limits: Limits,
        monitor: &mut dyn Monitor<Move>,
    ) -> Report<Move> {
        self.search_among(position, &position.legal_moves(), limits, monitor)
    }

    /// Searches only the legal ones of `moves`.
    pub(crate) fn search_among(
        &mut self,
        position: &Position,
        moves: &[Move],
        limits: Limits,
        monitor: &mut dyn Monitor<Move>,
    ) -> Report<Move> {
        let steps: Vec<_> = moves.iter().filter_map(|&turn| position.check(turn).ok()).collect();
        if let Some(solved) = Solved::of(position.size()) {
            return run_threads(1, limits, monitor, |control| {
                perfect::report(&solved, position, &steps, control)
            });
        }
        self.table.begin_search();
        run_threads(self.threads, limits, monitor, |control| {
            node::Searcher::new(position, &self.table, control).run(&steps)
        })
    }
}
