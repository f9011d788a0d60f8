//! The loss of one sample, and its gradient.

use bytemuck::Zeroable;

use super::hearing::{Heard, Hearing, learn_gates};
use super::muon::InputSums;
use super::numbers::*;
use super::rows::PaddedRow;
use super::samples::{Candidate, Lines, Listener, Sample, Samples};
use crate::renju::Size;
use crate::renju::eval::weights::{self, FloatHead as Head, *};

const LAYER_ONE: f32 = weights::LAYER_ONE as f32;
/// The integer layers read a pooled sum as this fraction of its worth in rows.
const POOL_SCALE: f32 = ROW_ONE as f32 / LAYER_ONE;
const LAYER_CEILING: f32 = LAYER_CLIP as f32 / LAYER_ONE;
const POLICY_CEILING: f32 = POLICY_CLIP as f32 / ROW_ONE as f32;
const FRONT_CEILING: f32 = i16::MAX as f32 / LAYER_ONE;
/// The weight of the policy's loss beside the value's. They share rows, and more would cost the value.
const POLICY_WEIGHT: f32 = 0.25;
const DRAW_WEIGHT: f32 = 0.075;
const DOUBT_WEIGHT: f32 = 0.075;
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
    pub input_sums: [[InputSums; 2]; FAMILIES],
    pub loss: Loss,
    /// The other outputs add to the loss, but not to the gradients.
    pub value_only: bool,
    value_sums: Vec<[f32; VALUE_CHANNELS]>,
    hearing: Hearing,
    /// Those of the active points, then those of the candidates. The rest is spare room.
    policy_sums: Vec<PolicySum>,
    odds: Vec<f32>,
    errors: Vec<f32>,
}

#[derive(Clone, Copy, Zeroable)]
struct PolicySum {
    sum: [f32; POLICY_CHANNELS],
    heard: Heard,
}

/// What the hidden layers read of a sample.
struct Overview {
    pooled: [[f32; VALUE_CHANNELS]; REGIONS],
    regions: [[f32; REGION_OUTPUTS]; REGIONS],
    inputs: [f32; INPUTS],
    hidden: [f32; HIDDEN],
    outlook: [f32; OUTLOOK_HIDDEN],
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
    outlook: [f32; OUTLOOK_HIDDEN],
}

#[inline(always)]
fn gather<const N: usize>(rows: &[PaddedRow], lines: &Lines, first: usize) -> [f32; N] {
    let mut sum = *part(&rows[usize::from(lines[0])].0, first);
    add(&mut sum, part(&rows[usize::from(lines[1])].0, first));
    add(&mut sum, part(&rows[usize::from(lines[2])].0, first));
    add(&mut sum, part(&rows[usize::from(lines[3])].0, first));
    sum
}

#[inline(always)]
fn scatter<const N: usize>(rows: &mut [PaddedRow], lines: &Lines, first: usize, gradient: &[f32; N]) {
    // Written out: as a loop, the compiler takes the gradient apart.
    add(part_mut(&mut rows[usize::from(lines[0])].0, first), gradient);
    add(part_mut(&mut rows[usize::from(lines[1])].0, first), gradient);
    add(part_mut(&mut rows[usize::from(lines[2])].0, first), gradient);
    add(part_mut(&mut rows[usize::from(lines[3])].0, first), gradient);
}

