//! A rating from results against opponents of known ratings, in the logistic model.

/// Half of the 95% point of chi-squared with one degree of freedom.
const LIKELIHOOD_DROP: f64 = 1.92;
/// Ratings are tried up to this far beyond the ladder's ends.
const SEARCHED: i32 = 2000;
/// A bound further beyond them than this would rest on the model alone, and is left open.
const TRUSTED: i32 = 600;
/// Opponents are chosen for a bot that is at most this far beyond them.
const EXPECTED: i32 = 200;

/// The games against one rung.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Tally {
    pub wins: u32,
    pub draws: u32,
    pub losses: u32,
}

impl Tally {
    pub fn games(self) -> u32 {
        self.wins + self.draws + self.losses
    }

    pub fn points(self) -> f64 {
        f64::from(self.wins) + f64::from(self.draws) / 2.0
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Estimate {
    pub rating: i32,
    /// The ends of the 95% interval, unless they are open.
    pub low: Option<i32>,
    pub high: Option<i32>,
}

/// Each rung's rating and the games against it, weakest first. There is at least one rung.
#[derive(Clone)]
pub(super) struct Results(pub Vec<(i32, Tally)>);

impl Results {
    /// The ratings from `margin` below the ladder to `margin` above it.
    fn span(&self, margin: i32) -> std::ops::RangeInclusive<i32> {
        self.0[0].0 - margin..=self.0[self.0.len() - 1].0 + margin
    }

    fn log_likelihood(&self, rating: i32) -> f64 {
        let mut sum = 0.0;
        for &(rung, tally) in self.0.iter().filter(|(_, tally)| tally.games() > 0) {
            // libm gives the same digits, and so the same opponents, on every machine.
            let odds = libm::pow(10.0, f64::from(rating - rung) / 400.0);
            sum += tally.points() * libm::log(odds) - f64::from(tally.games()) * libm::log1p(odds);
        }
        sum
    }

    fn likeliest(&self) -> i32 {
        let tried = self.span(SEARCHED).map(|rating| (rating, self.log_likelihood(rating)));
        tried.max_by(|one, other| one.1.total_cmp(&other.1)).map_or(0, |(rating, _)| rating)
    }

    /// The place of the rung that is nearest to `rating`, of those that `allowed` takes.
    fn nearest(&self, rating: i32, allowed: impl Fn(Tally) -> bool) -> usize {
        let places = (0..self.0.len()).filter(|&place| allowed(self.0[place].1));
        places.min_by_key(|&place| self.0[place].0.abs_diff(rating)).unwrap_or(0)
    }

    /// The place of the rung nearest to the rating that the bot is below with this `probability`.
    pub fn opponent(&self, probability: f64) -> usize {
        let peak = self.log_likelihood(self.likeliest());
        let weight = |rating: i32| libm::exp(self.log_likelihood(rating) - peak);
        let mut rest = probability * self.span(EXPECTED).map(weight).sum::<f64>();
        for rating in self.span(EXPECTED) {
            rest -= weight(rating);
            if rest <= 0.0 {
                return self.nearest(rating, |_| true);
            }
        }
        self.0.len() - 1
    }

    /// The interval holds the ratings that a likelihood-ratio test does not reject.
    pub fn estimate(&self) -> Estimate {
        let likeliest = self.likeliest();
        let least = self.log_likelihood(likeliest) - LIKELIHOOD_DROP;
        let fits = |rating: &i32| self.log_likelihood(*rating) >= least;
        let low = self.span(SEARCHED).find(fits);
        let high = self.span(SEARCHED).rfind(fits);

        // One more draw keeps the rating finite when every game was won, or every game lost.
        let mut softened = self.clone();
        softened.0[self.nearest(likeliest, |tally| tally.games() > 0)].1.draws += 1;
        Estimate {
            rating: softened.likeliest(),
            low: low.filter(|low| low >= self.span(TRUSTED).start()),
            high: high.filter(|high| high <= self.span(TRUSTED).end()),
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::Rng;

    use super::*;
    use crate::engine::random;

    fn ladder() -> Results {
        Results((0..6).map(|step| (250 * step, Tally::default())).collect())
    }

    fn against(place: usize, wins: u32, draws: u32, losses: u32) -> Estimate {
        let mut results = ladder();
        results.0[place].1 = Tally { wins, draws, losses };
        results.estimate()
    }

    #[test]
    fn an_even_score_gives_the_rung_s_rating() {
        // 20 of 40 has the interval from 34.9% to 65.1%, which is 108 Elo each way.
        assert_eq!(against(2, 15, 10, 15), Estimate { rating: 500, low: Some(392), high: Some(608) });
    }

    #[test]
    fn a_perfect_score_leaves_one_end_open() {
        // 0.953 to the 40th is exp(-1.92), and 40.5 of 41 are odds of 81.
        assert_eq!(against(5, 40, 0, 0), Estimate { rating: 1250 + 763, low: Some(1250 + 524), high: None });
        assert_eq!(against(0, 0, 0, 40), Estimate { rating: -763, low: None, high: Some(-524) });
    }

    #[test]
    fn simulated_bots_are_found_and_lie_inside_their_intervals() {
        let mut inside = 0;
        for trial in 0..40 {
            let random = &mut random(1, trial);
            let truth = random.random_range(0..1250);
            let mut results = ladder();
            for _ in 0..20 {
                let place = results.opponent(0.5);
                let (rung, tally) = &mut results.0[place];
                for _ in 0..2 {
                    if random.random_bool(1.0 / (1.0 + 10_f64.powf(f64::from(*rung - truth) / 400.0))) {
                        tally.wins += 1;
                    } else {
                        tally.losses += 1;
                    }
                }
            }
            let Estimate { low, high, .. } = results.estimate();
            let interval = low.unwrap()..=high.unwrap();
            assert!(interval.end() - interval.start() < 300, "{interval:?}");
            inside += u32::from(interval.contains(&truth));
        }
        assert!(inside >= 35, "{inside}");
    }
}
