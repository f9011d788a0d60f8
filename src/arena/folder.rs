//! A match's folder: its plan, its journal, and what is derived from them.

use std::collections::BTreeSet;
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use anyhow::Context;

use super::journal::{Journal, Snapshot};
use super::plan::Plan;
use super::summary::Summary;
use super::tally::{Glance, Tally};
use super::{export, growth, report};
use crate::jobs::Shard;
use crate::record::journal::Entry;
use crate::store;
use crate::store::match_files::{JOURNAL, LOCK, PLAN};

/// A folder that this process alone may use.
pub(crate) struct Claim {
    path: PathBuf,
    _lock: File,
}

/// What a folder holds.
pub(super) struct Stored {
    pub plan: Plan,
    pub played: u64,
    pub numbers: BTreeSet<u64>,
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

pub(crate) fn has_games(folder: &Path) -> bool {
    fs::metadata(folder.join(JOURNAL)).is_ok_and(|journal| journal.len() > 0)
}

/// Whether a match is being played in `folder` now.
pub(crate) fn is_in_use(folder: &Path) -> bool {
    File::open(folder.join(LOCK))
        .is_ok_and(|lock| matches!(lock.try_lock_shared(), Err(TryLockError::WouldBlock)))
}

impl Claim {
    pub fn new(path: &Path) -> anyhow::Result<Self> {
        store::ensure_free_for_match(path)?;
        fs::create_dir_all(path).with_context(|| format!("cannot make the folder {}", path.display()))?;
        Ok(Self { path: path.into(), _lock: store::claim(&path.join(LOCK))? })
    }

    pub(super) fn stored(&self) -> anyhow::Result<Option<Stored>> {
        let plan = match stored_plan(&self.path) {
            Err(_) if !has_games(&self.path) => return Ok(None),
            plan => plan?,
        };
        let numbers: BTreeSet<u64> =
            Snapshot::read(&self.path, &plan.schedule(), |_, _| {})?.numbers().collect();
        Ok(Some(Stored { plan, played: numbers.len() as u64, numbers }))
    }

    /// Starts `wanted` here, or goes on with the match that it is the next step of. A folder with no
    /// game yet is free for any plan.
    pub fn open(self, wanted: Plan) -> anyhow::Result<Folder> {
        let plan = match self.stored()? {
            None => wanted,
            Some(Stored { plan, played: 0, .. }) => growth::grow(&plan, wanted.clone(), 0).unwrap_or(wanted),
            Some(Stored { plan, played, .. }) => growth::grow(&plan, wanted, played).with_context(|| {
                format!(
                    "{} holds a match with other settings, so choose another folder or the same settings",
                    self.path.display()
                )
            })?,
        };
        self.begin(plan)
    }

    /// Makes `plan` the folder's own, once its games are known to fit.
    pub(super) fn begin(self, mut plan: Plan) -> anyhow::Result<Folder> {
        plan.make_names_distinct();
        plan.anchor_place()?;
        let mut tally = Tally::new(&plan);
        let games = Snapshot::read(&self.path, &plan.schedule(), |entry, _| tally.add(entry))?;
        store::replace(&self.path.join(PLAN), (serde_json::to_string_pretty(&plan)? + "\n").as_bytes())?;
        Ok(Folder { journal: Journal::resume(games)?, claim: self, plan, tally })
    }
}

impl Folder {
    pub fn path(&self) -> &Path {
        &self.claim.path
    }

    pub fn has(&self, number: u64) -> bool {
        self.journal.games.contains(number)
    }

    pub fn numbers(&self) -> impl Iterator<Item = u64> + '_ {
        self.journal.games.numbers()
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

    pub fn glance(&self) -> Glance {
        self.tally.glance()
    }

    /// Flushes the journal, and writes the records and the report.
    pub fn finish(self) -> anyhow::Result<Summary> {
        self.journal.sync()?;
        export::write_records(self.path(), &self.journal.games)?;
        report::write(self.path(), &self.plan, false)
    }
}