/// Where the policy's channels for the side to move start in a row.
#[inline(always)]
fn policy_channels(sample: &Sample) -> usize {
    VALUE_CHANNELS + sample.side * POLICY_CHANNELS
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

/// The slope of the policy's loss at each move's score. Unlikely moves are not worth their time, so a few,
/// drawn by their chances, stand for them all. The slopes must add up to 0, or all scores would drift.
#[inline(always)]
fn thinned_errors(odds: &[f32], total: f32, best: usize, errors: &mut Vec<f32>) {
    const UNLIKELY: f32 = 1e-3;
    // The low digits of the total serve as a random number.
    let mut passed = (total * 4096.0).fract() * UNLIKELY;
    errors.clear();
    for odds in odds {
        let mut chance = odds / total;
        if chance < UNLIKELY {
            passed += chance;
            chance = if passed < UNLIKELY { 0.0 } else { UNLIKELY };
            passed -= chance;
        }
        errors.push(chance);
    }
    errors[best] -= errors.iter().sum::<f32>();
}

impl Pass {
    pub fn new(row_gradients: Vec<PaddedRow>) -> Self {
        Self {
            row_gradients,
            input_sums: Zeroable::zeroed(),
            loss: Loss::default(),
            value_only: false,
            value_sums: Vec::new(),
            hearing: Hearing::new(),
            policy_sums: vec![PolicySum::zeroed(); 2 * Size::MAX * Size::MAX],
            odds: Vec::new(),
            errors: Vec::new(),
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
            outlook: [0.0; OUTLOOK_HIDDEN],
        });
        let logit = self.value(sample, head, &overview, slopes.as_mut());
        if let Some(best) = sample.best {
            let candidates = &samples.candidates[sample.candidates.clone()];
            let choice =
                Choice { candidates, best, weight: POLICY_WEIGHT * move_weight(sample.searched - logit) };
            let slopes = slopes.as_mut().filter(|_| !self.value_only);
            self.policy(rows, choice, sample, head, &overview, slopes);
        }
        if let Some(mut slopes) = slopes {
            if !self.value_only {
                learn_prospects(sample, head, &overview, logit, &mut slopes);
            }
            self.pass_back(samples, sample, head, &overview, slopes);
            let sums = &mut self.input_sums[sample.family][sample.side];
            sums.samples += 1.0;
            for (pool, kind) in overview.pooled.iter().zip(REGION_KINDS) {
                add(&mut sums.pooled[kind], pool);
            }
            add(&mut sums.inputs, &overview.inputs);
            add(&mut sums.hidden, &overview.hidden);
        }
        logit
    }

    #[inline(always)]
    fn survey(&mut self, rows: &[PaddedRow], samples: &Samples, sample: &Sample, head: &Head) -> Overview {
        let (mut pooled, mut regions) = ([[0.0; VALUE_CHANNELS]; REGIONS], [[0.0; REGION_OUTPUTS]; REGIONS]);
        let mut inputs = [0.0; INPUTS];
        self.value_sums.clear();
        self.hearing.clear();
        for (region, kind) in REGION_KINDS.into_iter().enumerate() {
            let mut pool = [0.0; VALUE_CHANNELS];
            for point in samples.points_of(sample, region) {
                let sum = gather(rows, &point.lines, 0);
                self.hearing.show(point.place, part(&sum, 0));
                add(&mut pool, &clipped(&sum, 1.0));
                self.value_sums.push(sum);
            }
            pooled[region] = scaled(&pool, POOL_SCALE);
            let sums = forward(&pooled[region], &head.region_weights[kind], &head.region_biases[kind]);
            regions[region] = clipped(&sums, LAYER_CEILING);
            add(part_mut(&mut inputs, kind * REGION_OUTPUTS), &regions[region]);
            add(part_mut(&mut inputs, WHOLE), &scaled(&pooled[region], 0.5));
        }
        let mut front = [0.0; POLICY_CHANNELS];
        for (at, listener) in samples.active[sample.active.clone()].iter().enumerate() {
            add(&mut front, &clipped(self.policy_sum(rows, sample, head, listener, at), POLICY_CEILING));
        }
        *part_mut(&mut inputs, FRONT) = clipped(&scaled(&front, POOL_SCALE), FRONT_CEILING);
        *part_mut(&mut inputs, FACTS_START) = sample.facts.map(|fact| f32::from(fact) / LAYER_ONE);
        let hidden = clipped(&forward(&inputs, &head.hidden_weights, &head.hidden_biases), LAYER_CEILING);
        let outlook = clipped(&forward(&inputs, &head.outlook_weights, &head.outlook_biases), LAYER_CEILING);
        Overview { pooled, regions, inputs, hidden, outlook }
    }

    /// Works out the policy sum of `listener`, and keeps it as number `at`.
    #[inline(always)]
    fn policy_sum(
        &mut self,
        rows: &[PaddedRow],
        sample: &Sample,
        head: &Head,
        listener: &Listener,
        at: usize,
    ) -> &mut [f32; POLICY_CHANNELS] {
        let kept = &mut self.policy_sums[at];
        let mut sum = self.hearing.listen(listener, &head.gates, &mut kept.heard);
        add(&mut sum, &gather(rows, &listener.lines, policy_channels(sample)));
        kept.sum = sum;
        &mut kept.sum
    }

    #[inline(always)]
    fn value(
        &mut self,
        sample: &Sample,
        head: &Head,
        overview: &Overview,
        slopes: Option<&mut Slopes>,
    ) -> f32 {
        let hidden = &overview.hidden;
        let second = clipped(&forward(hidden, &head.second_weights, &head.second_biases), LAYER_CEILING);
        let logit = (dot(hidden, &head.output) + dot(&second, &head.second_output)) * sample.fade;
        let Some(target) = sample.target else { return logit };
        let chance = logistic(logit);
        let divergence = |target: f32, chance: f32| target * (target.max(1e-6) / chance.max(1e-6)).ln();
        self.loss.valued += 1.0;
        self.loss.value += f64::from(divergence(target, chance) + divergence(1.0 - target, 1.0 - chance));

        let Some(slopes) = slopes else { return logit };
        let error = (chance - target) * sample.fade;
        let own = &mut *slopes.head;
        add(&mut own.output, &scaled(hidden, error));
        add(&mut own.second_output, &scaled(&second, error));
        let gradient = through_clip(&scaled(&head.second_output, error), &second, LAYER_CEILING);
        add(&mut own.second_biases, &gradient);
        let mut back = backward(hidden, &head.second_weights, &gradient, &mut own.second_weights);
        add(&mut back, &scaled(&head.output, error));
        let gradient = through_clip(&back, hidden, LAYER_CEILING);
        add(&mut own.hidden_biases, &gradient);
        slopes.inputs = backward(&overview.inputs, &head.hidden_weights, &gradient, &mut own.hidden_weights);
        logit
    }

    #[inline(always)]
    fn policy(
        &mut self,
        rows: &[PaddedRow],
        Choice { candidates, best, weight }: Choice,
        sample: &Sample,
        head: &Head,
        overview: &Overview,
        slopes: Option<&mut Slopes>,
    ) {
        let shift = forward(&overview.outlook, &head.steering_shifts, &[0.0; POLICY_CHANNELS]);
        let weights = forward(&overview.outlook, &head.steering_weights, &head.policy[sample.context]);
        let mut shifts = [shift; REGIONS];
        for (shift, region) in shifts.iter_mut().zip(&overview.regions) {
            *shift = forward(region, &head.region_steering, shift);
        }
        let offsets = &head.offsets[sample.context];
        self.odds.clear();
        let mut highest = f32::MIN;
        for (at, candidate) in (sample.active.len()..).zip(candidates) {
            let sum = self.policy_sum(rows, sample, head, &candidate.listener, at);
            add(sum, &shifts[usize::from(candidate.region)]);
            let nearness =
                offsets[0][usize::from(candidate.offsets[0])] + offsets[1][usize::from(candidate.offsets[1])];
            let score = dot(&clipped(sum, POLICY_CEILING), &weights) + nearness;
            highest = if score > highest { score } else { highest };
            self.odds.push(score);
        }
        self.loss.hits += f64::from(self.odds[best] == highest);
        self.odds.iter_mut().for_each(|score| *score = (*score - highest).max(-30.0).exp());
        let total: f32 = self.odds.iter().sum();
        self.loss.policy -= f64::from((self.odds[best] / total).ln());

        let Some(slopes) = slopes else { return };
        let (mut by_weight, mut by_shift) = ([0.0; POLICY_CHANNELS], [[0.0; POLICY_CHANNELS]; REGIONS]);
        let sums = &self.policy_sums[sample.active.len()..];
        thinned_errors(&self.odds, total, best, &mut self.errors);
        for ((candidate, PolicySum { sum, heard }), error) in candidates.iter().zip(sums).zip(&self.errors) {
            let error = weight * error;
            if error != 0.0 {
                add(&mut by_weight, &scaled(&clipped(sum, POLICY_CEILING), error));
                for (table, offset) in slopes.head.offsets[sample.context].iter_mut().zip(candidate.offsets) {
                    table[usize::from(offset)] += error;
                }
                let gradient = through_clip(&scaled(&weights, error), sum, POLICY_CEILING);
                let listener = &candidate.listener;
                scatter(&mut self.row_gradients, &listener.lines, policy_channels(sample), &gradient);
                learn_gates(listener, heard, &gradient, &mut slopes.head.gates);
                self.hearing.pass_back(listener, &head.gates, &gradient);
                add(&mut by_shift[usize::from(candidate.region)], &gradient);
            }
        }
        add(&mut slopes.head.policy[sample.context], &by_weight);
        let (own, mut by_common_shift) = (&mut *slopes.head, [0.0; POLICY_CHANNELS]);
        for (region, gradient) in by_shift.iter().enumerate() {
            add(&mut by_common_shift, gradient);
            let back = backward(
                &overview.regions[region],
                &head.region_steering,
                gradient,
                &mut own.region_steering,
            );
            slopes.regions[region] = back;
        }
        let outlook = &overview.outlook;
        slopes.outlook = backward(outlook, &head.steering_shifts, &by_common_shift, &mut own.steering_shifts);
        add(
            &mut slopes.outlook,
            &backward(outlook, &head.steering_weights, &by_weight, &mut own.steering_weights),
        );
    }

    /// Takes the gradients from the hidden layers back to the rows.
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
        let Slopes { head: own, mut regions, mut inputs, .. } = slopes;
        add(&mut own.outlook_biases, &gradient);
        let back = backward(&overview.inputs, &head.outlook_weights, &gradient, &mut own.outlook_weights);
        add(&mut inputs, &back);
        // Without the policy's loss, nothing would hold its rows and gates in place.
        if !self.value_only {
            let front = through_clip(part(&inputs, FRONT), part(&overview.inputs, FRONT), FRONT_CEILING);
            let front = scaled(&front, POOL_SCALE);
            for (listener, PolicySum { sum, heard }) in
                samples.active[sample.active.clone()].iter().zip(&self.policy_sums)
            {
                let gradient = through_clip(&front, sum, POLICY_CEILING);
                scatter(&mut self.row_gradients, &listener.lines, policy_channels(sample), &gradient);
                learn_gates(listener, heard, &gradient, &mut own.gates);
                self.hearing.pass_back(listener, &head.gates, &gradient);
            }
        }
        let (whole, mut sums) = (scaled(part(&inputs, WHOLE), 0.5), self.value_sums.iter());
        for (region, kind) in REGION_KINDS.into_iter().enumerate() {
            add(&mut regions[region], part(&inputs, kind * REGION_OUTPUTS));
            let gradient = through_clip(&regions[region], &overview.regions[region], LAYER_CEILING);
            add(&mut own.region_biases[kind], &gradient);
            let (weights, own_weights) = (&head.region_weights[kind], &mut own.region_weights[kind]);
            let mut pool = backward(&overview.pooled[region], weights, &gradient, own_weights);
            add(&mut pool, &whole);
            let pool = scaled(&pool, POOL_SCALE);
            for (point, sum) in samples.points_of(sample, region).iter().zip(&mut sums) {
                let mut gradient = pool;
                add(part_mut(&mut gradient, 0), self.hearing.gradient(point.place));
                scatter(&mut self.row_gradients, &point.lines, 0, &through_clip(&gradient, sum, 1.0));
            }
        }
    }
}

