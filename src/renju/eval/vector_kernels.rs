//! The kernels on vectors of any width, equal bit for bit to the plain ones.
//!
//! All of this must be inlined into `Isa::run`, or the vector operations become calls. So it uses
//! plain loops, and no closure or iterator adapter that holds a vector operation.

use bytemuck::{Pod, Zeroable};

use super::kernels::{BATCH, Kernels, Listener};
use super::simd::Simd;
use super::weights::*;
use crate::renju::{Direction, Point};

/// The vectors of outputs in one pass over a layer's inputs. Each needs two accumulators, and
/// eight of those leave enough registers for the rest.
const PASS: usize = 4;
/// The compiler would unroll a layer of up to so many inputs.
const SHORT_LAYER: usize = 32;

#[inline(always)]
fn sum<S: Simd, R: Pod>(simd: S, [a, b, c, d]: [&R; 4], at: usize) -> S::I16 {
    simd.add(
        simd.add(simd.load_row(a, at), simd.load_row(b, at)),
        simd.add(simd.load_row(c, at), simd.load_row(d, at)),
    )
}

/// Room for a policy row in the narrowest vectors. Wider ones leave the end unused.
type PolicyVectors<S> = [<S as Simd>::I16; POLICY_CHANNELS / 8];

/// If the vectors `2 * at` and the next of a point's value `sums` are signals, writes those.
#[inline(always)]
fn show<S: Simd>(simd: S, signals: &mut Signals, at: usize, sums: [S::I16; 2]) {
    if at * S::LANES < signals.0.len() {
        // Packing clips the sums. The mask removes the bits that the shift brings from the other byte.
        let shifted = simd.shift_down::<SIGNAL_SHIFT>(simd.pack_bytes(sums));
        let masked = simd.and(shifted, simd.splat(LARGEST_SIGNAL * 0x0101));
        simd.narrow().store(&mut signals.0, at, simd.first_lanes(masked));
    }
}

/// Adds what a point hears on one line, through that line's gates, to `gated`.
#[inline(always)]
fn listen<S: Simd>(simd: S, listener: &Listener, direction: Direction, gated: &mut PolicyVectors<S>) {
    let (narrow, parts) = (simd.narrow(), SIGNALS / 2 / S::Narrow::LANES);
    for part in 0..parts {
        // No byte overflows, so two can be added as one lane.
        let mut heard = Zeroable::zeroed();
        for steps in 1..EARSHOT + 1 {
            let [before, after] = listener.surroundings.at(direction, steps);
            heard =
                narrow.add(heard, narrow.add(narrow.load_row(before, part), narrow.load_row(after, part)));
        }
        let heard = simd.repeated(heard);
        for round in 0..POLICY_CHANNELS / S::LANES / parts {
            let at = round * parts + part;
            gated[at] = simd.add(gated[at], simd.gate(heard, listener.gates[direction as usize], at));
        }
    }
}

#[inline(always)]
fn policy_sum<S: Simd>(simd: S, listener: &Listener) -> PolicyVectors<S> {
    let mut sums = [S::I16::zeroed(); POLICY_CHANNELS / 8];
    // Written out, so that every signal lies at a constant offset.
    listen(simd, listener, Direction::Row, &mut sums);
    listen(simd, listener, Direction::Column, &mut sums);
    listen(simd, listener, Direction::Falling, &mut sums);
    listen(simd, listener, Direction::Rising, &mut sums);
    for (at, gated) in sums[..POLICY_CHANNELS / S::LANES].iter_mut().enumerate() {
        *gated = simd.add(sum(simd, listener.rows, at), simd.shift_down::<GATE_SHIFT>(*gated));
    }
    sums
}

