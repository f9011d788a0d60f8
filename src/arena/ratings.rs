//! One rating for each engine of a tournament, with its uncertainty.

use super::statistics::Z;

/// Elo for each unit of log-odds.
const ELO: f64 = 400.0 / std::f64::consts::LN_10;
const MAX_STEPS: usize = 50;
const LEAST_STEP: f64 = 1e-7;

type Matrix = Vec<Vec<f64>>;

/// The games between two engines.
pub(super) struct Meeting {
    pub engines: [usize; 2],
    pub games: f64,
    /// Of the first engine.
    pub points: f64,
    /// Of those points, if the pairs of games show it.
    pub variance: Option<f64>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Rating {
    pub elo: f64,
    /// Unknown until games link every engine to every other.
    error: Option<f64>,
}

impl Rating {
    /// With 95% confidence.
    pub fn interval(&self) -> Option<[f64; 2]> {
        self.error.map(|error| [self.elo - Z * error, self.elo + Z * error])
    }
}

impl Meeting {
    fn expected(&self, strengths: &[f64]) -> f64 {
        1.0 / (1.0 + (strengths[self.engines[1]] - strengths[self.engines[0]]).exp())
    }

    /// How much the meeting says about the two strengths.
    fn information(&self, strengths: &[f64]) -> f64 {
        let score = self.expected(strengths);
        (self.games + 1.0) * score * (1.0 - score)
    }
}

/// The Elo ratings that best explain the `meetings` (Bradley-Terry, by Newton's method). Each meeting
/// gets one more draw, which keeps a clean sweep finite. Their mean is 0, unless an `anchor` fixes one
/// engine's; the intervals are relative to the same.
pub(super) fn ratings(count: usize, meetings: &[Meeting], anchor: Option<(usize, f64)>) -> Vec<Rating> {
    let mut strengths = vec![0.0; count];
    let mut inverse = Matrix::new();
    for _ in 0..MAX_STEPS {
        let mut surplus = vec![0.0; count];
        for meeting in meetings {
            let points = meeting.points + 0.5 - (meeting.games + 1.0) * meeting.expected(&strengths);
            surplus[meeting.engines[0]] += points;
            surplus[meeting.engines[1]] -= points;
        }
        inverse = pseudo_inverse(laplacian(count, meetings, |meeting| meeting.information(&strengths)));
        let steps: Vec<f64> = inverse.iter().map(|row| dot(row, &surplus)).collect();
        let longest = steps.iter().fold(0.0, |longest: f64, step| longest.max(step.abs()));
        // Far from the answer, a whole step would overshoot.
        strengths.iter_mut().zip(&steps).for_each(|(strength, step)| *strength += step / longest.max(1.0));
        if longest < LEAST_STEP {
            break;
        }
    }

    // The pairs' own spread takes the place of the model's, since they cancel the openings' bias.
    let spread = laplacian(count, meetings, |meeting| {
        meeting.variance.unwrap_or_else(|| meeting.information(&strengths))
    });
    let mean_of = |value: &dyn Fn(usize) -> f64| match anchor {
        Some((engine, _)) => value(engine),
        None => (0..count).map(value).sum::<f64>() / count as f64,
    };
    let origin = mean_of(&|engine| strengths[engine]);
    let origin_row: Vec<f64> = (0..count).map(|column| mean_of(&|engine| inverse[engine][column])).collect();
    let is_linked = is_linked(count, meetings);
    let rating = |engine: usize| {
        let response: Vec<f64> =
            inverse[engine].iter().zip(&origin_row).map(|(own, origin)| own - origin).collect();
        let variance: f64 =
            spread.iter().zip(&response).map(|(row, weight)| weight * dot(row, &response)).sum();
        Rating {
            elo: ELO * (strengths[engine] - origin) + anchor.map_or(0.0, |(_, elo)| elo),
            error: is_linked.then(|| ELO * variance.max(0.0).sqrt()),
        }
    };
    (0..count).map(rating).collect()
}

fn dot(one: &[f64], other: &[f64]) -> f64 {
    one.iter().zip(other).map(|(one, other)| one * other).sum()
}

fn laplacian(count: usize, meetings: &[Meeting], weight: impl Fn(&Meeting) -> f64) -> Matrix {
    let mut matrix = vec![vec![0.0; count]; count];
    for meeting in meetings {
        let [one, other] = meeting.engines;
        let weight = weight(meeting);
        matrix[one][one] += weight;
        matrix[other][other] += weight;
        matrix[one][other] -= weight;
        matrix[other][one] -= weight;
    }
    matrix
}

/// Ratings are known only up to a constant, so a Laplacian has no true inverse. A slight pull
/// toward 0 gives it one, which Gauss-Jordan elimination finds in place.
fn pseudo_inverse(mut matrix: Matrix) -> Matrix {
    const PULL: f64 = 1e-6;
    for (at, row) in matrix.iter_mut().enumerate() {
        row[at] += PULL;
    }
    for at in 0..matrix.len() {
        let mut pivot_row = std::mem::take(&mut matrix[at]);
        let pivot = std::mem::replace(&mut pivot_row[at], 1.0);
        pivot_row.iter_mut().for_each(|value| *value /= pivot);
        for row in matrix.iter_mut().filter(|row| !row.is_empty()) {
            let factor = std::mem::take(&mut row[at]);
            row.iter_mut().zip(&pivot_row).for_each(|(value, pivot)| *value -= factor * pivot);
        }
        matrix[at] = pivot_row;
    }
    matrix
}

fn is_linked(count: usize, meetings: &[Meeting]) -> bool {
    let mut groups: Vec<usize> = (0..count).collect();
    for meeting in meetings {
        let [kept, merged] = meeting.engines.map(|engine| groups[engine]);
        if kept != merged {
            groups.iter_mut().filter(|group| **group == merged).for_each(|group| *group = kept);
        }
    }
    groups.iter().all(|&group| group == groups[0])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::arena::statistics::expected_score;
    use rand::Rng;

    const TRUTH: [f64; 3] = [150.0, -20.0, -130.0];

    fn round_robin(games: f64, mut points: impl FnMut(f64) -> f64) -> Vec<Meeting> {
        let meeting = |engines: [usize; 2]| Meeting {
            engines,
            games,
            points: points(expected_score(TRUTH[engines[0]] - TRUTH[engines[1]])),
            variance: None,
        };
        [[0, 1], [0, 2], [1, 2]].map(meeting).into()
    }

    #[test]
    fn ratings_are_found_again_from_their_expected_scores() {
        let meetings = round_robin(1e4, |score| 1e4 * score);
        let found = ratings(3, &meetings, None);
        assert!(found.iter().zip(TRUTH).all(|(found, truth)| (found.elo - truth).abs() < 0.1), "{found:?}");
        let anchored = ratings(3, &meetings, Some((1, 2000.0)));
        assert!(
            (anchored[0].elo - 2170.0).abs() < 0.1 && anchored[1].interval() == Some([2000.0; 2]),
            "{anchored:?}"
        );

        let sweep = [Meeting { engines: [0, 1], games: 1e6, points: 1e6, variance: None }];
        assert!((ratings(2, &sweep, None)[0].elo - 1260.2).abs() < 0.1);
        assert!(
            ratings(3, &sweep, None)
                .iter()
                .all(|rating| rating.elo.is_finite() && rating.interval().is_none())
        );
    }

    #[test]
    fn an_interval_covers_the_truth_19_times_in_20() {
        let random = &mut crate::engine::random(2, 0);
        for (anchor, truth) in [(None, TRUTH[0]), (Some((2, 0.0)), TRUTH[0] - TRUTH[2])] {
            let covers = |_: &u32| {
                let meetings =
                    round_robin(200.0, |score| (0..200).filter(|_| random.random_bool(score)).count() as f64);
                ratings(3, &meetings, anchor)[0]
                    .interval()
                    .is_some_and(|[low, high]| (low..high).contains(&truth))
            };
            let covered = (0..2000).filter(covers).count();
            assert!((1860..1935).contains(&covered), "{covered} of 2000");
        }
    }
}
