//! `stoneline match` and `stoneline merge`

mod arguments;
mod config;
mod entrants;
mod planning;

use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use clap::Args;

pub(super) use arguments::Match;

use super::output::{printable, progress_bar, say};
use crate::arena::folder::{self, Claim};
use crate::arena::plan::Plan;
use crate::arena::runner::{self, Table, Watchdog};
use crate::arena::summary::Summary;
use crate::store::match_files::REPORT;

/// Join the shards of a match, counting no game twice and naming those that are missing
#[derive(Args)]
pub(super) struct Merge {
    /// The shards' folders
    #[arg(required = true, value_name = "DIR")]
    folders: Vec<PathBuf>,
    /// The folder for the whole match
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Print the summary as JSON
    #[arg(long)]
    json: bool,
}

impl Merge {
    pub fn run(self) -> anyhow::Result<()> {
        print_summary(&folder::merge(&self.folders, &self.out)?, &self.out, self.json)
    }
}

fn print_summary(summary: &Summary, folder: &Path, json: bool) -> anyhow::Result<()> {
    if json {
        return say!("{}", serde_json::to_string(summary)?);
    }
    say!("{}\n\nReport: {}", printable(&summary.to_string()), folder.join(REPORT).display())
}

impl Match {
    pub fn run(self) -> anyhow::Result<()> {
        let this = config::apply(self)?;
        let watchdog = Watchdog::start()?;
        let handle = watchdog.clone();
        ctrlc::set_handler(move || handle.halt()).context("cannot watch for Ctrl-C")?;
        if let Some(number) = this.replay {
            let plan = folder::stored_plan(
                this.out.as_deref().context("--replay needs --out, the match's folder")?,
            )?;
            return replay(&plan, number, &watchdog, this.json);
        }

        let stored = this.out.as_deref().and_then(|out| folder::stored_plan(out).ok());
        let mut plan = planning::plan(&this, stored.as_ref())?;
        entrants::audition(&mut plan, &watchdog)?;
        let out = this.out.clone().unwrap_or_else(unused_folder);
        let mut folder = Claim::new(&out)?.open(plan, &["about"])?;
        let total = folder.plan.games.map_or(0, |_| folder.plan.fixtures().count() as u64);
        let bar = progress_bar(folder.numbers().count() as u64, total);
        runner::run(&mut folder, this.concurrency, this.log, &watchdog, |folder| {
            if !bar.is_hidden() {
                bar.set_message(printable(&folder.status()));
            }
            bar.inc(1);
        })?;
        drop(bar);
        let summary = folder.finish()?;
        print_summary(&summary, &out, this.json)?;
        if watchdog.is_halted() && !folder.is_decided() {
            bail!(
                "interrupted after {} games; to go on, run the same command with --out {}",
                summary.games,
                out.display()
            );
        }
        Ok(())
    }
}

fn unused_folder() -> PathBuf {
    (1..u32::MAX)
        .map(|number| PathBuf::from(format!("match-{number}")))
        .find(|path| !path.exists())
        .unwrap_or_default()
}

fn replay(plan: &Plan, number: u64, watchdog: &Watchdog, json: bool) -> anyhow::Result<()> {
    let fixture = plan.fixture(number).with_context(|| format!("this match has no game {number}"))?;
    let (entry, log) = Table::new(plan, watchdog).play(fixture, true)?.context("interrupted")?;
    if json {
        return say!("{}", serde_json::to_string(&entry)?);
    }
    say!("{}{}", log.unwrap_or_default(), entry.moves.join(" "))
}
