//! `stoneline match`, `merge` and `report`

mod arguments;
mod config;
pub(super) mod engines;
mod entrants;
mod follow;
pub(super) mod limits;
mod planning;
mod text;
pub(super) mod values;

use std::path::{Path, PathBuf};
use std::sync::{Mutex, mpsc};

use anyhow::{Context, bail};
use clap::Args;

pub(super) use arguments::Match;
pub(super) use engines::lone_entrant;

use super::output::{json_line, printable, say, warn};
use crate::arena::folder::{self, Claim, Folder};
use crate::arena::plan::{Anchor, Plan};
use crate::arena::runner::{self, Table, Watchdog};
use crate::arena::summary::{State, Summary};
use crate::arena::{merge, report, roster};
use crate::cli::watch::watchdog;
use crate::jobs::lock;
use crate::store::match_files::{PLAN, REPORT};

/// Join the shards of a match, counting no game twice and naming those that are missing
#[derive(Args)]
pub(super) struct Merge {
    /// The shards' folders
    #[arg(required = true, value_name = "DIR")]
    folders: Vec<PathBuf>,
    /// The folder for the whole match
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Give this engine this rating, and the others theirs on that scale
    #[arg(long, value_name = "NAME=ELO")]
    anchor: Option<Anchor>,
    /// Print the summary as JSON
    #[arg(long)]
    json: bool,
}

impl Merge {
    pub fn run(self) -> anyhow::Result<()> {
        let summary = merge::merge(&self.folders, &self.out, self.anchor)?;
        summary.warnings.iter().for_each(|warning| warn(warning));
        print_summary(&summary, &self.out, self.json)
    }
}

/// Sum up a running, stopped or finished match, and write its report.html; nothing else is changed
#[derive(Args)]
pub(super) struct Report {
    /// The match's folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Give this engine this rating, and the others theirs on that scale
    #[arg(long, value_name = "NAME=ELO")]
    anchor: Option<Anchor>,
    /// Print the summary as JSON
    #[arg(long)]
    json: bool,
}

impl Report {
    pub fn run(self) -> anyhow::Result<()> {
        let mut plan = folder::stored_plan(&self.folder)?;
        plan.anchor = self.anchor.or(plan.anchor);
        print_summary(
            &report::write(&self.folder, &plan, folder::is_in_use(&self.folder))?,
            &self.folder,
            self.json,
        )
    }
}

fn print_summary(summary: &Summary, folder: &Path, json: bool) -> anyhow::Result<()> {
    if json {
        return say!("{}", json_line(summary)?);
    }
    say!("{}\n\nReport: {}", printable(&text::summary_text(summary)), folder.join(REPORT).display())
}

impl Match {
    pub fn run(self) -> anyhow::Result<()> {
        let this = config::resolve(self)?;
        let watchdog = watchdog()?;
        let out = this.out.clone().unwrap_or_else(unused_folder);
        if let Some(number) = this.replay {
            if this.names_settings() {
                warn(&format!(
                    "--replay uses the settings that are stored in {}, and no others",
                    out.display()
                ));
            }
            return replay(&folder::stored_plan(&out)?, number, &watchdog, this.json);
        }

        crate::store::ensure_free_for_match(&out)?;
        let stored = out.join(PLAN).exists().then(|| folder::stored_plan(&out)).transpose()?;
        // A folder with no game yet is free for any plan.
        let begun = stored.as_ref().filter(|_| folder::has_games(&out));
        let mut plan = match &stored {
            Some(stored) if !this.names_settings() => planning::continued(&this, stored)?,
            _ => planning::plan(&this, stored.as_ref(), begun)?,
        };
        roster::admit(&mut plan, begun, this.skip_broken, &watchdog)?;
        for left_out in &plan.history.left_out {
            warn(&left_out.to_string());
        }
        let mut folder = Claim::new(&out)?.open(plan)?;
        this.play(&mut folder, &watchdog)?;
        let summary = folder.finish()?;
        print_summary(&summary, &out, this.json)?;
        if summary.state != State::Finished && watchdog.is_halted() {
            bail!(
                "interrupted after {} games; to go on, run: stoneline match --out {}{}",
                summary.games,
                out.display(),
                if this.skip_broken { " --skip-broken" } else { "" }
            );
        }
        Ok(())
    }

    fn play(&self, folder: &mut Folder, watchdog: &Watchdog) -> anyhow::Result<()> {
        let path = folder.path().to_owned();
        let plan = folder.plan.clone();
        let latest = Mutex::new(folder.glance());
        std::thread::scope(|scope| {
            let (_running, end) = mpsc::channel();
            scope.spawn(|| follow::follow(&path, &plan, &latest, end));
            let concurrency = self.concurrency.map_or(1, |count| count.0 as usize);
            runner::run(folder, concurrency, self.log, watchdog, |folder| {
                *lock(&latest) = folder.glance();
            })
        })
    }
}

fn unused_folder() -> PathBuf {
    (1..u32::MAX)
        .map(|number| PathBuf::from(format!("match-{number}")))
        .find(|path| !path.exists())
        .unwrap_or_default()
}

fn replay(plan: &Plan, number: u64, watchdog: &Watchdog, json: bool) -> anyhow::Result<()> {
    let fixture =
        plan.schedule().fixture(number).with_context(|| format!("this match has no game {number}"))?;
    let (entry, log) = Table::new(plan, watchdog).play(fixture, true)?.context("interrupted")?;
    if json {
        return say!("{}", json_line(&entry)?);
    }
    say!("{}{}", printable(&log.unwrap_or_default()), entry.moves.join(" "))
}
