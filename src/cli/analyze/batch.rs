//! `stoneline analyze --batch`

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::ensure;
use serde::Serialize;

use super::Analyze;
use crate::analysis::{Analyst, Silent};
use crate::cli::answer::{finding_text, summary_text};
use crate::cli::output::{json_line, printable, stream, warn};
use crate::{jobs, store};

/// What stands in JSON for a line that has no answer.
#[derive(Serialize)]
struct Failure {
    line: usize,
    error: String,
}

impl Analyze {
    /// The text or the JSON for one position.
    fn result(&self, analyst: &mut Analyst, line: &str) -> anyhow::Result<String> {
        let subject = self.position.typed(line)?;
        analyst.clear();
        let answer = self.answer(analyst, &subject, &mut Silent)?;
        if self.json {
            return json_line(&answer);
        }
        let text =
            [summary_text(&subject.game, &answer.summary), finding_text(&subject.game, &answer)].concat();
        Ok(format!("{line}\n{}\n", text.join("\n")))
    }

    pub(super) fn run_batch(&self, path: &Path) -> anyhow::Result<()> {
        let file = store::load_text(path, self.position.selection.encoding)?;
        file.doubt.iter().for_each(|doubt| warn(&format!("{}: {doubt}", path.display())));
        self.analyst()?;
        let lines = (1..).zip(file.text.lines().map(str::trim));
        let lines =
            lines.filter(|(_, line)| !line.is_empty() && !line.starts_with("# ") && *line != "#").enumerate();
        let worker = || {
            let mut analyst = self.analyst();
            move |(place, (number, line)): (usize, (usize, &str))| {
                let result = analyst
                    .as_mut()
                    .map_err(|error| anyhow::anyhow!("{error:#}"))
                    .and_then(|analyst| self.result(analyst, line));
                (place, (number, result))
            }
        };
        let mut early = BTreeMap::new();
        let (mut printed, mut failures) = (0, 0);
        jobs::run(self.jobs.unwrap_or(1), lines, worker, |(place, result)| {
            early.insert(place, result);
            while let Some((number, result)) = early.remove(&printed) {
                printed += 1;
                failures += usize::from(result.is_err());
                stream(&match result {
                    Ok(text) => printable(&text),
                    Err(error) if self.json => {
                        json_line(&Failure { line: number, error: format!("{error:#}") })?
                    }
                    Err(error) => printable(&format!("line {number}: error: {error:#}\n")),
                })?;
            }
            Ok(())
        })?;
        ensure!(failures == 0, "{failures} of the {printed} positions failed");
        Ok(())
    }
}
