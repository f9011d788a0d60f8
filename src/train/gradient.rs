//! The loss of one sample, and its gradient.

use super::model::{Head, LAYER_ONE};
use super::numbers::*;
use super::rows::PaddedRow;
use super::samples::{Candidate, Lines, Sample, Samples};
use crate::renju::eval::weights::*;

/// The integer layers read a pooled sum as this fraction of its worth in rows.
const POOL_SCALE: f32 = ROW_ONE as f32 / LAYER_ONE;
const LAYER_CEILING: f32 = LAYER_CLIP as f32 / LAYER_ONE;
const POLICY_CEILING: f32 = POLICY_CLIP as f32 / ROW_ONE as f32;
/// Where the whole board's channels start among the inputs.
const WHOLE: usize = KINDS * REGION_OUTPUTS;
/// How much say the outlook's losses have in the layers that the value reads. More costs the value.
const OUTLOOK_SAY: f32 = 0.25;
const DRAW_WEIGHT: f32 = 0.3;
const DOUBT_WEIGHT: f32 = 0.3;
/// In log-odds. A proof would otherwise count as an endless correction.
const LARGEST_CORRECTION: f32 = 3.0;
/// In log-odds: how far below and above a node's value a search commonly sets the score to beat.
const LOWEST_BAR: f32 = -1.25;
const HIGHEST_BAR: f32 = 1.5;

/// Sums over samples.
#[derive(Clone, Copy, Default)]
pub(crate) struct Loss {
    samples: f64,
    /// Those with a target for the value.
    valued: f64,
    value: f64,
    policy: f64,
    hits: f64,
}

impl Loss {
    /// The mean cross-entropy of the value, less the least that its targets allow.
    pub fn value(&self) -> f64 {
        self.value / self.valued.max(1.0)
    }

    /// The mean cross-entropy of the policy, with all moves counted alike.
    pub fn policy(&self) -> f64 {
        self.policy / self.samples.max(1.0)
    }

    /// How often the policy's first choice is the searched move.
    pub fn accuracy(&self) -> f64 {
        self.hits / self.samples.max(1.0)
    }
}

impl std::ops::Add for Loss {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            samples: self.samples + other.samples,
            valued: self.valued + other.valued,
            value: self.value + other.value,
            policy: self.policy + other.policy,
            hits: self.hits + other.hits,
        }
    }
}

/// Works through samples, adding up their loss and gradients.
pub(super) struct Pass {
    pub row_gradients: Vec<PaddedRow>,
    pub loss: Loss,
    /// The other outputs add to the loss, but not to the gradients.
    pub value_only: bool,
    value_sums: Vec<[f32; VALUE_CHANNELS]>,
    policy_sums: Vec<[f32; POLICY_CHANNELS]>,
    odds: Vec<f32>,
}

/// What the hidden layers read of a sample.
struct Overview {
    pooled: [[f32; VALUE_CHANNELS]; REGIONS],
    regions: [[f32; REGION_OUTPUTS]; REGIONS],
    inputs: [f32; INPUTS],
    /// The second hidden layer.
    outlook: [f32; HIDDEN],
}

/// What the policy is to learn from a sample.
struct Choice<'a> {
    candidates: &'a [Candidate],
    /// The searched move's place among them.
    best: usize,
    weight: f32,
}

/// The gradients that flow back from the outputs, and the head's own.
struct Slopes<'a> {
    head: &'a mut Head,
    regions: [[f32; REGION_OUTPUTS]; REGIONS],
    inputs: [f32; INPUTS],
    outlook: [f32; HIDDEN],
}

#[inline(always)]
fn gather<const N: usize>(rows: &[PaddedRow], lines: &Lines, first: usize) -> [f32; N] {
    let mut sum = *part(&rows[usize::from(lines[0])].0, first);
    for &line in &lines[1..] {
        add(&mut sum, part(&rows[usize::from(line)].0, first));
    }
    sum
}

#[inline(always)]
fn scatter<const N: usize>(rows: &mut [PaddedRow], lines: &Lines, first: usize, gradient: &[f32; N]) {
    // Written out: as a loop, the compiler takes the gradient apart.
    let mut add_to = |line: u16| add(part_mut(&mut rows[usize::from(line)].0, first), gradient);
    add_to(lines[0]);
    add_to(lines[1]);
    add_to(lines[2]);
    add_to(lines[3]);
}

