//! The options that every `book` command has, and `stoneline book check`, which has no others.

use std::fmt;
use std::path::PathBuf;

use clap::Args;
use serde::Serialize;

use crate::book::{Book, Writer};
use crate::cli::output::{json_line, printable, say};

#[derive(Args)]
pub(in crate::cli) struct BookFile {
    /// The book
    #[arg(long, value_name = "FILE")]
    pub book: PathBuf,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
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
    pub fn print(&self, result: &(impl Serialize + fmt::Display)) -> anyhow::Result<()> {
        let line = if self.json { json_line(result)? } else { printable(&result.to_string()) };
        say!("{line}")
    }

    /// For a change that makes no sense in a new book.
    pub fn existing(&self) -> anyhow::Result<Writer> {
        Book::open(&self.book)?;
        Writer::open(&self.book)
    }

    pub fn check(&self) -> anyhow::Result<()> {
        let writer = self.existing()?;
        writer.check()?;
        let (positions, games) = writer.book.read(|transaction| transaction.sizes())?;
        self.print(&Checked { positions, games })
    }
}
