//! Counts a thread's nodes, decides when its search ends, and runs the helper threads.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use super::{Instant, Limits, Line, Monitor, Report, STACK_BYTES, Unwatched, value};

const POLL_INTERVAL: u64 = 512;
const MAX_DEPTH: u32 = 120;
/// No new depth starts for an only move after so many nodes, or this share of a game clock's usual time.
const ONLY_MOVE_NODES: u64 = 300_000;
const ONLY_MOVE_SHARE: u32 = 6;

#[derive(Default)]
struct Shared {
    stop: AtomicBool,
    nodes: AtomicU64,
}

/// One thread's view of a running search.
pub(crate) struct Control<'a, M> {
    limits: Limits,
    start: Instant,
    shared: &'a Shared,
    monitor: &'a mut dyn Monitor<M>,
    /// 0 is the main thread, which alone watches the limits.
    thread: usize,
    uncounted_nodes: u64,
    stopped: bool,
    /// Rises when the best move changes, and decays with each depth.
    unrest: f64,
    previous: Option<(M, i32)>,
}

impl<'a, M: Copy + PartialEq> Control<'a, M> {
    fn new(limits: Limits, shared: &'a Shared, monitor: &'a mut dyn Monitor<M>, thread: usize) -> Self {
        let start = Instant::now();
        Self {
            limits,
            start,
            shared,
            monitor,
            thread,
            uncounted_nodes: 0,
            stopped: false,
            unrest: 0.0,
            previous: None,
        }
    }

    pub fn thread(&self) -> usize {
        self.thread
    }

    pub fn limits(&self) -> &Limits {
        &self.limits
    }

    /// Counts a node.
    #[inline(always)]
    pub fn tick(&mut self) {
        self.count(1);
    }

    #[inline(always)]
    pub fn count(&mut self, nodes: u64) {
        self.uncounted_nodes += nodes;
        if self.uncounted_nodes >= POLL_INTERVAL {
            self.poll();
        }
    }

    /// Once this is true, results are incomplete and must be dropped.
    #[inline(always)]
    pub fn stopped(&self) -> bool {
        self.stopped
    }

    #[cold]
    fn poll(&mut self) {
        self.shared.nodes.fetch_add(std::mem::take(&mut self.uncounted_nodes), Relaxed);
        self.stopped |= if self.thread == 0 { self.out_of_budget() } else { self.shared.stop.load(Relaxed) };
    }

    fn out_of_budget(&mut self) -> bool {
        self.limits.nodes.is_some_and(|nodes| self.nodes() >= nodes)
            || self.limits.time.is_some_and(|time| self.start.elapsed() >= time)
            || self.monitor.should_stop()
    }

    fn nodes(&self) -> u64 {
        self.shared.nodes.load(Relaxed) + self.uncounted_nodes
    }

    pub fn report(&self, depth: u32, lines: Vec<Line<M>>) -> Report<M> {
        Report { depth, nodes: self.nodes(), elapsed: self.start.elapsed(), lines, drawishness: None }
    }

    /// Reports a completed depth, and tells whether to search the next. `choices` counts the root
    /// moves.
    pub fn finish_depth(&mut self, report: &Report<M>, choices: usize) -> bool {
        self.finish_calibrated_depth(report, report.score().map_or(0, |score| score.0), choices)
    }

    /// The same for a report whose best score was `raw` before calibration, which must not sway the clock.
    pub fn finish_calibrated_depth(&mut self, report: &Report<M>, raw: i32, choices: usize) -> bool {
        let Some(best) = report.lines.first() else { return false };
        if self.thread != 0 {
            return report.depth < MAX_DEPTH;
        }
        self.monitor.progress(report);
        // Pruning can hide a shorter win or a longer defence until well past the length of the line.
        let settled = |line: &Line<M>| {
            value::is_decided(line.score.0) && report.depth as i32 >= value::WIN - line.score.0.abs() + 6
        };
        let on_schedule = self.on_schedule((best.moves[0], raw));
        on_schedule
            && report.depth < self.limits.depth.map_or(MAX_DEPTH, |depth| depth.min(MAX_DEPTH))
            && !report.lines.iter().all(settled)
            && !(self.limits.playing && choices == 1 && self.knows_only_move(report, best))
            && self
                .limits
                .target_nodes
                .is_none_or(|nodes| report.nodes < nodes && !value::is_decided(best.score.0))
            && !self.out_of_budget()
    }

    /// An only move needs no thought, but its score goes into graphs and adjudications, and the table
    /// keeps the work for the next move.
    fn knows_only_move(&self, report: &Report<M>, best: &Line<M>) -> bool {
        let nodes = self.limits.nodes.map_or(ONLY_MOVE_NODES, |nodes| nodes.min(ONLY_MOVE_NODES));
        // Time that is saved from a limit on this move alone is of no use later.
        let time = self.limits.target_time.map(|target| target / ONLY_MOVE_SHARE);
        report.depth >= 2
            && (value::is_decided(best.score.0)
                || report.nodes >= nodes
                || time.is_some_and(|time| report.elapsed >= time))
    }

    /// A steady best move saves time for moves that change or whose score falls.
    fn on_schedule(&mut self, now: (M, i32)) -> bool {
        let before = self.previous.replace(now).unwrap_or(now);
        self.unrest = self.unrest * 0.6 + if now.0 == before.0 { 0.0 } else { 1.0 };
        let fall = f64::from((before.1 - now.1).clamp(0, 100)) / 100.0;
        let share = 0.5 + 0.6 * self.unrest + 0.6 * fall;
        self.limits.target_time.is_none_or(|target| self.start.elapsed() < target.mul_f64(share))
    }
}

/// Runs `search` on `threads` threads that meet only in the hash table. The first one decides.
pub(crate) fn run_threads<M: Copy + PartialEq>(
    threads: usize,
    limits: Limits,
    monitor: &mut dyn Monitor<M>,
    search: impl Fn(Control<'_, M>) -> Report<M> + Sync,
) -> Report<M> {
    let (shared, search) = (&Shared::default(), &search);
    let main = Control::new(limits, shared, monitor, 0);
    std::thread::scope(|scope| {
        for thread in 1..threads {
            // A helper that cannot start only costs strength.
            let _ = std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, move || {
                search(Control::new(limits, shared, &mut Unwatched, thread));
            });
        }
        let report = search(main);
        shared.stop.store(true, Relaxed);
        report
    })
}