#[inline(always)]
fn logistic(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit).exp())
}

/// How much the policy learns from a move that gains so much on the value, in log-odds.
///
/// A search needs a move only if it beats the node's bar, so the weight follows the share of bars
/// that it beats. The best of several losing moves teaches nothing.
#[inline(always)]
fn move_weight(gain: f32) -> f32 {
    1.0 - gain.clamp(LOWEST_BAR, HIGHEST_BAR) / LOWEST_BAR
}

impl Pass {
    pub fn new(row_gradients: Vec<PaddedRow>) -> Self {
        Self {
            row_gradients,
            loss: Loss::default(),
            value_only: false,
            value_sums: Vec::new(),
            policy_sums: Vec::new(),
            odds: Vec::new(),
        }
    }

    /// Adds the loss of `sample`, and with `learning` its gradients. Returns the value's log-odds.
    #[inline(always)]
    pub fn run(
        &mut self,
        rows: &[PaddedRow],
        samples: &Samples,
        sample: &Sample,
        head: &Head,
        learning: Option<&mut Head>,
    ) -> f32 {
        self.loss.samples += 1.0;
        let overview = self.survey(rows, samples, sample, head);
        let mut slopes = learning.map(|head| Slopes {
            head,
            regions: [[0.0; REGION_OUTPUTS]; REGIONS],
            inputs: [0.0; INPUTS],
            outlook: [0.0; HIDDEN],
        });
        let logit = self.value(sample, head, &overview, slopes.as_mut());
        if let Some(best) = sample.best {
            let candidates = &samples.candidates[sample.candidates.clone()];
            let choice = Choice { candidates, best, weight: move_weight(sample.searched - logit) };
            let slopes = slopes.as_mut().filter(|_| !self.value_only);
            self.policy(rows, choice, sample, head, &overview, slopes);
        }
        if let Some(mut slopes) = slopes {
            if !self.value_only {
                learn_prospects(sample, head, &overview, logit, &mut slopes);
            }
            self.pass_back(samples, sample, head, &overview, slopes);
        }
        logit
    }

    #[inline(always)]
    fn survey(&mut self, rows: &[PaddedRow], samples: &Samples, sample: &Sample, head: &Head) -> Overview {
        let Head { core, outlook } = head;
        let (mut pooled, mut regions) = ([[0.0; VALUE_CHANNELS]; REGIONS], [[0.0; REGION_OUTPUTS]; REGIONS]);
        let mut inputs = [0.0; INPUTS];
        self.value_sums.clear();
        for (region, kind) in REGION_KINDS.into_iter().enumerate() {
            let mut pool = [0.0; VALUE_CHANNELS];
            for lines in samples.points_of(sample, region) {
                let sum = gather(rows, lines, 0);
                add(&mut pool, &clipped(&sum, 1.0));
                self.value_sums.push(sum);
            }
            pooled[region] = scaled(&pool, POOL_SCALE);
            let sums = forward(&pooled[region], &core.region_weights[kind], &core.region_biases[kind]);
            regions[region] = clipped(&sums, LAYER_CEILING);
            add(part_mut(&mut inputs, kind * REGION_OUTPUTS), &regions[region]);
            add(part_mut(&mut inputs, WHOLE), &scaled(&pooled[region], 0.5));
        }
        *part_mut(&mut inputs, JOINED) = sample.facts.map(|fact| f32::from(fact) / LAYER_ONE);
        let sums = forward(&inputs, &outlook.hidden_weights, &outlook.hidden_biases);
        Overview { pooled, regions, inputs, outlook: clipped(&sums, LAYER_CEILING) }
    }

