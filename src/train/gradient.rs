//! The loss of one sample, and its gradient.

use super::model::Head;
use super::rows::{PaddedRow, add};
use super::samples::{Lines, Sample, Samples};
use crate::renju::eval::weights::*;

const LAYER_ONE: f32 = (1 << LAYER_SHIFT) as f32;
/// The integer layers read a pooled sum as this fraction of its worth in rows.
const POOL_SCALE: f32 = ROW_ONE as f32 / LAYER_ONE;
const LAYER_CEILING: f32 = LAYER_CLIP as f32 / LAYER_ONE;
const POLICY_CEILING: f32 = POLICY_CLIP as f32 / ROW_ONE as f32;

/// Sums over samples.
#[derive(Clone, Copy, Default)]
pub(crate) struct Loss {
    samples: f64,
    value: f64,
    policy: f64,
    hits: f64,
}

impl Loss {
    /// The mean cross-entropy of the value, less the least that its targets allow.
    pub fn value(&self) -> f64 {
        self.value / self.samples.max(1.0)
    }

    /// The mean cross-entropy of the policy.
    pub fn policy(&self) -> f64 {
        self.policy / self.samples.max(1.0)
    }

    /// How often the policy's first choice is the searched move.
    pub fn accuracy(&self) -> f64 {
        self.hits / self.samples.max(1.0)
    }
}

/// Works through samples, adding up their loss and gradients.
pub(super) struct Pass {
    pub rows: Vec<PaddedRow>,
    pub row_gradients: Vec<PaddedRow>,
    pub loss: Loss,
    value_sums: Vec<[f32; VALUE_CHANNELS]>,
    policy_sums: Vec<[f32; POLICY_CHANNELS]>,
    odds: Vec<f32>,
}

#[inline(always)]
fn channels<const N: usize>(row: &PaddedRow, first: usize) -> &[f32; N] {
    row.0[first..].first_chunk().expect("rows are long enough")
}

#[inline(always)]
fn gather<const N: usize>(rows: &[PaddedRow], lines: &Lines, first: usize) -> [f32; N] {
    let mut sum = *channels(&rows[usize::from(lines[0])], first);
    for &line in &lines[1..] {
        add(&mut sum, channels(&rows[usize::from(line)], first));
    }
    sum
}

#[inline(always)]
fn scatter<const N: usize>(rows: &mut [PaddedRow], lines: &Lines, first: usize, gradient: &[f32; N]) {
    // Written out: as a loop, the compiler takes the gradient apart.
    let mut add_to = |line: u16| {
        add(rows[usize::from(line)].0[first..].first_chunk_mut().expect("rows are long enough"), gradient)
    };
    add_to(lines[0]);
    add_to(lines[1]);
    add_to(lines[2]);
    add_to(lines[3]);
}

#[inline(always)]
fn map<const N: usize>(mut numbers: [f32; N], change: impl Fn(usize, f32) -> f32) -> [f32; N] {
    for (at, number) in numbers.iter_mut().enumerate() {
        *number = change(at, *number);
    }
    numbers
}

#[inline(always)]
fn scaled<const N: usize>(numbers: &[f32; N], factor: f32) -> [f32; N] {
    map(*numbers, |_, number| number * factor)
}

#[inline(always)]
fn clipped<const N: usize>(numbers: &[f32; N], ceiling: f32) -> [f32; N] {
    map(*numbers, |_, number| {
        // Unlike `clamp`, these compile to single instructions.
        let positive = if number > 0.0 { number } else { 0.0 };
        if positive < ceiling { positive } else { ceiling }
    })
}

/// `gradient` where clipping `sums` to `ceiling` changed nothing.
#[inline(always)]
fn through_clip<const N: usize>(gradient: &[f32; N], sums: &[f32; N], ceiling: f32) -> [f32; N] {
    let above = map(*gradient, |at, number| if sums[at] > 0.0 { number } else { 0.0 });
    map(above, |at, number| if sums[at] < ceiling { number } else { 0.0 })
}

/// In eight lanes, since the compiler may not reorder a plain sum.
#[inline(always)]
fn dot<const N: usize>(one: &[f32; N], other: &[f32; N]) -> f32 {
    let mut lanes = [0.0; 8];
    for (one, other) in one.as_chunks::<8>().0.iter().zip(other.as_chunks::<8>().0) {
        add(&mut lanes, &map(*one, |at, number| number * other[at]));
    }
    ((lanes[0] + lanes[4]) + (lanes[2] + lanes[6])) + ((lanes[1] + lanes[5]) + (lanes[3] + lanes[7]))
}

