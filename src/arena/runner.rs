//! Runs a schedule's games on worker threads, each with its own engine processes.

use std::path::Path;

use anyhow::{Context, bail};
use fxhash::FxHashSet;

use super::engine::Engine;
use super::folder::Folder;
use super::plan::Plan;
use super::process::Log;
use super::schedule::Fixture;
pub(crate) use super::watchdog::Watchdog;
use super::{export, referee};
use crate::game::{BySide, Side};
use crate::jobs;
use crate::record::journal::Entry;
use crate::store::match_files::LOGS;

/// One game at a time. Its engines stay for the next game if they are in it.
pub(crate) struct Table<'a> {
    plan: &'a Plan,
    watchdog: &'a Watchdog,
    seated: Vec<(usize, Engine<'a>)>,
}

impl<'a> Table<'a> {
    pub fn new(plan: &'a Plan, watchdog: &'a Watchdog) -> Self {
        Self { plan, watchdog, seated: Vec::new() }
    }

    /// The game and, with `logged`, its protocol lines; nothing if the run was halted.
    pub fn play(
        &mut self,
        fixture: Fixture,
        logged: bool,
    ) -> anyhow::Result<Option<(Entry, Option<String>)>> {
        self.seated
            .retain(|(at, engine)| fixture.engines.0.contains(at) && engine.is_alive() && !self.plan.restart);
        if self.watchdog.is_halted() {
            return Ok(None);
        }
        for at in fixture.engines.0 {
            if self.seated.iter().all(|seated| seated.0 != at) {
                let entrant = &self.plan.engines[at];
                let engine = Engine::spawn(self.plan, entrant, self.watchdog);
                self.seated.push((
                    at,
                    engine.with_context(|| format!("cannot start {}", entrant.file.path.display()))?,
                ));
            }
        }
        self.seated.sort_by_key(|seated| seated.0 != fixture.engines[Side::First]);
        let [(_, first), (_, second)] = &mut self.seated[..] else { bail!("a game needs two engines") };
        let log = Log::new(logged);
        let entry = referee::play(self.plan, fixture, BySide([first, second]), &log)?;
        Ok((!self.watchdog.is_halted() || !entry.cause.is_forfeit()).then(|| (entry, log.text())))
    }
}

fn write_log(folder: &Path, number: u64, log: &str) -> anyhow::Result<()> {
    let path = folder.join(LOGS).join(format!("{number:06}.log"));
    let written = std::fs::create_dir_all(folder.join(LOGS)).and_then(|()| std::fs::write(&path, log));
    written.with_context(|| format!("cannot write {}", path.display()))
}

/// Plays the games that `folder` lacks, and shows it to `watch` after each.
pub(crate) fn run(
    folder: &mut Folder,
    concurrency: usize,
    logged: bool,
    watchdog: &Watchdog,
    mut watch: impl FnMut(&Folder),
) -> anyhow::Result<()> {
    if folder.is_decided() {
        return Ok(());
    }
    let plan = folder.plan.clone();
    let schedule = plan.schedule();
    let done: FxHashSet<u64> = folder.numbers().collect();
    let absent = plan.history.absent();
    let fixtures = schedule
        .fixtures()
        .take_while(|_| !watchdog.is_halted())
        .filter(|fixture| !done.contains(&fixture.number))
        .filter(|fixture| !fixture.engines.0.iter().any(|engine| absent.contains(engine)));
    let worker = || {
        let mut table = Table::new(&plan, watchdog);
        move |fixture: Fixture| table.play(fixture, logged)
    };
    let mut save = |played: anyhow::Result<Option<(Entry, Option<String>)>>| {
        let Some((entry, log)) = played? else { return Ok(()) };
        folder.add(&entry)?;
        log.map(|log| write_log(folder.path(), entry.number, &log)).transpose()?;
        if !plan.setup().is_dosa() {
            export::write_psq(folder.path(), entry.number, &entry.record()?)?;
        }
        watch(folder);
        if folder.is_decided() {
            watchdog.halt();
        }
        anyhow::Ok(())
    };
    jobs::run(concurrency, fixtures, worker, |played| save(played).inspect_err(|_| watchdog.halt()))
}
