//! `stoneline book export`

use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::ensure;
use clap::{Arg, Args};
use serde::Serialize;

use super::BookFile;
use crate::book::{Book, Stones};
use crate::cli::convert::note_losses;
use crate::cli::filter::Filter;
use crate::cli::output::{Usage, warn};
use crate::cli::position::{PositionOptions, without_dosa};
use crate::game::Game;
use crate::record::{self, Format, WriteOptions};
use crate::store::{Kind, Output};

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
    /// Replace OUT if it exists
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    position: PositionOptions,
}

/// A filter of games would seem to choose what is exported, though it only finds a position in a file.
fn without_filter(arg: Arg) -> Arg {
    let is_filter = Filter::IDS.contains(&arg.get_id().as_str());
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
            Output::new(&self.out, Kind::Derived, [book.path()].into_iter().chain(source.as_deref()))?
                .new_unless_forced(self.force)?;
        let game = self.position.subject()?.game;
        let (bytes, positions) = match format {
            None => database(&book, &game)?,
            Some(format) => self.tree(&book, &game, format)?,
        };
        ensure!(
            positions > 0,
            "the book has nothing that {} could hold for this position, rule and board",
            self.out.display()
        );
        output.write(&bytes)?;
        self.file.print(&Exported { positions, out: &self.out })
    }

    /// The file's content, and how many positions it has.
    fn tree(&self, book: &Book, game: &Game, format: Format) -> anyhow::Result<(Vec<u8>, u64)> {
        let tree = book.read(|book| book.tree(game, self.values, format == Format::Sgf))?;
        warn_of(
            tree.elsewhere,
            "positions of other rules or boards are left out; --rule and --size choose them",
        );
        warn_of(
            tree.unreached,
            "positions that no line of moves reaches are left out; SGF and .db can hold them",
        );
        if tree.has_figures {
            warn(&format!(
                "{} has no room for games and marks, and for values only as labels (--values)",
                self.out.display()
            ));
        }
        let options = WriteOptions { encoding: self.position.selection.encoding, ..WriteOptions::default() };
        let mut written = record::write_with(&tree.record, format, &options)?;
        // Whoever opens a library knows what it is for.
        written.losses.remove(&record::Loss::Rule);
        note_losses(format, &written.losses);
        Ok((written.bytes, tree.positions()))
    }
}

fn warn_of(count: u64, what: &str) {
    if count > 0 {
        warn(&format!("{count} {what}"));
    }
}

/// The content of a .db, and how many positions it has.
fn database(book: &Book, game: &Game) -> anyhow::Result<(Vec<u8>, u64)> {
    let start = Some(Stones::of(game)?).filter(|_| !game.stones().is_empty());
    let (database, sizes) = book.read(|book| Ok((book.rapfi(start.as_ref())?, book.sizes()?)))?;
    warn_of(
        database.lost_positions,
        "positions are left out, since .db has no room for caro or for stones out of turn",
    );
    warn_of(
        database.lost_marks,
        "marks are left out, since in .db a move's forced result takes the place of its mark",
    );
    warn_of(database.lost_values, "positions lose their values under other move limits than the usual one");
    warn_of(
        database.lost_bases,
        "results that were found, proved or backed up become asserted ones, since .db does not say what a result rests on",
    );
    if sizes.games > 0 {
        warn(".db has no room for games");
    }
    Ok((database.bytes, database.positions))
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
