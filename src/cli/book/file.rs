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

pub(super) fn warn_of_notes(writer: &Writer) {
    writer.take_notes().iter().for_each(|note| warn(note));
}

/// Makes one change to the book at `path`, and says what that brings to light.
pub(in crate::cli) fn change<R>(
    path: &Path,
    change: impl FnOnce(&mut Writing) -> anyhow::Result<R>,
) -> anyhow::Result<R> {
    let writer = Writer::open(path)?;
    writer.write(change).inspect(|_| warn_of_notes(&writer))
}
