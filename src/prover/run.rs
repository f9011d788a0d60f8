//! Runs the prover's threads until the proof is whole or a limit is reached.
//!
//! The calling thread is one of them, and also looks after the run, so that one thread needs no other.

use std::cell::RefCell;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Condvar, Mutex};
use std::time::Duration;

use super::journal::{Journal, ProofFile};
use super::tree::{Job, OpenDefence, Share, Tree};
use super::worker::Worker;
use crate::engine::{Instant, STACK_BYTES, Table, lock};
use crate::proof::Claim;
use crate::renju::search::Params;
use crate::renju::{Color, Engine, Network, Point};

/// How often the file is written and the progress is shown.
const BEAT: Duration = Duration::from_millis(200);
/// A thread that has no job asks so often whether to stop.
const IDLE: Duration = Duration::from_millis(20);
/// A larger table does not help such short searches.
const TABLE_BYTES_PER_THREAD: usize = 128 << 20;

pub(crate) struct Settings {
    pub network: Arc<Network>,
    pub threads: usize,
    pub memory: usize,
    pub time: Option<Duration>,
    /// The run ends soon after the file has grown past this.
    pub file_bytes: usize,
    /// Without it, the run works on every reply.
    pub share: Option<Share>,
}

/// Why the work on a proof has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Stop {
    /// The time is up.
    Time,
    /// It was asked to stop.
    Interrupted,
    /// The memory is used up.
    Memory,
    /// The file is as large as it may be.
    Size,
    /// Its share of the replies needs nothing more, or one of them has held.
    Shard,
    /// Every first move has failed.
    NoWin,
}

/// How far a run has come.
pub(crate) struct Status {
    /// The checker has not seen it yet.
    pub is_proved: bool,
    bytes_in_memory: usize,
    file_bytes: usize,
    pub lemmas: usize,
    pub work_left: f32,
    /// The winner's first move, unless the defender starts, and the replies that still hold against it.
    pub first: Option<Point>,
    pub open: Vec<OpenDefence>,
}

/// Follows a run, on the thread that started it.
pub(crate) trait Watcher {
    fn should_stop(&mut self) -> bool;

    fn show(&mut self, status: &Status);
}

struct Shared<'a> {
    /// It is locked before the journal, never after. The number is that of the jobs under way.
    tree: Mutex<(Tree, usize)>,
    journal: Mutex<Journal>,
    changed: Condvar,
    has_ended: AtomicBool,
    table: Table,
    network: &'a Arc<Network>,
    winner: Color,
}

impl Shared<'_> {
    /// Nothing once the run is over.
    fn next_job(&self, should_stop: &dyn Fn() -> bool) -> Option<Job> {
        while !should_stop() {
            let mut guard = lock(&self.tree);
            let (tree, running) = &mut *guard;
            let job = tree.next_job(&mut lock(&self.journal));
            if job.is_some() {
                *running += 1;
                return job;
            }
            if *running == 0 || tree.is_proved() {
                break;
            }
            drop(self.changed.wait_timeout(guard, IDLE));
        }
        None
    }

    fn work(&self, should_stop: &dyn Fn() -> bool) {
        let _ending = Ending(self);
        let mut engine = Engine::with_network(self.network.clone());
        engine.params = Params::for_proofs();
        let (table, journal) = (&self.table, &self.journal);
        let mut worker =
            Worker { engine, table, network: self.network, winner: self.winner, journal, should_stop };
        while let Some(job) = self.next_job(should_stop) {
            let outcome = Some(worker.run(&job)).filter(|_| !should_stop());
            let (tree, running) = &mut *lock(&self.tree);
            tree.finish(&job, outcome, &mut lock(&self.journal));
            *running -= 1;
            self.changed.notify_all();
        }
    }

    /// Brings `file` up to date, and tells what it then holds.
    fn save(&self, file: &mut dyn ProofFile) -> anyhow::Result<Status> {
        let (status, unsaved) = {
            let (tree, _) = &*lock(&self.tree);
            let mut journal = lock(&self.journal);
            let (first, open) = tree.open_defences();
            let status = Status {
                is_proved: tree.is_proved(),
                bytes_in_memory: tree.bytes_in_memory() + journal.bytes_in_memory(),
                file_bytes: journal.length(),
                lemmas: journal.lemmas(),
                work_left: tree.work_left(),
                first,
                open,
            };
            (status, journal.take_unsaved())
        };
        file.append(&unsaved)?;
        Ok(status)
    }
}

