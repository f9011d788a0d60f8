//! A checked game: the stones, the moves that led here, and how it ends.

use std::fmt;

use super::board::{Board, Step};
use super::{Cell, Color, Error, Layout, MAX_SIZE, MIN_SIZE, Move};

/// How a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    /// This side has all its stones in one row or column.
    Line(Color),
    /// Drawn: the position has occurred three times with the same side to move.
    Repetition,
    /// Drawn: the limit of plies is reached.
    MoveLimit,
}

/// A DOSA position with its history.
///
/// ```
/// use stoneline::Limits;
/// use stoneline::dosa::{Color, Engine, Layout, Position};
///
/// let mut position = Position::new(12, Layout::Mirrored, Color::Red)?;
/// let best = Engine::new().search(&position, Limits::default().nodes(10_000)).best_move().unwrap();
/// assert_eq!(position.play(best)?, None);
/// assert_eq!(position.to_move(), Color::White);
/// # Ok::<(), stoneline::dosa::Error>(())
/// ```
#[derive(Clone)]
pub struct Position {
    pub(super) board: Board,
    /// Each move made, the cell that it left, and the key before it.
    history: Vec<(Step, Cell, u64)>,
    max_plies: Option<usize>,
}

impl Position {
    /// The plies after which a game is drawn, unless [`Self::set_max_plies`] says otherwise.
    pub const DEFAULT_MAX_PLIES: usize = 400;

    /// The start of a game on a board of `size` by `size`.
    ///
    /// # Errors
    /// If the size is not from 3 to 20.
    pub fn new(size: usize, layout: Layout, first: Color) -> Result<Self, Error> {
        if !(MIN_SIZE..=MAX_SIZE).contains(&size) {
            return Err(Error::Size(size));
        }
        let [red, white] = Color::BOTH.map(|color| {
            let start = |stone: usize| match layout {
                _ if stone % 2 == color as usize => Cell::at(stone, 0),
                Layout::Mirrored => Cell::at(stone, size - 1),
                Layout::Rotated => Cell::at(size - 1 - stone, size - 1),
            };
            (0..size).map(start).collect::<Vec<_>>()
        });
        Self::from_stones(&red, &white, first)
    }

    /// Any arrangement. Each side's cells are listed in the order of its stones' numbers, and their
    /// count is the size of the board.
    ///
    /// # Errors
    /// If the counts differ or are not from 3 to 20, or a cell is off the board or used twice.
    pub fn from_stones(red: &[Cell], white: &[Cell], to_move: Color) -> Result<Self, Error> {
        let size = red.len();
        if size != white.len() {
            return Err(Error::Uneven);
        }
        if !(MIN_SIZE..=MAX_SIZE).contains(&size) {
            return Err(Error::Size(size));
        }
        let all = [red, white].concat();
        for (at, &cell) in all.iter().enumerate() {
            if cell.x().max(cell.y()) >= size {
                return Err(Error::OffBoard(cell));
            }
            if all[..at].contains(&cell) {
                return Err(Error::Occupied(cell));
            }
        }
        Ok(Self {
            board: Board::new([red, white], to_move),
            history: Vec::new(),
            max_plies: Some(Self::DEFAULT_MAX_PLIES),
        })
    }

    /// The side of the board, which is also each side's number of stones.
    pub fn size(&self) -> usize {
        self.board.size()
    }

    /// The side to move.
    pub fn to_move(&self) -> Color {
        self.board.to_move
    }

    /// The cells of `color`'s stones, from number 1 up.
    pub fn stones(&self, color: Color) -> &[Cell] {
        self.board.stones(color)
    }

    /// The colour and the number of the stone on `cell`.
    pub fn stone(&self, cell: Cell) -> Option<(Color, usize)> {
        Color::BOTH
            .into_iter()
            .find_map(|color| Some((color, self.stones(color).iter().position(|&at| at == cell)? + 1)))
    }

    /// The moves made so far.
    pub fn moves(&self) -> Vec<Move> {
        let describe = |&(step, from, _): &(Step, Cell, u64)| {
            step.stone().map_or(Move::Pass, |_| Move::Step { from, to: step.to() })
        };
        self.history.iter().map(describe).collect()
    }

    /// Sets the plies after which the game is drawn; `None` is no limit.
    pub fn set_max_plies(&mut self, max_plies: Option<usize>) {
        self.max_plies = max_plies;
    }

