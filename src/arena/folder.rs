//! A match's folder: its plan, its journal, and what is derived from them.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};

use super::journal::{self, Journal};
use super::plan::Plan;
use super::summary::Summary;
use super::tally::Tally;
use super::{export, statistics};
use crate::jobs::Shard;
use crate::record::journal::Entry;
use crate::store;
use crate::store::match_files::{JOURNAL, LOCK, PLAN};

/// A folder that this process alone may use.
pub(crate) struct Claim {
    path: PathBuf,
    _lock: File,
}

pub(crate) struct Folder {
    claim: Claim,
    pub plan: Plan,
    journal: Journal,
    tally: Tally,
}

pub(crate) fn stored_plan(folder: &Path) -> anyhow::Result<Plan> {
    Plan::load(&folder.join(PLAN))
}

impl Claim {
    pub fn new(path: &Path) -> anyhow::Result<Self> {
        store::ensure_free_for_match(path)?;
        fs::create_dir_all(path).with_context(|| format!("cannot make the folder {}", path.display()))?;
        Ok(Self { path: path.into(), _lock: store::claim(&path.join(LOCK))? })
    }

    /// The plan of the games already here. A folder with no game yet is free for any plan.
    pub fn plan(&self) -> anyhow::Result<Option<Plan>> {
        fs::metadata(self.path.join(JOURNAL))
            .is_ok_and(|journal| journal.len() > 0)
            .then(|| stored_plan(&self.path))
            .transpose()
    }

    /// Starts `plan` here or goes on with it. Settings called `ignored` may have changed.
    pub fn open(self, plan: Plan, ignored: &[&str]) -> anyhow::Result<Folder> {
        match self.plan()? {
            Some(stored) => stored.ensure_same(&plan, ignored).with_context(|| {
                format!(
                    "{} holds a match with other settings, so choose another folder or the same settings",
                    self.path.display()
                )
            })?,
            None => store::replace(
                &self.path.join(PLAN),
                (serde_json::to_string_pretty(&plan)? + "\n").as_bytes(),
            )?,
        }
        let mut tally = Tally::new(&plan);
        let journal = Journal::open(&self.path.join(JOURNAL), |entry| {
            belongs(&plan, entry).map(|()| tally.add(entry))
        })?;
        Ok(Folder { claim: self, plan, journal, tally })
    }
}

fn belongs(plan: &Plan, entry: &Entry) -> anyhow::Result<()> {
    let [one, other] = entry.engines.0;
    let scheduled = plan
        .fixture(entry.number)
        .is_some_and(|fixture| [[one, other], [other, one]].contains(&fixture.engines.0));
    ensure!(scheduled, "game {} is not in this match's schedule", entry.number);
    Ok(())
}

impl Folder {
    pub fn path(&self) -> &Path {
        &self.claim.path
    }

    pub fn has(&self, number: u64) -> bool {
        self.journal.contains(number)
    }

    pub fn numbers(&self) -> impl Iterator<Item = u64> + '_ {
        self.journal.numbers()
    }

    pub fn add(&mut self, entry: &Entry) -> anyhow::Result<()> {
        self.journal.append(entry)?;
        self.tally.add(entry);
        Ok(())
    }

    /// A shard sees only part of the games, so it cannot stop for the whole match.
    pub fn is_decided(&self) -> bool {
        self.tally.verdict.is_some() && self.plan.shard == Shard::WHOLE
    }

    /// The first engine's standing in a few words.
    pub fn status(&self) -> String {
        let showing = &self.tally.showings[0][0];
        let (total, elo) =
            (showing.total, statistics::elo(showing.total.points() / showing.total.games() as f64));
        let elo = elo.map(|elo| format!(", Elo {elo:+.0}")).unwrap_or_default();
        let llr =
            self.plan.sprt.map(|sprt| format!(", LLR {:.2}", sprt.llr(&showing.pairs))).unwrap_or_default();
        format!("{} +{} ={} -{}{elo}{llr}", self.plan.engines[0].name, total.wins, total.draws, total.losses)
    }

    /// Flushes the journal, and writes the records and the report.
    pub fn finish(&self) -> anyhow::Result<Summary> {
        self.journal.sync()?;
        let mut missing: Vec<[u64; 2]> = Vec::new();
        let due = self.plan.fixtures().take_while(|_| self.plan.games.is_some() && !self.is_decided());
        for number in due.map(|fixture| fixture.number).filter(|&number| !self.has(number)) {
            match missing.last_mut() {
                Some([_, last]) if *last + 1 == number => *last = number,
                _ => missing.push([number; 2]),
            }
        }
        let summary = Summary::new(&self.plan, &self.tally, missing)?;
        export::write(
            self.path(),
            &self.plan,
            &summary,
            self.numbers().map(|number| self.journal.get(number)),
        )?;
        Ok(summary)
    }
}

/// Joins the games of `sources`, which must be slices of one match, in the folder `out`.
pub(crate) fn merge(sources: &[PathBuf], out: &Path) -> anyhow::Result<Summary> {
    /// Machines may keep the same engine in different places.
    const LOCAL: [&str; 2] = ["shard", "file"];
    let Some(first) = sources.first() else { bail!("there is nothing to merge") };
    let plan = Plan { shard: Shard::WHOLE, ..stored_plan(first)? };
    for source in sources {
        let differs =
            || format!("{} is not a part of the same match as {}", source.display(), first.display());
        plan.ensure_same(&stored_plan(source)?, &LOCAL).with_context(differs)?;
    }
    let mut folder = Claim::new(out)?.open(plan, &["file"])?;
    // In the schedule's order, so that an SPRT's verdict does not depend on the order of the folders.
    let mut fresh = std::collections::BTreeMap::new();
    for source in sources {
        journal::read(&source.join(JOURNAL), |entry| {
            belongs(&folder.plan, &entry)?;
            if !folder.has(entry.number) {
                fresh.entry(entry.number).or_insert(serde_json::to_string(&entry)?);
            }
            Ok(())
        })?;
    }
    fresh.values().try_for_each(|line| folder.add(&serde_json::from_str(line)?))?;
    folder.finish()
}
