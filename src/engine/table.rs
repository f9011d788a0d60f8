//! The hash table of searched positions, shared by all threads without locks.

use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::Relaxed;

use super::memory::{CacheLine, CacheLines, prefetch};
use super::value;

/// How a stored score relates to the true one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Bound {
    /// Only the static evaluation is known.
    Unknown = 0,
    Upper = 1,
    Lower = 2,
    Exact = 3,
}

impl Bound {
    /// The bound of `score` as the result of searching the window `alpha..beta`.
    pub fn of(score: i32, alpha: i32, beta: i32) -> Self {
        if score >= beta {
            Self::Lower
        } else if score > alpha {
            Self::Exact
        } else {
            Self::Upper
        }
    }
}

/// What is remembered about one position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Entry {
    /// The game's own code for the best move; 0 is none.
    pub best: u16,
    pub score: i32,
    pub eval: i32,
    /// How unsure the evaluation is, in the game's own units.
    pub doubt: u8,
    pub depth: u8,
    pub bound: Bound,
}

impl Entry {
    /// Whether the true score is known to be at least `score`.
    pub fn at_least(&self, score: i32) -> bool {
        matches!(self.bound, Bound::Lower | Bound::Exact) && self.score >= score
    }

    /// Whether the true score is known to be at most `score`.
    pub fn at_most(&self, score: i32) -> bool {
        matches!(self.bound, Bound::Upper | Bound::Exact) && self.score <= score
    }
}

const AGES: u8 = 64;
/// Up to this size, writing zeroes is quicker than getting new pages.
const WIPED_BYTES: usize = 2 << 20;

/// An entry and its age in one word. From the low end: the move, the score and the evaluation in
/// 16 bits each, the depth in 8, the bound in 2 and the age in 6.
#[derive(Clone, Copy)]
struct Packed(u64);

impl Packed {
    #[inline(always)]
    fn new(entry: Entry, age: u8) -> Self {
        Self(
            u64::from(entry.best)
                | u64::from(entry.score as u16) << 16
                | u64::from(entry.eval as u16) << 32
                | u64::from(entry.depth) << 48
                | (entry.bound as u64) << 56
                | u64::from(age) << 58,
        )
    }

    #[inline(always)]
    fn entry(self, doubt: u8) -> Entry {
        let bound = match (self.0 >> 56) & 3 {
            0 => Bound::Unknown,
            1 => Bound::Upper,
            2 => Bound::Lower,
            _ => Bound::Exact,
        };
        Entry {
            best: self.best(),
            score: i32::from((self.0 >> 16) as i16),
            eval: i32::from((self.0 >> 32) as i16),
            doubt,
            depth: self.depth(),
            bound,
        }
    }

    #[inline(always)]
    fn best(self) -> u16 {
        self.0 as u16
    }

    #[inline(always)]
    fn depth(self) -> u8 {
        (self.0 >> 48) as u8
    }

    #[inline(always)]
    fn age(self) -> u8 {
        (self.0 >> 58) as u8
    }
}

/// The doubt takes the place of the key's top byte. In all but tiny tables, the cache line implies that byte.
const DOUBT_SHIFT: u32 = 56;

/// The doubt of the slot with the words `data` and `check`, if it belongs to `key`.
#[inline(always)]
fn doubt_for(key: u64, data: u64, check: u64) -> Option<u8> {
    let rest = key ^ data ^ check;
    rest.is_multiple_of(1 << DOUBT_SHIFT).then_some((rest >> DOUBT_SHIFT) as u8)
}

/// Four entries a cache line. An entry is its data word and that word XORed with the key, so a
/// write torn between two threads fails the key test, unless the two differ only in bound or age. Then
/// only the doubt is wrong.
pub(crate) struct Table {
    lines: CacheLines,
    bytes: usize,
    age: AtomicU8,
}

impl Table {
    /// It takes its memory at the first search.
    pub fn new(bytes: usize) -> Self {
        Self { lines: CacheLines::zeroed(0), bytes, age: AtomicU8::new(0) }
    }

