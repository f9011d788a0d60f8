//! Cells, lines, colours, layouts and moves.

use std::fmt;

/// The side of the smallest board.
pub const MIN_SIZE: usize = 3;
/// The side of the largest board.
pub const MAX_SIZE: usize = 20;
/// The length of arrays indexed by line: rows, then from `MAX_SIZE` on columns, in whole vectors.
pub(super) const LINES: usize = 48;
/// The length of arrays indexed by cell.
pub(super) const CELLS: usize = 32 * 32;

/// A cell, counted from 0 at the top left as in the protocol.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell(u16);

impl Cell {
    #[inline(always)]
    pub(super) const fn at(x: usize, y: usize) -> Self {
        Self((y * 32 + x) as u16)
    }

    #[inline(always)]
    pub(super) const fn from_index(index: u16) -> Self {
        Self(index % CELLS as u16)
    }

    /// The cell in column `x` and row `y`, if the largest board has it.
    pub fn new(x: usize, y: usize) -> Option<Self> {
        (x < MAX_SIZE && y < MAX_SIZE).then(|| Self::at(x, y))
    }

    /// Every cell of a board of `size`, row by row from the top.
    pub(crate) fn all(size: usize) -> impl Iterator<Item = Self> + Clone {
        (0..size * size).map(move |at| Self::at(at % size, at / size))
    }

    #[inline(always)]
    pub(super) const fn index(self) -> usize {
        self.0 as usize % CELLS
    }

    /// The column, from the left.
    #[inline(always)]
    pub const fn x(self) -> usize {
        self.index() % 32
    }

    /// The row, from the top.
    #[inline(always)]
    pub const fn y(self) -> usize {
        self.index() / 32
    }

    #[inline(always)]
    pub(super) fn distance(self, other: Self) -> usize {
        self.x().abs_diff(other.x()) + self.y().abs_diff(other.y())
    }

    /// The cell's row and its column.
    #[inline(always)]
    pub(super) fn lines(self) -> [usize; 2] {
        [self.y(), MAX_SIZE + self.x()]
    }

    /// The cell at `place` along `line`.
    #[inline(always)]
    pub(super) fn on(line: usize, place: usize) -> Self {
        if line < MAX_SIZE { Self::at(place, line) } else { Self::at(line - MAX_SIZE, place) }
    }

    /// The cell as it would lie if `line` were a row, and that row's number.
    #[inline(always)]
    pub(super) fn facing(self, line: usize) -> (Self, usize) {
        if line < MAX_SIZE { (self, line) } else { (Self::at(self.y(), self.x()), line - MAX_SIZE) }
    }

    /// This cell's bit among the places along `line`, or 0 if it is not on that line.
    #[inline(always)]
    pub(super) fn bit_on(self, line: usize) -> u32 {
        let (cell, row) = self.facing(line);
        u32::from(cell.y() == row) << cell.x()
    }
}

impl fmt::Debug for Cell {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{},{}", self.x(), self.y())
    }
}

/// A side. Either may move first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Color {
    /// Starts with the odd stones in the top row.
    Red,
    /// Starts with the even stones in the top row.
    White,
}

impl Color {
    pub(crate) const BOTH: [Self; 2] = [Self::Red, Self::White];
}

impl std::ops::Not for Color {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self::BOTH[1 - self as usize]
    }
}

impl fmt::Display for Color {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(["red", "white"][*self as usize])
    }
}

/// The order of the stones in the bottom row at the start. The top row runs from 1 to N.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Layout {
    /// From 1 to N.
    #[default]
    Mirrored,
    /// From N to 1.
    Rotated,
}

impl fmt::Display for Layout {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(["mirrored", "rotated"][*self as usize])
    }
}

/// One side's turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Move {
    /// Moves a stone.
    Step {
        /// Where the stone stands.
        from: Cell,
        /// Where it lands.
        to: Cell,
    },
    /// Allowed only when no stone can move.
    Pass,
}
