//! Arithmetic on short arrays, in forms that the compiler turns into vectors.
#![allow(clippy::needless_range_loop, reason = "iterators may not be inlined, and then miss the vectors")]

/// The partial sums of a dot product. They are as many on every processor, which keeps the results the same.
const LANES: usize = 16;

#[inline(always)]
pub fn add<const N: usize>(sum: &mut [f32; N], part: &[f32; N]) {
    // Through copies, which tell the compiler that the two do not overlap.
    let (mut total, part) = (*sum, *part);
    for at in 0..N {
        total[at] += part[at];
    }
    *sum = total;
}

/// `N` of `numbers`, from the `first` on.
#[inline(always)]
pub fn part<const N: usize>(numbers: &[f32], first: usize) -> &[f32; N] {
    numbers[first..].first_chunk().expect("the caller knows the length")
}

#[inline(always)]
pub fn part_mut<const N: usize>(numbers: &mut [f32], first: usize) -> &mut [f32; N] {
    numbers[first..].first_chunk_mut().expect("the caller knows the length")
}

#[inline(always)]
pub fn map<const N: usize>(mut numbers: [f32; N], change: impl Fn(usize, f32) -> f32) -> [f32; N] {
    for at in 0..N {
        numbers[at] = change(at, numbers[at]);
    }
    numbers
}

#[inline(always)]
pub fn scaled<const N: usize>(numbers: &[f32; N], factor: f32) -> [f32; N] {
    map(*numbers, |_, number| number * factor)
}

#[inline(always)]
pub fn clipped<const N: usize>(numbers: &[f32; N], ceiling: f32) -> [f32; N] {
    map(*numbers, |_, number| {
        // Unlike `clamp`, these compile to single instructions.
        let positive = if number > 0.0 { number } else { 0.0 };
        if positive < ceiling { positive } else { ceiling }
    })
}

/// `gradient` where clipping `sums` to `ceiling` changed nothing.
#[inline(always)]
pub fn through_clip<const N: usize>(gradient: &[f32; N], sums: &[f32; N], ceiling: f32) -> [f32; N] {
    map(*gradient, |at, number| {
        // As a mask: a choice would become a masked store, which is slow to read back.
        let passes = (sums[at] > 0.0) & (sums[at] < ceiling);
        f32::from_bits(number.to_bits() & u32::from(passes).wrapping_neg())
    })
}

/// A dot product in lanes, since the compiler may not reorder a plain sum.
#[inline(always)]
fn products<const N: usize>(one: &[f32; N], other: &[f32; N]) -> [f32; LANES] {
    const { assert!(N.is_multiple_of(LANES)) };
    let products = map(*one, |at, number| number * other[at]);
    let mut lanes = *part(&products, 0);
    for chunk in 1..N / LANES {
        add(&mut lanes, part(&products, chunk * LANES));
    }
    lanes
}

#[inline(always)]
fn total(lanes: &[f32; LANES]) -> f32 {
    let half = map([0.0; 8], |at, _| lanes[at] + lanes[at + 8]);
    let quarter = map([0.0; 4], |at, _| half[at] + half[at + 4]);
    (quarter[0] + quarter[2]) + (quarter[1] + quarter[3])
}

#[inline(always)]
pub fn dot<const N: usize>(one: &[f32; N], other: &[f32; N]) -> f32 {
    total(&products(one, other))
}

#[inline(always)]
pub fn forward<const I: usize, const O: usize>(
    inputs: &[f32; I],
    weights: &[[f32; O]; I],
    biases: &[f32; O],
) -> [f32; O] {
    let mut sums = *biases;
    for at in 0..I {
        add(&mut sums, &scaled(&weights[at], inputs[at]));
    }
    sums
}

/// Adds the gradients of a layer's weights, and returns those of its inputs.
#[inline(always)]
pub fn backward<const I: usize, const O: usize>(
    inputs: &[f32; I],
    weights: &[[f32; O]; I],
    gradient: &[f32; O],
    weight_gradients: &mut [[f32; O]; I],
) -> [f32; I] {
    let (mut back, gradient) = ([0.0; I], &{ *gradient });
    for at in 0..I {
        // Keeps the compiler from making vectors across the inputs, which it would have to gather.
        std::hint::black_box(());
        add(&mut weight_gradients[at], &scaled(gradient, inputs[at]));
        back[at] = dot(&weights[at], gradient);
    }
    back
}
