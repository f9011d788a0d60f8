//! How a board maps onto the network's inputs. The engine and the trainer both read it here.

use super::weights::{FACTS, LAYER_ONE, OFFSETS};
use crate::renju::board::Board;
use crate::renju::pattern::{LAYOUTS, SIGHT, arms, cell, pair_number};
use crate::renju::point::STRIDE;
use crate::renju::tactics::Menace;
use crate::renju::{Point, Rule, Size};

pub fn family(rule: Rule) -> usize {
    usize::from(rule != Rule::Renju) + usize::from(rule.is_caro())
}

/// Which set of the layouts' rows a `family` uses.
pub fn row_set(family: usize) -> usize {
    usize::from(family != 0)
}

/// The inputs that no line shows. `room` is the number of stones left before the draw.
#[inline(always)]
pub fn facts(board: &Board, room: usize) -> [i16; FACTS] {
    const STONES_PER_STEP: i16 = 16;
    const STEP_HEIGHT: i16 = LAYER_ONE / 2;
    let threats = u16::from_le_bytes(board.summary().map(|threats| threats.0));
    let present: [i16; 16] = std::array::from_fn(|kind| if threats & 1 << kind != 0 { LAYER_ONE } else { 0 });
    let steps: [i16; 16] = std::array::from_fn(|step| {
        let climbed = (STONES_PER_STEP * (step as i16 + 1) - room as i16).clamp(0, STONES_PER_STEP);
        climbed * (STEP_HEIGHT / STONES_PER_STEP)
    });
    bytemuck::cast([present, steps])
}

/// Values fade to a draw over this many stones before the limit.
pub const FADE_STONES: usize = 24;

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
