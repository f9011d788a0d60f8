//! How many moves a side needs to complete its best line.

use super::assignment::assign;
use super::board::Board;
use super::cell::LINES;
use super::routes::{NEVER, Routes};
use super::{Cell, Color, MAX_SIZE};

/// The cost of a line that cannot be completed.
pub(super) const IMPOSSIBLE: u8 = u8::MAX;
const REMEMBERED: usize = 1 << 12;

/// What is known about one arrangement of a side's stones, whatever the other side does.
#[derive(Clone, Copy)]
struct Known {
    key: u64,
    /// A bit for each line whose cost is exact. The others ignore that stones need different cells.
    exact: u64,
    costs: [u8; LINES],
    planned_line: u8,
    /// The stone for each cell of that line.
    plan: [u8; MAX_SIZE],
}

/// A line, and the moves that it needs.
#[derive(Clone, Copy, Debug)]
pub(super) struct Goal {
    pub line: usize,
    pub moves: u8,
    /// The moves plus the line's penalty.
    pub effort: u8,
}

/// A search meets each arrangement many times, once for each answer of the other side, so costs
/// are remembered, and made exact only for lines that could be best.
pub(super) struct Race {
    pub routes: &'static Routes,
    known: Vec<Known>,
}

impl Race {
    pub fn new(size: usize) -> Self {
        let blank = Known { key: 0, exact: 0, costs: [0; LINES], planned_line: 0, plan: [0; MAX_SIZE] };
        Self { routes: Routes::of(size), known: vec![blank; REMEMBERED] }
    }

    #[inline(always)]
    fn recall(&mut self, board: &Board, color: Color) -> &mut Known {
        let key = board.army(color).key;
        let known = &mut self.known[key as usize % REMEMBERED];
        if known.key != key {
            let mut costs = [0_u8; LINES];
            for (stone, &cell) in board.stones(color).iter().enumerate() {
                let moves = *self.routes.to_lines(stone, cell);
                costs.iter_mut().zip(moves).for_each(|(cost, moves)| *cost = cost.saturating_add(moves));
            }
            (known.key, known.exact, known.costs, known.planned_line) = (key, 0, costs, u8::MAX);
        }
        known
    }

    /// The line for which `color`'s moves plus its entry in `penalties` are least.
    #[inline(always)]
    pub fn best(&mut self, board: &Board, color: Color, penalties: &[u8; LINES]) -> Goal {
        let routes = self.routes;
        let known = self.recall(board, color);
        loop {
            // The line's number rides in the low byte, so that one minimum finds both.
            let ranks: [i16; LINES] = std::array::from_fn(|line| {
                i16::from(known.costs[line].saturating_add(penalties[line])) << 6 | line as i16
            });
            let rank = ranks.into_iter().fold(i16::MAX, i16::min);
            let (line, effort) = (rank as usize % 64, (rank >> 6) as u8);
            if known.exact >> line & 1 != 0 || effort == IMPOSSIBLE {
                return Goal { line, moves: known.costs[line], effort };
            }
            known.solve(routes, board.stones(color), line);
        }
    }

    /// The exact cost of one line.
    pub fn cost(&mut self, board: &Board, color: Color, line: usize) -> u8 {
        let routes = self.routes;
        let known = self.recall(board, color);
        if known.exact >> line & 1 == 0 && known.costs[line] != IMPOSSIBLE {
            known.solve(routes, board.stones(color), line);
        }
        known.costs[line]
    }

    /// Where each stone ends in a shortest way to `goal`; where it stands, if there is no way.
    #[inline(always)]
    pub fn plan(&mut self, board: &Board, color: Color, goal: Goal) -> [Cell; MAX_SIZE] {
        let (routes, mut cells) = (self.routes, board.army(color).cells);
        if goal.effort != IMPOSSIBLE {
            let known = self.recall(board, color);
            if usize::from(known.planned_line) != goal.line {
                known.solve(routes, board.stones(color), goal.line);
            }
            for (place, &stone) in known.plan[..board.size()].iter().enumerate() {
                cells[usize::from(stone)] = Cell::on(goal.line, place);
            }
        }
        cells
    }
}

impl Known {
    fn solve(&mut self, routes: &Routes, stones: &[Cell], line: usize) {
        let costs = |stone: usize| {
            (routes.along(stone, stones[stone], line), routes.to_lines(stone, stones[stone])[line])
        };
        let possible = (0..stones.len()).all(|stone| costs(stone).1 < NEVER);
        self.exact |= 1 << line;
        self.costs[line] = IMPOSSIBLE;
        if let Some(found) = possible.then(|| assign(stones.len(), costs)).flatten() {
            (self.costs[line], self.planned_line, self.plan) = (found.moves, line as u8, found.stones);
        }
    }
}
