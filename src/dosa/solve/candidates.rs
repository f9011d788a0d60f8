//! Random positions in which a forced win is likely enough to look for.

use rand::Rng;
use rand::seq::{IndexedRandom, SliceRandom};

use crate::dosa::geometry::Geometry;
use crate::dosa::{Cell, Color, MAX_SIZE, Position};
use crate::engine::Random;

/// Larger boards have so many moves that nearly every line can be blocked by chance.
const LARGEST_OPEN_BOARD: usize = 4;
/// A defender that could step onto the line is placed again, up to this many times.
const PLACINGS: usize = 4;

/// A line of `builder`'s, taken apart by up to `moves` moves, and the other side's stones at random.
pub(crate) fn near_a_line(
    size: usize,
    moves: usize,
    builder: Color,
    to_move: Color,
    random: &mut Random,
) -> Option<Position> {
    let geometry = Geometry::of(size);
    let line = random.random_range(0..size) + if random.random() { MAX_SIZE } else { 0 };
    let mut own: Vec<Cell> = (0..size).map(|place| Cell::on(line, place)).collect();
    own.shuffle(random);
    for _ in 0..moves {
        let stone = random.random_range(0..size);
        own[stone] =
            geometry.ring(stone, own[stone]).choose(random).copied().filter(|to| !own.contains(to))?;
    }
    let gaps: Vec<Cell> =
        (0..size).map(|place| Cell::on(line, place)).filter(|cell| !own.contains(cell)).collect();
    let mut free: Vec<Cell> = Cell::all(size).filter(|cell| !own.contains(cell)).collect();
    let mut other = Vec::new();
    for number in 1..=size {
        let hinders = |cell: Cell| gaps.iter().any(|&gap| gap == cell || gap.distance(cell) == number);
        let mut at = random.random_range(0..free.len());
        for _ in 1..if size > LARGEST_OPEN_BOARD { PLACINGS.min(size / 2) } else { 1 } {
            if hinders(free[at]) {
                at = random.random_range(0..free.len());
            }
        }
        other.push(free.swap_remove(at));
    }
    let [red, white] = if builder == Color::Red { [own, other] } else { [other, own] };
    Position::from_stones(&red, &white, to_move).ok().filter(|position| position.winner().is_none())
}
