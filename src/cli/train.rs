//! `stoneline train`

use std::path::PathBuf;
use std::time::{Duration, Instant};

use clap::Args;
use serde::Serialize;

use super::options::count;
use super::output::{json_line, progress_bar, say};
use crate::store::{self, Kind, Output};
use crate::train::blend;
use crate::train::gradient::Loss;
use crate::train::trainer::{Settings, Trainer, USUAL_HINDSIGHT};

const CHECKPOINT_INTERVAL: Duration = Duration::from_secs(30);

/// Train a network on self-play games. Run it again to go on from its checkpoint
#[derive(Args)]
pub(super) struct Train {
    /// Files from `stoneline selfplay`
    #[arg(required = true, value_name = "GAMES")]
    data: Vec<PathBuf>,
    /// The network to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Start from this network, not from nothing
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    /// At the end, move the value back towards that of --from by this share, from 0 to 1
    #[arg(long, value_name = "SHARE", requires = "from", value_parser = share)]
    keep_value: Option<f32>,
    /// The share of the value's target that comes from the next position's. At 1 it learns results
    #[arg(long, value_name = "SHARE", default_value_t = USUAL_HINDSIGHT, value_parser = share)]
    hindsight: f32,
    /// Passes over the games
    #[arg(long, default_value_t = 2, value_parser = count::<u32>(10_000))]
    epochs: u32,
    /// The first learning rate, which then falls in a straight line
    #[arg(long, default_value_t = 0.003, value_parser = rate)]
    rate: f32,
    /// Learn one row for each pair of line shapes only, which needs few games
    #[arg(long)]
    shapes_only: bool,
    /// Learn the value only, and keep all other weights of --from
    #[arg(long, requires = "from")]
    value_only: bool,
    /// Decides the first weights and the order of the games
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Threads. Another number gives other weights of like strength [default: one for each core]
    #[arg(long, value_parser = count::<usize>(1024))]
    concurrency: Option<usize>,
    /// Print each epoch's losses as a line of JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Epoch {
    epoch: u64,
    held_out: Option<MeanLoss>,
    training: MeanLoss,
}

#[derive(Serialize)]
struct MeanLoss {
    accuracy: f64,
    policy: f64,
    value: f64,
}

impl From<Loss> for MeanLoss {
    fn from(loss: Loss) -> Self {
        Self { accuracy: loss.accuracy(), policy: loss.policy(), value: loss.value() }
    }
}

fn rate(text: &str) -> Result<f32, &'static str> {
    text.parse()
        .ok()
        .filter(|&rate| rate > 0.0 && rate <= 0.1)
        .ok_or("write a number above 0 and at most 0.1")
}

pub(super) fn share(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|share| (0.0..=1.0).contains(share)).ok_or("write a number from 0 to 1")
}

impl Train {
    pub fn run(self) -> anyhow::Result<()> {
        let inputs = || self.data.iter().chain(&self.from).map(PathBuf::as_path);
        let output = Output::new(&self.out, Kind::Network, inputs())?;
        let checkpoint = store::beside(&self.out, ".checkpoint");
        Output::new(&checkpoint, Kind::Checkpoint, inputs())?;
        let start = self.from.as_deref().map(store::read_network).transpose()?;
        rayon::ThreadPoolBuilder::new().num_threads(self.concurrency.unwrap_or(0)).build_global()?;
        let Self { epochs, rate, seed, shapes_only, value_only, hindsight, .. } = self;
        let settings = Settings { epochs, rate, seed, shapes_only, value_only, hindsight };
        let mut trainer = Trainer::new(settings, start.as_deref(), &self.data)?;
        if checkpoint.exists() {
            trainer.resume(&checkpoint)?;
        }
        // A folder that cannot be written shows now, not after the work.
        trainer.save(&checkpoint)?;
        let (bar, mut saved) = (progress_bar(trainer.rounds_done(), trainer.rounds()), Instant::now());
        while trainer.rounds_done() < trainer.rounds() {
            trainer.train_round()?;
            bar.inc(1);
            let epoch_ended = trainer.rounds_done().is_multiple_of(trainer.rounds_per_epoch());
            if epoch_ended || saved.elapsed() >= CHECKPOINT_INTERVAL {
                trainer.save(&checkpoint)?;
                saved = Instant::now();
            }
            if epoch_ended {
                let epoch = trainer.rounds_done() / trainer.rounds_per_epoch();
                let (training, held_out) = trainer.losses();
                bar.suspend(|| self.print_epoch(epoch, training, held_out))?;
            }
        }
        let (trained, kept) = (trainer.network(), self.keep_value.unwrap_or(0.0));
        let network = match start {
            // The outlook's layer had no gradients, but Muon has decayed it.
            Some(start) if value_only => blend::keep_value(&start, &trained, 1.0 - kept),
            Some(start) if kept > 0.0 => blend::keep_value(&trained, &start, kept),
            _ => trained,
        };
        output.write(&network.to_bytes())?;
        Ok(std::fs::remove_file(checkpoint)?)
    }

    fn print_epoch(&self, epoch: u64, training: Loss, held_out: Option<Loss>) -> anyhow::Result<()> {
        if self.json {
            let losses = Epoch { epoch, held_out: held_out.map(MeanLoss::from), training: training.into() };
            return say!("{}", json_line(&losses)?);
        }
        let text = |loss: Loss| {
            format!(
                "value {:.4}, policy {:.3} ({:.1}% first)",
                loss.value(),
                loss.policy(),
                100.0 * loss.accuracy()
            )
        };
        say!("epoch {epoch}: {}; held out: {}", text(training), held_out.map_or("no game".into(), text))
    }
}
