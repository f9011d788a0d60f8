//! Positions of the 3×3 and 4×4 boards packed into one word, for solving them.

use std::sync::OnceLock;

use super::board::Board;
use super::{Cell, Position};

/// The largest solved board.
pub(crate) const MAX_SOLVED: usize = 4;

/// One side's cells, a nibble for each stone: its row times four, plus its column.
pub(super) type Side = u16;

/// The side to move in the high half, the other in the low one.
pub(super) type Packed = u32;

pub(super) fn pack(mover: Side, other: Side) -> Packed {
    Packed::from(mover) << 16 | Packed::from(other)
}

pub(super) fn unpack(packed: Packed) -> (Side, Side) {
    ((packed >> 16) as Side, packed as Side)
}

pub(super) fn pack_position(position: &Position) -> Packed {
    pack_board(&position.board)
}

pub(super) fn pack_board(board: &Board) -> Packed {
    let side = |cells: &[Cell]| cells.iter().rev().fold(0, |side, &cell| side << 4 | nibble(cell));
    pack(side(board.stones(board.to_move)), side(board.stones(!board.to_move)))
}

fn nibble(cell: Cell) -> u16 {
    (4 * cell.y() + cell.x()) as u16
}

/// The rules of one small board.
pub(super) struct Small {
    pub size: usize,
    /// A mask of targets, by stone and cell.
    pub rings: [[u16; 16]; MAX_SOLVED],
    /// For each symmetry, the image of two stones' cells.
    images: [[u8; 256]; 8],
    lines: Vec<u16>,
}

impl Small {
    pub fn of(size: usize) -> &'static Self {
        static SIZES: [OnceLock<Small>; MAX_SOLVED + 1] = [const { OnceLock::new() }; MAX_SOLVED + 1];
        SIZES[size].get_or_init(|| {
            let mask = |test: &dyn Fn(Cell) -> bool| {
                Cell::all(size).filter(|&cell| test(cell)).map(|cell| 1 << nibble(cell)).sum()
            };
            let image = |symmetry: usize, cell: usize| {
                let flip = |at: usize, bit: usize| {
                    if symmetry & bit == 0 { at } else { (size - 1).saturating_sub(at) }
                };
                let (x, y) = (flip(cell % 4, 1), flip(cell / 4, 2));
                (if symmetry & 4 == 0 { 4 * y + x } else { 4 * x + y }) as u8
            };
            let ring = |stone: usize, from: usize| {
                mask(&|to| to.distance(Cell::at(from % 4, from / 4)) == stone + 1)
            };
            Self {
                size,
                rings: std::array::from_fn(|stone| std::array::from_fn(|from| ring(stone, from))),
                images: std::array::from_fn(|symmetry| {
                    std::array::from_fn(|pair| image(symmetry, pair / 16) << 4 | image(symmetry, pair % 16))
                }),
                lines: (0..size)
                    .flat_map(|at| [mask(&|cell| cell.x() == at), mask(&|cell| cell.y() == at)])
                    .collect(),
            }
        })
    }

    #[inline(always)]
    pub fn occupied(&self, side: Side) -> u16 {
        (0..self.size).fold(0, |mask, stone| mask | 1 << (side >> (4 * stone) & 15))
    }

    #[inline(always)]
    pub fn is_line(&self, side: Side) -> bool {
        self.lines.contains(&self.occupied(side))
    }

    #[inline(always)]
    pub fn image(&self, packed: Packed, symmetry: usize) -> Packed {
        let used = 0x0001_0001 * ((1 << (4 * self.size)) - 1);
        Packed::from_le_bytes(packed.to_le_bytes().map(|pair| self.images[symmetry][usize::from(pair)]))
            & used
    }

    /// The one image that stands for all of a position's rotations and reflections.
    #[inline(always)]
    pub fn canonical(&self, packed: Packed) -> Packed {
        (1..8).fold(packed, |least, symmetry| least.min(self.image(packed, symmetry)))
    }

    /// Where `side` can be after one move, which is also where it can have come from.
    #[inline(always)]
    pub fn shifts(&self, side: Side, other: Side) -> impl Iterator<Item = Side> + use<> {
        let empty = !(self.occupied(side) | self.occupied(other));
        let ring = |stone: usize| {
            u64::from(self.rings[stone][usize::from(side >> (4 * stone) & 15)] & empty) << (16 * stone)
        };
        let mut targets: u64 = (0..self.size).map(ring).sum();
        std::iter::from_fn(move || {
            let bit = (targets != 0).then(|| targets.trailing_zeros())?;
            targets &= targets - 1;
            Some(side & !(15 << (bit / 16 * 4)) | ((bit % 16) << (bit / 16 * 4)) as Side)
        })
    }

    /// The positions after each legal move, a pass included.
    #[inline(always)]
    pub fn successors(&self, packed: Packed) -> impl Iterator<Item = Packed> + use<> {
        let (mover, other) = unpack(packed);
        let mut shifts = self.shifts(mover, other);
        std::iter::once(shifts.next().unwrap_or(mover)).chain(shifts).map(move |moved| pack(other, moved))
    }
}
