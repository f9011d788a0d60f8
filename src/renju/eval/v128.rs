//! The vector operations on 128 bits, for SSE2, NEON and WebAssembly alike.

use bytemuck::cast;
use wide::{i16x8, i32x4, u8x16, u16x8};

use super::kernels::BATCH;
use super::simd::{Simd, already_narrow};
use super::weights::{GateRow, LAYER_SHIFT};

#[derive(Clone, Copy)]
pub(super) struct V128;

impl Simd for V128 {
    type I16 = i16x8;
    type I32 = i32x4;

    already_narrow!();

    #[inline(always)]
    fn load(self, numbers: &[i16], at: usize) -> i16x8 {
        cast(numbers.as_chunks::<{ Self::LANES }>().0[at])
    }

    #[inline(always)]
    fn store(self, numbers: &mut [i16], at: usize, vector: i16x8) {
        numbers.as_chunks_mut::<{ Self::LANES }>().0[at] = cast(vector);
    }

    #[inline(always)]
    fn splat(self, number: i16) -> i16x8 {
        i16x8::splat(number)
    }

    #[inline(always)]
    fn splat_pair(self, pair: [i16; 2]) -> i16x8 {
        cast(i32x4::splat(cast(pair)))
    }

    #[inline(always)]
    fn add(self, one: i16x8, other: i16x8) -> i16x8 {
        one + other
    }

    #[inline(always)]
    fn sub(self, one: i16x8, other: i16x8) -> i16x8 {
        one - other
    }

    #[inline(always)]
    fn saturating_add(self, one: i16x8, other: i16x8) -> i16x8 {
        one.saturating_add(other)
    }

    #[inline(always)]
    fn min(self, one: i16x8, other: i16x8) -> i16x8 {
        one.min(other)
    }

    #[inline(always)]
    fn max(self, one: i16x8, other: i16x8) -> i16x8 {
        one.max(other)
    }

    #[inline(always)]
    fn shift_down<const BITS: i32>(self, vector: i16x8) -> i16x8 {
        vector >> BITS
    }

    #[inline(always)]
    fn and(self, one: i16x8, other: i16x8) -> i16x8 {
        one & other
    }

    #[inline(always)]
    fn pack_bytes(self, [low, high]: [i16x8; 2]) -> i16x8 {
        cast(u8x16::narrow_i16x8(low, high))
    }

    #[inline(always)]
    fn gate(self, heard: i16x8, gates: &GateRow, at: usize) -> i16x8 {
        let high: i16x8 = cast(cast::<_, u16x8>(heard) >> 8_i32);
        heard * self.load(&gates.factors[0], at) + high * self.load(&gates.factors[1], at)
    }

    #[inline(always)]
    fn madd(self, sums: i32x4, one: i16x8, other: i16x8) -> i32x4 {
        sums + one.dot(other)
    }

    #[inline(always)]
    fn pack(self, [low, high]: [i32x4; 2]) -> i16x8 {
        i16x8::from_i32x8_saturate(cast([low >> LAYER_SHIFT, high >> LAYER_SHIFT]))
    }

    #[inline(always)]
    fn total(self, sums: i32x4) -> i32 {
        sums.reduce_add()
    }

    #[inline(always)]
    fn totals(self, sums: [i32x4; BATCH]) -> [i32; BATCH] {
        // Four vectors share the steps that add up their lanes.
        let totals = |four: [i32x4; 4]| {
            let [a, b, c, d] = i32x4::transpose(four);
            (a + b) + (c + d)
        };
        let [low, high]: [[i32x4; 4]; 2] = cast(sums);
        cast([totals(low), totals(high)])
    }
}
