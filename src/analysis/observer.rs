//! The progress of a request, and how it is stopped.

use serde::Serialize;

use super::Search;
use crate::engine::{Monitor, Report};
use crate::game::{Game, Move};

/// How far a request has come.
#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(untagged)]
#[non_exhaustive]
pub enum Progress<'a> {
    /// The lines of the last depth.
    Lines(&'a Search),
    /// The positions or replies that are done, of all.
    Steps {
        /// So many are done.
        done: usize,
        /// So many there are.
        total: usize,
    },
    /// How far a proof has come.
    Proof {
        /// The positions that it has visited.
        nodes: u64,
    },
    /// How far a whole proof has come.
    Lemmas {
        /// The lemmas that it has.
        lemmas: usize,
        /// The replies to its first move that still hold.
        open: usize,
        /// About so many moves are still to be worked through.
        #[serde(skip)]
        work: f32,
        /// Once it is whole, the lemmas that the checker has passed.
        #[serde(skip)]
        checked: Option<usize>,
    },
}

/// Watches a request, on the thread that made it.
pub trait Observer {
    /// Asked about once a millisecond. A search then ends with what it has, and a proof as unknown.
    fn should_stop(&mut self) -> bool {
        false
    }

    /// Called as the work goes on.
    fn progress(&mut self, _progress: Progress<'_>) {}
}

/// Lets a request run to its limits.
#[derive(Clone, Copy, Debug)]
pub struct Silent;

impl Observer for Silent {}

/// An observer as a search's monitor.
pub(super) struct Relay<'a> {
    observer: &'a mut dyn Observer,
    /// The game whose lines the observer is shown, if it is shown any.
    game: Option<&'a Game>,
}

impl<'a> Relay<'a> {
    /// The observer can only stop the search.
    pub fn quiet(observer: &'a mut dyn Observer) -> Self {
        Self { observer, game: None }
    }

    /// The observer also sees the lines, which start from `game`.
    pub fn showing(observer: &'a mut dyn Observer, game: &'a Game) -> Self {
        Self { observer, game: Some(game) }
    }
}

impl Monitor<Move> for Relay<'_> {
    fn should_stop(&mut self) -> bool {
        self.observer.should_stop()
    }

    fn progress(&mut self, report: &Report<Move>) {
        if let Some(game) = self.game {
            self.observer.progress(Progress::Lines(&Search::of(game, report)));
        }
    }
}

/// An observer as the callback of a solver, which passes its nodes and asks whether to stop.
pub(super) fn for_solver(observer: &mut dyn Observer) -> impl FnMut(u64) -> bool {
    |nodes| {
        observer.progress(Progress::Proof { nodes });
        observer.should_stop()
    }
}
