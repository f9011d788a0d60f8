//! The layers that follow the pooled rows, on any kernels.

use bytemuck::{Pod, Zeroable};

use super::kernels::Kernels;
use super::weights::*;

const CLIPPED: [i16; 2] = [0, LAYER_CLIP];
const LINEAR: [i16; 2] = [i16::MIN, i16::MAX];

/// What the hidden layers read of one position.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(32))]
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

impl Overview {
    #[inline(always)]
    pub fn fill(&mut self, kernels: &impl Kernels, pooled: &Pooled, facts: [i16; FACTS], core: &Core) {
        let (mut kinds, mut whole) = ([[0; REGION_OUTPUTS]; KINDS], [0_i16; VALUE_CHANNELS]);
        for ((pool, kind), outputs) in pooled.iter().zip(REGION_KINDS).zip(&mut self.regions) {
            *outputs = kernels.layer(&pool.0, &core.region_weights[kind], &core.region_biases[kind], CLIPPED);
            kinds[kind].iter_mut().zip(*outputs).for_each(|(sum, output)| *sum += output);
            whole.iter_mut().zip(pool.0).for_each(|(sum, channel)| *sum = sum.saturating_add(channel >> 1));
        }
        self.inputs[..KINDS * REGION_OUTPUTS].copy_from_slice(kinds.as_flattened());
        self.inputs[KINDS * REGION_OUTPUTS..JOINED].copy_from_slice(&whole);
        self.inputs[JOINED..].copy_from_slice(&facts);
    }

    /// The log-odds of the expected result, with twice `LAYER_SHIFT` fraction bits.
    #[inline(always)]
    pub fn value(&self, kernels: &impl Kernels, Head { core, outlook }: &Head) -> i32 {
        // As the biases of the longer layer, the facts' weights would be copied to the stack.
        let mut hidden = kernels.layer(&self.inputs, &core.hidden_weights, &[0; HIDDEN], LINEAR);
        let facts = kernels.layer(&self.inputs[JOINED..], &outlook.fact_weights, &core.hidden_biases, LINEAR);
        for (sum, fact) in hidden.iter_mut().zip(facts) {
            *sum = sum.saturating_add(fact).clamp(0, LAYER_CLIP);
        }
        kernels.dot(&hidden, &core.output)
    }

    /// The second hidden layer.
    #[inline(always)]
    pub fn outlook(&self, kernels: &impl Kernels, outlook: &Outlook) -> [i16; HIDDEN] {
        kernels.layer(&self.inputs, &outlook.hidden_weights, &outlook.hidden_biases, CLIPPED)
    }

    #[inline(always)]
    pub fn steering(
        &self,
        kernels: &impl Kernels,
        hidden: &[i16; HIDDEN],
        head: &Head,
        context: usize,
    ) -> Steering {
        let biases: [i16; 2 * POLICY_CHANNELS] =
            bytemuck::cast([[0; POLICY_CHANNELS], head.core.policy[context]]);
        let [shift, weights]: [[i16; POLICY_CHANNELS]; 2] =
            bytemuck::cast(kernels.layer(hidden, &head.outlook.steering, &biases, LINEAR));
        let mut shifts = [PolicyRow::zeroed(); REGIONS];
        for (row, region) in shifts.iter_mut().zip(&self.regions) {
            row.0 = kernels.layer(region, &head.outlook.region_steering, &shift, LINEAR);
            row.0.iter_mut().for_each(|shift| *shift >>= (LAYER_ONE / ROW_ONE).ilog2());
        }
        Steering { shifts, weights }
    }
}
