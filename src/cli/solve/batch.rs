//! `stoneline solve --batch`

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Instant;

use anyhow::{Context, anyhow, ensure};
use serde::Serialize;

use super::Solve;
use crate::analysis::{
    Analyst, Finding, Puzzle, PuzzleAnswer, PuzzleKind, PuzzleOutcome, PuzzleRow, PuzzleTable, Silent,
    Subject,
};
use crate::cli::answer::solution_text;
use crate::cli::output::{Usage, complain, json_line, progress_bar, say, stream, warn};
use crate::game::spaced;
use crate::store;

/// A puzzle's result, as a line of JSON.
#[derive(Serialize)]
struct Solved {
    id: String,
    seconds: f64,
    #[serde(flatten)]
    result: PuzzleAnswer,
}

impl Solve {
    pub(super) fn run_batch(&self, analyst: &mut Analyst, path: &Path) -> anyhow::Result<()> {
        let name = || path.display().to_string();
        let setup = self.position.board.setup()?;
        self.effort().limits()?;
        ensure!(!self.position.selection.chooses(), Usage("a table has no games to choose from".into()));
        let file = store::load_text(path, self.position.selection.encoding)?;
        let note = |text: &str| warn(&format!("{}: {text}", name()));
        file.doubt.inspect(|doubt| note(&doubt.to_string()));
        let table = PuzzleTable::read(&file.text, &setup).map_err(anyhow::Error::msg).with_context(name)?;
        for text in &table.notes {
            note(text);
        }

        let bar = progress_bar(0, file.text.lines().count().saturating_sub(1) as u64);
        let always_counted = [PuzzleOutcome::Win, PuzzleOutcome::None, PuzzleOutcome::Unknown];
        let mut counts = BTreeMap::from(always_counted.map(|outcome| (outcome, 0)));
        let mut seconds = 0.0;
        let mut broken = 0;
        for row in bar.wrap_iter(table) {
            let solved = match row {
                PuzzleRow::Skipped(text) => {
                    bar.suspend(|| note(&text));
                    continue;
                }
                PuzzleRow::Broken(cause) => Err(anyhow!(cause)),
                PuzzleRow::Puzzle { puzzle, .. } if !self.takes(puzzle.kind) => continue,
                PuzzleRow::Puzzle { id, puzzle, states_rule } => {
                    self.solve_row(analyst, &id, *puzzle, states_rule).context(id)
                }
            };
            match solved {
                Ok((solved, text)) => {
                    *counts.entry(solved.result.outcome).or_default() += 1;
                    seconds += solved.seconds;
                    let line = if self.json { json_line(&solved)? } else { text };
                    bar.suspend(|| stream(line.trim_end_matches('\n')))?;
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
            say!("{counts}in {seconds:.3} s")?;
        }
        ensure!(broken == 0, "{broken} of the puzzles could not be read or checked");
        Ok(())
    }

    /// --vcf and --vct leave out the puzzles of other kinds.
    fn takes(&self, kind: PuzzleKind) -> bool {
        self.chosen_method().is_none_or(|chosen| kind == PuzzleKind::Win || kind.method() == Some(chosen))
    }

    /// The result of `puzzle`, and the same as a line of text.
    fn solve_row(
        &self,
        analyst: &mut Analyst,
        id: &str,
        puzzle: Puzzle,
        states_rule: bool,
    ) -> anyhow::Result<(Solved, String)> {
        let mut subject = Subject::of_game(puzzle.game);
        subject.record.rule_assumed = !states_rule && self.position.board.rule.is_none();
        if let Some(side) = self.position.stones.to_move {
            subject.give_move(side)?;
        }
        let request = self.request();
        let start = Instant::now();
        let result = analyst.solve_puzzle(&subject, puzzle.kind, &request, &self.effort(), &mut Silent)?;

        let game = &subject.game;
        let (elapsed, text) = if let Finding::Solve(solution) = &result.answer.finding {
            (solution.elapsed, solution_text(game, &request, solution))
        } else {
            let holding = result.hold.as_ref().and_then(|hold| hold.holding.as_deref());
            let forbidden = result.fouls.as_ref().map(|fouls| &fouls.points[..]);
            (
                start.elapsed(),
                format!("{}: {}", result.outcome, spaced(holding.or(forbidden).unwrap_or_default())),
            )
        };
        let board = game.notation().unwrap_or(game.setup().title());
        let assumed = if subject.record.rule_assumed { " (assumed)" } else { "" };
        let line =
            PuzzleTable::line(&[id, &format!("{board}{assumed}, {} to move", game.mover_name()), &text]);
        Ok((Solved { id: id.to_owned(), seconds: elapsed.as_secs_f64(), result }, line))
    }
}
