//! A checked position: stones in the order they came, the rule and the side to move.

use std::fmt;

use rand::seq::{IndexedRandom, SliceRandom};

use super::grid::Grid;
use super::pattern::cell;
use super::shape::Shape;
use super::{Color, Error, Foul, Point, Rule, Size};
use crate::engine::Random;

/// How a game ended on the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    /// This side made a winning row.
    Five(Color),
    /// Black played a forbidden move, so white won.
    Foul(Foul),
    /// The board is full.
    Full,
}

impl Outcome {
    /// The winner, or `None` for a draw.
    pub fn winner(self) -> Option<Color> {
        match self {
            Self::Five(color) => Some(color),
            Self::Foul(_) => Some(Color::White),
            Self::Full => None,
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Five(color) => write!(formatter, "{color} wins with a five"),
            Self::Foul(foul) => write!(formatter, "white wins by black's {foul}"),
            Self::Full => formatter.write_str("drawn on a full board"),
        }
    }
}

/// A renju or gomoku position.
///
/// ```
/// use stoneline::renju::{Foul, Position, Rule, Size};
///
/// let size = Size::STANDARD;
/// let position = Position::from_moves(Rule::Renju, size, &size.parse_points("f8 a1 g8 a3 h6 a5 h7 a7")?)?;
/// assert_eq!(position.fouls(), [(size.parse_point("h8")?, Foul::DoubleThree)]);
/// # Ok::<(), stoneline::renju::Error>(())
/// ```
#[derive(Clone)]
pub struct Position {
    grid: Grid,
    stones: Vec<Point>,
    to_move: Color,
}

impl Position {
    /// An empty board, black to move.
    pub fn new(rule: Rule, size: Size) -> Self {
        Self { grid: Grid::new(rule, size), stones: Vec::new(), to_move: Color::Black }
    }

    /// The position after `moves`, played in turn from black.
    ///
    /// # Errors
    /// If a point is occupied or off the board.
    pub fn from_moves(rule: Rule, size: Size, moves: &[Point]) -> Result<Self, Error> {
        let mut position = Self::new(rule, size);
        moves.iter().try_for_each(|&point| position.play(point).map(drop))?;
        Ok(position)
    }

    /// Any arrangement of stones, such as a puzzle.
    ///
    /// # Errors
    /// If a point is given twice or is off the board.
    pub fn from_stones(
        rule: Rule,
        size: Size,
        black: &[Point],
        white: &[Point],
        to_move: Color,
    ) -> Result<Self, Error> {
        let mut position = Self::new(rule, size);
        black.iter().try_for_each(|&point| position.place(point, Some(Color::Black)))?;
        white.iter().try_for_each(|&point| position.place(point, Some(Color::White)))?;
        position.to_move = to_move;
        Ok(position)
    }

    /// The rule in force.
    pub fn rule(&self) -> Rule {
        self.grid.rule
    }

    /// The size of the board.
    pub fn size(&self) -> Size {
        self.grid.size
    }

    /// The side to move.
    pub fn to_move(&self) -> Color {
        self.to_move
    }

    /// The occupied points, oldest first.
    pub fn stones(&self) -> &[Point] {
        &self.stones
    }

    /// The colour of the stone at `point`.
    pub fn stone(&self, point: Point) -> Option<Color> {
        self.size().contains(point).then(|| self.grid.stone(point))?
    }

    /// Plays for the side to move, and tells whether that ends the game. A foul is a move that
    /// loses, not an error, and play may go on after the end.
    ///
    /// # Errors
    /// If the point is occupied or off the board; nothing changes then.
    pub fn play(&mut self, point: Point) -> Result<Option<Outcome>, Error> {
        let color = self.to_move;
        let foul = self.foul(point).filter(|_| color == Color::Black);
        self.place(point, Some(color))?;
        self.to_move = !color;
        Ok(if self.grid.shapes(point, color).contains(&Shape::Five) {
            Some(Outcome::Five(color))
        } else {
            foul.map(Outcome::Foul).or(self.is_full().then_some(Outcome::Full))
        })
    }

    /// Takes back the last stone, and gives the move to the other side.
    pub fn undo(&mut self) -> Option<Point> {
        let point = *self.stones.last()?;
        self.lift(point);
        Some(point)
    }

    /// The foul that black would commit at `point`, whoever is to move. Only renju has fouls.
    pub fn foul(&self, point: Point) -> Option<Foul> {
        (self.rule() == Rule::Renju && self.is_vacant(point)).then(|| self.grid.foul(point))?
    }

    /// Every point forbidden to black, row by row from the top.
    pub fn fouls(&self) -> Vec<(Point, Foul)> {
        let mut fouls = Vec::new();
        if self.rule() == Rule::Renju {
            self.grid.visit_suspects(|point| fouls.extend(self.grid.foul(point).map(|foul| (point, foul))));
        }
        fouls
    }

