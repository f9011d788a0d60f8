//! The `stoneline` command: arguments, wiring and printing.

mod bench;
mod dosa;
mod matches;
mod openings;
mod options;
mod output;
mod selfplay;
mod train;
mod tune;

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
    Match(Box<matches::Match>),
    Merge(matches::Merge),
    Openings(openings::Openings),
    Bench(bench::Bench),
    #[command(subcommand)]
    Dosa(dosa::Dosa),
    Selfplay(selfplay::Selfplay),
    Train(train::Train),
    Tune(tune::Tune),
    /// Be the brain, as pbrain-stoneline is
    #[command(disable_help_flag = true)]
    Brain {
        /// The brain's options; see `stoneline brain --help`
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        options: Vec<std::ffi::OsString>,
    },
}

/// Runs the command line of this process.
pub fn main() -> ExitCode {
    let result = match Arguments::parse().command {
        Command::Brain { options } => {
            return crate::protocol::main(std::iter::once("pbrain-stoneline".into()).chain(options));
        }
        Command::Match(command) => command.run(),
        Command::Merge(command) => command.run(),
        Command::Openings(command) => command.run(),
        Command::Tune(command) => command.run(),
        Command::Bench(command) => command.run(),
        Command::Dosa(command) => command.run(),
        Command::Selfplay(command) => command.run(),
        Command::Train(command) => command.run(),
    };
    output::exit_code(result)
}
