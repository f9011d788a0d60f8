//! Fits the network to games with Adam, in rounds that can be saved and resumed.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, ensure};
use rand::Rng;
use rand::seq::SliceRandom;

use super::data::Playout;
use super::gradient::{Loss, Pass};
use super::model::Model;
use super::rows::{Catalogue, Parts};
use super::samples::{Sample, Samples};
use crate::engine::{Isa, random, scramble};
use crate::renju::eval::Network;
use crate::renju::eval::weights::CHANNELS;
use crate::renju::pattern::LAYOUTS;
use crate::store;

const BATCH: usize = 2048;
/// Games whose positions are shuffled together.
const ROUND_GAMES: usize = 2048;
/// One game in this many is held out, up to a limit.
const HELD_OUT_SHARE: u64 = 40;
const MAX_HELD_OUT: usize = 3000;
const MOMENTUM: f32 = 0.9;
const VARIANCE_MEMORY: f32 = 0.995;
/// Added to the size of a batch's summed gradient, so that rarely seen rows move slowly.
const DAMPING: f32 = 0.02;
/// Pulls each layout's own part back to zero, so that it keeps only what the data repeats.
const OWN_DECAY: f32 = 0.3;
const SHARED_DECAY: f32 = 0.02;
const CHECKPOINT_MAGIC: &[u8] = b"stoneline-checkpoint\x01";

#[derive(Debug)]
pub(crate) struct Settings {
    pub epochs: u32,
    pub rate: f32,
    pub seed: u64,
    /// Learn rows for pairs of shapes only: few weights, for little data.
    pub shapes_only: bool,
}

pub(crate) struct Trainer {
    settings: Settings,
    /// Of the settings, the first network and the games: a checkpoint fits only its own run.
    fingerprint: u64,
    isa: Isa,
    catalogue: Catalogue,
    games: Vec<Playout>,
    held_out: Samples,
    samples: Samples,
    pass: Pass,
    model: Box<Model>,
    gradients: Box<Model>,
    mean: Box<Model>,
    variance: Box<Model>,
    round: u64,
    steps: u64,
}

impl Trainer {
    pub fn new(settings: Settings, start: Option<&Network>, all_games: Vec<Playout>) -> anyhow::Result<Self> {
        let (catalogue, isa) = (Catalogue::new(), Isa::detect());
        let mut fingerprint = fxhash::hash64(&(format!("{settings:?}"), start.map(Network::checksum)));
        let (mut games, mut held_out, mut held_games) = (Vec::new(), Samples::default(), 0);
        for game in all_games {
            // By content, so that a game stays held out in every later run.
            let hash = scramble(fxhash::hash64(&(game.number, &game.opening, game.turns.len() as u32)));
            fingerprint = scramble(fingerprint ^ hash);
            if !hash.is_multiple_of(HELD_OUT_SHARE) || held_games == MAX_HELD_OUT {
                games.push(game);
            } else {
                held_out.add(&game, false, &catalogue, isa);
                held_games += 1;
            }
        }
        ensure!(!games.is_empty(), "the data holds no game to learn from");
        Ok(Self {
            model: start.map_or_else(
                || Model::untrained(settings.seed),
                |network| Model::import(network, &catalogue),
            ),
            gradients: bytemuck::zeroed_box(),
            mean: bytemuck::zeroed_box(),
            variance: bytemuck::zeroed_box(),
            pass: Pass::new(catalogue.blank_rows()),
            samples: Samples::default(),
            round: 0,
            steps: 0,
            settings,
            fingerprint,
            isa,
            catalogue,
            games,
            held_out,
        })
    }

    pub fn rounds_per_epoch(&self) -> u64 {
        self.games.len().div_ceil(ROUND_GAMES) as u64
    }

    pub fn rounds(&self) -> u64 {
        self.rounds_per_epoch() * u64::from(self.settings.epochs)
    }

    pub fn rounds_done(&self) -> u64 {
        self.round
    }

    /// Learns from the next games of the schedule.
    pub fn train_round(&mut self) {
        let (epoch, part) = (self.round / self.rounds_per_epoch(), self.round % self.rounds_per_epoch());
        let mut order: Vec<u32> = (0..self.games.len() as u32).collect();
        order.shuffle(&mut random(self.settings.seed, epoch));
        let random = &mut random(!self.settings.seed, self.round);
        let mut samples = std::mem::take(&mut self.samples);
        samples.clear();
        for &game in order.iter().skip(part as usize).step_by(self.rounds_per_epoch() as usize) {
            samples.add(&self.games[game as usize], random.random(), &self.catalogue, self.isa);
        }
        samples.list.shuffle(random);
        let batches = samples.list.len().div_ceil(BATCH).max(1);
        for (at, batch) in samples.list.chunks(samples.list.len().div_ceil(batches).max(1)).enumerate() {
            let progress = (self.round as f32 + at as f32 / batches as f32) / self.rounds() as f32;
            self.isa.run(
                #[inline(always)]
                || self.learn(&samples, batch, progress),
            );
        }
        self.samples = samples;
        self.round += 1;
    }

