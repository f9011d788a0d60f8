//! Turns each `--engine` into an entrant with its file, limits and name.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Context;
use clap::Parser;

use super::arguments::LimitOptions;
use crate::arena::plan::{Allowance, Entrant, MAX_ENGINES, Plan};
use crate::arena::program::{self, Installation};
use crate::arena::runner::{self, Watchdog};
use crate::cli::options::explain;
use crate::cli::output::Usage;
use crate::jobs;
use crate::text::one_line;

const DEFAULT_TURN: Duration = Duration::from_millis(100);
/// Engines that are tried out at once. Most of that time is waiting.
const AUDITIONS: usize = 4;
/// The command that stands for this program's own brain.
const OWN_BRAIN: &str = "stoneline";

/// The KEY=VALUE words of one engine.
#[derive(Parser)]
#[command(no_binary_name = true, args_override_self = true, disable_help_flag = true)]
struct EngineOptions {
    #[arg(long)]
    cmd: String,
    /// One more argument, taken as it is.
    #[arg(long)]
    arg: Vec<String>,
    #[arg(long)]
    name: Option<String>,
    #[arg(long)]
    dir: Option<PathBuf>,
    /// A file among the arguments that the engine writes, and that is no part of its version.
    #[arg(long)]
    output: Vec<String>,
    /// What relative paths count from.
    #[arg(long, default_value = ".")]
    base: PathBuf,
    #[command(flatten)]
    limits: LimitOptions,
}

/// An entrant without a name gets one in [`audition`].
pub(super) fn entrants(
    lists: &[Vec<String>],
    shared: &LimitOptions,
    dosa: bool,
) -> anyhow::Result<Vec<Entrant>> {
    anyhow::ensure!(
        lists.len() <= MAX_ENGINES,
        Usage(format!("a tournament may have at most {MAX_ENGINES} engines"))
    );
    let own = [OWN_BRAIN.to_owned()].to_vec();
    let lists = lists.iter().chain(std::iter::repeat_n(&own, 2_usize.saturating_sub(lists.len())));
    lists
        .zip(1..)
        .map(|(words, number)| entrant(words, shared, dosa).with_context(|| format!("engine {number}")))
        .collect()
}

pub(in crate::cli) fn entrant(
    words: &[String],
    shared: &LimitOptions,
    dosa: bool,
) -> anyhow::Result<Entrant> {
    let keyed = words.iter().any(|word| word.starts_with("cmd="));
    let option = |(at, word): (usize, &String)| match word.split_once('=') {
        _ if at == 0 && !keyed => Ok(format!("--cmd={word}")),
        Some((key, value)) => Ok(format!("--{}={value}", key.replace('_', "-"))),
        None => Err(Usage(format!("{word:?} is not KEY=VALUE; put a command with arguments in quotes"))),
    };
    let options =
        EngineOptions::try_parse_from(words.iter().enumerate().map(option).collect::<Result<Vec<_>, _>>()?)
            .map_err(explain)?;
    let (path, mut arguments, is_own_brain) = match program::split(&options.cmd).as_deref() {
        Ok([first, rest @ ..]) if first == OWN_BRAIN => {
            let game = ["brain", "--game", if dosa { "dosa" } else { "renju" }].map(String::from);
            (std::env::current_exe()?, [&game, rest.strip_prefix(&game[..1]).unwrap_or(rest)].concat(), true)
        }
        _ => {
            let (path, arguments) = program::resolve(&options.cmd, &options.base)?;
            (path, arguments, false)
        }
    };
    arguments.extend(options.arg);
    // An engine runs in its own folder, unless it has arguments, which may be relative paths.
    let runs_where_started = options.dir.is_none() && !arguments.is_empty();
    let dir = match (&options.dir, path.parent()) {
        (None, Some(own)) if !runs_where_started => own.to_owned(),
        (dir, _) => std::path::absolute(options.base.join(dir.clone().unwrap_or_default()))?,
    };
    anyhow::ensure!(dir.is_dir(), "the working folder {} does not exist", dir.display());
    let mut file = Installation::new(path, dir);
    file.is_own_brain = is_own_brain;
    file.runs_where_started = runs_where_started;
    for output in &options.output {
        let place =
            arguments.iter().position(|argument| program::path_texts(argument).any(|text| text == output));
        file.outputs.push(place.ok_or_else(|| Usage(format!("output={output} is none of its arguments")))?);
    }
    Ok(Entrant {
        name: one_line(&options.name.unwrap_or_default()),
        arguments,
        limits: allowance(options.limits, shared)?,
        file,
    })
}

