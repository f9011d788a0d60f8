//! Names the stones that make a point forbidden.

use super::pattern::cell;
use super::shape::{REACH, Shape};
use super::{Color, Direction, Foul, Point, Position};

impl Position {
    /// The threes, the fours or the overline that black would make at the forbidden `point`, each
    /// with that point. Two fours on one line are one list.
    pub(crate) fn foul_lines(&self, point: Point) -> Vec<Vec<Point>> {
        let (Some(foul), grid) = (self.foul(point), self.grid()) else { return Vec::new() };
        let line = |direction: Direction| {
            let window = grid.window(point, direction);
            let shape = grid.patterns.shape(window, Color::Black);
            let at_fault = match foul {
                Foul::Overline => shape == Shape::Overline,
                Foul::DoubleFour => shape.is_four() || shape == Shape::DoubleFour,
                Foul::DoubleThree => shape.is_open_three() && grid.is_real_three(point, direction),
            };
            let (dx, dy) = direction.delta();
            let black = |steps: isize| {
                self.size()
                    .offset(point, dx * steps, dy * steps)
                    .filter(|&at| steps == 0 || self.stone(at) == Some(Color::Black))
            };
            let matters = |&steps: &isize| match foul {
                Foul::Overline => (steps.min(0)..=steps.max(0)).all(|between| black(between).is_some()),
                _ => steps == 0 || grid.patterns.shape(window.with(steps, cell::EMPTY), Color::Black) < shape,
            };
            at_fault.then(|| (-(REACH as isize)..=REACH as isize).filter(matters).filter_map(black).collect())
        };
        Direction::ALL.into_iter().filter_map(line).collect()
    }

    /// Such as `double three (f8 g8 h8 and h8 h7 h6)`.
    pub(crate) fn foul_reason(&self, point: Point) -> Option<String> {
        let lines: Vec<String> = self.foul_lines(point).iter().map(|line| self.size().names(line)).collect();
        Some(format!("{} ({})", self.foul(point)?, lines.join(" and ")))
    }
}
