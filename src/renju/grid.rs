//! The stones of a board, stored line by line.

use super::pattern::{Patterns, Window, cell};
use super::shape::{REACH, Shape};
use super::{Color, Direction, Point, Rule, Size};

/// Each row, column and diagonal as one word, two bits a cell, with five walls before the first.
#[derive(Clone)]
pub(crate) struct Grid {
    words: [[u64; 64]; 4],
    pub rule: Rule,
    pub size: Size,
    pub patterns: &'static Patterns,
}

/// One line of the grid, and a place on it.
#[derive(Clone, Copy)]
pub(crate) struct Track {
    word: u64,
    place: usize,
}

impl Track {
    /// The window around the point `steps` further along, which must be on the board.
    #[inline(always)]
    pub fn window(self, steps: isize) -> Window {
        Window((self.word >> (2 * self.place.wrapping_add_signed(steps))) as u32)
    }
}

impl Grid {
    pub fn new(rule: Rule, size: Size) -> Self {
        let mut grid = Self { words: [[0; 64]; 4], rule, size, patterns: Patterns::of(rule) };
        size.points().for_each(|point| grid.toggle(point, cell::WALL));
        grid
    }

    pub fn set_rule(&mut self, rule: Rule) {
        (self.rule, self.patterns) = (rule, Patterns::of(rule));
    }

    /// The word of the line through `point`, and the point's place along it.
    #[inline(always)]
    fn locate(point: Point, direction: Direction) -> (usize, usize) {
        let (x, y) = (point.x(), point.y());
        match direction {
            Direction::Row => (y, x),
            Direction::Column => (x, y),
            Direction::Falling => (32 + x - y, x),
            Direction::Rising => (x + y, x),
        }
    }

    /// Turns an empty point into `code`, or back.
    #[inline(always)]
    pub fn toggle(&mut self, point: Point, code: u32) {
        for direction in Direction::ALL {
            let (line, place) = Self::locate(point, direction);
            self.words[direction as usize][line] ^= u64::from(cell::EMPTY ^ code) << (2 * (place + REACH));
        }
    }

    /// The line through `point`, from which the windows of its neighbours are cut.
    #[inline(always)]
    pub fn track(&self, point: Point, direction: Direction) -> Track {
        let (line, place) = Self::locate(point, direction);
        Track { word: self.words[direction as usize][line], place }
    }

    #[inline(always)]
    pub fn window(&self, point: Point, direction: Direction) -> Window {
        self.track(point, direction).window(0)
    }

    /// The window around `point` as it would be with `stones` of `color` added.
    #[inline(always)]
    pub fn window_with(&self, point: Point, direction: Direction, stones: &[Point], color: Color) -> Window {
        stones.iter().fold(self.window(point, direction), |window, &stone| match point.line_to(stone) {
            Some((line, steps)) if line == direction && steps.unsigned_abs() <= REACH => {
                window.with(steps, cell::of(color))
            }
            _ => window,
        })
    }

    #[inline(always)]
    pub fn code(&self, point: Point) -> u32 {
        self.window(point, Direction::Row).0 >> (2 * REACH) & 3
    }

    #[inline(always)]
    pub fn is_empty(&self, point: Point) -> bool {
        self.code(point) == cell::EMPTY
    }

    pub fn stone(&self, point: Point) -> Option<Color> {
        Color::BOTH.into_iter().find(|&color| self.code(point) == cell::of(color))
    }

    /// For each point of row `y`, a bit that is set if black stands there, and one if black does or may.
    /// They lie two apart, and [`Self::points_of`] reads them.
    #[inline(always)]
    pub fn row_bits(&self, y: usize) -> (u64, u64) {
        const LOW_BITS: u64 = 0x5555_5555_5555_5555;
        const _: () = assert!(cell::BLACK == 1 && cell::WHITE == 2 && cell::EMPTY == 3);
        let word = self.words[Direction::Row as usize][y];
        (word & !(word >> 1) & LOW_BITS, word & LOW_BITS)
    }

    /// The points of row `y` whose `bits` are set, from the left.
    #[inline(always)]
    pub fn points_of(y: usize, mut bits: u64) -> impl Iterator<Item = Point> {
        (0..bits.count_ones()).map(move |_| {
            let x = bits.trailing_zeros() as usize / 2 - REACH;
            bits &= bits - 1;
            Point::at(x, y)
        })
    }

    /// Row by row from the top.
    pub fn empty_points(&self) -> Vec<Point> {
        let mut points = Vec::with_capacity(self.size.area());
        for y in 0..self.size.height() {
            let (black, open) = self.row_bits(y);
            points.extend(Self::points_of(y, open & !black));
        }
        points
    }

    /// What a stone of `color` at `point` makes on each line.
    pub fn shapes(&self, point: Point, color: Color) -> [Shape; 4] {
        Direction::ALL.map(|direction| self.patterns.shape(self.window(point, direction), color))
    }

    /// The empty points that turn `color`'s stone at `point` into `goal` on one line.
    #[inline(always)]
    pub fn completions(
        &self,
        point: Point,
        direction: Direction,
        color: Color,
        goal: Shape,
    ) -> impl Iterator<Item = Point> + use<> {
        let (window, patterns) = (self.window(point, direction), self.patterns);
        window
            .empty_steps(REACH - 1)
            .filter(move |&steps| patterns.shape(window.with(steps, cell::of(color)), color) == goal)
            .map(move |steps| point.step(direction, steps))
    }
}
