//! Joins the shards of a match.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};

use super::folder::{Claim, stored_plan};
use super::growth::{build_difference, ensure_extends};
use super::journal::Snapshot;
use super::plan::{Anchor, Plan};
use super::summary::Summary;
use crate::jobs::Shard;

/// The plan that all of `parts` are slices of. Some may have grown further than others.
fn whole_plan(parts: &[(&Path, Plan)]) -> anyhow::Result<Plan> {
    let extent = |part: &&(&Path, Plan)| {
        let plan = &part.1;
        (
            plan.engines.len(),
            plan.games.unwrap_or(u64::MAX),
            plan.history.earlier_sprts.len(),
            plan.sprt.is_some(),
        )
    };
    let (largest, plan) = parts.iter().rev().max_by_key(extent).context("there is nothing to merge")?;
    let mut whole = Plan { shard: Shard::WHOLE, ..plan.clone() };
    whole.history.sprt_from = 0;
    for (path, part) in parts {
        ensure_extends(part, plan).with_context(|| {
            format!("{} is not a part of the same match as {}", path.display(), largest.display())
        })?;
        let mut warnings = part.history.warnings.clone();
        for (theirs, ours) in part.engines.iter().zip(&plan.engines) {
            let places = format!("{} and {}", largest.display(), path.display());
            let name = &ours.name;
            warnings.extend(build_difference(ours, theirs).map(|difference| {
                format!("{name} is not the same build in {places}, and the results pool both: {difference}")
            }));
        }
        warnings.retain(|warning| !whole.history.warnings.contains(warning));
        whole.history.warnings.extend(warnings);
    }
    Ok(whole)
}

/// Joins the games of `sources`, which must be slices of one match, in the folder `out`.
pub(crate) fn merge(sources: &[PathBuf], out: &Path, anchor: Option<Anchor>) -> anyhow::Result<Summary> {
    let mut parts = Vec::new();
    for source in sources {
        parts.push((source.as_path(), stored_plan(source)?));
    }
    whole_plan(&parts)?;
    let claim = Claim::new(out)?;
    let before = claim.stored()?.filter(|stored| stored.played > 0);
    let mut plan = whole_plan(
        &[Vec::from_iter(before.as_ref().map(|stored| (out, stored.plan.clone()))), parts.clone()].concat(),
    )?;
    plan.anchor = anchor.or(plan.anchor);
    if let Some(before) = &before {
        ensure!(
            before.plan.shard == Shard::WHOLE,
            "{} holds a shard; merge into a folder of its own",
            out.display()
        );
        plan.keep_numbers_of(&before.plan)?;
    }

    // In the schedule's order, so that an SPRT's verdict does not depend on the order of the folders.
    let schedule = plan.schedule();
    let mut journals = Vec::new();
    let mut places = BTreeMap::new();
    for (source, part) in &parts {
        let mut numbers = Vec::new();
        let journal = Snapshot::read(source, &part.schedule(), |_, fixture| numbers.push(fixture))?;
        for fixture in numbers {
            let number = schedule
                .number_of(fixture)
                .with_context(|| format!("game {} is not in this match's schedule", fixture.number))?;
            places.entry(number).or_insert((journals.len(), fixture.number));
        }
        journals.push(journal);
    }
    if parts.iter().any(|(_, part)| part.history.sprt_from > 0) {
        // Bounds that were changed are judged on all the games, and not on their first ones.
        plan.history.sprt_from = places
            .keys()
            .filter(|&&number| before.as_ref().is_none_or(|stored| !stored.numbers.contains(&number)))
            .count() as u64
            + before.as_ref().map_or(0, |stored| stored.played);
    }
    let mut folder = claim.begin(plan)?;
    for (number, (source, theirs)) in places {
        if !folder.has(number) {
            let mut entry = journals[source].get(theirs)?;
            entry.number = number;
            entry.players.0 = entry.engines.0.map(|engine| folder.plan.engines[engine].name.clone());
            folder.add(&entry)?;
        }
    }
    folder.finish()
}
