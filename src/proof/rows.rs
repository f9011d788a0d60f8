//! Sets of points with a word for each row, and the runs of five points in which a side can still win.

use std::ops::{BitAnd, BitOr, BitOrAssign};

use crate::renju::{Point, Size};

/// The largest board, rounded up to whole vectors.
const HEIGHT: usize = 24;
/// Room for the points before and after a run, above the first row and below the last.
const ABOVE: usize = 1;
const PADDED: usize = ABOVE + HEIGHT + 5;
/// Column 0 is this bit, so that a run's points can be shifted either way.
const LEFT: usize = 5;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Rows([u32; HEIGHT]);

impl Rows {
    pub fn whole(size: Size) -> Self {
        Self(std::array::from_fn(|y| if y < size.height() { ((1 << size.width()) - 1) << LEFT } else { 0 }))
    }

    pub fn toggle(&mut self, point: Point) {
        self.0[point.y()] ^= 1 << (LEFT + point.x());
    }

    pub fn insert(&mut self, point: Point) {
        self.0[point.y()] |= 1 << (LEFT + point.x());
    }

    pub fn contains(&self, point: Point) -> bool {
        self.0[point.y()] >> (LEFT + point.x()) & 1 == 1
    }

    pub fn without(self, other: Self) -> Self {
        Self(std::array::from_fn(|y| self.0[y] & !other.0[y]))
    }

    /// Row by row from the top.
    pub fn points(self) -> impl Iterator<Item = Point> {
        (0..HEIGHT).flat_map(move |y| {
            let rests = std::iter::successors(Some(self.0[y]), |row| Some(row & row.wrapping_sub(1)));
            rests
                .take_while(|&row| row != 0)
                .map(move |row| Point::at(row.trailing_zeros() as usize - LEFT, y))
        })
    }

    fn padded(self) -> [u32; PADDED] {
        let mut rows = [0; PADDED];
        rows[ABOVE..ABOVE + HEIGHT].copy_from_slice(&self.0);
        rows
    }
}

impl BitOr for Rows {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(std::array::from_fn(|y| self.0[y] | other.0[y]))
    }
}

impl BitOrAssign for Rows {
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

impl BitAnd for Rows {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(std::array::from_fn(|y| self.0[y] & other.0[y]))
    }
}

#[inline(always)]
fn shifted(row: u32, columns: i32) -> u32 {
    if columns >= 0 { row << columns } else { row >> -columns }
}

/// Adds the runs of one direction to `found`, for each number of stones from `LEAST` on.
#[inline(always)]
fn add_runs<const DX: i32, const DY: i32, const LEAST: usize>(
    own: &[u32; PADDED],
    free: &[u32; PADDED],
    is_exact: bool,
    found: &mut [[u32; PADDED]; 4],
) {
    // The point so many steps along each run, at the place of the run's first point.
    let along = |rows: &[u32; PADDED], y: usize, steps: i32| {
        shifted(rows[(ABOVE + y).wrapping_add_signed((steps * DY) as isize)], -steps * DX)
    };
    let mut starts = [[0; HEIGHT]; 4];
    for y in 0..HEIGHT {
        let mut open = if is_exact { !(along(own, y, -1) | along(own, y, 5)) } else { u32::MAX };
        let [mut one, mut two, mut three, mut four] = [0; 4];
        for steps in 0..5 {
            let stone = along(own, y, steps);
            open &= along(free, y, steps);
            four |= three & stone;
            three |= two & stone;
            two |= one & stone;
            one |= stone;
        }
        for (starts, count) in starts.iter_mut().zip([one, two, three, four]) {
            starts[y] = open & count;
        }
    }
    for (found, starts) in found.iter_mut().zip(&starts).skip(LEAST - 1) {
        for steps in 0..5 {
            for (row, &start) in found[ABOVE + (steps * DY) as usize..].iter_mut().zip(starts) {
                *row |= shifted(start, steps * DX);
            }
        }
    }
}

/// The `empty` points of the runs that hold at least 1, 2, 3 and 4 of a side's `own` stones and no other stone.
/// If its five must be exact, a run that one of its stones adjoins does not count. The sets for fewer than
/// `LEAST` stones are left empty.
pub(super) fn runs<const LEAST: usize>(own: Rows, empty: Rows, is_exact: bool) -> [Rows; 4] {
    let (free, own) = ((own | empty).padded(), own.padded());
    let mut found = [[0; PADDED]; 4];
    add_runs::<1, 0, LEAST>(&own, &free, is_exact, &mut found);
    add_runs::<0, 1, LEAST>(&own, &free, is_exact, &mut found);
    add_runs::<1, 1, LEAST>(&own, &free, is_exact, &mut found);
    add_runs::<-1, 1, LEAST>(&own, &free, is_exact, &mut found);
    found.map(|rows| Rows(std::array::from_fn(|y| rows[ABOVE + y])) & empty)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::renju::{Color, random_game};

    #[test]
    fn runs_equal_a_plain_count_and_those_of_four_stones_are_the_rules_fives() {
        let mut fives = 0;
        for (mut position, moves) in
            (0..150).map(random_game).filter(|(position, _)| !position.rule().is_caro())
        {
            let size = position.size();
            for &point in moves.iter().take(40) {
                if position.play(point).unwrap().is_some() {
                    position.undo();
                }
            }
            let set = |test: &dyn Fn(Point) -> bool| {
                let mut rows = Rows::default();
                size.points().filter(|&point| test(point)).for_each(|point| rows.insert(point));
                rows
            };
            for color in Color::BOTH {
                let is_exact = !position.rule().overline_wins(color);
                let is_own = |point: Point| position.stone(point) == Some(color);
                let empty = set(&|point| position.is_vacant(point));
                let mut expected = [Rows::default(); 4];
                for (start, (dx, dy)) in
                    size.points().flat_map(|at| [(1, 0), (0, 1), (1, 1), (-1, 1)].map(|d| (at, d)))
                {
                    let at = |steps: isize| size.offset(start, steps * dx, steps * dy);
                    let Some(run) = (0..5).map(at).collect::<Option<Vec<_>>>() else { continue };
                    let is_adjoined = is_exact && [at(-1), at(5)].into_iter().flatten().any(is_own);
                    if !is_adjoined && run.iter().all(|&point| position.stone(point) != Some(!color)) {
                        let stones = run.iter().filter(|&&point| is_own(point)).count();
                        for rows in expected.iter_mut().take(stones) {
                            *rows |= set(&|point| run.contains(&point)) & empty;
                        }
                    }
                }
                assert_eq!(runs::<1>(set(&is_own), empty, is_exact), expected, "{position:?}");
                assert_eq!(expected[3], set(&|point| position.completes_five(point, color)), "{position:?}");
                fives += expected[3].points().count();
            }
        }
        assert!(fives > 50, "{fives}");
    }
}
