//! The board that searches play on: every empty point's patterns and threats, kept up to date.

use super::grid::Grid;
use super::pattern::{Effect, Pattern, PatternId, cell};
use super::point::POINTS;
use super::point_set::PointSet;
use super::shape::{REACH, Shape};
use super::threat::{Shapes, ThreatTables, Threats};
use super::threat_map::ThreatMap;
use super::{Color, Direction, Point, Position, Rule, Size};
use crate::engine::{Isa, scramble};

/// The last key stands for white to move.
static KEYS: [[u64; 2]; POINTS] = {
    let mut keys = [[0; 2]; POINTS];
    let mut at = 0;
    while at < 2 * POINTS {
        keys[at / 2][at % 2] = scramble(at as u64);
        at += 1;
    }
    keys
};
const WHITE_TO_MOVE: u64 = scramble(2 * POINTS as u64);

/// What is known about an empty point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C, align(16))]
pub(crate) struct Cell {
    /// By direction.
    pub patterns: [PatternId; 4],
    shapes: Shapes,
    threats: u16,
    pub point: Point,
}

impl Cell {
    const BLANK: Self = Self { patterns: [0; 4], shapes: [0; 4], threats: 0, point: Point::CORNER };

    /// Black's and white's shape on each line.
    #[inline(always)]
    pub fn shapes(&self) -> &Shapes {
        &self.shapes
    }

    /// The patterns as one word. From an array the compiler makes a vector, and is slow to take it apart.
    #[inline(always)]
    pub fn pattern_word(&self) -> u64 {
        bytemuck::cast(self.patterns)
    }

    #[inline(always)]
    fn set_pattern(&mut self, direction: Direction, pattern: Pattern, tables: &ThreatTables) {
        self.patterns[direction as usize] = pattern.id;
        self.shapes[direction as usize] = pattern.shapes as u8;
        self.threats = tables.both(&self.shapes);
    }
}

/// The pattern that a move gave a cell on one of its lines.
#[derive(Clone, Copy)]
pub(crate) struct Swap {
    /// The direction, times the bits of an id.
    shift: u16,
    pub added: PatternId,
}

impl Swap {
    /// The patterns of the cell as it was `before`, in a word whose lowest is the one that was replaced.
    #[inline(always)]
    pub fn replaced_first(self, before: &Cell) -> u64 {
        before.pattern_word().rotate_right(self.shift.into())
    }
}

/// More than a stone has neighbours, and a power of two, which spares a bounds check.
const MAX_CHANGES: usize = (4 * 2 * REACH).next_power_of_two();

/// Everything that one move changed.
#[derive(Clone)]
pub(crate) struct Step {
    /// The cell that the stone filled; `None` for a pass.
    pub filled: Option<Cell>,
    count: usize,
    summary_before: [Threats; 2],
    recent_before: [Option<Point>; 2],
    before: [Cell; MAX_CHANGES],
    swaps: [Swap; MAX_CHANGES],
}

impl Step {
    const BLANK: Self = Self {
        filled: None,
        count: 0,
        summary_before: [Threats(0); 2],
        recent_before: [None; 2],
        before: [Cell::BLANK; MAX_CHANGES],
        swaps: [Swap { shift: 0, added: 0 }; MAX_CHANGES],
    };

    /// Each changed cell as it was, and its change.
    #[inline(always)]
    pub fn changes(&self) -> impl Iterator<Item = (&Cell, &Swap)> {
        self.before[..self.count].iter().zip(&self.swaps)
    }
}

/// A position with unchecked, reversible moves.
#[derive(Clone)]
pub(crate) struct Board {
    grid: Grid,
    cells: Box<[Cell; POINTS]>,
    map: ThreatMap,
    threat_tables: &'static ThreatTables,
    /// By the colour of the stone.
    effects: [Effect; 2],
    on_board: PointSet,
    occupied: PointSet,
    stones: usize,
    to_move: Color,
    key: u64,
    summary: [Threats; 2],
    recent: [Option<Point>; 2],
    /// The first `ply` steps are the moves made; the rest is spare room.
    steps: Vec<Step>,
    ply: usize,
    pub isa: Isa,
}

