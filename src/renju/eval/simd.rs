//! The vector operations that the kernels are written in.

use bytemuck::Pod;

use super::kernels::{BATCH, Kernels};
use super::plain::Plain;
use super::weights::{GateRow, OFFSETS};
use crate::renju::Point;

/// The part of [`Simd`] for an instruction set that is its own narrow one.
macro_rules! already_narrow {
    () => {
        type Narrow = Self;

        #[inline(always)]
        fn narrow(self) -> Self {
            self
        }

        #[inline(always)]
        fn first_lanes(self, vector: Self::I16) -> Self::I16 {
            vector
        }

        #[inline(always)]
        fn repeated(self, vector: Self::I16) -> Self::I16 {
            vector
        }
    };
}
pub(super) use already_narrow;

/// Operations that are one instruction on two vectors, for a type that is proof of the instruction set.
#[cfg(target_arch = "x86_64")]
macro_rules! binary {
    ($($name:ident = $instruction:ident;)*) => {$(
        #[inline(always)]
        fn $name(self, one: Self::I16, other: Self::I16) -> Self::I16 {
            // SAFETY: `self` exists only where its instructions do.
            unsafe { $instruction(one, other) }
        }
    )*};
}
#[cfg(target_arch = "x86_64")]
pub(super) use binary;

/// An instruction set. Additions and subtractions wrap, unless their name says otherwise.
pub(super) trait Simd: Copy {
    /// A vector of 16-bit lanes.
    type I16: Pod;
    /// A vector of half as many 32-bit lanes.
    type I32: Pod;
    /// For what would not fill a vector: one of at most 16 lanes, which may be this one.
    type Narrow: Simd;
    /// The 16-bit lanes of a vector.
    const LANES: usize = size_of::<Self::I16>() / size_of::<i16>();

    fn narrow(self) -> Self::Narrow;
    fn first_lanes(self, vector: Self::I16) -> <Self::Narrow as Simd>::I16;
    /// As many copies of `vector` as fit.
    fn repeated(self, vector: <Self::Narrow as Simd>::I16) -> Self::I16;
    /// The vector with this number among `numbers`.
    fn load(self, numbers: &[i16], at: usize) -> Self::I16;
    fn store(self, numbers: &mut [i16], at: usize, vector: Self::I16);
    fn splat(self, number: i16) -> Self::I16;
    /// `pair` in every two lanes.
    fn splat_pair(self, pair: [i16; 2]) -> Self::I16;
    fn add(self, one: Self::I16, other: Self::I16) -> Self::I16;
    fn sub(self, one: Self::I16, other: Self::I16) -> Self::I16;
    fn saturating_add(self, one: Self::I16, other: Self::I16) -> Self::I16;
    fn min(self, one: Self::I16, other: Self::I16) -> Self::I16;
    fn max(self, one: Self::I16, other: Self::I16) -> Self::I16;
    /// Shifts each lane down, and keeps its sign.
    fn shift_down<const BITS: i32>(self, vector: Self::I16) -> Self::I16;
    fn and(self, one: Self::I16, other: Self::I16) -> Self::I16;
    /// The lanes of both vectors in order, saturated to unsigned bytes.
    fn pack_bytes(self, vectors: [Self::I16; 2]) -> Self::I16;
    /// Multiplies the unsigned bytes of `heard` by the vector with this number among `gates`, and adds the two
    /// products in each lane.
    fn gate(self, heard: Self::I16, gates: &GateRow, at: usize) -> Self::I16;
    /// Multiplies the lanes, and adds each two neighbouring products to a lane of `sums`.
    fn madd(self, sums: Self::I32, one: Self::I16, other: Self::I16) -> Self::I32;
    /// The lanes of both vectors in order, shifted down by `LAYER_SHIFT` and saturated.
    fn pack(self, sums: [Self::I32; 2]) -> Self::I16;
    /// The sum of the lanes.
    fn total(self, sums: Self::I32) -> i32;
    /// The sum of each vector's lanes.
    fn totals(self, sums: [Self::I32; BATCH]) -> [i32; BATCH];

    /// As [`Self::load`], from a `row` whose type is aligned. Only then can SSE2 load and add in one instruction.
    #[inline(always)]
    fn load_row<R: Pod>(self, row: &R, at: usize) -> Self::I16 {
        const { assert!(align_of::<R>() >= align_of::<Self::I16>()) };
        bytemuck::cast_slice(std::slice::from_ref(row))[at]
    }

    /// As [`Kernels::nearness`]. Without a shuffle by a table, these stay single look-ups.
    #[inline(always)]
    fn look_up_offsets(
        self,
        points: &[Point; BATCH],
        recent: [Option<Point>; 2],
        terms: &[[i16; OFFSETS]; 2],
    ) -> [i32; BATCH] {
        Plain.nearness(points, recent, terms)
    }

    #[inline(always)]
    fn clamp(self, vector: Self::I16, [floor, ceiling]: [i16; 2]) -> Self::I16 {
        self.min(self.max(vector, self.splat(floor)), self.splat(ceiling))
    }
}
