//! Tries out a match's engines before its first game.

use std::collections::BTreeMap;

use anyhow::{bail, ensure};

use super::engine::{Engine, rule_lines};
use super::names::give_names;
use super::plan::{Entrant, Plan};
use super::process::Log;
use super::program::Installation;
use super::referee;
use super::watchdog::Watchdog;
use crate::game::{Game, Side};
use crate::jobs;

/// Engines that are tried out at once. Most of that time is waiting.
const AT_ONCE: usize = 4;

/// Checks that every engine can play, and gives a name to each that has none.
pub(crate) fn audition(plan: &mut Plan, watchdog: &Watchdog) -> anyhow::Result<()> {
    let faults = try_all(plan, watchdog)?;
    for ((entrant, fault), number) in plan.engines.iter().zip(faults).zip(1..) {
        if let Some(fault) = fault {
            bail!("engine {number} ({}) cannot start: {fault}", entrant.file.path.display());
        }
    }
    give_names(&mut plan.engines);
    Ok(())
}

/// Takes each engine's checksums and its answer to ABOUT. Returns for each why it cannot play, if it cannot.
pub(super) fn try_all(plan: &mut Plan, watchdog: &Watchdog) -> anyhow::Result<Vec<Option<String>>> {
    let engines = &plan.engines;
    // Of the engines with one command, only the first is started.
    let is_same =
        |one: &Entrant, other: &Entrant| one.has_command_of(other) && one.file.outputs == other.file.outputs;
    let firsts: Vec<usize> = (0..engines.len())
        .map(|at| (0..at).find(|&other| is_same(&engines[other], &engines[at])).unwrap_or(at))
        .collect();
    let distinct = (0..engines.len()).filter(|&at| firsts[at] == at).take_while(|_| !watchdog.is_halted());
    let worker = || |at: usize| (at, try_out(plan, at, watchdog));
    let mut trials = BTreeMap::new();
    jobs::run(AT_ONCE, distinct, worker, |(at, trial)| {
        trials.insert(at, trial);
        Ok(())
    })?;
    ensure!(!watchdog.is_halted(), "interrupted");

    let mut faults = Vec::new();
    for (entrant, first) in plan.engines.iter_mut().zip(firsts) {
        match &trials[&first] {
            Ok(file) => {
                entrant.file = file.clone();
                faults.push(None);
            }
            Err(error) => faults.push(Some(format!("{error:#}"))),
        }
    }
    Ok(faults)
}

/// Starts engine `at` once. Returns its installation, with the checksums and its answer to ABOUT.
fn try_out(plan: &Plan, at: usize, watchdog: &Watchdog) -> anyhow::Result<Installation> {
    let entrant = &plan.engines[at];
    let mut file = entrant.file.clone();
    file.identify(&entrant.arguments);

    let mut engine = Engine::spawn(plan, entrant, watchdog)?;
    let game = Game::new(plan.setup())?;
    let rules = if game.due().is_some() { rule_lines(&game, Side::First, 0) } else { Vec::new() };
    if let Err(fault) = engine.start(plan.setup().extent(), &rules, &Log::default()) {
        bail!("{}{}", fault.detail, engine.process.last_words());
    }
    if game.due().is_some() && !engine.knows(referee::opening_request(&game)) {
        let command = if plan.opening_rule.has_offers() { "OPENINGBOARD" } else { "SWAP2BOARD" };
        bail!("it lacks the command {command}, which --opening-rule {} needs", plan.opening_rule);
    }
    file.about = engine.about.take().unwrap_or_default();
    Ok(file)
}
