//! Fits the network to games with Muon and Adam, in rounds that can be saved and resumed.

use std::mem::offset_of;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, ensure};
use bytemuck::{Pod, Zeroable};
use rand::Rng;
use rand::seq::SliceRandom;
use rayon::prelude::*;

use super::checkpoint::Checkpoint;
use super::corpus::Corpus;
use super::data::Playout;
use super::gradient::{Loss, Pass};
use super::hearing::{GATE_CEILING, round_gates};
use super::model::{Model, VALUE_WIDTHS, WIDTHS};
use super::muon::{self, InputSums};
use super::rows::{Catalogue, PaddedRow};
use super::samples::Samples;
use crate::engine::{Isa, random};
use crate::renju::eval::Network;
use crate::renju::eval::weights::{Calibration, Calibrations, FloatHead};
use crate::store;

/// The positions of one step: so many for each thread, up to a limit.
const BATCH_PER_THREAD: usize = 2048;
const MAX_BATCH: usize = 8192;
/// The numbers that a thread moves at a time.
const STRETCH: usize = 1 << 14;
const MOMENTUM: f32 = 0.9;
const VARIANCE_MEMORY: f32 = 0.995;
/// Added to the size of a batch's summed gradient, so that rarely seen rows move slowly.
const DAMPING: f32 = 0.02;
/// Pulls each layout's own part back to zero, so that it keeps only what the data repeats.
const OWN_DECAY: f32 = 0.3;
const SHARED_DECAY: f32 = 0.02;
/// Every position teaches a head, so its gradient is the least noisy.
const HEAD_RATE_MULTIPLIER: f32 = 2.0;
const MUON_RATE_MULTIPLIER: f32 = 3.0;
/// Few positions teach a layout's own part, so its gradient is the noisiest.
const OWN_RATE_MULTIPLIER: f32 = 0.33;
/// Quick games are drawn less often than long ones, by about so many points of log-odds.
const DRAWS_LACK: i16 = 200;
pub(crate) const USUAL_HINDSIGHT: f32 = 0.85;

pub(crate) struct Settings {
    pub epochs: u32,
    pub rate: f32,
    pub seed: u64,
    /// Learn rows for pairs of shapes only: few weights, for little data.
    pub shapes_only: bool,
    pub value_only: bool,
    /// How much of a position's target comes from what happened next, and not from its own search.
    pub hindsight: f32,
}

impl Settings {
    /// Stored checkpoints hold a hash of this text, so later settings show only when they are changed.
    fn signature(&self) -> String {
        let Self { epochs, rate, seed, shapes_only, value_only, hindsight } = self;
        let later = match (value_only, *hindsight) {
            (false, USUAL_HINDSIGHT) => String::new(),
            changed => format!("{changed:?}"),
        };
        format!(
            "Settings {{ epochs: {epochs}, rate: {rate:?}, seed: {seed}, shapes_only: {shapes_only} }}{later}"
        )
    }
}

/// Adds the numbers of `part` to those of `sum`, and clears them.
fn move_into<T: Pod>(sum: &mut [T], part: &mut [T]) {
    let [sum, part] = [sum, part].map(bytemuck::cast_slice_mut::<T, f32>);
    sum.iter_mut().zip(part).for_each(|(sum, part)| *sum += std::mem::take(part));
}

/// One thread's share of a round.
struct Worker {
    samples: Samples,
    pass: Pass,
    gradients: Box<Model>,
}

pub(crate) struct Trainer {
    settings: Settings,
    isa: Isa,
    catalogue: Catalogue,
    corpus: Corpus,
    workers: Vec<Worker>,
    /// Each pattern's row, as the model now gives it.
    rows: Vec<PaddedRow>,
    state: Checkpoint,
    /// It is not learned, only passed on.
    calibration: Calibrations,
}

impl Trainer {
    /// It works on all the threads of the current pool.
    pub fn new(settings: Settings, start: Option<&Network>, files: &[PathBuf]) -> anyhow::Result<Self> {
        let catalogue = Catalogue::new();
        let corpus =
            Corpus::open(files, fxhash::hash64(&(settings.signature(), start.map(Network::checksum))))?;
        let widths: &[_] = if settings.value_only { &VALUE_WIDTHS } else { &WIDTHS };
        let model = start.map_or_else(
            || Model::untrained(settings.seed),
            |network| Model::import(network, &catalogue, widths, settings.seed),
        );
        let worker = || {
            let mut pass = Pass::new(catalogue.blank_rows());
            pass.value_only = settings.value_only;
            Worker { samples: Samples::default(), pass, gradients: bytemuck::zeroed_box() }
        };
        Ok(Self {
            workers: std::iter::repeat_with(worker).take(rayon::current_num_threads()).collect(),
            rows: catalogue.blank_rows(),
            state: Checkpoint::start(corpus.fingerprint, &model),
            calibration: start
                .map(|network| network.weights().calibration)
                .filter(|calibration| *calibration != Calibrations::default())
                .unwrap_or([Calibration { draws_lack: DRAWS_LACK, ..Calibration::default() }; _]),
            isa: Isa::detect(),
            settings,
            catalogue,
            corpus,
        })
    }

