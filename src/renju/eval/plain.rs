//! The network's arithmetic in portable code. It defines what the vector kernels must compute.

use super::features::offset;
use super::kernels::{BATCH, Kernels, Listener};
use super::weights::*;
use crate::renju::{Direction, Point};

pub(super) struct Plain;

fn sum<const N: usize, const ROWS: usize>(rows: [&[i16; N]; ROWS]) -> [i16; N] {
    std::array::from_fn(|at| rows.iter().fold(0_i16, |sum, row| sum.wrapping_add(row[at])))
}

fn dot(inputs: &[i16], weights: &[i16]) -> i32 {
    inputs
        .iter()
        .zip(weights)
        .fold(0, |sum, (&input, &weight)| sum.wrapping_add(i32::from(input) * i32::from(weight)))
}

fn show(signals: &mut Signals, sums: &[i16; VALUE_CHANNELS]) {
    for (signal, &sum) in bytemuck::bytes_of_mut(signals).iter_mut().zip(sums) {
        *signal = (sum.clamp(0, VALUE_CLIP) >> SIGNAL_SHIFT).min(LARGEST_SIGNAL) as u8;
    }
}

fn policy_sum(Listener { rows, gates, surroundings }: Listener) -> [i16; POLICY_CHANNELS] {
    let mut gated = [0_i16; POLICY_CHANNELS];
    for (direction, gates) in Direction::ALL.into_iter().zip(gates) {
        let mut heard = [0; SIGNALS];
        for signals in (1..=EARSHOT).flat_map(|steps| surroundings.at(direction, steps)) {
            heard.iter_mut().zip(bytemuck::bytes_of(signals)).for_each(|(sum, &one)| *sum += i16::from(one));
        }
        for (at, &gate) in bytemuck::cast_slice::<_, i8>(&gates.bytes).iter().enumerate() {
            gated[at / 2] = gated[at / 2].wrapping_add(i16::from(gate) * heard[at % SIGNALS]);
        }
    }
    sum([&sum(rows.map(|row| &row.0)), &gated.map(|sum| sum >> GATE_SHIFT)])
}

impl Kernels for Plain {
    fn add_point(&self, pool: &mut ValueRow, signals: &mut Signals, rows: [&ValueRow; 4]) {
        let sums = sum(rows.map(|row| &row.0));
        pool.0.iter_mut().zip(sums).for_each(|(pooled, sum)| *pooled += sum.clamp(0, VALUE_CLIP));
        show(signals, &sums);
    }

    fn remove_point(&self, pool: &mut ValueRow, rows: [&ValueRow; 4]) {
        let sums = sum(rows.map(|row| &row.0));
        pool.0.iter_mut().zip(sums).for_each(|(pooled, sum)| *pooled -= sum.clamp(0, VALUE_CLIP));
    }

    fn swap_row(&self, pool: &mut ValueRow, signals: &mut Signals, rows: [&ValueRow; 4], added: &ValueRow) {
        self.remove_point(pool, rows);
        let [_, b, c, d] = rows;
        self.add_point(pool, signals, [added, b, c, d]);
    }

    fn front<'a>(
        &self,
        points: impl Iterator<Item = Point>,
        listener: impl Fn(Point) -> Listener<'a>,
    ) -> PolicyRow {
        let mut front = [0_i16; POLICY_CHANNELS];
        for point in points {
            for (total, sum) in front.iter_mut().zip(policy_sum(listener(point))) {
                *total = total.saturating_add(sum.clamp(0, POLICY_CLIP));
            }
        }
        PolicyRow(front)
    }

    fn layers<const B: usize, const I: usize, const N: usize>(
        &self,
        inputs: [&[i16; I]; B],
        weights: &[[i16; N]; I],
        biases: &[i16; N],
        [floor, ceiling]: [i16; 2],
    ) -> [[i16; N]; B] {
        inputs.map(|inputs| {
            let mut sums = [0_i32; N];
            for (pair, weights) in inputs.chunks_exact(2).zip(weights.as_chunks::<2>().0) {
                for (sum, weights) in sums.iter_mut().zip(weights.as_flattened().as_chunks::<2>().0) {
                    *sum = sum.wrapping_add(dot(pair, weights));
                }
            }
            std::array::from_fn(|at| {
                let narrow = (sums[at] >> LAYER_SHIFT).clamp(i16::MIN.into(), i16::MAX.into()) as i16;
                narrow.saturating_add(biases[at]).clamp(floor, ceiling)
            })
        })
    }

    fn dot<const N: usize>(&self, inputs: &[i16; N], weights: &[i16; N]) -> i32 {
        dot(inputs, weights)
    }

    fn policy<'a>(
        &self,
        listener: impl Fn(usize) -> (Listener<'a>, &'a PolicyRow),
        weights: &[i16; POLICY_CHANNELS],
    ) -> [i32; BATCH] {
        std::array::from_fn(|at| {
            let (listener, shift) = listener(at);
            dot(&sum([&policy_sum(listener), &shift.0]).map(|sum| sum.clamp(0, POLICY_CLIP)), weights)
        })
    }

    #[inline(always)]
    fn nearness(
        &self,
        points: &[Point; BATCH],
        recent: [Option<Point>; 2],
        terms: &[[i16; OFFSETS]; 2],
    ) -> [i32; BATCH] {
        // A loop, since the 128-bit kernels use this too, and `map` is not inlined.
        let mut sums = [0; BATCH];
        for (sum, &point) in sums.iter_mut().zip(points) {
            *sum =
                i32::from(terms[0][offset(point, recent[0])]) + i32::from(terms[1][offset(point, recent[1])]);
        }
        sums
    }
}
