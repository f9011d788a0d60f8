//! Runs the prover's threads until the proof is whole or a limit is reached.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::journal::Journal;
use super::tree::{Job, OpenDefence, Tree};
use super::worker::Worker;
use crate::engine::{STACK_BYTES, Table};
use crate::jobs::{Shard, lock};
use crate::proof::Claim;
use crate::renju::{Engine, Network, Point};

/// How often the file is written and the progress is shown.
const BEAT: Duration = Duration::from_millis(200);
/// A larger table does not help such short searches.
const TABLE_BYTES_PER_THREAD: usize = 128 << 20;

pub(crate) struct Settings {
    pub network: Arc<Network>,
    pub threads: usize,
    pub memory: usize,
    pub time: Option<Duration>,
    pub shard: Shard,
}

/// Why a run has ended.
#[derive(Clone, Copy, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Stop {
    Proved,
    Time,
    Interrupted,
    Memory,
    /// Its share of the replies needs nothing more, or one of them has held.
    Shard,
    /// Every first move has failed.
    NoWin,
}

/// How far a run has come.
pub(crate) struct Status {
    is_proved: bool,
    is_out_of_memory: bool,
    pub lemmas: usize,
    pub work_left: f32,
    /// The winner's first move, unless the defender starts, and the replies that still hold against it.
    pub first: Option<Point>,
    pub open: Vec<OpenDefence>,
}

struct Shared {
    /// It is locked before the journal, never after. The number is that of the jobs under way.
    tree: Mutex<(Tree, usize)>,
    journal: Mutex<Journal>,
    changed: Condvar,
    stop: AtomicBool,
    ended: Condvar,
}

impl Shared {
    /// Nothing once the run is over.
    fn next_job(&self) -> Option<Job> {
        let mut guard = lock(&self.tree);
        while !self.stop.load(Relaxed) {
            let (tree, running) = &mut *guard;
            let job = tree.next_job(&mut lock(&self.journal));
            if job.is_some() {
                *running += 1;
                return job;
            }
            if *running == 0 || tree.is_proved() {
                break;
            }
            guard = self.changed.wait(guard).unwrap_or_else(PoisonError::into_inner);
        }
        None
    }

    fn end(&self) {
        self.stop.store(true, Relaxed);
        let _held = lock(&self.tree);
        self.changed.notify_all();
        self.ended.notify_all();
    }

    fn work(&self, mut worker: Worker) {
        while let Some(job) = self.next_job() {
            let outcome = worker.run(&job);
            let (tree, running) = &mut *lock(&self.tree);
            tree.finish(&job, Some(outcome).filter(|_| !worker.is_stopped()), &mut lock(&self.journal));
            *running -= 1;
            self.changed.notify_all();
        }
    }

    fn status(&self, memory: usize) -> Status {
        let (tree, _) = &*lock(&self.tree);
        let journal = lock(&self.journal);
        let (first, open) = tree.open_defences();
        Status {
            is_proved: tree.is_proved(),
            is_out_of_memory: tree.bytes_in_memory() + journal.bytes_in_memory() > memory,
            lemmas: journal.lemmas(),
            work_left: tree.work_left(),
            first,
            open,
        }
    }
}

/// Ends the run when its thread does, even by a panic.
struct Ending<'a>(&'a Shared);

impl Drop for Ending<'_> {
    fn drop(&mut self) {
        self.0.end();
    }
}

/// Works on `claim` until `goes_on` returns false at the latest. The checker has not seen the result yet.
pub(crate) fn run(
    claim: &Claim,
    journal: Journal,
    settings: &Settings,
    mut goes_on: impl FnMut(&Status) -> bool,
) -> anyhow::Result<(Stop, Status, Journal)> {
    let start = Instant::now();
    let table_bytes = (settings.memory / 3).min(TABLE_BYTES_PER_THREAD.saturating_mul(settings.threads));
    let memory = settings.memory - table_bytes;
    let mut table = Table::new(table_bytes);
    table.begin_search();
    let shared = Shared {
        tree: Mutex::new((Tree::new(claim, settings.shard, &journal), 0)),
        journal: Mutex::new(journal),
        changed: Condvar::new(),
        stop: AtomicBool::new(false),
        ended: Condvar::new(),
    };
    let stop = std::thread::scope(|scope| {
        let _ending = Ending(&shared);
        for _ in 0..settings.threads {
            std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, || {
                let _ending = Ending(&shared);
                let mut engine = Engine::with_network(settings.network.clone());
                // The estimates of work are fitted to the search's own scores.
                engine.params.calibrates = false;
                let (journal, stop) = (&shared.journal, &shared.stop);
                shared.work(Worker {
                    engine,
                    table: &table,
                    network: &settings.network,
                    winner: claim.winner,
                    journal,
                    stop,
                });
            })?;
        }
        loop {
            let left = settings.time.map_or(BEAT, |time| time.saturating_sub(start.elapsed()));
            drop(
                shared
                    .ended
                    .wait_timeout_while(lock(&shared.tree), left.min(BEAT), |_| !shared.stop.load(Relaxed)),
            );
            lock(&shared.journal).save()?;
            let status = shared.status(memory);
            if shared.stop.load(Relaxed) {
                return anyhow::Ok(if settings.shard == Shard::WHOLE { Stop::NoWin } else { Stop::Shard });
            } else if left.is_zero() {
                return Ok(Stop::Time);
            } else if status.is_out_of_memory {
                return Ok(Stop::Memory);
            } else if !goes_on(&status) {
                return Ok(Stop::Interrupted);
            }
        }
    })?;
    let status = shared.status(memory);
    let stop = if status.is_proved { Stop::Proved } else { stop };
    let mut journal = shared.journal.into_inner().unwrap_or_else(PoisonError::into_inner);
    journal.save().map(|()| (stop, status, journal))
}
