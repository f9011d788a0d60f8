//! The operations that each instruction set provides for the network.

use super::weights::{OFFSETS, POLICY_CHANNELS, PolicyRow, ValueRow};
use crate::renju::Point;

/// The policy rates this many points at once.
pub(crate) const BATCH: usize = 8;

/// Sums of rows and of products wrap, so that any weights give the same result everywhere.
pub(super) trait Kernels {
    /// Adds the clipped sum of a point's `rows` to `pool`, or with `sign` -1 takes it out.
    fn add_point(&self, pool: &mut ValueRow, rows: [&ValueRow; 4], sign: i16);

    /// Updates `pool` for a point that swaps one of its `rows`.
    fn swap_row(&self, pool: &mut ValueRow, rows: [&ValueRow; 4], removed: &ValueRow, added: &ValueRow);

    /// A layer's outputs for the first `I` of `inputs`, held within `bounds`. `N` is a multiple of 16,
    /// and every two rows of `weights` are interleaved.
    fn layer<const I: usize, const N: usize>(
        &self,
        inputs: &[i16],
        weights: &[[i16; N]; I],
        biases: &[i16; N],
        bounds: [i16; 2],
    ) -> [i16; N];

    /// With twice `LAYER_SHIFT` fraction bits.
    fn dot<const N: usize>(&self, inputs: &[i16; N], weights: &[i16; N]) -> i32;

    /// For each place in a batch, the clipped sum of its point's `rows`, weighted.
    fn policy<'a>(
        &self,
        rows: impl Fn(usize) -> [&'a PolicyRow; 5],
        weights: &[i16; POLICY_CHANNELS],
    ) -> [i32; BATCH];

    /// For each of `points`, the sum of the `terms` for its offsets from the `recent` moves.
    fn nearness(
        &self,
        points: &[Point; BATCH],
        recent: [Option<Point>; 2],
        terms: &[[i16; OFFSETS]; 2],
    ) -> [i32; BATCH];
}
