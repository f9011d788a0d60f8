//! Tries out a match's engines before its first game, and names them.

use std::collections::BTreeMap;

use anyhow::{Context, bail, ensure};

use super::engine::{Engine, rule_lines};
use super::plan::{Entrant, Plan};
use super::process::Log;
use super::program::Installation;
use super::referee;
use super::watchdog::Watchdog;
use crate::game::{Game, Side};
use crate::jobs;
use crate::text::one_line;

/// Engines that are tried out at once. Most of that time is waiting.
const AT_ONCE: usize = 4;

/// Takes each engine's checksums, checks that it can play, and gives a name to each that has none.
pub(crate) fn audition(plan: &mut Plan, watchdog: &Watchdog) -> anyhow::Result<()> {
    let engines = &plan.engines;
    // Of the engines with one command, only the first is started.
    let firsts: Vec<usize> = (0..engines.len())
        .map(|at| (0..at).find(|&other| is_same_command(&engines[other], &engines[at])).unwrap_or(at))
        .collect();
    let distinct = (0..engines.len()).filter(|&at| firsts[at] == at).take_while(|_| !watchdog.is_halted());
    let worker = || |at: usize| (at, try_out(plan, at, watchdog));
    let mut trials = BTreeMap::new();
    jobs::run(AT_ONCE, distinct, worker, |(at, trial)| {
        trials.insert(at, trial);
        Ok(())
    })?;
    ensure!(!watchdog.is_halted(), "interrupted");

    // In the list's order, so that the same engines always give the same error.
    let mut files = BTreeMap::new();
    for (at, trial) in trials {
        let path = engines[at].file.path.display();
        files.insert(at, trial.with_context(|| format!("engine {} ({path}) cannot start", at + 1))?);
    }
    for (entrant, first) in plan.engines.iter_mut().zip(firsts) {
        entrant.file = files[&first].clone();
    }
    give_names(&mut plan.engines);
    Ok(())
}

fn is_same_command(one: &Entrant, other: &Entrant) -> bool {
    one.file.path == other.file.path
        && one.file.dir == other.file.dir
        && one.file.outputs == other.file.outputs
        && one.arguments == other.arguments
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
        let said: String = engine.process.last_lines().iter().map(|line| format!("\n  | {line}")).collect();
        bail!("{}{said}", fault.detail);
    }
    if game.due().is_some() && !engine.knows(referee::opening_request(&game)) {
        let command = if plan.opening_rule.has_offers() { "OPENINGBOARD" } else { "SWAP2BOARD" };
        bail!("it lacks the command {command}, which --opening-rule {} needs", plan.opening_rule);
    }
    file.about = engine.about.take().unwrap_or_default();
    Ok(file)
}

/// Names the nameless after their ABOUT or their file, and numbers those that share a name.
fn give_names(engines: &mut [Entrant]) {
    for entrant in engines.iter_mut().filter(|entrant| entrant.name.is_empty()) {
        let stated = entrant.file.about.split_once("name=\"").and_then(|(_, rest)| rest.split('"').next());
        let by_file = entrant.file.path.file_stem().unwrap_or_default().to_string_lossy();
        entrant.name = one_line(stated.filter(|name| !name.trim().is_empty()).unwrap_or(&by_file));
    }
    let names: Vec<String> = engines.iter().map(|entrant| entrant.name.clone()).collect();
    for (entrant, number) in engines.iter_mut().zip(1..) {
        if names.iter().filter(|&name| *name == entrant.name).count() > 1 {
            entrant.name += &format!(" {number}");
        }
    }
}
