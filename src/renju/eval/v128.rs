//! The network's arithmetic on 128-bit vectors, for SSE2, NEON and WebAssembly alike. It is equal bit
//! for bit to the plain version.

use bytemuck::cast;
use wide::{i16x8, i32x4};

use super::kernels::{BATCH, Kernels};
use super::plain::Plain;
use super::weights::*;
use crate::renju::Point;

pub(super) struct V128;

const LANES: usize = 8;
const VALUE_VECTORS: usize = VALUE_CHANNELS / LANES;

#[inline(always)]
fn vector(numbers: &[i16], at: usize) -> i16x8 {
    cast(numbers.as_chunks::<LANES>().0[at])
}

#[inline(always)]
fn store(numbers: &mut [i16], at: usize, vector: i16x8) {
    numbers.as_chunks_mut::<LANES>().0[at] = cast(vector);
}

#[inline(always)]
fn clip(numbers: i16x8, ceiling: i16) -> i16x8 {
    numbers.max(i16x8::ZERO).min(i16x8::splat(ceiling))
}

#[inline(always)]
fn sum([a, b, c, d]: [&[i16]; 4], at: usize) -> i16x8 {
    (vector(a, at) + vector(b, at)) + (vector(c, at) + vector(d, at))
}

impl Kernels for V128 {
    #[inline(always)]
    fn add_point(&self, pool: &mut ValueRow, [a, b, c, d]: [&ValueRow; 4], sign: i16) {
        for at in 0..VALUE_VECTORS {
            let point = clip(sum([&a.0, &b.0, &c.0, &d.0], at), VALUE_CLIP) * i16x8::splat(sign);
            let pooled = vector(&pool.0, at) + point;
            store(&mut pool.0, at, pooled);
        }
    }

    #[inline(always)]
    fn swap_row(
        &self,
        pool: &mut ValueRow,
        [a, b, c, d]: [&ValueRow; 4],
        removed: &ValueRow,
        added: &ValueRow,
    ) {
        for at in 0..VALUE_VECTORS {
            let before = sum([&a.0, &b.0, &c.0, &d.0], at);
            let after = before + (vector(&added.0, at) - vector(&removed.0, at));
            let pooled = vector(&pool.0, at) + (clip(after, VALUE_CLIP) - clip(before, VALUE_CLIP));
            store(&mut pool.0, at, pooled);
        }
    }

    #[inline(always)]
    fn layer<const PAIRS: usize, const N: usize>(
        &self,
        inputs: &[i16],
        weights: &Layer<PAIRS, N>,
        biases: &[i16; N],
        [floor, ceiling]: [i16; 2],
    ) -> [i16; N] {
        let mut sums = [[i32x4::ZERO; 2]; HIDDEN / LANES];
        let sums = &mut sums[..N / LANES];
        for (&pair, weights) in inputs[..2 * PAIRS].as_chunks::<2>().0.iter().zip(weights) {
            let pair: i16x8 = cast(i32x4::splat(cast(pair)));
            for (at, sum) in sums.as_flattened_mut().iter_mut().enumerate() {
                *sum += pair.dot(vector(weights.as_flattened(), at));
            }
        }
        let mut outputs = [0; N];
        for (at, &[low, high]) in sums.iter().enumerate() {
            let narrow = i16x8::from_i32x8_saturate(cast([low >> LAYER_SHIFT, high >> LAYER_SHIFT]));
            let sum = narrow.saturating_add(vector(biases, at));
            store(&mut outputs, at, sum.max(i16x8::splat(floor)).min(i16x8::splat(ceiling)));
        }
        outputs
    }

    #[inline(always)]
    fn dot(&self, inputs: &[i16; HIDDEN], weights: &[i16; HIDDEN]) -> i32 {
        let mut sums = i32x4::ZERO;
        for at in 0..HIDDEN / LANES {
            sums += vector(inputs, at).dot(vector(weights, at));
        }
        sums.reduce_add()
    }

    #[inline(always)]
    fn policy<'a>(
        &self,
        rows: impl Fn(usize) -> [&'a PolicyRow; 5],
        weights: &[i16; POLICY_CHANNELS],
    ) -> [i32; BATCH] {
        let mut products = [i32x4::ZERO; BATCH];
        for (place, product) in products.iter_mut().enumerate() {
            let [a, b, c, d, shift] = rows(place);
            for at in 0..POLICY_CHANNELS / LANES {
                let sum = sum([&a.0, &b.0, &c.0, &d.0], at) + vector(&shift.0, at);
                *product += clip(sum, POLICY_CLIP).dot(vector(weights, at));
            }
        }
        // Four points share the steps that add up their lanes.
        let totals = |four: [i32x4; 4]| {
            let [a, b, c, d] = i32x4::transpose(four);
            (a + b) + (c + d)
        };
        let [low, high]: [[i32x4; 4]; 2] = cast(products);
        cast([totals(low), totals(high)])
    }

    /// SSE2 has no shuffle by a table, so these stay single look-ups.
    #[inline(always)]
    fn nearness(
        &self,
        points: &[Point; BATCH],
        recent: [Option<Point>; 2],
        terms: &[[i16; OFFSETS]; 2],
    ) -> [i32; BATCH] {
        Plain.nearness(points, recent, terms)
    }
}
