//! Turns each `--engine` into an entrant with its file, limits and name.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Context;
use clap::Parser;

use super::arguments::LimitOptions;
use crate::arena::plan::{Allowance, Entrant, Plan};
use crate::arena::program;
use crate::arena::runner::{self, Watchdog};
use crate::cli::options::explain;
use crate::cli::output::Usage;
use crate::text::one_line;

const DEFAULT_TURN: Duration = Duration::from_millis(100);
const MAX_ENGINES: usize = 200;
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

fn entrant(words: &[String], shared: &LimitOptions, dosa: bool) -> anyhow::Result<Entrant> {
    let keyed = words.iter().any(|word| word.starts_with("cmd="));
    let option = |(at, word): (usize, &String)| match word.split_once('=') {
        _ if at == 0 && !keyed => Ok(format!("--cmd={word}")),
        Some((key, value)) => Ok(format!("--{}={value}", key.replace('_', "-"))),
        None => Err(Usage(format!("{word:?} is not KEY=VALUE; put a command with arguments in quotes"))),
    };
    let options =
        EngineOptions::try_parse_from(words.iter().enumerate().map(option).collect::<Result<Vec<_>, _>>()?)
            .map_err(explain)?;
    let (file, mut arguments) = match program::split(&options.cmd).as_deref() {
        Ok([first, rest @ ..]) if first == OWN_BRAIN => {
            let game = ["brain", "--game", if dosa { "dosa" } else { "renju" }].map(String::from);
            let dir = std::path::absolute(options.base.join(options.dir.unwrap_or_default()))?;
            (
                program::describe(std::env::current_exe()?, dir),
                [&game, rest.strip_prefix(&game[..1]).unwrap_or(rest)].concat(),
            )
        }
        _ => {
            let dir = options.dir.or((!options.arg.is_empty()).then(PathBuf::new));
            program::resolve(&options.cmd, &options.base, dir.as_deref())?
        }
    };
    arguments.extend(options.arg);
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

/// Checks that every engine starts, and names the nameless after their ABOUT or their file.
pub(super) fn audition(plan: &mut Plan, watchdog: &Watchdog) -> anyhow::Result<()> {
    for at in 0..plan.engines.len() {
        let about = runner::audition(plan, at, watchdog)?;
        let entrant = &mut plan.engines[at];
        if entrant.name.is_empty() {
            let stated = about
                .split_once("name=\"")
                .and_then(|(_, rest)| rest.split('"').next())
                .filter(|name| !name.trim().is_empty());
            entrant.name = one_line(&stated.map_or_else(
                || entrant.file.path.file_stem().unwrap_or_default().to_string_lossy(),
                Into::into,
            ));
        }
        entrant.file.about = about;
    }
    let names: Vec<String> = plan.engines.iter().map(|entrant| entrant.name.clone()).collect();
    for (entrant, number) in plan.engines.iter_mut().zip(1..) {
        if names.iter().filter(|&name| *name == entrant.name).count() > 1 {
            entrant.name += &format!(" {number}");
        }
    }
    Ok(())
}
