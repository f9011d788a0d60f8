//! The threats of every point as bytes, which vectors scan faster than counters can be kept.
#![allow(unsafe_code)]

use super::point::STRIDE;
use super::point_set::PointSet;
use super::threat::Threats;
use super::{Color, Point, Size};
use crate::engine::Isa;

/// Points in one vector.
const SPAN: usize = 16;
/// Black's [`Threats`] in the low byte of each point, white's in the high one.
type Row = [[u16; SPAN]; STRIDE / SPAN];

/// Both colours' threats at each point; none where there is a stone.
#[derive(Clone, PartialEq, Eq)]
#[repr(C, align(64))]
pub(crate) struct ThreatMap {
    rows: [Row; STRIDE],
    /// Rounded up to whole pairs of rows.
    height: usize,
    wide: bool,
    isa: Isa,
}

impl ThreatMap {
    pub fn new(size: Size, isa: Isa) -> Self {
        Self {
            rows: [Row::default(); STRIDE],
            height: size.height().next_multiple_of(2),
            wide: size.width() > SPAN,
            isa,
        }
    }

    #[inline(always)]
    pub fn get(&self, point: Point, color: Color) -> Threats {
        Threats((self.rows.as_flattened().as_flattened()[point.index()] >> (8 * color as u32)) as u8)
    }

    #[inline(always)]
    pub fn set(&mut self, point: Point, threats: u16) {
        self.rows.as_flattened_mut().as_flattened_mut()[point.index()] = threats;
    }

    /// Every kind of threat that black and white have somewhere.
    #[inline(always)]
    pub fn summary(&self) -> [Threats; 2] {
        let rows = &self.rows[..self.height];
        #[cfg(target_arch = "x86_64")]
        if self.isa.has_avx2() {
            // SAFETY: `Isa` has AVX2 only if the processor does.
            return unsafe { avx2::summary(rows, self.wide) }.to_le_bytes().map(Threats);
        }
        if self.isa.has_vectors() {
            return v128::summary(rows, self.wide).to_le_bytes().map(Threats);
        }
        rows.as_flattened().as_flattened().iter().fold(0, |all, both| all | both).to_le_bytes().map(Threats)
    }

    /// The points where `color` has any of `kinds`.
    #[inline(always)]
    pub fn points(&self, color: Color, kinds: Threats) -> PointSet {
        self.having(u16::from(kinds.0) << (8 * color as u32))
    }

    /// The points where either colour has any of `kinds`.
    #[inline(always)]
    pub fn points_of_either(&self, kinds: Threats) -> PointSet {
        self.having(u16::from_le_bytes([kinds.0; 2]))
    }

    #[inline(always)]
    fn having(&self, wanted: u16) -> PointSet {
        let rows = &self.rows[..self.height];
        #[cfg(target_arch = "x86_64")]
        if self.isa.has_avx2() {
            // SAFETY: `Isa` has AVX2 only if the processor does.
            return unsafe { avx2::points(rows, self.wide, wanted) };
        }
        if self.isa.has_vectors() {
            return v128::points(rows, self.wide, wanted);
        }
        let mut set = PointSet::default();
        for (bits, row) in set.0.iter_mut().zip(rows) {
            if row.as_flattened().iter().fold(0, |all, both| all | both) & wanted != 0 {
                *bits =
                    (0..).zip(row.as_flattened()).map(|(x, both)| u32::from(both & wanted != 0) << x).sum();
            }
        }
        set
    }
}

mod v128 {
    use bytemuck::cast;
    use wide::{i8x16, i16x8};

    use super::{PointSet, Row, SPAN};

    #[inline(always)]
    pub fn summary(rows: &[Row], wide: bool) -> u16 {
        let mut all = i16x8::ZERO;
        for half in 0..=usize::from(wide) {
            for [upper, lower] in rows.as_chunks().0 {
                let [a, b, c, d]: [i16x8; 4] = cast([upper[half], lower[half]]);
                all |= (a | b) | (c | d);
            }
        }
        let [low, high]: [u64; 2] = cast(all);
        let mut bits = low | high;
        bits |= bits >> 32;
        (bits | bits >> 16) as u16
    }

    #[inline(always)]
    pub fn points(rows: &[Row], wide: bool, wanted: u16) -> PointSet {
        let mut set = PointSet::default();
        let lacking = |threats: i16x8| (threats & i16x8::splat(wanted as i16)).simd_eq(i16x8::ZERO);
        for half in 0..=usize::from(wide) {
            for (bits, row) in set.0.iter_mut().zip(rows) {
                let [left, right]: [i16x8; 2] = cast(row[half]);
                let packed = i8x16::from_i16x16_saturate(cast([lacking(left), lacking(right)]));
                *bits |= (!packed.to_bitmask() & 0xFFFF) << (SPAN * half);
            }
        }
        set
    }
}

#[cfg(target_arch = "x86_64")]
mod avx2 {
    use std::arch::x86_64::*;

    use bytemuck::cast;

    use super::{PointSet, Row, SPAN};

    #[inline]
    #[target_feature(enable = "avx2")]
    pub fn summary(rows: &[Row], wide: bool) -> u16 {
        let mut all = _mm256_setzero_si256();
        for half in 0..=usize::from(wide) {
            for [upper, lower] in rows.as_chunks().0 {
                all = _mm256_or_si256(all, _mm256_or_si256(cast(upper[half]), cast(lower[half])));
            }
        }
        let half = _mm_or_si128(_mm256_castsi256_si128(all), _mm256_extracti128_si256::<1>(all));
        let mut bits = _mm_cvtsi128_si64(_mm_or_si128(half, _mm_srli_si128::<8>(half))) as u64;
        bits |= bits >> 32;
        (bits | bits >> 16) as u16
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    pub fn points(rows: &[Row], wide: bool, wanted: u16) -> PointSet {
        let mut set = PointSet::default();
        let lacking = |span: [u16; SPAN]| {
            _mm256_cmpeq_epi16(
                _mm256_and_si256(cast(span), _mm256_set1_epi16(wanted as i16)),
                _mm256_setzero_si256(),
            )
        };
        for half in 0..=usize::from(wide) {
            for (bits, [upper, lower]) in set.0.as_chunks_mut::<2>().0.iter_mut().zip(rows.as_chunks().0) {
                // Packing interleaves the two rows.
                let packed = _mm256_packs_epi16(lacking(upper[half]), lacking(lower[half]));
                let both = !_mm256_movemask_epi8(_mm256_permute4x64_epi64::<0b11_01_10_00>(packed)) as u32;
                bits[0] |= (both & 0xFFFF) << (SPAN * half);
                bits[1] |= (both >> SPAN) << (SPAN * half);
            }
        }
        set
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand::Rng;

    #[test]
    fn vector_scans_equal_the_plain_ones() {
        let mut random = crate::engine::random(2, 0);
        for isa in [Isa::detect(), Isa::V128].repeat(500) {
            let size = Size::new(random.random_range(5..=22), random.random_range(5..=22)).unwrap();
            let mut fast = ThreatMap::new(size, isa);
            for _ in 0..random.random_range(0..8) {
                let point =
                    Point::at(random.random_range(0..size.width()), random.random_range(0..size.height()));
                fast.set(point, 1 << random.random_range(0..16));
            }
            let plain = ThreatMap { isa: Isa::PLAIN, ..fast.clone() };
            assert_eq!(fast.summary(), plain.summary());
            let kinds = Threats(random.random());
            for color in Color::BOTH {
                assert_eq!(fast.points(color, kinds), plain.points(color, kinds));
            }
        }
    }
}
