//! Renju games without a search. They look natural, are full of missed wins, and cost next to nothing.

use rand::Rng;
use rand::seq::IndexedRandom;

use crate::engine::{Isa, Random};
use crate::renju::board::Board;
use crate::renju::eval::{BIT, Evaluator};
use crate::renju::tactics::Verdict;
use crate::renju::{Network, Point, Position, Rule, Size};

const MAX_STONES: usize = 70;
/// The first stones stand at random near the centre, so that the games differ.
const OPENING_STONES: usize = 3;
/// The weight of the policy's best move, as a power of 2.
const BEST_WEIGHT: i32 = 12;

/// The positions of a game whose moves are drawn from the network's policy. In the last one the side
/// to move has an open four or a five to make, unless the game has grown too long.
pub(super) fn playout(network: &Network, rule: Rule, size: Size, random: &mut Random) -> Vec<Position> {
    let mut position = Position::new(rule, size);
    let mut board = Board::new(&position, Isa::detect());
    let mut evaluator = Evaluator::new(network, &board, size.area());
    let mut positions = Vec::new();
    while board.stones() < MAX_STONES && matches!(board.short_verdict(), Verdict::Open | Verdict::Forced(_)) {
        let point = if board.stones() < OPENING_STONES {
            Some(vacant_near(&position, size.center(), random))
        } else {
            policy_move(&board, &mut evaluator, random)
        };
        let Some(point) = point else { break };
        if position.play(point) != Ok(None) {
            break;
        }
        board.play(point);
        positions.push(position.clone());
    }
    positions
}

/// The square of 5 by 5 points around `center` must have an empty one.
fn vacant_near(position: &Position, center: Point, random: &mut Random) -> Point {
    loop {
        let [dx, dy] = [(); 2].map(|()| random.random_range(-2..=2_i32) as isize);
        if let Some(point) = position.size().offset(center, dx, dy).filter(|&point| position.is_vacant(point))
        {
            return point;
        }
    }
}

/// The weights are whole numbers, so that a seed gives the same game on every machine.
fn policy_move(board: &Board, evaluator: &mut Evaluator, random: &mut Random) -> Option<Point> {
    let menace = board.menace();
    let replies = board.replies(menace);
    let rated = evaluator.rated(
        board,
        menace,
        replies.iter().filter(|&point| !board.is_foul(point, board.to_move())),
    );
    let best = rated.iter().map(|&(_, policy)| policy).max()?;
    let weight =
        |&(_, policy): &(Point, i32)| (1_u32 << BEST_WEIGHT) >> ((best - policy) / BIT).min(BEST_WEIGHT + 1);
    rated.choose_weighted(random, weight).ok().map(|&(point, _)| point)
}