/// The gradients of the draw, and of the doubt about a value of `logit`.
#[inline(always)]
fn learn_prospects(sample: &Sample, head: &Head, overview: &Overview, logit: f32, slopes: &mut Slopes) {
    let mut learn = |weights: &[f32; OUTLOOK_HIDDEN], own: &mut [f32; OUTLOOK_HIDDEN], error: f32| {
        add(own, &scaled(&overview.outlook, error));
        add(&mut slopes.outlook, &scaled(weights, error));
    };
    // A draw's chance is a share of the most that the expected result leaves room for.
    let (share, most) =
        (logistic(dot(&overview.outlook, &head.draw)), 2.0 * logistic(-sample.searched.abs()));
    let error = if sample.drawn {
        share - 1.0
    } else {
        most * share * (1.0 - share) / (1.0 - most * share).max(1e-6)
    };
    learn(&head.draw, &mut slopes.head.draw, DRAW_WEIGHT * sample.result_weight * error);
    if sample.target.is_some() {
        let correction = (sample.searched - logit).abs().min(LARGEST_CORRECTION);
        let error = dot(&overview.outlook, &head.doubt) - correction;
        learn(&head.doubt, &mut slopes.head.doubt, DOUBT_WEIGHT * error);
    }
}

#[cfg(test)]
mod tests {
    use rand::Rng;