    #[inline(always)]
    fn learn(&mut self, samples: &Samples, batch: &[Sample], progress: f32) {
        self.catalogue.compose(&self.model.parts, &mut self.pass.rows);
        for sample in batch {
            let slopes = &mut self.gradients.heads[sample.family][sample.side];
            self.pass.run(samples, sample, &self.model.heads[sample.family][sample.side], Some(slopes));
        }
        self.catalogue.distribute(&self.pass.rows, &mut self.pass.row_gradients, &mut self.gradients.parts);

        self.steps += 1;
        let warm_up = (self.steps as f32 / 30.0).min(1.0);
        let rate = self.settings.rate * warm_up * (1.0 - 0.99 * progress);
        let (own, shapes) = (LAYOUTS * CHANNELS, std::mem::offset_of!(Parts, shapes) / size_of::<f32>());
        let layout_rate = if self.settings.shapes_only { 0.0 } else { rate };
        self.step(0..own, layout_rate, OWN_DECAY);
        self.step(own..shapes, layout_rate, SHARED_DECAY);
        self.step(shapes..size_of::<Model>() / size_of::<f32>(), rate, SHARED_DECAY);
    }

    #[inline(always)]
    fn step(&mut self, range: std::ops::Range<usize>, rate: f32, decay: f32) {
        /// Averages that decay below this would become denormal, and very slow.
        const FLOOR: f32 = 1e-15;
        let correction = 1.0 / (1.0 - VARIANCE_MEMORY.powf(self.steps as f32));
        let averages =
            self.mean.numbers()[range.clone()].iter_mut().zip(&mut self.variance.numbers()[range.clone()]);
        let numbers =
            self.model.numbers()[range.clone()].iter_mut().zip(&mut self.gradients.numbers()[range]);
        for ((number, gradient), (mean, variance)) in numbers.zip(averages) {
            let gradient = std::mem::take(gradient) + FLOOR;
            *mean += (1.0 - MOMENTUM) * (gradient - *mean);
            *variance += (1.0 - VARIANCE_MEMORY) * (gradient * gradient - *variance);
            *number -= rate * (*mean / ((*variance * correction).sqrt() + DAMPING) + decay * *number);
        }
    }

    /// The loss on the games learned from since the last call, and on the held-out ones if any.
    pub fn losses(&mut self) -> (Loss, Option<Loss>) {
        let training = std::mem::take(&mut self.pass.loss);
        self.catalogue.compose(&self.model.parts, &mut self.pass.rows);
        for sample in &self.held_out.list {
            self.pass.run(&self.held_out, sample, &self.model.heads[sample.family][sample.side], None);
        }
        (training, Some(std::mem::take(&mut self.pass.loss)).filter(|_| !self.held_out.list.is_empty()))
    }

    pub fn network(&mut self) -> Arc<Network> {
        self.model.export(&self.catalogue)
    }

    pub fn save(&mut self, path: &Path) -> anyhow::Result<()> {
        let mut bytes = CHECKPOINT_MAGIC.to_vec();
        bytes.extend([self.fingerprint, self.round, self.steps].into_iter().flat_map(u64::to_le_bytes));
        for model in [&mut self.model, &mut self.mean, &mut self.variance] {
            bytes.extend(model.numbers().iter().flat_map(|number| number.to_le_bytes()));
        }
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        store::replace(path, &bytes)
    }

    pub fn resume(&mut self, path: &Path) -> anyhow::Result<()> {
        let mut resume = || {
            let bytes = std::fs::read(path)?;
            let intact = bytes
                .split_last_chunk()
                .filter(|(body, checksum)| crc32fast::hash(body).to_le_bytes() == **checksum);
            let body = intact.and_then(|(body, _)| body.strip_prefix(CHECKPOINT_MAGIC));
            let body =
                body.filter(|body| body.len() == 24 + 3 * size_of::<Model>()).context("it is damaged")?;
            let [fingerprint, round, steps] = [0, 1, 2].map(|at| u64::from_le_bytes(body.as_chunks().0[at]));
            ensure!(
                fingerprint == self.fingerprint,
                "it is from a run with other games or settings; delete it to start again"
            );
            (self.round, self.steps) = (round, steps);
            let numbers = [&mut self.model, &mut self.mean, &mut self.variance]
                .into_iter()
                .flat_map(|model| model.numbers());
            numbers
                .zip(body[24..].as_chunks().0)
                .for_each(|(number, &bytes)| *number = f32::from_le_bytes(bytes));
            Ok(())
        };
        resume().with_context(|| format!("cannot resume from {}", path.display()))
    }
}
