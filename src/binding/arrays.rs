//! Positions as planes and moves as numbers, for those who train networks. docs/python.md defines both.

use std::path::PathBuf;

use super::played::Played;
use crate::analysis::Error;
use crate::engine::{Isa, Score};
use crate::game::{self, Game, Move, Position, Side, Spot, spot_of_cell, spot_of_point};
use crate::renju::{self, Point, Rule, Size};
use crate::train::{data, targets::targets, trainer::USUAL_HINDSIGHT};

/// The mover's stones, the opponent's, the mover's forbidden points, and whether the mover is black.
const RENJU_PLANES: usize = 4;
const MAX_BATCH: usize = 100_000;

fn cell_number(width: u32, Spot { x, y }: Spot) -> usize {
    (y * width + x) as usize
}

fn observe_renju(position: &renju::Position, planes: &mut [u8], mask: &mut [u8]) {
    let (size, us) = (position.size(), position.to_move());
    let number = |point: Point| cell_number(size.width() as u32, spot_of_point(point));
    let area = size.area();
    mask.fill(1);
    for &point in position.stones() {
        planes[usize::from(position.stone(point) != Some(us)) * area + number(point)] = 1;
        mask[number(point)] = 0;
    }
    if us == renju::Color::White {
        return;
    }
    planes[3 * area..].fill(1);
    let fouls = position.fouls();
    // Black who has only forbidden points left must still move.
    let must_foul = position.stones().len() + fouls.len() == area;
    for (point, _) in fouls {
        planes[2 * area + number(point)] = 1;
        mask[number(point)] = u8::from(must_foul);
    }
}

/// Writes the position into `planes` and `mask`, which must be all zeros.
fn observe(game: &Game, planes: &mut [u8], mask: &mut [u8]) {
    match game.position() {
        Position::Renju(position) => observe_renju(position, planes, mask),
        Position::Dosa(position) => {
            let (side, us) = (position.size(), position.to_move());
            let stones = position.stones(us).iter().chain(position.stones(!us));
            for (plane, &cell) in stones.enumerate() {
                planes[plane * side * side + cell_number(side as u32, spot_of_cell(cell))] = 1;
            }
            for action in game.legal_moves().into_iter().filter_map(|mv| action_of(game, mv)) {
                mask[action] = 1;
            }
        }
    }
    if game.ending().is_some() {
        mask.fill(0);
    }
}

/// The planes, the rows and the columns.
fn shape(game: &Game) -> [usize; 3] {
    let (width, height) = game.setup().extent();
    let planes = game.dosa().map_or(RENJU_PLANES, |position| 2 * position.size());
    [planes, height as usize, width as usize]
}

fn action_count(game: &Game) -> usize {
    let [_, rows, columns] = shape(game);
    game.dosa().map_or(rows * columns, |position| position.size() * rows * columns + 1)
}

fn action_of(game: &Game, mv: Move) -> Option<usize> {
    let (width, height) = game.setup().extent();
    match (mv, game.dosa()) {
        (Move::Place(spot), None) => Some(cell_number(width, spot)),
        (Move::Step(from, to), Some(position)) => {
            let stones = position.stones(position.to_move());
            let stone = stones.iter().position(|&cell| spot_of_cell(cell) == from)?;
            Some(stone * (width * height) as usize + cell_number(width, to))
        }
        (Move::Pass, Some(_)) => Some(action_count(game) - 1),
        _ => None,
    }
}

fn move_of(game: &Game, action: i64) -> Result<Move, Error> {
    let count = action_count(game);
    let Some(action) = u32::try_from(action).ok().filter(|&action| (action as usize) < count) else {
        return Err(Error::Invalid(format!("the action {action} is not from 0 to {}", count - 1)));
    };
    let (width, height) = game.setup().extent();
    let to = Spot { x: action % width, y: action / width % height };
    let Some(position) = game.dosa() else { return Ok(Move::Place(to)) };
    let stone = position.stones(position.to_move()).get((action / (width * height)) as usize);
    Ok(stone.map_or(Move::Pass, |&from| Move::Step(spot_of_cell(from), to)))
}

impl Played {
    /// The planes, the rows and the columns of an observation, and the number of actions.
    pub fn shape(&self) -> ([usize; 3], usize) {
        (shape(self.game()), action_count(self.game()))
    }

    /// The position's planes, and its mask of legal actions.
    pub fn observe(&self) -> (Vec<u8>, Vec<u8>) {
        let (shape, actions) = self.shape();
        let (mut planes, mut mask) = (vec![0; shape.iter().product()], vec![0; actions]);
        observe(self.game(), &mut planes, &mut mask);
        (planes, mask)
    }

    /// The name of the move that `action` stands for.
    pub fn move_of(&self, action: i64) -> Result<String, Error> {
        Ok(self.game().name(move_of(self.game(), action)?))
    }

    /// The action that stands for the move of this `name`.
    pub fn action_of(&self, name: &str) -> Result<usize, Error> {
        let action = match self.game().parse_moves(name)?[..] {
            [mv] => action_of(self.game(), mv),
            _ => None,
        };
        action.ok_or_else(|| Error::invalid("that is not one move of the side to move"))
    }
}

