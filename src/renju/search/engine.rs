//! The engine: settings and memory that last from one search to the next.

use std::sync::{Arc, Mutex, PoisonError};

use super::history::History;
use super::params::Params;
use super::searcher::Searcher;
use crate::engine::{
    DEFAULT_TABLE_BYTES, Isa, Limits, MAX_THREADS, Monitor, Report, Table, Unwatched, run_threads,
};
use crate::renju::board::Board;
use crate::renju::eval::Network;
use crate::renju::{Point, Position, Rule, Size};

/// Narrows a search beyond what the position says.
#[derive(Clone, Debug, Default)]
pub(crate) struct Scope {
    /// If not empty, the only first moves.
    pub only: Vec<Point>,
    /// First moves to leave out.
    pub blocked: Vec<Point>,
    /// The number of stones at which the game is drawn, in place of the rule's own.
    pub stone_limit: Option<usize>,
}

impl Scope {
    fn stone_limit(&self, position: &Position) -> usize {
        let size = position.size();
        let limit = self.stone_limit.unwrap_or(position.rule().stone_limit(size));
        // Asked to move beyond the limit, this game evidently has none.
        if position.stones().len() < limit { limit.min(size.area()) } else { size.area() }
    }
}

/// Searches renju and gomoku positions.
///
/// ```
/// use stoneline::Limits;
/// use stoneline::renju::{Engine, Position, Rule, Size};
///
/// let size = Size::STANDARD;
/// let position = Position::from_moves(Rule::Renju, size, &size.parse_points("h8 a1 i8 a3 j8 a5")?)?;
/// let report = Engine::new().search(&position, Limits::default().nodes(10_000));
/// assert_eq!(report.score().and_then(|score| score.win_in()), Some(3));
/// # Ok::<(), stoneline::renju::Error>(())
/// ```
pub struct Engine {
    table: Table,
    /// By thread, from the first search on.
    histories: Vec<Mutex<History>>,
    /// The rule and board that the histories have learned on.
    learned_on: Option<(Rule, Size)>,
    threads: usize,
    isa: Isa,
    /// Stored scores hold only for the stone limit that they were searched under.
    stone_limit: usize,
    network: Arc<Network>,
    pub(crate) params: Params,
}

impl Default for Engine {
    fn default() -> Self {
        Self::new()
    }
}

impl Engine {
    /// An engine with one thread and a 16 MiB hash table.
    pub fn new() -> Self {
        Self::with_network(Network::embedded())
    }

    /// As [`Self::new`], with `network` in place of the built-in one.
    pub fn with_network(network: Arc<Network>) -> Self {
        let table = Table::new(DEFAULT_TABLE_BYTES);
        Self {
            table,
            histories: Vec::new(),
            learned_on: None,
            threads: 1,
            isa: Isa::detect(),
            stone_limit: 0,
            network,
            params: Params::default(),
        }
    }

    pub(crate) fn network(&self) -> &Arc<Network> {
        &self.network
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
        self.histories.clear();
    }

    /// Searches for the side to move. A renju game on 15×15 counts as drawn at 200 stones.
    pub fn search(&mut self, position: &Position, limits: Limits) -> Report<Point> {
        self.search_with(position, limits, &mut Unwatched)
    }

    /// As [`Self::search`], with a `monitor` that sees the progress and may stop it.
    pub fn search_with(
        &mut self,
        position: &Position,
        limits: Limits,
        monitor: &mut dyn Monitor<Point>,
    ) -> Report<Point> {
        self.search_in(position, &Scope::default(), limits, monitor)
    }

    pub(crate) fn search_in(
        &mut self,
        position: &Position,
        scope: &Scope,
        limits: Limits,
        monitor: &mut dyn Monitor<Point>,
    ) -> Report<Point> {
        let stone_limit = scope.stone_limit(position);
        if std::mem::replace(&mut self.stone_limit, stone_limit) != stone_limit {
            self.clear();
        }
        self.table.begin_search();
        self.prepare_histories(position);
        self.run(&self.table, position, scope, limits, monitor)
    }

    /// As [`Self::search_in`], with a `table` that other engines use meanwhile, under the same stone limit.
    pub(crate) fn search_sharing(
        &mut self,
        table: &Table,
        position: &Position,
        scope: &Scope,
        limits: Limits,
        monitor: &mut dyn Monitor<Point>,
    ) -> Report<Point> {
        table.begin_shared_search();
        self.prepare_histories(position);
        self.run(table, position, scope, limits, monitor)
    }

    fn prepare_histories(&mut self, position: &Position) {
        let game = (position.rule(), position.size());
        if self.learned_on.replace(game) != Some(game) {
            self.histories.clear();
        }
        self.histories.resize_with(self.threads, || Mutex::new(History::new()));
    }

    fn run(
        &self,
        table: &Table,
        position: &Position,
        scope: &Scope,
        limits: Limits,
        monitor: &mut dyn Monitor<Point>,
    ) -> Report<Point> {
        let stone_limit = scope.stone_limit(position);
        run_threads(self.threads, limits, monitor, |control| {
            let board = Board::new(position, self.isa);
            let mut history = self.histories[control.thread()].lock().unwrap_or_else(PoisonError::into_inner);
            Searcher::new(board, &self.network, table, &mut history, &self.params, control, stone_limit)
                .run(position, scope)
        })
    }
}