    pub fn rounds_per_epoch(&self) -> u64 {
        self.corpus.rounds() as u64
    }

    pub fn rounds(&self) -> u64 {
        self.rounds_per_epoch() * u64::from(self.settings.epochs)
    }

    pub fn rounds_done(&self) -> u64 {
        self.state.round
    }

    /// Learns from the next games of the schedule.
    pub fn train_round(&mut self) -> anyhow::Result<()> {
        let round = self.state.round;
        let (epoch, part) = (round / self.rounds_per_epoch(), round % self.rounds_per_epoch());
        self.deal(&self.corpus.round(part as usize, &mut random(self.settings.seed, epoch))?, round);
        let samples: usize = self.workers.iter().map(|worker| worker.samples.list.len()).sum();
        let batches = samples.div_ceil(MAX_BATCH.min(BATCH_PER_THREAD * self.workers.len()));
        for batch in 0..batches {
            self.run_batch(batch, batches, true);
            self.step((round as f32 + batch as f32 / batches as f32) / self.rounds() as f32);
        }
        self.state.round += 1;
        Ok(())
    }

    /// Shares out the positions of `games` among the workers, shuffled as `stream` decides.
    fn deal(&mut self, games: &[Playout], stream: u64) {
        let (hands, seed) = (self.workers.len(), !self.settings.seed);
        self.workers.par_iter_mut().enumerate().for_each(|(hand, Worker { samples, .. })| {
            let random = &mut random(seed.wrapping_add(hand as u64), stream);
            samples.clear();
            for game in games.iter().skip(hand).step_by(hands) {
                samples.add(game, random.random(), self.settings.hindsight, &self.catalogue, self.isa);
            }
            samples.list.shuffle(random);
        });
    }

    /// Adds up the loss of one of so many `batches` of the dealt positions, and if `learning` its gradients.
    fn run_batch(&mut self, batch: usize, batches: usize, learning: bool) {
        let Self { catalogue, rows, state: Checkpoint { models, .. }, isa, .. } = self;
        let model = &models[0];
        catalogue.compose(&model.parts, rows, *isa);
        let mut heads = model.heads.as_flattened().to_vec();
        heads.par_iter_mut().for_each(|head| round_gates(&mut head.gates));
        self.workers.par_iter_mut().for_each(|Worker { samples, pass, gradients }| {
            let [first, end] = [batch, batch + 1].map(|batch| samples.list.len() * batch / batches);
            // Positions that share a head and its rows find them in the cache.
            samples.list[first..end].sort_by_key(|sample| (sample.family, sample.side));
            isa.run(
                #[inline(always)]
                || {
                    for sample in &samples.list[first..end] {
                        let slopes = learning.then_some(&mut gradients.heads[sample.family][sample.side]);
                        pass.run(rows, samples, sample, &heads[2 * sample.family + sample.side], slopes);
                    }
                    catalogue.distribute(rows, &mut pass.row_gradients, &mut gradients.parts);
                },
            );
        });
    }

    /// Moves the model against the workers' gradients, and clears those.
    fn step(&mut self, progress: f32) {
        self.state.steps += 1;
        let warm_up = (self.state.steps as f32 / 30.0).min(1.0);
        let rate = self.settings.rate * warm_up * (1.0 - 0.99 * progress);
        let layout_rate = if self.settings.shapes_only { 0.0 } else { rate };
        self.step_layers(rate * MUON_RATE_MULTIPLIER);
        let (length, first) = (size_of::<FloatHead>(), offset_of!(FloatHead, hidden_biases));
        for head in 0..self.state.models[0].heads.as_flattened().len() {
            let [first, end] = [first, length].map(|bytes| (head * length + bytes) / size_of::<f32>());
            self.step_range(first..end, rate * HEAD_RATE_MULTIPLIER, SHARED_DECAY);
        }
        self.step_range(Model::OWN_START..Model::VIEWS_START, layout_rate * OWN_RATE_MULTIPLIER, OWN_DECAY);
        self.step_range(Model::VIEWS_START..Model::SHAPES_START, layout_rate, SHARED_DECAY);
        self.step_range(Model::SHAPES_START..Model::LENGTH, rate, SHARED_DECAY);
        for head in self.state.models[0].heads.as_flattened_mut() {
            for gate in head.gates.as_flattened_mut().as_flattened_mut() {
                *gate = gate.clamp(-GATE_CEILING, GATE_CEILING);
            }
        }
    }

