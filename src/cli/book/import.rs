//! `stoneline book import`

use std::cell::Cell;
use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::ensure;
use clap::Args;
use indicatif::ProgressBar;
use serde::Serialize;

use super::{BookFile, warn_of_notes};
use crate::book::{Imported, Importer, Records, Writer};
use crate::cli::games::Selection;
use crate::cli::output::{complain, printable, progress_bar, warn};
use crate::record::{Encoding, GameRecord, ReadOptions};
use crate::renju::{Rule, Size};
use crate::store::{GameFile, Sources, with_advice};

/// Add records, folders of them, matches, proofs, Rapfi's .db files or other books; the book is made if there is none
#[derive(Args)]
pub(in crate::cli) struct Import {
    #[command(flatten)]
    file: BookFile,
    /// Each is saved as a whole, or not at all
    #[arg(required = true, value_name = "RECORD")]
    sources: Vec<PathBuf>,
    /// The rule [default: the file's, else renju on 15x15 and freestyle on other boards]
    #[arg(long, help_heading = "For records")]
    rule: Option<Rule>,
    /// The board of a file that names none [default: 15]
    #[arg(long, help_heading = "For records")]
    size: Option<Size>,
    #[command(flatten, next_help_heading = "For records")]
    selection: Selection,
}

/// The games that the options choose from a file.
struct ChosenGames<'a> {
    file: GameFile,
    selection: &'a Selection,
    bar: &'a ProgressBar,
}

impl Records for ChosenGames<'_> {
    fn games(&self) -> impl Iterator<Item = anyhow::Result<GameRecord>> {
        self.selection.games(&self.file).map(|game| {
            let game = game?;
            self.bar.inc(1);
            Ok(if self.selection.branch.is_some() { game.record.branch(game.last) } else { game.record })
        })
    }
}

#[derive(Serialize)]
struct Saved {
    file: String,
    new_positions: u64,
    new_games: u64,
    positions: u64,
    notes: Vec<String>,
}

impl fmt::Display for Saved {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { file, new_positions, new_games, positions, .. } = self;
        write!(
            formatter,
            "Saved {file}: {new_positions} new positions and {new_games} games; the book has {positions} positions."
        )
    }
}

impl Import {
    pub fn run(self) -> anyhow::Result<()> {
        let options = ReadOptions {
            rule: self.rule,
            size: self.size,
            encoding: self.selection.encoding,
            ..ReadOptions::default()
        };
        let sources = Sources::find(&self.sources, &options)?;
        if let Some(note) = sources.note() {
            warn(&note);
        }
        let bar = progress_bar(0, 0);
        bar.enable_steady_tick(std::time::Duration::from_millis(200));
        let run = Run { command: &self, options, bar, failures: Cell::new(0) };
        let writer = Writer::open(&self.file.book)?;
        let imported = writer.import(&sources.paths, &run);
        run.bar.suspend(|| warn_of_notes(&writer));
        imported?;
        let failures = run.failures.get();
        ensure!(failures == 0, "{failures} of the files or games failed");
        Ok(())
    }
}

/// An import under way.
struct Run<'a> {
    command: &'a Import,
    options: ReadOptions,
    bar: ProgressBar,
    /// Of files and of games.
    failures: Cell<u64>,
}

impl Importer for Run<'_> {
    fn encoding(&self) -> Option<Encoding> {
        self.options.encoding
    }

    fn open(&self, path: &Path) -> anyhow::Result<impl Records> {
        self.bar.set_message(printable(&path.display().to_string()));
        let selection = &self.command.selection;
        let mut file = GameFile::open(path, &self.options)?;
        if selection.number.is_none() && selection.branch.is_none() {
            file.cut_libraries();
        }
        Ok(ChosenGames { file, selection, bar: &self.bar })
    }

    fn broken(&self, error: anyhow::Error) {
        self.bar.suspend(|| complain(&error));
        self.failures.update(|failures| failures + 1);
    }

    fn done(&self, path: &Path, outcome: anyhow::Result<Imported>) -> anyhow::Result<()> {
        let mut imported = match outcome {
            Ok(imported) if imported.records == 0 && imported.broken > 0 => return Ok(()),
            Ok(imported) => imported,
            Err(error) => {
                self.broken(error);
                return Ok(());
            }
        };
        imported.doubt = imported.doubt.as_deref().map(with_advice);
        let saved = Saved {
            file: path.display().to_string(),
            new_positions: imported.new_positions,
            new_games: imported.games,
            positions: imported.positions,
            notes: imported.cautions(),
        };
        self.bar.suspend(|| {
            for note in saved.notes.iter().filter(|_| !self.command.file.json) {
                warn(&format!("{}: {note}", saved.file));
            }
            self.command.file.print(&saved)
        })
    }
}