/// Works out so many `VECTORS` of all the `outputs` of a layer from the `first` on, without the biases.
/// Where they span several inputs, those share the loads of the weights.
#[inline(always)]
fn layer_pass<S: Simd, const VECTORS: usize, const B: usize, const I: usize, const N: usize>(
    simd: S,
    inputs: [&[i16; I]; B],
    weights: &[[i16; N]; I],
    first: usize,
    outputs: &mut [[i16; N]; B],
) {
    let (mut sums, per_input) = ([[S::I32::zeroed(); 2]; VECTORS], 2 * N / S::LANES);
    // With the length hidden, a short layer stays a loop. Unrolled, its weights are copied to the stack.
    let rows = weights.as_chunks::<2>().0;
    let rows = if I <= SHORT_LAYER { std::hint::black_box(rows) } else { rows };
    // Split like this, the offsets are constants even where the passes stay a loop.
    let (inputs, start) = (&inputs[2 * first / per_input..], 2 * first % per_input);
    for (row, weights) in (0..I / 2).zip(rows) {
        for (at, sum) in (start..).zip(sums.as_flattened_mut()) {
            let pair = simd.splat_pair(inputs[at / per_input].as_chunks().0[row]);
            *sum = simd.madd(*sum, pair, simd.load(weights.as_flattened(), at % per_input));
        }
    }
    for (at, &sums) in sums.iter().enumerate() {
        simd.store(outputs.as_flattened_mut(), first + at, simd.pack(sums));
    }
}

/// A layer's outputs without the biases. They must fill whole vectors.
#[inline(always)]
fn products<S: Simd, const B: usize, const I: usize, const N: usize>(
    simd: S,
    inputs: [&[i16; I]; B],
    weights: &[[i16; N]; I],
    outputs: &mut [[i16; N]; B],
) {
    let vectors = B * N / S::LANES;
    for pass in 0..vectors / PASS {
        layer_pass::<S, PASS, B, I, N>(simd, inputs, weights, pass * PASS, outputs);
    }
    match vectors % PASS {
        1 => layer_pass::<S, 1, B, I, N>(simd, inputs, weights, vectors - 1, outputs),
        2 => layer_pass::<S, 2, B, I, N>(simd, inputs, weights, vectors - 2, outputs),
        3 => layer_pass::<S, 3, B, I, N>(simd, inputs, weights, vectors - 3, outputs),
        _ => {}
    }
}

impl<S: Simd> Kernels for S {
    #[inline(always)]
    fn add_point(&self, pool: &mut ValueRow, signals: &mut Signals, rows: [&ValueRow; 4]) {
        let mut previous = S::I16::zeroed();
        for at in 0..VALUE_CHANNELS / S::LANES {
            let point = sum(*self, rows, at);
            let pooled = self.add(self.load_row(pool, at), self.clamp(point, [0, VALUE_CLIP]));
            self.store(&mut pool.0, at, pooled);
            if at % 2 == 1 {
                show(*self, signals, at / 2, [previous, point]);
            }
            previous = point;
        }
    }

    #[inline(always)]
    fn remove_point(&self, pool: &mut ValueRow, rows: [&ValueRow; 4]) {
        for at in 0..VALUE_CHANNELS / S::LANES {
            let point = self.clamp(sum(*self, rows, at), [0, VALUE_CLIP]);
            let pooled = self.sub(self.load_row(pool, at), point);
            self.store(&mut pool.0, at, pooled);
        }
    }

    #[inline(always)]
    fn swap_row(
        &self,
        pool: &mut ValueRow,
        signals: &mut Signals,
        [removed, b, c, d]: [&ValueRow; 4],
        added: &ValueRow,
    ) {
        let mut previous = S::I16::zeroed();
        for at in 0..VALUE_CHANNELS / S::LANES {
            let kept = self.add(self.add(self.load_row(b, at), self.load_row(c, at)), self.load_row(d, at));
            let before = self.add(kept, self.load_row(removed, at));
            let after = self.add(kept, self.load_row(added, at));
            let change = self.sub(self.clamp(after, [0, VALUE_CLIP]), self.clamp(before, [0, VALUE_CLIP]));
            let pooled = self.add(self.load_row(pool, at), change);
            self.store(&mut pool.0, at, pooled);
            if at % 2 == 1 {
                show(*self, signals, at / 2, [previous, after]);
            }
            previous = after;
        }
    }