    #[inline(always)]
    fn value(
        &mut self,
        sample: &Sample,
        head: &Head,
        overview: &Overview,
        slopes: Option<&mut Slopes>,
    ) -> f32 {
        let (Head { core, outlook }, joined, facts) =
            (head, part(&overview.inputs, 0), part(&overview.inputs, JOINED));
        let biases = forward(facts, &outlook.fact_weights, &core.hidden_biases);
        let hidden = clipped(&forward(joined, &core.hidden_weights, &biases), LAYER_CEILING);
        let logit = dot(&hidden, &core.output) * sample.fade;
        let Some(target) = sample.target else { return logit };
        let chance = logistic(logit);
        let divergence = |target: f32, chance: f32| target * (target.max(1e-6) / chance.max(1e-6)).ln();
        self.loss.valued += 1.0;
        self.loss.value += f64::from(divergence(target, chance) + divergence(1.0 - target, 1.0 - chance));

        let Some(slopes) = slopes else { return logit };
        let error = (chance - target) * sample.fade;
        add(&mut slopes.head.core.output, &scaled(&hidden, error));
        let gradient = through_clip(&scaled(&core.output, error), &hidden, LAYER_CEILING);
        add(&mut slopes.head.core.hidden_biases, &gradient);
        backward(facts, &outlook.fact_weights, &gradient, &mut slopes.head.outlook.fact_weights);
        *part_mut(&mut slopes.inputs, 0) =
            backward(joined, &core.hidden_weights, &gradient, &mut slopes.head.core.hidden_weights);
        logit
    }

    #[inline(always)]
    fn policy(
        &mut self,
        rows: &[PaddedRow],
        Choice { candidates, best, weight }: Choice,
        sample: &Sample,
        Head { core, outlook }: &Head,
        overview: &Overview,
        slopes: Option<&mut Slopes>,
    ) {
        /// A move this unlikely has no gradient worth its time.
        const NEGLIGIBLE: f32 = 1e-4;
        let first = VALUE_CHANNELS + sample.side * POLICY_CHANNELS;
        let biases = bytemuck::cast([[0.0; POLICY_CHANNELS], core.policy[sample.context]]);
        let [shift, weights]: [[f32; POLICY_CHANNELS]; 2] =
            bytemuck::cast(forward(&overview.outlook, &outlook.steering, &biases));
        let mut shifts = [shift; REGIONS];
        for (shift, region) in shifts.iter_mut().zip(&overview.regions) {
            *shift = forward(region, &outlook.region_steering, shift);
        }
        let offsets = &core.offsets[sample.context];
        self.policy_sums.clear();
        self.odds.clear();
        let mut highest = f32::MIN;
        for candidate in candidates {
            let mut sum = gather(rows, &candidate.lines, first);
            add(&mut sum, &shifts[usize::from(candidate.region)]);
            let nearness =
                offsets[0][usize::from(candidate.offsets[0])] + offsets[1][usize::from(candidate.offsets[1])];
            let score = dot(&clipped(&sum, POLICY_CEILING), &weights) + nearness;
            highest = if score > highest { score } else { highest };
            self.policy_sums.push(sum);
            self.odds.push(score);
        }
        self.loss.hits += f64::from(self.odds[best] == highest);
        self.odds.iter_mut().for_each(|score| *score = (*score - highest).max(-30.0).exp());
        let total: f32 = self.odds.iter().sum();
        self.loss.policy -= f64::from((self.odds[best] / total).ln());

        let Some(slopes) = slopes else { return };
        let (mut by_weight, mut by_shift) = ([0.0; POLICY_CHANNELS], [[0.0; POLICY_CHANNELS]; REGIONS]);
        for (at, (candidate, sum)) in candidates.iter().zip(&self.policy_sums).enumerate() {
            let error = weight * (self.odds[at] / total - f32::from(at == best));
            if error.abs() > NEGLIGIBLE {
                add(&mut by_weight, &scaled(&clipped(sum, POLICY_CEILING), error));
                for (table, offset) in
                    slopes.head.core.offsets[sample.context].iter_mut().zip(candidate.offsets)
                {
                    table[usize::from(offset)] += error;
                }
                let gradient = through_clip(&scaled(&weights, error), sum, POLICY_CEILING);
                scatter(&mut self.row_gradients, &candidate.lines, first, &gradient);
                add(&mut by_shift[usize::from(candidate.region)], &gradient);
            }
        }
        add(&mut slopes.head.core.policy[sample.context], &by_weight);
        let (own, mut by_common_shift) = (&mut slopes.head.outlook, [0.0; POLICY_CHANNELS]);
        for (region, gradient) in by_shift.iter().enumerate() {
            add(&mut by_common_shift, gradient);
            let back = backward(
                &overview.regions[region],
                &outlook.region_steering,
                gradient,
                &mut own.region_steering,
            );
            slopes.regions[region] = scaled(&back, OUTLOOK_SAY);
        }
        let gradient = bytemuck::cast([by_common_shift, by_weight]);
        slopes.outlook = backward(&overview.outlook, &outlook.steering, &gradient, &mut own.steering);
    }