    /// The empty points where the side to move commits no foul.
    pub fn legal_moves(&self) -> Vec<Point> {
        let mut moves = self.grid.empty_points();
        if self.to_move == Color::Black {
            for (foul, _) in self.fouls() {
                moves.retain(|&point| point != foul);
            }
        }
        moves
    }

    /// Any legal move that is `allowed`; failing that any legal one, and last a foul.
    pub(crate) fn random_move(&self, random: &mut Random, allowed: impl Fn(Point) -> bool) -> Option<Point> {
        let mut vacant: Vec<Point> = self.size().points().filter(|&point| self.is_vacant(point)).collect();
        let first = *vacant.choose(random)?;
        if self.is_legal(first) && allowed(first) {
            return Some(first);
        }
        vacant.shuffle(random);
        vacant.into_iter().max_by_key(|&point| (self.is_legal(point), allowed(point)))
    }

    pub(crate) fn is_legal(&self, point: Point) -> bool {
        self.is_vacant(point) && (self.to_move == Color::White || self.foul(point).is_none())
    }

    /// Whether a stone of `color` at `point` would win.
    pub(crate) fn completes_five(&self, point: Point, color: Color) -> bool {
        self.is_vacant(point) && self.grid.shapes(point, color).contains(&Shape::Five)
    }

    /// The points where a stone of `color` would win.
    #[cfg(feature = "analysis")]
    pub(crate) fn five_points(&self, color: Color) -> impl Iterator<Item = Point> {
        self.size().points().filter(move |&point| self.completes_five(point, color))
    }

    pub(crate) fn is_vacant(&self, point: Point) -> bool {
        self.size().contains(point) && self.grid.is_empty(point)
    }

    /// White if black has more stones, and else black.
    #[cfg(feature = "analysis")]
    pub(crate) fn due_by_count(&self) -> Color {
        let black = self.stones.iter().filter(|&&point| self.stone(point) == Some(Color::Black)).count();
        if 2 * black > self.stones.len() { Color::White } else { Color::Black }
    }

    pub(crate) fn is_full(&self) -> bool {
        self.stones.len() == self.size().area()
    }

    /// The side that has a winning row on the board.
    pub(crate) fn five(&self) -> Option<Color> {
        let in_five = |point: &Point| {
            self.stone(*point).filter(|&color| self.grid.shapes(*point, color).contains(&Shape::Five))
        };
        self.stones.iter().find_map(in_five)
    }

    /// Adds a stone without passing the move. `None` is a dead stone, which serves neither side.
    pub(crate) fn place(&mut self, point: Point, color: Option<Color>) -> Result<(), Error> {
        let size = self.size();
        if !size.contains(point) {
            return Err(Error::OffBoard(format!("{point:?}"), size.to_string()));
        }
        if !self.grid.is_empty(point) {
            return Err(Error::Occupied(size.name(point)));
        }
        self.grid.toggle(point, color.map_or(cell::WALL, cell::of));
        self.stones.push(point);
        Ok(())
    }

    /// Removes the stone at `point`, if there is one, and gives the move to the other side.
    pub(crate) fn lift(&mut self, point: Point) -> bool {
        let Some(at) = self.stones.iter().position(|&stone| stone == point) else { return false };
        self.stones.remove(at);
        self.grid.toggle(point, self.grid.code(point));
        self.to_move = !self.to_move;
        true
    }

    pub(crate) fn set_to_move(&mut self, color: Color) {
        self.to_move = color;
    }

    pub(crate) fn set_rule(&mut self, rule: Rule) {
        self.grid.set_rule(rule);
    }

    pub(crate) fn grid(&self) -> &Grid {
        &self.grid
    }

    /// The same for positions that differ only by the order of the stones, a rotation or a reflection.
    pub(crate) fn identity(&self) -> Vec<(Point, u32)> {
        let image = |symmetry: usize| {
            let stone = |&point: &Point| (self.size().mirror(point, symmetry), self.grid.code(point));
            let mut stones: Vec<_> = self.stones.iter().map(stone).collect();
            stones.sort_unstable();
            stones
        };
        (0..self.size().symmetries()).map(image).min().unwrap_or_default()
    }

    /// The symmetries that map the stones onto themselves.
    pub(crate) fn symmetries(&self) -> Vec<usize> {
        let keeps = |&symmetry: &usize| {
            self.stones
                .iter()
                .all(|&point| self.grid.code(self.size().mirror(point, symmetry)) == self.grid.code(point))
        };
        (0..self.size().symmetries()).filter(keeps).collect()
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (size, stones) = (self.size(), self.size().names(&self.stones));
        write!(formatter, "{} {size} [{stones}] {} to move", self.rule(), self.to_move)
    }
}
