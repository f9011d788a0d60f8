//! What a stone would threaten, from its shapes on the four lines.

use std::sync::OnceLock;

use bytemuck::{Pod, Zeroable};

use super::shape::Shape;
use super::{Color, Direction};

/// A set of threat kinds: those of one point, or all that a side has on the board.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Threats(pub u8);

impl Threats {
    pub const FIVE: Self = Self(1 << 7);
    /// An open four or two fours: one stone cannot stop the five.
    pub const OPEN_FOUR: Self = Self(1 << 6);
    pub const FOUR_THREE: Self = Self(1 << 5);
    /// A four that also builds another line.
    pub const LIVELY_FOUR: Self = Self(1 << 4);
    /// Any four.
    pub const FOUR: Self = Self(1 << 3);
    /// Two open threes. For black in renju this is only the suspicion of a foul.
    pub const DOUBLE_THREE: Self = Self(1 << 2);
    pub const OPEN_THREE: Self = Self(1 << 1);
    /// An overline or a double four that is certainly forbidden. It comes with no other kind.
    pub const FOUL: Self = Self(1);

    #[inline(always)]
    pub fn any(self, kinds: Self) -> bool {
        self.0 & kinds.0 != 0
    }

    fn of(shapes: [Shape; 4], fouls: bool) -> Self {
        let count = |test: fn(Shape) -> bool| shapes.into_iter().filter(|&shape| test(shape)).count();
        let (fours, threes) = (count(Shape::is_four), count(Shape::is_open_three));
        if shapes.contains(&Shape::Five) {
            return Self::FIVE;
        }
        if fouls && (fours > 1 || count(|shape| shape > Shape::OpenFour) > 0) {
            return Self::FOUL;
        }
        let open = fours > 1 || shapes.contains(&Shape::OpenFour);
        let kinds = [
            (open, Self::OPEN_FOUR),
            (fours > 0 && threes > 0, Self::FOUR_THREE),
            (open || (fours > 0 && count(|shape| shape >= Shape::OpenTwo) > 1), Self::LIVELY_FOUR),
            (fours > 0, Self::FOUR),
            (threes > 1, Self::DOUBLE_THREE),
            (threes > 0, Self::OPEN_THREE),
        ];
        Self(kinds.into_iter().map(|(present, kind)| u8::from(present) * kind.0).sum())
    }
}

/// What a line of `shape` adds to its point's tally. Each weight exceeds four of the one before, so a
/// tally tells all that threats depend on, and the common tallies share a cache line.
const fn weight(shape: Shape) -> u32 {
    match shape {
        Shape::Dead | Shape::One | Shape::OpenOne | Shape::Two => 0,
        Shape::OpenTwo | Shape::WideTwo | Shape::Three => 1,
        Shape::OpenThree | Shape::WideThree => 5,
        Shape::Four => 21,
        Shape::OpenFour => 85,
        Shape::DoubleFour | Shape::Overline => 341,
        Shape::Five => 1365,
    }
}

/// Both colours' shapes on a point's four lines: black's in the low nibbles, white's in the high ones.
pub(crate) type Shapes = [u8; 4];

/// Finds a point's threats from its shapes.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct ThreatTables {
    /// For a line's pair of shapes: black's weight in the low half, and white's in the high one.
    weights: [u32; 256],
    /// Long enough for any half, which spares a bounds check.
    by_tally: [[Threats; 1 << 16]; 2],
}

impl ThreatTables {
    pub fn of(black_has_fouls: bool) -> &'static Self {
        static TABLES: [OnceLock<Box<ThreatTables>>; 2] = [const { OnceLock::new() }; 2];
        TABLES[usize::from(black_has_fouls)].get_or_init(|| {
            let mut tables: Box<Self> = bytemuck::zeroed_box();
            let weight_of = |nibble: usize| weight(Shape::from_nibble(nibble as u32));
            tables.weights = std::array::from_fn(|pair| weight_of(pair) | weight_of(pair >> 4) << 16);
            for (table, fouls) in tables.by_tally.iter_mut().zip([black_has_fouls, false]) {
                for packed in 0..1 << 16 {
                    let shapes = [0, 4, 8, 12].map(|shift| Shape::from_nibble(packed >> shift));
                    table[shapes.into_iter().map(weight).sum::<u32>() as usize] = Threats::of(shapes, fouls);
                }
            }
            tables
        })
    }

    #[inline(always)]
    fn tally(&self, shapes: &Shapes) -> u32 {
        let weight = |line: usize| self.weights[usize::from(shapes[line])];
        weight(0) + weight(1) + weight(2) + weight(3)
    }

    /// Black's threats in the low byte, and white's in the high one.
    #[inline(always)]
    pub fn both(&self, shapes: &Shapes) -> u16 {
        let tally = self.tally(shapes) as usize;
        u16::from_le_bytes([self.by_tally[0][tally & 0xFFFF].0, self.by_tally[1][tally >> 16].0])
    }

    /// The threats of `color`, were its shape on one `line` replaced by `shape`.
    #[inline(always)]
    pub fn with(&self, shapes: &Shapes, color: Color, line: Direction, shape: Shape) -> Threats {
        let others = self.tally(shapes) - self.weights[usize::from(shapes[line as usize])];
        let tally = (others >> (16 * color as u32)) + self.weights[shape as usize];
        self.by_tally[color as usize][tally as usize & 0xFFFF]
    }
}

impl std::ops::BitOr for Threats {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tally_gives_the_threats_of_any_four_shapes() {
        for fouls in [false, true] {
            let tables = ThreatTables::of(fouls);
            for packed in 0..1 << 16 {
                let [black, white] = [packed, packed * 40_503]
                    .map(|bits| [0, 4, 8, 12].map(|shift| Shape::from_nibble(bits >> shift)));
                let mut shapes = std::array::from_fn(|line| black[line] as u8 | (white[line] as u8) << 4);
                let expected = [Threats::of(black, fouls), Threats::of(white, false)];
                assert_eq!(tables.both(&shapes).to_le_bytes().map(Threats), expected);
                shapes[1] = shapes[2];
                assert_eq!(tables.with(&shapes, Color::Black, Direction::Column, black[1]), expected[0]);
                assert_eq!(tables.with(&shapes, Color::White, Direction::Column, white[1]), expected[1]);
            }
        }
    }
}
