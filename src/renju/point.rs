//! Points, directions, colours and board sizes.

use std::fmt;
use std::num::NonZeroU16;

use super::Error;

/// Cells from one row to the next in the arrays indexed by point.
pub(crate) const STRIDE: usize = 32;
/// The length of arrays indexed by point.
pub(crate) const POINTS: usize = STRIDE * STRIDE;

/// An intersection, counted from 0 at the top left as in the brain protocol.
///
/// Its name, such as `h8`, counts rows from the bottom and so needs a [`Size`].
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Point(NonZeroU16);

impl Point {
    /// The top left corner.
    pub(crate) const CORNER: Self = Self::from_index(0);

    #[inline(always)]
    pub(crate) const fn at(x: usize, y: usize) -> Self {
        Self::from_index(y * STRIDE + x)
    }

    #[inline(always)]
    pub(crate) const fn from_index(index: usize) -> Self {
        // The bit above the index keeps the value from being zero.
        Self(NonZeroU16::new((index | POINTS) as u16).unwrap())
    }

    /// The point with this non-zero code.
    #[inline(always)]
    pub(crate) fn from_code(code: u16) -> Option<Self> {
        NonZeroU16::new(code).map(Self)
    }

    #[inline(always)]
    pub(crate) const fn code(self) -> u16 {
        self.0.get()
    }

    #[inline(always)]
    pub(crate) const fn index(self) -> usize {
        self.0.get() as usize % POINTS
    }

    /// The column, from the left.
    #[inline(always)]
    pub const fn x(self) -> usize {
        self.index() % STRIDE
    }

    /// The row, from the top.
    #[inline(always)]
    pub const fn y(self) -> usize {
        self.index() / STRIDE
    }

    /// The point `steps` along `direction`, which the caller knows to be on the board.
    #[inline(always)]
    pub(crate) const fn step(self, direction: Direction, steps: isize) -> Self {
        let (dx, dy) = direction.delta();
        Self::from_index(self.index().wrapping_add_signed(steps * (dy * STRIDE as isize + dx)))
    }

    /// The line and the steps along it that lead to `other`, if they share a line.
    #[inline(always)]
    pub(crate) fn line_to(self, other: Self) -> Option<(Direction, isize)> {
        let dx = other.x() as isize - self.x() as isize;
        let dy = other.y() as isize - self.y() as isize;
        match (dx, dy) {
            (_, 0) => Some((Direction::Row, dx)),
            (0, _) => Some((Direction::Column, dy)),
            _ if dx == dy => Some((Direction::Falling, dx)),
            _ if dx == -dy => Some((Direction::Rising, dx)),
            _ => None,
        }
    }
}

impl fmt::Debug for Point {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{},{}", self.x(), self.y())
    }
}

/// One of the four lines through a point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Direction {
    Row,
    Column,
    Falling,
    Rising,
}

impl Direction {
    pub const ALL: [Self; 4] = [Self::Row, Self::Column, Self::Falling, Self::Rising];

    #[inline(always)]
    pub const fn delta(self) -> (isize, isize) {
        [(1, 0), (0, 1), (1, 1), (1, -1)][self as usize]
    }
}

/// A side. Black moves first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Color {
    /// The first player, who is bound by the fouls in renju.
    Black,
    /// The second player.
    White,
}

impl Color {
    pub(crate) const BOTH: [Self; 2] = [Self::Black, Self::White];
}

impl std::ops::Not for Color {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        match self {
            Self::Black => Self::White,
            Self::White => Self::Black,
        }
    }
}

impl fmt::Display for Color {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(["black", "white"][*self as usize])
    }
}

impl std::str::FromStr for Color {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Self::BOTH
            .into_iter()
            .find(|color| text.trim().eq_ignore_ascii_case(&color.to_string()))
            .ok_or(Error::Color)
    }
}

/// The width and height of a board, each from 5 to 22.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Size {
    width: u8,
    height: u8,
}

impl Size {
    /// The shortest side.
    pub const MIN: usize = 5;
    /// The longest side.
    pub const MAX: usize = 22;
    /// The renju board, 15×15.
    pub const STANDARD: Self = Self { width: 15, height: 15 };

    /// A rectangular board.
    ///
    /// # Errors
    /// If a side is not from 5 to 22.
    pub fn new(width: usize, height: usize) -> Result<Self, Error> {
        let sides = Self::MIN..=Self::MAX;
        if sides.contains(&width) && sides.contains(&height) {
            Ok(Self { width: width as u8, height: height as u8 })
        } else {
            Err(Error::Size { width, height })
        }
    }

    /// For naming the cells of another game's board.
    pub(crate) fn unchecked(width: u8, height: u8) -> Self {
        Self { width, height }
    }

    /// A square board.
    ///
    /// # Errors
    /// If the side is not from 5 to 22.
    pub fn square(side: usize) -> Result<Self, Error> {
        Self::new(side, side)
    }

    /// The number of columns.
    pub fn width(self) -> usize {
        self.width.into()
    }

    /// The number of rows.
    pub fn height(self) -> usize {
        self.height.into()
    }

    pub(crate) fn area(self) -> usize {
        self.width() * self.height()
    }

    pub(crate) fn center(self) -> Point {
        Point::at(self.width() / 2, self.height() / 2)
    }

    /// The point in column `x` and row `y` from the top left, if it is on the board.
    pub fn point(self, x: usize, y: usize) -> Option<Point> {
        (x < self.width() && y < self.height()).then(|| Point::at(x, y))
    }

    /// The point `dx` right of and `dy` below `from`, if it is on the board.
    pub(crate) fn offset(self, from: Point, dx: isize, dy: isize) -> Option<Point> {
        self.point(from.x().checked_add_signed(dx)?, from.y().checked_add_signed(dy)?)
    }

    pub(crate) fn contains(self, point: Point) -> bool {
        self.point(point.x(), point.y()).is_some()
    }

    /// Every point, row by row from the top.
    pub fn points(self) -> impl Iterator<Item = Point> {
        (0..self.height()).flat_map(move |y| (0..self.width()).map(move |x| Point::at(x, y)))
    }

    /// How many mirror images and rotations map the board onto itself.
    pub(crate) fn symmetries(self) -> usize {
        if self.width == self.height { 8 } else { 4 }
    }

    /// The image of `point` under symmetry number `symmetry`; 0 changes nothing.
    pub(crate) fn mirror(self, point: Point, symmetry: usize) -> Point {
        let x = if symmetry & 1 == 0 { point.x() } else { self.width() - 1 - point.x() };
        let y = if symmetry & 2 == 0 { point.y() } else { self.height() - 1 - point.y() };
        if symmetry & 4 == 0 { Point::at(x, y) } else { Point::at(y, x) }
    }
}

impl std::str::FromStr for Size {
    type Err = Error;

    /// Reads `15` or `20x15`.
    fn from_str(text: &str) -> Result<Self, Error> {
        let (width, height) = sides(text).ok_or_else(|| Error::SizeName(text.chars().take(24).collect()))?;
        Self::new(width, height)
    }
}

/// The width and the height in `15` or `20x15`.
pub(crate) fn sides(text: &str) -> Option<(usize, usize)> {
    let (width, height) = text.split_once(['x', 'X', '×', ',', ':']).unwrap_or((text, text));
    width.trim().parse().ok().zip(height.trim().parse().ok())
}

impl fmt::Display for Size {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}x{}", self.width, self.height)
    }
}
