//! The plan against an opponent that blocks and does not race. docs/dosa.md explains it.
//!
//! Such an opponent parks a stone on a line that is nearly done, and loses interest once it is not.
//! So the engine keeps its slowest stone, the runner, far from the line, and all others on it but
//! one. The two gaps have opposite colours, so that no one stone can ever cover both. When the
//! opponent can reach neither, the runner sets out.

use std::cmp::Ordering;

use crate::dosa::board::{Board, Step};
use crate::dosa::cell::LINES;
use crate::dosa::race::{IMPOSSIBLE, Race};
use crate::dosa::{Cell, Color, MAX_SIZE, Position};

/// Stone 1 can wait at any distance, and comes one cell nearer with each move.
const RUNNER: usize = 0;
/// Fewer stones than this also come to stand in a line by chance.
const LEAST_DELIBERATE_LINE: usize = 5;
/// An opponent that blocks only nearer lines falls to ordinary play.
const LEAST_VIGILANCE: usize = 3;
const MOST_VIGILANCE: usize = 8;
/// Until the opponent has shown another.
const ASSUMED_VIGILANCE: usize = 5;
/// A blocker that stays this long may be more vigilant than it has shown.
const PLIES_PER_STEP_BACK: i32 = 50;

// The flaws of a line.
const PER_CELL_OF_ROOM_LACKING: i32 = 400;
const PER_PLY_BLOCKED: i32 = 30;
const PLIES_OF_PATIENCE: i32 = 50;

// The flaws of a formation.
const PER_SPARE_MOVE: i32 = 100;
const PER_STONE_ASTRAY: i32 = 70;
const GAPS_ALIKE: i32 = 100;

// While a gap is blocked or within the opponent's reach.
const PER_CELL_OFF_POST: i32 = 40;
const PER_EXPOSED_GAP: i32 = 80;
const PER_MOVE_TOO_NEAR: i32 = 200;
const ONE_MOVE_LATER: i32 = 300;

// While none is.
const DASH: i32 = -1000;
const PER_CELL_TO_RUN: i32 = 25;
const TOO_EARLY: i32 = 300;

const EVEN_PLACES: u32 = 0x5555_5555;

pub(super) struct Siege {
    race: Race,
    us: Color,
    line: usize,
    /// The moves that the line should need while a gap is exposed. One is spare, for rearranging.
    safe_cost: i32,
}

impl Siege {
    /// A siege, if the opponent has blocked a line, is far from one of its own, and has never been near one.
    pub fn of(position: &Position) -> Option<Self> {
        let board = &position.board;
        let us = board.to_move;
        let size = board.size();
        let mut race = Race::exact(size);
        if usize::from(race.best(board, !us, &[0; LINES]).moves) <= size / 2 + 1 {
            return None;
        }
        let has_raced = |board: &Board| board.army(!us).longest() >= (size - 2).max(LEAST_DELIBERATE_LINE);
        if position.boards_backwards().any(|board| has_raced(&board)) {
            return None;
        }
        let is_blocked = |board: &Board, line: usize| board.army(!us).counts[line] > 0;
        let is_begun =
            |board: &Board, line: usize| usize::from(board.army(us).counts[line]) > size.div_ceil(2);
        let shows_block =
            |board: &Board| board.lines().any(|line| is_begun(board, line) && is_blocked(board, line));
        position.boards_backwards().find(shows_block)?;
        let vigilance = Some(vigilance(position, &mut race)).filter(|&moves| moves >= LEAST_VIGILANCE)?;

        let stay = |line: usize| {
            position.boards_backwards().take_while(|board| is_blocked(board, line)).count() as i32
        };
        let wanted_room = (vigilance + 1).min(size / 2) as i32;
        let mut siege = Self { race, us, line: 0, safe_cost: vigilance as i32 + 2 };
        siege.line = board.lines().min_by_key(|&line| {
            siege.disorder(board, line)
                + PER_CELL_OF_ROOM_LACKING * (wanted_room - siege.room(board, line)).max(0)
                + PER_PLY_BLOCKED * (stay(line) - PLIES_OF_PATIENCE).max(0)
        })?;
        siege.safe_cost += stay(siege.line) / PLIES_PER_STEP_BACK;
        Some(siege)
    }

