//! The signals that the empty points show to the points on their lines.

use bytemuck::{Pod, Zeroable};

use super::weights::{EARSHOT, Signals};
use crate::renju::point::STRIDE;
use crate::renju::shape::REACH;
use crate::renju::{Direction, Point, Size};

/// Two rows share the margin between them. An odd length spreads a line over the cache's sets.
const ROW: usize = (Size::MAX + EARSHOT) | 1;
/// The cells before the first point, and after the last.
pub const MARGIN: usize = EARSHOT * (ROW + 1);
pub const CELLS: usize = Size::MAX * ROW + 2 * MARGIN;

/// The cell of `point`.
#[inline(always)]
pub fn place(point: Point) -> usize {
    MARGIN + point.index() - point.y() * (STRIDE - ROW)
}

/// By direction: the cells from one point of a line to the next.
pub const GAPS: [usize; 4] =
    [gap(Direction::Row), gap(Direction::Column), gap(Direction::Falling), gap(Direction::Rising)];

const fn gap(direction: Direction) -> usize {
    let (across, down) = direction.delta();
    (down * ROW as isize + across).unsigned_abs()
}

/// The cells that have one point in their middle, and hold all that it hears.
pub(super) struct Surroundings<'a>(&'a [Signals; 2 * MARGIN + 1]);

impl<'a> Surroundings<'a> {
    /// The signals at so many `steps` before the point and after it.
    #[inline(always)]
    pub fn at(&self, direction: Direction, steps: usize) -> [&'a Signals; 2] {
        let gap = steps * GAPS[direction as usize];
        [&self.0[MARGIN - gap], &self.0[MARGIN + gap]]
    }
}

/// A move changes its own point, and those that it reaches on four lines.
const MOST_OVERWRITTEN: usize = 1 + 4 * 2 * REACH;

/// The cells that one move overwrote, as they were.
#[derive(Clone, Copy, Zeroable)]
pub(super) struct Overwritten {
    signals: [Signals; MOST_OVERWRITTEN],
    places: [u16; MOST_OVERWRITTEN],
    pub count: usize,
}

/// Stones and the margin show zeros.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct SignalBoard([Signals; CELLS]);

impl SignalBoard {
    #[inline(always)]
    pub fn cell_mut(&mut self, point: Point) -> &mut Signals {
        &mut self.0[place(point)]
    }

    /// The cell of `point`, after it was saved as number `at` of `log`.
    #[inline(always)]
    pub fn overwrite(&mut self, point: Point, log: &mut Overwritten, at: usize) -> &mut Signals {
        let place = place(point);
        (log.signals[at], log.places[at]) = (self.0[place], place as u16);
        &mut self.0[place]
    }

    #[inline(always)]
    pub fn restore(&mut self, log: &Overwritten) {
        for (signals, &place) in log.signals[..log.count].iter().zip(&log.places) {
            self.0[usize::from(place)] = *signals;
        }
    }

    #[inline(always)]
    pub fn around(&self, point: Point) -> Surroundings<'_> {
        let start = place(point) - MARGIN;
        Surroundings(self.0[start..start + 2 * MARGIN + 1].try_into().expect("the length is right"))
    }
}