    use super::*;
    use crate::engine::{Isa, value};
    use crate::renju::board::Board;
    use crate::renju::eval::tensor_list::tensors_of_one_head;
    use crate::renju::eval::{Evaluator, Network};
    use crate::renju::tactics::Verdict;
    use crate::renju::{Engine, Position};
    use crate::train::data::Playout;
    use crate::train::model::{Model, WIDTHS};
    use crate::train::rows::Catalogue;
    use crate::train::selfplay::Settings;

    /// The shipped network, changed a little so that every unit counts and the sets of rows differ.
    fn network() -> std::sync::Arc<Network> {
        let (catalogue, mut random) = (Catalogue::new(), crate::engine::random(1, 0));
        let mut model = Model::import(&Network::embedded(), &catalogue, &WIDTHS, 1);
        let unused = model.numbers()[..Model::VIEWS_START].iter_mut().filter(|number| **number == 0.0);
        unused.for_each(|number| *number = random.random_range(-0.02..0.02));
        for head in model.heads.as_flattened_mut() {
            head.gates
                .as_flattened_mut()
                .as_flattened_mut()
                .iter_mut()
                .for_each(|gate| *gate += random.random_range(-0.1..0.1));
        }
        model.export(&catalogue, Calibrations::default())
    }

    /// That network in floating point, with some games and their samples.
    fn lesson() -> (Box<Model>, Vec<PaddedRow>, Vec<Playout>, Samples) {
        let (catalogue, mut samples) = (Catalogue::new(), Samples::default());
        let (model, mut rows) = (Model::import(&network(), &catalogue, &WIDTHS, 1), catalogue.blank_rows());
        catalogue.compose(&model.parts, &mut rows, Isa::detect());
        let settings = Settings {
            seed: 1,
            nodes: 100,
            board: None,
            stones: None,
            blunders: true,
            misjudged: Vec::new(),
            stems: None,
        };
        let games: Vec<Playout> = (0..12).map(|number| settings.play(&mut Engine::new(), number)).collect();
        games.iter().for_each(|game| samples.add(game, false, 0.5, &catalogue, Isa::detect()));
        (model, rows, games, samples)
    }