#[inline(always)]
fn forward<const I: usize, const O: usize>(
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

/// Adds a layer's gradients, and returns those of its inputs.
#[inline(always)]
fn backward<const I: usize, const O: usize>(
    inputs: &[f32; I],
    weights: &[[f32; O]; I],
    gradient: &[f32; O],
    (weight_gradients, bias_gradients): (&mut [[f32; O]; I], &mut [f32; O]),
) -> [f32; I] {
    add(bias_gradients, gradient);
    let mut input_gradients = [0.0; I];
    for at in 0..I {
        add(&mut weight_gradients[at], &scaled(gradient, inputs[at]));
        input_gradients[at] = dot(&weights[at], gradient);
    }
    input_gradients
}

impl Pass {
    pub fn new(rows: Vec<PaddedRow>) -> Self {
        let row_gradients = rows.clone();
        Self {
            rows,
            row_gradients,
            loss: Loss::default(),
            value_sums: Vec::new(),
            policy_sums: Vec::new(),
            odds: Vec::new(),
        }
    }

    /// Adds the loss of `sample`, and with `learning` its gradients. Returns the value's log-odds.
    #[inline(always)]
    pub fn run(
        &mut self,
        samples: &Samples,
        sample: &Sample,
        head: &Head,
        mut learning: Option<&mut Head>,
    ) -> f32 {
        self.loss.samples += 1.0;
        self.policy(samples, sample, head, learning.as_deref_mut());
        self.value(samples, sample, head, learning)
    }

    #[inline(always)]
    fn value(&mut self, samples: &Samples, sample: &Sample, head: &Head, learning: Option<&mut Head>) -> f32 {
        const WHOLE: usize = KINDS * REGION_OUTPUTS;
        let points = |region: usize| {
            &samples.points[sample.regions[region] as usize..sample.regions[region + 1] as usize]
        };
        let mut pooled = [[0.0; VALUE_CHANNELS]; REGIONS];
        let mut region_sums = [[0.0; REGION_OUTPUTS]; REGIONS];
        let (mut kinds, mut whole) = ([[0.0; REGION_OUTPUTS]; KINDS], [0.0; VALUE_CHANNELS]);
        self.value_sums.clear();
        for (region, kind) in REGION_KINDS.into_iter().enumerate() {
            let mut pool = [0.0; VALUE_CHANNELS];
            for lines in points(region) {
                let sum = gather(&self.rows, lines, 0);
                add(&mut pool, &clipped(&sum, 1.0));
                self.value_sums.push(sum);
            }
            pooled[region] = scaled(&pool, POOL_SCALE);
            region_sums[region] =
                forward(&pooled[region], &head.region_weights[kind], &head.region_biases[kind]);
            add(&mut kinds[kind], &clipped(&region_sums[region], LAYER_CEILING));
            add(&mut whole, &scaled(&pooled[region], 0.5));
        }
        let mut joined = [0.0; JOINED];
        joined[..WHOLE].copy_from_slice(kinds.as_flattened());
        joined[WHOLE..].copy_from_slice(&whole);
        let hidden_sums = forward(&joined, &head.hidden_weights, &head.hidden_biases);
        let hidden = clipped(&hidden_sums, LAYER_CEILING);
        let logit = dot(&hidden, &head.output);
        let chance = 1.0 / (1.0 + (-logit).exp());
        let divergence = |target: f32, chance: f32| target * (target.max(1e-6) / chance.max(1e-6)).ln();
        self.loss.value +=
            f64::from(divergence(sample.target, chance) + divergence(1.0 - sample.target, 1.0 - chance));

        let Some(slopes) = learning else { return logit };
        let error = chance - sample.target;
        add(&mut slopes.output, &scaled(&hidden, error));
        let gradient = through_clip(&scaled(&head.output, error), &hidden_sums, LAYER_CEILING);
        let joined = backward(
            &joined,
            &head.hidden_weights,
            &gradient,
            (&mut slopes.hidden_weights, &mut slopes.hidden_biases),
        );
        let whole: [f32; VALUE_CHANNELS] = std::array::from_fn(|at| 0.5 * joined[WHOLE + at]);
        let mut sums = self.value_sums.iter();
        for (region, kind) in REGION_KINDS.into_iter().enumerate() {
            let gradient = through_clip(&joined.as_chunks().0[kind], &region_sums[region], LAYER_CEILING);
            let layer = (&mut slopes.region_weights[kind], &mut slopes.region_biases[kind]);
            let mut pool = backward(&pooled[region], &head.region_weights[kind], &gradient, layer);
            add(&mut pool, &whole);
            let pool = scaled(&pool, POOL_SCALE);
            for (lines, sum) in points(region).iter().zip(&mut sums) {
                scatter(&mut self.row_gradients, lines, 0, &through_clip(&pool, sum, 1.0));
            }
        }
        logit
    }

    #[inline(always)]
    fn policy(&mut self, samples: &Samples, sample: &Sample, head: &Head, learning: Option<&mut Head>) {
        /// A move this unlikely has no gradient worth its time.
        const NEGLIGIBLE: f32 = 2e-5;
        let Some(best) = sample.best else { return };
        let (candidates, first) =
            (&samples.candidates[sample.candidates.clone()], VALUE_CHANNELS + sample.side * POLICY_CHANNELS);
        let (weights, offsets) = (&head.policy[sample.context], &head.offsets[sample.context]);
        self.policy_sums.clear();
        self.odds.clear();
        let mut highest = f32::MIN;
        for candidate in candidates {
            let sum = gather(&self.rows, &candidate.lines, first);
            let nearness =
                offsets[0][usize::from(candidate.offsets[0])] + offsets[1][usize::from(candidate.offsets[1])];
            let score = dot(&clipped(&sum, POLICY_CEILING), weights) + nearness;
            highest = if score > highest { score } else { highest };
            self.policy_sums.push(sum);
            self.odds.push(score);
        }
        self.loss.hits += f64::from(self.odds[best] == highest);
        self.odds.iter_mut().for_each(|score| *score = (*score - highest).max(-30.0).exp());
        let total: f32 = self.odds.iter().sum();
        self.loss.policy -= f64::from((self.odds[best] / total).ln());

        let Some(slopes) = learning else { return };
        for (at, (candidate, sum)) in candidates.iter().zip(&self.policy_sums).enumerate() {
            let error = self.odds[at] / total - f32::from(at == best);
            if error.abs() > NEGLIGIBLE {
                add(&mut slopes.policy[sample.context], &scaled(&clipped(sum, POLICY_CEILING), error));
                for (table, offset) in slopes.offsets[sample.context].iter_mut().zip(candidate.offsets) {
                    table[usize::from(offset)] += error;
                }
                let gradient = through_clip(&scaled(weights, error), sum, POLICY_CEILING);
                scatter(&mut self.row_gradients, &candidate.lines, first, &gradient);
            }
        }
    }
}
