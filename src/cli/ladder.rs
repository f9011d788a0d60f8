//! `stoneline ladder`, which is hidden: the upkeep of the ladder of `stoneline rate`.

use std::path::PathBuf;

use clap::Subcommand;

use super::options::count;
use super::output::say;
use super::watch::watchdog;
use crate::arena::rate::measure::Measurement;
use crate::arena::rate::novice::Novice;
use crate::renju::Rule;

#[derive(Subcommand)]
pub(super) enum Ladder {
    /// Play each rung against the one below it, and print the rows of LADDER in src/arena/rate/ladder.rs
    Measure {
        /// Games for each step
        #[arg(long, default_value_t = 200, value_parser = count::<u64>(200))]
        games: u64,
        /// Chooses the order of the openings, and the rungs' random moves
        #[arg(long, default_value_t = 1)]
        seed: u64,
        /// Games played at once
        #[arg(long, default_value_t = 1, value_parser = count::<usize>(1024))]
        concurrency: usize,
        /// A pbrain-stoneline to play the rungs, in place of this program's own brain
        #[arg(long, value_name = "FILE")]
        brain: Option<PathBuf>,
    },
    /// Be a rung between the random player and level 1
    Novice {
        /// The rule of its games
        #[arg(long)]
        rule: Rule,
        /// Its random moves in a hundred
        #[arg(long, value_name = "PERCENT", value_parser = count::<u32>(100))]
        random: u32,
        /// Decides its random choices
        #[arg(long, default_value_t = 0)]
        seed: u64,
    },
}

impl Ladder {
    pub fn run(self) -> anyhow::Result<()> {
        match self {
            Self::Measure { games, seed, concurrency, brain } => {
                let watchdog = watchdog()?;
                let measurement = Measurement { games, seed, concurrency, brain: brain.as_deref() };
                measurement.run(&watchdog, |rung, rating, tally| {
                    if tally.games() == 0 {
                        return say!("    ({rung:?}, {rating}),");
                    }
                    say!("    ({rung:?}, {rating}), // +{} ={} -{}", tally.wins, tally.draws, tally.losses)
                })
            }
            Self::Novice { rule, random, seed } => Novice { rule, random_percent: random, seed }
                .serve(std::io::stdin().lock(), std::io::stdout()),
        }
    }
}
