//! The layers that follow the pooled rows, on any kernels.

use bytemuck::Zeroable;

use super::kernels::Kernels;
use super::weights::*;

const CLIPPED: [i16; 2] = [0, LAYER_CLIP];
const LINEAR: [i16; 2] = [i16::MIN, i16::MAX];

/// What the hidden layers read of one position.
#[derive(Clone, Copy, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Overview {
    regions: [[i16; REGION_OUTPUTS]; REGIONS],
    inputs: [i16; INPUTS],
}

/// How a position bends the policy.
pub(super) struct Steering {
    /// By region: a fifth row for each of its points.
    pub shifts: [PolicyRow; REGIONS],
    pub weights: [i16; POLICY_CHANNELS],
}

/// The part before the facts, and that of the facts.
#[inline(always)]
fn split<T>(by_input: &[T; INPUTS]) -> (&[T; FACTS_START], &[T; FACTS]) {
    by_input.first_chunk().zip(by_input.last_chunk()).expect("the inputs hold both parts")
}

impl Overview {
    #[inline(always)]
    pub fn fill(
        &mut self,
        kernels: &impl Kernels,
        pooled: &Pooled,
        front: &PolicyRow,
        facts: [i16; FACTS],
        head: &Head,
    ) {
        let (mut kinds, mut whole) = ([[0; REGION_OUTPUTS]; KINDS], [0_i16; VALUE_CHANNELS]);
        kinds[0] = self.fill_regions(kernels, pooled, [0, 2, 6, 8], head);
        kinds[1] = self.fill_regions(kernels, pooled, [1, 3, 5, 7], head);
        kinds[2] = self.fill_regions(kernels, pooled, [4], head);
        for pool in pooled {
            for (sum, channel) in whole.iter_mut().zip(&pool.0) {
                *sum = sum.saturating_add(channel >> 1);
            }
        }
        self.inputs[..WHOLE].copy_from_slice(kinds.as_flattened());
        self.inputs[WHOLE..FRONT].copy_from_slice(&whole);
        self.inputs[FRONT..FACTS_START].copy_from_slice(&front.0);
        self.inputs[FACTS_START..].copy_from_slice(&facts);
    }

    /// Works out `regions`, which are all those of one kind, and adds up their outputs.
    #[inline(always)]
    fn fill_regions<const B: usize>(
        &mut self,
        kernels: &impl Kernels,
        pooled: &Pooled,
        regions: [usize; B],
        head: &Head,
    ) -> [i16; REGION_OUTPUTS] {
        let (kind, mut sums) = (REGION_KINDS[regions[0]], [0; REGION_OUTPUTS]);
        debug_assert!((0..REGIONS).filter(|&region| REGION_KINDS[region] == kind).eq(regions));
        let pools = regions.map(|region| &pooled[region].0);
        let outputs = kernels.layers(pools, &head.region_weights[kind], &head.region_biases[kind], CLIPPED);
        for (&region, outputs) in regions.iter().zip(&outputs) {
            self.regions[region] = *outputs;
            for (sum, output) in sums.iter_mut().zip(outputs) {
                *sum += output;
            }
        }
        sums
    }

    /// The log-odds of the expected result, with twice `LAYER_SHIFT` fraction bits.
    #[inline(always)]
    pub fn value(&self, kernels: &impl Kernels, head: &Head) -> i32 {
        // The facts' part is rounded on its own, as the networks of version 2 need.
        let ((pools, facts), (pool_weights, fact_weights)) =
            (split(&self.inputs), split(&head.hidden_weights));
        let mut hidden = kernels.layer(pools, pool_weights, &[0; HIDDEN], LINEAR);
        let facts = kernels.layer(facts, fact_weights, &head.hidden_biases, LINEAR);
        for (sum, &fact) in hidden.iter_mut().zip(&facts) {
            *sum = sum.saturating_add(fact).clamp(0, LAYER_CLIP);
        }
        let second = kernels.layer(&hidden, &head.second_weights, &head.second_biases, CLIPPED);
        kernels.dot(&hidden, &head.output).wrapping_add(kernels.dot(&second, &head.second_output))
    }

    /// The hidden layer of all outputs but the value.
    #[inline(always)]
    pub fn outlook(&self, kernels: &impl Kernels, head: &Head) -> [i16; OUTLOOK_HIDDEN] {
        kernels.layer(&self.inputs, &head.outlook_weights, &head.outlook_biases, CLIPPED)
    }

    #[inline(always)]
    pub fn steering(
        &self,
        kernels: &impl Kernels,
        hidden: &[i16; OUTLOOK_HIDDEN],
        head: &Head,
        context: usize,
    ) -> Steering {
        let shift = kernels.layer(hidden, &head.steering_shifts, &[0; POLICY_CHANNELS], LINEAR);
        let weights = kernels.layer(hidden, &head.steering_weights, &head.policy[context], LINEAR);
        let mut shifts: [PolicyRow; REGIONS] =
            bytemuck::cast(kernels.layers(self.regions.each_ref(), &head.region_steering, &shift, LINEAR));
        // In a loop of its own, which the compiler turns into whole vectors.
        for shift in bytemuck::cast_slice_mut::<_, i16>(&mut shifts) {
            *shift >>= (LAYER_ONE / ROW_ONE).ilog2();
        }
        Steering { shifts, weights }
    }
}
