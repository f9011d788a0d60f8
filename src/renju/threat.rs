//! What a stone would threaten, from its shapes on the four lines.

use std::sync::OnceLock;

use super::shape::Shape;

/// A set of threat kinds: those of one point, or all that a side has on the board.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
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

    /// Each colour's threats for every four shapes, packed a nibble each.
    pub fn tables(black_has_fouls: bool) -> &'static ThreatTables {
        static TABLES: [OnceLock<Box<ThreatTables>>; 2] = [const { OnceLock::new() }; 2];
        TABLES[usize::from(black_has_fouls)].get_or_init(|| {
            let mut tables: Box<ThreatTables> = bytemuck::zeroed_box();
            for (table, fouls) in tables.iter_mut().zip([black_has_fouls, false]) {
                for (packed, threats) in (0..1 << 16).zip(table) {
                    *threats =
                        Self::of([0, 4, 8, 12].map(|shift| Shape::from_nibble(packed >> shift)), fouls).0;
                }
            }
            tables
        })
    }
}

/// The padding keeps the two colours' common entries from sharing cache sets.
pub(crate) type ThreatTables = [[u8; (1 << 16) + 128]; 2];

impl std::ops::BitOr for Threats {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}
