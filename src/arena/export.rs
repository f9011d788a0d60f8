//! What is derived from the journal: .psq files, one SGF file, and the report.

use std::fs;
use std::path::Path;

use anyhow::Context;
use serde_json::json;

use super::plan::Plan;
use super::statistics::elo;
use super::summary::Summary;
use super::tally::Tally;
use crate::game::Game;
use crate::record::journal::Entry;
use crate::record::{self, Format, GameRecord};
use crate::store::match_files::{PSQ, REPORT, SGF};
use crate::{store, web};

/// About how many points the graph of Elo over time has.
const GRAPH_POINTS: u64 = 100;

/// Leaves a file alone that is already whole, since a long match has very many.
pub(super) fn write_psq(folder: &Path, number: u64, record: &GameRecord) -> anyhow::Result<()> {
    if record.setup.is_dosa() {
        return Ok(());
    }
    let path = folder.join(PSQ).join(format!("{number:06}.psq"));
    let text = record::write(record, Format::Psq)?.bytes;
    if fs::metadata(&path).is_ok_and(|file| file.len() == text.len() as u64) {
        return Ok(());
    }
    let write = || fs::write(&path, &text);
    write()
        .or_else(|_| fs::create_dir_all(folder.join(PSQ)).and_then(|()| write()))
        .with_context(|| format!("cannot write {}", path.display()))
}

pub(super) fn write(
    folder: &Path,
    plan: &Plan,
    summary: &Summary,
    entries: impl Iterator<Item = anyhow::Result<Entry>>,
) -> anyhow::Result<()> {
    let (mut collection, mut games, mut history) = (Vec::new(), String::new(), Vec::new());
    let (mut tally, stride) = (
        Tally::new(&Plan { sprt: None, ..plan.clone() }),
        2 * summary.games.div_ceil(2 * GRAPH_POINTS).max(1),
    );
    for entry in entries {
        let entry = entry?;
        if !plan.setup().is_dosa() {
            let record = entry.record().with_context(|| format!("game {} is damaged", entry.number))?;
            write_psq(folder, entry.number, &record)?;
            collection.extend(record::write(&record, Format::Sgf)?.bytes);
        }
        tally.add(&entry);
        if tally.games.is_multiple_of(stride) || tally.games == summary.games {
            let point = |engine: usize| {
                let showing = &tally.showings[engine][engine];
                let [low, high] = showing.pairs.interval().map_or([None; 2], |interval| interval.map(elo));
                [elo(showing.total.points() / showing.total.games() as f64), low, high]
                    .map(|elo| elo.map(|elo| elo.round() as i32))
            };
            history.push(json!({ "games": tally.games, "elo": (0..plan.engines.len()).map(point).collect::<Vec<_>>() }));
        }
        // A list, not an object: the names would be most of a large report.
        let Entry {
            number, engines, result, cause, opening, moves, times, scores, detail, last_lines, ..
        } = &entry;
        games += if games.is_empty() { "" } else { "," };
        games += &serde_json::to_string(&(
            number,
            engines,
            result,
            cause,
            opening,
            moves.join(" "),
            times,
            scores,
            detail,
            last_lines,
        ))?;
    }
    if !collection.is_empty() {
        store::replace(&folder.join(SGF), &collection)?;
    }
    let head = json!({ "summary": summary, "board": web::board(&Game::new(plan.setup())?), "history": history, "engines": plan.engines });
    store::replace(
        &folder.join(REPORT),
        web::match_report(&format!("{{\"head\":{head},\"games\":[{games}]}}")).as_bytes(),
    )
}
