//! Judges an attempt at a puzzle. Only the solvers decide, so every ruling is proved.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use super::fouls::forbidden_points;
use super::{PuzzleKind, PuzzleRequest};
use crate::analysis::error::{ensure_unfinished, ensure_within};
use crate::analysis::win_finder::WinFinder;
use crate::analysis::{Analyst, Error, Observer, Words};
use crate::dosa::solve::horizon;
use crate::engine::Limits;
use crate::game::{Choices, Game, Move, Named};

/// The search that chooses among replies which the solver finds equally good.
const REPLY_NODES: u64 = 5000;

/// Asks about the last move of an attempt at a puzzle.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default)]
pub struct JudgeRequest {
    /// What the puzzle asks.
    pub kind: PuzzleKind,
    /// The moves that the win may take. A hold needs none, nor do forbidden points.
    pub moves: Option<usize>,
    /// Both sides' moves from the puzzle's position, up to the one that is judged. Or the points that are marked as forbidden.
    pub played: Words,
}

/// What a move does for a puzzle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum RulingVerdict {
    /// It wins in time against every defence, and the puzzle goes on.
    Right,
    /// It does not win in time, or does not hold, or the marks are not the forbidden points.
    Wrong,
    /// It wins and cannot be answered, or it holds, or the marks are the forbidden points.
    Solved,
}

/// The answer to a [`JudgeRequest`].
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Ruling {
    /// Right, wrong or solved.
    pub verdict: RulingVerdict,
    /// The longest defence to a right move, or the refutation of a wrong one that has not ended the game.
    pub reply: Option<Named<Move>>,
    /// After a move that does not hold: both sides' moves of the opponent's win, from `reply` on.
    pub line: Vec<Named<Move>>,
    /// The forbidden points that were not marked.
    pub missed: Vec<Named<Move>>,
    /// The marked points that are not forbidden.
    pub extra: Vec<Named<Move>>,
}

impl Ruling {
    fn new(verdict: RulingVerdict, reply: Option<Named<Move>>) -> Self {
        Self { verdict, reply, line: Vec::new(), missed: Vec::new(), extra: Vec::new() }
    }
}

impl Analyst {
    /// Judges the last move played in the puzzle at `start`. In renju, any win by fours or threats that
    /// fits the puzzle's moves is accepted, whichever of the two it names.
    ///
    /// # Errors
    /// If the moves are not an attempt at such a puzzle, or `limits` end the proof.
    pub fn judge_attempt(
        &mut self,
        start: &Game,
        request: &JudgeRequest,
        limits: Limits,
        observer: &mut dyn Observer,
    ) -> Result<Ruling, Error> {
        request.kind.ensure_fits(start.setup())?;
        ensure_unfinished(start)?;
        let allowed = match (request.kind, request.moves) {
            (PuzzleKind::Fouls, _) => return judge_marks(start, &request.played.moves(start, "played")?),
            (PuzzleKind::Hold, _) => 1,
            (_, Some(moves)) => ensure_within("moves", moves, 1..=PuzzleRequest::MAX_MOVES)?,
            (_, None) => return Err(Error::invalid("moves must say how many moves the win may take")),
        };
        let played = request.played.moves(start, "played")?;
        if played.len() % 2 == 0 {
            return Err(Error::invalid("played must end with a move of the side that solves the puzzle"));
        }
        let Some(left) = allowed.checked_sub(played.len().div_ceil(2)) else {
            return Err(Error::Invalid(format!("played has more moves than the puzzle's {allowed}")));
        };
        let mut game = start.clone();
        for next in played {
            game.play(next).map_err(|error| error.in_field("played"))?;
        }

        if let Some(ending) = game.ending() {
            let is_solved = match ending.winner() {
                Some(winner) => winner == start.to_move(),
                None => request.kind == PuzzleKind::Hold,
            };
            return Ok(Ruling::new(
                if is_solved { RulingVerdict::Solved } else { RulingVerdict::Wrong },
                None,
            ));
        }
        if request.kind == PuzzleKind::Hold {
            return judge_hold(&game, &mut WinFinder::new(self, limits, observer));
        }
        let mut defences = defences(&game);
        if defences.len() > 1 {
            // Most replies refute a slow move, and the one that is shown should make sense.
            let best =
                self.search(&game, &Choices::ALL, Limits::default().nodes(REPLY_NODES), observer).best_move();
            defences.sort_by_key(|&defence| Some(defence) != best);
        }
        judge_attack(&game, &defences, left, &mut WinFinder::new(self, limits, observer))
    }
}

