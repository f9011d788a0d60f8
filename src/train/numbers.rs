//! Arithmetic on short arrays, in forms that the compiler turns into vectors.

#[inline(always)]
pub fn add<const N: usize>(sum: &mut [f32; N], part: &[f32; N]) {
    const { assert!(N.is_multiple_of(8)) };
    for (sum, &part) in sum.as_chunks_mut::<8>().0.iter_mut().zip(part.as_chunks::<8>().0) {
        // Through copies, which tell the compiler that the two do not overlap.
        *sum = map(*sum, |at, number| number + part[at]);
    }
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
    for (at, number) in numbers.iter_mut().enumerate() {
        *number = change(at, *number);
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

/// A dot product in eight lanes, since the compiler may not reorder a plain sum.
#[inline(always)]
fn products<const N: usize>(one: &[f32; N], other: &[f32; N]) -> [f32; 8] {
    let mut lanes = map([0.0; 8], |at, _| one[at] * other[at]);
    for (one, other) in one.as_chunks::<8>().0.iter().zip(other.as_chunks::<8>().0).skip(1) {
        add(&mut lanes, &map(*one, |at, number| number * other[at]));
    }
    lanes
}

#[inline(always)]
fn total(lanes: &[f32; 8]) -> f32 {
    ((lanes[0] + lanes[4]) + (lanes[2] + lanes[6])) + ((lanes[1] + lanes[5]) + (lanes[3] + lanes[7]))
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
    for (&input, weights) in inputs.iter().zip(weights) {
        add(&mut sums, &scaled(weights, input));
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
    let mut lanes = [[0.0; 8]; I];
    for at in 0..I {
        add(&mut weight_gradients[at], &scaled(gradient, inputs[at]));
        lanes[at] = products(&weights[at], gradient);
    }
    map([0.0; I], |at, _| total(&lanes[at]))
}
