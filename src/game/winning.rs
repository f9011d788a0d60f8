//! The stones that have won a game.

use super::{Cause, Game, Position, Spot, spot_of_cell, spot_of_point};
use crate::renju::shape::Shape;
use crate::renju::{self, Color, Direction, Point};

impl Game {
    /// The rows with which the game was won, each in its order along the line.
    pub fn winning_rows(&self) -> Vec<Vec<Spot>> {
        let ending = self.ending().filter(|ending| matches!(ending.cause(), Cause::Five | Cause::Line));
        let Some(winner) = ending.and_then(|ending| ending.winner()) else { return Vec::new() };
        match self.position() {
            Position::Renju(position) => fives(position, winner.into()),
            Position::Dosa(position) => {
                let mut line: Vec<Spot> =
                    position.stones(winner.into()).iter().map(|&cell| spot_of_cell(cell)).collect();
                line.sort_unstable();
                vec![line]
            }
        }
    }
}

fn fives(position: &renju::Position, color: Color) -> Vec<Vec<Spot>> {
    let size = position.size();
    let is_own = |point: &Point| position.stone(*point) == Some(color);
    let mut rows = Vec::new();
    for point in size.points().filter(is_own) {
        for (direction, shape) in Direction::ALL.into_iter().zip(position.grid().shapes(point, color)) {
            let (dx, dy) = direction.delta();
            let is_first = size.offset(point, -dx, -dy).filter(is_own).is_none();
            if shape == Shape::Five && is_first {
                let row = std::iter::successors(Some(point), |&at| size.offset(at, dx, dy).filter(is_own));
                rows.push(row.map(spot_of_point).collect());
            }
        }
    }
    rows
}
