//! The options of `stoneline solve`, and the question that they ask.

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;

use crate::analysis::{Effort, SolveRequest};
use crate::cli::options::{NetOption, bytes, duration};
use crate::cli::position::PositionOptions;
use crate::renju::Method;

const USUAL_TIME: Duration = Duration::from_secs(10);

/// Prove a forced win, or that there is none: by fours (VCF), by threats (VCT), or in DOSA
#[derive(Args)]
pub(in crate::cli) struct Solve {
    /// Fours only. With --batch, take only the table's VCF puzzles
    #[arg(long, conflicts_with = "vct")]
    vcf: bool,
    /// Fours, threes and other threats of a VCF [default]. With --batch, take only the VCT puzzles
    #[arg(long)]
    vct: bool,
    /// The longest search for each position [default: 10s, unless --nodes limits it]
    #[arg(long, value_parser = duration)]
    time: Option<Duration>,
    /// The most nodes for each position, which gives the same answer on every machine
    #[arg(long)]
    nodes: Option<u64>,
    /// The most memory for the solver's tables [default: 800MB]
    #[arg(long, value_name = "BYTES", value_parser = bytes)]
    pub(super) memory: Option<u64>,
    #[command(flatten)]
    pub(super) net: NetOption,
    /// Go on until no shorter win exists. A DOSA win is always the shortest
    #[arg(long)]
    shortest: bool,
    /// Look only for wins of at most this many moves
    #[arg(long, value_name = "MOVES")]
    within: Option<usize>,
    /// In DOSA, search the 3x3 and 4x4 boards without their tables
    #[arg(long)]
    no_tables: bool,
    /// Check the proof against every defence with the independent checker
    #[arg(long)]
    verify: bool,
    /// Write the whole proof as SGF
    #[arg(long, value_name = "FILE")]
    pub(super) tree: Option<PathBuf>,
    /// Check the proof, and keep its main line in this book as proved
    #[arg(long, value_name = "FILE", requires = "remember", conflicts_with = "batch")]
    pub(super) book: Option<PathBuf>,
    /// With --book: write to it. The book is made if there is none
    #[arg(long, requires = "book")]
    remember: bool,
    /// Solve a table with the columns id, kind, attacker, black or red, and white
    #[arg(long, value_name = "FILE", conflicts_with_all = ["words", "black", "red", "white", "after", "opening_rule", "tree"])]
    pub(super) batch: Option<PathBuf>,
    /// Print each result as a line of JSON
    #[arg(long)]
    pub(super) json: bool,
    #[command(flatten)]
    pub(super) position: PositionOptions,
}

impl Solve {
    pub(super) fn chosen_method(&self) -> Option<Method> {
        self.vcf.then_some(Method::Vcf).or(self.vct.then_some(Method::Vct))
    }

    pub(super) fn request(&self) -> SolveRequest {
        SolveRequest {
            method: self.chosen_method().unwrap_or(SolveRequest::default().method),
            shortest: self.shortest,
            within: self.within,
            tables: !self.no_tables,
            verify: self.verify || self.remember,
            proof: false,
        }
    }

    pub(super) fn effort(&self) -> Effort {
        Effort { time: self.time, nodes: self.nodes, usual_time: Some(USUAL_TIME), ..Effort::default() }
    }
}
