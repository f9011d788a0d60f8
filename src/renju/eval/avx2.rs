//! The network's arithmetic on AVX2, equal bit for bit to the plain version.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use bytemuck::cast;

use super::features::NOWHERE;
use super::kernels::{BATCH, Kernels};
use super::weights::*;
use crate::engine::Isa;
use crate::renju::Point;
use crate::renju::point::STRIDE;

/// Proof that the processor has AVX2.
pub(super) struct Avx2(());

impl Avx2 {
    #[inline(always)]
    pub fn new(isa: Isa) -> Option<Self> {
        isa.has_avx2().then_some(Self(()))
    }
}

impl Kernels for Avx2 {
    #[inline(always)]
    fn add_point(&self, pool: &mut ValueRow, rows: [&ValueRow; 4], sign: i16) {
        // SAFETY: `self` exists only where AVX2 does.
        unsafe { add_point(pool, rows, sign) }
    }

    #[inline(always)]
    fn swap_row(&self, pool: &mut ValueRow, rows: [&ValueRow; 4], removed: &ValueRow, added: &ValueRow) {
        // SAFETY: `self` exists only where AVX2 does.
        unsafe { swap_row(pool, rows, removed, added) }
    }

    #[inline(always)]
    fn layer<const PAIRS: usize, const N: usize>(
        &self,
        inputs: &[i16],
        weights: &Layer<PAIRS, N>,
        biases: &[i16; N],
        bounds: [i16; 2],
    ) -> [i16; N] {
        // SAFETY: `self` exists only where AVX2 does.
        unsafe { layer(inputs, weights, biases, bounds) }
    }

    #[inline(always)]
    fn dot(&self, inputs: &[i16; HIDDEN], weights: &[i16; HIDDEN]) -> i32 {
        // SAFETY: `self` exists only where AVX2 does.
        unsafe { dot(inputs, weights) }
    }

    #[inline(always)]
    fn policy<'a>(
        &self,
        rows: impl Fn(usize) -> [&'a PolicyRow; 5],
        weights: &[i16; POLICY_CHANNELS],
    ) -> [i32; BATCH] {
        // SAFETY: `self` exists only where AVX2 does.
        unsafe { policy(rows, weights) }
    }

    #[inline(always)]
    fn nearness(
        &self,
        points: &[Point; BATCH],
        recent: [Option<Point>; 2],
        terms: &[[i16; OFFSETS]; 2],
    ) -> [i32; BATCH] {
        // SAFETY: `self` exists only where AVX2 does.
        unsafe { nearness(points, recent, terms) }
    }
}

/// Sixteen numbers a vector.
const VALUE_VECTORS: usize = VALUE_CHANNELS / 16;

#[inline(always)]
fn vector(numbers: &[i16], at: usize) -> __m256i {
    cast(numbers.as_chunks::<16>().0[at])
}

#[inline(always)]
fn store(numbers: &mut [i16], at: usize, vector: __m256i) {
    numbers.as_chunks_mut::<16>().0[at] = cast(vector);
}

#[inline]
#[target_feature(enable = "avx2")]
fn clip(numbers: __m256i, ceiling: i16) -> __m256i {
    _mm256_min_epi16(_mm256_max_epi16(numbers, _mm256_setzero_si256()), _mm256_set1_epi16(ceiling))
}

#[inline]
#[target_feature(enable = "avx2")]
fn sum([a, b, c, d]: [&[i16]; 4], at: usize) -> __m256i {
    _mm256_add_epi16(
        _mm256_add_epi16(vector(a, at), vector(b, at)),
        _mm256_add_epi16(vector(c, at), vector(d, at)),
    )
}

#[inline]
#[target_feature(enable = "avx2")]
fn total(lanes: __m256i) -> i32 {
    let half = _mm_add_epi32(_mm256_castsi256_si128(lanes), _mm256_extracti128_si256::<1>(lanes));
    let quarter = _mm_add_epi32(half, _mm_shuffle_epi32::<0b1110>(half));
    _mm_cvtsi128_si32(_mm_add_epi32(quarter, _mm_shuffle_epi32::<0b01>(quarter)))
}

#[inline]
#[target_feature(enable = "avx2")]
fn add_point(pool: &mut ValueRow, [a, b, c, d]: [&ValueRow; 4], sign: i16) {
    for at in 0..VALUE_VECTORS {
        let point =
            _mm256_sign_epi16(clip(sum([&a.0, &b.0, &c.0, &d.0], at), VALUE_CLIP), _mm256_set1_epi16(sign));
        let pooled = _mm256_add_epi16(vector(&pool.0, at), point);
        store(&mut pool.0, at, pooled);
    }
}

#[inline]
#[target_feature(enable = "avx2")]
fn swap_row(pool: &mut ValueRow, [a, b, c, d]: [&ValueRow; 4], removed: &ValueRow, added: &ValueRow) {
    for at in 0..VALUE_VECTORS {
        let before = sum([&a.0, &b.0, &c.0, &d.0], at);
        let after = _mm256_add_epi16(before, _mm256_sub_epi16(vector(&added.0, at), vector(&removed.0, at)));
        let change = _mm256_sub_epi16(clip(after, VALUE_CLIP), clip(before, VALUE_CLIP));
        let pooled = _mm256_add_epi16(vector(&pool.0, at), change);
        store(&mut pool.0, at, pooled);
    }
}