impl Board {
    pub fn new(position: &Position, isa: Isa) -> Self {
        let (grid, rule, size) = (position.grid().clone(), position.rule(), position.size());
        let mut recent = position.stones().iter().rev().copied();
        let mut board = Self {
            cells: Box::new([Cell::BLANK; POINTS]),
            map: ThreatMap::new(size, isa),
            threat_tables: ThreatTables::of(rule.has_fouls(Color::Black)),
            effects: Color::BOTH.map(|color| Effect::of(rule, color)),
            on_board: size.points().collect(),
            occupied: position.stones().iter().copied().collect(),
            stones: position.stones().len(),
            to_move: position.to_move(),
            // The rule and the size are in the key, so that no stored result outlives them.
            key: scramble(!(rule as u64 * 1024 + size.width() as u64 * 32 + size.height() as u64)),
            summary: Default::default(),
            recent: [recent.next(), recent.next()],
            steps: Vec::new(),
            ply: 0,
            isa,
            grid,
        };
        for &point in position.stones() {
            let keys = KEYS[point.index()];
            board.key ^= position.stone(point).map_or(keys[0] ^ keys[1], |color| keys[color as usize]);
        }
        if board.to_move == Color::White {
            board.key ^= WHITE_TO_MOVE;
        }
        for point in board.empty_points().iter() {
            let cell = &mut board.cells[point.index()];
            cell.point = point;
            for direction in Direction::ALL {
                cell.set_pattern(
                    direction,
                    board.grid.patterns.get(board.grid.window(point, direction)),
                    board.threat_tables,
                );
            }
            board.map.set(point, cell.threats);
        }
        board.summary = board.map.summary();
        board
    }

    /// Plays at the empty `point`, foul or not.
    pub fn play(&mut self, point: Point) {
        debug_assert!(self.grid.is_empty(point));
        self.isa.run(
            #[inline(always)]
            || {
                let color = self.to_move;
                self.begin_step(Some(point));
                self.grid.toggle(point, cell::of(color));
                self.occupied.toggle(point);
                self.stones += 1;
                self.key ^= KEYS[point.index()][color as usize];
                self.map.set(point, 0);
                self.update_neighbours(point, color);
                self.summary = self.map.summary();
            },
        );
    }

    #[inline(always)]
    fn update_neighbours(&mut self, point: Point, color: Color) {
        let effect = self.effects[color as usize];
        let (patterns, tables, cells, map) =
            (self.grid.patterns, self.threat_tables, &mut *self.cells, &mut self.map);
        let (step, mut count) = (&mut self.steps[self.ply - 1], 0);
        // A macro, so that each line's shifts and strides are constants.
        macro_rules! update {
            ($($direction:expr),*) => {$(
                let track = self.grid.track(point, $direction);
                for steps in track.window(0).changed_steps(color, effect) {
                    let (neighbour, pattern) = (point.step($direction, steps), patterns.get(track.window(steps)));
                    let cell = &mut cells[neighbour.index()];
                    step.before[count % MAX_CHANGES] = *cell;
                    step.swaps[count % MAX_CHANGES] = Swap { shift: $direction as u16 * PatternId::BITS as u16, added: pattern.id };
                    count += 1;
                    cell.set_pattern($direction, pattern, tables);
                    map.set(neighbour, cell.threats);
                }
            )*};
        }
        update!(Direction::Row, Direction::Column, Direction::Falling, Direction::Rising);
        step.count = count;
    }

    /// Gives the move away, to see what the opponent threatens.
    pub fn pass(&mut self) {
        self.begin_step(None);
    }

    #[inline(always)]
    fn begin_step(&mut self, point: Option<Point>) {
        if self.ply == self.steps.len() {
            self.grow();
        }
        let step = &mut self.steps[self.ply];
        step.filled = point.map(|point| self.cells[point.index()]);
        step.count = 0;
        step.summary_before = self.summary;
        step.recent_before = self.recent;
        self.recent = [point, self.recent[0]];
        self.ply += 1;
        self.to_move = !self.to_move;
        self.key ^= WHITE_TO_MOVE;
    }

    #[cold]
    fn grow(&mut self) {
        self.steps.resize(2 * self.steps.len() + 8, Step::BLANK);
    }

    /// Takes back the last move or pass.
    pub fn undo(&mut self) {
        self.ply -= 1;
        self.to_move = !self.to_move;
        self.key ^= WHITE_TO_MOVE;
        let step = &self.steps[self.ply];
        self.summary = step.summary_before;
        self.recent = step.recent_before;
        let Some(filled) = step.filled else { return };
        let cells = &mut *self.cells;
        for before in &step.before[..step.count] {
            // As a slice it is one vector; an assignment is split into fields.
            cells[before.point.index()..][..1].copy_from_slice(std::slice::from_ref(before));
            self.map.set(before.point, before.threats);
        }
        self.map.set(filled.point, filled.threats);
        self.grid.toggle(filled.point, cell::of(self.to_move));
        self.occupied.toggle(filled.point);
        self.stones -= 1;
        self.key ^= KEYS[filled.point.index()][self.to_move as usize];
    }

    #[inline(always)]
    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    #[inline(always)]
    pub fn rule(&self) -> Rule {
        self.grid.rule
    }

    #[inline(always)]
    pub fn size(&self) -> Size {
        self.grid.size
    }

    #[inline(always)]
    pub fn to_move(&self) -> Color {
        self.to_move
    }

