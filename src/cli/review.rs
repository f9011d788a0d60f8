//! `stoneline review`

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;
use serde::Serialize;

use super::answer::{losses_text, review_text};
use super::games::{Assumptions, Chosen, Selection};
use super::options::{BookOption, ThinkOptions};
use super::output::{json_line, printable, progress_bar, say_line, stream};
use super::watch::Steps;
use crate::analysis::{Analyst, Answer, Finding, LossSummary, Question, ReviewOptions, Subject};
use crate::record::{self, Format, ReadOptions};
use crate::store::{Draft, Kind, Output, Sources};
use crate::web;

const USUAL_TIME: Duration = Duration::from_millis(250);

/// Find where games were lost: win chances, blunders and missed forced wins
#[derive(Args)]
pub(super) struct ReviewGames {
    /// Records, saved games, match folders, or folders of records
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    assumptions: Assumptions,
    /// A move that gives up this much win chance is a blunder
    #[arg(long, value_name = "PERCENT", default_value_t = ReviewOptions::default().threshold)]
    threshold: u8,
    /// Write one page with the board, a graph and the variations
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Write the games with comments, better lines and proofs
    #[arg(long, value_name = "FILE")]
    sgf: Option<PathBuf>,
    #[command(flatten)]
    book: BookOption,
    /// Sum up why each player lost: by opening, colour, phase and cause
    #[arg(long, conflicts_with_all = ["html", "sgf", "threshold"])]
    summary: bool,
    /// Print each game's review, or the summary, as a line of JSON
    #[arg(long)]
    json: bool,
    #[command(flatten, next_help_heading = "The search for each move [default: 250ms]")]
    think: ThinkOptions,
}

/// What has been gathered for the files that are written.
struct Gathered {
    pages: Vec<web::ReviewedGame>,
    sgf: Option<Draft>,
    annotated: usize,
}

impl ReviewGames {
    pub fn run(self) -> anyhow::Result<()> {
        self.think.effort(USUAL_TIME).limits()?;
        let options = self.assumptions.read_options(self.selection.encoding);
        let sources = Sources::find(&self.files, &options)?;
        if self.summary {
            return self.sum_up(&sources, &options);
        }
        let inputs = || sources.paths.iter().map(PathBuf::as_path).chain(self.think.net.path());
        let output = |path: &Option<PathBuf>| {
            path.as_deref().map(|path| Output::new(path, Kind::Derived, inputs())).transpose()
        };
        let html = output(&self.html)?;
        let sgf = output(&self.sgf)?;
        html.iter().zip(&sgf).try_for_each(|(html, sgf)| html.ensure_apart(sgf))?;
        let mut analyst = self.book.given_to(self.think.analyst()?)?;
        let sgf = sgf.map(|sgf| sgf.begin()).transpose()?;
        let mut gathered = Gathered { pages: Vec::new(), sgf, annotated: 0 };
        let failures = self.selection.for_each(&sources, &options, |path, game| {
            self.review(&mut analyst, path, game, &mut gathered)
        })?;
        if let Some(html) = html.filter(|_| !gathered.pages.is_empty()) {
            html.write(web::review(&gathered.pages)?.as_bytes())?;
        }
        if let Some(sgf) = gathered.sgf.filter(|_| gathered.annotated > 0) {
            sgf.commit()?;
        }
        failures.ensure_none()
    }

    fn sum_up(&self, sources: &Sources, options: &ReadOptions) -> anyhow::Result<()> {
        let mut analyst = self.book.given_to(self.think.analyst()?)?;
        let effort = self.think.effort(USUAL_TIME);
        let mut summary = LossSummary::default();
        let failures = self.selection.for_each(sources, options, |path, game| {
            let name = format!("{}, game {}", path.display(), game.number);
            let counted = self.selection.filter.sides(&game.record);
            let subject = Subject::of_branch(game.record, game.last, None)?;
            let mut steps = Steps(progress_bar(0, 1).with_message(printable(&name)));
            Ok(summary.add(&subject, counted, &mut analyst, &effort, &mut steps)?)
        })?;
        stream(&if self.json { json_line(&summary)? } else { losses_text(&summary) })?;
        failures.ensure_none()
    }

    fn review(
        &self,
        analyst: &mut Analyst,
        path: &Path,
        game: Chosen,
        gathered: &mut Gathered,
    ) -> anyhow::Result<()> {
        let name = path.file_name().unwrap_or(path.as_os_str()).to_string_lossy();
        let number = game.number;
        let mut subject = Subject::of_branch(game.record, game.last, None)?;
        subject.notes.extend(self.selection.branches_caution(&subject.record));
        let question =
            Question::Review(ReviewOptions { threshold: self.threshold, ..ReviewOptions::default() });
        let mut steps = Steps(progress_bar(0, 1).with_message(printable(&name)));
        let answer = analyst.ask(&subject, &question, &self.think.effort(USUAL_TIME), &mut steps)?;
        drop(steps);
        let Finding::Review(report) = &answer.finding else { unreachable!("it answers the question") };
        let branches = subject.record.branches().count();
        let reviewed = |file: String| Reviewed { file, number, branches, answer: &answer };

        let text = if self.json {
            json_line(&reviewed(path.display().to_string()))?
        } else {
            review_text(&format!("{}, game {number}", path.display()), &answer.summary, report)
        };
        if self.html.is_some() || self.sgf.is_some() { say_line(&text) } else { stream(&text) }?;
        if self.html.is_some() {
            gathered.pages.push(web::ReviewedGame::new(&report.review, &reviewed(name.to_string()))?);
        }
        if let Some(sgf) = &mut gathered.sgf {
            let written = record::write(&report.review.annotated(&subject.record), Format::Sgf)?;
            super::convert::note_losses(Format::Sgf, &written.losses);
            sgf.add(&written.bytes)?;
            gathered.annotated += 1;
        }
        Ok(())
    }
}

/// A game's review, and where the game is.
#[derive(Serialize)]
struct Reviewed<'a> {
    file: String,
    number: u64,
    branches: usize,
    #[serde(flatten)]
    answer: &'a Answer,
}
