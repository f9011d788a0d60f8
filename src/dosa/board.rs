//! The stones as bitboards, with unchecked, reversible moves.

use smallvec::SmallVec;

use super::cell::{CELLS, LINES};
use super::geometry::Geometry;
use super::{Cell, Color, MAX_SIZE, Move};
use crate::engine::scramble;

/// More than the rings of all one side's stones hold, and a power of two.
pub(super) const MAX_MOVES: usize = 1024;

/// A move inside the engine: the stone's number, then its target. It is never 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Step(pub u16);

impl Step {
    pub const PASS: Self = Self(1);

    #[inline(always)]
    pub fn new(stone: usize, to: Cell) -> Self {
        Self(((stone + 1) * CELLS + to.index()) as u16)
    }

    /// The stone that moves, unless this is a pass.
    #[inline(always)]
    pub fn stone(self) -> Option<usize> {
        (usize::from(self.0) / CELLS).checked_sub(1)
    }

    #[inline(always)]
    pub fn to(self) -> Cell {
        Cell::from_index(self.0)
    }
}

/// The places along `line` at the distance that `stone` moves from `cell`. Some may be off the board.
#[inline(always)]
pub(super) fn reach(stone: usize, cell: Cell, line: usize) -> u32 {
    let (cell, row) = cell.facing(line);
    let across = (stone + 1).checked_sub(cell.y().abs_diff(row));
    across.map_or(0, |across| 1 << cell.x() << across | 1 << cell.x() >> across)
}

/// One side's stones.
#[derive(Clone)]
pub(super) struct Army {
    pub cells: [Cell; MAX_SIZE],
    /// A bit for each stone along each row and column.
    pub masks: [u32; LINES],
    pub counts: [u8; LINES],
    /// The same for either colour with the same stones.
    pub key: u64,
}

impl Army {
    /// Puts a stone down, or with `sign` -1 picks it up.
    #[inline(always)]
    fn toggle(&mut self, stone: usize, cell: Cell, sign: i8) {
        for (line, place) in cell.lines().into_iter().zip([cell.x(), cell.y()]) {
            self.masks[line] ^= 1 << place;
            self.counts[line] = self.counts[line].wrapping_add_signed(sign);
        }
        self.key ^= scramble(Step::new(stone, cell).0.into());
    }

    #[inline(always)]
    fn shift(&mut self, stone: usize, to: Cell) -> Cell {
        let from = std::mem::replace(&mut self.cells[stone], to);
        self.toggle(stone, from, -1);
        self.toggle(stone, to, 1);
        from
    }

    /// The most stones on any one line.
    #[inline(always)]
    pub fn longest(&self) -> usize {
        self.counts.iter().copied().fold(0, u8::max).into()
    }
}

#[derive(Clone)]
pub(super) struct Board {
    pub geometry: &'static Geometry,
    armies: [Army; 2],
    pub to_move: Color,
}

impl Board {
    /// `stones` are each colour's distinct cells in number order.
    pub fn new(stones: [&[Cell]; 2], to_move: Color) -> Self {
        let armies = stones.map(|cells| {
            let mut army = Army { cells: Default::default(), masks: [0; LINES], counts: [0; LINES], key: 0 };
            army.cells[..cells.len()].copy_from_slice(cells);
            cells.iter().enumerate().for_each(|(stone, &cell)| army.toggle(stone, cell, 1));
            army
        });
        Self { geometry: Geometry::of(stones[0].len()), armies, to_move }
    }

    #[inline(always)]
    pub fn size(&self) -> usize {
        self.geometry.size
    }

    #[inline(always)]
    pub fn army(&self, color: Color) -> &Army {
        &self.armies[color as usize]
    }

    #[inline(always)]
    pub fn stones(&self, color: Color) -> &[Cell] {
        &self.army(color).cells[..self.size()]
    }

    #[inline(always)]
    pub fn key(&self) -> u64 {
        self.armies[0].key ^ self.armies[1].key.rotate_left(29) ^ (self.to_move as u64 * scramble(0))
    }

    /// The numbers of the rows, then of the columns.
    pub fn lines(&self) -> impl Iterator<Item = usize> + use<> {
        (0..self.size()).chain(MAX_SIZE..MAX_SIZE + self.size())
    }

    /// The empty places along `line`.
    #[inline(always)]
    pub fn gaps(&self, line: usize) -> u32 {
        !(self.armies[0].masks[line] | self.armies[1].masks[line]) & ((1 << self.size()) - 1)
    }

    #[inline(always)]
    pub fn is_empty(&self, cell: Cell) -> bool {
        (self.armies[0].masks[cell.y()] | self.armies[1].masks[cell.y()]) >> cell.x() & 1 == 0
    }

    /// Makes a move, and returns what `undo` needs.
    #[inline(always)]
    pub fn play(&mut self, step: Step) -> Cell {
        let army = &mut self.armies[self.to_move as usize];
        self.to_move = !self.to_move;
        step.stone().map_or(step.to(), |stone| army.shift(stone, step.to()))
    }

