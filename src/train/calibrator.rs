//! Compares a search's win chances with the results of its games, and fits the constants that correct them.

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::ensure;
use fxhash::FxHashSet;
use rayon::prelude::*;
use serde::Serialize;

use super::data::{self, Playout};
use super::header;
use crate::engine::{Score, value};
use crate::renju::Rule;
use crate::renju::eval::Network;
use crate::renju::eval::weights::Calibration;
use crate::renju::search::calibration;

/// A fit to fewer games would mostly follow their luck.
const FEWEST_GAMES: usize = 100;
/// Draws alone tell nothing of what a lead is worth.
const FEWEST_WON: usize = 10;
const BANDS: usize = 5;
/// The standard errors in half of a 95% interval.
const Z: f64 = 1.96;

/// Where a fit starts. It changes no score.
const NEUTRAL: Calibration = Calibration {
    early_worth: 100,
    late_worth: 100,
    movers_excess: 0,
    clear_lead: 150,
    clear_bonus: 0,
    turning_first: 20,
    turning_last: 60,
    draws_lack: 0,
};

type Constant = fn(&mut Calibration) -> &mut i16;

/// The constants that a fit moves. Within these ranges, a higher score always stays the higher one.
const FITTED: [(Constant, RangeInclusive<i16>); 5] = [
    (|all| &mut all.early_worth, 10..=400),
    (|all| &mut all.late_worth, 10..=400),
    (|all| &mut all.movers_excess, -100..=100),
    (|all| &mut all.clear_bonus, 0..=300),
    (|all| &mut all.turning_last, 30..=200),
];

/// A position whose result the search had not proved.
struct Forecast {
    score: i32,
    stones: usize,
    room: usize,
    /// What the side to move then scored.
    result: f64,
}

impl Forecast {
    fn chance(&self, constants: &Calibration) -> f64 {
        Score(calibration::score(constants, self.score, self.stones, self.room)).win_chance().into()
    }

    /// The cross-entropy of the result.
    fn loss(&self, constants: &Calibration) -> f64 {
        let chance = self.chance(constants).clamp(1e-6, 1.0 - 1e-6);
        -self.result * chance.ln() - (1.0 - self.result) * (1.0 - chance).ln()
    }
}

fn forecasts(game: &Playout) -> Vec<Forecast> {
    let last = game.turns.last().map_or(0, |turn| i32::from(turn.score));
    // Any other game ran to the stone limit, or was stopped because it stayed level.
    let last_movers_lead = if value::is_decided(last) { last.signum() } else { 0 };
    let forecast = |(at, turn): (usize, &data::Turn)| {
        let stones = game.opening.len() + at;
        let moves_last = !(game.turns.len() - at).is_multiple_of(2);
        let lead = if moves_last { last_movers_lead } else { -last_movers_lead };
        Forecast {
            score: turn.score.into(),
            stones,
            room: game.rule.room(game.size, stones),
            result: f64::from(lead + 1) / 2.0,
        }
    };
    game.turns
        .iter()
        .enumerate()
        .map(forecast)
        .filter(|forecast| !value::is_decided(forecast.score))
        .collect()
}

/// The positions whose stated chance lay in one fifth of the scale.
#[derive(Serialize)]
pub(crate) struct Band {
    pub from: f64,
    pub to: f64,
    pub positions: usize,
    /// The mean of the stated chances.
    pub stated: f64,
    /// The mean of the results.
    pub scored: f64,
    /// Half the width of the 95% interval of `scored`.
    pub margin: f64,
}

/// The games of one rule.
pub(crate) struct Evidence {
    pub rule: Rule,
    games: Vec<Vec<Forecast>>,
}

impl Evidence {
    /// One for each rule that the files have games of. `network` must have played them.
    pub fn read(paths: &[PathBuf], network: &Network) -> anyhow::Result<Vec<Self>> {
        let mut rules = Vec::from(Rule::ALL.map(|rule| Self { rule, games: Vec::new() }));
        let (player, mut seen) = (header::player_word(network), FxHashSet::default());
        for path in paths {
            let check = |words: &str| header::check_for_calibration(path, words, &player);
            data::read_checked(path, check, |game, _| {
                // Files with the same seed begin with the same games.
                if seen.insert(fxhash::hash64(&game)) {
                    rules[game.rule as usize].games.push(forecasts(&game));
                }
            })?;
        }
        rules.retain(|evidence| !evidence.games.is_empty());
        ensure!(!rules.is_empty(), "the files hold no games");
        Ok(rules)
    }

    pub fn games(&self) -> usize {
        self.games.len()
    }

    fn loss(&self, constants: &Calibration) -> f64 {
        let of_game = |game: &Vec<Forecast>| game.iter().map(|forecast| forecast.loss(constants)).sum();
        // Summed in order, so that the number of threads changes nothing.
        self.games.par_iter().map(of_game).collect::<Vec<f64>>().iter().sum()
    }

    /// The constants of least loss, by a search along one at a time. Games do not store the odds of a
    /// draw, so their constant is that of `present`.
    fn fit(&self, present: &Calibration) -> Calibration {
        let mut best = Calibration { draws_lack: present.draws_lack, ..NEUTRAL };
        let mut least = self.loss(&best);
        for step in [32, 16, 8, 4, 2] {
            let mut before = None;
            while before.replace(best) != Some(best) {
                for ((constant, range), change) in FITTED.iter().flat_map(|it| [(it, step), (it, -step)]) {
                    let mut trial = best;
                    let number = constant(&mut trial);
                    *number = (*number + change).clamp(*range.start(), *range.end());
                    let loss = self.loss(&trial);
                    if loss < least {
                        (best, least) = (trial, loss);
                    }
                }
            }
        }
        best
    }

