//! From Rapfi's .db to the book.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use anyhow::{Context, ensure};

use super::fields::Fields;
use super::layout::{FIXED_BYTES, LABELS, LZ4_MAGIC, PASS, RULES, UTF_8};
use crate::book::batch::Batch;
use crate::book::entry::Entry;
use crate::book::imported::Imported;
use crate::book::key::{Stones, spot};
use crate::book::writing::Writing;
use crate::game::Side;
use crate::record::{Decoding, Encoding, MAX_BYTES};
use crate::renju::Size;

fn field(input: &mut impl Read) -> std::io::Result<Vec<u8>> {
    let mut length = [0; 2];
    input.read_exact(&mut length)?;
    let mut bytes = vec![0; u16::from_le_bytes(length).into()];
    input.read_exact(&mut bytes).map(|()| bytes)
}

/// Gives `visit` each key and record.
fn read(path: &Path, mut visit: impl FnMut(&[u8], &[u8]) -> anyhow::Result<()>) -> anyhow::Result<()> {
    let mut file = BufReader::new(File::open(path)?);
    let mut input: Box<dyn Read> = match file.fill_buf()?.starts_with(LZ4_MAGIC) {
        true => Box::new(lz4_flex::frame::FrameDecoder::new(file)),
        false => Box::new(file),
    };
    let mut count = [0; 4];
    input.read_exact(&mut count).context("it is too short for a database of Rapfi's")?;
    for number in 1..=u32::from_le_bytes(count) {
        let damaged =
            || format!("it is no database of Rapfi's, or is cut short or damaged at position {number}");
        let key = field(&mut input).with_context(damaged)?;
        if !key.is_empty() {
            ensure!(key.len() >= 3 && key.len() % 2 == 1 && usize::from(key[0]) < RULES.len(), damaged());
            visit(&key, &field(&mut input).with_context(damaged)?)?;
        }
    }
    ensure!(input.read(&mut [0])? == 0, "it is no database of Rapfi's: more follows its last position");
    Ok(())
}

fn stones_of(key: &[u8]) -> Option<Stones> {
    let mut stones = Stones::empty(RULES[usize::from(key[0])], Size::new(key[1].into(), key[2].into()).ok()?);
    let places = key[3..].as_chunks::<2>().0;
    stones.to_move = Side::after(places.len());
    for (at, &place) in places.iter().enumerate().filter(|(_, place)| **place != PASS) {
        let side = if at < places.len().div_ceil(2) { Side::First } else { Side::Second };
        stones.set(Some(spot(place)).filter(|&spot| stones.is_vacant(spot))?, Some(side));
    }
    Some(stones)
}

/// Gives `entry` the labels and the comment of a record's `text`. Returns how many of them are left out.
fn add_text(entry: &mut Entry, stones: &Stones, text: &str) -> usize {
    let key = stones.key();
    let (labels, comment) =
        text.strip_prefix(LABELS).map_or(("", text), |rest| rest.split_once('\x08').unwrap_or((rest, "")));
    let mut lost = usize::from(!entry.add_comment(comment.replace('\x08', "\n").trim()));
    for label in labels.lines().filter(|label| label.len() > 2) {
        let mut letters = label.chars();
        let point =
            letters.next().and_then(|x| Some([x.to_digit(36)? as u8, letters.next()?.to_digit(36)? as u8]));
        let point = point.filter(|&point| stones.is_on_board(spot(point)));
        lost += usize::from(!point.is_some_and(|point| entry.add_label(key.stored(point), letters.as_str())));
    }
    lost
}

impl Writing {
    /// Old databases declare no `encoding`. One short text does not show it, so the texts that are not ASCII
    /// wait for the end of the file.
    pub(in crate::book) fn add_rapfi(
        &mut self,
        path: &Path,
        mut encoding: Option<Encoding>,
    ) -> anyhow::Result<Imported> {
        let mut batch = Batch::new(self);
        let mut texts = Vec::new();
        // Each key with its part of `texts`.
        let mut waiting = Vec::new();
        read(path, |key, record| {
            let text: Vec<u8> = record.iter().skip(FIXED_BYTES).copied().filter(|&byte| byte != 0).collect();
            if key == [0; 3] {
                if text.starts_with(UTF_8) {
                    encoding.get_or_insert(Encoding::UTF_8);
                }
                return Ok(());
            }
            let Some(stones) = stones_of(key) else {
                batch.imported.impossible += 1;
                return Ok(());
            };
            let mut entry = Fields::decode(record).entry(stones.limit);
            if !text.is_ascii() {
                waiting.push((key.to_vec(), texts.len()..texts.len() + text.len()));
                texts.extend(text);
                ensure!(
                    texts.len() <= MAX_BYTES,
                    "it has more than {} MiB of comments and labels",
                    MAX_BYTES >> 20
                );
            } else if !text.is_empty() {
                batch.imported.lost_texts += add_text(&mut entry, &stones, &Encoding::UTF_8.read(&text));
            }
            // The file has no moves, and fewer stones come first in it.
            batch.add_valued(&stones, entry, true)
        })?;

        let decoding = Decoding::of_texts(&texts, encoding);
        let encoding = decoding.encoding;
        batch.imported.doubt = decoding.doubt();
        for (key, part) in waiting {
            let Some(stones) = stones_of(&key) else { continue };
            let mut entry = Entry::default();
            batch.imported.lost_texts += add_text(&mut entry, &stones, &encoding.read(&texts[part]));
            batch.add_entry(&stones.key(), entry)?;
        }
        batch.finish()
    }
}