    /// What is wrong with the formation after `step`. Less is better.
    pub fn flaw_after(&mut self, board: &Board, step: Step) -> i32 {
        let mut board = board.clone();
        board.play(step);
        let mut least = self.flaw(&board);

        // A gap that stays within the opponent's reach takes two moves to exchange for another.
        let line = self.line;
        let too_near = (self.safe_cost - 1 - i32::from(self.race.cost(&board, self.us, line))).max(0);
        let delay = ONE_MOVE_LATER + 2 * PER_MOVE_TOO_NEAR * too_near;
        let contested = board.entries(self.us, line) & board.entries(!self.us, line);
        board.play(Step::PASS);
        for gap in cells_of(line, contested) {
            for (stone, from) in board.stones(self.us).iter().enumerate() {
                if from.distance(gap) == stone + 1 {
                    let mut later = board.clone();
                    later.play(Step::new(stone, gap));
                    least = least.min(self.flaw(&later) + delay);
                }
            }
        }
        least
    }

    fn flaw(&mut self, board: &Board) -> i32 {
        let line = self.line;
        let disorder = self.disorder(board, line);
        let cost = i32::from(self.race.cost(board, self.us, line));
        let exposed =
            i32::from(board.army(!self.us).counts[line]) + board.entries(!self.us, line).count_ones() as i32;
        if exposed == 0 {
            let runner = board.stones(self.us)[RUNNER];
            let way = cells_of(line, board.gaps(line)).map(|gap| gap.distance(runner)).min().unwrap_or(0);
            // Two moves from the end, a single gap is seen and covered.
            let is_too_early = cost <= 2 && disorder > 0;
            return DASH + disorder + PER_CELL_TO_RUN * way as i32 + TOO_EARLY * i32::from(is_too_early);
        }
        let post = (self.safe_cost - 1).min(self.room(board, line));
        disorder
            + PER_CELL_OFF_POST * (self.runner_distance(board, line) - post).abs()
            + PER_EXPOSED_GAP * exposed
            + PER_MOVE_TOO_NEAR * (self.safe_cost - cost).max(0)
    }

    /// How far the stones are from the formation on `line`, wherever the runner is.
    fn disorder(&mut self, board: &Board, line: usize) -> i32 {
        let cost = self.race.cost(board, self.us, line);
        if cost == IMPOSSIBLE {
            return i32::from(cost) * PER_SPARE_MOVE;
        }
        let distance = self.runner_distance(board, line);
        let army = board.army(self.us);
        let astray = board.size() as i32 - i32::from(army.counts[line]) - i32::from(distance > 0);
        let gaps = !army.masks[line] & ((1 << board.size()) - 1);
        let are_alike = gaps.count_ones() == 2 && (gaps & EVEN_PLACES).count_ones() != 1;
        PER_SPARE_MOVE * (i32::from(cost) - distance - astray)
            + PER_STONE_ASTRAY * (astray - 1).abs()
            + GAPS_ALIKE * i32::from(are_alike)
    }

    fn runner_distance(&self, board: &Board, line: usize) -> i32 {
        let (runner, row) = board.stones(self.us)[RUNNER].facing(line);
        runner.y().abs_diff(row) as i32
    }

    /// How far from `line` the runner can get without crossing it.
    fn room(&self, board: &Board, line: usize) -> i32 {
        let (runner, row) = board.stones(self.us)[RUNNER].facing(line);
        let beyond = board.size() - 1 - row;
        let room = match runner.y().cmp(&row) {
            Ordering::Less => row,
            Ordering::Equal => row.max(beyond),
            Ordering::Greater => beyond,
        };
        room as i32
    }
}

/// How near a line must be for the opponent to block it: the limit that best explains when it has
/// blocked, and when it could have and did not.
fn vigilance(position: &Position, race: &mut Race) -> usize {
    let us = position.to_move();
    let mut votes = [0_i32; MOST_VIGILANCE + 1];
    votes[ASSUMED_VIGILANCE] = 1;
    for (after, before) in position.boards_backwards().zip(position.boards_backwards().skip(1)).step_by(2) {
        let spoiled = before.army(!us).counts.map(|enemies| enemies.min(1) * IMPOSSIBLE);
        let goal = race.best(&before, us, &spoiled);
        if let Some(vote) =
            votes.get_mut(usize::from(goal.effort)).filter(|_| before.entries(!us, goal.line) != 0)
        {
            *vote += if after.army(!us).counts[goal.line] > 0 { 1 } else { -1 };
        }
    }
    let support = |limit: &usize| votes[..=*limit].iter().sum::<i32>();
    (0..=MOST_VIGILANCE).rev().max_by_key(support).filter(|limit| support(limit) > 0).unwrap_or(0)
}

/// The cells of `line` whose bits `places` has.
fn cells_of(line: usize, places: u32) -> impl Iterator<Item = Cell> {
    (0..MAX_SIZE).filter(move |place| places >> place & 1 != 0).map(move |place| Cell::on(line, place))
}
