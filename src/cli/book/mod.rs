//! `stoneline book`

mod edit;
mod expand;
pub(super) mod show;
mod transfer;

use std::fmt;
use std::path::PathBuf;

use clap::{Args, Subcommand};
use serde::Serialize;

use super::output::{json_line, printable, say};
use crate::book::{Book, Writer};

/// Keep positions with their values, comments and games in one file
#[derive(Subcommand)]
pub(super) enum BookCommand {
    #[command(visible_alias = "merge")]
    Import(transfer::Import),
    Show(show::Show),
    Export(transfer::Export),
    Expand(expand::Expand),
    #[command(alias = "edit")]
    Set(edit::Set),
    Delete(edit::Delete),
    /// Test the file against its checksums, give unused space back, and count what it holds
    Check(BookFile),
}

#[derive(Args)]
pub(super) struct BookFile {
    /// The book
    #[arg(long, value_name = "FILE")]
    book: PathBuf,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Checked {
    positions: u64,
    games: u64,
}

impl fmt::Display for Checked {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "The book is sound: {} positions and {} games.", self.positions, self.games)
    }
}

impl BookFile {
    fn print(&self, result: &(impl Serialize + fmt::Display)) -> anyhow::Result<()> {
        let line = if self.json { json_line(result)? } else { printable(&result.to_string()) };
        say!("{line}")
    }

    /// For a change that makes no sense in a new book.
    fn existing(&self) -> anyhow::Result<Writer> {
        Book::open(&self.book)?;
        Writer::open(&self.book)
    }

    fn check(&self) -> anyhow::Result<()> {
        let writer = self.existing()?;
        writer.check()?;
        let (positions, games) = writer.book.read(|transaction| transaction.sizes())?;
        self.print(&Checked { positions, games })
    }
}

impl BookCommand {
    pub fn run(self) -> anyhow::Result<()> {
        match self {
            Self::Import(command) => command.run(),
            Self::Show(command) => command.run(),
            Self::Export(command) => command.run(),
            Self::Expand(command) => command.run(),
            Self::Set(command) => command.run(),
            Self::Delete(command) => command.run(),
            Self::Check(file) => file.check(),
        }
    }
}