    /// Muon's step. It leaves the heads' other gradients with the first worker.
    fn step_layers(&mut self, rate: f32) {
        let [first, others @ ..] = &mut self.workers[..] else { return };
        for other in others {
            move_into(&mut first.gradients.heads, &mut other.gradients.heads);
            move_into(&mut first.pass.input_sums, &mut other.pass.input_sums);
        }
        let [model, momenta, _] = &mut *self.state.models;
        let [heads, gradients, momenta] =
            [model, &mut *first.gradients, momenta].map(|model| model.heads.as_flattened_mut());
        let sums = first.pass.input_sums.as_flattened_mut();
        (heads, gradients, momenta, sums).into_par_iter().for_each(|(head, gradients, momenta, sums)| {
            self.isa.run(
                #[inline(always)]
                || muon::step([head, gradients, momenta], sums, rate),
            );
            *sums = InputSums::zeroed();
        });
    }

    /// Adam's step.
    fn step_range(&mut self, range: std::ops::Range<usize>, rate: f32, decay: f32) {
        /// Averages that decay below this would become denormal, and very slow.
        const FLOOR: f32 = 1e-15;
        let Checkpoint { models, steps, .. } = &mut self.state;
        let correction = 1.0 / (1.0 - VARIANCE_MEMORY.powf(*steps as f32));
        let mut gradients: Vec<Vec<&mut [f32]>> = Vec::new();
        gradients.resize_with(range.len().div_ceil(STRETCH), Vec::new);
        for worker in &mut self.workers {
            let stretches = worker.gradients.numbers()[range.clone()].chunks_mut(STRETCH);
            gradients.iter_mut().zip(stretches).for_each(|(all, stretch)| all.push(stretch));
        }
        let [numbers, means, variances] =
            models.each_mut().map(|model| model.numbers()[range.clone()].par_chunks_mut(STRETCH));
        (numbers, means, variances, gradients).into_par_iter().for_each(
            |(numbers, means, variances, parts)| {
                let mut sums = vec![FLOOR; numbers.len()];
                for part in parts {
                    sums.iter_mut().zip(part).for_each(|(sum, gradient)| *sum += std::mem::take(gradient));
                }
                for ((number, gradient), (mean, variance)) in
                    numbers.iter_mut().zip(sums).zip(means.iter_mut().zip(variances))
                {
                    *mean += (1.0 - MOMENTUM) * (gradient - *mean);
                    *variance += (1.0 - VARIANCE_MEMORY) * (gradient * gradient - *variance);
                    // A weight that has never had a gradient stays as it came, as the policy's must with `value_only`.
                    let decay = if *variance > 2.0 * FLOOR * FLOOR { decay } else { 0.0 };
                    *number -= rate * (*mean / ((*variance * correction).sqrt() + DAMPING) + decay * *number);
                }
            },
        );
    }

    /// The loss on the games learned from since the last call, and on the held-out ones if any.
    pub fn losses(&mut self) -> (Loss, Option<Loss>) {
        let (training, held_out) = (self.take_loss(), self.corpus.held_out());
        for games in held_out.chunks(1000) {
            self.deal(games, 0);
            self.run_batch(0, 1, false);
        }
        (training, (!held_out.is_empty()).then(|| self.take_loss()))
    }

    fn take_loss(&mut self) -> Loss {
        self.workers
            .iter_mut()
            .fold(Loss::default(), |sum, worker| sum + std::mem::take(&mut worker.pass.loss))
    }

    pub fn network(&mut self) -> Arc<Network> {
        self.state.models[0].export(&self.catalogue, self.calibration)
    }

    pub fn save(&self, path: &Path) -> anyhow::Result<()> {
        store::replace(path, &self.state.encode())
    }

    pub fn resume(&mut self, path: &Path) -> anyhow::Result<()> {
        let mut resume = || {
            let state = Checkpoint::decode(&std::fs::read(path)?)?;
            ensure!(
                state.fingerprint == self.state.fingerprint,
                "it is from a run with other games or settings; delete it to start again"
            );
            self.state = state;
            Ok(())
        };
        resume().with_context(|| format!("cannot resume from {}", path.display()))
    }
}
