//! The `stoneline` command: arguments, wiring and printing.

mod bench;
mod dosa;
mod options;
mod output;
mod selfplay;
mod train;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Matches, analysis, play and training for renju, gomoku and DOSA.
#[derive(Parser)]
#[command(name = "stoneline", version, max_term_width = 100)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Bench(bench::Bench),
    #[command(subcommand)]
    Dosa(dosa::Dosa),
    Selfplay(selfplay::Selfplay),
    Train(train::Train),
}

/// Runs the command line of this process.
pub fn main() -> ExitCode {
    let result = match Arguments::parse().command {
        Command::Bench(command) => command.run(),
        Command::Dosa(command) => command.run(),
        Command::Selfplay(command) => command.run(),
        Command::Train(command) => command.run(),
    };
    output::exit_code(result)
}
