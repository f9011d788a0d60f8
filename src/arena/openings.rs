//! Balanced openings: the built-in sets, and making more.

use std::collections::BTreeMap;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::ensure;
use fxhash::FxHashSet;
use rand::Rng;
use rand::seq::SliceRandom;

use super::opening::Opening;
use crate::engine::random;
use crate::game::{self, Move, Setup};
use crate::jobs;
use crate::renju::opening::Balance;
use crate::renju::{Engine, Position, Rule, Size};

/// A set's openings for each league's rule and board.
type Leagues = [(Rule, usize, &'static str); 5];

macro_rules! leagues {
    ($folder:literal) => {
        [
            (Rule::Renju, 15, include_str!(concat!($folder, "/renju-15.txt"))),
            (Rule::Freestyle, 15, include_str!(concat!($folder, "/freestyle-15.txt"))),
            (Rule::Freestyle, 20, include_str!(concat!($folder, "/freestyle-20.txt"))),
            (Rule::Exact, 15, include_str!(concat!($folder, "/exact-15.txt"))),
            (Rule::CaroExact, 15, include_str!(concat!($folder, "/caro-exact-15.txt"))),
        ]
    };
}

/// The set that new matches get. docs/matches.md says how it is made.
pub(crate) const NEWEST_SET: &str = "built-in 2";
/// By the name that a match stores. A set never changes, so that its matches can go on and grow.
static SETS: [(&str, Leagues); 2] =
    [("built-in", leagues!("openings/1")), (NEWEST_SET, leagues!("openings/2"))];
/// Other boards get up to this many, judged quickly when the match begins.
const MAX_IMPROVISED: usize = 200;
const QUICK: Balance = Balance { nodes: 4000, margin: 80, attempts: 60 };
/// A board that yields no new level opening in this many tries has run out of them.
const MAX_FRUITLESS: usize = 200;

pub(crate) struct Maker {
    pub rule: Rule,
    pub size: Size,
    pub stones: std::ops::RangeInclusive<usize>,
    pub balance: Balance,
    pub seed: u64,
}

impl Maker {
    /// Opening `number` and how far its score is from 0.
    pub fn make(&self, engine: &mut Engine, number: u64) -> (Position, i32) {
        // A stream that self-play, whose streams are game numbers, never uses.
        let random = &mut random(self.seed, !number);
        engine.clear();
        self.balance.extend(
            engine,
            &Position::new(self.rule, self.size),
            random.random_range(self.stones.clone()),
            random,
            || true,
        )
    }

    /// Gives `keep` each opening that is level enough and new, even when mirrored, until it has `count`.
    pub fn make_distinct(
        &self,
        count: usize,
        concurrency: usize,
        mut keep: impl FnMut(&Position),
    ) -> anyhow::Result<()> {
        let worker = || {
            let mut engine = Engine::new();
            engine.set_table_bytes(4 << 20);
            move |number: u64| (number, self.make(&mut engine, number))
        };
        let enough = AtomicBool::new(false);
        let mut early = BTreeMap::new();
        let mut seen = FxHashSet::default();
        let mut next = 0;
        let mut fruitless = 0;
        jobs::run(concurrency, (0..).take_while(|_| !enough.load(Relaxed)), worker, |(number, made)| {
            early.insert(number, made);
            // In order, so that the threads' speed does not choose the openings.
            while let Some((position, tilt)) = early.remove(&next).filter(|_| seen.len() < count) {
                next += 1;
                fruitless += 1;
                if tilt <= self.balance.margin && seen.insert(position.identity()) {
                    keep(&position);
                    fruitless = 0;
                }
                let found = seen.len();
                ensure!(
                    fruitless < MAX_FRUITLESS,
                    "only {found} level openings were found; allow more stones or a wider margin"
                );
            }
            enough.store(seen.len() == count, Relaxed);
            Ok(())
        })
    }
}

pub(crate) fn set_named(name: &str) -> Option<&'static Leagues> {
    SETS.iter().find(|set| set.0 == name).map(|set| &set.1)
}

/// Up to `count` openings, chosen by `seed`. A match that grows keeps the `known` ones.
pub(crate) fn built_in(
    set: &Leagues,
    (rule, size): (Rule, Size),
    count: usize,
    seed: u64,
    known: &[Opening],
) -> Result<Vec<Opening>, game::Error> {
    let setup = Setup::renju(rule, size);
    if let Some((.., set)) = set.iter().find(|set| set.0 == rule && Size::square(set.1) == Ok(size)) {
        let mut openings: Vec<&str> = set.lines().collect();
        openings.shuffle(&mut random(seed, 0));
        return openings.into_iter().take(count).map(|line| Opening::parse(line, &setup)).collect();
    }
    let maker = Maker { rule, size, stones: 3..=5, balance: QUICK, seed };
    let mut engine = Engine::new();
    engine.set_table_bytes(1 << 20);
    let count = count.min(MAX_IMPROVISED);
    let mut openings: Vec<Opening> = known.iter().take(count).cloned().collect();
    for number in openings.len()..count {
        let (position, _) = maker.make(&mut engine, number as u64);
        openings.push(Opening::of_moves(position.stones().iter().map(|&point| Move::from(point)), &setup));
    }
    Ok(openings)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn built_in_openings_are_playable_and_distinct() {
        for (rule, side, text) in SETS.iter().flat_map(|set| set.1) {
            let setup = Setup::renju(rule, Size::square(side).unwrap());
            let mut seen = FxHashSet::default();
            for line in text.lines() {
                let opening = Opening::parse(line, &setup).unwrap();
                assert_eq!(opening.to_string(), line);
                let game = opening.play(setup.clone()).unwrap();
                assert!(game.ending().is_none() && seen.insert(game.renju().unwrap().identity()), "{line}");
            }
            assert!(seen.len() >= 100, "{rule} {side}");
        }
    }
}
