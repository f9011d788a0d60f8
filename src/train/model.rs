//! The network in floating point: how it starts, and how it becomes integers and back.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use rand::Rng;

use super::rows::{Catalogue, Parts};
use super::samples::merged_offset;
use crate::engine::random;
use crate::renju::eval::weights::{self, *};
use crate::renju::eval::{BIT, Network};

/// The twin of [`weights::Head`]. Weights are stored by input, then by output.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Head {
    pub core: Core,
    pub outlook: Outlook,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Outlook {
    pub fact_weights: [[f32; HIDDEN]; FACTS],
    pub hidden_weights: [[f32; HIDDEN]; INPUTS],
    pub hidden_biases: [f32; HIDDEN],
    pub draw: [f32; HIDDEN],
    pub doubt: [f32; HIDDEN],
    pub steering: [[f32; 2 * POLICY_CHANNELS]; HIDDEN],
    pub region_steering: [[f32; POLICY_CHANNELS]; REGION_OUTPUTS],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Core {
    pub region_weights: [[[f32; REGION_OUTPUTS]; VALUE_CHANNELS]; KINDS],
    pub region_biases: [[f32; REGION_OUTPUTS]; KINDS],
    pub hidden_weights: [[f32; HIDDEN]; JOINED],
    pub hidden_biases: [f32; HIDDEN],
    pub output: [f32; HIDDEN],
    pub policy: [[f32; POLICY_CHANNELS]; CONTEXTS],
    pub offsets: [[[f32; OFFSETS]; 2]; CONTEXTS],
}

/// All parameters; also their gradients, and the optimiser's averages.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Model {
    pub parts: Parts,
    pub heads: [[Head; 2]; FAMILIES],
}

pub(super) const LAYER_ONE: f32 = weights::LAYER_ONE as f32;
/// Training counts policy scores in natural logarithms, and the engine in bits.
const POLICY_ONE: f32 = LAYER_ONE * std::f32::consts::LOG2_E;
const OFFSET_ONE: f32 = BIT as f32 * std::f32::consts::LOG2_E;

/// A network that knows only that longer lines are more urgent: where learning begins.
pub(crate) fn untrained_network() -> Arc<Network> {
    Model::untrained(0).export(&Catalogue::new())
}

impl Model {
    pub fn numbers(&mut self) -> &mut [f32] {
        bytemuck::cast_slice_mut(std::slice::from_mut(self))
    }

    pub fn untrained(seed: u64) -> Box<Self> {
        /// How pressing each shape is, in the order of `Shape`.
        const URGENCY: [f32; 16] =
            [0.0, 0.0, 0.02, 0.06, 0.25, 0.3, 0.3, 0.55, 0.6, 0.45, 1.2, 0.0, 0.0, 2.0, 0.0, 0.0];
        let (mut model, mut random) = (bytemuck::zeroed_box::<Self>(), random(seed, 0));
        let mut scatter =
            |numbers: &mut [f32], range: f32| numbers.fill_with(|| random.random_range(-range..range));
        scatter(model.parts.shapes.as_flattened_mut(), 0.12);
        for (at, row) in model.parts.shapes.iter_mut().enumerate() {
            let (black, white) = (URGENCY[at % 16], URGENCY[at / 16 % 16]);
            row[VALUE_CHANNELS] = black + 0.7 * white;
            row[VALUE_CHANNELS + POLICY_CHANNELS] = white + 0.7 * black;
        }
        for Head { core: head, .. } in model.heads.as_flattened_mut() {
            scatter(head.region_weights.as_flattened_mut().as_flattened_mut(), 0.3);
            scatter(head.hidden_weights.as_flattened_mut(), 0.15);
            scatter(&mut head.output, 0.1);
            let signs = std::array::from_fn(|at| [0.5, -0.5][at % 2]);
            head.policy = [signs; CONTEXTS];
            head.policy.iter_mut().for_each(|weights| weights[0] = 5.0);
        }
        model.wake_outlooks();
        model
    }

