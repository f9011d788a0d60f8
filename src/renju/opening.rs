//! Random openings that the engine finds level.

use rand::Rng;
use rand::seq::IndexedRandom;

use super::{Engine, Point, Position, Size};
use crate::engine::{Limits, Random};

/// How hard to look for a level position.
#[derive(Clone, Copy)]
pub(crate) struct Balance {
    /// The search that judges a position.
    pub nodes: u64,
    /// A score within this many points of 0 is level enough.
    pub margin: i32,
    /// After this many positions, the most level one will do.
    pub attempts: u32,
}

/// Each stage passes only promising positions on to a longer search.
const STAGES: [u64; 3] = [256, 16, 1];

impl Balance {
    /// `start` with `stones` more, played in turn, and how far its score is from 0.
    /// `keep_looking` can end the hunt early.
    pub fn extend(
        self,
        engine: &mut Engine,
        start: &Position,
        stones: usize,
        random: &mut Random,
        mut keep_looking: impl FnMut() -> bool,
    ) -> (Position, i32) {
        let mut best = ((0, 0), start.clone());
        for attempt in 0..self.attempts {
            let position = scatter(start, stones, random);
            let (mut passed, mut tilt) = (0, 0);
            for (stage, share) in
                STAGES.into_iter().enumerate().filter(|&(_, share)| share == 1 || self.nodes / share >= 100)
            {
                let limits = Limits {
                    target_nodes: Some(self.nodes / share / 2),
                    ..Limits::default().nodes(self.nodes / share)
                };
                tilt = engine.search(&position, limits).score().map_or(0, |score| score.points().abs());
                passed = stage + 1;
                if tilt > self.margin + 40 * (STAGES.len() - passed) as i32 {
                    break;
                }
            }
            if tilt <= self.margin {
                return (position, tilt);
            }
            let merit = (-tilt, passed);
            if attempt == 0 || merit > best.0 {
                best = (merit, position);
            }
            if !keep_looking() {
                break;
            }
        }
        (best.1, -best.0.0)
    }
}

/// Adds stones around a focus, which is as often near an edge as near the centre.
fn scatter(start: &Position, stones: usize, random: &mut Random) -> Position {
    let (mut position, size) = (start.clone(), start.size());
    let focus = match start.stones().choose(random) {
        Some(&stone) => stone,
        None if random.random_ratio(2, 5) => size.center(),
        None => anywhere(size, random),
    };
    let radius: i32 = *[2, 2, 2, 3, 3, 4, 7].choose(random).unwrap_or(&2);
    for _ in 0..100 * stones {
        let [dx, dy] = [0; 2].map(|_| random.random_range(-radius..=radius) as isize);
        let point = if random.random_ratio(1, 20) {
            Some(anywhere(size, random))
        } else {
            size.offset(focus, dx, dy)
        };
        if point.is_some_and(|point| position.play(point).is_ok_and(|outcome| outcome.is_some())) {
            position.undo();
        }
        if position.stones().len() == start.stones().len() + stones {
            break;
        }
    }
    position
}

fn anywhere(size: Size, random: &mut Random) -> Point {
    Point::at(random.random_range(0..size.width()), random.random_range(0..size.height()))
}
