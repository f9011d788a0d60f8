//! Shows a running match, and keeps its report fresh.

use std::path::Path;
use std::sync::Mutex;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use super::text::{interval_text, percent};
use crate::arena::plan::Plan;
use crate::arena::report;
use crate::arena::statistics::elo;
use crate::arena::tally::Glance;
use crate::cli::output::{printable, progress_bar, warn};
use crate::jobs::lock;

const TICK: Duration = Duration::from_millis(200);
/// Off a terminal, the wait between two lines doubles from the first of these to the second.
const LINE_WAITS: [Duration; 2] = [Duration::from_secs(5), Duration::from_secs(60)];
const LEAST_REPORT_WAIT: Duration = Duration::from_secs(2);
/// A report waits this many times as long as the last one took, so that engines on a clock hardly notice.
const REPORT_THRIFT: u32 = 50;

/// Runs until `end` is closed. `latest` is how the match stands.
pub(super) fn follow(folder: &Path, plan: &Plan, latest: &Mutex<Glance>, end: Receiver<()>) {
    let look = || *lock(latest);
    let planned = plan.schedule().len();
    let bar = progress_bar(look().games, planned.unwrap_or(0));
    let mut line_wait = LINE_WAITS[0];
    let mut next_line = Instant::now() + line_wait;
    let mut next_report = Instant::now() + LEAST_REPORT_WAIT / 2;
    let mut reported = None;
    while end.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
        let glance = look();
        if !bar.is_hidden() {
            bar.set_message(printable(&status(plan, &glance)));
            bar.set_position(glance.games);
        } else if Instant::now() >= next_line {
            let of = planned.map(|planned| format!(" of {planned}")).unwrap_or_default();
            crate::cli::output::log(&format!(
                "progress: {}{of} games; {}",
                glance.games,
                status(plan, &glance)
            ));
            line_wait = LINE_WAITS[1].min(2 * line_wait);
            next_line = Instant::now() + line_wait;
        }
        if reported != Some(glance.games) && Instant::now() >= next_report {
            let start = Instant::now();
            // The games matter more than their report, which is tried again at the end.
            if let Err(error) = report::write(folder, plan, true) {
                bar.suspend(|| warn(&format!("the report is not up to date: {error:#}")));
                next_report = start + 10 * LINE_WAITS[1];
                continue;
            }
            reported = Some(glance.games);
            next_report = Instant::now() + LEAST_REPORT_WAIT.max(start.elapsed() * REPORT_THRIFT);
        }
    }
}

/// The first engine's standing in a few words.
fn status(plan: &Plan, Glance { results, pairs, .. }: &Glance) -> String {
    let mut text =
        format!("{} +{} ={} -{}", plan.engines[0].name, results.wins, results.draws, results.losses);
    if plan.engines.len() > 2 {
        return format!("{text}, {}", percent(results.score()));
    }
    if let Some(elo) = results.score().and_then(elo) {
        text += &format!(", Elo {elo:+.0}");
    }
    if let Some(interval) = pairs.interval() {
        text += &format!(" ({})", interval_text(interval.map(elo)));
    }
    if let Some(sprt) = plan.sprt {
        let [lower, upper] = sprt.bounds();
        text += &format!(", LLR {:.2} ({lower:.2} to {upper:.2})", sprt.llr(pairs));
    }
    text
}