fn allowance(own: LimitOptions, shared: &LimitOptions) -> anyhow::Result<Allowance> {
    let milliseconds =
        |own: Option<Duration>, shared: Option<Duration>| own.or(shared).map(|time| time.as_millis() as u64);
    let mut limits = Allowance {
        turn_time: milliseconds(own.turn_time, shared.turn_time),
        game_time: milliseconds(own.game_time, shared.game_time),
        increment: milliseconds(own.increment, shared.increment),
        settle: milliseconds(own.settle, shared.settle),
        nodes: own.nodes.or(shared.nodes),
        depth: own.depth.or(shared.depth),
        memory: own.memory.or(shared.memory),
        threads: own.threads.or(shared.threads),
        line_end: own.line_end.or(shared.line_end),
        info: shared.info.iter().cloned().chain(own.info).collect(),
    };
    anyhow::ensure!(
        limits.increment.is_none() || limits.game_time.is_some(),
        Usage("an increment needs a game time".into())
    );
    anyhow::ensure!(limits.game_time != Some(0), Usage("a game time must be at least 1ms".into()));
    if [limits.turn_time, limits.game_time, limits.nodes, limits.depth] == [None; 4] {
        limits.turn_time = Some(DEFAULT_TURN.as_millis() as u64);
    }
    Ok(limits)
}

/// Takes each engine's checksums, checks that it starts, and names the nameless after their ABOUT or their file.
pub(super) fn audition(plan: &mut Plan, watchdog: &Watchdog) -> anyhow::Result<()> {
    let mut found = BTreeMap::new();
    let is_same_command = |one: &Entrant, other: &Entrant| {
        (&one.file.path, &one.file.dir, &one.arguments, &one.file.outputs)
            == (&other.file.path, &other.file.dir, &other.arguments, &other.file.outputs)
    };
    let engines = &plan.engines;
    let twins: Vec<usize> = (0..engines.len())
        .map(|at| (0..at).find(|&other| is_same_command(&engines[other], &engines[at])).unwrap_or(at))
        .collect();
    let try_out = |at: usize| {
        let mut file = engines[at].file.clone();
        file.identify(&engines[at].arguments);
        runner::audition(plan, at, watchdog).map(|about| {
            file.about = about;
            file
        })
    };
    let distinct = (0..engines.len()).filter(|&at| twins[at] == at).take_while(|_| !watchdog.is_halted());
    jobs::run(
        AUDITIONS,
        distinct,
        || |at: usize| (at, try_out(at)),
        |(at, file)| {
            found.insert(at, file);
            Ok(())
        },
    )?;
    anyhow::ensure!(!watchdog.is_halted(), "interrupted");
    let found =
        found.into_iter().map(|(at, file)| Ok((at, file?))).collect::<anyhow::Result<BTreeMap<_, _>>>()?;

    for (entrant, twin) in plan.engines.iter_mut().zip(twins) {
        entrant.file = found[&twin].clone();
        if entrant.name.is_empty() {
            let stated =
                entrant.file.about.split_once("name=\"").and_then(|(_, rest)| rest.split('"').next());
            let by_file = entrant.file.path.file_stem().unwrap_or_default().to_string_lossy();
            entrant.name = one_line(stated.filter(|name| !name.trim().is_empty()).unwrap_or(&by_file));
        }
    }
    let names: Vec<String> = plan.engines.iter().map(|entrant| entrant.name.clone()).collect();
    for (entrant, number) in plan.engines.iter_mut().zip(1..) {
        if names.iter().filter(|&name| *name == entrant.name).count() > 1 {
            entrant.name += &format!(" {number}");
        }
    }
    Ok(())
}
