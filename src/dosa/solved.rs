//! Exact values on the small boards. Long losses come from a table that `stoneline dosa solve`
//! writes; everything else follows from them by a short search.
//!
//! A table is a count of movers (2 bytes), each mover with the number of the entry after its last
//! (2 + 4 bytes), and the entries: the other side and half the plies (2 + 1 bytes). All are sorted.

use super::small::{Packed, Small, unpack};

/// The shortest loss in a table, in plies.
pub(super) const FIRST_STORED: usize = 6;

pub(super) struct Solved {
    pub small: &'static Small,
    pub bytes: &'static [u8],
}

#[cfg(feature = "cli")]
pub(super) fn encode(mut losses: Vec<(Packed, usize)>) -> Vec<u8> {
    losses.sort_unstable();
    let (mut movers, mut entries) = (Vec::new(), Vec::new());
    for group in losses.chunk_by(|one, other| unpack(one.0).0 == unpack(other.0).0) {
        for &(packed, plies) in group {
            entries.extend(unpack(packed).1.to_le_bytes());
            entries.push((plies / 2) as u8);
        }
        movers.extend(unpack(group[0].0).0.to_le_bytes());
        movers.extend((entries.len() as u32 / 3).to_le_bytes());
    }
    [&(movers.len() as u16 / 6).to_le_bytes()[..], &movers, &entries].concat()
}

impl Solved {
    pub fn of(size: usize) -> Option<Self> {
        let bytes: &[u8] = match size {
            3 => include_bytes!("../../nets/dosa-3.table"),
            4 => include_bytes!("../../nets/dosa-4.table"),
            _ => return None,
        };
        Some(Self { small: Small::of(size), bytes })
    }

    fn stored(&self, packed: Packed) -> Option<usize> {
        let (mover, other) = unpack(self.small.canonical(packed));
        let (&count, rest) = self.bytes.split_first_chunk()?;
        let (movers, entries) = rest.split_at(6 * usize::from(u16::from_le_bytes(count)));
        let (movers, entries) = (movers.as_chunks::<6>().0, entries.as_chunks::<3>().0);
        let at =
            movers.binary_search_by_key(&mover, |&[low, high, ..]| u16::from_le_bytes([low, high])).ok()?;
        let end = |&[_, _, a, b, c, d]: &[u8; 6]| u32::from_le_bytes([a, b, c, d]) as usize;
        let group = &entries[movers[..at].last().map_or(0, end)..end(&movers[at])];
        let at =
            group.binary_search_by_key(&other, |&[low, high, _]| u16::from_le_bytes([low, high])).ok()?;
        Some(2 * usize::from(group[at][2]))
    }

    fn loses_within(&self, packed: Packed, plies: usize) -> bool {
        let wins =
            |next: Packed| self.small.successors(next).any(|reply| self.loses_within(reply, plies - 2));
        self.small.is_line(unpack(packed).1)
            || (plies >= 2
                && self
                    .small
                    .successors(packed)
                    .all(|next| !self.small.is_line(unpack(next).1) && wins(next)))
    }

    /// The plies in which the side to move loses, if it does.
    pub fn loss(&self, packed: Packed) -> Option<usize> {
        if self.loses_within(packed, FIRST_STORED - 2) {
            return (0..FIRST_STORED).step_by(2).find(|&plies| self.loses_within(packed, plies));
        }
        self.stored(packed)
    }

    /// The plies in which the side to move wins an unfinished game, if it does.
    pub fn win(&self, packed: Packed) -> Option<usize> {
        self.small.successors(packed).filter_map(|next| self.loss(next)).min().map(|plies| plies + 1)
    }
}