    /// Forgets everything.
    pub fn clear(&mut self) {
        if self.bytes > WIPED_BYTES {
            *self = Self::new(self.bytes);
        } else if self.age.swap(0, Relaxed) != 0 {
            self.lines.as_slice().iter().flatten().for_each(|word| word.store(0, Relaxed));
        }
    }

    /// Changes the size, forgetting everything if it differs.
    pub fn resize(&mut self, bytes: usize) {
        if bytes != self.bytes {
            *self = Self::new(bytes);
        }
    }

    /// Marks the start of a search: entries of earlier ones give way first. Age 0 means unused.
    pub fn begin_search(&mut self) {
        if *self.age.get_mut() == 0 && self.lines.as_slice().len() == 1 {
            self.lines = CacheLines::zeroed(self.bytes);
        }
        self.begin_shared_search();
    }

    /// As [`Self::begin_search`], which must have come first, for a table that other searches are using.
    pub fn begin_shared_search(&self) {
        self.age.store(self.age.load(Relaxed) % (AGES - 1) + 1, Relaxed);
    }

    #[inline(always)]
    fn line(&self, key: u64) -> &CacheLine {
        let lines = self.lines.as_slice();
        &lines[((u128::from(key) * lines.len() as u128) >> 64) as usize]
    }

    #[inline(always)]
    pub fn prefetch(&self, key: u64) {
        prefetch(self.line(key));
    }

    /// The entry for `key`, its score counted from the root of a search now at `ply`.
    #[inline(always)]
    pub fn probe(&self, key: u64, ply: usize) -> Option<Entry> {
        self.line(key).chunks_exact(2).find_map(|slot| {
            let data = slot[0].load(Relaxed);
            let entry = Packed(data).entry(doubt_for(key, data, slot[1].load(Relaxed))?);
            Some(Entry { score: value::deepen(entry.score, ply as i32), ..entry })
        })
    }

    #[inline(always)]
    pub fn store(&self, key: u64, ply: usize, mut entry: Entry) {
        let (line, age) = (self.line(key), self.age.load(Relaxed));
        let (mut victim, mut least_worth) = (0, i32::MAX);
        for slot in (0..line.len()).step_by(2) {
            let data = line[slot].load(Relaxed);
            let depth = i32::from(Packed(data).depth());
            let staleness = i32::from(age.wrapping_sub(Packed(data).age()) % AGES);
            if doubt_for(key, data, line[slot + 1].load(Relaxed)).is_some() {
                let much_shallower = i32::from(entry.depth) + 3 < depth;
                if much_shallower
                    && staleness == 0
                    && entry.bound != Bound::Exact
                    && !value::is_decided(entry.score)
                {
                    return;
                }
                if entry.best == 0 {
                    entry.best = Packed(data).best();
                }
                victim = slot;
                break;
            }
            let worth = if data == 0 { i32::MIN } else { depth - 4 * staleness };
            if worth < least_worth {
                (victim, least_worth) = (slot, worth);
            }
        }
        entry.score = value::deepen(entry.score, -(ply as i32));
        let Packed(data) = Packed::new(entry, age);
        line[victim].store(data, Relaxed);
        line[victim + 1].store(key ^ data ^ u64::from(entry.doubt) << DOUBT_SHIFT, Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn entry(depth: u8, score: i32) -> Entry {
        Entry { best: 77, score, eval: -123, doubt: 201, depth, bound: Bound::Lower }
    }

    #[test]
    fn a_win_keeps_its_distance_from_the_position() {
        let mut table = Table::new(4096);
        table.begin_search();
        table.store(99, 4, entry(3, value::win_at(9)));
        assert_eq!(table.probe(99, 6), Some(entry(3, value::win_at(11))));
        assert_eq!(table.probe(98, 6), None);
        table.clear();
        assert_eq!(table.probe(99, 6), None);
    }

    #[test]
    fn the_shallowest_entry_gives_way() {
        let mut table = Table::new(64);
        table.begin_search();
        for (key, depth) in [(1, 9), (2, 2), (3, 7), (4, 8), (5, 1)] {
            table.store(key, 0, entry(depth, 0));
        }
        let kept: Vec<u64> = (1..=5).filter(|&key| table.probe(key, 0).is_some()).collect();
        assert_eq!(kept, [1, 3, 4, 5]);
    }
}
