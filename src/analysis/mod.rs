//! Questions about games, and their answers: lines, a move, defences, proofs, reviews and play.
//!
//! An [`Analyst`] takes a typed request, whose [`Limits`] bound its time and nodes. An [`Observer`]
//! sees the progress and can stop it. Nothing here touches a file or a terminal.
//!
//! ```
//! use stoneline::Limits;
//! use stoneline::analysis::{Analyst, ReviewRequest, Silent};
//!
//! let games = stoneline::record::read(b"h8 c3 i8 d3 j8 o15 a15 e3 a13 f3 g3 b3")?;
//! let request = ReviewRequest::new(Limits::default().nodes(5000));
//! let review = Analyst::new().review(&games[0], &request, &mut Silent)?;
//! assert_eq!(review.losing_move, Some(9));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod defences;
mod hint;
pub(crate) mod known;
mod lines;
mod opening;
mod proof;
mod puzzles;
mod race;
mod review;
mod session;

use std::sync::Arc;

pub use crate::game::opener::{Advice, Balanced, Fourth};
pub use defences::{Defences, DefencesRequest};
pub use hint::{Hint, Reason};
pub use lines::{Asked, ChoiceRequest, Lines, LinesRequest};
pub use opening::{BalanceRequest, OpeningRequest, Preparation};
pub use proof::{ProofRequest, Solution};
pub use puzzles::{Grade, Puzzle, PuzzleKind, PuzzleRequest};
pub use race::{Finding, Lane, Project, Threat, WinRequest, WinSearch};
pub use review::{AllowedWin, Freedom, Judgement, MissedWin, Review, ReviewRequest, Tilt};
pub use session::{Concession, Seat, Session};

use crate::engine::{Limits, Monitor, Report};
use crate::game::{Choices, Ending, Game, Move, Player};
use crate::renju::Network;
use crate::{game, record, renju};

const DEFAULT_TABLE_BYTES: usize = 64 << 20;
/// With so much room, an entry is hardly ever replaced.
const TABLE_BYTES_PER_NODE: u64 = 256;

/// Why a request has no answer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The game has ended, so there is nothing to search.
    #[error("the game is over: {0}")]
    Over(Ending),
    /// The observer stopped a request that has no partial answer.
    #[error("it was stopped")]
    Stopped,
    /// The request does not fit the game, for the given reason.
    #[error("{0}")]
    Request(String),
    /// A move or a set-up was refused.
    #[error(transparent)]
    Game(#[from] game::Error),
    /// The record cannot be played out.
    #[error(transparent)]
    Record(#[from] record::Error),
}

impl From<renju::Error> for Error {
    fn from(error: renju::Error) -> Self {
        Self::Game(error.into())
    }
}

/// How far a request has come.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Progress<'a> {
    /// The lines of the last depth.
    Lines(&'a Report<Move>),
    /// The positions or replies that are done, of all.
    Steps {
        /// So many are done.
        done: usize,
        /// So many there are.
        total: usize,
    },
    /// The positions that a proof has visited.
    Nodes(u64),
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
struct Relay<'a> {
    observer: &'a mut dyn Observer,
    shows_lines: bool,
}

impl Monitor<Move> for Relay<'_> {
    fn should_stop(&mut self) -> bool {
        self.observer.should_stop()
    }

    fn progress(&mut self, report: &Report<Move>) {
        if self.shows_lines {
            self.observer.progress(Progress::Lines(report));
        }
    }
}

/// The engines and the solvers of both games, with what they remember from one request to the next.
pub struct Analyst {
    player: Player,
    network: Arc<Network>,
    threads: usize,
    memory: Option<usize>,
    /// Unless `memory` is set.
    usual_table: usize,
    book: Option<Arc<dyn known::Lookup>>,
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
            usual_table: DEFAULT_TABLE_BYTES,
            book: None,
        };
        analyst.configure();
        analyst
    }

    /// Sets the threads of a search, from 1 to [`MAX_THREADS`](crate::MAX_THREADS). A proof has one.
    pub fn set_threads(&mut self, threads: usize) {
        self.threads = threads;
        self.configure();
    }

    /// Gives the table of a search, and those of a proof, about `bytes` each.
    pub fn set_memory(&mut self, bytes: usize) {
        self.memory = Some(bytes);
        self.configure();
    }

    fn configure(&mut self) {
        self.player.configure(self.threads, self.memory.unwrap_or(self.usual_table));
    }

    /// Without a clock a result can be the same every time, so then nothing earlier may count. A small
    /// search gets a small table, which is quick to empty.
    pub(crate) fn get_ready_for(&mut self, limits: Limits) {
        let needed = limits.nodes.map(|nodes| {
            nodes.saturating_mul(TABLE_BYTES_PER_NODE).clamp(1 << 20, DEFAULT_TABLE_BYTES as u64)
        });
        self.usual_table = needed.map_or(DEFAULT_TABLE_BYTES, |bytes| (bytes as usize).next_power_of_two());
        self.configure();
        if limits.time.is_none() {
            self.clear();
        }
    }

    /// Forgets all earlier requests.
    pub fn clear(&mut self) {
        self.player.clear();
    }

    /// A search whose lines the observer does not see.
    fn search(
        &mut self,
        game: &Game,
        choices: &Choices,
        limits: Limits,
        observer: &mut dyn Observer,
    ) -> Report<Move> {
        self.player.search(game, choices, limits, &mut Relay { observer, shows_lines: false })
    }
}

fn ensure_unfinished(game: &Game) -> Result<(), Error> {
    game.ending().map_or(Ok(()), |ending| Err(Error::Over(ending)))
}
