//! `stoneline book import` and `stoneline book export`

use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::ensure;
use clap::{Arg, Args};
use indicatif::ProgressBar;
use serde::Serialize;

use super::BookFile;
use crate::book::{Book, Records, Stones, Writer};
use crate::cli::convert::note_losses;
use crate::cli::games::Selection;
use crate::cli::output::{Usage, complain, printable, progress_bar, warn};
use crate::cli::position::{PositionOptions, without_dosa};
use crate::record::{self, Format, GameRecord, ReadOptions, WriteOptions};
use crate::renju::{Rule, Size};
use crate::store::{GameFile, Kind, Output, Sources, with_advice};

/// Add records, folders of them, matches, Rapfi's .db files or other books; the book is made if there is none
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
        let writer = Writer::open(&self.file.book)?;
        let mut failures = 0;
        for path in &sources.paths {
            match self.import(&writer, path, &options) {
                Ok(broken_games) => failures += broken_games,
                Err(error) => {
                    complain(&error);
                    failures += 1;
                }
            }
        }
        ensure!(failures == 0, "{failures} of the files or games failed");
        Ok(())
    }

    /// Returns how many of the file's games are broken.
    fn import(&self, writer: &Writer, path: &Path, options: &ReadOptions) -> anyhow::Result<u64> {
        let name = path.display().to_string();
        let bar = progress_bar(0, 0).with_message(printable(&name));
        bar.enable_steady_tick(std::time::Duration::from_millis(200));
        let open = || {
            let mut file = GameFile::open(path, options)?;
            if self.selection.number.is_none() && self.selection.branch.is_none() {
                file.cut_libraries();
            }
            Ok(ChosenGames { file, selection: &self.selection, bar: &bar })
        };
        let mut imported =
            writer.import(path, options.encoding, open, |error| bar.suspend(|| complain(&error)))?;
        drop(bar);
        if imported.records == 0 && imported.broken > 0 {
            return Ok(imported.broken);
        }
        if let Some(doubt) = &mut imported.doubt {
            *doubt = with_advice(doubt);
        }
        let notes = imported.cautions();
        if !self.file.json {
            for note in &notes {
                warn(&format!("{name}: {note}"));
            }
        }
        self.file.print(&Saved {
            file: name,
            new_positions: imported.new_positions,
            new_games: imported.games,
            positions: imported.positions,
            notes,
        })?;
        Ok(imported.broken)
    }
}

/// Write the book, or its branch from a position, as .lib, .sgf or Rapfi's .db
#[derive(Args)]
#[command(override_usage = "stoneline book export [OPTIONS] --book <FILE> <OUT> [POSITION]...")]
#[command(mut_args(without_dosa), mut_args(without_filter))]
pub(in crate::cli) struct Export {
    #[command(flatten)]
    file: BookFile,
    /// Ending in .lib, .sgf or .db
    #[arg(value_name = "OUT")]
    out: PathBuf,
    /// In .lib and SGF, label each move that has no label with its value
    #[arg(long)]
    values: bool,
    #[command(flatten)]
    position: PositionOptions,
}

/// A filter of games would seem to choose what is exported, though it only finds a position in a file.
fn without_filter(arg: Arg) -> Arg {
    let is_filter = ["engine", "color", "result", "ending"].contains(&arg.get_id().as_str());
    if is_filter { arg.hide(true) } else { arg }
}

impl Export {
    pub fn run(self) -> anyhow::Result<()> {
        let format = match self.out.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("lib") => Some(Format::Library),
            Some("sgf") => Some(Format::Sgf),
            Some("db") => None,
            _ => return Err(Usage("OUT must end in .lib, .sgf or .db".into()).into()),
        };
        let book = Book::open(&self.file.book)?;
        let source = self.position.path();
        let output =
            Output::new(&self.out, Kind::Derived, [book.path()].into_iter().chain(source.as_deref()))?;
        let game = self.position.subject()?.game;
        let start = Stones::of(&game)?;
        let is_whole = game.stones().is_empty();
        let (all, games) = book.read(|transaction| transaction.sizes())?;
        let (bytes, positions) = match format {
            None => {
                let (bytes, held, left_out) =
                    book.read(|transaction| transaction.rapfi(Some(&start).filter(|_| !is_whole)))?;
                if left_out > 0 {
                    warn(&format!(
                        ".db has no room for {left_out} positions: those of caro, and those with stones out of turn"
                    ));
                }
                if games > 0 {
                    warn(".db has no room for the game statistics");
                }
                (bytes, held)
            }
            Some(format) => {
                let tree = book.read(|transaction| transaction.tree(&game, self.values))?;
                let positions = tree.positions();
                if is_whole && positions < all {
                    warn(&format!(
                        "{} positions of other rules or boards are left out; --rule and --size choose them",
                        all - positions
                    ));
                }
                if tree.has_figures {
                    warn(&format!(
                        "{} has no room for game statistics and marks, and for values only as labels (--values)",
                        self.out.display()
                    ));
                }
                let options =
                    WriteOptions { encoding: self.position.selection.encoding, ..WriteOptions::default() };
                let mut written = record::write_with(&tree.record, format, &options)?;
                // Whoever opens a library knows what it is for.
                written.losses.remove(&record::Loss::Rule);
                note_losses(format, &written.losses);
                (written.bytes, positions)
            }
        };
        ensure!(positions > 0, "the book has nothing for this position, rule and board");
        output.write(&bytes)?;
        self.file.print(&Exported { positions, out: &self.out })
    }
}

#[derive(Serialize)]
struct Exported<'a> {
    positions: u64,
    #[serde(skip)]
    out: &'a Path,
}

impl fmt::Display for Exported<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Wrote {} positions to {}.", self.positions, self.out.display())
    }
}
