//! `stoneline review`

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, ensure};
use clap::Args;
use serde_json::{Value, json};

use super::games::{Assumptions, Chosen, Selection};
use super::options::{BookOption, ThinkOptions, count};
use super::output::{Closed, complain, json_line, printable, progress_bar, say_line, stream};
use super::watch::Steps;
use crate::analysis::{Analyst, Review, ReviewRequest};
use crate::api::results;
use crate::record::{self, Format};
use crate::store::{Draft, GameFile, Kind, Output};
use crate::text::one_line;
use crate::web;

const DEFAULT_TIME: Duration = Duration::from_millis(250);

/// Find where games were lost: win chances, blunders and missed forced wins
#[derive(Args)]
pub(super) struct ReviewGames {
    /// Records, saved games or match folders
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    assumptions: Assumptions,
    /// A move that gives up this much win chance is a blunder
    #[arg(long, value_name = "PERCENT", default_value_t = 20, value_parser = count::<u8>(100))]
    threshold: u8,
    /// Write one page with the board, a graph and the variations
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Write the games with comments, better lines and proofs
    #[arg(long, value_name = "FILE")]
    sgf: Option<PathBuf>,
    #[command(flatten)]
    book: BookOption,
    /// Print each game's review as a line of JSON
    #[arg(long)]
    json: bool,
    #[command(flatten, next_help_heading = "The search for each move [default: 250ms]")]
    think: ThinkOptions,
}

/// What has been gathered for the files.
struct Results {
    pages: Vec<Value>,
    sgf: Option<Draft>,
    annotated: usize,
    failures: usize,
}

impl ReviewGames {
    pub fn run(self) -> anyhow::Result<()> {
        let inputs = || self.files.iter().map(PathBuf::as_path).chain(self.think.net.path());
        let output = |path: &Option<PathBuf>| {
            path.as_deref().map(|path| Output::new(path, Kind::Derived, inputs())).transpose()
        };
        let html = output(&self.html)?;
        let sgf = output(&self.sgf)?;
        html.iter().zip(&sgf).try_for_each(|(html, sgf)| html.ensure_apart(sgf))?;
        let mut analyst = self.book.given_to(self.think.analyst()?)?;
        let mut results = Results {
            pages: Vec::new(),
            sgf: sgf.map(|sgf| sgf.begin()).transpose()?,
            annotated: 0,
            failures: 0,
        };
        for path in &self.files {
            let reviewed = self.review_file(&mut analyst, path, &mut results);
            results.note_failure(reviewed)?;
        }
        if let Some(html) = html.filter(|_| !results.pages.is_empty()) {
            html.write(web::review(&results.pages)?.as_bytes())?;
        }
        if let Some(sgf) = results.sgf.filter(|_| results.annotated > 0) {
            sgf.commit()?;
        }
        ensure!(results.failures == 0, "{} of the files or games failed", results.failures);
        Ok(())
    }

    fn review_file(&self, analyst: &mut Analyst, path: &Path, results: &mut Results) -> anyhow::Result<()> {
        let file = GameFile::open(path, &self.assumptions.read_options(self.selection.encoding))?;
        for game in self.selection.games(&file) {
            let reviewed = game.and_then(|game| self.review_game(analyst, path, &game, results));
            results.note_failure(reviewed)?;
        }
        Ok(())
    }

