//! Solves a puzzle that somebody else has set.

use std::fmt;

use serde::Serialize;

use super::PuzzleKind;
use super::fouls::forbidden_points;
use crate::analysis::error::ensure_unfinished;
use crate::analysis::{
    Analyst, Answer, DefencesRequest, Effort, Error, Finding, Observer, Question, SolveRequest, Status,
    Subject, Verdict,
};
use crate::game::{Move, Named};

/// What came of a puzzle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum PuzzleOutcome {
    /// The win was found.
    Win,
    /// Every move is settled, and at least one holds.
    Hold,
    /// Black has forbidden points.
    Fouls,
    /// It is proved that the puzzle has no solution.
    None,
    /// A limit was reached first.
    Unknown,
}

impl fmt::Display for PuzzleOutcome {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(formatter)
    }
}

/// The result of a puzzle that asks which moves hold.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Holding {
    /// Whether any does.
    pub answer: PuzzleOutcome,
    /// Nothing, if a limit was reached first.
    pub holding: Option<Vec<Named<Move>>>,
}

/// The result of a puzzle that asks for the forbidden points.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ForbiddenPoints {
    /// Whether there are any.
    pub answer: PuzzleOutcome,
    /// Row by row from the top.
    pub points: Vec<Named<Move>>,
}

/// The result of `solve` for a win, that of `defences` for a hold, and that of `position` for fouls.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct PuzzleAnswer {
    /// What came of it. In JSON it is the `answer` of one of the other parts.
    #[serde(skip)]
    pub outcome: PuzzleOutcome,
    /// Only for a hold.
    #[serde(flatten)]
    pub hold: Option<Holding>,
    /// Only for fouls.
    #[serde(flatten)]
    pub fouls: Option<ForbiddenPoints>,
    /// The whole result.
    #[serde(flatten)]
    pub answer: Answer,
}

impl Analyst {
    /// Answers a puzzle of this `kind` in `subject`'s position. A win is looked for as `request` says.
    ///
    /// # Errors
    /// If the game is over, or the question cannot be asked in it.
    pub fn solve_puzzle(
        &mut self,
        subject: &Subject,
        kind: PuzzleKind,
        request: &SolveRequest,
        effort: &Effort,
        observer: &mut dyn Observer,
    ) -> Result<PuzzleAnswer, Error> {
        ensure_unfinished(&subject.game)?;
        let question = match kind {
            PuzzleKind::Hold => Question::Defences(DefencesRequest::default()),
            PuzzleKind::Fouls => {
                kind.ensure_fits(subject.game.setup())?;
                Question::Position
            }
            _ => {
                Question::Solve(SolveRequest { method: kind.method().unwrap_or(request.method), ..*request })
            }
        };
        let answer = self.ask(subject, &question, effort, observer)?;
        let mut hold = None;
        let mut fouls = None;
        let outcome = match &answer.finding {
            Finding::Solve(solution) => match solution.answer {
                Verdict::Win => PuzzleOutcome::Win,
                Verdict::None => PuzzleOutcome::None,
                Verdict::Unknown => PuzzleOutcome::Unknown,
            },
            Finding::Defences(found) => {
                let is_settled = found.with_status(Status::Unknown).is_empty();
                let holding = is_settled.then(|| found.with_status(Status::Holding));
                let outcome = match holding.as_deref() {
                    None => PuzzleOutcome::Unknown,
                    Some([]) => PuzzleOutcome::None,
                    Some(_) => PuzzleOutcome::Hold,
                };
                hold = Some(Holding { answer: outcome, holding });
                outcome
            }
            Finding::Position(_) => {
                let points = subject.game.all_named(&forbidden_points(&subject.game));
                let outcome = if points.is_empty() { PuzzleOutcome::None } else { PuzzleOutcome::Fouls };
                fouls = Some(ForbiddenPoints { answer: outcome, points });
                outcome
            }
            _ => unreachable!("it answers the question"),
        };
        Ok(PuzzleAnswer { outcome, hold, fouls, answer })
    }
}
