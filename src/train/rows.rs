//! The rows in training. Each is a sum of parts that many patterns share, so that rare patterns
//! learn from common ones.

use bytemuck::{Pod, Zeroable};
use fxhash::FxHashMap;
use rayon::prelude::*;

use super::numbers::add;
use crate::engine::Isa;
use crate::renju::Rule;
use crate::renju::eval::features::{family, stoneless_layouts};
use crate::renju::eval::weights::{CHANNELS, FAMILIES, ROW_ONE, VALUE_CHANNELS, Weights};
use crate::renju::pattern::{Arm, LAYOUTS, Patterns, SIGHT, arm_number, arms, cell, pair_number};

pub(super) type Row = [f32; CHANNELS];

/// A whole pattern's row. Its odd number of cache lines spreads the rows over the whole cache.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub(super) struct PaddedRow(pub Row, [f32; 16]);

/// A layout's parts: as black sees it, as white sees it, and its inner cells.
const VIEWS: usize = 3;
/// Two colours' pairs of 31 arms, and the pairs of 40 inner arms.
pub(super) const VIEW_ROWS: usize = 2 * 496 + 820;
const SHAPE_ROWS: usize = FAMILIES * 256;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Parts {
    pub own: [Row; LAYOUTS],
    pub views: [Row; VIEW_ROWS],
    pub shapes: [Row; SHAPE_ROWS],
}

/// Numbers the patterns of all rules together, so that one batch can mix rules.
pub(super) struct Catalogue {
    /// By rule, then by the rule's own pattern id.
    pub numbers: [Vec<u16>; Rule::ALL.len()],
    /// By number: whether the pattern holds no stone.
    pub stoneless: Vec<bool>,
    /// By number: the layout and the row of shapes.
    patterns: Vec<(usize, usize)>,
    views: Vec<[usize; VIEWS]>,
}

/// The nearest row that a network file can hold. Common rows are added hundreds of times, so
/// training must see their rounding.
#[inline(always)]
fn rounded(mut row: Row) -> Row {
    for number in &mut row {
        *number = (*number * f32::from(ROW_ONE)).round_ties_even() / f32::from(ROW_ONE);
    }
    row
}

impl Catalogue {
    pub fn new() -> Self {
        let (mut patterns, mut known) = (Vec::new(), FxHashMap::default());
        let numbers = Rule::ALL.map(|rule| {
            let number = |(layout, shapes): (usize, u8)| {
                let pattern = (layout, family(rule) * 256 + usize::from(shapes));
                *known.entry(pattern).or_insert_with(|| {
                    patterns.push(pattern);
                    u16::try_from(patterns.len() - 1).expect("the rules have fewer patterns")
                })
            };
            Patterns::of(rule).all().map(number).collect()
        });
        let stoneless = stoneless_layouts();
        Self {
            numbers,
            stoneless: patterns.iter().map(|pattern| stoneless[pattern.0]).collect(),
            patterns,
            views: views(),
        }
    }

    pub fn blank_rows(&self) -> Vec<PaddedRow> {
        vec![PaddedRow([0.0; CHANNELS], [0.0; 16]); self.patterns.len()]
    }

    fn layout_rows(&self, parts: &Parts, isa: Isa) -> Vec<Row> {
        let compose = |(&own, views): (&Row, &[usize; VIEWS])| {
            isa.run(
                #[inline(always)]
                || {
                    let mut row = own;
                    views.iter().for_each(|&view| add(&mut row, &parts.views[view]));
                    rounded(row)
                },
            )
        };
        parts.own.par_iter().zip(&self.views).map(compose).collect()
    }

    /// Sums each pattern's row from its `parts`, as the engine will see it.
    pub fn compose(&self, parts: &Parts, rows: &mut [PaddedRow], isa: Isa) {
        let layouts = self.layout_rows(parts, isa);
        let shapes: Vec<Row> = parts.shapes.iter().map(|&row| isa.run(|| rounded(row))).collect();
        (rows, &self.patterns, &self.stoneless).into_par_iter().for_each(
            |(PaddedRow(row, _), &(layout, shape), &stoneless)| {
                *row = layouts[layout];
                add(row, &shapes[shape]);
                if stoneless {
                    row[..VALUE_CHANNELS].iter_mut().for_each(|number| *number = number.min(0.0));
                }
            },
        );
    }