    fn review_game(
        &self,
        analyst: &mut Analyst,
        path: &Path,
        game: &Chosen,
        results: &mut Results,
    ) -> anyhow::Result<()> {
        let name = path.file_name().unwrap_or(path.as_os_str()).to_string_lossy();
        let context = || format!("{}, game {}", path.display(), game.number);
        let request = ReviewRequest {
            limits: self.think.limits(DEFAULT_TIME),
            threshold: f64::from(self.threshold) / 100.0,
            branch: Some(game.last),
        };
        let mut steps = Steps(progress_bar(0, 1).with_message(printable(&name)));
        let mut review = analyst.review(&game.record, &request, &mut steps).with_context(context)?;
        drop(steps);
        review.cautions.extend(self.selection.branches_caution(&game.record));

        let text =
            if self.json { json_line(&to_json(path, game, &review))? } else { to_text(path, game, &review) };
        if self.html.is_some() || self.sgf.is_some() { say_line(&text) } else { stream(&text) }?;
        if self.html.is_some() {
            results.pages.push(page_data(Path::new(&*name), game, &review));
        }
        if let Some(sgf) = &mut results.sgf {
            let written =
                record::write(&review.annotated(&game.record), Format::Sgf).with_context(context)?;
            super::convert::note_losses(Format::Sgf, &written.losses);
            sgf.add(&written.bytes)?;
            results.annotated += 1;
        }
        Ok(())
    }
}

impl Results {
    /// One broken file or game spares the others.
    fn note_failure(&mut self, outcome: anyhow::Result<()>) -> anyhow::Result<()> {
        match outcome {
            Err(error) if error.is::<Closed>() || error.is::<crate::store::Unwritten>() => Err(error),
            Err(error) => {
                complain(&error);
                self.failures += 1;
                Ok(())
            }
            Ok(()) => Ok(()),
        }
    }
}

fn to_text(path: &Path, game: &Chosen, review: &Review) -> String {
    let record = &game.record;
    let is_named = record.players.0.iter().any(|name| !name.is_empty());
    let players = if is_named { format!(": {}", record.players.0.join(" - ")) } else { String::new() };
    let count = review.moves.len();
    let mut lines = vec![
        one_line(&format!("{}, game {}{players}", path.display(), game.number)),
        format!(
            "{}, {count} {}, {}",
            record.setup.title(),
            if count == 1 { "move" } else { "moves" },
            review.verdict()
        ),
    ];
    if record.rule_assumed {
        lines.push("  Note: the file names no rule, so this one is assumed; --rule names it.".into());
    }
    lines.extend(review.cautions.iter().map(|caution| format!("  Note: {caution}.")));
    let known = review.moves.iter().take_while(|judged| judged.in_book).count();
    lines.extend((known > 0).then(|| format!("  The game follows the book up to move {known}.")));
    let before_remarks = lines.len();
    for judged in &review.moves {
        let name = record.setup.name(judged.turn);
        let side = record.setup.side_name(judged.side);
        lines.extend(
            review.remark(judged).map(|remark| format!("{:>4}. {side} {name}: {remark}", judged.number)),
        );
        let before = review.games[judged.number - 1].notation().filter(|_| !review.faults(judged).is_empty());
        lines.extend(before.map(|position| format!("      Before it: {position}")));
    }
    if lines.len() == before_remarks {
        lines.push("  No blunder was found.".into());
    }
    printable(&(lines.join("\n") + "\n"))
}

fn to_json(path: &Path, game: &Chosen, review: &Review) -> Value {
    let mut fields = results::review(&game.record, review);
    let source = json!({ "file": path.display().to_string(), "number": game.number, "branches": game.record.branches().count() });
    results::join(&mut fields, source);
    fields
}

fn page_data(name: &Path, game: &Chosen, review: &Review) -> Value {
    let remarks: Vec<Option<String>> = review.moves.iter().map(|judged| review.remark(judged)).collect();
    let mut resets = serde_json::Map::new();
    for (pair, judged) in review.games.windows(2).zip(&review.moves) {
        let mut expected = pair[0].clone();
        if expected.play(judged.turn).is_ok() && expected.stones() != pair[1].stones() {
            resets.insert((judged.number + 1).to_string(), web::stones(&pair[1]).into());
        }
    }
    json!({
        "file": name.display().to_string(), "board": web::board(&review.games[0]), "review": to_json(name, game, review),
        "remarks": remarks, "resets": resets,
    })
}
