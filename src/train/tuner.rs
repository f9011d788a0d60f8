//! Tunes the search's parameters by SPSA: two engines with opposite random changes play a pair of
//! games, and the parameters move toward the winner.

use std::collections::BTreeMap;

use rand::Rng;
use serde::{Deserialize, Serialize};

use crate::engine::{Limits, random};
use crate::renju::opening::Balance;
use crate::renju::search::Params;
use crate::renju::{Engine, Position, Rule, Size};

pub(crate) const VERSION: u32 = 1;
/// How many of its steps a parameter moves for each game won, at first; then it shrinks to a fifth.
const RATE: f64 = 0.04;
const OPENING: Balance = Balance { nodes: 4000, margin: 100, attempts: 30 };
/// A game that both sides call this level for this long is a draw.
const LEVEL_SCORE: i32 = 40;
const LEVEL_PLIES: usize = 30;

/// A run's state, which is saved as JSON.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Tuning {
    pub version: u32,
    pub seed: u64,
    pub nodes: u64,
    pub pairs_done: u64,
    pub values: BTreeMap<String, f64>,
}

/// The direction in which each parameter was tried, and how many games it won by.
pub(crate) struct Trial {
    signs: Vec<f64>,
    lead: i32,
}

impl Tuning {
    pub fn new(seed: u64, nodes: u64) -> Self {
        let values = Params::TUNABLES
            .iter()
            .map(|tunable| (tunable.name.into(), f64::from(*(tunable.field)(&mut Params::default()))));
        Self { version: VERSION, seed, nodes, pairs_done: 0, values: values.collect() }
    }

    /// Adds the parameters that the search has gained since this state was saved.
    pub fn add_new_parameters(&mut self) {
        for (name, default) in Self::new(self.seed, self.nodes).values {
            self.values.entry(name).or_insert(default);
        }
    }

    /// The values, without those of parameters that the search no longer has.
    pub fn present_values(&self) -> impl Iterator<Item = (&String, &f64)> {
        self.values.iter().filter(|(name, _)| Params::TUNABLES.iter().any(|tunable| tunable.name == *name))
    }

    /// Plays pair `number` around the present values.
    pub fn trial(&self, engines: &mut [Engine; 2], number: u64) -> Trial {
        let random = &mut random(self.seed, number);
        let signs: Vec<f64> =
            Params::TUNABLES.iter().map(|_| if random.random() { 1.0 } else { -1.0 }).collect();
        for (engine, way) in engines.iter_mut().zip([1.0, -1.0]) {
            engine.set_table_bytes(4 << 20);
            engine.clear();
            for (tunable, sign) in Params::TUNABLES.iter().zip(&signs) {
                let value = self.values[tunable.name] + way * sign * f64::from(tunable.step);
                engine.params.set(tunable.name, value.round() as i32);
            }
        }
        let start = Position::new(Rule::Renju, Size::STANDARD);
        let (opening, _) = OPENING.extend(
            &mut engines[number as usize % 2],
            &start,
            random.random_range(3..=7),
            random,
            || true,
        );
        Trial { signs, lead: (0..2).map(|black| self.play(engines, opening.clone(), black)).sum() }
    }

    /// 1 if the first engine wins, and -1 if it loses.
    fn play(&self, engines: &mut [Engine; 2], mut position: Position, black: usize) -> i32 {
        let (limits, mut level_plies) = (Limits { playing: true, ..Limits::default().nodes(self.nodes) }, 0);
        engines.iter_mut().for_each(Engine::clear);
        while position.stones().len() < position.rule().stone_limit(position.size())
            && level_plies < LEVEL_PLIES
        {
            let mover = position.to_move() as usize ^ black;
            let report = engines[mover].search(&position, limits);
            let (Some(best), Some(score)) = (report.best_move(), report.score()) else { break };
            if score.win_in().or(score.loss_in()).is_some() {
                return score.points().signum() * [1, -1][mover];
            }
            level_plies = if score.points().abs() <= LEVEL_SCORE { level_plies + 1 } else { 0 };
            let _ = position.play(best);
        }
        0
    }

    /// Moves the values by `trial`, one of `pairs` in all.
    pub fn learn(&mut self, trial: &Trial, pairs: u64) {
        let rate = RATE * (1.0 - 0.8 * self.pairs_done as f64 / pairs as f64);
        for (tunable, sign) in Params::TUNABLES.iter().zip(&trial.signs) {
            let moved = self.values[tunable.name] + rate * sign * f64::from(trial.lead * tunable.step);
            let (least, most) = (*tunable.range.start(), *tunable.range.end());
            self.values.insert(tunable.name.into(), moved.clamp(least.into(), most.into()));
        }
        self.pairs_done += 1;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_move_toward_the_winner_and_stay_in_range() {
        let mut tuning = Tuning::new(1, 100);
        let (before, signs) = (tuning.values.clone(), vec![1.0; Params::TUNABLES.len()]);
        tuning.learn(&Trial { signs: signs.clone(), lead: 2 }, 10);
        assert!(tuning.values["aspiration"] > before["aspiration"]);
        tuning.learn(&Trial { signs, lead: -100_000 }, 10);
        assert!(
            Params::TUNABLES
                .iter()
                .all(|tunable| tuning.values[tunable.name] == f64::from(*tunable.range.start()))
        );
    }
}