/// Ends the run when its thread does, even by a panic.
struct Ending<'a>(&'a Shared<'a>);

impl Drop for Ending<'_> {
    fn drop(&mut self) {
        self.0.has_ended.store(true, Relaxed);
        self.0.changed.notify_all();
    }
}

/// Keeps a run to its limits, and its file and its watcher up to date.
struct Supervisor<'a> {
    shared: &'a Shared<'a>,
    settings: &'a Settings,
    /// What the tree and the journal may take.
    memory: usize,
    file: &'a mut dyn ProofFile,
    watcher: &'a mut dyn Watcher,
    start: Instant,
    last_beat: Option<Instant>,
    /// Why it has ended the run, if it has.
    reason: Option<anyhow::Result<Stop>>,
}

impl Supervisor<'_> {
    fn should_stop(&mut self) -> bool {
        if self.shared.has_ended.load(Relaxed) {
            return true;
        }
        self.reason = self.reason_to_stop().transpose();
        if self.reason.is_some() {
            self.shared.has_ended.store(true, Relaxed);
        }
        self.reason.is_some()
    }

    fn reason_to_stop(&mut self) -> anyhow::Result<Option<Stop>> {
        if self.settings.time.is_some_and(|time| self.start.elapsed() >= time) {
            return Ok(Some(Stop::Time));
        }
        if self.watcher.should_stop() {
            return Ok(Some(Stop::Interrupted));
        }
        if self.last_beat.is_some_and(|beat| beat.elapsed() < BEAT) {
            return Ok(None);
        }
        self.last_beat = Some(Instant::now());
        let status = self.shared.save(self.file)?;
        self.watcher.show(&status);
        if status.bytes_in_memory > self.memory {
            return Ok(Some(Stop::Memory));
        }
        Ok((status.file_bytes > self.settings.file_bytes).then_some(Stop::Size))
    }
}

/// Works on `claim`, with the `journal` of `file`. The reason counts only if it is not proved.
pub(crate) fn run(
    claim: &Claim,
    journal: Journal,
    file: &mut dyn ProofFile,
    settings: &Settings,
    watcher: &mut dyn Watcher,
) -> anyhow::Result<(Stop, Status)> {
    let start = Instant::now();
    let table_bytes = (settings.memory / 3).min(TABLE_BYTES_PER_THREAD.saturating_mul(settings.threads));
    let mut table = Table::new(table_bytes);
    table.begin_search();
    let shared = &Shared {
        tree: Mutex::new((Tree::new(claim, settings.share.clone(), &journal), 0)),
        journal: Mutex::new(journal),
        changed: Condvar::new(),
        has_ended: AtomicBool::new(false),
        table,
        network: &settings.network,
        winner: claim.winner,
    };
    let memory = settings.memory - table_bytes;
    let supervisor = RefCell::new(Supervisor {
        shared,
        settings,
        memory,
        file,
        watcher,
        start,
        last_beat: None,
        reason: None,
    });
    std::thread::scope(|scope| {
        for _ in 1..settings.threads {
            // A helper that cannot start only costs time.
            let helper = std::thread::Builder::new().stack_size(STACK_BYTES);
            let _ = helper.spawn_scoped(scope, || shared.work(&|| shared.has_ended.load(Relaxed)));
        }
        shared.work(&|| supervisor.borrow_mut().should_stop());
    });
    let Supervisor { file, reason, .. } = supervisor.into_inner();
    let stop = match reason {
        Some(reason) => reason?,
        None if settings.share.is_some() => Stop::Shard,
        None => Stop::NoWin,
    };
    Ok((stop, shared.save(file)?))
}
