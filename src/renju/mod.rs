//! Renju and gomoku: positions, fouls, the engine and the solver.

pub(crate) mod board;
mod error;
pub(crate) mod eval;
#[cfg(feature = "analysis")]
mod explain;
mod foul;
mod grid;
mod notation;
pub(crate) mod opening;
pub(crate) mod pattern;
mod point;
mod point_set;
mod position;
mod rule;
pub(crate) mod search;
mod sequel;
pub(crate) mod shape;
pub(crate) mod solve;
pub(crate) mod tactics;
pub(crate) mod threat;
mod threat_map;

pub use error::Error;
pub use eval::Network;
pub use foul::Foul;
pub(crate) use point::Direction;
#[cfg(feature = "analysis")]
pub(crate) use point::sides;
pub use point::{Color, Point, Size};
pub use position::{Outcome, Position};
pub use rule::Rule;
pub use search::Engine;
pub use solve::{Answer, Flaw, Method, Proof, Solver};

/// An empty board of some rule and size, and moves that crowd together on it.
#[cfg(test)]
pub(crate) fn random_game(seed: u64) -> (Position, Vec<Point>) {
    use rand::Rng;
    use rand::seq::IndexedRandom;

    let mut random = crate::engine::random(seed, 0);
    let rule = if seed.is_multiple_of(2) { Rule::Renju } else { *Rule::ALL.choose(&mut random).unwrap() };
    let size = Size::new(random.random_range(5..=22), random.random_range(5..=22)).unwrap();
    let mut moves =
        vec![Point::at(random.random_range(0..size.width()), random.random_range(0..size.height()))];
    for _ in 0..200 {
        let near = *moves.choose(&mut random).unwrap();
        let [dx, dy] = [0; 2].map(|_| random.random_range(-2..=2_i32) as isize);
        moves.extend(size.offset(near, dx, dy).filter(|point| !moves.contains(point)));
    }
    (Position::new(rule, size), moves)
}
