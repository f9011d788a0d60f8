//! How many moves a side needs to complete its best line.

use super::assignment::{Assignment, assign};
use super::board::Board;
use super::cell::LINES;
use super::routes::Routes;
use super::{Cell, Color, MAX_SIZE};

/// The cost of a line that cannot be completed.
pub(super) const IMPOSSIBLE: u8 = u8::MAX;
const REMEMBERED: usize = 1 << 11;

/// Lines that may need no more moves than this get their exact cost.
const NEAR: u8 = 4;

/// The stone for each cell of a line.
type Plan = [u8; MAX_SIZE];

/// What is known about one arrangement of a side's stones, whatever the other side does.
#[derive(Clone, Copy)]
struct Known {
    key: u64,
    costs: [u8; LINES],
    /// Not 0 for each line whose cost is still a bound that lets stones share a cell.
    open: [u8; LINES],
    /// The line that was solved last.
    solved: u8,
    plan: Plan,
}

/// One side's best ways to every line from where a search starts.
struct Survey {
    plans: [Plan; LINES],
    /// By slot: the moves to the cell that each line's plan gives that stone.
    moves: Vec<[u8; LINES]>,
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
    /// By side. With these, a far line costs what its plan from the start of the search does.
    surveys: Option<[Survey; 2]>,
}

#[inline(always)]
fn add(sum: &mut [u8; LINES], moves: &[u8; LINES]) {
    let moves = *moves;
    sum.iter_mut().zip(moves).for_each(|(sum, moves)| *sum = sum.saturating_add(moves));
}

impl Survey {
    fn new(routes: &Routes, board: &Board, color: Color) -> Self {
        let size = board.size();
        let mut survey =
            Self { plans: [Plan::default(); LINES], moves: vec![[IMPOSSIBLE; LINES]; size.pow(3)] };
        for line in board.lines() {
            let Some(found) = solve(routes, board.stones(color), line) else { continue };
            survey.plans[line] = found.stones;
            for (place, stone) in found.stones[..size].iter().map(|&stone| usize::from(stone)).enumerate() {
                let slots = survey.moves[board.geometry.slot(stone, Cell::default())..].iter_mut();
                slots
                    .zip(routes.from(stone, Cell::on(line, place)))
                    .for_each(|(slot, &moves)| slot[line] = moves);
            }
        }
        survey
    }
}

impl Race {
    /// Every cost is exact.
    pub fn exact(size: usize) -> Self {
        let blank = Known { key: 0, costs: [0; LINES], open: [0; LINES], solved: 0, plan: Plan::default() };
        Self { routes: Routes::of(size), known: vec![blank; REMEMBERED], surveys: None }
    }

    /// Costs are exact on `board` and near the end of a line, and otherwise never too low.
    pub fn around(board: &Board) -> Self {
        let race = Self::exact(board.size());
        Self { surveys: Some(Color::BOTH.map(|color| Survey::new(race.routes, board, color))), ..race }
    }

    #[inline(always)]
    fn recall(&mut self, board: &Board, color: Color) -> &mut Known {
        let key = board.army(color).key ^ color as u64;
        let known = &mut self.known[key as usize % REMEMBERED];
        if known.key != key {
            let (mut least, mut planned) = ([0; LINES], [0; LINES]);
            let survey = self.surveys.as_ref().map(|surveys| &surveys[color as usize]);
            for (stone, &cell) in board.stones(color).iter().enumerate() {
                add(&mut least, self.routes.to_lines(stone, cell));
                add(
                    &mut planned,
                    survey.map_or(&[0; LINES], |survey| &survey.moves[board.geometry.slot(stone, cell)]),
                );
            }
            let near = if survey.is_some() { NEAR } else { IMPOSSIBLE };
            for line in 0..LINES {
                let open =
                    (least[line] <= near) & (planned[line] != least[line]) & (planned[line] != IMPOSSIBLE);
                (known.open[line], known.costs[line]) =
                    (u8::from(open), if open { least[line] } else { planned[line] });
            }
            (known.key, known.solved) = (key, u8::MAX);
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
            let mut efforts = known.costs;
            add(&mut efforts, penalties);
            let rank = (0..LINES)
                .fold(u16::MAX, |least, line| least.min(u16::from(efforts[line]) << 6 | line as u16));
            let (line, effort) = (rank as usize % 64, (rank >> 6) as u8);
            if known.open[line % LINES] == 0 || effort == IMPOSSIBLE {
                return Goal { line, moves: known.costs[line], effort };
            }
            known.solve(routes, board.stones(color), line);
        }
    }

    /// The moves that `color` needs for `line`, if no enemy stone is in the way.
    pub fn cost(&mut self, board: &Board, color: Color, line: usize) -> u8 {
        let routes = self.routes;
        let known = self.recall(board, color);
        if known.open[line] != 0 {
            known.solve(routes, board.stones(color), line);
        }
        known.costs[line]
    }

    /// Where each stone ends on a way to `goal`; where it stands, if there is no way.
    #[inline(always)]
    pub fn plan(&mut self, board: &Board, color: Color, goal: Goal) -> [Cell; MAX_SIZE] {
        let mut cells = board.army(color).cells;
        let known = self.recall(board, color);
        let own = (usize::from(known.solved) == goal.line).then_some(known.plan);
        let plan = own.or(self.surveys.as_ref().map(|surveys| surveys[color as usize].plans[goal.line]));
        for (place, &stone) in plan
            .iter()
            .filter(|_| goal.effort != IMPOSSIBLE)
            .flat_map(|plan| &plan[..board.size()])
            .enumerate()
        {
            cells[usize::from(stone)] = Cell::on(goal.line, place);
        }
        cells
    }
}

/// The moves that `stones` need for `line` on a board of their own, if they are at most `most`.
pub(super) fn cost_within(routes: &Routes, stones: &[Cell], line: usize, most: u8) -> Option<u8> {
    let ways = stones.iter().enumerate().map(|(stone, &cell)| routes.to_lines(stone, cell)[line]);
    if ways.fold(0, u8::saturating_add) > most {
        return None;
    }
    solve(routes, stones, line).map(|found| found.moves).filter(|&moves| moves <= most)
}

fn solve(routes: &Routes, stones: &[Cell], line: usize) -> Option<Assignment> {
    assign(
        stones.len(),
        #[inline(always)]
        |stone| (routes.along(stone, stones[stone], line), routes.to_lines(stone, stones[stone])[line]),
    )
}

impl Known {
    fn solve(&mut self, routes: &Routes, stones: &[Cell], line: usize) {
        (self.open[line], self.costs[line]) = (0, IMPOSSIBLE);
        if let Some(found) = solve(routes, stones, line) {
            (self.costs[line], self.solved, self.plan) = (found.moves, line as u8, found.stones);
        }
    }
}

#[cfg(feature = "analysis")]
impl super::Position {
    /// Where each of `color`'s stones ends on its best line, and the moves that takes. Each enemy
    /// stone on a line counts against it as two moves.
    pub(crate) fn best_line(&self, color: Color) -> Option<(Vec<Cell>, usize)> {
        let mut race = Race::exact(self.size());
        let goal = race.best(&self.board, color, &self.board.army(!color).counts.map(|enemies| 2 * enemies));
        let found =
            solve(race.routes, self.stones(color), goal.line).filter(|_| goal.effort != IMPOSSIBLE)?;
        let mut targets = vec![Cell::default(); self.size()];
        for (place, &stone) in found.stones[..self.size()].iter().enumerate() {
            targets[usize::from(stone)] = Cell::on(goal.line, place);
        }
        Some((targets, found.moves.into()))
    }
}
