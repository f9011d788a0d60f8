//! The questions that an outside engine answers in place of the built-in one.

use serde::Serialize;

use crate::analysis::{Answer, Choice, Effort, Error, Finding, Observer, Question, Subject, Summary};
use crate::engine::{Level, MAX_THREADS, Score, value};
use crate::game::{Action, Game, Move, Named};

/// The longest forced result that a brain's message can name.
const MAX_PLIES: i32 = 255;

/// Another program's engine, which can only be asked for its next turn.
pub(crate) trait OutsideEngine: Send + Sync {
    fn name(&self) -> &str;

    /// Its move in `game`, which has not ended, and the last score that it reported.
    fn next_move(
        &self,
        game: &Game,
        effort: &Effort,
        observer: &mut dyn Observer,
    ) -> Result<(Move, Option<i32>), Error>;

    /// All of its turn, which is due under `game`'s opening rule.
    fn opening_turn(
        &self,
        game: &Game,
        effort: &Effort,
        observer: &mut dyn Observer,
    ) -> Result<Vec<Action>, Error>;
}

#[derive(Serialize)]
#[serde(untagged)]
pub(crate) enum OutsideAnswer {
    Usual(Box<Answer>),
    Lines(Box<OutsideLines>),
}

/// The result of `lines`. What a brain does not tell is null.
#[derive(Serialize)]
pub(crate) struct OutsideLines {
    #[serde(flatten)]
    summary: Summary,
    lines: [OutsideLine; 1],
    depth: (),
    nodes: (),
}

#[derive(Serialize)]
struct OutsideLine {
    #[serde(rename = "move")]
    first: Named<Move>,
    line: [Named<Move>; 1],
    chance: (),
    score: Option<i32>,
    win_in: Option<u32>,
    loss_in: Option<u32>,
}

pub(super) fn needs_built_in(what: &str) -> Error {
    Error::NoAnswer(format!(
        "{what} needs the built-in engine; an outside engine answers only plain `move` and `lines`"
    ))
}

/// Answers a `question` that searches.
pub(super) fn ask(
    engine: &dyn OutsideEngine,
    subject: &Subject,
    question: &Question,
    effort: &Effort,
    observer: &mut dyn Observer,
) -> Result<OutsideAnswer, Error> {
    let limits = effort.limits()?;
    if effort.threads.is_some_and(|threads| !(1..=MAX_THREADS).contains(&threads)) {
        return Err(Error::Invalid(format!("threads must be from 1 to {MAX_THREADS}")));
    }
    let effort = &Effort { time: limits.time, ..*effort };
    let game = &subject.game;
    let usual = |finding: Finding| OutsideAnswer::Usual(Box::new(Answer::new(subject, finding, None)));
    match question {
        Question::Move(request) if request.level != Level::FULL.number() => Err(needs_built_in("`level`")),
        Question::Move(_) => {
            let steps = match game.ending() {
                Some(ending) => return Err(Error::Over(ending)),
                None if game.due().is_some() => engine.opening_turn(game, effort, observer)?,
                None => vec![Action::Move(engine.next_move(game, effort, observer)?.0)],
            };
            Ok(usual(Finding::Move(Choice { steps: game.all_named(&steps), from_book: false })))
        }
        Question::Lines(request) if request.asked.is_some() => Err(needs_built_in("the field `move`")),
        Question::Lines(request) if !request.exclude.0.trim().is_empty() => Err(needs_built_in("`exclude`")),
        Question::Lines(_) if game.ending().is_some() => Ok(usual(Finding::Nothing {})),
        Question::Lines(_) => {
            let (mv, score) = engine.next_move(game, effort, observer)?;
            // Any other large number is only a score on the brain's own scale.
            let forced =
                score.filter(|score| (value::WIN - MAX_PLIES..=value::WIN).contains(&score.saturating_abs()));
            let line = OutsideLine {
                first: game.named(mv),
                line: [game.named(mv)],
                chance: (),
                score,
                win_in: forced.and_then(|score| Score(score).win_in()),
                loss_in: forced.and_then(|score| Score(score).loss_in()),
            };
            let lines = OutsideLines { summary: subject.summary(), lines: [line], depth: (), nodes: () };
            Ok(OutsideAnswer::Lines(Box::new(lines)))
        }
        _ => Err(needs_built_in("this op")),
    }
}
