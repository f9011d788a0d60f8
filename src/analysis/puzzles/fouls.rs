//! Puzzles that ask for black's forbidden points.

use rand::Rng;
use rand::seq::IndexedRandom;

use super::playout::playout;
use super::request::Target;
use super::{MadePuzzle, Puzzle, PuzzleKind};
use crate::engine::Random;
use crate::game::{Game, Move, MoveLimit};
use crate::renju::shape::Shape;
use crate::renju::{Color, Network, Point, Position, Rule, Size};

/// The stones of the game that a position grows from.
const START_STONES: usize = 12;
/// The most stones that are added to those: so many, and so many more for each forbidden point.
const ADDED_STONES: usize = 12;
const ADDED_STONES_PER_FOUL: usize = 6;
/// Each added stone is the best of so many.
const CANDIDATES: usize = 16;
/// From so many forbidden points on, a puzzle has a subtle decoy.
const SUBTLE_FROM: usize = 3;

/// The points of a position that are forbidden, and those that only look so.
#[derive(Default)]
struct Census {
    fouls: usize,
    decoys: usize,
    /// The decoys other than four-threes: a double three with a false three, or a five that outranks a foul.
    subtle: usize,
    /// White could make a five, or black a plain one, so that nobody would ask about fouls.
    is_decided: bool,
}

impl Census {
    fn of(position: &Position) -> Self {
        let mut census = Self::default();
        for point in position.size().points().filter(|&point| position.is_vacant(point)) {
            let shapes = position.grid().shapes(point, Color::Black);
            let threes = shapes.iter().filter(|shape| shape.is_open_three()).count();
            let fours = shapes.iter().filter(|shape| shape.is_four()).count();
            let is_foul_shape = threes > 1
                || fours > 1
                || shapes.contains(&Shape::Overline)
                || shapes.contains(&Shape::DoubleFour);
            if is_foul_shape && position.foul(point).is_some() {
                census.fouls += 1;
            } else if is_foul_shape {
                census.decoys += 1;
                census.subtle += 1;
            } else if shapes.contains(&Shape::Five) {
                census.is_decided = true;
            } else if threes == 1 && fours == 1 {
                census.decoys += 1;
            }
            census.is_decided |= position.completes_five(point, Color::White);
        }
        census
    }

    /// How far the position is from a puzzle with so many `fouls`.
    fn distance(&self, fouls: usize) -> usize {
        let lacks_subtle = fouls >= SUBTLE_FROM && self.subtle == 0;
        self.fouls.abs_diff(fouls) + (fouls - 1).saturating_sub(self.decoys) + 2 * usize::from(lacks_subtle)
    }
}

/// Games have few forbidden points, so the start of one is played on by both sides with that aim.
pub(super) fn grown_fouls_puzzle(
    network: &Network,
    size: Size,
    target: &Target,
    random: &mut Random,
) -> Option<MadePuzzle> {
    let fouls = random.random_range(target.moves.clone());
    let mut position = playout(network, Rule::Renju, size, random).into_iter().nth(START_STONES - 1)?;
    for _ in 0..ADDED_STONES + ADDED_STONES_PER_FOUL * fouls {
        let (distance, next) = grow(&position, fouls, random)?;
        position = next;
        if distance == 0 && position.to_move() == Color::Black {
            return fouls_puzzle(&position, target);
        }
    }
    None
}

/// `position` with one more stone beside the others, and its distance from the puzzle.
fn grow(position: &Position, fouls: usize, random: &mut Random) -> Option<(usize, Position)> {
    let mut candidates = Vec::new();
    for _ in 0..CANDIDATES {
        let neighbour: Point = *position.stones().choose(random)?;
        let [dx, dy] = [(); 2].map(|()| random.random_range(-1..=1_i32) as isize);
        let Some(point) = position.size().offset(neighbour, dx, dy) else { continue };
        let mut next = position.clone();
        if next.play(point) != Ok(None) {
            continue;
        }
        let census = Census::of(&next);
        if !census.is_decided {
            candidates.push((census.distance(fouls), next));
        }
    }
    candidates.into_iter().min_by_key(|&(distance, _)| distance)
}

/// The puzzle in `position`, if black is to move and has a number of forbidden points that is asked for.
pub(super) fn fouls_puzzle(position: &Position, target: &Target) -> Option<MadePuzzle> {
    let game = Game::from_position(crate::game::Position::Renju(position.clone()), MoveLimit::Unstated);
    let forbidden = forbidden_points(&game);
    if position.to_move() != Color::Black || !target.moves.contains(&forbidden.len()) {
        return None;
    }
    let is_subtle = Census::of(position).subtle > 0;
    Some(MadePuzzle::new(
        Puzzle { game, kind: PuzzleKind::Fouls },
        forbidden.len(),
        &forbidden,
        &[],
        is_subtle,
    ))
}

/// Black's forbidden points in `game`, row by row from the top.
pub(super) fn forbidden_points(game: &Game) -> Vec<Move> {
    let fouls = game.renju().map(Position::fouls).unwrap_or_default();
    fouls.into_iter().map(|(point, _)| point.into()).collect()
}
