//! `stoneline review`

use std::path::PathBuf;
use std::time::Duration;

use anyhow::ensure;
use clap::Args;
use serde_json::Value;

use super::options::{ThinkOptions, count};
use super::output::{complain, printable, progress_bar, say};
use crate::record::sgf;
use crate::renju::{Rule, Size};
use crate::review::{Review, Reviewer, source};
use crate::{page, store};

const DEFAULT_TIME: Duration = Duration::from_millis(250);

/// Find where games were lost: win chances, blunders and missed forced wins
#[derive(Args)]
pub(super) struct ReviewGames {
    /// Records, saved games or match folders
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Only this game of each file
    #[arg(long, value_parser = count::<u64>(u64::MAX))]
    number: Option<u64>,
    /// The rule [default: the file's, else renju on 15x15 and freestyle on other boards]
    #[arg(long)]
    rule: Option<Rule>,
    /// The board of a move list that names none
    #[arg(long, default_value_t = Size::STANDARD)]
    size: Size,
    /// A move that gives up this much win chance is a blunder
    #[arg(long, value_name = "PERCENT", default_value_t = 20, value_parser = count::<u8>(100))]
    threshold: u8,
    /// Write one page with the board, a graph and the variations
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Write the games with comments, better lines and proofs
    #[arg(long, value_name = "FILE")]
    sgf: Option<PathBuf>,
    /// Print each game's review as a line of JSON
    #[arg(long)]
    json: bool,
    #[command(flatten, next_help_heading = "The search for each move [default: 250ms]")]
    think: ThinkOptions,
}

impl ReviewGames {
    pub fn run(self) -> anyhow::Result<()> {
        for output in self.html.iter().chain(&self.sgf) {
            store::ensure_folder_of(output)?;
            self.files.iter().try_for_each(|input| store::ensure_distinct(input, output))?;
        }
        let (limits, threshold) = (self.think.limits(DEFAULT_TIME), f64::from(self.threshold) / 100.0);
        let mut reviewer = Reviewer { player: self.think.player()?, limits, threshold, rule: self.rule };
        let (mut pages, mut records, mut failures) = (Vec::new(), String::new(), 0);
        let mut fail = |error: anyhow::Error| {
            complain(&error);
            failures += 1;
        };
        for path in &self.files {
            let name = path.file_name().unwrap_or(path.as_os_str()).to_string_lossy();
            let mut games = source::load(path, self.size).unwrap_or_else(|error| vec![Err(error)]);
            games.retain(|game| {
                game.as_ref().map_or(true, |game| self.number.is_none_or(|number| number == game.number))
            });
            if games.is_empty() {
                fail(anyhow::anyhow!("{} has no such game", path.display()));
            }
            for game in games {
                let bar = progress_bar(0, 1).with_message(printable(&name));
                let watch = |done: usize, total: usize| {
                    bar.update(|state| (state.set_len(total as u64), state.set_pos(done as u64)).0)
                };
                let reviewed = game.and_then(|game| Ok((reviewer.review(&game, watch)?, game)));
                drop(bar);
                let Ok((review, game)) = reviewed.map_err(&mut fail) else { continue };
                self.print(&path.display().to_string(), &review)?;
                pages.extend(self.html.as_ref().map(|_| review.page_data(&name)));
                records.extend(
                    self.sgf
                        .as_ref()
                        .and_then(|_| review.annotated(&game).map_err(&mut fail).ok())
                        .map(|record| sgf::write(&record)),
                );
            }
        }
        if let Some(path) = self.html.as_ref().filter(|_| !pages.is_empty()) {
            store::replace(path, page::review(&Value::Array(pages).to_string()).as_bytes())?;
        }
        if let Some(path) = self.sgf.as_ref().filter(|_| !records.is_empty()) {
            store::replace(path, records.as_bytes())?;
        }
        ensure!(failures == 0, "{failures} of the files or games failed");
        Ok(())
    }

    fn print(&self, file: &str, review: &Review) -> anyhow::Result<()> {
        if self.json {
            let mut fields = serde_json::to_value(review)?;
            fields["file"] = file.into();
            return Ok(say!("{fields}")?);
        }
        let players = if review.players == ["", ""] {
            String::new()
        } else {
            format!(": {}", review.players.join(" - "))
        };
        let result = review
            .ending
            .clone()
            .or(review.winner.map(|winner| format!("{winner} won")))
            .unwrap_or("no winner".into());
        say!("{}", printable(&format!("{file}, game {}{players}", review.number).replace('\n', " ")))?;
        say!("{}, {} moves, {result}", review.title, review.moves.len())?;
        let remarks: Vec<String> = review
            .moves
            .iter()
            .filter_map(|judged| {
                Some(format!(
                    "{:>4}. {} {}: {}",
                    judged.number,
                    judged.side,
                    judged.name,
                    review.remark(judged)?
                ))
            })
            .collect();
        Ok(say!(
            "{}\n",
            if remarks.is_empty() { "  No blunder was found.".into() } else { remarks.join("\n") }
        )?)
    }
}