/// Many games that take a step together. One that ends starts again.
pub struct Batch {
    start: Game,
    games: Vec<Game>,
}

/// For each game of a batch, what its step has brought.
pub struct Steps {
    /// For the side that moved: 1 for a win, -1 for a loss, and else 0.
    pub rewards: Vec<i8>,
    /// 1 if the game has ended, and started again.
    pub ended: Vec<u8>,
}

impl Batch {
    /// So many games from the position of `start`.
    pub fn new(start: &Played, count: usize) -> Result<Self, Error> {
        if !(1..=MAX_BATCH).contains(&count) {
            return Err(Error::Invalid(format!("a batch has from 1 to {MAX_BATCH} games")));
        }
        let start = start.game().clone();
        start.ending().map_or(Ok(()), |ending| Err(Error::Over(ending)))?;
        Ok(Self { games: vec![start.clone(); count], start })
    }

    /// Starts all games again.
    pub fn reset(&mut self) {
        self.games.fill(self.start.clone());
    }

    /// Makes a move in each game. If one of them cannot be made, none is.
    pub fn step(&mut self, actions: &[i64]) -> Result<Steps, Error> {
        if actions.len() != self.games.len() {
            return Err(Error::Invalid(format!(
                "there are {} actions for {} games",
                actions.len(),
                self.games.len()
            )));
        }
        let mut steps = Steps { rewards: vec![0; actions.len()], ended: vec![0; actions.len()] };
        for (place, &action) in actions.iter().enumerate() {
            let game = &mut self.games[place];
            let mover = game.to_move();
            match move_of(game, action).and_then(|mv| Ok(game.play(mv)?)) {
                Ok(None) => {}
                Ok(Some(ending)) => {
                    steps.ended[place] = 1;
                    steps.rewards[place] =
                        ending.winner().map_or(0, |winner: Side| if winner == mover { 1 } else { -1 });
                }
                Err(error) => {
                    for game in &mut self.games[..place] {
                        game.undo();
                    }
                    return Err(game::Error::new(format!("game {place}: {error}")).into());
                }
            }
        }
        for (game, _) in self.games.iter_mut().zip(&steps.ended).filter(|&(_, &ended)| ended == 1) {
            game.clone_from(&self.start);
        }
        Ok(steps)
    }

    /// The bytes of all games' planes, and of their masks.
    pub fn sizes(&self) -> (usize, usize) {
        let planes: usize = shape(&self.start).iter().product();
        (self.games.len() * planes, self.games.len() * action_count(&self.start))
    }

    /// Writes every game into `planes` and `masks`, which must be all zeros and of those [sizes](Self::sizes).
    pub fn observe(&self, planes: &mut [u8], masks: &mut [u8]) {
        let planes = planes.chunks_exact_mut(shape(&self.start).iter().product());
        let masks = masks.chunks_exact_mut(action_count(&self.start));
        for (game, (planes, mask)) in self.games.iter().zip(planes.zip(masks)) {
            observe(game, planes, mask);
        }
    }
}

/// The searched positions of self-play games, one after another.
#[derive(Default)]
pub struct SelfPlay {
    /// As for a game.
    pub planes: Vec<u8>,
    /// As for a game.
    pub masks: Vec<u8>,
    /// The action that the search found.
    pub actions: Vec<i64>,
    /// The mover's win chance.
    pub values: Vec<f32>,
}

impl SelfPlay {
    /// Up to `limit` positions of the games on a board of `size`, and under `rule` if one is given.
    pub fn read(paths: &[PathBuf], size: Size, rule: Option<Rule>, limit: usize) -> anyhow::Result<Self> {
        let mut found = Self::default();
        for path in paths {
            data::read(path, |game, _| {
                if game.size == size
                    && rule.is_none_or(|rule| rule == game.rule)
                    && found.actions.len() < limit
                {
                    found.add(&game, limit);
                }
            })?;
        }
        Ok(found)
    }

    fn add(&mut self, game: &data::Playout, limit: usize) {
        let (size, area) = (game.size, game.size.area());
        let mut position = renju::Position::from_moves(game.rule, size, &game.opening)
            .expect("reading a game checks its points");
        let targets = targets(game, USUAL_HINDSIGHT, Isa::detect());
        for (turn, target) in game.turns.iter().zip(targets).take(limit - self.actions.len()) {
            let (planes, masks) = (self.planes.len(), self.masks.len());
            self.planes.resize(planes + RENJU_PLANES * area, 0);
            self.masks.resize(masks + area, 0);
            observe_renju(&position, &mut self.planes[planes..], &mut self.masks[masks..]);
            self.actions.push(cell_number(size.width() as u32, spot_of_point(turn.best)) as i64);
            self.values.push(target.map_or(Score(turn.score.into()).win_chance(), |target| target.value));
            position.play(turn.played).expect("reading a game checks its points");
        }
    }
}
