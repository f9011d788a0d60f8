//! Shows a request's progress on a terminal, and lets Ctrl-C end it.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::Context;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::analysis::{Observer, Progress, Search};
use crate::arena::runner::Watchdog;

/// From now on Ctrl-C runs `handler`, in place of ending the program.
pub(super) fn on_ctrl_c(handler: impl FnMut() + Send + 'static) -> anyhow::Result<()> {
    ctrlc::set_handler(handler).context("cannot watch for Ctrl-C")
}

/// From now on Ctrl-C does not end the program. The result tells whether it has come.
pub(super) fn ctrl_c() -> anyhow::Result<impl Fn() -> bool> {
    let stop = Arc::new(AtomicBool::new(false));
    let handle = stop.clone();
    on_ctrl_c(move || handle.store(true, Relaxed))?;
    Ok(move || stop.load(Relaxed))
}

/// From now on Ctrl-C does not end the program, but the engines that the result watches.
pub(super) fn watchdog() -> anyhow::Result<Arc<Watchdog>> {
    let watchdog = Watchdog::start()?;
    let handle = watchdog.clone();
    on_ctrl_c(move || handle.halt())?;
    Ok(watchdog)
}

/// Counts a request's steps on a bar.
pub(super) struct Steps(pub ProgressBar);

impl Observer for Steps {
    fn progress(&mut self, progress: Progress<'_>) {
        if let Progress::Steps { done, total } = progress {
            self.0.set_length(total as u64);
            self.0.set_position(done as u64);
        }
    }
}

/// Shows a search's lines as they change, until Ctrl-C.
pub(super) struct Live<F> {
    describe: F,
    bar: ProgressBar,
    is_interrupted: Box<dyn Fn() -> bool>,
}

impl<F: Fn(&Search) -> String> Live<F> {
    pub fn new(describe: F) -> anyhow::Result<Self> {
        let style = ProgressStyle::with_template("{msg}")?;
        let bar = ProgressBar::no_length().with_style(style).with_finish(ProgressFinish::AndClear);
        Ok(Self { describe, bar, is_interrupted: Box::new(ctrl_c()?) })
    }
}

impl<F: Fn(&Search) -> String> Observer for Live<F> {
    fn should_stop(&mut self) -> bool {
        (self.is_interrupted)()
    }

    fn progress(&mut self, progress: Progress<'_>) {
        match progress {
            Progress::Lines(search) => self.bar.set_message((self.describe)(search)),
            Progress::Steps { done, total } => self.bar.set_message(format!("{done} of {total} are done")),
            Progress::Proof { .. } | Progress::Lemmas { .. } => {}
        }
    }
}
