//! What may change when a match goes on: more games, more engines, other SPRT bounds, and nothing else.

use std::path::Path;

use anyhow::{Context, bail, ensure};
use serde_json::Value;

use super::plan::{Entrant, History, Plan};
use super::program::{NamedFile, OUTPUT_HINT, is_script};
use crate::jobs::Shard;

/// `wanted` as the next step of the `stored` match, which has `played` games.
pub(super) fn grow(stored: &Plan, mut wanted: Plan, played: u64) -> anyhow::Result<Plan> {
    ensure_extends(stored, &wanted)?;
    ensure!(stored.shard == wanted.shard, "shard was {}, and is now {}", stored.shard, wanted.shard);
    for ((old, new), number) in stored.engines.iter().zip(&mut wanted.engines).zip(1..) {
        ensure_same_build(old, new).with_context(|| format!("engine {number} has changed ({})", old.name))?;
        new.name.clone_from(&old.name);
        // A file that appears later is one that the engine writes.
        if let Some((files, known)) = new.file.files.as_mut().zip(old.file.files.as_ref()) {
            files.retain(|file| known.iter().any(|known| known.argument == file.argument));
        }
        new.file.take_stamps(&new.arguments);
    }
    let History { left_out, any_order, .. } = std::mem::take(&mut wanted.history);
    wanted.history = History { left_out, any_order, ..stored.history.clone() };
    wanted.keep_numbers_of(stored)?;
    if wanted.sprt != stored.sprt && played > 0 {
        wanted.history.earlier_sprts.extend(stored.sprt);
        wanted.history.sprt_from = played;
    }
    wanted.anchor = wanted.anchor.or(stored.anchor.clone());
    Ok(wanted)
}

/// Fails, naming the first difference, unless every game of `smaller` is one of `larger` too. The
/// engines' files and the shard are left to the caller.
pub(super) fn ensure_extends(smaller: &Plan, larger: &Plan) -> anyhow::Result<()> {
    let (before, now) = (smaller.engines.len(), larger.engines.len());
    ensure!(before <= now, "the number of engines was {before}, and is now {now}");
    if let (Some(before), Some(now)) = (smaller.games, larger.games) {
        ensure!(before <= now, "games was {before}, and is now {now}: a match can only grow");
    }
    let fixed_part = |plan: &Plan| {
        serde_json::to_value(Plan {
            engines: Vec::new(),
            // Two engines meet alike in a gauntlet and in a round robin.
            gauntlet: plan.gauntlet && before > 2,
            games: None,
            sprt: None,
            opening_moves: Vec::new(),
            openings_file: None,
            shard: Shard::WHOLE,
            anchor: None,
            history: History::default(),
            ..plan.clone()
        })
    };
    compare(&fixed_part(smaller)?, &fixed_part(larger)?, "")?;

    // Once they have run out and come round again, more openings would change the rounds played.
    let has_repeated =
        smaller.games.is_none_or(|games| games.div_ceil(2) > smaller.opening_moves.len() as u64);
    let (before, now) = (&smaller.opening_moves, &larger.opening_moves);
    ensure!(if has_repeated { before == now } else { now.starts_with(before) }, "the openings differ");
    for ((old, new), number) in smaller.engines.iter().zip(&larger.engines).zip(1..) {
        let path = format!("engine {number}");
        let is_numbered = |long: &str, short: &str| long.strip_prefix(short) == Some(&format!(" {number}"));
        if !is_numbered(&old.name, &new.name) && !is_numbered(&new.name, &old.name) {
            compare(&old.name.as_str().into(), &new.name.as_str().into(), &format!("{path} name"))?;
        }
        compare(
            &serde_json::to_value(&old.limits)?,
            &serde_json::to_value(&new.limits)?,
            &format!("{path} limits"),
        )?;
        ensure!(
            has_same_arguments(old, new),
            "{path} arguments were {:?}, and are now {:?}",
            old.arguments,
            new.arguments
        );
    }
    Ok(())
}

