//! `stoneline analyze` for one position.

use super::Analyze;
use crate::cli::answer::{finding_text, marks, search_text, summary_text};
use crate::cli::diagram;
use crate::cli::output::{json_line, printable, say};
use crate::cli::watch::Live;

impl Analyze {
    pub fn run(self) -> anyhow::Result<()> {
        if let Some(path) = &self.batch {
            return self.run_batch(path);
        }
        let subject = self.position.subject()?;
        let game = &subject.game;
        let mut analyst = self.analyst()?;
        let show_position = |marks: &[_]| {
            let summary = summary_text(game, &subject.summary()).join("\n");
            say!("{}\n{}", diagram::draw(game, marks), printable(&summary))
        };
        // Only defences mark the board, so it can else be shown during the search.
        if !self.json && !self.defences {
            show_position(&[])?;
        }
        let answer =
            self.answer(&mut analyst, &subject, &mut Live::new(|search| search_text(game, search))?)?;
        if self.json {
            return say!("{}", json_line(&answer)?);
        }
        if self.defences {
            show_position(&marks(&answer))?;
        }
        say!("{}", printable(&finding_text(game, &answer).join("\n")))
    }
}
