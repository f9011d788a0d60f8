//! Rapfi's .db: a count, then for each position its key and its record, each after its length.
//!
//! A key is the rule, the board's sides, and `x` and `y` of the black and then the white stones. A
//! record is a letter for the move that led there, the score of the side to move, the depth with a
//! bound, and a text. Numbers are little-endian, and the whole may be an LZ4 frame.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use anyhow::{Context, ensure};

use super::entry::{Bound, Entry, Estimate};
use super::key::{Place, Stones, spot};
use super::merge::Imported;
use super::transaction::Writing;
use crate::analysis::book::{Proved, Value};
use crate::engine::Score;
use crate::game::Side;
use crate::record::{Encoding, MAX_BYTES};
use crate::renju::{Rule, Size};

pub(super) const LZ4_MAGIC: &[u8] = &[0x04, 0x22, 0x4D, 0x18];
/// In the order of their codes.
const RULES: [Rule; 3] = [Rule::Freestyle, Rule::Exact, Rule::Renju];
/// The text of a first record with no board.
const UTF_8: &[u8] = b"charset=\"UTF-8\"";
/// Starts a text's labels, which a backspace parts from its comment.
const LABELS: &str = "@BTXT@";
const PASS: Place = [u8::MAX; 2];
const NO_LETTER: u8 = u8::MAX;
const FIXED_BYTES: usize = 5;
const BOUNDS: [Option<Bound>; 4] = [None, Some(Bound::AtMost), Some(Bound::AtLeast), Some(Bound::Exact)];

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

/// The entry of `record`, without its text.
fn entry_of(record: &[u8]) -> Entry {
    let number =
        |at: usize| record.get(at..at + 2).map_or(0, |bytes| i16::from_le_bytes([bytes[0], bytes[1]]));
    let letter = record.first().map_or(0, u8::to_ascii_lowercase);
    let points = number(1);
    let depth_and_bound = number(3);
    let forced = Value::of(Score(i32::from(points).clamp(-30_000, 30_000))).proved();
    let proved = match (letter, forced) {
        (b'w', Some(Proved::Loss(_))) | (b'l', Some(Proved::Win(_))) => forced,
        (b'w', _) => Some(Proved::Loss(None)),
        (b'l', _) => Some(Proved::Win(None)),
        (b'd', _) => Some(Proved::Draw),
        _ => None,
    };
    let depth = (depth_and_bound >> 2).clamp(0, 255) as u8;
    let estimate =
        BOUNDS[(depth_and_bound & 3) as usize].map(|bound| Estimate { points, bound, depth, nodes: 0 });
    let mark = record.first().copied().filter(|letter| letter.is_ascii_graphic() && proved.is_none());
    Entry { proved, estimate, mark, ..Entry::default() }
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

impl Writing<'_> {
    /// Old databases declare no `encoding`. One short text does not show it, so the texts that are not ASCII
    /// wait for the end of the file.
    pub(super) fn add_rapfi(
        &mut self,
        path: &Path,
        mut encoding: Option<Encoding>,
        imported: &mut Imported,
    ) -> anyhow::Result<()> {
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
                imported.impossible += 1;
                return Ok(());
            };
            let mut entry = entry_of(record);
            if !text.is_ascii() {
                waiting.push((key.to_vec(), texts.len()..texts.len() + text.len()));
                texts.extend(text);
                ensure!(
                    texts.len() <= MAX_BYTES,
                    "it has more than {} MiB of comments and labels",
                    MAX_BYTES >> 20
                );
            } else if !text.is_empty() {
                imported.lost_texts += add_text(&mut entry, &stones, &Encoding::UTF_8.read(&text));
            }
            self.absorb(&stones, entry, imported)?;
            // Fewer stones come first in the file, and it need not have the empty board.
            for (parent, mv) in stones.parents() {
                if parent.count() == 0 || self.find(&parent)?.1.is_some() {
                    self.update(&parent, |key, entry| entry.add_move(key, mv))?;
                }
            }
            Ok(())
        })?;

        let (encoding, doubt) = Encoding::of_texts(&texts, encoding);
        imported.doubt = doubt;
        for (key, part) in waiting {
            let Some(stones) = stones_of(&key) else { continue };
            let mut entry = Entry::default();
            imported.lost_texts += add_text(&mut entry, &stones, &encoding.read(&texts[part]));
            self.absorb(&stones, entry, imported)?;
        }
        Ok(())
    }
}

#[cfg(feature = "cli")]
mod write;
