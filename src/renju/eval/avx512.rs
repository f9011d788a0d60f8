//! The vector operations on AVX-512, with the multiplications of VNNI.
//!
//! They take and give only values and references, so their one condition is that the processor has those.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use bytemuck::cast;

use super::avx2::Avx2;
use super::kernels::BATCH;
use super::simd::{Simd, binary};
use super::weights::{GateRow, LAYER_SHIFT};
use crate::engine::Isa;

/// Proof that the processor has AVX-512.
#[derive(Clone, Copy)]
pub(super) struct Avx512(Avx2);

impl Avx512 {
    #[inline(always)]
    pub fn new(isa: Isa) -> Option<Self> {
        Avx2::new(isa).filter(|_| isa.has_avx512()).map(Self)
    }
}

impl Simd for Avx512 {
    type I16 = __m512i;
    type I32 = __m512i;
    type Narrow = Avx2;

    binary! {
        add = _mm512_add_epi16;
        sub = _mm512_sub_epi16;
        saturating_add = _mm512_adds_epi16;
        min = _mm512_min_epi16;
        max = _mm512_max_epi16;
        and = _mm512_and_si512;
    }

    #[inline(always)]
    fn gate(self, heard: __m512i, gates: &GateRow, at: usize) -> __m512i {
        // SAFETY: `self` exists only where AVX-512 does.
        unsafe { _mm512_maddubs_epi16(heard, self.load(&gates.bytes, at)) }
    }

    #[inline(always)]
    fn narrow(self) -> Avx2 {
        self.0
    }

    #[inline(always)]
    fn first_lanes(self, vector: __m512i) -> __m256i {
        // SAFETY: `self` exists only where AVX-512 does.
        unsafe { _mm512_castsi512_si256(vector) }
    }

    #[inline(always)]
    fn repeated(self, vector: __m256i) -> __m512i {
        // SAFETY: `self` exists only where AVX-512 does.
        unsafe { _mm512_broadcast_i64x4(vector) }
    }

    #[inline(always)]
    fn load(self, numbers: &[i16], at: usize) -> __m512i {
        cast(numbers.as_chunks::<{ Self::LANES }>().0[at])
    }

    #[inline(always)]
    fn store(self, numbers: &mut [i16], at: usize, vector: __m512i) {
        numbers.as_chunks_mut::<{ Self::LANES }>().0[at] = cast(vector);
    }

    #[inline(always)]
    fn splat(self, number: i16) -> __m512i {
        // SAFETY: `self` exists only where AVX-512 does.
        unsafe { _mm512_set1_epi16(number) }
    }

    #[inline(always)]
    fn splat_pair(self, pair: [i16; 2]) -> __m512i {
        // SAFETY: `self` exists only where AVX-512 does.
        unsafe { _mm512_set1_epi32(cast(pair)) }
    }

    #[inline(always)]
    fn shift_down<const BITS: i32>(self, vector: __m512i) -> __m512i {
        // SAFETY: `self` exists only where AVX-512 does.
        unsafe { _mm512_srav_epi16(vector, _mm512_set1_epi16(BITS as i16)) }
    }

    #[inline(always)]
    fn pack_bytes(self, [low, high]: [__m512i; 2]) -> __m512i {
        // SAFETY: `self` exists only where AVX-512 does.
        unsafe { in_order(_mm512_packus_epi16(low, high)) }
    }

    #[inline(always)]
    fn madd(self, sums: __m512i, one: __m512i, other: __m512i) -> __m512i {
        // SAFETY: `self` exists only where AVX-512 and VNNI do.
        unsafe { _mm512_dpwssd_epi32(sums, one, other) }
    }

    #[inline(always)]
    fn pack(self, [low, high]: [__m512i; 2]) -> __m512i {
        const SHIFT: u32 = LAYER_SHIFT as u32;
        // SAFETY: `self` exists only where AVX-512 does.
        unsafe {
            in_order(_mm512_packs_epi32(_mm512_srai_epi32::<SHIFT>(low), _mm512_srai_epi32::<SHIFT>(high)))
        }
    }

    #[inline(always)]
    fn total(self, sums: __m512i) -> i32 {
        // SAFETY: `self` exists only where AVX-512 does.
        unsafe { _mm512_reduce_add_epi32(sums) }
    }

    #[inline(always)]
    fn totals(self, sums: [__m512i; BATCH]) -> [i32; BATCH] {
        // SAFETY: `self` exists only where AVX-512 does.
        unsafe { totals(sums) }
    }
}

/// Undoes how packing interleaves its two vectors.
#[inline]
#[target_feature(enable = "avx512f")]
fn in_order(packed: __m512i) -> __m512i {
    _mm512_permutexvar_epi64(_mm512_setr_epi64(0, 2, 4, 6, 1, 3, 5, 7), packed)
}

/// The vectors share the steps that add up their lanes.
#[inline]
#[target_feature(enable = "avx512f")]
fn totals(sums: [__m512i; BATCH]) -> [i32; BATCH] {
    let pair = |at: usize| {
        let (one, other) = (sums[at], sums[at + 1]);
        _mm512_add_epi32(_mm512_unpacklo_epi32(one, other), _mm512_unpackhi_epi32(one, other))
    };
    let four = |one: __m512i, other: __m512i| {
        _mm512_add_epi32(_mm512_unpacklo_epi64(one, other), _mm512_unpackhi_epi64(one, other))
    };
    // Each quarter of these holds a part of four totals.
    let (low, high) = (four(pair(0), pair(2)), four(pair(4), pair(6)));
    let halves = _mm512_add_epi32(
        _mm512_permutex2var_epi64(low, _mm512_setr_epi64(0, 1, 8, 9, 2, 3, 10, 11), high),
        _mm512_permutex2var_epi64(low, _mm512_setr_epi64(4, 5, 12, 13, 6, 7, 14, 15), high),
    );
    cast(_mm256_add_epi32(_mm512_castsi512_si256(halves), _mm512_extracti64x4_epi64::<1>(halves)))
}
