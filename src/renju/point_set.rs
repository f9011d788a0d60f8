//! A set of points as a bitboard.

use super::point::STRIDE;
use super::{Point, Size};

/// Rows rounded up to whole vectors.
pub(crate) const ROWS: usize = Size::MAX.next_multiple_of(8);

/// The places of the set bits of each byte, lowest first.
static BITS_OF_BYTE: [[u16; 8]; 256] = {
    let (mut table, mut byte) = ([[0; 8]; 256], 0_usize);
    while byte < table.len() {
        let (mut rest, mut at) = (byte, 0);
        while rest != 0 {
            table[byte][at] = rest.trailing_zeros() as u16;
            (rest, at) = (rest & (rest - 1), at + 1);
        }
        byte += 1;
    }
    table
};

/// One word a row, one bit a column.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct PointSet(pub [u32; ROWS]);

impl PointSet {
    #[inline(always)]
    pub fn insert(&mut self, point: Point) {
        self.0[point.y()] |= 1 << point.x();
    }

    #[inline(always)]
    pub fn toggle(&mut self, point: Point) {
        self.0[point.y()] ^= 1 << point.x();
    }

    #[inline(always)]
    pub fn contains(&self, point: Point) -> bool {
        self.0[point.y()] >> point.x() & 1 != 0
    }

    #[inline(always)]
    pub fn iter(&self) -> Points {
        let words: [u64; ROWS / 2] = std::array::from_fn(|word| {
            u64::from(self.0[2 * word]) | u64::from(self.0[2 * word + 1]) << STRIDE
        });
        let occupied =
            words.iter().enumerate().fold(0, |mask, (at, &word)| mask | u32::from(word != 0) << at);
        Points { words, occupied }
    }

    /// Writes the points of a board of `size` to `list` and counts them. For a large set this is
    /// faster than [`Self::iter`], since nothing branches on the bits.
    #[inline(always)]
    pub fn list<const N: usize>(&self, size: Size, list: &mut [Point; N]) -> usize {
        const { assert!(N >= Size::MAX * Size::MAX + 8) };
        let mut count = 0;
        for (y, row) in self.0[..size.height()].iter().enumerate() {
            let mut write = |at: usize| {
                let (byte, first) = (row.to_le_bytes()[at], Point::at(8 * at, y).code());
                let points =
                    BITS_OF_BYTE[usize::from(byte)].map(|bit| Point::from_index(usize::from(first | bit)));
                list[count..count + 8].copy_from_slice(&points);
                count += byte.count_ones() as usize;
            };
            write(0);
            write(1);
            if size.width() > 16 {
                write(2);
            }
        }
        count
    }

    /// The set and the points that touch it.
    #[inline(always)]
    pub fn widened(&self) -> Self {
        let mut wide = [0; ROWS + 2];
        for (y, &row) in self.0.iter().enumerate() {
            wide[y + 1] = row | row << 1 | row >> 1;
        }
        Self(std::array::from_fn(|y| wide[y] | wide[y + 1] | wide[y + 2]))
    }

    /// The points within two of the set, and those three away along a line.
    #[inline(always)]
    pub fn surroundings(&self) -> Self {
        const MARGIN: usize = 3;
        let mut wide = [0; ROWS + 2 * MARGIN];
        let mut far = [0; ROWS + 2 * MARGIN];
        for (y, &row) in self.0.iter().enumerate() {
            wide[y + MARGIN] = row | row << 1 | row >> 1 | row << 2 | row >> 2;
            far[y + MARGIN] = row | row << 3 | row >> 3;
        }
        Self(std::array::from_fn(|y| {
            far[y]
                | far[y + 3]
                | far[y + 6]
                | wide[y + 1]
                | wide[y + 2]
                | wide[y + 3]
                | wide[y + 4]
                | wide[y + 5]
        }))
    }

    #[inline(always)]
    pub fn without(&self, other: &Self) -> Self {
        Self(std::array::from_fn(|y| self.0[y] & !other.0[y]))
    }
}

impl std::ops::BitAnd for PointSet {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(std::array::from_fn(|y| self.0[y] & other.0[y]))
    }
}

impl std::ops::BitOr for PointSet {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(std::array::from_fn(|y| self.0[y] | other.0[y]))
    }
}

impl Extend<Point> for PointSet {
    #[inline(always)]
    fn extend<I: IntoIterator<Item = Point>>(&mut self, points: I) {
        points.into_iter().for_each(|point| self.insert(point));
    }
}

impl FromIterator<Point> for PointSet {
    #[inline(always)]
    fn from_iter<I: IntoIterator<Item = Point>>(points: I) -> Self {
        let mut set = Self::default();
        set.extend(points);
        set
    }
}

/// The points of a set, row by row.
#[derive(Clone)]
pub(crate) struct Points {
    words: [u64; ROWS / 2],
    /// A bit for each word that is not yet zero, so that empty rows cost no branches.
    occupied: u32,
}

impl Iterator for Points {
    type Item = Point;

    #[inline(always)]
    fn next(&mut self) -> Option<Point> {
        let at = self.occupied.trailing_zeros() as usize;
        let word = self.words.get_mut(at)?;
        let bit = word.trailing_zeros() as usize;
        *word &= *word - 1;
        self.occupied ^= u32::from(*word == 0) << at;
        Some(Point::from_index(at * 64 + bit))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand::Rng;

    #[test]
    fn a_list_holds_the_points_that_iteration_gives() {
        let mut random = crate::engine::random(5, 0);
        for (width, height) in [(5, 22), (15, 15), (16, 16), (17, 9), (22, 22)] {
            let (size, mut list) = (Size::new(width, height).unwrap(), [Point::CORNER; 512]);
            for tenths in 0..=10 {
                let set: PointSet = size.points().filter(|_| random.random_ratio(tenths, 10)).collect();
                let count = set.list(size, &mut list);
                assert_eq!(list[..count], set.iter().collect::<Vec<_>>());
            }
        }
    }
}
