//! Measures Stoneline beside other programs in one run. docs/performance.md has the commands.

mod brains;
mod runner;
mod solver;

use std::path::{Path, PathBuf};

use clap::{Parser, Subcommand};

const STONELINE: &str = env!("CARGO_BIN_EXE_stoneline");
const BRAIN: &str = env!("CARGO_BIN_EXE_pbrain-stoneline");

#[derive(Parser)]
struct Arguments {
    #[command(subcommand)]
    comparison: Option<Comparison>,
    /// `cargo bench` passes this.
    #[arg(long, global = true, hide = true)]
    bench: bool,
}

#[derive(Subcommand)]
enum Comparison {
    /// Speed on middlegames from a folder of renju records, start-up time and memory
    Brains { games: PathBuf, peers: Vec<PathBuf> },
    /// A table of puzzles beside quintet's `solve` example
    Solver { puzzles: PathBuf, quintet: PathBuf },
    /// Games a second and equal results beside c-gomoku-cli, and the cost of a long journal
    Runner { c_gomoku_cli: PathBuf },
}

fn main() -> anyhow::Result<()> {
    match Arguments::parse().comparison {
        Some(Comparison::Brains { games, peers }) => brains::compare(&games, &peers),
        Some(Comparison::Solver { puzzles, quintet }) => solver::compare(&puzzles, &quintet),
        Some(Comparison::Runner { c_gomoku_cli }) => runner::compare(&c_gomoku_cli),
        None => {
            println!("Name a comparison and its peers: cargo bench --bench peers -- --help");
            Ok(())
        }
    }
}

fn cannot_start(program: &Path) -> String {
    format!("cannot start {}", program.display())
}

fn median(mut samples: Vec<f64>) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples[samples.len() / 2]
}

/// The peak resident memory of a living process in MB, on Linux.
fn peak_memory(process: &std::process::Child) -> Option<f64> {
    let status = std::fs::read_to_string(format!("/proc/{}/status", process.id())).ok()?;
    Some(status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse::<f64>().ok()? * 1024.0 / 1e6)
}