fn judge_marks(game: &Game, marks: &[Move]) -> Result<Ruling, Error> {
    if marks.contains(&Move::Pass) {
        return Err(Error::invalid("played must list points, and a pass is none"));
    }
    let forbidden = forbidden_points(game);
    let mut missed = forbidden.clone();
    missed.retain(|point| !marks.contains(point));
    let mut extra = Vec::new();
    for &mark in marks {
        if !forbidden.contains(&mark) && !extra.contains(&mark) {
            extra.push(mark);
        }
    }
    let verdict =
        if missed.is_empty() && extra.is_empty() { RulingVerdict::Solved } else { RulingVerdict::Wrong };
    Ok(Ruling {
        missed: game.all_named(&missed),
        extra: game.all_named(&extra),
        ..Ruling::new(verdict, None)
    })
}

fn judge_hold(game: &Game, finder: &mut WinFinder) -> Result<Ruling, Error> {
    let within = game.dosa().map(|position| horizon(position.size()));
    Ok(match finder.any(game, within)? {
        Some(win) => {
            let reply = Some(win.line[0]);
            Ruling { line: win.line, ..Ruling::new(RulingVerdict::Wrong, reply) }
        }
        None => Ruling::new(RulingVerdict::Solved, None),
    })
}

/// The moves that put off the end. A renju win is counted up to the move that leaves none.
fn defences(game: &Game) -> Vec<Move> {
    let Some(position) = game.renju() else { return game.legal_moves() };
    let defender = position.to_move();
    let fives: Vec<_> = position.five_points(!defender).collect();
    let mut points = position.legal_moves();
    if points.is_empty() && fives.is_empty() {
        return vec![Move::Pass];
    }
    points
        .retain(|&point| fives.iter().all(|&five| five == point) || position.completes_five(point, defender));
    points.into_iter().map(Move::from).collect()
}

/// Whether the attacker, who has just moved, wins in `left` more moves after each of `defences`.
fn judge_attack(
    game: &Game,
    defences: &[Move],
    left: usize,
    finder: &mut WinFinder,
) -> Result<Ruling, Error> {
    let mut wins = Vec::new();
    for &defence in defences {
        let mut after = game.clone();
        let is_open = after.play(defence)?.is_none() && left > 0;
        let win = if is_open { finder.any(&after, Some(left))? } else { None };
        match win.and_then(|win| win.moves) {
            Some(moves) => wins.push((moves, defence, after)),
            None => return Ok(Ruling::new(RulingVerdict::Wrong, Some(game.named(defence)))),
        }
    }

    // A win that was found need not be the shortest, but it rules most defences out as the longest.
    wins.sort_by_key(|&(moves, ..)| Reverse(moves));
    let Some(&(_, mut longest, _)) = wins.first() else {
        return Ok(Ruling::new(RulingVerdict::Solved, None));
    };
    let mut most = 0;
    for (found, defence, after) in &wins {
        if *found <= most || wins.len() == 1 {
            break;
        }
        let moves = finder.fewest_moves(after, *found)?;
        if moves > most {
            most = moves;
            longest = *defence;
        }
    }
    Ok(Ruling::new(RulingVerdict::Right, Some(game.named(longest))))
}
