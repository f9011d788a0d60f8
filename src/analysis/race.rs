//! DOSA: how the race stands, forced wins, and the moves that hold against them.

use std::time::Duration;

use crate::engine::Instant;

use super::{Analyst, Error, Observer, Progress, ensure_unfinished};
use crate::dosa;
use crate::dosa::solve::{self, Prover};
use crate::engine::{Budget, Exhausted, Limits};
use crate::game::{Game, Move, Side, Spot, spot_of_cell};

const DEFAULT_MEMORY: usize = 800 << 20;
/// The opponent's own wins, which would prove that there is none, are tried up to this many moves.
const LONGEST_LOSS: usize = 4;
/// For a look in passing, as in a review or a hint.
const GLANCE_NODES: u64 = 1_000_000;

/// A row or a column, counted from 0 at the top left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lane {
    /// With this `y`.
    Row(u32),
    /// With this `x`.
    Column(u32),
}

/// The line that one side is building in DOSA.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Project {
    /// Of the lines that it can complete, the nearest, with two moves added for each stone in the way.
    pub lane: Lane,
    /// The moves that it needs once no stone is in the way.
    pub moves: usize,
    /// The number of each stone that must still move, and the cell where it can end.
    pub steps: Vec<(usize, Spot)>,
    /// The number and the cell of each enemy stone on the line.
    pub blockers: Vec<(usize, Spot)>,
}

impl Project {
    /// Nothing if the game is not DOSA, or `side` can complete no line.
    pub fn of(game: &Game, side: Side) -> Option<Self> {
        let position = game.dosa()?;
        let (targets, moves) = position.best_line(side.into())?;
        let (x, y) = spot_of_cell(targets[0]);
        let lane = if targets[1].y() == targets[0].y() { Lane::Row(y) } else { Lane::Column(x) };
        let own = position.stones(side.into());
        let steps = (1..).zip(&targets).filter(|&(number, target)| own[number - 1] != *target);
        let blockers = (1..).zip(position.stones((!side).into())).filter(|(_, cell)| targets.contains(cell));
        let place = |(number, &cell): (usize, &dosa::Cell)| (number, spot_of_cell(cell));
        Some(Self { lane, moves, steps: steps.map(place).collect(), blockers: blockers.map(place).collect() })
    }
}

/// Asks for the shortest forced win of the side to move in DOSA.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct WinRequest {
    /// Its time and nodes count.
    pub limits: Limits,
    /// Only wins of at most this many moves.
    pub within: Option<usize>,
    /// Use the tables of the 3x3 and 4x4 boards.
    pub tables: bool,
    /// Check a win with the independent checker.
    pub verify: bool,
}

impl WinRequest {
    /// For a win of any length.
    pub fn new(limits: Limits) -> Self {
        Self { limits, within: None, tables: true, verify: false }
    }

    /// For the short wins that are found at once.
    pub(super) fn glance(game: &Game) -> Self {
        let within = Some(solve::horizon(game.setup().extent().0 as usize));
        Self { within, ..Self::new(Limits::default().nodes(GLANCE_NODES)) }
    }
}

/// What a search for a forced win found, in either game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Finding {
    /// Both sides' moves, against the longest defence.
    Win(Vec<Move>),
    /// Proved: there is no such win.
    None,
    /// A limit was reached first.
    Unknown,
}

/// The answer to a [`WinRequest`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct WinSearch {
    /// A win, none, or unknown.
    pub finding: Finding,
    /// No win has this many moves or fewer.
    pub ruled_out: usize,
    /// The positions visited.
    pub nodes: u64,
    /// Without the check.
    pub elapsed: Duration,
}

/// What the opponent would do in DOSA, and what stops it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Threat {
    /// Both sides' moves, if it were the opponent's turn.
    pub line: Vec<Move>,
    /// The moves after which no short win is left, unless there was no time to try them all.
    pub answers: Option<Vec<Move>>,
}

fn dosa_position(game: &Game) -> Result<&dosa::Position, Error> {
    ensure_unfinished(game)?;
    game.dosa().ok_or_else(|| Error::Request("this is a question for DOSA".into()))
}

fn as_moves(moves: Vec<dosa::Move>) -> Vec<Move> {
    moves.into_iter().map(Move::from).collect()
}

