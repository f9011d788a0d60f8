//! From the book to Rapfi's .db.

use std::io::Write;

use super::{BOUNDS, FIXED_BYTES, LABELS, NO_LETTER, PASS, RULES, UTF_8};
use crate::analysis::book::{Proved, Value};
use crate::book::entry::{Bound, Entry};
use crate::book::key::Stones;
use crate::book::transaction::Reading;
use crate::game::Side;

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

fn record_of(entry: &Entry) -> Vec<u8> {
    let value = entry.value();
    let letter = match value.and_then(Value::proved) {
        Some(Proved::Win(_)) => b'l',
        Some(Proved::Loss(_)) => b'w',
        Some(Proved::Draw) => b'd',
        None => entry.mark.unwrap_or(NO_LETTER),
    };
    let (points, bound) = match value {
        Some(Value::Proved(Proved::Win(None) | Proved::Loss(None))) | None => {
            entry.estimate.map_or((0, None), |estimate| (estimate.points, Some(estimate.bound)))
        }
        Some(value) => (value.score().points() as i16, Some(Bound::Exact)),
    };
    let depth = entry.estimate.map_or(0, |estimate| i16::from(estimate.depth));
    let bound = BOUNDS.iter().position(|&known| known == bound).unwrap_or(0) as i16;

    let digit = |at: u8| char::from_digit(at.into(), 36).unwrap_or('0').to_ascii_uppercase();
    let label = |([x, y], text): &([u8; 2], String)| {
        format!("{}{}{}", digit(*x), digit(*y), crate::text::one_line(text))
    };
    let labels: Vec<String> = entry.labels.iter().map(label).collect();
    let comment = entry.comment.replace(['\0', '\x08'], " ");
    let text = match labels.is_empty() && !comment.starts_with(LABELS) {
        true => comment,
        false => format!("{LABELS}{}\x08{comment}", labels.join("\n")),
    };
    [&[letter], &points.to_le_bytes()[..], &(depth << 2 | bound).to_le_bytes(), text.as_bytes()].concat()
}

impl Reading {
    /// The whole book, or the branch from `start`; then how many positions it holds, and has no room for.
    pub fn rapfi(&self, start: Option<&Stones>) -> anyhow::Result<(Vec<u8>, u64, u64)> {
        let mut branch = Vec::new();
        if let Some(start) = start {
            self.walk(start, |stones, _| {
                branch.push(stones.key().bytes);
                Ok(())
            })?;
            branch.sort_unstable();
        }
        let rows = || -> anyhow::Result<_> {
            let is_wanted =
                |stones: &Stones| start.is_none() || branch.binary_search(&stones.key().bytes).is_ok();
            Ok(self.entries(&[])?.filter(move |row| row.as_ref().map_or(true, |row| is_wanted(&row.0))))
        };
        let (mut held, mut left_out) = (0_u32, 0);
        for row in rows()? {
            if key_of(&row?.0).is_some() { held += 1 } else { left_out += 1 }
        }
        let mut output = lz4_flex::frame::FrameEncoder::new(Vec::new());
        output.write_all(&(held + 1).to_le_bytes())?;
        let mut put = |fields: [&[u8]; 2]| {
            fields.into_iter().try_for_each(|field| {
                output.write_all(&u16::try_from(field.len())?.to_le_bytes())?;
                anyhow::Ok(output.write_all(field)?)
            })
        };
        put([&[0; 3], &[&[0; FIXED_BYTES], UTF_8].concat()])?;
        for row in rows()? {
            let (stones, entry) = row?;
            key_of(&stones).map_or(Ok(()), |key| put([&key, &record_of(&entry)]))?;
        }
        Ok((output.finish()?, held.into(), left_out))
    }
}