    /// A hidden layer of zeros could never learn, so it starts as a copy of the core's. No output changes.
    pub fn wake_outlooks(&mut self) {
        for Head { core, outlook } in self.heads.as_flattened_mut() {
            if outlook.hidden_weights.as_flattened().iter().all(|&weight| weight == 0.0) {
                outlook.hidden_weights[..JOINED].copy_from_slice(&core.hidden_weights);
                outlook.hidden_biases = core.hidden_biases;
            }
        }
    }

    pub fn export(&mut self, catalogue: &Catalogue) -> Arc<Network> {
        let mut weights: Box<Weights> = bytemuck::zeroed_box();
        catalogue.export(&self.parts, &mut weights);
        for (head, stored) in self.heads.as_flattened_mut().iter_mut().zip(weights.heads.as_flattened_mut()) {
            head.pair_with(stored, |real, stored, one| *stored = (*real * one).round() as i16);
        }
        Network::new(weights)
    }

    pub fn import(network: &Network, catalogue: &Catalogue) -> Box<Self> {
        let mut model = bytemuck::zeroed_box::<Self>();
        catalogue.import(network.weights(), &mut model.parts);
        for (head, stored) in
            model.heads.as_flattened_mut().iter_mut().zip(network.weights().heads.as_flattened())
        {
            head.pair_with(&mut stored.clone(), |real, stored, one| *real = f32::from(*stored) / one);
        }
        model.wake_outlooks();
        model
    }
}

impl Head {
    /// Gives `visit` each parameter, its stored twin, and the integer that stands for 1.
    fn pair_with(&mut self, stored: &mut weights::Head, mut visit: impl FnMut(&mut f32, &mut i16, f32)) {
        let (Self { core, outlook }, weights::Head { core: stored_core, outlook: stored }) = (self, stored);
        for (real, stored) in core.region_weights.iter_mut().zip(&mut stored_core.region_weights) {
            pair_layer(real, stored, |_| LAYER_ONE, &mut visit);
        }
        pair_layer(&mut core.hidden_weights, &mut stored_core.hidden_weights, |_| LAYER_ONE, &mut visit);
        pair_layer(&mut outlook.fact_weights, &mut stored.fact_weights, |_| LAYER_ONE, &mut visit);
        pair_layer(&mut outlook.hidden_weights, &mut stored.hidden_weights, |_| LAYER_ONE, &mut visit);
        pair_layer(&mut outlook.region_steering, &mut stored.region_steering, |_| LAYER_ONE, &mut visit);
        let one = |output| if output < POLICY_CHANNELS { LAYER_ONE } else { POLICY_ONE };
        pair_layer(&mut outlook.steering, &mut stored.steering, one, &mut visit);
        let lists = [
            (core.region_biases.as_flattened_mut(), stored_core.region_biases.as_flattened_mut(), LAYER_ONE),
            (&mut core.hidden_biases, &mut stored_core.hidden_biases, LAYER_ONE),
            (&mut core.output, &mut stored_core.output, LAYER_ONE),
            (core.policy.as_flattened_mut(), stored_core.policy.as_flattened_mut(), POLICY_ONE),
            (&mut outlook.hidden_biases, &mut stored.hidden_biases, LAYER_ONE),
            (&mut outlook.draw, &mut stored.draw, LAYER_ONE),
            (&mut outlook.doubt, &mut stored.doubt, LAYER_ONE),
        ];
        for (real, stored, one) in lists {
            real.iter_mut().zip(stored).for_each(|(real, stored)| visit(real, stored, one));
        }
        for (real, stored) in
            core.offsets.as_flattened_mut().iter_mut().zip(stored_core.offsets.as_flattened_mut())
        {
            stored
                .iter_mut()
                .enumerate()
                .for_each(|(at, stored)| visit(&mut real[merged_offset(at)], stored, OFFSET_ONE));
        }
    }
}

fn pair_layer<const N: usize>(
    real: &mut [[f32; N]],
    stored: &mut [[[i16; 2]; N]],
    one_of_output: impl Fn(usize) -> f32,
    visit: &mut impl FnMut(&mut f32, &mut i16, f32),
) {
    for (input, weights) in real.iter_mut().enumerate() {
        for (output, (real, pair)) in weights.iter_mut().zip(&mut stored[input / 2]).enumerate() {
            visit(real, &mut pair[input % 2], one_of_output(output));
        }
    }
}
