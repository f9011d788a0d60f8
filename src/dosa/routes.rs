//! The fewest moves that take each stone to each cell and line of an empty board.

use std::sync::OnceLock;

use super::cell::LINES;
use super::geometry::Geometry;
use super::{Cell, MAX_SIZE};

/// More moves than any route needs: the cell cannot be reached.
pub(super) const NEVER: u8 = 60;
/// A line's cells, rounded up to whole words. Entries beyond the board mean nothing.
pub(super) const WIDTH: usize = MAX_SIZE.next_multiple_of(8);

type CellSet = [u64; (MAX_SIZE * MAX_SIZE).div_ceil(64)];

pub(super) struct Routes {
    geometry: &'static Geometry,
    /// By slot, then by the place of the goal.
    to_cells: Vec<u8>,
    /// By slot.
    to_lines: Vec<[u8; LINES]>,
}

impl Routes {
    pub fn of(size: usize) -> &'static Self {
        static SIZES: [OnceLock<Routes>; MAX_SIZE + 1] = [const { OnceLock::new() }; MAX_SIZE + 1];
        SIZES[size].get_or_init(|| {
            let (geometry, area) = (Geometry::of(size), size * size);
            let mut to_cells = vec![NEVER; size * area * area + WIDTH];
            for (stone, table) in to_cells.chunks_exact_mut(area * area).enumerate() {
                flood(geometry, stone, table);
            }
            let to_lines =
                to_cells.chunks_exact(area).take(size * area).map(|moves| nearest(moves, size)).collect();
            Self { geometry, to_cells, to_lines }
        })
    }

    /// The moves to each cell by its place, which are also the moves back.
    #[inline(always)]
    pub fn from(&self, stone: usize, cell: Cell) -> &[u8] {
        let area = self.geometry.size * self.geometry.size;
        &self.to_cells[self.geometry.slot(stone, cell) * area..][..area]
    }

    /// The moves to each cell of `line`.
    #[inline(always)]
    pub fn along(&self, stone: usize, from: Cell, line: usize) -> &[u8; WIDTH] {
        let ((from, row), size) = (from.facing(line), self.geometry.size);
        self.to_cells[(self.geometry.slot(stone, from) * size + row) * size..]
            .first_chunk()
            .expect("the table is padded")
    }

    /// The moves to the nearest cell of each line.
    #[inline(always)]
    pub fn to_lines(&self, stone: usize, from: Cell) -> &[u8; LINES] {
        &self.to_lines[self.geometry.slot(stone, from)]
    }
}

/// Widens every cell's reach by one move at a time, noting when each goal comes into it.
fn flood(geometry: &Geometry, stone: usize, table: &mut [u8]) {
    let area = geometry.size.pow(2);
    let mut reach = vec![CellSet::default(); area];
    for (place, set) in reach.iter_mut().enumerate() {
        set[place / 64] = 1 << (place % 64);
        table[place * area + place] = 0;
    }
    for moves in 1..NEVER {
        let before = reach.clone();
        for (place, from) in Cell::all(geometry.size).enumerate() {
            let widen = |set: CellSet, &to: &Cell| {
                std::array::from_fn(|word| set[word] | before[geometry.place(to)][word])
            };
            reach[place] = geometry.ring(stone, from).iter().fold(before[place], widen);
            for (word, (now, old)) in reach[place].iter().zip(before[place]).enumerate() {
                let mut gained = now ^ old;
                while gained != 0 {
                    table[place * area + 64 * word + gained.trailing_zeros() as usize] = moves;
                    gained &= gained - 1;
                }
            }
        }
        if reach == before {
            break;
        }
    }
}

fn nearest(moves: &[u8], size: usize) -> [u8; LINES] {
    let mut lines = [u8::MAX; LINES];
    for (y, row) in moves.chunks_exact(size).enumerate() {
        lines[y] = row.iter().copied().fold(NEVER, u8::min);
        lines[MAX_SIZE..].iter_mut().zip(row).for_each(|(least, &moves)| *least = moves.min(*least));
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn routes_equal_a_plain_breadth_first_search() {
        for size in [3, 4, 7, 12] {
            for (stone, from) in
                (0..size).flat_map(|stone| Cell::all(size).step_by(5).map(move |from| (stone, from)))
            {
                let mut found = vec![(from, 0)];
                let mut next = 0;
                while let Some(&(cell, moves)) = found.get(next) {
                    let fresh =
                        |to: &Cell| to.distance(cell) == stone + 1 && found.iter().all(|seen| seen.0 != *to);
                    found.extend(Cell::all(size).filter(fresh).map(|to| (to, moves + 1)).collect::<Vec<_>>());
                    next += 1;
                }
                for goal in Cell::all(size) {
                    let moves = found.iter().find(|seen| seen.0 == goal).map_or(NEVER, |seen| seen.1);
                    assert_eq!(Routes::of(size).from(stone, from)[goal.y() * size + goal.x()], moves);
                    assert_eq!(Routes::of(size).along(stone, from, goal.lines()[1])[goal.y()], moves);
                }
            }
        }
    }
}
