//! `stoneline book check`

use std::fmt;
use std::path::PathBuf;

use clap::Args;
use serde::Serialize;

use super::BookFile;
use crate::book::{Book, Sizes, salvage};
use crate::cli::output::warn;

/// Test all of the file against its checksums, and count what it holds
#[derive(Args)]
pub(in crate::cli) struct Check {
    #[command(flatten)]
    file: BookFile,
    /// Save all that is whole into this new book, and leave the old file as it is
    #[arg(long, value_name = "NEW")]
    save: Option<PathBuf>,
}

#[derive(Serialize)]
struct Sound(Sizes);

impl fmt::Display for Sound {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "The book is sound: {} positions and {} games.", self.0.positions, self.0.games)
    }
}

#[derive(Serialize)]
struct Saved {
    file: String,
    #[serde(flatten)]
    saved: Sizes,
    /// What the old book had more, if that is still known.
    lost: Option<Sizes>,
}

impl fmt::Display for Saved {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            formatter,
            "Saved {} positions and {} games into {}. ",
            self.saved.positions, self.saved.games, self.file
        )?;
        match self.lost {
            Some(Sizes { positions: 0, games: 0 }) => write!(formatter, "None is lost."),
            Some(Sizes { positions, games }) => {
                write!(formatter, "{positions} positions and {games} games are lost.")
            }
            None => write!(formatter, "How many are lost is not known."),
        }
    }
}

impl Check {
    pub fn run(self) -> anyhow::Result<()> {
        let Some(new) = &self.save else {
            let (sizes, conflicts) = Book::at(&self.file.book).check()?;
            conflicts.iter().for_each(|conflict| warn(conflict));
            return self.file.print(&Sound(sizes));
        };
        let (saved, had) = salvage(&self.file.book, new)?;
        let lost = |had: Sizes| Sizes {
            positions: had.positions.saturating_sub(saved.positions),
            games: had.games.saturating_sub(saved.games),
        };
        self.file.print(&Saved { file: new.display().to_string(), saved, lost: had.map(lost) })
    }
}
