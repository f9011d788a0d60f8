//! Simple players to measure the engine against.

use rand::seq::IndexedRandom;

use super::board::{Board, Step};
use super::race::Race;
use super::{Move, Position};
use crate::engine::Random;

/// A racer takes a line with an enemy stone on it only if every line has one.
const SPOILED: u8 = 100;
const USUAL_WALL: u8 = 5;
const MAX_WALL: u8 = 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Baseline {
    /// Any legal move.
    Random,
    /// The move that most shortens its own best line. First it blocks, and keeps blocked, any line
    /// that its opponent could finish within `vigilance` moves.
    Racer { vigilance: u8 },
    /// Never builds. It parks a stone on every line that its opponent could finish within
    /// `vigilance` moves, and avoids any move that loses by force in two.
    Wall { vigilance: u8 },
}

impl Baseline {
    /// `wall-3` is a wall with that vigilance.
    pub fn named(name: &str) -> Option<Self> {
        match name {
            "random" => Some(Self::Random),
            "racer" => Some(Self::Racer { vigilance: 0 }),
            "blocker" => Some(Self::Racer { vigilance: 1 }),
            "guard" => Some(Self::Racer { vigilance: 2 }),
            "wall" => Some(Self::Wall { vigilance: USUAL_WALL }),
            _ => {
                let vigilance = name.strip_prefix("wall-")?.parse().ok()?;
                (1..=MAX_WALL).contains(&vigilance).then_some(Self::Wall { vigilance })
            }
        }
    }

    /// One of the moves that this player likes best.
    pub fn choose(self, position: &Position, random: &mut Random) -> Option<Move> {
        let board = &position.board;
        let equals = match self {
            Self::Random => return position.legal_moves().choose(random).copied(),
            Self::Racer { vigilance } => racer_steps(board, vigilance),
            Self::Wall { vigilance } => wall_steps(board, vigilance),
        };
        equals.choose(random).map(|&step| board.describe(step))
    }
}

/// The moves after which `rank` is least.
fn best_steps<R: Ord + Copy>(board: &Board, mut rank: impl FnMut(&mut Board) -> R) -> Vec<Step> {
    let rank_of = |step: Step| {
        let mut after = board.clone();
        after.play(step);
        (rank(&mut after), step)
    };
    let ranked: Vec<(R, Step)> = board.steps().into_iter().map(rank_of).collect();
    let best = ranked.iter().map(|&(rank, _)| rank).min();
    ranked.into_iter().filter(|&(rank, _)| Some(rank) == best).map(|(_, step)| step).collect()
}

fn racer_steps(board: &Board, vigilance: u8) -> Vec<Step> {
    let us = board.to_move;
    let mut race = Race::exact(board.size());
    best_steps(board, |after| {
        let [own, other] = [us, !us].map(|color| {
            race.best(after, color, &after.army(!color).counts.map(|enemies| enemies.min(1) * SPOILED)).effort
        });
        (own > 0, (vigilance + 1).saturating_sub(other), own)
    })
}

fn wall_steps(board: &Board, vigilance: u8) -> Vec<Step> {
    let us = board.to_move;
    let mut race = Race::exact(board.size());
    let urgency =
        |line: usize| (line, u32::from((vigilance + 1).saturating_sub(race.cost(board, !us, line))));
    let urgencies: Vec<(usize, u32)> = board.lines().map(urgency).collect();
    best_steps(board, |after| {
        let open = urgencies.iter().filter(|&&(line, _)| after.army(us).counts[line] == 0);
        let danger: u32 = open.map(|&(_, urgency)| urgency * urgency).sum();
        let loses_in_two = after.threats().iter().any(|&(_, stoppable)| !stoppable);
        (!after.has_line(us), after.finish(!us).is_some(), loses_in_two, danger)
    })
}
