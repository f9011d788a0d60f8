//! The ring of cells that each stone can reach from each cell.

use std::sync::OnceLock;

use super::{Cell, MAX_SIZE};

/// The rings of one board size. A stone is known by its number less one.
pub(super) struct Geometry {
    pub size: usize,
    cells: Vec<Cell>,
    /// Where each slot's ring starts in `cells`, and where the last one ends.
    starts: Vec<u32>,
}

impl Geometry {
    pub fn of(size: usize) -> &'static Self {
        static SIZES: [OnceLock<Geometry>; MAX_SIZE + 1] = [const { OnceLock::new() }; MAX_SIZE + 1];
        SIZES[size].get_or_init(|| {
            let (mut cells, mut starts) = (Vec::new(), vec![0]);
            for number in 1..=size {
                for from in Cell::all(size) {
                    for y in from.y().saturating_sub(number)..size.min(from.y() + number + 1) {
                        let across = number - y.abs_diff(from.y());
                        let columns =
                            [from.x().checked_sub(across), (across > 0).then_some(from.x() + across)];
                        cells.extend(
                            columns.into_iter().flatten().filter(|&x| x < size).map(|x| Cell::at(x, y)),
                        );
                    }
                    starts.push(cells.len() as u32);
                }
            }
            Self { size, cells, starts }
        })
    }

    /// Numbers the cells row by row, without gaps.
    #[inline(always)]
    pub fn place(&self, cell: Cell) -> usize {
        cell.y() * self.size + cell.x()
    }

    /// Numbers every stone on every cell.
    #[inline(always)]
    pub fn slot(&self, stone: usize, cell: Cell) -> usize {
        stone * self.size * self.size + self.place(cell)
    }

    #[inline(always)]
    pub fn ring(&self, stone: usize, from: Cell) -> &[Cell] {
        let slot = self.slot(stone, from);
        &self.cells[self.starts[slot] as usize..self.starts[slot + 1] as usize]
    }
}
