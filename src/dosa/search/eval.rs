//! Judges the race between the two sides' best lines.
//!
//! Good defence draws, so the view is one-sided: the engine values its own progress far above the
//! opponent's, which matters only as it nears its end.

use crate::dosa::board::Board;
use crate::dosa::cell::LINES;
use crate::dosa::race::{Goal, Race};
use crate::dosa::{Color, Position};

/// Points for each move nearer to a line: the engine's, and the opponent's.
pub(super) const PROGRESS: [i32; 2] = [60, 12];
/// Points for a line that is free of enemy stones and needs this many moves.
const DANGER: [i32; 7] = [0, 320, 300, 170, 90, 40, 15];
/// More for such a line if the enemy cannot step onto it at once.
const UNREACHED: [i32; 7] = [0, 900, 300, 110, 50, 20, 0];
const TEMPO: i32 = 20;
/// A side that is this far from any line is not racing at all.
const FARTHEST: u8 = 70;
/// The moves that an enemy stone adds to a line. It may soon leave; the longer that it has stayed,
/// the less likely that is.
const BLOCKER_COST: u8 = 2;
const PLIES_PER_EXTRA_COST: usize = 4;

pub(super) struct Evaluator {
    pub race: Race,
    engine: Color,
    /// By side and line: what a first enemy stone there adds.
    blocked: [[u8; LINES]; 2],
}

impl Evaluator {
    pub fn new(position: &Position) -> Self {
        let (mut earlier, mut stays, mut plies) = (position.clone(), [[0; LINES]; 2], 0);
        while earlier.undo().is_some() && plies < usize::from(FARTHEST) * PLIES_PER_EXTRA_COST {
            for (color, stays) in Color::BOTH.into_iter().zip(&mut stays) {
                let (now, then) = (position.board.army(!color), earlier.board.army(!color));
                (0..LINES).for_each(|line| {
                    stays[line] +=
                        usize::from(stays[line] == plies && now.counts[line].min(then.counts[line]) > 0)
                });
            }
            plies += 1;
        }
        let blocked =
            stays.map(|stays| stays.map(|plies| BLOCKER_COST + (plies / PLIES_PER_EXTRA_COST) as u8));
        Self { race: Race::around(&position.board), engine: position.to_move(), blocked }
    }

    #[inline(always)]
    pub fn goal(&mut self, board: &Board, color: Color) -> Goal {
        let mut penalties = board.army(!color).counts;
        for (enemies, blocked) in penalties.iter_mut().zip(self.blocked[color as usize]) {
            *enemies = if *enemies == 0 { 0 } else { blocked.wrapping_add(*enemies).wrapping_sub(1) };
        }
        self.race.best(board, color, &penalties)
    }

    /// The score for the side to move, and its goal and the other side's.
    #[inline(always)]
    pub fn judge(&mut self, board: &Board) -> (i32, [Goal; 2]) {
        let us = board.to_move;
        let goals = [self.goal(board, us), self.goal(board, !us)];
        (TEMPO + self.standing(board, us, goals[0]) - self.standing(board, !us, goals[1]), goals)
    }

    #[inline(always)]
    fn standing(&self, board: &Board, color: Color, goal: Goal) -> i32 {
        let pace = PROGRESS[usize::from(color != self.engine)];
        let (moves, distance) = (usize::from(goal.moves), -pace * i32::from(goal.effort.min(FARTHEST)));
        if goal.moves != goal.effort {
            // A last move that stands ready keeps the blocker in place; two moves short, it may stray.
            distance - i32::from(moves == 1) * pace * 3 / 2
        } else if moves < DANGER.len() {
            distance
                + DANGER[moves]
                + if board.entries(!color, goal.line) == 0 { UNREACHED[moves] } else { 0 }
        } else {
            distance
        }
    }
}
