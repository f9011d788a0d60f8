//! Elo, its interval and the sequential test, all from pairs of games with swapped colours.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// With fewer pairs than this, their spread says nothing.
const LEAST_PAIRS: u64 = 5;
/// The 97.5% point of the normal distribution.
pub(super) const Z: f64 = 1.959_964;
/// Normalised Elo for each standard deviation of a pair's score.
const NELO: f64 = 800.0 / std::f64::consts::LN_10 / std::f64::consts::SQRT_2;

/// The logistic Elo difference that gives `score`, unless that is infinite.
pub(crate) fn elo(score: f64) -> Option<f64> {
    Some(400.0 * (score / (1.0 - score)).log10()).filter(|elo| elo.is_finite())
}

pub(crate) fn expected_score(elo: f64) -> f64 {
    1.0 / (1.0 + 10_f64.powf(-elo / 400.0))
}

/// How many pairs gave 0, ½, 1, 1½ and 2 points.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub(crate) struct Pairs(pub [u64; 5]);

const PAIR_SCORES: [f64; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];

impl Pairs {
    pub fn count(&self) -> u64 {
        self.0.iter().sum()
    }

    fn mean_of(&self, value: impl Fn(f64) -> f64) -> f64 {
        self.0.iter().zip(PAIR_SCORES).map(|(&count, score)| count as f64 * value(score)).sum::<f64>()
            / self.count() as f64
    }

    /// The mean score and its standard error, if the pairs are enough and not all alike.
    fn estimate(&self) -> Option<(f64, f64)> {
        let mean = self.mean_of(|score| score);
        let varied = self.0.iter().filter(|&&count| count > 0).count() > 1;
        (self.count() >= LEAST_PAIRS && varied).then(|| {
            (mean, (self.mean_of(|score| (score - mean).powi(2)) / (self.count() - 1) as f64).sqrt())
        })
    }

    /// The 95% interval of the score.
    pub fn interval(&self) -> Option<[f64; 2]> {
        let ((mean, error), freedom) = (self.estimate()?, (self.count() - 1) as f64);
        // Student's t, by the Cornish-Fisher series.
        let t = Z
            + (Z.powi(3) + Z) / (4.0 * freedom)
            + (5.0 * Z.powi(5) + 16.0 * Z.powi(3) + 3.0 * Z) / (96.0 * freedom * freedom);
        Some([(mean - t * error).max(0.0), (mean + t * error).min(1.0)])
    }

    /// The likelihood of superiority.
    pub fn superiority(&self) -> Option<f64> {
        self.estimate()
            .map(|(mean, error)| 0.5 + 0.5 * libm::erf((mean - 0.5) / error / std::f64::consts::SQRT_2))
    }

    /// The variance of the points, for each game played.
    pub fn variance_per_game(&self) -> Option<f64> {
        self.estimate().map(|(_, error)| 2.0 * error * error * self.count() as f64)
    }

    /// The lead in units of the results' own spread, and its 95% interval. It does not depend on how
    /// many games are drawn, so a test between such bounds is about equally long for any engines.
    pub fn normalised_elo(&self) -> Option<(f64, [f64; 2])> {
        let (mean, _) = self.estimate()?;
        let nelo = NELO * (mean - 0.5) / self.mean_of(|score| (score - mean).powi(2)).sqrt();
        let margin = NELO * Z / (self.count() as f64).sqrt();
        Some((nelo, [nelo - margin, nelo + margin]))
    }

    /// The counts, with room for results that have not occurred yet.
    fn weights(&self) -> [f64; 5] {
        const UNSEEN: f64 = 1e-3;
        self.0.map(|count| (count as f64).max(UNSEEN))
    }

    /// The likeliest distribution of the pairs under which the mean of `gaps` is 0.
    fn likeliest(&self, gaps: [f64; 5]) -> [f64; 5] {
        let weights = self.weights();
        let mut low = -1.0 / gaps.into_iter().fold(f64::EPSILON, f64::max);
        let mut high = -1.0 / gaps.into_iter().fold(-f64::EPSILON, f64::min);
        for _ in 0..60 {
            let tilt = (low + high) / 2.0;
            let slope: f64 =
                weights.iter().zip(gaps).map(|(weight, gap)| weight * gap / (1.0 + tilt * gap)).sum();
            if slope > 0.0 {
                low = tilt;
            } else {
                high = tilt;
            }
        }
        let shares: [f64; 5] = std::array::from_fn(|at| weights[at] / (1.0 + (low + high) / 2.0 * gaps[at]));
        shares.map(|share| share / shares.iter().sum::<f64>())
    }