fn named_file(entrant: &Entrant, argument: usize) -> Option<&NamedFile> {
    entrant.file.files.as_ref()?.iter().find(|file| file.argument == argument)
}

/// A file may be named by another path, since its content is what counts.
pub(super) fn has_same_arguments(old: &Entrant, new: &Entrant) -> bool {
    let option = |argument: &str| argument.split_once('=').map(|(option, _)| option.to_owned());
    let is_same = |at: usize| {
        let are_files = named_file(old, at).is_some() && named_file(new, at).is_some();
        old.arguments[at] == new.arguments[at]
            || (are_files && option(&old.arguments[at]) == option(&new.arguments[at]))
    };
    old.arguments.len() == new.arguments.len() && (0..old.arguments.len()).all(is_same)
}

/// How `new` is another version than `old`, if it is.
pub(super) fn build_difference(old: &Entrant, new: &Entrant) -> Option<String> {
    if old.file.checksum != new.file.checksum {
        return Some(format!(
            "its program has the checksums {} and {}",
            old.file.checksum, new.file.checksum
        ));
    }
    let has_changed = |(source, sum): &(&String, &String)| new.file.sources.get(*source) != Some(sum);
    if let Some((source, _)) =
        old.file.sources.iter().find(has_changed).filter(|_| !new.file.sources.is_empty())
    {
        return Some(format!("{source} has changed"));
    }
    let mut files = old.file.files.iter().flatten().filter(|file| !new.file.outputs.contains(&file.argument));
    files.find_map(|file| {
        let name = &old.arguments[file.argument];
        match named_file(new, file.argument) {
            Some(now) if now.checksum == file.checksum => None,
            Some(now) => Some(format!("{name} has the checksums {} and {}", file.checksum, now.checksum)),
            None => new.file.files.is_some().then(|| format!("{name} is gone")),
        }
    })
}

fn is_moved_or_same(old: &Path, new: &Path) -> bool {
    !old.exists() || same_file::is_same_file(old, new).unwrap_or(false)
}

/// A copy of a file that still exists may start another engine, as one wrapper for each pupil does.
pub(super) fn has_no_other_files(old: &Entrant, new: &Entrant) -> bool {
    let files = old.arguments.iter().zip(&new.arguments);
    let mut files = files.filter_map(|(was, is)| old.file.file_named(was).zip(new.file.file_named(is)));
    (new.file.is_own_brain || is_moved_or_same(&old.file.path, &new.file.path))
        && files.all(|(was, is)| is_moved_or_same(&was, &is))
}

fn ensure_same_build(old: &Entrant, new: &Entrant) -> anyhow::Result<()> {
    if let Some(difference) = build_difference(old, new) {
        let is_data = |file: &NamedFile| !is_script(Path::new(&old.arguments[file.argument]));
        let may_be_output =
            old.file.checksum == new.file.checksum && old.file.files.iter().flatten().any(is_data);
        bail!(
            "{difference}{}",
            if may_be_output { OUTPUT_HINT } else { " (a new version can join under another name)" }
        );
    }
    // The same program can be another engine with other files beside it.
    if !new.file.is_own_brain {
        ensure!(
            is_moved_or_same(&old.file.path, &new.file.path),
            "its file was {}, and is now {}",
            old.file.path.display(),
            new.file.path.display()
        );
    }
    if !new.file.runs_where_started {
        ensure!(
            is_moved_or_same(&old.file.dir, &new.file.dir),
            "its folder was {}, and is now {}",
            old.file.dir.display(),
            new.file.dir.display()
        );
    }
    Ok(())
}

fn compare(old: &Value, new: &Value, path: &str) -> anyhow::Result<()> {
    let show = |value: &Value| if value.is_null() { "not set".into() } else { value.to_string() };
    match (old, new) {
        (Value::Object(one), Value::Object(other)) if one.get("game") == other.get("game") => one
            .keys()
            .chain(other.keys())
            .try_for_each(|key| compare(&old[key], &new[key], &format!("{path} {key}"))),
        _ if old == new => Ok(()),
        _ => bail!("{} was {}, and is now {}", path.trim(), show(old), show(new)),
    }
}
