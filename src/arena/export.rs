//! The records that are derived from the journal: a .psq file for each game of renju or gomoku, and one SGF file.

use std::fs;
use std::path::Path;

use anyhow::Context;

use super::journal::Snapshot;
use crate::record::{self, Format, GameRecord};
use crate::store::Draft;
use crate::store::match_files::{PSQ, SGF};

/// Leaves a file alone that is already whole, since a long match has very many.
pub(super) fn write_psq(folder: &Path, number: u64, record: &GameRecord) -> anyhow::Result<()> {
    let path = folder.join(PSQ).join(format!("{number:06}.psq"));
    let bytes = record::write(record, Format::Psq)?.bytes;
    if fs::metadata(&path).is_ok_and(|file| file.len() == bytes.len() as u64) {
        return Ok(());
    }
    let write = || fs::write(&path, &bytes);
    let written = write().or_else(|_| fs::create_dir_all(folder.join(PSQ)).and_then(|()| write()));
    written.with_context(|| format!("cannot write {}", path.display()))
}

pub(super) fn write_records(folder: &Path, games: &Snapshot) -> anyhow::Result<()> {
    if games.numbers().len() == 0 {
        return Ok(());
    }
    let mut collection = Draft::new(&folder.join(SGF))?;
    for number in games.numbers() {
        let record = games.get(number)?.record().with_context(|| format!("game {number} is damaged"))?;
        if !record.setup.is_dosa() {
            write_psq(folder, number, &record)?;
        }
        collection.add(&record::write(&record, Format::Sgf)?.bytes)?;
    }
    collection.commit()
}
