//! How a board maps onto the network's inputs. The engine and the trainer both read it here.

use super::weights::OFFSETS;
use crate::renju::pattern::{LAYOUTS, SIGHT, arms, cell, pair_number};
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

#[inline(always)]
pub fn offset(point: Point, recent: Option<Point>) -> usize {
    recent.map_or(OFFSETS - 1, |from| {
        point.x().abs_diff(from.x()).min(7) * 8 + point.y().abs_diff(from.y()).min(7)
    })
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