    /// The plies left before the limit. A game that has gone past it evidently has none.
    pub(crate) fn plies_left(&self) -> Option<usize> {
        self.max_plies?.checked_sub(self.history.len()).filter(|&left| left > 0)
    }

    /// The legal moves: none once a line is complete, and a lone pass if no stone can move.
    pub fn legal_moves(&self) -> Vec<Move> {
        self.board
            .steps()
            .into_iter()
            .filter(|_| self.winner().is_none())
            .map(|step| self.board.describe(step))
            .collect()
    }

    /// Makes a move, and tells whether that ends the game. Play may go on after a draw.
    ///
    /// # Errors
    /// Gives the reason why the move is illegal; nothing changes then.
    pub fn play(&mut self, turn: Move) -> Result<Option<Outcome>, Error> {
        let (step, key) = (self.check(turn)?, self.board.key());
        self.history.push((step, self.board.play(step), key));
        Ok(self.outcome())
    }

    pub(super) fn check(&self, turn: Move) -> Result<Step, Error> {
        if let Some(winner) = self.winner() {
            return Err(Error::Won(winner));
        }
        let Move::Step { from, to } = turn else {
            return if self.board.steps() == [Step::PASS] { Ok(Step::PASS) } else { Err(Error::Pass) };
        };
        if let Some(outside) = [from, to].into_iter().find(|cell| cell.x().max(cell.y()) >= self.size()) {
            return Err(Error::OffBoard(outside));
        }
        match self.stone(from).ok_or(Error::Vacant(from))? {
            (color, _) if color != self.to_move() => Err(Error::Foreign(from, self.to_move())),
            (_, number) if from.distance(to) != number => Err(Error::Distance(number, from.distance(to))),
            _ if !self.board.is_empty(to) => Err(Error::Occupied(to)),
            (_, number) => Ok(Step::new(number - 1, to)),
        }
    }

    /// Takes back the last move.
    pub fn undo(&mut self) -> Option<Move> {
        let (step, from, _) = self.history.pop()?;
        self.board.undo(step, from);
        Some(self.board.describe(step))
    }

    pub(crate) fn winner(&self) -> Option<Color> {
        [!self.to_move(), self.to_move()].into_iter().find(|&color| self.board.has_line(color))
    }

    /// How the game has ended, if it has.
    pub fn outcome(&self) -> Option<Outcome> {
        if let Some(winner) = self.winner() {
            Some(Outcome::Line(winner))
        } else if self.earlier_keys().filter(|&key| key == self.board.key()).count() >= 2 {
            Some(Outcome::Repetition)
        } else {
            self.max_plies.is_some_and(|limit| self.history.len() >= limit).then_some(Outcome::MoveLimit)
        }
    }

    /// The same stones with the other side to move and no history, unless the limit leaves it no move.
    #[cfg(feature = "analysis")]
    pub(crate) fn after_null_move(&self) -> Option<Self> {
        let mut board = self.board.clone();
        board.play(Step::PASS);
        (self.plies_left() != Some(1)).then(|| Self { board, history: Vec::new(), max_plies: self.max_plies })
    }

    /// This position's board, then each earlier one.
    pub(super) fn boards_backwards(&self) -> impl Iterator<Item = Board> + '_ {
        let earlier = self.history.iter().rev().scan(self.board.clone(), |board, &(step, from, _)| {
            board.undo(step, from);
            Some(board.clone())
        });
        std::iter::once(self.board.clone()).chain(earlier)
    }

    /// The keys of the positions before this one, oldest first.
    pub(super) fn earlier_keys(&self) -> impl Iterator<Item = u64> + '_ {
        self.history.iter().map(|&(_, _, key)| key)
    }

    /// The number of ways to play `depth` more plies, ignoring draws. A won game is not continued.
    pub fn perft(&self, depth: u32) -> u64 {
        self.board.clone().perft(depth)
    }
}

/// Those of `keys` that occur more than once, sorted.
pub(super) fn repeated_keys(keys: impl Iterator<Item = u64>) -> Vec<u64> {
    let mut keys: Vec<u64> = keys.collect();
    keys.sort_unstable();
    keys.windows(2).filter(|pair| pair[0] == pair[1]).map(|pair| pair[0]).collect()
}

impl fmt::Debug for Position {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            formatter,
            "red {:?} white {:?}, {} to move",
            self.stones(Color::Red),
            self.stones(Color::White),
            self.to_move()
        )
    }
}
