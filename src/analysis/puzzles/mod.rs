//! Problems whose first move is proved to be the only one.

mod dosa;
mod order;
mod renju;

pub use order::{MadePuzzle, PuzzleOrder};

use std::fmt;
use std::ops::RangeInclusive;

use super::{Analyst, Error, Observer, ReviewRequest};
use crate::engine::{Limits, random};
use crate::game::{Game, Move, Setup};
use crate::record::GameRecord;
use crate::renju::Method;

/// The search for each move of a game in which missed wins are looked for.
const REVIEW_NODES: u64 = 20_000;

/// What a puzzle asks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PuzzleKind {
    /// Complete a DOSA line in so many moves.
    Line,
    /// Win at renju or gomoku by this method in so many moves.
    Five(Method),
    /// Find the only move that stops the opponent's forced win.
    Hold,
}

impl fmt::Display for PuzzleKind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Line => "win",
            Self::Five(Method::Vcf) => "vcf",
            Self::Five(Method::Vct) => "vct",
            Self::Hold => "hold",
        })
    }
}

/// Asks for puzzles of one kind.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PuzzleRequest {
    /// What they ask.
    pub kind: PuzzleKind,
    /// The moves of the win: the solver's own, or the one that it must stop.
    pub moves: RangeInclusive<usize>,
    /// With a puzzle's number, it decides the puzzle.
    pub seed: u64,
}

impl PuzzleRequest {
    /// With seed 0.
    pub fn new(kind: PuzzleKind, moves: RangeInclusive<usize>) -> Self {
        Self { kind, moves, seed: 0 }
    }
}

/// From 1 to 5. It grows with the length of the win, and if the first move is not the obvious kind.
pub type Grade = u8;

/// A position with its one solution, which has passed the independent checker.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Puzzle {
    /// The solver is to move.
    pub game: Game,
    /// What it asks.
    pub kind: PuzzleKind,
    /// The moves of the win: the solver's own, or the one that it must stop.
    pub moves: usize,
    /// Both sides' moves; or the move that holds.
    pub solution: Vec<Move>,
    /// The opponent's win that must be stopped, if one must.
    pub threat: Vec<Move>,
    /// How hard it is likely to be.
    pub grade: Grade,
}

fn grade(moves: usize, is_quiet: bool) -> Grade {
    let by_length = match moves {
        ..=2 => 1,
        3 => 2,
        4..=5 => 3,
        _ => 4,
    };
    by_length + Grade::from(is_quiet)
}

fn ensure_fits(kind: PuzzleKind, setup: &Setup) -> Result<(), Error> {
    let refusal = match (kind, setup.rule_and_size()) {
        (PuzzleKind::Five(_), None) => "VCF and VCT are for renju and gomoku",
        (PuzzleKind::Line, Some(_)) => "a renju or gomoku puzzle is won by VCF or VCT",
        (_, Some((rule, _))) if rule.is_caro() => "the solver does not know the caro rules",
        _ => return Ok(()),
    };
    Err(Error::no_answer(refusal))
}

impl Analyst {
    /// The puzzle with this `number`, unless the work that one number gets finds none. DOSA's come
    /// from random positions near a line, and renju's from self-play.
    ///
    /// # Errors
    /// If the kind does not fit the game, a proof fails its check, or the observer stops the work.
    pub fn puzzle(
        &mut self,
        setup: &Setup,
        request: &PuzzleRequest,
        number: u64,
        observer: &mut dyn Observer,
    ) -> Result<Option<Puzzle>, Error> {
        ensure_fits(request.kind, setup)?;
        let random = &mut random(request.seed, number);
        let puzzle = match setup.is_dosa() {
            true => self.made_dosa_puzzle(setup.extent().0 as usize, request, random, observer),
            false => self.played_renju_puzzle(setup, request, random, observer),
        };
        if observer.should_stop() { Err(Error::Stopped) } else { puzzle }
    }

    /// A puzzle for each win, or only defence, that was missed in `record`, with the number of the move that missed it.
    /// Where a win can start in several ways, the puzzle is the first position along it with only one.
    ///
    /// # Errors
    /// If the kind does not fit the game, or the record cannot be reviewed.
    pub fn missed_puzzles(
        &mut self,
        record: &GameRecord,
        requests: &[PuzzleRequest],
        observer: &mut dyn Observer,
    ) -> Result<Vec<(usize, Puzzle)>, Error> {
        requests.iter().try_for_each(|request| ensure_fits(request.kind, &record.setup))?;
        let review =
            self.review(record, &ReviewRequest::new(Limits::default().nodes(REVIEW_NODES)), observer)?;
        let mut puzzles = Vec::new();
        for (judged, before) in review.moves.iter().zip(&review.games) {
            for request in requests {
                let line = match request.kind {
                    PuzzleKind::Hold => {
                        (judged.blunder && judged.score.loss_in().is_some()).then_some(&[][..])
                    }
                    _ => judged.missed_win.as_ref().map(|win| &win.line[..]),
                };
                let Some(line) = line else { continue };
                if let Some(puzzle) = self.puzzle_along(before.clone(), line, request, observer)? {
                    puzzles.push((judged.number, puzzle));
                    break;
                }
            }
        }
        Ok(puzzles)
    }

    /// The first puzzle that the side to move meets along `line`.
    fn puzzle_along(
        &mut self,
        mut game: Game,
        line: &[Move],
        request: &PuzzleRequest,
        observer: &mut dyn Observer,
    ) -> Result<Option<Puzzle>, Error> {
        let mut pairs = line.chunks_exact(2);
        loop {
            let puzzle = self.puzzle_at(&game, request, observer)?;
            if puzzle.is_some()
                || !pairs.next().is_some_and(|pair| pair.iter().all(|&turn| game.play(turn) == Ok(None)))
            {
                return Ok(puzzle);
            }
        }
    }

    /// The position without its history, if it is such a puzzle as `request` asks for.
    fn puzzle_at(
        &mut self,
        game: &Game,
        request: &PuzzleRequest,
        observer: &mut dyn Observer,
    ) -> Result<Option<Puzzle>, Error> {
        match game.dosa() {
            Some(position) => self.dosa_puzzle(position, request, observer),
            None => self.renju_puzzle(game, request, observer),
        }
    }
}
