//! The operations that each instruction set provides for the network.

use super::signals::Surroundings;
use super::weights::{GateRow, OFFSETS, POLICY_CHANNELS, PolicyRow, Signals, ValueRow};
use crate::renju::Point;

/// The policy rates this many points at once.
pub(crate) const BATCH: usize = 8;

/// What a point's policy sum is made of. The rows and the gates are by direction.
pub(super) struct Listener<'a> {
    pub rows: [&'a PolicyRow; 4],
    pub gates: [&'a GateRow; 4],
    pub surroundings: Surroundings<'a>,
}

/// Sums of rows and of products wrap, so that any weights give the same result everywhere.
pub(super) trait Kernels {
    /// Adds the clipped sum of a point's `rows` to `pool`, and writes its `signals`.
    fn add_point(&self, pool: &mut ValueRow, signals: &mut Signals, rows: [&ValueRow; 4]);

    /// Takes the clipped sum of a point's `rows` out of `pool`.
    fn remove_point(&self, pool: &mut ValueRow, rows: [&ValueRow; 4]);

    /// Updates `pool` and `signals` for a point that swaps the first of its `rows` for `added`.
    fn swap_row(&self, pool: &mut ValueRow, signals: &mut Signals, rows: [&ValueRow; 4], added: &ValueRow);

    /// The saturating sum of the clipped policy sums of `points`.
    fn front<'a>(
        &self,
        points: impl Iterator<Item = Point>,
        listener: impl Fn(Point) -> Listener<'a>,
    ) -> PolicyRow;

    /// A layer's outputs for each of the `inputs`, held within `bounds`. `N` is
    /// a multiple of 16, and every two rows of `weights` are interleaved.
    fn layers<const B: usize, const I: usize, const N: usize>(
        &self,
        inputs: [&[i16; I]; B],
        weights: &[[i16; N]; I],
        biases: &[i16; N],
        bounds: [i16; 2],
    ) -> [[i16; N]; B];

    /// As [`Self::layers`], for one input.
    #[inline(always)]
    fn layer<const I: usize, const N: usize>(
        &self,
        inputs: &[i16; I],
        weights: &[[i16; N]; I],
        biases: &[i16; N],
        bounds: [i16; 2],
    ) -> [i16; N] {
        self.layers([inputs], weights, biases, bounds)[0]
    }

    /// With twice `LAYER_SHIFT` fraction bits.
    fn dot<const N: usize>(&self, inputs: &[i16; N], weights: &[i16; N]) -> i32;

    /// For each place in a batch, its point's policy sum plus a shift, clipped and weighted.
    fn policy<'a>(
        &self,
        listener: impl Fn(usize) -> (Listener<'a>, &'a PolicyRow),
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