    #[test]
    fn the_trainer_and_the_engine_compute_the_same_network() {
        let (model, rows, games, samples) = lesson();
        let (mut pass, mut listed) = (Pass::new(Vec::new()), samples.list.iter());
        let (network, mut gaps) = (network(), Vec::new());
        for game in games {
            let mut board = Board::new(
                &Position::from_moves(game.rule, game.size, &game.opening).unwrap(),
                Isa::detect(),
            );
            let mut evaluator = Evaluator::new(&network, &board, game.rule.stone_limit(game.size));
            for turn in game.turns {
                if board.verdict() == Verdict::Open {
                    let sample = listed.next().unwrap();
                    let logit =
                        pass.run(&rows, &samples, sample, &model.heads[sample.family][sample.side], None);
                    let value = evaluator.value(&board) as f32 * sample.fade;
                    gaps.push((logit * value::SCALE - value).abs());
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
        // The engine's layers round, which moves a value by several points where the network is steep.
        let (mean, worst) =
            (gaps.iter().sum::<f32>() / gaps.len() as f32, gaps.into_iter().fold(0.0, f32::max));
        assert!(mean < 2.0 && worst < 12.0, "{mean} and {worst}");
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
            slopes.policy.as_flattened().iter().map(|slope| slope.abs()).sum::<f32>()
        });
        assert!(lost == 0.0 && (won / held - 2.2).abs() < 0.05, "{lost}, {held} and {won}");
    }

    #[test]
    fn a_few_unlikely_moves_stand_for_all_and_the_errors_add_up_to_nothing() {
        let (odds, mut errors) = ([[0.7, 0.2].as_slice(), &[0.0005; 200]].concat(), Vec::new());
        thinned_errors(&odds, 1.0, 1, &mut errors);
        assert_eq!(errors[0], 0.7);
        assert!((errors[1] + 0.8).abs() < 0.002 && errors.iter().sum::<f32>().abs() < 1e-5);
        assert!((99..=101).contains(&errors[2..].iter().filter(|&&error| error != 0.0).count()));
    }

    #[test]
    fn gates_and_front_weights_learn_from_zero() {
        let (model, rows, _, samples) = lesson();
        let (mut head, mut slopes, mut pass) = (model.heads[0][0], Head::zeroed(), Pass::new(rows.clone()));
        head.gates = slopes.gates;
        head.hidden_weights[FRONT..FACTS_START].fill([0.0; HIDDEN]);
        head.outlook_weights[FRONT..FACTS_START].fill([0.0; OUTLOOK_HIDDEN]);
        for sample in &samples.list {
            pass.run(&rows, &samples, sample, &head, Some(&mut slopes));
        }
        let moves = |slopes: &[f32]| slopes.iter().any(|slope| slope.abs() > 0.01);
        assert!(moves(slopes.gates.as_flattened().as_flattened()));
        assert!(moves(&slopes.hidden_weights[FRONT]) && moves(&slopes.outlook_weights[FRONT]));
    }

    /// The weights that one family and side learn, or their gradients.
    struct Learned {
        head: Head,
        rows: Vec<PaddedRow>,
    }

    /// Every group of weights.
    fn groups(learned: &mut Learned) -> Vec<(&'static str, Vec<&mut f32>)> {
        let (mut value_rows, mut policy_rows) = (Vec::new(), Vec::new());
        for row in &mut learned.rows {
            let (value, policy) = row.0.split_at_mut(VALUE_CHANNELS);
            value_rows.extend(value);
            policy_rows.extend(policy);
        }
        let mut groups = vec![("value rows", value_rows), ("policy rows", policy_rows)];
        let numbers = bytemuck::cast_slice_mut::<_, f32>(std::slice::from_mut(&mut learned.head));
        let mut numbers: Vec<Option<&mut f32>> = numbers.iter_mut().map(Some).collect();
        for tensor in tensors_of_one_head() {
            let weights = tensor.places().into_iter().map(|place| numbers[place].take().unwrap());
            groups.push((tensor.name, weights.collect()));
        }
        groups
    }

    /// The value's loss plus the others, which take a sample's value as given, from `logits`.
    fn total_loss(Learned { head, rows }: &Learned, samples: &Samples, logits: &[f32]) -> f64 {
        let mut pass = Pass::new(Vec::new());
        pass.hearing.rounds_signals = false;
        let mut total = 0.0;
        for (sample, logit) in samples.list.iter().zip(logits) {
            pass.run(rows, samples, sample, head, None);
            let loss = std::mem::take(&mut pass.loss);
            let gain = sample.searched - logit;
            let mut others = f64::from(POLICY_WEIGHT * move_weight(gain)) * loss.policy;

            let hidden = pass.survey(rows, samples, sample, head).outlook;
            let draw = logistic(dot(&hidden, &head.draw)) * 2.0 * logistic(-sample.searched.abs());
            let likelihood = if sample.drawn { draw } else { 1.0 - draw };
            others -= f64::from(DRAW_WEIGHT * sample.result_weight * likelihood.ln());
            if sample.target.is_some() {
                let error = dot(&hidden, &head.doubt) - gain.abs().min(LARGEST_CORRECTION);
                others += f64::from(DOUBT_WEIGHT * error * error / 2.0);
            }
            total += loss.value + others;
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
        pass.hearing.rounds_signals = false;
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
        for (group, (name, slopes)) in groups(&mut gradients).into_iter().enumerate() {
            unchecked -= slopes.len();
            let at = (0..slopes.len()).max_by(|&a, &b| slopes[a].abs().total_cmp(&slopes[b].abs())).unwrap();
            let slope = *slopes[at];
            let weight = *groups(&mut learned)[group].1[at];
            let mut loss_at = |weight: f32| {
                *groups(&mut learned)[group].1[at] = weight;
                total_loss(&learned, &samples, &logits)
            };
            // A long step can cross a clip, and a short one can drown in rounding.
            let measured = [1e-3, 1e-4, 3e-5]
                .map(|step: f32| (loss_at(weight + step) - loss_at(weight - step)) as f32 / (2.0 * step));
            *groups(&mut learned)[group].1[at] = weight;
            let agrees = |measured: f32| (measured / slope - 1.0).abs() < 0.02;
            assert!(measured.into_iter().any(agrees), "{name}: {measured:?} and {slope}");
        }
        assert_eq!(unchecked, 0);
    }
}
