//! The rows in training. Each is a sum of parts that many patterns share, so that rare patterns
//! learn from common ones.

use bytemuck::{Pod, Zeroable};
use fxhash::FxHashMap;
use rayon::prelude::*;

use super::numbers::{add, scaled};
use crate::engine::Isa;
use crate::renju::Rule;
use crate::renju::eval::features::{family, row_set, stoneless_layouts};
use crate::renju::eval::weights::{CHANNELS, FAMILIES, ROW_ONE, ROW_SETS, SHAPES, VALUE_CHANNELS, Weights};
use crate::renju::pattern::{Arm, LAYOUTS, Patterns, SIGHT, arm_number, arms, cell, pair_number};

pub(super) type Row = [f32; CHANNELS];

/// A whole pattern's row. Its odd number of cache lines spreads the rows over the whole cache.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub(super) struct PaddedRow(pub Row, [f32; PADDING]);

const PADDING: usize = if (CHANNELS / 16).is_multiple_of(2) { 16 } else { 0 };

/// A layout's parts: as black sees it, as white sees it, and its inner cells.
const VIEWS: usize = 3;
/// Two colours' pairs of 31 arms, and the pairs of 40 inner arms.
pub(super) const VIEW_ROWS: usize = 2 * 496 + 820;
const SHAPE_ROWS: usize = FAMILIES * SHAPES;
/// The layouts' parts of this set count for every rule. Those of renju's set are added to them, so
/// they hold only what sets renju apart.
pub(super) const COMMON: usize = 1;
const RENJU: usize = 0;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Parts {
    pub own: [[Row; LAYOUTS]; ROW_SETS],
    pub views: [[Row; VIEW_ROWS]; ROW_SETS],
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
                let pattern = (layout, family(rule) * SHAPES + usize::from(shapes));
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
        vec![PaddedRow([0.0; CHANNELS], [0.0; PADDING]); self.patterns.len()]
    }

    /// By layout, then by set.
    fn layout_rows(&self, parts: &Parts, isa: Isa) -> Vec<[Row; ROW_SETS]> {
        let compose = |(layout, views): (usize, &[usize; VIEWS])| {
            isa.run(
                #[inline(always)]
                || {
                    let (mut rows, mut sum) = ([[0.0; CHANNELS]; ROW_SETS], [0.0; CHANNELS]);
                    for set in [COMMON, RENJU] {
                        add(&mut sum, &parts.own[set][layout]);
                        views.iter().for_each(|&view| add(&mut sum, &parts.views[set][view]));
                        rows[set] = rounded(sum);
                    }
                    rows
                },
            )
        };
        self.views.par_iter().enumerate().map(compose).collect()
    }

    /// Sums each pattern's row from its `parts`, as the engine will see it.
    pub fn compose(&self, parts: &Parts, rows: &mut [PaddedRow], isa: Isa) {
        let layouts = self.layout_rows(parts, isa);
        let shapes: Vec<Row> = parts.shapes.iter().map(|&row| isa.run(|| rounded(row))).collect();
        (rows, &self.patterns, &self.stoneless).into_par_iter().for_each(
            |(PaddedRow(row, _), &(layout, shape), &stoneless)| {
                *row = layouts[layout][row_set(shape / SHAPES)];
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
            add(&mut parts.own[row_set(shape / SHAPES)][layout], &gradient);
            add(&mut parts.shapes[shape], &gradient);
        }
        for (layout, views) in self.views.iter().enumerate() {
            let renju = parts.own[RENJU][layout];
            add(&mut parts.own[COMMON][layout], &renju);
            for (own, shared) in parts.own.iter().zip(&mut parts.views) {
                views.iter().for_each(|&view| add(&mut shared[view], &own[layout]));
            }
        }
    }

    pub fn export(&self, parts: &Parts, weights: &mut Weights) {
        let quantise = |row: &Row| row.map(|number| (number * f32::from(ROW_ONE)).round_ties_even() as i16);
        for (layout, rows) in self.layout_rows(parts, Isa::PLAIN).iter().enumerate() {
            weights.layouts.iter_mut().zip(rows).for_each(|(stored, row)| stored[layout] = quantise(row));
        }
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
        for layout in 0..LAYOUTS {
            let common = widen(&weights.layouts[COMMON][layout]);
            parts.own[COMMON][layout] = common;
            parts.own[RENJU][layout] = widen(&weights.layouts[RENJU][layout]);
            add(&mut parts.own[RENJU][layout], &scaled(&common, -1.0));
        }
        parts
            .shapes
            .iter_mut()
            .zip(weights.shapes.as_flattened())
            .for_each(|(row, stored)| *row = widen(stored));
        (&mut parts.own[..], &mut parts.views[..])
            .into_par_iter()
            .for_each(|(own, shared)| self.share(own, shared));
    }

    /// Moves what the layouts of each view have in common from their `own` rows to the `shared` ones.
    fn share(&self, own: &mut [Row], shared: &mut [Row]) {
        for view in (0..VIEWS).cycle().take(20 * VIEWS) {
            let mut sums = vec![([0.0; CHANNELS], 0.0_f32); VIEW_ROWS];
            for (own, views) in own.iter().zip(&self.views) {
                add(&mut sums[views[view]].0, own);
                sums[views[view]].1 += 1.0;
            }
            let means: Vec<Row> =
                sums.iter().map(|(sum, count)| sum.map(|number| number / count.max(1.0))).collect();
            shared.iter_mut().zip(&means).for_each(|(row, mean)| add(row, mean));
            for (own, views) in own.iter_mut().zip(&self.views) {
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

#[cfg(test)]
mod tests {
    use rand::Rng;

    use super::*;

    fn numbers(parts: &mut Parts) -> &mut [f32] {
        bytemuck::cast_slice_mut(std::slice::from_mut(parts))
    }

    /// The rows are linear in their parts, so a linear loss is the same whether it is summed by row or by part.
    #[test]
    fn each_part_gets_the_gradients_of_the_rows_that_it_is_in() {
        let (catalogue, mut random) = (Catalogue::new(), crate::engine::random(1, 0));
        let [mut parts, mut by_part] = [(); 2].map(|()| bytemuck::zeroed_box::<Parts>());
        // Whole numbers are neither rounded nor lost in a sum, and negative ones meet no ceiling.
        numbers(&mut parts).fill_with(|| f32::from(random.random_range(-9..0_i8)));
        let (mut rows, mut by_row) = (catalogue.blank_rows(), catalogue.blank_rows());
        by_row.iter_mut().for_each(|row| row.0.fill_with(|| f32::from(random.random_range(-9..9_i8))));
        catalogue.compose(&parts, &mut rows, Isa::detect());
        let dot =
            |one: &[f32], other: &[f32]| one.iter().zip(other).map(|(a, b)| f64::from(a * b)).sum::<f64>();
        let loss: f64 = rows.iter().zip(&by_row).map(|(row, gradient)| dot(&row.0, &gradient.0)).sum();
        catalogue.distribute(&rows, &mut by_row, &mut by_part);
        assert_eq!(dot(numbers(&mut parts), numbers(&mut by_part)), loss);
    }
}
