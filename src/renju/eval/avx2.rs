//! The vector operations on AVX2.
//!
//! They take and give only values and references, so their one condition is that the processor has AVX2.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use bytemuck::cast;

use super::features::NOWHERE;
use super::kernels::BATCH;
use super::simd::{Simd, already_narrow, binary};
use super::weights::{GateRow, LAYER_SHIFT, OFFSETS};
use crate::engine::Isa;
use crate::renju::Point;
use crate::renju::point::STRIDE;

/// Proof that the processor has AVX2.
#[derive(Clone, Copy)]
pub(super) struct Avx2(());

impl Avx2 {
    #[inline(always)]
    pub fn new(isa: Isa) -> Option<Self> {
        isa.has_avx2().then_some(Self(()))
    }
}

impl Simd for Avx2 {
    type I16 = __m256i;
    type I32 = __m256i;

    already_narrow!();

    binary! {
        add = _mm256_add_epi16;
        sub = _mm256_sub_epi16;
        saturating_add = _mm256_adds_epi16;
        min = _mm256_min_epi16;
        max = _mm256_max_epi16;
        and = _mm256_and_si256;
    }

    #[inline(always)]
    fn load(self, numbers: &[i16], at: usize) -> __m256i {
        cast(numbers.as_chunks::<{ Self::LANES }>().0[at])
    }

    #[inline(always)]
    fn store(self, numbers: &mut [i16], at: usize, vector: __m256i) {
        numbers.as_chunks_mut::<{ Self::LANES }>().0[at] = cast(vector);
    }

    #[inline(always)]
    fn splat(self, number: i16) -> __m256i {
        // SAFETY: `self` exists only where AVX2 does.
        unsafe { _mm256_set1_epi16(number) }
    }

    #[inline(always)]
    fn splat_pair(self, pair: [i16; 2]) -> __m256i {
        // SAFETY: `self` exists only where AVX2 does.
        unsafe { _mm256_set1_epi32(cast(pair)) }
    }

    #[inline(always)]
    fn shift_down<const BITS: i32>(self, vector: __m256i) -> __m256i {
        // SAFETY: `self` exists only where AVX2 does.
        unsafe { _mm256_srai_epi16::<BITS>(vector) }
    }

    #[inline(always)]
    fn pack_bytes(self, [low, high]: [__m256i; 2]) -> __m256i {
        // SAFETY: `self` exists only where AVX2 does.
        unsafe { _mm256_permute4x64_epi64::<0b11_01_10_00>(_mm256_packus_epi16(low, high)) }
    }

    #[inline(always)]
    fn gate(self, heard: __m256i, gates: &GateRow, at: usize) -> __m256i {
        // SAFETY: `self` exists only where AVX2 does.
        unsafe { _mm256_maddubs_epi16(heard, self.load(&gates.bytes, at)) }
    }

    #[inline(always)]
    fn madd(self, sums: __m256i, one: __m256i, other: __m256i) -> __m256i {
        // SAFETY: `self` exists only where AVX2 does.
        unsafe { _mm256_add_epi32(sums, _mm256_madd_epi16(one, other)) }
    }

    #[inline(always)]
    fn pack(self, [low, high]: [__m256i; 2]) -> __m256i {
        // SAFETY: `self` exists only where AVX2 does.
        unsafe { pack(low, high) }
    }

    #[inline(always)]
    fn total(self, sums: __m256i) -> i32 {
        // SAFETY: `self` exists only where AVX2 does.
        unsafe { total(sums) }
    }

    #[inline(always)]
    fn totals(self, sums: [__m256i; BATCH]) -> [i32; BATCH] {
        // SAFETY: `self` exists only where AVX2 does.
        unsafe { totals(sums) }
    }

    #[inline(always)]
    fn look_up_offsets(
        self,
        points: &[Point; BATCH],
        recent: [Option<Point>; 2],
        terms: &[[i16; OFFSETS]; 2],
    ) -> [i32; BATCH] {
        // SAFETY: `self` exists only where AVX2 does.
        unsafe { nearness(points, recent, terms) }
    }
}

#[inline]
#[target_feature(enable = "avx2")]
fn pack(low: __m256i, high: __m256i) -> __m256i {
    let packed =
        _mm256_packs_epi32(_mm256_srai_epi32::<LAYER_SHIFT>(low), _mm256_srai_epi32::<LAYER_SHIFT>(high));
    // Packing interleaves the two halves.
    _mm256_permute4x64_epi64::<0b11_01_10_00>(packed)
}

#[inline]
#[target_feature(enable = "avx2")]
fn total(lanes: __m256i) -> i32 {
    let half = _mm_add_epi32(_mm256_castsi256_si128(lanes), _mm256_extracti128_si256::<1>(lanes));
    let quarter = _mm_add_epi32(half, _mm_shuffle_epi32::<0b1110>(half));
    _mm_cvtsi128_si32(_mm_add_epi32(quarter, _mm_shuffle_epi32::<0b01>(quarter)))
}

/// The vectors share the steps that add up their lanes.
#[inline]
#[target_feature(enable = "avx2")]
fn totals(sums: [__m256i; BATCH]) -> [i32; BATCH] {
    let pair = |at: usize| {
        let (one, other) = (sums[at], sums[at + 1]);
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