    #[inline(always)]
    pub fn stones(&self) -> usize {
        self.stones
    }

    /// The moves and passes made since the board was set up.
    #[inline(always)]
    pub fn steps(&self) -> &[Step] {
        &self.steps[..self.ply]
    }

    #[inline(always)]
    pub fn ply(&self) -> usize {
        self.ply
    }

    /// The last move and the one before it.
    #[inline(always)]
    pub fn recent(&self) -> [Option<Point>; 2] {
        self.recent
    }

    #[inline(always)]
    pub fn key(&self) -> u64 {
        self.key
    }

    #[inline(always)]
    pub fn key_after(&self, point: Point) -> u64 {
        self.key ^ KEYS[point.index()][self.to_move as usize] ^ WHITE_TO_MOVE
    }

    #[inline(always)]
    pub fn cell(&self, point: Point) -> &Cell {
        &self.cells[point.index()]
    }

    /// What a stone of `color` at the empty `point` would make on one line.
    #[inline(always)]
    pub fn shape(&self, point: Point, direction: Direction, color: Color) -> Shape {
        Shape::from_nibble(u32::from(self.cell(point).shapes[direction as usize]) >> (4 * color as u32))
    }

    #[inline(always)]
    pub fn threats(&self, point: Point, color: Color) -> Threats {
        self.map.get(point, color)
    }

    /// The threats left to `color` at `point` if its shape on one line became `shape`.
    #[inline(always)]
    pub fn threats_if(&self, point: Point, color: Color, direction: Direction, shape: Shape) -> Threats {
        self.threat_tables.with(&self.cell(point).shapes, color, direction, shape)
    }

    /// Every kind of threat that black and white have somewhere.
    #[inline(always)]
    pub fn summary(&self) -> [Threats; 2] {
        self.summary
    }

    /// Whether `color` has any of `kinds` somewhere.
    #[inline(always)]
    pub fn has(&self, color: Color, kinds: Threats) -> bool {
        self.summary[color as usize].any(kinds)
    }

    #[inline(always)]
    pub fn points_with(&self, color: Color, kinds: Threats) -> PointSet {
        self.map.points(color, kinds)
    }

    #[inline(always)]
    pub fn empty_points(&self) -> PointSet {
        self.on_board.without(&self.occupied)
    }

    #[cfg(feature = "cli")]
    pub fn occupied_points(&self) -> PointSet {
        self.occupied
    }

    /// The points where either side makes a four or an open three.
    #[inline(always)]
    pub fn active_points(&self) -> PointSet {
        self.map.points_of_either(Threats::FOUR | Threats::OPEN_THREE)
    }

    /// The empty points near enough to a stone to be worth searching.
    #[inline(always)]
    pub fn candidates(&self) -> PointSet {
        self.occupied.surroundings() & self.empty_points()
    }

    /// The candidates that touch a stone or are active.
    #[inline(always)]
    pub fn near_candidates(&self) -> PointSet {
        self.occupied.widened() & self.empty_points() | self.active_points()
    }

    /// Whether the empty `point` is forbidden to `color`.
    #[inline(always)]
    pub fn is_foul(&self, point: Point, color: Color) -> bool {
        let threats = self.threats(point, color);
        threats.any(Threats::FOUL | Threats::DOUBLE_THREE)
            && self.rule().has_fouls(color)
            && (threats.any(Threats::FOUL) || self.grid.foul(point).is_some())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::renju::random_game;

    fn assert_same(board: &Board, position: &Position) {
        let fresh = Board::new(position, board.isa);
        assert!(board.map == fresh.map, "{position:?}");
        assert_eq!((board.key, board.summary, board.recent), (fresh.key, fresh.summary, fresh.recent));
        let (near, all) = (board.near_candidates(), board.candidates());
        assert_eq!(near & all, near);
        for point in fresh.empty_points().iter() {
            let touches =
                |stone: &Point| stone.x().abs_diff(point.x()) < 2 && stone.y().abs_diff(point.y()) < 2;
            let threatens = |color| board.threats(point, color).any(Threats::FOUR | Threats::OPEN_THREE);
            let is_near = position.stones().iter().any(touches) || Color::BOTH.into_iter().any(threatens);
            assert_eq!(near.contains(point), is_near);
            assert_eq!(board.cell(point), fresh.cell(point), "{position:?}");
            assert_eq!(board.is_foul(point, Color::Black), position.foul(point).is_some());
        }
    }

    #[test]
    fn moves_and_undos_equal_a_recount() {
        for seed in 0..60 {
            let (mut position, moves) = random_game(seed);
            let mut board = Board::new(&position, Isa::detect());
            for &point in &moves {
                board.play(point);
                position.play(point).unwrap();
                assert_same(&board, &position);
            }
            while position.undo().is_some() {
                board.undo();
                assert_same(&board, &position);
            }
        }
    }
}