    /// How the chances under these `constants` were borne out, in each fifth of the scale that has any.
    pub fn bands(&self, constants: &Calibration) -> Vec<Band> {
        let sums_of = |game: &Vec<Forecast>| {
            let mut sums = [Sums::default(); BANDS];
            for forecast in game {
                let chance = forecast.chance(constants);
                let sums = &mut sums[((chance * BANDS as f64) as usize).min(BANDS - 1)];
                sums.positions += 1;
                sums.stated += chance;
                sums.scored += forecast.result;
            }
            sums
        };
        let games: Vec<_> = self.games.iter().map(sums_of).collect();
        (0..BANDS).filter_map(|fifth| band(fifth, games.iter().map(|sums| sums[fifth]))).collect()
    }
}

/// Of one game's positions in one band.
#[derive(Clone, Copy, Default)]
struct Sums {
    positions: usize,
    stated: f64,
    scored: f64,
}

fn band(fifth: usize, games: impl Iterator<Item = Sums> + Clone) -> Option<Band> {
    let positions: usize = games.clone().map(|game| game.positions).sum();
    let mean = |part: fn(Sums) -> f64| games.clone().map(part).sum::<f64>() / positions as f64;
    let (stated, scored) = (mean(|game| game.stated), mean(|game| game.scored));
    // A game's positions share one result, so the games are the samples.
    let samples = games.clone().filter(|game| game.positions > 0).count();
    let squares: f64 = games.map(|game| (game.scored - scored * game.positions as f64).powi(2)).sum();
    (positions > 0).then(|| Band {
        from: fifth as f64 / BANDS as f64,
        to: (fifth + 1) as f64 / BANDS as f64,
        positions,
        stated,
        scored,
        // Results that all agree have no spread. The rule of three bounds what so few games may hide.
        margin: (Z * squares.sqrt() / positions as f64).max(3.0 / samples as f64).min(1.0),
    })
}

/// `network`, with constants that are fitted to `evidence`. Other rules keep theirs.
pub(crate) fn calibrated(network: &Network, evidence: &[Evidence]) -> anyhow::Result<Arc<Network>> {
    let mut weights = network.copy_of_weights();
    for evidence in evidence {
        let (rule, games) = (evidence.rule, evidence.games());
        ensure!(
            games >= FEWEST_GAMES,
            "a fit needs {FEWEST_GAMES} games of a rule, and {rule} has {games}; play each with its own --rule"
        );
        let is_won = |game: &&Vec<Forecast>| game.iter().any(|forecast| forecast.result != 0.5);
        let won = evidence.games.iter().filter(is_won).count();
        ensure!(
            won >= FEWEST_WON,
            "a fit needs {FEWEST_WON} games that were not drawn, and {rule} has {won}"
        );
        let constants = &mut weights.calibration[rule as usize];
        *constants = evidence.fit(constants);
    }
    Ok(Network::new(weights))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::renju::{Point, Size};
    use crate::train::data::Finish;

    #[test]
    fn each_position_gets_the_result_of_its_own_side() {
        let results = |scores: &[i16]| {
            let turn = |&score| data::Turn { played: Point::CORNER, best: Point::CORNER, score };
            let (rule, size, opening) = (Rule::Renju, Size::STANDARD, vec![Point::CORNER; 3]);
            let turns = scores.iter().map(turn).collect();
            let game = Playout { number: 0, rule, size, finish: Finish::Scored, opening, turns };
            forecasts(&game).iter().map(|it| (it.stones, it.room, it.result)).collect::<Vec<_>>()
        };
        assert_eq!(results(&[10, -300, 29_995]), [(3, 197, 1.0), (4, 196, 0.0)]);
        assert_eq!(results(&[10, -300, 29_993, -29_996]), [(3, 197, 1.0), (4, 196, 0.0)]);
        assert_eq!(results(&[400, 20]), [(3, 197, 0.5), (4, 196, 0.5)]);
    }

    #[test]
    fn a_fit_finds_the_constants_that_made_the_results() {
        let truth = Calibration {
            early_worth: 160,
            late_worth: 40,
            movers_excess: 20,
            clear_bonus: 60,
            turning_last: 90,
            draws_lack: 7,
            ..NEUTRAL
        };
        let game = |stones: usize| {
            let forecast = |score| Forecast { score, stones, room: 200 - stones, result: 0.0 };
            let borne_out = |forecast: Forecast| Forecast { result: forecast.chance(&truth), ..forecast };
            (-600..=600).step_by(50).map(forecast).map(borne_out).collect()
        };
        let evidence = Evidence { rule: Rule::Renju, games: (0..150).step_by(5).map(game).collect() };
        let found = evidence.fit(&Calibration { draws_lack: 7, ..NEUTRAL });
        let [found, truth]: [[i16; 8]; 2] = bytemuck::cast([found, truth]);
        assert!(found.iter().zip(truth).all(|(found, truth)| (found - truth).abs() <= 6), "{found:?}");
    }

    #[test]
    fn a_longer_game_does_not_narrow_the_interval() {
        let of_games = |positions: usize| {
            let game = |result: f64| Sums { positions, stated: 0.0, scored: result * positions as f64 };
            band(2, [0.0, 1.0].repeat(50).into_iter().map(game)).unwrap()
        };
        for band in [of_games(1), of_games(40)] {
            assert!(band.scored == 0.5 && (band.margin - 0.098).abs() < 1e-9);
        }
    }

    #[test]
    fn results_that_all_agree_leave_doubt() {
        let won = Sums { positions: 5, stated: 4.5, scored: 5.0 };
        let margin = |games: usize| band(4, std::iter::repeat_n(won, games)).unwrap().margin;
        assert_eq!([margin(1), margin(100)], [1.0, 0.03]);
    }
}
