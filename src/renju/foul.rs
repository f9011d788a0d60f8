//! Black's forbidden moves in renju, exact to any depth.

use std::fmt;

use smallvec::SmallVec;

use super::grid::Grid;
use super::pattern::cell;
use super::shape::{REACH, Shape};
use super::{Color, Direction, Point, Size};

/// Why a move is forbidden to black.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Foul {
    /// Six or more in a row.
    Overline,
    /// Two fours at once, on one line or two.
    DoubleFour,
    /// Two threes at once, each of which can legally become a straight four.
    DoubleThree,
}

impl fmt::Display for Foul {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(["overline", "double four", "double three"][*self as usize])
    }
}

enum Verdict {
    Five,
    Foul(Foul),
    Ordinary,
}

impl Verdict {
    fn foul(self) -> Option<Foul> {
        if let Self::Foul(foul) = self { Some(foul) } else { None }
    }
}

/// Black stones that the check has placed in its mind; the grid itself never changes.
type Imagined = SmallVec<[Point; 16]>;

/// The points of the middle one of nine `rows` that see two black stones or more along a line, and those that see four.
#[inline(always)]
fn black_counts(rows: &[(u64, u64)], dx: isize, dy: isize) -> (u64, u64) {
    let mut at_least = [0_u64; 4];
    for side in [-1, 1] {
        let mut unblocked = u64::MAX;
        for step in [side, 2 * side, 3 * side, 4 * side] {
            let (black, open) = rows[(4 + dy * step) as usize];
            // The walls at both ends of a row are wider than any shift.
            let shift = (2 * dx * step).rem_euclid(64) as u32;
            let stone = black.rotate_right(shift) & unblocked;
            unblocked &= open.rotate_right(shift);
            for count in (1..4).rev() {
                at_least[count] |= at_least[count - 1] & stone;
            }
            at_least[0] |= stone;
        }
    }
    (at_least[1], at_least[3])
}

impl Grid {
    /// The foul that black would commit at the empty `point`, under the renju rule.
    pub fn foul(&self, point: Point) -> Option<Foul> {
        self.judge(point, &mut Imagined::new()).foul()
    }

    /// Gives `visit` the empty points that may be fouls, row by row. It looks at a whole row at once.
    ///
    /// Within four steps and before a white stone, a foul has two black stones on each of two lines, or four on one.
    pub fn visit_suspects(&self, mut visit: impl FnMut(Point)) {
        const STEPS: usize = 4;
        let mut rows = [(0, 0); Size::MAX + 2 * STEPS];
        for y in 0..self.size.height() {
            rows[y + STEPS] = self.row_bits(y);
        }
        for (y, around) in rows.windows(2 * STEPS + 1).take(self.size.height()).enumerate() {
            let lines = [
                black_counts(around, 1, 0),
                black_counts(around, 0, 1),
                black_counts(around, 1, 1),
                black_counts(around, 1, -1),
            ];
            let (mut one_line, mut suspects) = (0, 0);
            for (two, four) in lines {
                suspects |= four | one_line & two;
                one_line |= two;
            }
            let (black, open) = around[STEPS];
            Self::points_of(y, suspects & open & !black).for_each(&mut visit);
        }
    }

    /// The same as [`Self::foul`], if black also had a stone at `extra`.
    pub fn foul_after(&self, point: Point, extra: Point) -> Option<Foul> {
        self.judge(point, &mut Imagined::from_slice(&[extra])).foul()
    }

    /// Whether the open three that black makes at `point` can legally become a straight four.
    pub fn is_real_three(&self, point: Point, direction: Direction) -> bool {
        self.three_extends(point, direction, &mut Imagined::new())
    }

    /// Whether black would make two open threes at `point`, real or not.
    #[cfg(feature = "analysis")]
    pub fn has_two_threes(&self, point: Point) -> bool {
        self.shapes(point, Color::Black).iter().filter(|shape| shape.is_open_three()).count() > 1
    }

    /// The points whose lines decide whether `point` is a foul: itself, and those at which its threes would go on.
    #[cfg(feature = "analysis")]
    pub fn judged_with(&self, point: Point) -> Vec<Point> {
        let mut judged = Vec::new();
        self.add_judged(point, &mut Imagined::new(), &mut judged);
        judged
    }

    #[cfg(feature = "analysis")]
    fn add_judged(&self, point: Point, imagined: &mut Imagined, judged: &mut Vec<Point>) {
        judged.push(point);
        let lines = Direction::ALL.map(|line| (line, self.window_with(point, line, imagined, Color::Black)));
        let threes =
            lines.iter().filter(|(_, window)| self.patterns.shape(*window, Color::Black).is_open_three());
        if threes.clone().count() < 2 {
            return;
        }
        imagined.push(point);
        for &(line, window) in threes {
            for steps in window.empty_steps(REACH - 1) {
                if self.patterns.shape(window.with(steps, cell::BLACK), Color::Black) == Shape::OpenFour {
                    self.add_judged(point.step(line, steps), imagined, judged);
                }
            }
        }
        imagined.pop();
    }

    fn judge(&self, point: Point, imagined: &mut Imagined) -> Verdict {
        let shapes = Direction::ALL.map(|direction| {
            self.patterns.shape(self.window_with(point, direction, imagined, Color::Black), Color::Black)
        });
        if shapes.contains(&Shape::Five) {
            return Verdict::Five;
        }
        if shapes.contains(&Shape::Overline) {
            return Verdict::Foul(Foul::Overline);
        }
        if shapes.contains(&Shape::DoubleFour) || shapes.iter().filter(|shape| shape.is_four()).count() > 1 {
            return Verdict::Foul(Foul::DoubleFour);
        }
        let threes =
            Direction::ALL.into_iter().filter(|&direction| shapes[direction as usize].is_open_three());
        if threes.clone().count() > 1
            && threes.filter(|&direction| self.three_extends(point, direction, imagined)).nth(1).is_some()
        {
            return Verdict::Foul(Foul::DoubleThree);
        }
        Verdict::Ordinary
    }

    fn three_extends(&self, point: Point, direction: Direction, imagined: &mut Imagined) -> bool {
        let window = self.window_with(point, direction, imagined, Color::Black);
        imagined.push(point);
        let extends = window.empty_steps(REACH - 1).any(|steps| {
            self.patterns.shape(window.with(steps, cell::BLACK), Color::Black) == Shape::OpenFour
                && matches!(self.judge(point.step(direction, steps), imagined), Verdict::Ordinary)
        });
        imagined.pop();
        extends
    }
}
