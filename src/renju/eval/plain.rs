//! The network's arithmetic in portable code. It defines what the vector kernels must compute.

use super::features::offset;
use super::kernels::{BATCH, Kernels};
use super::weights::*;
use crate::renju::Point;

pub(super) struct Plain;

fn sum<const N: usize, const ROWS: usize>(rows: [&[i16; N]; ROWS]) -> [i16; N] {
    std::array::from_fn(|at| rows.iter().fold(0_i16, |sum, row| sum.wrapping_add(row[at])))
}

fn dot(inputs: &[i16], weights: &[i16]) -> i32 {
    inputs
        .iter()
        .zip(weights)
        .fold(0, |sum, (&input, &weight)| sum.wrapping_add(i32::from(input) * i32::from(weight)))
}

impl Kernels for Plain {
    fn add_point(&self, pool: &mut ValueRow, rows: [&ValueRow; 4], sign: i16) {
        for (pooled, sum) in pool.0.iter_mut().zip(sum(rows.map(|row| &row.0))) {
            *pooled += sign * sum.clamp(0, VALUE_CLIP);
        }
    }

    fn swap_row(&self, pool: &mut ValueRow, rows: [&ValueRow; 4], removed: &ValueRow, added: &ValueRow) {
        for (at, before) in sum(rows.map(|row| &row.0)).into_iter().enumerate() {
            let after = before.wrapping_sub(removed.0[at]).wrapping_add(added.0[at]);
            pool.0[at] += after.clamp(0, VALUE_CLIP) - before.clamp(0, VALUE_CLIP);
        }
    }

    fn layer<const I: usize, const N: usize>(
        &self,
        inputs: &[i16],
        weights: &[[i16; N]; I],
        biases: &[i16; N],
        [floor, ceiling]: [i16; 2],
    ) -> [i16; N] {
        let mut sums = [0_i32; N];
        for (pair, weights) in inputs.chunks_exact(2).zip(weights.as_chunks::<2>().0) {
            for (sum, weights) in sums.iter_mut().zip(weights.as_flattened().as_chunks::<2>().0) {
                *sum = sum.wrapping_add(dot(pair, weights));
            }
        }
        std::array::from_fn(|at| {
            let narrow = (sums[at] >> LAYER_SHIFT).clamp(i16::MIN.into(), i16::MAX.into()) as i16;
            narrow.saturating_add(biases[at]).clamp(floor, ceiling)
        })
    }

    fn dot<const N: usize>(&self, inputs: &[i16; N], weights: &[i16; N]) -> i32 {
        dot(inputs, weights)
    }

    fn policy<'a>(
        &self,
        rows: impl Fn(usize) -> [&'a PolicyRow; 5],
        weights: &[i16; POLICY_CHANNELS],
    ) -> [i32; BATCH] {
        std::array::from_fn(|at| {
            dot(&sum(rows(at).map(|row| &row.0)).map(|sum| sum.clamp(0, POLICY_CLIP)), weights)
        })
    }

    #[inline(always)]
    fn nearness(
        &self,
        points: &[Point; BATCH],
        recent: [Option<Point>; 2],
        terms: &[[i16; OFFSETS]; 2],
    ) -> [i32; BATCH] {
        points.map(|point| (0..2).map(|age| i32::from(terms[age][offset(point, recent[age])])).sum())
    }
}
