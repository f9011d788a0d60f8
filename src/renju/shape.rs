//! What a stone makes on one line, derived from the rules.

use fxhash::FxHashMap;

use super::{Color, Rule};

/// Cells on each side of a point that can affect its shape: four for a five, one for what ends it.
pub(crate) const REACH: usize = 5;

/// The best that a new stone `*` makes on one line. `X` is its own colour and `O` the enemy.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Shape {
    /// `O.*..O`: no five fits.
    Dead,
    /// `O*....`
    One,
    /// `..*...`
    OpenOne,
    /// `OX*...`
    Two,
    /// `.X..*.`
    OpenTwo,
    /// `..X*...`: at least three ways to an open three.
    WideTwo,
    /// `OXX*..`: one more stone makes a four.
    Three,
    /// `.XX.*.`: one more stone makes an open four.
    OpenThree,
    /// `..XX*..`: two ways to an open four.
    WideThree,
    /// `OXXX*.`: one more stone makes a five.
    Four,
    /// `.XXX*.`: a five that one enemy stone cannot stop.
    OpenFour,
    /// `X.X*X.X`, where that is a foul.
    DoubleFour,
    /// `XXX*XX`, where that is a foul.
    Overline,
    /// `XX*XX`
    Five,
}

impl Shape {
    /// The shape with this number, or `Dead`.
    #[inline(always)]
    pub const fn from_nibble(bits: u32) -> Self {
        use Shape::*;
        const ALL: [Shape; 16] = [
            Dead, One, OpenOne, Two, OpenTwo, WideTwo, Three, OpenThree, WideThree, Four, OpenFour,
            DoubleFour, Overline, Five, Dead, Dead,
        ];
        ALL[bits as usize & 15]
    }

    #[inline(always)]
    pub fn is_open_three(self) -> bool {
        matches!(self, Self::OpenThree | Self::WideThree)
    }

    #[inline(always)]
    pub fn is_four(self) -> bool {
        matches!(self, Self::Four | Self::OpenFour)
    }
}

/// Eleven cells, a bit each, around an own stone. A cell in none of the sets is a wall.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Stretch {
    pub own: u16,
    pub empty: u16,
    pub enemy: u16,
}

impl Stretch {
    fn empty_cells(self) -> impl Iterator<Item = u16> {
        (0..=2 * REACH).map(|cell| 1 << cell).filter(move |cell| self.empty & cell != 0)
    }

    fn with_own(self, cell: u16) -> Self {
        Self { own: self.own | cell, empty: self.empty & !cell, ..self }
    }

    fn with_enemy(self, cell: u16) -> Self {
        Self { enemy: self.enemy | cell, empty: self.empty & !cell, ..self }
    }

    /// The first cell and the length of the unbroken row through the centre.
    fn row(self) -> (u32, u32) {
        let before = (self.own << (u16::BITS as usize - REACH)).leading_ones();
        (REACH as u32 - before, before + (self.own >> REACH).trailing_ones())
    }
}

/// Names each stretch after the best that one more stone makes of it.
pub(super) struct Classifier {
    rule: Rule,
    color: Color,
    known: FxHashMap<Stretch, Shape>,
}

impl Classifier {
    pub fn new(rule: Rule, color: Color) -> Self {
        Self { rule, color, known: FxHashMap::default() }
    }

    pub fn shape(&mut self, stretch: Stretch) -> Shape {
        if let Some(&shape) = self.known.get(&stretch) {
            return shape;
        }
        let shape = self.derive(stretch);
        self.known.insert(stretch, shape);
        shape
    }

    fn is_five(&self, stretch: Stretch) -> bool {
        match stretch.row() {
            (start, 5) => {
                let ends = 0b100_0001 << (start - 1);
                !(self.rule.is_caro() && stretch.enemy & ends == ends)
            }
            (_, length) => length > 5 && self.rule.overline_wins(self.color),
        }
    }

    fn five_points(&self, stretch: Stretch) -> u16 {
        stretch.empty_cells().filter(|&cell| self.is_five(stretch.with_own(cell))).sum()
    }

    fn derive(&mut self, stretch: Stretch) -> Shape {
        let fouls = self.rule.has_fouls(self.color);
        let (_, length) = stretch.row();
        if self.is_five(stretch) {
            return Shape::Five;
        }
        if length > 5 {
            return if fouls { Shape::Overline } else { Shape::Dead };
        }
        if self.five_points(stretch) != 0 {
            let stoppable = stretch.empty_cells().any(|cell| self.five_points(stretch.with_enemy(cell)) == 0);
            return match (stoppable, fouls && length != 4) {
                (true, _) => Shape::Four,
                (false, true) => Shape::DoubleFour,
                (false, false) => Shape::OpenFour,
            };
        }
        let mut made = [0; 16];
        for cell in stretch.empty_cells() {
            made[self.shape(stretch.with_own(cell)) as usize] += 1;
        }
        let ways = |shapes: &[Shape]| shapes.iter().map(|&shape| made[shape as usize]).sum::<u32>();
        let ladder: [(&[Shape], u32, Shape); 8] = [
            (&[Shape::OpenFour], 2, Shape::WideThree),
            (&[Shape::OpenFour], 1, Shape::OpenThree),
            (&[Shape::Four], 1, Shape::Three),
            (&[Shape::OpenThree, Shape::WideThree], 3, Shape::WideTwo),
            (&[Shape::OpenThree, Shape::WideThree], 1, Shape::OpenTwo),
            (&[Shape::Three], 1, Shape::Two),
            (&[Shape::OpenTwo, Shape::WideTwo], 1, Shape::OpenOne),
            (&[Shape::Two], 1, Shape::One),
        ];
        ladder.into_iter().find(|&(next, least, _)| ways(next) >= least).map_or(Shape::Dead, |step| step.2)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shape(rule: Rule, diagram: &str) -> Shape {
        let shift = REACH - diagram.find('*').unwrap();
        let cells =
            |kinds: &str| diagram.match_indices(|c| kinds.contains(c)).map(|(at, _)| 1 << (at + shift)).sum();
        Classifier::new(rule, Color::Black).shape(Stretch {
            own: cells("X*"),
            empty: cells("."),
            enemy: cells("O"),
        })
    }

    #[test]
    fn each_diagram_has_its_shape() {
        let diagrams = [
            "O.*..O", "O*....", "..*...", "OX*...", ".X..*.", "..X*...", "OXX*..", ".XX.*.", "..XX*..",
            "OXXX*.", ".XXX*.", "X.X*X.X", "XXX*XX", "XX*XX",
        ];
        for (number, diagram) in (0..).zip(diagrams) {
            assert_eq!(shape(Rule::Renju, diagram), Shape::from_nibble(number), "{diagram}");
        }
    }

    #[test]
    fn the_rule_decides_overlines_and_capped_fives() {
        assert_eq!(shape(Rule::Freestyle, "XXX*XX"), Shape::Five);
        assert_eq!(shape(Rule::Exact, "XXX*XX"), Shape::Dead);
        assert_eq!(shape(Rule::Exact, "X.X*X.X"), Shape::OpenFour);
        assert_eq!(shape(Rule::Caro, "OXX*XXO"), Shape::Dead);
        assert_eq!(shape(Rule::Caro, "OXX*XX"), Shape::Five);
        assert_eq!(shape(Rule::Caro, "OXXX*XXO"), Shape::Five);
        assert_eq!(shape(Rule::Caro, "O.XX*X.O"), Shape::Four);
    }
}