    /// Takes the gradients from the hidden layers back to the value's rows.
    #[inline(always)]
    fn pass_back(
        &mut self,
        samples: &Samples,
        sample: &Sample,
        head: &Head,
        overview: &Overview,
        slopes: Slopes,
    ) {
        let gradient = through_clip(&slopes.outlook, &overview.outlook, LAYER_CEILING);
        let (Head { core, outlook }, Slopes { head: own, mut regions, mut inputs, .. }) = (head, slopes);
        add(&mut own.outlook.hidden_biases, &gradient);
        let back =
            backward(&overview.inputs, &outlook.hidden_weights, &gradient, &mut own.outlook.hidden_weights);
        add(&mut inputs, &scaled(&back, OUTLOOK_SAY));
        let (whole, mut sums) = (scaled(part(&inputs, WHOLE), 0.5), self.value_sums.iter());
        for (region, kind) in REGION_KINDS.into_iter().enumerate() {
            add(&mut regions[region], part(&inputs, kind * REGION_OUTPUTS));
            let gradient = through_clip(&regions[region], &overview.regions[region], LAYER_CEILING);
            add(&mut own.core.region_biases[kind], &gradient);
            let (weights, own_weights) = (&core.region_weights[kind], &mut own.core.region_weights[kind]);
            let mut pool = backward(&overview.pooled[region], weights, &gradient, own_weights);
            add(&mut pool, &whole);
            let pool = scaled(&pool, POOL_SCALE);
            for (lines, sum) in samples.points_of(sample, region).iter().zip(&mut sums) {
                scatter(&mut self.row_gradients, lines, 0, &through_clip(&pool, sum, 1.0));
            }
        }
    }
}

