//! `stoneline solve --batch`

use std::collections::BTreeMap;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use serde::Serialize;

use super::Solve;
use crate::analysis::{
    Analyst, Answer, DefencesRequest, Finding, Question, Silent, Status, Subject, Verdict,
};
use crate::cli::answer::solution_text;
use crate::cli::output::{complain, json_line, printable, progress_bar, say, stream, warn};
use crate::game::{Move, Named, spaced};
use crate::record::puzzles::{self, Puzzle};
use crate::store;
use crate::text::one_line;

/// What came of a puzzle, in the order of the last line.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
enum Outcome {
    Win,
    Hold,
    None,
    Unknown,
}

impl std::fmt::Display for Outcome {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(formatter)
    }
}

#[derive(Serialize)]
struct Row {
    id: String,
    seconds: f64,
    #[serde(flatten)]
    hold: Option<Hold>,
    #[serde(flatten)]
    answer: Answer,
}

/// The result of a puzzle that asks which moves hold.
#[derive(Serialize)]
struct Hold {
    answer: Outcome,
    /// Nothing, if a limit was reached first.
    holding: Option<Vec<Named<Move>>>,
}

impl Solve {
    pub(super) fn run_batch(&self, analyst: &mut Analyst, path: &Path) -> anyhow::Result<()> {
        let name = || path.display().to_string();
        let setup = self.position.board.setup()?;
        self.effort().limits()?;
        let table = store::load_text(path, self.position.selection.encoding)?;
        table.doubt.inspect(|doubt| warn(&format!("{}: {doubt}", name())));
        let bar = progress_bar(0, table.text.lines().count().saturating_sub(1) as u64);
        let mut counts =
            BTreeMap::from([Outcome::Win, Outcome::None, Outcome::Unknown].map(|outcome| (outcome, 0)));
        let mut time = Duration::ZERO;
        let mut broken = 0;
        for row in bar.wrap_iter(puzzles::read(&table.text, &setup).with_context(name)?) {
            if row.as_ref().is_ok_and(|puzzle| !self.takes(puzzle)) {
                continue;
            }
            match row.map_err(anyhow::Error::from).and_then(|puzzle| self.solve_row(analyst, puzzle)) {
                Ok((outcome, elapsed, text)) => {
                    *counts.entry(outcome).or_default() += 1;
                    time += elapsed;
                    bar.suspend(|| stream(&text))?;
                }
                Err(error) => {
                    bar.suspend(|| complain(&error.context(name())));
                    broken += 1;
                }
            }
        }
        drop(bar);
        if !self.json {
            let counts: String =
                counts.iter().map(|(outcome, count)| format!("{count} {outcome}, ")).collect();
            say!("{counts}in {:.3} s", time.as_secs_f64())?;
        }
        ensure!(broken == 0, "{broken} of the puzzles could not be read or checked");
        Ok(())
    }

    /// --vcf and --vct leave out the puzzles of other kinds.
    fn takes(&self, puzzle: &Puzzle) -> bool {
        self.chosen_method()
            .is_none_or(|chosen| !puzzle.is_hold && puzzle.method.is_none_or(|own| own == chosen))
    }

    /// What came of `puzzle`, the time that it took, and the line to print.
    fn solve_row(
        &self,
        analyst: &mut Analyst,
        puzzle: Puzzle,
    ) -> anyhow::Result<(Outcome, Duration, String)> {
        let Puzzle { id, method, is_hold, game, states_rule } = puzzle;
        let mut subject = Subject::of_game(game);
        let game = &subject.game;
        subject.record.rule_assumed =
            !states_rule && self.position.board.rule.is_none() && !game.setup().is_dosa();
        if let Some(side) = self.position.stones.to_move {
            subject.give_move(side).with_context(|| id.clone())?;
        }
        let request = self.request(method);
        let question = if is_hold {
            Question::Defences(DefencesRequest::default())
        } else {
            Question::Solve(request.clone())
        };
        let start = Instant::now();
        let answer =
            analyst.ask(&subject, &question, &self.effort(), &mut Silent).with_context(|| id.clone())?;

        let game = &subject.game;
        let mut elapsed = start.elapsed();
        let mut hold = None;
        let (outcome, text) = match &answer.finding {
            Finding::Solve(solution) => {
                elapsed = solution.elapsed;
                let outcome = match solution.answer {
                    Verdict::Win => Outcome::Win,
                    Verdict::None => Outcome::None,
                    Verdict::Unknown => Outcome::Unknown,
                };
                (outcome, solution_text(game, &request, solution))
            }
            Finding::Defences(found) => {
                let holding =
                    found.with_status(Status::Unknown).is_empty().then(|| found.with_status(Status::Holding));
                let outcome = match holding.as_deref() {
                    None => Outcome::Unknown,
                    Some([]) => Outcome::None,
                    Some(_) => Outcome::Hold,
                };
                let text = format!("{outcome}: {}", spaced(holding.as_deref().unwrap_or_default()));
                hold = Some(Hold { answer: outcome, holding });
                (outcome, text)
            }
            _ => anyhow::bail!("{id}: the game is over"),
        };
        let line = if self.json {
            json_line(&Row { id, seconds: elapsed.as_secs_f64(), hold, answer })?
        } else {
            let board = game.notation().unwrap_or(game.setup().title());
            let assumed = if answer.summary.rule_assumed { " (assumed)" } else { "" };
            printable(&format!("{}\t{board}{assumed}, {} to move\t{text}", one_line(&id), game.mover_name()))
        };
        Ok((outcome, elapsed, line))
    }
}
