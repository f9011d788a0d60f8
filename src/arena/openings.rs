//! Balanced openings: the built-in sets, and making more.

use rand::Rng;
use rand::seq::SliceRandom;

use crate::engine::random;
use crate::renju::opening::Balance;
use crate::renju::{Engine, Point, Position, Rule, Size};

/// Made by `stoneline openings`; docs/matches.md has the commands.
const BUILT_IN: [(Rule, usize, &str); 5] = [
    (Rule::Renju, 15, include_str!("openings/renju-15.txt")),
    (Rule::Freestyle, 15, include_str!("openings/freestyle-15.txt")),
    (Rule::Freestyle, 20, include_str!("openings/freestyle-20.txt")),
    (Rule::Exact, 15, include_str!("openings/exact-15.txt")),
    (Rule::CaroExact, 15, include_str!("openings/caro-exact-15.txt")),
];
/// Other boards get up to this many, judged quickly when the match begins.
const MAX_IMPROVISED: usize = 200;
const QUICK: Balance = Balance { nodes: 4000, margin: 80, attempts: 60 };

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
}

/// The same for positions that differ only by order, rotation or reflection.
pub(crate) fn identity(position: &Position) -> Vec<(Point, usize)> {
    let image = |symmetry: usize| {
        let mut stones: Vec<_> = (0..)
            .zip(position.stones())
            .map(|(at, &point)| (position.size().mirror(point, symmetry), at % 2))
            .collect();
        stones.sort_unstable();
        stones
    };
    (0..position.size().symmetries()).map(image).min().unwrap_or_default()
}

/// Up to `count` move lists, chosen by `seed`.
pub(crate) fn built_in(rule: Rule, size: Size, count: usize, seed: u64) -> Vec<String> {
    if let Some((.., set)) = BUILT_IN.iter().find(|set| set.0 == rule && Size::square(set.1) == Ok(size)) {
        let mut openings: Vec<&str> = set.lines().collect();
        openings.shuffle(&mut random(seed, 0));
        return openings.into_iter().take(count).map(String::from).collect();
    }
    let (maker, mut engine) = (Maker { rule, size, stones: 3..=5, balance: QUICK, seed }, Engine::new());
    engine.set_table_bytes(1 << 20);
    (0..count.min(MAX_IMPROVISED) as u64)
        .map(|number| size.names(maker.make(&mut engine, number).0.stones()))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn built_in_openings_are_playable_and_distinct() {
        for (rule, side, text) in BUILT_IN {
            let size = Size::square(side).unwrap();
            let openings = crate::record::list::read_openings(text, rule, size).unwrap();
            let distinct: fxhash::FxHashSet<_> = openings
                .iter()
                .map(|moves| identity(&Position::from_moves(rule, size, moves).unwrap()))
                .collect();
            assert!(distinct.len() == openings.len() && distinct.len() >= 100, "{rule} {side}");
        }
    }
}
