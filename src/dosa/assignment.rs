//! The cheapest way to give each stone its own cell of a line: the Hungarian method on bit masks.

use super::MAX_SIZE;
use super::routes::{NEVER, WIDTH};

/// Conflicts that cost this many extra moves mean that the line cannot be completed at all, as when
/// too many even stones are bound to cells of one colour.
const HOPELESS_DETOUR: u8 = 40;
const UNCLAIMED: u8 = u8::MAX;

pub(super) struct Assignment {
    pub moves: u8,
    /// The stone for each cell of the line.
    pub stones: [u8; MAX_SIZE],
}

struct Matching {
    /// Each stone's cheapest cells at today's prices.
    wanted: [u32; MAX_SIZE],
    stones: [u8; MAX_SIZE],
    free: u32,
    /// The cells that the last search for a free one has passed.
    contested: u32,
}

impl Matching {
    /// Gives `stone` a wanted cell, moving others to other wanted cells if need be.
    fn seat(&mut self, stone: usize) -> bool {
        let free = self.wanted[stone] & self.free;
        if free != 0 {
            self.free ^= 1 << free.trailing_zeros();
            self.stones[free.trailing_zeros() as usize] = stone as u8;
            return true;
        }
        while self.wanted[stone] & !self.contested != 0 {
            let cell = (self.wanted[stone] & !self.contested).trailing_zeros() as usize;
            self.contested |= 1 << cell;
            if self.seat(self.stones[cell].into()) {
                self.stones[cell] = stone as u8;
                return true;
            }
        }
        false
    }
}

/// The cells whose cost plus price is `budget`.
#[inline(always)]
fn affordable(costs: &[u8; WIDTH], prices: &[u8; WIDTH], budget: u8) -> u32 {
    const LOW_BITS: u64 = u64::from_le_bytes([0x7F; 8]);
    let words = costs.as_chunks().0.iter().zip(prices.as_chunks().0).enumerate();
    words.fold(0, |mask, (at, (&costs, &prices))| {
        // Eight cells a word. No byte reaches 128, so none carries into the next.
        let difference =
            (u64::from_le_bytes(costs) + u64::from_le_bytes(prices)) ^ u64::from_le_bytes([budget; 8]);
        let equal = !((difference + LOW_BITS) | LOW_BITS);
        mask | (((equal >> 7).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u32) << (8 * at)
    })
}

/// Assigns `size` stones, given each one's moves to each cell and the least of those.
#[inline(always)]
pub(super) fn assign<'a>(size: usize, costs: impl Fn(usize) -> (&'a [u8; WIDTH], u8)) -> Option<Assignment> {
    let (cells, mut prices, mut budgets) = ((1 << size) - 1, [0; WIDTH], [0; MAX_SIZE]);
    let mut rows = [&[0; WIDTH]; MAX_SIZE];
    let mut matching =
        Matching { wanted: [0; MAX_SIZE], stones: [UNCLAIMED; MAX_SIZE], free: cells, contested: 0 };
    for stone in 0..size {
        (rows[stone], budgets[stone]) = costs(stone);
        if budgets[stone] >= NEVER {
            return None;
        }
        matching.wanted[stone] = affordable(rows[stone], &prices, budgets[stone]) & cells;
    }
    let (least, mut detour): (u32, u8) = (budgets.iter().copied().map(u32::from).sum(), 0);
    for stone in 0..size {
        matching.contested = 0;
        while !matching.seat(stone) {
            detour += 1;
            if detour == HOPELESS_DETOUR {
                return None;
            }
            // One stone too many wants these cells: raise their prices and those stones' budgets.
            let contested = std::mem::take(&mut matching.contested);
            matching.wanted.iter_mut().for_each(|wanted| *wanted &= !contested);
            let mut rivals = 1_u32 << stone;
            for cell in bits(contested) {
                prices[cell] += 1;
                rivals |= 1 << matching.stones[cell];
            }
            for rival in bits(rivals) {
                budgets[rival] += 1;
                matching.wanted[rival] = affordable(rows[rival], &prices, budgets[rival]) & cells;
            }
        }
    }
    Some(Assignment { moves: u8::try_from(least + u32::from(detour)).ok()?, stones: matching.stones })
}

#[inline(always)]
fn bits(mut mask: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (mask != 0).then(|| mask.trailing_zeros() as usize)?;
        mask &= mask - 1;
        Some(bit)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand::Rng;

    #[test]
    fn the_cost_is_the_least_over_all_orders() {
        let mut random = crate::engine::random(4, 0);
        for _ in 0..500 {
            let size = random.random_range(3..=10);
            let rows: Vec<[u8; WIDTH]> =
                (0..size).map(|_| std::array::from_fn(|_| random.random_range(0..6))).collect();
            let mut least = vec![0; 1 << size];
            for cells in 1..1_u32 << size {
                let last = &rows[cells.count_ones() as usize - 1];
                least[cells as usize] =
                    bits(cells).map(|cell| least[cells as usize ^ 1 << cell] + last[cell]).min().unwrap();
            }
            let found =
                assign(size, |stone| (&rows[stone], *rows[stone][..size].iter().min().unwrap())).unwrap();
            assert_eq!(found.moves, least[(1 << size) - 1]);
            assert_eq!(
                found.moves,
                (0..size).map(|cell| rows[usize::from(found.stones[cell])][cell]).sum::<u8>()
            );
        }
    }
}