    #[inline(always)]
    pub fn undo(&mut self, step: Step, from: Cell) {
        self.to_move = !self.to_move;
        if let Some(stone) = step.stone() {
            self.armies[self.to_move as usize].shift(stone, from);
        }
    }

    /// Lists the legal moves, which are a lone pass if no stone can move.
    #[inline(always)]
    pub fn generate<'a>(&self, steps: &'a mut [Step; MAX_MOVES]) -> &'a [Step] {
        let mut count = 0;
        for (stone, &from) in self.stones(self.to_move).iter().enumerate() {
            for &to in self.geometry.ring(stone, from) {
                steps[count % MAX_MOVES] = Step::new(stone, to);
                count += usize::from(self.is_empty(to));
            }
        }
        if count == 0 {
            steps[0] = Step::PASS;
        }
        &steps[..count.max(1)]
    }

    pub fn steps(&self) -> Vec<Step> {
        self.generate(&mut [Step::PASS; MAX_MOVES]).to_vec()
    }

    /// `step` as the side to move would write it.
    pub fn describe(&self, step: Step) -> Move {
        step.stone()
            .map_or(Move::Pass, |stone| Move::Step { from: self.stones(self.to_move)[stone], to: step.to() })
    }

    /// The same for `steps` that are played one after another.
    pub fn describe_line(&self, steps: &[Step]) -> Vec<Move> {
        let mut board = self.clone();
        let describe = |&step: &Step| {
            let described = board.describe(step);
            board.play(step);
            described
        };
        steps.iter().map(describe).collect()
    }

    #[inline(always)]
    pub fn has_line(&self, color: Color) -> bool {
        self.army(color).longest() == self.size()
    }

    /// The move with which `color` would complete a line. Only one line can lack a single stone,
    /// except on the smallest board.
    #[inline(always)]
    pub fn finish(&self, color: Color) -> Option<Step> {
        let army = self.army(color);
        if army.longest() + 1 != self.size() {
            return None;
        }
        (0..LINES)
            .filter(|&line| usize::from(army.counts[line]) + 1 == self.size() && self.gaps(line) != 0)
            .find_map(|line| {
                let gap = Cell::on(line, self.gaps(line).trailing_zeros() as usize);
                let stone = self.stones(color).iter().position(|cell| !cell.lines().contains(&line))?;
                (army.cells[stone].distance(gap) == stone + 1).then(|| Step::new(stone, gap))
            })
    }

    /// The empty places along `line` that `color` can reach in one move.
    #[inline(always)]
    pub fn entries(&self, color: Color, line: usize) -> u32 {
        self.cover(color, line) & self.gaps(line)
    }

    /// The places along `line` that `color` could reach in one move if they were empty.
    #[inline(always)]
    pub fn cover(&self, color: Color, line: usize) -> u32 {
        self.stones(color)
            .iter()
            .enumerate()
            .fold(0, |cover, (stone, &cell)| cover | reach(stone, cell, line))
    }

    /// The moves after which the side to move could complete a line, each with whether the other
    /// side can stop that.
    pub fn threats(&mut self) -> SmallVec<[(Step, bool); 8]> {
        let (us, mut threats) = (self.to_move, SmallVec::new());
        for line in 0..LINES {
            let (army, enemies) = (self.army(us), self.army(!us).counts[line]);
            let (cells, missing) = (army.cells, self.size() - usize::from(army.counts[line]));
            if missing > 2 || enemies > 0 {
                continue;
            }
            for (stone, &from) in cells[..self.size()].iter().enumerate() {
                // The last stone may go anywhere; any other must land on the line.
                let is_last = missing == 1 && !from.lines().contains(&line);
                for &to in self.geometry.ring(stone, from) {
                    if (is_last || to.lines().contains(&line)) && self.is_empty(to) {
                        let step = Step::new(stone, to);
                        self.play(step);
                        let stoppable =
                            |last: Step| self.entries(!us, last.to().y()) >> last.to().x() & 1 != 0;
                        threats.extend(self.finish(us).map(|last| (step, stoppable(last))));
                        self.undo(step, from);
                    }
                }
            }
        }
        threats
    }

    /// The number of ways to play `depth` plies. A won game is not continued.
    pub fn perft(&mut self, depth: u32) -> u64 {
        if depth == 0 || self.has_line(!self.to_move) {
            return u64::from(depth == 0);
        }
        let mut room = [Step::PASS; MAX_MOVES];
        let steps = self.generate(&mut room);
        if depth == 1 {
            return steps.len() as u64;
        }
        let below = |&step: &Step| {
            let from = self.play(step);
            let count = self.perft(depth - 1);
            self.undo(step, from);
            count
        };
        steps.iter().map(below).sum()
    }
}
