//! From the book to Rapfi's .db.

use std::collections::BTreeMap;
use std::io::Write;

use fxhash::FxHashSet;

use super::fields::Fields;
use super::layout::{FIXED_BYTES, LABELS, PASS, RULES, UTF_8};
use crate::analysis::book::{Basis, Value};
use crate::book::entry::Entry;
use crate::book::key::{Place, Stones};
use crate::book::reading::Reading;
use crate::game::Side;

/// A database, with the counts of what it holds and of what it has no room for.
#[derive(Default)]
pub(crate) struct Database {
    pub bytes: Vec<u8>,
    pub positions: u64,
    pub lost_positions: u64,
    /// Of moves that also have a forced result.
    pub lost_marks: u64,
    /// Positions with values under an unusual move limit.
    pub lost_values: u64,
    /// Results that were found, proved or backed up, and that whoever reads the file must take on trust.
    pub lost_bases: u64,
}

/// Nothing if Rapfi has no such rule, or one pass does not explain the numbers of stones.
fn key_of(stones: &Stones) -> Option<Vec<u8>> {
    let rule = RULES.iter().position(|&rule| rule == stones.rule)?;
    let mut places = stones.places.clone();
    if Side::after(stones.count()) != stones.to_move {
        places[!stones.to_move].push(PASS);
        if places[Side::First].len() + places[Side::Second].len() > stones.size.area() {
            return None;
        }
    }
    let [black, white] = places.0;
    let is_in_turn = black.len() == white.len() + stones.to_move as usize;
    is_in_turn
        .then(|| [&[rule as u8], &stones.prefix()[1..], black.as_flattened(), white.as_flattened()].concat())
}

fn record_of(stones: &Stones, entry: &Entry) -> Vec<u8> {
    // Rapfi has one text for a point and its mirror images, and looks for it at the least of them.
    let key = stones.key();
    let mut texts: BTreeMap<Place, Vec<String>> = BTreeMap::new();
    for (stored, text) in &entry.labels {
        texts.entry(key.least(*stored)).or_default().push(crate::text::one_line(text));
    }
    let digit = |at: u8| char::from_digit(at.into(), 36).unwrap_or('0').to_ascii_uppercase();
    let label =
        |([x, y], texts): (Place, Vec<String>)| format!("{}{}{}", digit(x), digit(y), texts.join("/"));
    let labels: Vec<String> = texts.into_iter().map(label).collect();
    let comment = entry.comment.replace(['\0', '\x08'], " ");
    let text = match labels.is_empty() && !comment.starts_with(LABELS) {
        true => comment,
        false => format!("{LABELS}{}\x08{comment}", labels.join("\n")),
    };
    [&Fields::of(&entry.facts(stones.limit)).encode()[..], text.as_bytes()].concat()
}

impl Reading {
    /// The whole book, or the branch from `start`.
    pub fn rapfi(&self, start: Option<&Stones>) -> anyhow::Result<Database> {
        let mut branch = FxHashSet::default();
        if let Some(start) = start {
            self.walk(start, |stones, _| {
                branch.insert(stones.key().digest());
                Ok(())
            })?;
        }
        let mut database = Database::default();
        let mut rows = Vec::new();
        let mut put = |fields: [&[u8]; 2]| {
            for field in fields {
                rows.extend(u16::try_from(field.len())?.to_le_bytes());
                rows.extend_from_slice(field);
            }
            anyhow::Ok(())
        };
        put([&[0; 3], &[&[0; FIXED_BYTES], UTF_8].concat()])?;
        self.entries(|stones, entry| {
            if start.is_some() && !branch.contains(&stones.key().digest()) {
                return Ok(());
            }
            let Some(key) = key_of(&stones) else {
                database.lost_positions += 1;
                return Ok(());
            };
            let basis = entry.value(stones.limit).and_then(Value::basis);
            database.positions += 1;
            database.lost_marks += u64::from(basis.is_some() && entry.mark.is_some());
            database.lost_values += u64::from(entry.values.iter().any(|values| values.limit != stones.limit));
            database.lost_bases += u64::from(
                basis > Some(Basis::Asserted) || (basis.is_some() && entry.facts(stones.limit).is_backed_up),
            );
            put([&key, &record_of(&stones, &entry)])
        })?;
        let mut output = lz4_flex::frame::FrameEncoder::new(Vec::new());
        output.write_all(&u32::try_from(database.positions + 1)?.to_le_bytes())?;
        output.write_all(&rows)?;
        Ok(Database { bytes: output.finish()?, ..database })
    }
}
