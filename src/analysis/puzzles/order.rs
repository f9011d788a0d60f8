//! A puzzle as a question and its result.

use serde::{Deserialize, Serialize};

use super::{Grade, PuzzleKind, PuzzleRequest};
use crate::analysis::error::ensure_within;
use crate::analysis::{Analyst, Error, Observer};
use crate::game::{Game, Move, Named, Side};
use crate::record::position::words_of;
use crate::renju::Method;

/// After so many tries, a kind of puzzle is taken not to exist on that board.
const TRIES: u64 = 2000;

/// Asks for a puzzle.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct PuzzleOrder {
    kind: Option<String>,
    least_moves: Option<usize>,
    most_moves: Option<usize>,
    seed: u64,
}

/// The answer to a [`PuzzleOrder`].
#[derive(Clone, Debug, Serialize)]
pub struct MadePuzzle {
    puzzle: Fields,
}

#[derive(Clone, Debug, Serialize)]
struct Fields {
    position: String,
    to_move: Named<Side>,
    kind: String,
    moves: usize,
    solution: Vec<Named<Move>>,
    threat: Vec<Named<Move>>,
    grade: Grade,
}

impl Analyst {
    pub(in crate::analysis) fn order_puzzle(
        &mut self,
        game: &Game,
        order: &PuzzleOrder,
        observer: &mut dyn Observer,
    ) -> Result<MadePuzzle, Error> {
        let setup = game.setup();
        let kind = match order.kind.as_deref() {
            None | Some("win") if setup.is_dosa() => PuzzleKind::Line,
            None | Some("win" | "vcf") => PuzzleKind::Five(Method::Vcf),
            Some("vct") => PuzzleKind::Five(Method::Vct),
            Some("hold") => PuzzleKind::Hold,
            Some(_) => return Err(Error::invalid("kind must be win, vcf, vct or hold")),
        };
        let least = ensure_within("least_moves", order.least_moves.unwrap_or(2), 1..=20)?;
        let most = ensure_within("most_moves", order.most_moves.unwrap_or(20.min(least + 1)), least..=20)?;
        let request = PuzzleRequest { seed: order.seed, ..PuzzleRequest::new(kind, least..=most) };
        for number in 0..TRIES {
            let Some(puzzle) = self.puzzle(setup, &request, number, observer)? else { continue };
            let game = &puzzle.game;
            let puzzle = Fields {
                position: words_of(game),
                to_move: game.named(game.to_move()),
                kind: kind.to_string(),
                moves: puzzle.moves,
                solution: game.all_named(&puzzle.solution),
                threat: game.all_named(&puzzle.threat),
                grade: puzzle.grade,
            };
            return Ok(MadePuzzle { puzzle });
        }
        Err(Error::no_answer("no such puzzle was found on this board"))
    }
}
