//! `stoneline book`

mod edit;
mod expand;
mod file;
pub(super) mod show;
mod transfer;

use clap::Subcommand;
use file::BookFile;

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
