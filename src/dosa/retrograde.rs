//! Solves the small boards by working back from every finished game.

use std::collections::BTreeMap;

use super::Position;
use super::small::{Packed, Side, Small, pack, pack_position, unpack};
use super::solved::{FIRST_STORED, encode};

/// Every position that is not a draw, ignoring the move limit.
pub(crate) struct Solution {
    small: &'static Small,
    /// The canonical positions that end in each number of plies: lost if it is even, else won.
    layers: Vec<Vec<Packed>>,
}

/// The positions that share a start's constraints: each stone on a cell that it can reach.
pub(crate) struct Census {
    /// Unfinished positions, with either side to move.
    pub positions: u64,
    /// How many of them end in each number of plies.
    pub decided: BTreeMap<usize, u64>,
}

/// A set of canonical positions.
struct Marks {
    /// A bit for each arrangement of the other side, for those of the mover that occur.
    by_mover: Vec<Vec<u64>>,
}

impl Marks {
    #[inline(always)]
    fn contains(&self, packed: Packed) -> bool {
        let (mover, other) = unpack(packed);
        self.by_mover[usize::from(mover)]
            .get(usize::from(other / 64))
            .is_some_and(|word| word >> (other % 64) & 1 != 0)
    }

    /// Whether `packed` is new.
    #[inline(always)]
    fn insert(&mut self, packed: Packed) -> bool {
        let (new, (mover, other)) = (!self.contains(packed), unpack(packed));
        let words = &mut self.by_mover[usize::from(mover)];
        words.resize((1 << Side::BITS) / 64, 0);
        words[usize::from(other / 64)] |= 1 << (other % 64);
        new
    }
}

/// Every way to put one side's stones on the board.
fn arrangements(small: &Small) -> Vec<Side> {
    let board = (0..small.size).map(|row| ((1_u16 << small.size) - 1) << (4 * row)).sum::<u16>();
    let fits = |&side: &Side| (small.occupied(side) & board).count_ones() as usize == small.size;
    (0..1_u32 << (4 * small.size)).map(|side| side as Side).filter(fits).collect()
}

impl Solution {
    pub fn of(size: usize) -> Self {
        let small = Small::of(size);
        let (lines, open): (Vec<Side>, Vec<Side>) =
            arrangements(small).into_iter().partition(|&side| small.is_line(side));
        let mut finished = Vec::new();
        for &line in &lines {
            let movers = open.iter().filter(|&&mover| small.occupied(mover) & small.occupied(line) == 0);
            finished.extend(
                movers.map(|&mover| pack(mover, line)).filter(|&packed| small.canonical(packed) == packed),
            );
        }
        let (mut layers, mut won) = (vec![finished], Marks { by_mover: vec![Vec::new(); 1 << Side::BITS] });
        while let Some(last) = layers.last().filter(|last| !last.is_empty()) {
            let mut layer = Vec::new();
            for (mover, other) in last.iter().map(|&packed| unpack(packed)) {
                let mut origins = small.shifts(other, mover);
                // A side that cannot move has passed.
                for origin in std::iter::once(origins.next().unwrap_or(other)).chain(origins) {
                    let before = pack(origin, mover);
                    let decided = if layers.len() % 2 == 1 {
                        !small.is_line(origin) && won.insert(small.canonical(before))
                    } else {
                        small.successors(before).all(|next| won.contains(small.canonical(next)))
                            && !small.is_line(origin)
                    };
                    layer.extend(decided.then(|| small.canonical(before)));
                }
            }
            layer.sort_unstable();
            layer.dedup();
            layers.push(layer);
        }
        Self { small, layers }
    }

    /// The plies to the end with best play, unless `position` is a draw. Odd is a win for the mover.
    pub fn plies(&self, position: &Position) -> Option<usize> {
        let canonical = self.small.canonical(pack_position(position));
        self.layers.iter().position(|layer| layer.contains(&canonical))
    }

    /// The engine's table of long losses.
    pub fn table(&self) -> Vec<u8> {
        let losses = self.layers.iter().enumerate().skip(FIRST_STORED).step_by(2);
        encode(losses.flat_map(|(plies, layer)| layer.iter().map(move |&packed| (packed, plies))).collect())
    }

    pub fn census(&self, start: &Position) -> Census {
        let small = self.small;
        let (one, other) = unpack(pack_position(start));
        let [one, other] = [one, other].map(|side| self.reachable(side));
        let list = |reachable: &[bool]| -> Vec<u16> {
            let open = arrangements(small)
                .into_iter()
                .filter(|&side| reachable[usize::from(side)] && !small.is_line(side));
            open.map(|side| small.occupied(side)).collect()
        };
        let (ones, others) = (list(&one), list(&other));
        let pairs: usize =
            ones.iter().map(|one| others.iter().filter(|&other| one & other == 0).count()).sum();
        let count = |&packed: &Packed| {
            let images: [Packed; 8] = std::array::from_fn(|symmetry| small.image(packed, symmetry));
            let distinct =
                (0..8).filter(|&at| !images[..at].contains(&images[at])).map(|at| unpack(images[at]));
            let fits =
                |mover: Side, rest: Side| u64::from(one[usize::from(mover)] && other[usize::from(rest)]);
            distinct.map(|(mover, rest)| fits(mover, rest) + fits(rest, mover)).sum::<u64>()
        };
        let counts = self.layers.iter().map(|layer| layer.iter().map(count).sum()).enumerate();
        Census {
            positions: 2 * pairs as u64,
            decided: counts.skip(1).filter(|&(_, count)| count > 0).collect(),
        }
    }

    /// For each arrangement: whether each stone of `side` can get to its cell there.
    fn reachable(&self, side: Side) -> Vec<bool> {
        let ranges: Vec<u16> = (0..self.small.size)
            .map(|stone| {
                let widen = |range: u16, _| {
                    (0..16)
                        .filter(|cell| range >> cell & 1 != 0)
                        .fold(range, |range, cell| range | self.small.rings[stone][cell])
                };
                (0..16).fold(1 << (side >> (4 * stone) & 15), widen)
            })
            .collect();
        (0..=Side::MAX)
            .map(|side| {
                ranges.iter().enumerate().all(|(stone, range)| range >> (side >> (4 * stone) & 15) & 1 != 0)
            })
            .collect()
    }
}
#[cfg(test)]
mod tests {
    use super::*;
    use crate::dosa::solved::Solved;
    use crate::dosa::{Color, Layout};

    #[test]
    fn the_embedded_tables_are_what_solving_gives() {
        for (size, longest) in [(3, [15, 15]), (4, [29, 33])] {
            let (solution, solved) = (Solution::of(size), Solved::of(size).unwrap());
            assert!(solution.table() == solved.bytes, "size {size}");
            for (plies, layer) in solution.layers.iter().enumerate().skip(1) {
                for &packed in layer.iter().step_by(layer.len() / 20 + 1) {
                    let mirrored = solution.small.image(packed, plies % 8);
                    assert_eq!(solved.loss(mirrored).or(solved.win(mirrored)), Some(plies));
                }
            }
            for (layout, longest) in [Layout::Mirrored, Layout::Rotated].into_iter().zip(longest) {
                let start = Position::new(size, layout, Color::Red).unwrap();
                assert_eq!(solution.plies(&start), None);
                assert_eq!(solution.census(&start).decided.keys().last(), Some(&longest));
            }
        }
    }
}
