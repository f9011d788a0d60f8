//! The `stoneline` command: arguments, wiring and printing.

mod analyze;
mod answer;
mod bench;
mod book;
mod branches;
mod calibrate;
mod check;
mod columns;
mod convert;
pub(crate) mod diagram;
mod dosa;
mod filter;
mod games;
mod ladder;
mod language;
mod manual;
mod matches;
mod openings;
mod options;
mod output;
mod play;
mod position;
mod prove;
mod puzzles;
mod rate;
mod review;
mod samples;
mod selfplay;
mod serve;
mod solve;
mod train;
mod tune;
mod verify;
mod watch;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

/// Matches, analysis, play and training for renju, gomoku and DOSA.
#[derive(Parser)]
#[command(name = "stoneline", version, max_term_width = 100)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Board(serve::Board),
    Play(play::Play),
    #[command(alias = "analyse")]
    Analyze(analyze::Analyze),
    Solve(solve::Solve),
    Prove(prove::Prove),
    Verify(verify::Verify),
    Review(review::ReviewGames),
    Puzzles(puzzles::Puzzles),
    #[command(subcommand)]
    Book(book::BookCommand),
    Serve(serve::Serve),
    Convert(convert::Convert),
    Branches(branches::Branches),
    Match(Box<matches::Match>),
    Merge(matches::Merge),
    Report(matches::Report),
    Check(check::Check),
    Rate(Box<rate::Rate>),
    /// Look after the ladder of `rate`
    #[command(subcommand, hide = true)]
    Ladder(ladder::Ladder),
    Openings(openings::Openings),
    Bench(bench::Bench),
    #[command(subcommand)]
    Dosa(dosa::Dosa),
    Selfplay(selfplay::Selfplay),
    Train(train::Train),
    Calibrate(calibrate::Calibrate),
    Samples(samples::Samples),
    Tune(tune::Tune),
    /// Print a shell's completion script
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    /// Print the man page
    Man,
    /// Be the brain, as pbrain-stoneline is
    #[command(disable_help_flag = true)]
    Brain {
        /// The brain's options; see `stoneline brain --help`
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        options: Vec<std::ffi::OsString>,
    },
}

/// Checks a command line, and does not run it.
pub(crate) fn parse(words: &[&str]) -> Result<(), clap::Error> {
    Arguments::try_parse_from(["stoneline"].iter().chain(words)).map(drop)
}

/// Runs the command line of this process.
pub fn main() -> ExitCode {
    // On Windows the main thread's stack is too small for a deep search.
    let thread = std::thread::Builder::new().stack_size(crate::engine::STACK_BYTES).spawn(run);
    thread.map_or_else(|_| run(), |thread| thread.join().unwrap_or(ExitCode::FAILURE))
}

fn run() -> ExitCode {
    let command = Arguments::parse().command;
    if let Err(cause) = crate::engine::Isa::chosen() {
        return output::exit_code(Err(output::Usage(cause).into()));
    }
    let result = match command {
        Command::Brain { options } => {
            return crate::brain::main(std::iter::once("pbrain-stoneline".into()).chain(options));
        }
        Command::Board(command) => command.run(),
        Command::Book(command) => command.run(),
        Command::Serve(command) => command.run(),
        Command::Play(command) => command.run(),
        Command::Analyze(command) => command.run(),
        Command::Solve(command) => command.run(),
        Command::Prove(command) => command.run(),
        Command::Verify(command) => command.run(),
        Command::Review(command) => command.run(),
        Command::Puzzles(command) => command.run(),
        Command::Convert(command) => command.run(),
        Command::Branches(command) => command.run(),
        Command::Completions { shell } => manual::completions(shell, Arguments::command()),
        Command::Man => manual::man(Arguments::command()),
        Command::Match(command) => command.run(),
        Command::Merge(command) => command.run(),
        Command::Report(command) => command.run(),
        Command::Check(command) => command.run(),
        Command::Rate(command) => command.run(),
        Command::Ladder(command) => command.run(),
        Command::Openings(command) => command.run(),
        Command::Tune(command) => command.run(),
        Command::Bench(command) => command.run(),
        Command::Dosa(command) => command.run(),
        Command::Selfplay(command) => command.run(),
        Command::Calibrate(command) => command.run(),
        Command::Samples(command) => command.run(),
        Command::Train(command) => command.run(),
    };
    output::exit_code(result)
}
