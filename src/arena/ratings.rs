//! One rating for each engine of a tournament.

/// The Elo ratings that best explain `points[one][other]`, with a mean of 0 (Bradley-Terry, by
/// Hunter's MM method). Each pairing that has played gets one more draw, which keeps a clean sweep
/// finite.
pub(super) fn ratings(points: &[Vec<f64>]) -> Vec<f64> {
    let count = points.len();
    let games = |one: usize, other: usize| points[one][other] + points[other][one];
    let mut strengths = vec![1.0_f64; count];
    for _ in 0..2000 {
        for one in 0..count {
            let met = (0..count).filter(|&other| games(one, other) > 0.0);
            let scored: f64 = met.clone().map(|other| points[one][other] + 0.5).sum();
            let exposure: f64 =
                met.map(|other| (games(one, other) + 1.0) / (strengths[one] + strengths[other])).sum();
            if exposure > 0.0 {
                strengths[one] = scored / exposure;
            }
        }
    }
    let mean = strengths.iter().map(|strength| strength.log10()).sum::<f64>() / count as f64;
    strengths.iter().map(|strength| 400.0 * (strength.log10() - mean)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::arena::statistics::expected_score;

    #[test]
    fn ratings_are_found_again_from_their_expected_scores() {
        let truth = [150.0, -20.0, -130.0];
        let points = |one: usize| {
            (0..3)
                .map(|other| if one == other { 0.0 } else { 1e4 * expected_score(truth[one] - truth[other]) })
                .collect()
        };
        let found = ratings(&(0..3).map(points).collect::<Vec<_>>());
        assert!(found.iter().zip(truth).all(|(found, truth)| (found - truth).abs() < 0.1), "{found:?}");
        assert!(ratings(&[vec![0.0, 6.0], vec![0.0, 0.0]]).iter().all(|rating| rating.is_finite()));
    }
}
