//! How a board maps onto the network's inputs. The engine and the trainer both read it here.

use super::weights::OFFSETS;
use crate::renju::pattern::{LAYOUTS, SIGHT, arms, cell, pair_number};
use crate::renju::point::STRIDE;
use crate::renju::tactics::Menace;
use crate::renju::{Point, Rule, Size};

pub fn family(rule: Rule) -> usize {
    usize::from(rule != Rule::Renju)
}

pub fn region(size: Size, point: Point) -> u8 {
    let band = |at: usize, side: usize| {
        let outer = (side + 1) / 3;
        u8::from(at >= outer) + u8::from(at >= side - outer)
    };
    3 * band(point.y(), size.height()) + band(point.x(), size.width())
}

#[inline(always)]
pub fn context(menace: Menace) -> usize {
    match menace {
        Menace::None => 0,
        Menace::FourThree { .. } => 1,
        Menace::OpenFour | Menace::Five => 2,
    }
}

/// Stands for a move that was not made: it is far from every point.
pub const NOWHERE: Point = Point::at(Size::MAX + 7, Size::MAX + 7);
/// Rows twice as long as a board's, so that the gap between two points tells their distance.
const WIDE_ROW: usize = 2 * STRIDE;
const NO_GAP: usize = WIDE_ROW * STRIDE + STRIDE;

static OFFSET_OF_GAP: [u8; WIDE_ROW * WIDE_ROW] = {
    let (mut offsets, mut gap) = ([0; WIDE_ROW * WIDE_ROW], 0);
    while gap < offsets.len() {
        let (across, down) = ((gap % WIDE_ROW).abs_diff(STRIDE), (gap / WIDE_ROW).abs_diff(STRIDE));
        offsets[gap] = (if across < 7 { across } else { 7 } * 8 + if down < 7 { down } else { 7 }) as u8;
        gap += 1;
    }
    offsets
};

/// The distance of `point` from a `recent` move, up to 7 each way.
#[inline(always)]
pub fn offset(point: Point, recent: Option<Point>) -> usize {
    let wide = |point: Point| point.index() + (point.index() & !(STRIDE - 1));
    let from = wide(recent.unwrap_or(NOWHERE));
    usize::from(OFFSET_OF_GAP[(wide(point) + NO_GAP).wrapping_sub(from) % OFFSET_OF_GAP.len()]) % OFFSETS
}

/// Which layouts hold no stone. Their value rows are never positive, so a point that sees no
/// stone counts for nothing, and the size of the board does not shift the value.
pub fn stoneless_layouts() -> Vec<bool> {
    let bare: Vec<bool> = arms(SIGHT).iter().map(|arm| arm.iter().all(|&code| code == cell::EMPTY)).collect();
    let mut stoneless = vec![false; LAYOUTS];
    for one in 0..bare.len() {
        for other in 0..=one {
            stoneless[pair_number(one, other)] = bare[one] && bare[other];
        }
    }
    stoneless
}
