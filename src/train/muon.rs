//! Moves the weights of the hidden layers by Muon: along their orthogonalised momentum.
//!
//! The layers' inputs are all positive, so a plain step mostly shifts every unit at once, and many
//! units die. Each step is therefore taken as if the inputs were centred on their means.

use bytemuck::{Pod, Zeroable};

use super::numbers::{add, forward, scaled};
use crate::renju::eval::weights::{FloatHead as Head, *};

const MOMENTUM: f32 = 0.95;
const DECAY: f32 = 0.02;

/// The inputs of one head's layers, added up over the samples of a batch.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct InputSums {
    pub samples: f32,
    pub pooled: [[f32; VALUE_CHANNELS]; KINDS],
    pub inputs: [f32; INPUTS],
    pub hidden: [f32; HIDDEN],
}

/// `matrix` with all its singular values near 1, by five Newton-Schulz steps.
#[inline(always)]
fn orthogonalised<const I: usize, const O: usize>(matrix: &[[f32; O]; I]) -> [[f32; O]; I] {
    let norm = matrix.as_flattened().iter().map(|number| number * number).sum::<f32>().sqrt();
    let mut rows = matrix.map(|row| scaled(&row, 1.0 / (norm + 1e-6)));
    for _ in 0..5 {
        let (mut square, mut factor) = ([[0.0; O]; O], [[0.0; O]; O]);
        for (at, sums) in square.iter_mut().enumerate() {
            *sums = forward(&std::array::from_fn(|row| rows[row][at]), &rows, &[0.0; O]);
        }
        for (factor, row) in factor.iter_mut().zip(&square) {
            *factor = forward(&scaled(row, 2.0315), &square, &scaled(row, -4.775));
        }
        for row in &mut rows {
            *row = forward(row, &factor, &scaled(row, 3.4445));
        }
    }
    rows
}

/// A layer's weights, or their gradients or momenta, and its biases.
type Layer<'a, const I: usize, const O: usize> = (&'a mut [[f32; O]; I], &'a mut [f32; O]);

#[inline(always)]
fn step_layer<const I: usize, const O: usize>(
    [(weights, biases), (gradients, bias_gradients), (momenta, _)]: [Layer<I, O>; 3],
    means: &[f32; I],
    rate: f32,
) {
    for ((gradients, momenta), mean) in gradients.iter_mut().zip(momenta).zip(means) {
        add(gradients, &scaled(bias_gradients, -mean));
        for (gradient, momentum) in gradients.iter_mut().zip(momenta) {
            *momentum += (1.0 - MOMENTUM) * (*gradient - *momentum);
            // A momentum that decays below this would become denormal, and very slow.
            *momentum = if momentum.abs() < 1e-12 { 0.0 } else { *momentum };
            *gradient += MOMENTUM * (*momentum - *gradient);
        }
    }
    for ((weights, mut step), mean) in weights.iter_mut().zip(orthogonalised(gradients)).zip(means) {
        add(&mut step, &scaled(weights, DECAY));
        add(weights, &scaled(&step, -rate));
        add(biases, &scaled(&step, rate * mean));
    }
    gradients.as_flattened_mut().fill(0.0);
}

/// Takes a step for a head, given its gradients and momenta, and clears the gradients that it used.
#[inline(always)]
pub(super) fn step(mut heads: [&mut Head; 3], sums: &InputSums, rate: f32) {
    if sums.samples == 0.0 {
        return;
    }
    for kind in 0..KINDS {
        let regions = REGION_KINDS.iter().filter(|&&other| other == kind).count() as f32;
        let layers =
            heads.each_mut().map(|head| (&mut head.region_weights[kind], &mut head.region_biases[kind]));
        step_layer(layers, &scaled(&sums.pooled[kind], 1.0 / (regions * sums.samples)), rate);
    }
    let means = scaled(&sums.inputs, 1.0 / sums.samples);
    step_layer(
        heads.each_mut().map(|head| (&mut head.hidden_weights, &mut head.hidden_biases)),
        &means,
        rate,
    );
    step_layer(
        heads.each_mut().map(|head| (&mut head.outlook_weights, &mut head.outlook_biases)),
        &means,
        rate,
    );
    let means = scaled(&sums.hidden, 1.0 / sums.samples);
    step_layer(
        heads.each_mut().map(|head| (&mut head.second_weights, &mut head.second_biases)),
        &means,
        rate,
    );
}

#[cfg(test)]
mod tests {
    use rand::Rng;

    use super::*;
    use crate::engine::random;

    fn matrix() -> [[f32; 8]; 24] {
        let mut random = random(1, 0);
        [(); 24]
            .map(|()| std::array::from_fn(|column| random.random_range(-1.0..1.0) * (1 + 3 * column) as f32))
    }

    #[test]
    fn columns_of_any_length_come_out_nearly_orthonormal() {
        let rows = orthogonalised(&matrix());
        let columns: [[f32; 24]; 8] = std::array::from_fn(|column| rows.map(|row| row[column]));
        let dot = |one: &[f32; 24], other: &[f32; 24]| one.iter().zip(other).map(|(a, b)| a * b).sum::<f32>();
        for (at, one) in columns.iter().enumerate() {
            assert!((0.4..1.4).contains(&dot(one, one)));
            assert!(columns[..at].iter().all(|other| dot(one, other).abs() < 0.3));
        }
        assert_eq!(orthogonalised(&[[0.0; 8]; 24]), [[0.0; 8]; 24]);
    }

    #[test]
    fn a_step_leaves_the_outputs_for_the_mean_input_as_they_were() {
        let (mut weights, mut gradients, mut momenta) = (matrix(), matrix(), [[0.0; 8]; 24]);
        let (mut biases, means) = ([0.0; 8], std::array::from_fn(|at| at as f32 / 8.0));
        let before = forward(&means, &weights, &biases);
        let layers =
            [(&mut weights, &mut biases), (&mut gradients, &mut [1.0; 8]), (&mut momenta, &mut [0.0; 8])];
        step_layer(layers, &means, 0.5);
        let after = forward(&means, &weights, &biases);
        assert!(
            weights != matrix() && before.iter().zip(after).all(|(one, other)| (one - other).abs() < 1e-3)
        );
    }
}