    /// Moves the gradients of the patterns' `rows` to their parts.
    #[inline(always)]
    pub fn distribute(&self, rows: &[PaddedRow], gradients: &mut [PaddedRow], parts: &mut Parts) {
        for (at, &(layout, shape)) in self.patterns.iter().enumerate() {
            let mut gradient = std::mem::replace(&mut gradients[at].0, [0.0; CHANNELS]);
            if self.stoneless[at] {
                // A row held at its ceiling may only fall.
                let held =
                    gradient.iter_mut().zip(&rows[at].0[..VALUE_CHANNELS]).filter(|(_, row)| **row >= 0.0);
                held.for_each(|(gradient, _)| *gradient = gradient.max(0.0));
            }
            add(&mut parts.own[layout], &gradient);
            add(&mut parts.shapes[shape], &gradient);
        }
        for (gradient, views) in parts.own.iter().zip(&self.views) {
            views.iter().for_each(|&view| add(&mut parts.views[view], gradient));
        }
    }

    pub fn export(&self, parts: &Parts, weights: &mut Weights) {
        let quantise = |row: &Row| row.map(|number| (number * f32::from(ROW_ONE)).round_ties_even() as i16);
        weights
            .layouts
            .iter_mut()
            .zip(self.layout_rows(parts, Isa::PLAIN))
            .for_each(|(stored, row)| *stored = quantise(&row));
        weights
            .shapes
            .as_flattened_mut()
            .iter_mut()
            .zip(&parts.shapes)
            .for_each(|(stored, row)| *stored = quantise(row));
    }

    /// Splits stored rows into parts again, giving the shared ones all that they can explain.
    pub fn import(&self, weights: &Weights, parts: &mut Parts) {
        let widen = |row: &[i16; CHANNELS]| row.map(|number| f32::from(number) / f32::from(ROW_ONE));
        parts.own.iter_mut().zip(&weights.layouts).for_each(|(row, stored)| *row = widen(stored));
        parts
            .shapes
            .iter_mut()
            .zip(weights.shapes.as_flattened())
            .for_each(|(row, stored)| *row = widen(stored));
        for view in (0..VIEWS).cycle().take(20 * VIEWS) {
            let mut sums = vec![([0.0; CHANNELS], 0.0_f32); VIEW_ROWS];
            for (own, views) in parts.own.iter().zip(&self.views) {
                add(&mut sums[views[view]].0, own);
                sums[views[view]].1 += 1.0;
            }
            let means: Vec<Row> =
                sums.iter().map(|(sum, count)| sum.map(|number| number / count.max(1.0))).collect();
            parts.views.iter_mut().zip(&means).for_each(|(row, mean)| add(row, mean));
            for (own, views) in parts.own.iter_mut().zip(&self.views) {
                add(own, &means[views[view]].map(|number| -number));
            }
        }
    }
}

/// The rows of each layout's views.
fn views() -> Vec<[usize; VIEWS]> {
    let until = |arm: &Arm, enemy: u32| arm_number(arm.iter().copied().take_while(|&code| code != enemy));
    let seen = |arm: &Arm| {
        [until(arm, cell::WHITE), until(arm, cell::BLACK), arm_number(arm.iter().copied().take(SIGHT - 1))]
    };
    let arms: Vec<[usize; VIEWS]> = arms(SIGHT).iter().map(seen).collect();
    let (mut views, mut known) = (Vec::new(), FxHashMap::default());
    for (at, one) in arms.iter().enumerate() {
        for other in &arms[..=at] {
            views.push(std::array::from_fn(|view| {
                let next = known.len();
                *known.entry((view, pair_number(one[view], other[view]))).or_insert(next)
            }));
        }
    }
    views
}
