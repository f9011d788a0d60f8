//! `stoneline book`

mod check;
mod edit;
mod expand;
mod export;
mod file;
mod games;
mod import;
mod show;

use clap::Subcommand;
pub(super) use file::change;
use file::{BookFile, warn_of_notes};

/// Keep positions with their values, comments and games in one file
#[derive(Subcommand)]
pub(super) enum BookCommand {
    #[command(visible_alias = "merge")]
    Import(import::Import),
    Show(show::Show),
    Games(games::Games),
    Export(export::Export),
    Expand(expand::Expand),
    #[command(alias = "edit")]
    Set(edit::Set),
    Delete(edit::Delete),
    Check(check::Check),
}

impl BookCommand {
    pub fn run(self) -> anyhow::Result<()> {
        match self {
            Self::Import(command) => command.run(),
            Self::Show(command) => command.run(),
            Self::Games(command) => command.run(),
            Self::Export(command) => command.run(),
            Self::Expand(command) => command.run(),
            Self::Set(command) => command.run(),
            Self::Delete(command) => command.run(),
            Self::Check(command) => command.run(),
        }
    }
}