/// The gradients of the draw, and of the doubt about a value of `logit`.
#[inline(always)]
fn learn_prospects(
    sample: &Sample,
    Head { outlook, .. }: &Head,
    overview: &Overview,
    logit: f32,
    slopes: &mut Slopes,
) {
    let mut learn = |weights: &[f32; HIDDEN], own: &mut [f32; HIDDEN], error: f32| {
        add(own, &scaled(&overview.outlook, error));
        add(&mut slopes.outlook, &scaled(weights, error));
    };
    // A draw's chance is a share of the most that the expected result leaves room for.
    let (share, most) =
        (logistic(dot(&overview.outlook, &outlook.draw)), 2.0 * logistic(-sample.searched.abs()));
    let error = if sample.drawn {
        share - 1.0
    } else {
        most * share * (1.0 - share) / (1.0 - most * share).max(1e-6)
    };
    learn(&outlook.draw, &mut slopes.head.outlook.draw, DRAW_WEIGHT * sample.result_weight * error);
    if sample.target.is_some() {
        let correction = (sample.searched - logit).abs().min(LARGEST_CORRECTION);
        let error = dot(&overview.outlook, &outlook.doubt) - correction;
        learn(&outlook.doubt, &mut slopes.head.outlook.doubt, DOUBT_WEIGHT * error);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::{Isa, value};
    use crate::renju::board::Board;
    use crate::renju::eval::{BIT, Evaluator, Network};
    use crate::renju::tactics::Verdict;
    use crate::renju::{Engine, Position};
    use crate::train::data::Playout;
    use crate::train::model::Model;
    use crate::train::rows::Catalogue;
    use crate::train::selfplay::Settings;

    /// The shipped network in floating point, with some games and their samples.
    fn lesson() -> (Box<Model>, Vec<PaddedRow>, Vec<Playout>, Samples) {
        let (catalogue, mut samples) = (Catalogue::new(), Samples::default());
        let (model, mut rows) = (Model::import(&Network::embedded(), &catalogue), catalogue.blank_rows());
        catalogue.compose(&model.parts, &mut rows, Isa::detect());
        let settings =
            Settings { seed: 1, nodes: 100, board: None, stones: None, misjudged: Vec::new(), stems: None };
        let games: Vec<Playout> = (0..12).map(|number| settings.play(&mut Engine::new(), number)).collect();
        games.iter().for_each(|game| samples.add(game, false, 0.5, &catalogue, Isa::detect()));
        (model, rows, games, samples)
    }

    #[test]
    fn the_trainer_and_the_engine_compute_the_same_network() {
        let (model, rows, games, samples) = lesson();
        let (mut pass, mut listed) = (Pass::new(Vec::new()), samples.list.iter());
        for game in games {
            let mut board = Board::new(
                &Position::from_moves(game.rule, game.size, &game.opening).unwrap(),
                Isa::detect(),
            );
            let mut evaluator =
                Evaluator::new(&Network::embedded(), &board, game.rule.stone_limit(game.size));
            for turn in game.turns {
                if board.verdict() == Verdict::Open {
                    let sample = listed.next().unwrap();
                    let logit =
                        pass.run(&rows, &samples, sample, &model.heads[sample.family][sample.side], None);
                    let value = evaluator.value(&board) as f32 * sample.fade;
                    assert!((logit * value::SCALE - value).abs() < 6.0, "{logit} and {value}");
                    let rated = evaluator.rated(&board, board.menace(), board.replies(board.menace()).iter());
                    let top = rated.iter().map(|rated| rated.1).max().unwrap_or(0);
                    for (odds, (_, score)) in pass.odds.iter().zip(rated).filter(|_| sample.best.is_some()) {
                        assert!((odds - ((score - top) as f32 / BIT as f32).exp2()).abs() < 0.06);
                    }
                }
                board.play(turn.played);
            }
        }
        assert!(listed.next().is_none() && samples.list.len() > 200);
    }

    #[test]
    fn the_policy_learns_most_from_a_win_and_nothing_from_a_loss() {
        let (model, rows, _, mut samples) = lesson();
        let mut sample = samples.list.swap_remove(0);
        let (head, mut pass) = (&model.heads[sample.family][sample.side], Pass::new(rows.clone()));
        let logit = pass.run(&rows, &samples, &sample, head, None);
        let [lost, held, won] = [-150.0, logit, 150.0].map(|searched| {
            let mut slopes: Head = bytemuck::Zeroable::zeroed();
            sample.searched = searched;
            pass.run(&rows, &samples, &sample, head, Some(&mut slopes));
            slopes.core.policy.as_flattened().iter().map(|slope| slope.abs()).sum::<f32>()
        });
        assert!(lost == 0.0 && (won / held - 2.2).abs() < 0.05, "{lost}, {held} and {won}");
    }

    /// The weights that one family and side learn, or their gradients.
    struct Learned {
        head: Head,
        rows: Vec<PaddedRow>,
    }

    /// Every group of weights, each with the share of the outlook's losses that reaches it.
    fn groups(learned: &mut Learned) -> Vec<(&'static str, f32, Vec<&mut f32>)> {
        fn numbers<T: bytemuck::Pod>(group: &mut T) -> Vec<&mut f32> {
            bytemuck::cast_slice_mut(std::slice::from_mut(group)).iter_mut().collect()
        }
        let Head { core, outlook } = &mut learned.head;
        let (mut value_rows, mut policy_rows) = (Vec::new(), Vec::new());
        for row in &mut learned.rows {
            let (value, policy) = row.0.split_at_mut(VALUE_CHANNELS);
            value_rows.extend(value);
            policy_rows.extend(policy);
        }
        vec![
            ("value rows", OUTLOOK_SAY, value_rows),
            ("policy rows", 1.0, policy_rows),
            ("region weights", OUTLOOK_SAY, numbers(&mut core.region_weights)),
            ("region biases", OUTLOOK_SAY, numbers(&mut core.region_biases)),
            ("hidden weights", 1.0, numbers(&mut core.hidden_weights)),
            ("hidden biases", 1.0, numbers(&mut core.hidden_biases)),
            ("output", 1.0, numbers(&mut core.output)),
            ("policy", 1.0, numbers(&mut core.policy)),
            ("offsets", 1.0, numbers(&mut core.offsets)),
            ("fact weights", 1.0, numbers(&mut outlook.fact_weights)),
            ("outlook's hidden weights", 1.0, numbers(&mut outlook.hidden_weights)),
            ("outlook's hidden biases", 1.0, numbers(&mut outlook.hidden_biases)),
            ("draw", 1.0, numbers(&mut outlook.draw)),
            ("doubt", 1.0, numbers(&mut outlook.doubt)),
            ("steering", 1.0, numbers(&mut outlook.steering)),
            ("region steering", 1.0, numbers(&mut outlook.region_steering)),
        ]
    }

    /// The value's loss plus `share` of the others. These take a sample's value as given, from `logits`.
    fn total_loss(Learned { head, rows }: &Learned, samples: &Samples, logits: &[f32], share: f32) -> f64 {
        let mut pass = Pass::new(Vec::new());
        let mut total = 0.0;
        for (sample, logit) in samples.list.iter().zip(logits) {
            pass.run(rows, samples, sample, head, None);
            let loss = std::mem::take(&mut pass.loss);
            let gain = sample.searched - logit;
            let mut others = f64::from(move_weight(gain)) * loss.policy;

            let hidden = pass.survey(rows, samples, sample, head).outlook;
            let draw = logistic(dot(&hidden, &head.outlook.draw)) * 2.0 * logistic(-sample.searched.abs());
            let likelihood = if sample.drawn { draw } else { 1.0 - draw };
            others -= f64::from(DRAW_WEIGHT * sample.result_weight * likelihood.ln());
            if sample.target.is_some() {
                let error = dot(&hidden, &head.outlook.doubt) - gain.abs().min(LARGEST_CORRECTION);
                others += f64::from(DOUBT_WEIGHT * error * error / 2.0);
            }
            total += loss.value + f64::from(share) * others;
        }
        total
    }

    #[test]
    fn gradients_are_the_slopes_of_the_loss() {
        let (model, mut rows, _, mut samples) = lesson();
        samples.list.retain(|sample| (sample.family, sample.side) == (0, 0));
        for (at, sample) in samples.list.iter_mut().enumerate() {
            sample.drawn = at % 2 == 0 && sample.searched.abs() < 3.0;
            sample.result_weight = 1.0;
        }
        let mut pass = Pass::new(Catalogue::new().blank_rows());
        // Sums of rounded rows often lie right on a clip, where the loss has no slope.
        for number in rows.iter_mut().flat_map(|row| &mut row.0) {
            *number += 0.125 / f32::from(ROW_ONE);
        }
        let mut learned = Learned { head: model.heads[0][0], rows };
        let mut head = bytemuck::Zeroable::zeroed();
        let learn = |sample| pass.run(&learned.rows, &samples, sample, &learned.head, Some(&mut head));
        let logits: Vec<f32> = samples.list.iter().map(learn).collect();

        let mut gradients = Learned { head, rows: pass.row_gradients };
        let mut unchecked = size_of::<Head>() / size_of::<f32>() + gradients.rows.len() * CHANNELS;
        for (group, (name, share, slopes)) in groups(&mut gradients).into_iter().enumerate() {
            unchecked -= slopes.len();
            let at = (0..slopes.len()).max_by(|&a, &b| slopes[a].abs().total_cmp(&slopes[b].abs())).unwrap();
            let slope = *slopes[at];
            let weight = *groups(&mut learned)[group].2[at];
            let mut loss_at = |weight: f32| {
                *groups(&mut learned)[group].2[at] = weight;
                total_loss(&learned, &samples, &logits, share)
            };
            // A long step can cross a clip, and a short one can drown in rounding.
            let measured = [1e-3, 1e-4, 3e-5]
                .map(|step: f32| (loss_at(weight + step) - loss_at(weight - step)) as f32 / (2.0 * step));
            *groups(&mut learned)[group].2[at] = weight;
            let agrees = |measured: f32| (measured / slope - 1.0).abs() < 0.02;
            assert!(measured.into_iter().any(agrees), "{name}: {measured:?} and {slope}");
        }
        assert_eq!(unchecked, 0);
    }
}
