//! `stoneline book import` and `stoneline book export`

use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use clap::Args;
use serde_json::json;

use super::BookFile;
use crate::book::{Book, Imported, Source, Stones, Writer};
use crate::cli::convert::note_losses;
use crate::cli::games::{Assumptions, Selection};
use crate::cli::output::{Usage, complain, json_line, printable, progress_bar, say, warn};
use crate::cli::position::PositionOptions;
use crate::record::{self, Format, WriteOptions};
use crate::store::{GameFile, Kind, Output};

/// Add records, match folders, Rapfi's .db files or other books; the book is made if there is none
#[derive(Args)]
pub(in crate::cli) struct Import {
    #[command(flatten)]
    file: BookFile,
    /// Each is saved as a whole, or not at all
    #[arg(required = true, value_name = "RECORD")]
    sources: Vec<PathBuf>,
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    assumptions: Assumptions,
}

impl Import {
    pub fn run(self) -> anyhow::Result<()> {
        let writer = Writer::open(&self.file.book)?;
        let mut failures = 0;
        for path in &self.sources {
            if let Err(error) = self.import(&writer, path, &mut failures) {
                complain(&error);
                failures += 1;
            }
        }
        ensure!(failures == 0, "{failures} of the files or games failed");
        Ok(())
    }

    fn import(&self, writer: &Writer, path: &Path, failures: &mut usize) -> anyhow::Result<()> {
        let name = path.display();
        let (before, _) = writer.book.read(|transaction| transaction.sizes())?;
        let mut imported = Imported::default();
        let bar = progress_bar(0, 0).with_message(printable(&name.to_string()));
        bar.enable_steady_tick(std::time::Duration::from_millis(200));
        if Source::of(path) == Source::Records {
            let mut file = GameFile::open(path, &self.assumptions.read_options(self.selection.encoding))?;
            if self.selection.number.is_none() && self.selection.branch.is_none() {
                file.cut_libraries();
            }
            let added = writer.write(|transaction| {
                let mut added = 0;
                for game in self.selection.games(&file) {
                    match game {
                        Ok(game) if self.selection.branch.is_some() => {
                            transaction.add_record(&game.record.branch(game.last), &mut imported)?
                        }
                        Ok(game) => transaction.add_record(&game.record, &mut imported)?,
                        Err(error) => {
                            bar.suspend(|| complain(&error));
                            *failures += 1;
                            continue;
                        }
                    }
                    added += 1;
                    bar.inc(1);
                }
                Ok(added)
            });
            if added.with_context(|| format!("cannot import {name}"))? == 0 {
                return Ok(());
            }
        } else {
            writer
                .add_database(path, self.selection.encoding, &mut imported)
                .with_context(|| format!("cannot import {name}"))?;
        }
        drop(bar);
        let (positions, _) = writer.book.read(|transaction| transaction.sizes())?;
        let (new, games, notes) = (positions - before, imported.games, imported.cautions());
        if self.file.json {
            let fields = json!({ "file": name.to_string(), "new_positions": new, "new_games": games, "positions": positions, "notes": notes });
            return say!("{}", json_line(&fields)?);
        }
        notes.iter().for_each(|note| warn(&format!("{name}: {note}")));
        say!(
            "{}",
            printable(&format!(
                "Saved {name}: {new} new positions and {games} games; the book has {positions} positions."
            ))
        )
    }
}

/// Write the book, or its branch from a position, as .lib, .sgf or Rapfi's .db
#[derive(Args)]
#[command(override_usage = "stoneline book export [OPTIONS] --book <FILE> <OUT> [POSITION]...")]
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
        let game = self.position.given()?.game;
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
                        "{format} has no room for game statistics and marks, and for values only as labels (--values)"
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
        match self.file.json {
            true => say!("{}", json!({ "positions": positions })),
            false => {
                say!("{}", printable(&format!("Wrote {positions} positions to {}.", self.out.display())))
            }
        }
    }
}