#[inline]
#[target_feature(enable = "avx2")]
fn layer<const PAIRS: usize, const N: usize>(
    inputs: &[i16],
    weights: &Layer<PAIRS, N>,
    biases: &[i16; N],
    bounds: [i16; 2],
) -> [i16; N] {
    let mut sums = [[_mm256_setzero_si256(); 2]; HIDDEN / 16];
    let sums = &mut sums[..N / 16];
    for (&pair, weights) in inputs[..2 * PAIRS].as_chunks::<2>().0.iter().zip(weights) {
        let pair = _mm256_set1_epi32(cast(pair));
        for (at, sum) in sums.as_flattened_mut().iter_mut().enumerate() {
            *sum = _mm256_add_epi32(*sum, _mm256_madd_epi16(pair, vector(weights.as_flattened(), at)));
        }
    }
    let mut outputs = [0; N];
    for (at, &[low, high]) in sums.iter().enumerate() {
        let packed =
            _mm256_packs_epi32(_mm256_srai_epi32::<LAYER_SHIFT>(low), _mm256_srai_epi32::<LAYER_SHIFT>(high));
        // Packing interleaves the two halves.
        let ordered = _mm256_permute4x64_epi64::<0b11_01_10_00>(packed);
        let sum =
            _mm256_max_epi16(_mm256_adds_epi16(ordered, vector(biases, at)), _mm256_set1_epi16(bounds[0]));
        store(&mut outputs, at, _mm256_min_epi16(sum, _mm256_set1_epi16(bounds[1])));
    }
    outputs
}

#[inline]
#[target_feature(enable = "avx2")]
fn dot(inputs: &[i16; HIDDEN], weights: &[i16; HIDDEN]) -> i32 {
    let mut sums = _mm256_setzero_si256();
    for at in 0..HIDDEN / 16 {
        sums = _mm256_add_epi32(sums, _mm256_madd_epi16(vector(inputs, at), vector(weights, at)));
    }
    total(sums)
}

#[inline]
#[target_feature(enable = "avx2")]
fn policy<'a>(rows: impl Fn(usize) -> [&'a PolicyRow; 5], weights: &[i16; POLICY_CHANNELS]) -> [i32; BATCH] {
    let products = |at: usize| {
        let [a, b, c, d, shift] = rows(at);
        let sum = _mm256_add_epi16(sum([&a.0, &b.0, &c.0, &d.0], 0), cast(shift.0));
        _mm256_madd_epi16(clip(sum, POLICY_CLIP), cast(*weights))
    };
    // Points share the steps that add up their lanes.
    let pair = |at: usize| {
        let (one, other) = (products(at), products(at + 1));
        _mm256_add_epi32(_mm256_unpacklo_epi32(one, other), _mm256_unpackhi_epi32(one, other))
    };
    let four = |one: __m256i, other: __m256i| {
        _mm256_add_epi32(_mm256_unpacklo_epi64(one, other), _mm256_unpackhi_epi64(one, other))
    };
    let (low, high) = (four(pair(0), pair(2)), four(pair(4), pair(6)));
    cast(_mm256_add_epi32(
        _mm256_blend_epi32::<0xF0>(low, high),
        _mm256_permute2x128_si256::<0x21>(low, high),
    ))
}

/// Each half of a vector holds all the points, for one of the two moves.
#[inline]
#[target_feature(enable = "avx2")]
fn nearness(
    points: &[Point; BATCH],
    recent: [Option<Point>; 2],
    terms: &[[i16; OFFSETS]; 2],
) -> [i32; BATCH] {
    let points = _mm256_broadcastsi128_si256(cast(points.map(Point::code)));
    let moves = cast(recent.map(|point| [point.unwrap_or(NOWHERE).code(); BATCH]));
    let gap = |points: __m256i, moves: __m256i| {
        let mask = _mm256_set1_epi16(STRIDE as i16 - 1);
        let gap = _mm256_sub_epi16(_mm256_and_si256(points, mask), _mm256_and_si256(moves, mask));
        _mm256_min_epi16(_mm256_abs_epi16(gap), _mm256_set1_epi16(7))
    };
    let row = |points: __m256i| _mm256_srli_epi16::<{ STRIDE.ilog2() as i32 }>(points);
    let (across, down) = (gap(points, moves), gap(row(points), row(moves)));
    let bytes =
        _mm256_add_epi16(_mm256_mullo_epi16(down, _mm256_set1_epi16(0x0202)), _mm256_set1_epi16(0x0100));
    let mut found = _mm256_setzero_si256();
    for column in 0..8 {
        let terms = _mm256_set_m128i(
            cast(terms[1].as_chunks::<8>().0[column]),
            cast(terms[0].as_chunks::<8>().0[column]),
        );
        let wanted = _mm256_cmpeq_epi16(across, _mm256_set1_epi16(column as i16));
        found = _mm256_or_si256(found, _mm256_and_si256(_mm256_shuffle_epi8(terms, bytes), wanted));
    }
    cast(_mm256_add_epi32(
        _mm256_cvtepi16_epi32(_mm256_castsi256_si128(found)),
        _mm256_cvtepi16_epi32(_mm256_extracti128_si256::<1>(found)),
    ))
}