    #[inline(always)]
    fn front<'a>(
        &self,
        points: impl Iterator<Item = Point>,
        listener: impl Fn(Point) -> Listener<'a>,
    ) -> PolicyRow {
        let mut totals = [S::I16::zeroed(); POLICY_CHANNELS / 8];
        for point in points {
            let sums = policy_sum(*self, &listener(point));
            for at in 0..POLICY_CHANNELS / S::LANES {
                totals[at] = self.saturating_add(totals[at], self.clamp(sums[at], [0, POLICY_CLIP]));
            }
        }
        let mut front = PolicyRow::zeroed();
        for (at, &total) in totals[..POLICY_CHANNELS / S::LANES].iter().enumerate() {
            self.store(&mut front.0, at, total);
        }
        front
    }

    #[inline(always)]
    fn layers<const B: usize, const I: usize, const N: usize>(
        &self,
        inputs: [&[i16; I]; B],
        weights: &[[i16; N]; I],
        biases: &[i16; N],
        bounds: [i16; 2],
    ) -> [[i16; N]; B] {
        let (narrow, mut outputs) = (self.narrow(), [[0; N]; B]);
        if (B * N).is_multiple_of(S::LANES) {
            products(*self, inputs, weights, &mut outputs);
        } else {
            products(narrow, inputs, weights, &mut outputs);
        }
        for outputs in &mut outputs {
            for at in 0..N / S::Narrow::LANES {
                let sum = narrow.saturating_add(narrow.load(outputs, at), narrow.load(biases, at));
                narrow.store(outputs, at, narrow.clamp(sum, bounds));
            }
        }
        outputs
    }

    #[inline(always)]
    fn dot<const N: usize>(&self, inputs: &[i16; N], weights: &[i16; N]) -> i32 {
        let (narrow, mut sums) = (self.narrow(), Zeroable::zeroed());
        for at in 0..N / S::Narrow::LANES {
            sums = narrow.madd(sums, narrow.load(inputs, at), narrow.load(weights, at));
        }
        narrow.total(sums)
    }

    #[inline(always)]
    fn policy<'a>(
        &self,
        listener: impl Fn(usize) -> (Listener<'a>, &'a PolicyRow),
        weights: &[i16; POLICY_CHANNELS],
    ) -> [i32; BATCH] {
        let mut products = [S::I32::zeroed(); BATCH];
        for (place, products) in products.iter_mut().enumerate() {
            let (listener, shift) = listener(place);
            let sums = policy_sum(*self, &listener);
            for (at, &sum) in sums[..POLICY_CHANNELS / S::LANES].iter().enumerate() {
                let clipped = self.clamp(self.add(sum, self.load_row(shift, at)), [0, POLICY_CLIP]);
                *products = self.madd(*products, clipped, self.load(weights, at));
            }
        }
        self.totals(products)
    }

    #[inline(always)]
    fn nearness(
        &self,
        points: &[Point; BATCH],
        recent: [Option<Point>; 2],
        terms: &[[i16; OFFSETS]; 2],
    ) -> [i32; BATCH] {
        self.narrow().look_up_offsets(points, recent, terms)
    }
}

#[cfg(test)]
mod tests {
    use rand::Rng;

    use super::*;
    use crate::engine::Isa;
    use crate::renju::eval::dispatch::with_kernels;

    fn check_layer<const B: usize, const N: usize>() {
        let mut random = crate::engine::random(N as u64, 0);
        let mut numbers = || random.random_range(-6000..6000_i16);
        let inputs: [[i16; 6]; B] = std::array::from_fn(|_| std::array::from_fn(|_| numbers()));
        let weights: [[i16; N]; 6] = std::array::from_fn(|_| std::array::from_fn(|_| numbers()));
        let outputs = |isa: Isa| with_kernels!(isa, kernels => kernels.layers(inputs.each_ref(), &weights, &weights[0], [-9000, i16::MAX]));
        Isa::all().for_each(|isa| assert_eq!(outputs(isa), outputs(Isa::PLAIN), "{isa:?}"));
    }

    /// Between them, these end in every kind of pass.
    #[test]
    fn layers_of_any_width_equal_the_plain_ones() {
        check_layer::<1, 16>();
        check_layer::<1, 48>();
        check_layer::<1, 96>();
        check_layer::<1, 128>();
        check_layer::<4, 16>();
        check_layer::<2, 48>();
        check_layer::<9, 32>();
    }
}