/// The moves of the shortest win, if there is one of at most `most`.
fn deepen(prover: &mut Prover, most: usize, ruled_out: &mut usize) -> Result<Option<usize>, Exhausted> {
    if prover.is_known_to_fail() {
        return Ok(None);
    }
    for moves in 1..=most.min(prover.moves_left()) {
        if moves > Prover::LONGEST {
            return Err(Exhausted);
        }
        if prover.wins_in(moves)? {
            return Ok(Some(moves));
        }
        *ruled_out = moves;
        if moves <= LONGEST_LOSS && moves < most && prover.loses_in(moves)? {
            break;
        }
    }
    Ok(None)
}

impl Analyst {
    fn with_prover<T>(
        &self,
        position: &dosa::Position,
        request: &WinRequest,
        observer: &mut dyn Observer,
        work: impl FnOnce(&mut Prover) -> T,
    ) -> T {
        let mut should_stop = |nodes: u64| {
            observer.progress(Progress::Nodes(nodes));
            observer.should_stop()
        };
        let budget = Budget::new(request.limits.time, request.limits.nodes, &mut should_stop);
        work(&mut Prover::new(position, budget, self.memory.unwrap_or(DEFAULT_MEMORY), request.tables))
    }

    /// Looks for the shortest win that the game's repetitions and move limit allow.
    ///
    /// # Errors
    /// If the game is over or is not DOSA, or a win cannot be checked or fails its check.
    pub fn shortest_win(
        &self,
        game: &Game,
        request: &WinRequest,
        observer: &mut dyn Observer,
    ) -> Result<WinSearch, Error> {
        let position = dosa_position(game)?;
        let start = Instant::now();
        self.with_prover(position, request, observer, |prover| {
            let mut ruled_out = 0;
            let found = deepen(prover, request.within.unwrap_or(usize::MAX), &mut ruled_out);
            prover.budget.lift_limits();
            let finding = match found {
                Ok(Some(moves)) => {
                    prover.line(moves).map_or(Finding::Unknown, |line| Finding::Win(as_moves(line)))
                }
                Ok(None) => Finding::None,
                Err(Exhausted) => Finding::Unknown,
            };
            let search =
                WinSearch { finding, ruled_out, nodes: prover.budget.nodes(), elapsed: start.elapsed() };
            if request.verify && matches!(search.finding, Finding::Win(_)) {
                let too_large =
                    |_| Error::Request("there is a win, but its proof does not fit in the memory".into());
                let strategy = prover.strategy(ruled_out + 1).map_err(too_large)?;
                solve::check(position, &strategy, ruled_out + 1)
                    .map_err(|flaw| Error::Request(format!("the proof fails its check: {flaw}")))?;
            }
            Ok(search)
        })
    }

    /// The DOSA moves that leave the opponent no win within the request's moves, or if it names none,
    /// no short win. Nothing, if a limit was reached first.
    ///
    /// # Errors
    /// If the game is over or is not DOSA.
    pub fn holding_moves(
        &self,
        game: &Game,
        request: &WinRequest,
        observer: &mut dyn Observer,
    ) -> Result<Option<Vec<Move>>, Error> {
        let position = dosa_position(game)?;
        let within = request.within.unwrap_or(solve::horizon(position.size()));
        let holding =
            self.with_prover(position, request, observer, |prover| prover.holding_moves(within, usize::MAX));
        Ok(holding.ok().map(as_moves))
    }

    /// The short forced win that the side to move has in DOSA, if one is found at once.
    pub fn short_win(&self, game: &Game, observer: &mut dyn Observer) -> Option<Vec<Move>> {
        match self.shortest_win(game, &WinRequest::glance(game), observer).ok()?.finding {
            Finding::Win(line) => Some(line),
            Finding::None | Finding::Unknown => None,
        }
    }

    /// The short forced win that the opponent would have in DOSA, if it could move again.
    pub fn threat(&self, game: &Game, observer: &mut dyn Observer) -> Option<Threat> {
        let position = dosa_position(game).ok()?.after_null_move()?;
        let passed = Game::from_position(crate::game::Position::Dosa(position), game.setup().limit);
        let line = self.short_win(&passed, observer)?;
        Some(Threat { line, answers: self.holding_moves(game, &WinRequest::glance(game), observer).ok()? })
    }
}
