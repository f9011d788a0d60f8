//! The letter, the score, the depth and the bound of a position, as Rapfi and Yixin-Board have them.

use super::layout::FIXED_BYTES;
use crate::analysis::book::{Basis, Bound, Facts, Forced, Mark, Value};
use crate::book::claim::Claim;
use crate::book::entry::Entry;
use crate::engine::value::WIN;

const NO_LETTER: u8 = u8::MAX;
/// In the order of their codes.
const BOUNDS: [Option<Bound>; 4] = [None, Some(Bound::AtMost), Some(Bound::AtLeast), Some(Bound::Exact)];

pub(crate) struct Fields {
    /// It says how the move to the position fares, or else is its mark.
    pub letter: Option<u8>,
    /// For the side to move.
    pub points: i16,
    pub depth: u8,
    /// 0 if there is no score.
    pub bound: u8,
}

impl Fields {
    pub fn of(facts: &Facts) -> Self {
        let letter = match facts.value.and_then(Value::forced) {
            Some(Forced::Win(_)) => Some(b'l'),
            Some(Forced::Loss(_)) => Some(b'w'),
            Some(Forced::Draw) => Some(b'd'),
            None => facts.mark.map(Mark::letter),
        };
        // Where the letter says all that is known, the score is free for the estimate.
        let is_scored = |value: &Value| value.forced().is_none_or(|forced| forced.plies().is_some());
        let score =
            facts.value.filter(is_scored).map(|value| (value.score(), Bound::Exact)).or(facts.estimate);
        let bound = BOUNDS.iter().position(|&bound| bound == score.map(|(_, bound)| bound)).unwrap_or(0);
        let points = score.map_or(0, |(score, _)| score.points() as i16);
        Self { letter, points, depth: facts.depth, bound: bound as u8 }
    }

    /// What a `letter` says for the side to move, if it is no mere mark.
    pub fn result_of(letter: u8) -> Option<Forced> {
        match letter.to_ascii_lowercase() {
            b'w' => Some(Forced::Loss(None)),
            b'l' => Some(Forced::Win(None)),
            b'd' => Some(Forced::Draw),
            _ => None,
        }
    }

    /// A record may end after any of them.
    pub(super) fn decode(record: &[u8]) -> Self {
        let number = |at: usize| {
            record.get(at..).and_then(<[u8]>::first_chunk).map_or(0, |bytes| i16::from_le_bytes(*bytes))
        };
        Self {
            letter: record.first().copied().filter(u8::is_ascii_graphic),
            points: number(1),
            depth: (number(3) >> 2).clamp(0, 255) as u8,
            bound: (number(3) & 3) as u8,
        }
    }

    pub(super) fn encode(&self) -> [u8; FIXED_BYTES] {
        let [low, high] = self.points.to_le_bytes();
        let [depth_low, depth_high] = (i16::from(self.depth) << 2 | i16::from(self.bound)).to_le_bytes();
        [self.letter.unwrap_or(NO_LETTER), low, high, depth_low, depth_high]
    }

    /// What they assert, under this move `limit`.
    pub(super) fn entry(&self, limit: u16) -> Entry {
        let result = self.letter.and_then(Self::result_of);
        let mut entry =
            Entry { mark: self.letter.filter(|_| result.is_none()).map(Mark::of), ..Entry::default() };
        // Beside a result, a forced score gives the length even without a bound.
        let bound = BOUNDS[usize::from(self.bound)];
        let score = Claim::of_foreign_score(self.points, bound.unwrap_or(Bound::Exact), self.depth);
        let is_valid = match score.value.forced().zip(result) {
            Some((forced, result)) => forced.agrees_with(result),
            None => bound.is_some(),
        };
        entry.change_values(limit, |values| {
            if let Some(result) = result {
                values.take(Claim { depth: self.depth, ..Claim::of(Value::Forced(result, Basis::Asserted)) });
            }
            // Greater numbers stand for no score.
            if is_valid && i32::from(self.points).abs() <= WIN {
                values.take(score);
            }
        });
        entry
    }
}
