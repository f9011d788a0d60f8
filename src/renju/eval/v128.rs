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

/// The outputs of a layer, in `VECTORS` vectors.
#[inline(always)]
fn layer<const PAIRS: usize, const N: usize, const VECTORS: usize>(
    inputs: &[i16],
    weights: &[[[i16; 2]; N]; PAIRS],
    biases: &[i16; N],
) -> [i16x8; VECTORS] {
    let mut sums = [[i32x4::ZERO; 2]; VECTORS];
    for (&pair, weights) in inputs[..2 * PAIRS].as_chunks::<2>().0.iter().zip(weights) {
        let pair: i16x8 = cast(i32x4::splat(cast(pair)));
        for (at, sum) in sums.as_flattened_mut().iter_mut().enumerate() {
            *sum += pair.dot(vector(weights.as_flattened(), at));
        }
    }
    std::array::from_fn(|at| {
        let [low, high] = sums[at];
        let narrow = i16x8::from_i32x8_saturate(cast([low >> LAYER_SHIFT, high >> LAYER_SHIFT]));
        clip(narrow.saturating_add(vector(biases, at)), LAYER_CLIP)
    })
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
    fn value(&self, pooled: &Pooled, head: &Head) -> i32 {
        const REGION_VECTORS: usize = REGION_OUTPUTS / LANES;
        let mut joined = [i16x8::ZERO; JOINED / LANES];
        let (kinds, whole) = joined.split_at_mut(KINDS * REGION_VECTORS);
        for (pool, kind) in pooled.iter().zip(REGION_KINDS) {
            let outputs: [i16x8; REGION_VECTORS] =
                layer(&pool.0, &head.region_weights[kind], &head.region_biases[kind]);
            for (at, output) in outputs.into_iter().enumerate() {
                kinds[kind * REGION_VECTORS + at] += output;
            }
            for (at, channels) in whole.iter_mut().enumerate() {
                *channels = channels.saturating_add(vector(&pool.0, at) >> 1);
            }
        }
        let hidden: [i16x8; HIDDEN / LANES] =
            layer(bytemuck::cast_slice(&joined), &head.hidden_weights, &head.hidden_biases);
        let mut output = i32x4::ZERO;
        for (at, hidden) in hidden.into_iter().enumerate() {
            output += hidden.dot(vector(&head.output, at));
        }
        output.reduce_add()
    }

    #[inline(always)]
    fn policy<'a>(
        &self,
        rows: impl Fn(usize) -> [&'a PolicyRow; 4],
        weights: &[i16; POLICY_CHANNELS],
    ) -> [i32; BATCH] {
        let mut products = [i32x4::ZERO; BATCH];
        for (place, product) in products.iter_mut().enumerate() {
            let [a, b, c, d] = rows(place);
            for at in 0..POLICY_CHANNELS / LANES {
                *product += clip(sum([&a.0, &b.0, &c.0, &d.0], at), POLICY_CLIP).dot(vector(weights, at));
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