    /// The same with a normalised Elo of `nelo`. That is no linear condition, so it is approached in steps.
    fn likeliest_normalised(&self, nelo: f64) -> [f64; 5] {
        let mut shares = [0.2; 5];
        for _ in 0..12 {
            let mean: f64 = shares.iter().zip(PAIR_SCORES).map(|(share, score)| share * score).sum();
            let variance: f64 =
                shares.iter().zip(PAIR_SCORES).map(|(share, score)| share * (score - mean).powi(2)).sum();
            let lead = nelo / NELO * variance.sqrt();
            shares = self.likeliest(
                PAIR_SCORES.map(|score| score - 0.5 - lead * (1.0 + (score - mean).powi(2) / variance) / 2.0),
            );
        }
        shares
    }

    /// Under the likeliest distribution with this lead. This is Van den Bergh's generalised SPRT.
    fn log_likelihood(&self, elo: f64, model: Model) -> f64 {
        let shares = match model {
            Model::Logistic => self.likeliest(PAIR_SCORES.map(|score| score - expected_score(elo))),
            Model::Normalized => self.likeliest_normalised(elo),
        };
        self.weights().iter().zip(shares).map(|(weight, share)| weight * share.ln()).sum()
    }
}

/// The kind of Elo that an SPRT's bounds are in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Model {
    #[default]
    Logistic,
    Normalized,
}

impl FromStr for Model {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.to_lowercase().as_str() {
            "logistic" => Ok(Self::Logistic),
            "normalized" | "normalised" | "nelo" => Ok(Self::Normalized),
            _ => Err("write logistic or normalized"),
        }
    }
}

/// Tests whether the first engine leads by `elo1` (H1) rather than by `elo0` (H0).
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Sprt {
    pub elo0: f64,
    pub elo1: f64,
    /// The chance of accepting H1 when H0 holds.
    pub alpha: f64,
    /// The chance of accepting H0 when H1 holds.
    pub beta: f64,
    #[serde(default)]
    pub model: Model,
}

impl FromStr for Sprt {
    type Err = &'static str;

    /// Reads `ELO0,ELO1[,ALPHA,BETA]`, in logistic Elo.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers: Option<Vec<f64>> = text.split(',').map(|number| number.trim().parse().ok()).collect();
        let (elo0, elo1, alpha, beta) = match numbers.as_deref() {
            Some(&[elo0, elo1]) => (elo0, elo1, Self::USUAL_RATE, Self::USUAL_RATE),
            Some(&[elo0, elo1, alpha, beta]) => (elo0, elo1, alpha, beta),
            _ => return Err("write two Elo bounds, such as 0,10"),
        };
        if !(-1000.0 <= elo0 && elo0 < elo1 && elo1 <= 1000.0) {
            return Err("the first bound must be below the second, and both within 1000 of 0");
        }
        if ![alpha, beta].iter().all(|&rate| rate > 0.0 && rate < 0.5) {
            return Err("the error rates must lie between 0 and 0.5");
        }
        Ok(Self { elo0, elo1, alpha, beta, model: Model::Logistic })
    }
}

impl std::fmt::Display for Sprt {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{},{}", self.elo0, self.elo1)?;
        if [self.alpha, self.beta] != [Self::USUAL_RATE; 2] {
            write!(formatter, ",{},{}", self.alpha, self.beta)?;
        }
        formatter.write_str(if self.model == Model::Normalized { " nElo" } else { "" })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub(crate) enum Hypothesis {
    H0,
    H1,
}

impl Sprt {
    pub const USUAL_RATE: f64 = 0.05;
    /// Beyond this, few pairs leave the likeliest distribution undefined.
    pub const MAX_NELO: f64 = 200.0;

    pub fn bounds(&self) -> [f64; 2] {
        [(self.beta / (1.0 - self.alpha)).ln(), ((1.0 - self.beta) / self.alpha).ln()]
    }

    /// The log-likelihood ratio.
    pub fn llr(&self, pairs: &Pairs) -> f64 {
        pairs.log_likelihood(self.elo1, self.model) - pairs.log_likelihood(self.elo0, self.model)
    }

