//! `stoneline tune`

use std::path::PathBuf;
use std::sync::{PoisonError, RwLock};

use anyhow::ensure;
use clap::Args;

use super::options::{NetOption, count};
use super::output::{progress_bar, say};
use crate::jobs;
use crate::renju::Engine;
use crate::store::{self, Kind, Output};
use crate::train::tuner::{Tuning, VERSION};

const PAIRS_PER_SAVE: u64 = 20;

/// Tune the renju search's parameters by SPSA. Run it again to go on
#[derive(Args)]
pub(super) struct Tune {
    /// The file that holds the run's state
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Pairs of games in all
    #[arg(long, default_value_t = 10_000, value_parser = count::<u64>(1 << 32))]
    pairs: u64,
    /// Nodes for each move
    #[arg(long, default_value_t = 10_000, value_parser = count::<u64>(1 << 32))]
    nodes: u64,
    /// Decides the openings and the changes that are tried
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Pairs played at once
    #[arg(long, default_value_t = 1, value_parser = count::<usize>(1024))]
    concurrency: usize,
    #[command(flatten)]
    net: NetOption,
    /// Print the values as JSON, not as words for `stoneline match --engine`
    #[arg(long)]
    json: bool,
}

impl Tune {
    pub fn run(self) -> anyhow::Result<()> {
        let output = Output::new(&self.out, Kind::Tuning, self.net.path())?;
        let network = self.net.network()?;
        let mut tuning = Tuning::new(self.seed, self.nodes);
        if self.out.exists() {
            tuning = store::load_json(&self.out, VERSION)?;
            ensure!(
                (tuning.seed, tuning.nodes) == (self.seed, self.nodes),
                "{} was made with --seed {} --nodes {}",
                self.out.display(),
                tuning.seed,
                tuning.nodes
            );
            tuning.add_new_parameters();
        }
        let save = |tuning: &Tuning| output.write((serde_json::to_string_pretty(tuning)? + "\n").as_bytes());
        save(&tuning)?;
        let (bar, numbers, shared) = (
            progress_bar(tuning.pairs_done, self.pairs),
            tuning.pairs_done..self.pairs,
            &RwLock::new(tuning),
        );
        let latest = || shared.read().unwrap_or_else(PoisonError::into_inner).clone();
        let worker = || {
            let mut engines = [0; 2].map(|_| Engine::with_network(network.clone()));
            move |number: u64| latest().trial(&mut engines, number)
        };
        jobs::run(self.concurrency, numbers, worker, |trial| {
            shared.write().unwrap_or_else(PoisonError::into_inner).learn(&trial, self.pairs);
            bar.inc(1);
            if bar.position().is_multiple_of(PAIRS_PER_SAVE) { save(&latest()) } else { Ok(()) }
        })?;
        drop(bar);
        let tuning = latest();
        save(&tuning)?;
        if self.json {
            return say!("{}", serde_json::to_string(&tuning)?);
        }
        tuning
            .present_values()
            .try_for_each(|(name, value)| say!("info=param_{name}={}", value.round() as i32))
    }
}
