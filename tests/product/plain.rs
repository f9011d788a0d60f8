//! The rules of both games, written straight from their texts with no table. Tests and benchmarks
//! compare the fast code with these.

use stoneline::dosa;
use stoneline::renju::{Color, Foul, Position};

type Spot = (i32, i32);

pub struct Renju {
    stones: [[Option<Color>; 22]; 22],
    sides: Spot,
}

const LINES: [Spot; 4] = [(1, 0), (0, 1), (1, 1), (1, -1)];

fn along((x, y): Spot, (dx, dy): Spot, steps: i32) -> Spot {
    (x + dx * steps, y + dy * steps)
}

impl Renju {
    pub fn new(position: &Position) -> Self {
        let mut stones = [[None; 22]; 22];
        position.stones().iter().for_each(|&point| stones[point.x()][point.y()] = position.stone(point));
        Self { stones, sides: (position.size().width() as i32, position.size().height() as i32) }
    }

    fn is(&self, (x, y): Spot, stone: Option<Color>) -> bool {
        (0..self.sides.0).contains(&x)
            && (0..self.sides.1).contains(&y)
            && self.stones[x as usize][y as usize] == stone
    }

    fn with_black<T>(&mut self, (x, y): Spot, look: impl FnOnce(&mut Self) -> T) -> T {
        self.stones[x as usize][y as usize] = Some(Color::Black);
        let seen = look(self);
        self.stones[x as usize][y as usize] = None;
        seen
    }

    fn row_length(&self, spot: Spot, line: Spot) -> usize {
        1 + [-1, 1]
            .map(|way| {
                (1..).take_while(|steps| self.is(along(spot, line, way * steps), Some(Color::Black))).count()
            })
            .iter()
            .sum::<usize>()
    }

    /// The steps to the empty cell at each end of the row through `spot`.
    fn ends(&self, spot: Spot, line: Spot) -> impl Iterator<Item = i32> + use<> {
        let end = |way: i32| {
            (1..)
                .map(|steps| way * steps)
                .find(|&steps| !self.is(along(spot, line, steps), Some(Color::Black)))
        };
        [-1, 1]
            .map(|way| end(way).filter(|&steps| self.is(along(spot, line, steps), None)))
            .into_iter()
            .flatten()
    }

    /// How many ends of the row through `spot` make exactly five.
    fn five_ends(&mut self, spot: Spot, line: Spot) -> usize {
        self.ends(spot, line)
            .filter(|&steps| {
                self.with_black(along(spot, line, steps), |board| board.row_length(spot, line) == 5)
            })
            .count()
    }

    fn is_straight_four(&mut self, spot: Spot, line: Spot) -> bool {
        self.row_length(spot, line) == 4 && self.five_ends(spot, line) == 2
    }

    fn makes_five(&self, spot: Spot) -> bool {
        LINES.iter().any(|&line| self.row_length(spot, line) == 5)
    }

    fn is_three(&mut self, spot: Spot, line: Spot) -> bool {
        self.ends(spot, line).map(|steps| along(spot, line, steps)).any(|next| {
            self.with_black(next, |board| board.is_straight_four(spot, line))
                && !self.makes_five(next)
                && self.foul(next).is_none()
        })
    }

    pub fn foul(&mut self, spot: Spot) -> Option<Foul> {
        if !self.is(spot, None) || self.makes_five(spot) {
            return None;
        }
        self.with_black(spot, |board| {
            if LINES.iter().any(|&line| board.row_length(spot, line) > 5) {
                return Some(Foul::Overline);
            }
            let fours = LINES
                .map(|line| board.five_ends(spot, line) - usize::from(board.is_straight_four(spot, line)));
            if fours.iter().sum::<usize>() > 1 {
                return Some(Foul::DoubleFour);
            }
            (LINES.into_iter().filter(|&line| board.is_three(spot, line)).count() > 1)
                .then_some(Foul::DoubleThree)
        })
    }
}

/// Tries every stone on every cell.
pub fn dosa_moves(position: &dosa::Position) -> Vec<dosa::Move> {
    let (size, mut moves) = (position.size(), Vec::new());
    for (&from, number) in position.stones(position.to_move()).iter().zip(1..) {
        for to in (0..size * size).filter_map(|at| dosa::Cell::new(at % size, at / size)) {
            if from.x().abs_diff(to.x()) + from.y().abs_diff(to.y()) == number && position.stone(to).is_none()
            {
                moves.push(dosa::Move::Step { from, to });
            }
        }
    }
    if moves.is_empty() {
        moves.push(dosa::Move::Pass);
    }
    moves
}
