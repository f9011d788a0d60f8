//! One thread's engine, and its search for a move.

use std::sync::{Arc, Mutex};

use super::journal::{Journal, Plan};
use super::tree::{Job, Outcome, Task, expected_work};
use crate::engine::{Limits, Monitor, Score, Table};
use crate::renju::search::Scope;
use crate::renju::{Color, Engine, Network, Point, Position};

/// A search has so many nodes for each unit of the work that hangs on it, within these bounds.
const NODES_PER_WORK: f32 = 250.0;
const LEAST_NODES: u64 = 2000;
const MOST_NODES: f32 = 1_000_000.0;
/// The solver's nodes where the search has found a win, which is often one by threats.
const FOUND_WIN_NODES: u64 = 5000;

pub(super) struct Worker<'a> {
    pub engine: Engine,
    /// All threads share it, since a short search lives on what the long one of an earlier move has left.
    pub table: &'a Table,
    pub network: &'a Arc<Network>,
    pub winner: Color,
    pub journal: &'a Mutex<Journal>,
    /// It may look at the tree and the journal, so neither may be locked when it is asked.
    pub should_stop: &'a dyn Fn() -> bool,
}

struct Stop<'a>(&'a dyn Fn() -> bool);

impl Monitor<Point> for Stop<'_> {
    fn should_stop(&mut self) -> bool {
        (self.0)()
    }
}

impl Worker<'_> {
    pub fn is_stopped(&self) -> bool {
        (self.should_stop)()
    }

    pub fn run(&mut self, job: &Job) -> Outcome {
        match &job.task {
            Task::Sweep(point) => Outcome::Swept(*point, self.sweep(&job.position, *point)),
            Task::Search { tried, stake } => {
                let plan = self.search(&job.position, tried, *stake);
                let is_won = plan.is_some_and(|(_, score)| Score(score).win_in().is_some());
                let win = is_won.then(|| self.solve(&job.position, FOUND_WIN_NODES)).flatten();
                win.map_or(Outcome::Searched(plan), Outcome::Proved)
            }
        }
    }

    /// The best move that has not been `tried`, unless all lose. The more work hangs on it, the longer the search.
    fn search(&mut self, position: &Position, tried: &[Point], stake: f32) -> Option<Plan> {
        let size = position.size();
        let symmetries = position.symmetries();
        let images = |&point: &Point| symmetries.iter().map(move |&symmetry| size.mirror(point, symmetry));
        let scope = Scope { blocked: tried.iter().flat_map(images).collect(), ..Scope::default() };
        let mut nodes = LEAST_NODES;
        loop {
            let limits = Limits { target_nodes: Some(nodes), ..Limits::default().nodes(3 * nodes) };
            let report =
                self.engine.search_sharing(self.table, position, &scope, limits, &mut Stop(self.should_stop));
            let (point, score) = report.best_move().zip(report.score())?;
            if score.loss_in().is_some() || scope.blocked.contains(&point) {
                return None;
            }
            let deserved = (expected_work(score).max(stake) * NODES_PER_WORK).min(MOST_NODES);
            if nodes as f32 >= deserved || score.win_in().is_some() || self.is_stopped() {
                return Some((point, score.points()));
            }
            nodes *= 3;
        }
    }
}
