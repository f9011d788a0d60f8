//! The options that every `book` command has, and changes to a book from any command.

use std::fmt;
use std::path::{Path, PathBuf};

use clap::Args;
use serde::Serialize;

use crate::book::{Writer, Writing};
use crate::cli::output::{json_line, printable, say, warn};

#[derive(Args)]
pub(in crate::cli) struct BookFile {
    /// The book
    #[arg(long, value_name = "FILE")]
    pub book: PathBuf,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
}

impl BookFile {
    pub fn print(&self, result: &(impl Serialize + fmt::Display)) -> anyhow::Result<()> {
        let line = if self.json { json_line(result)? } else { printable(&result.to_string()) };
        say!("{line}")
    }
}

/// Says so if the book is upgraded.
pub(in crate::cli) fn writer(path: &Path) -> anyhow::Result<Writer> {
    let writer = Writer::open(path)?;
    writer.notes.iter().for_each(|note| warn(note));
    Ok(writer)
}

/// Makes one change to the book at `path`, and names the conflicts that it brings to light.
pub(in crate::cli) fn change<R>(
    path: &Path,
    change: impl FnOnce(&mut Writing) -> anyhow::Result<R>,
) -> anyhow::Result<R> {
    let (result, conflicts) = writer(path)?.write(|book| Ok((change(book)?, book.conflicts()?)))?;
    conflicts.iter().for_each(|conflict| warn(conflict));
    Ok(result)
}
