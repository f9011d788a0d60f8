//! `stoneline solve` for one position.

use anyhow::ensure;

use super::Solve;
use crate::analysis::{Finding, Question, Silent};
use crate::book::{Stones, Writer};
use crate::cli::answer::solution_text;
use crate::cli::book::change;
use crate::cli::diagram::heading;
use crate::cli::output::{Usage, json_line, printable, say, warn};
use crate::record::{self, Format, GameRecord, Note};
use crate::store::{Kind, Output};

impl Solve {
    pub fn run(self) -> anyhow::Result<()> {
        let mut analyst = self.net.analyst(self.memory)?;
        if let Some(path) = &self.batch {
            return self.run_batch(&mut analyst, path);
        }
        ensure!(
            self.position.is_given(),
            Usage("give a position: moves, a file, --black or --red with --white, or --batch".into())
        );
        let input = self.position.path();
        let inputs = input.as_deref().into_iter().chain(self.net.path());
        let tree = self.tree.as_deref().map(|path| Output::new(path, Kind::Derived, inputs)).transpose()?;
        let subject = self.position.subject()?;
        let game = &subject.game;

        if let Some(path) = &self.book {
            Stones::of(game)?;
            Writer::open(path)?;
        }

        let request = self.request();
        let answer = analyst.ask(&subject, &Question::Solve(request.clone()), &self.effort(), &mut Silent);
        let answer = answer.inspect_err(|_| subject.notes.iter().for_each(|note| warn(note)))?;
        let Finding::Solve(solution) = &answer.finding else { unreachable!("it answers the question") };
        let text = solution_text(game, &request, solution);
        if self.json {
            say!("{}", json_line(&answer)?)?;
        } else {
            say!("{}", heading(game, answer.summary.rule_assumed))?;
            subject.notes.iter().try_for_each(|note| say!("Note: {}.", printable(note)))?;
            say!("{text}")?;
        }

        if let Some((path, proof)) = self.book.as_ref().zip(solution.tree.as_ref()) {
            change(path, |book| book.remember_proof(game, proof))?;
        }
        let Some(tree) = tree else { return Ok(()) };
        let mut record = GameRecord::of(game);
        match &solution.tree {
            Some(proof) => record.add_proof(record.end(), game.to_move(), proof),
            None => {
                record.add_note(record.end(), Note::Comment(text));
                let line: Vec<_> = solution.line.iter().map(|named| named.value).collect();
                record.add_line(record.end(), game.to_move(), &line);
            }
        }
        tree.write(&record::write(&record, Format::Sgf)?.bytes)
    }
}