    pub fn verdict(&self, pairs: &Pairs) -> Option<Hypothesis> {
        let (llr, [lower, upper]) = (self.llr(pairs), self.bounds());
        (llr <= lower).then_some(Hypothesis::H0).or((llr >= upper).then_some(Hypothesis::H1))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::{Random, random};
    use rand::Rng;

    /// One pair between engines `elo` apart, from an opening that favours one colour.
    fn add_pair(pairs: &mut Pairs, elo: f64, random: &mut Random) {
        let (score, bias) = (expected_score(elo), random.random_range(0.0..0.25));
        let game = |score: f64| {
            let roll: f64 = random.random();
            usize::from(roll < score - 0.1) + usize::from(roll < score + 0.1)
        };
        pairs.0[[score + bias, score - bias].map(game).iter().sum::<usize>()] += 1;
    }

    #[test]
    fn known_values() {
        assert!((elo(0.75).unwrap() - 190.849).abs() < 1e-3 && elo(1.0).is_none() && elo(f64::NAN).is_none());
        // Mean 0.55, variance 0.06; Student's t for 9 degrees of freedom is 2.262.
        let pairs = Pairs([0, 3, 3, 3, 1]);
        let ([low, high], error) = (pairs.interval().unwrap(), (0.06_f64 / 9.0).sqrt());
        assert!((low - (0.55 - 2.262 * error)).abs() < 1e-3 && (high - (0.55 + 2.262 * error)).abs() < 1e-3);
        assert!((pairs.superiority().unwrap() - 0.7299).abs() < 1e-3);
        assert_eq!(
            [Pairs([0, 0, 0, 0, 3]), Pairs([0, 0, 50, 0, 0])].map(|pairs| pairs.interval()),
            [None, None]
        );

        let sprt = Sprt { elo0: 0.0, elo1: 5.0, alpha: 0.05, beta: 0.05, model: Model::Logistic };
        assert!((sprt.bounds()[1] - 2.944).abs() < 1e-3);
        // For many pairs the ratio nears N (s1 - s0) (2 mean - s0 - s1) / (2 variance).
        let many = Pairs([400, 2300, 4400, 2450, 450]);
        let (mean, s1) = (many.mean_of(|score| score), expected_score(5.0));
        let normal = 10_000.0 * (s1 - 0.5) * (2.0 * mean - 0.5 - s1)
            / (2.0 * many.mean_of(|score| (score - mean).powi(2)));
        assert!((sprt.llr(&many) / normal - 1.0).abs() < 0.01, "{} {normal}", sprt.llr(&many));
        assert_eq!(sprt.verdict(&Pairs([0, 0, 0, 0, 3])), None);
        assert_eq!(sprt.verdict(&Pairs([0, 0, 1000, 0, 0])), Some(Hypothesis::H0));
    }

    #[test]
    fn normalised_elo_and_its_test() {
        // Mean 0.55 and variance 0.06, so the lead is 0.05 / sqrt(2 * 0.06) * 800 / ln 10.
        let (nelo, [low, high]) = Pairs([0, 3, 3, 3, 1]).normalised_elo().unwrap();
        assert!((nelo - 50.148).abs() < 1e-3 && (high - low - 304.54).abs() < 0.01, "{nelo} {low} {high}");

        // For many pairs the ratio nears N/2 ln((1 + (t - t0)²) / (1 + (t - t1)²)).
        let sprt = Sprt { elo0: 0.0, elo1: 5.0, alpha: 0.05, beta: 0.05, model: Model::Normalized };
        let many = Pairs([400, 2300, 4400, 2450, 450]);
        let distance = |bound: f64| 1.0 + ((many.normalised_elo().unwrap().0 - bound) / NELO).powi(2);
        assert!(
            (sprt.llr(&many) / (5000.0 * (distance(0.0) / distance(5.0)).ln()) - 1.0).abs() < 0.01,
            "{}",
            sprt.llr(&many)
        );

        let widest = Sprt { elo0: -Sprt::MAX_NELO, elo1: Sprt::MAX_NELO, ..sprt };
        for counts in 0..3_u64.pow(5) {
            let pairs =
                Pairs(std::array::from_fn(|at| [0, 1, 40][(counts / 3_u64.pow(at as u32) % 3) as usize]));
            assert!(sprt.llr(&pairs).is_finite() && widest.llr(&pairs).is_finite(), "{pairs:?}");
        }
        assert_eq!(sprt.verdict(&Pairs([0, 0, 0, 0, 3])), None);
        assert_eq!(sprt.verdict(&Pairs([0, 0, 0, 100, 300])), Some(Hypothesis::H1));
        assert_eq!(sprt.verdict(&Pairs([300, 100, 0, 0, 0])), Some(Hypothesis::H0));
    }

    #[test]
    fn the_interval_covers_the_truth_19_times_in_20() {
        let random = &mut random(5, 0);
        for count in [20, 200] {
            let covers = |_: &u32| {
                let mut pairs = Pairs::default();
                (0..count).for_each(|_| add_pair(&mut pairs, 60.0, random));
                pairs.interval().is_some_and(|[low, high]| (low..high).contains(&expected_score(60.0)))
            };
            let covered = (0..4000).filter(covers).count();
            assert!((3740..3860).contains(&covered), "{count} pairs: {covered} of 4000");
        }
    }

    #[test]
    fn the_test_errs_about_as_often_as_it_may() {
        let (sprt, random) = (
            Sprt { elo0: 0.0, elo1: 40.0, alpha: 0.05, beta: 0.05, model: Model::Logistic },
            &mut random(6, 0),
        );
        for (truth, wrong) in [(0.0, Hypothesis::H1), (40.0, Hypothesis::H0)] {
            let errs = |_: &u32| {
                let mut pairs = Pairs::default();
                while sprt.verdict(&pairs).is_none() {
                    add_pair(&mut pairs, truth, random);
                }
                sprt.verdict(&pairs) == Some(wrong)
            };
            let errors = (0..1500).filter(errs).count();
            assert!((40..100).contains(&errors), "at {truth} Elo: {errors} of 1500");
        }
    }
}
