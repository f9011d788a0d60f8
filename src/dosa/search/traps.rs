//! Rates moves that win if the opponent carries on as though nothing were wrong.

use super::node::Searcher;
use crate::dosa::board::{Board, Step};
use crate::dosa::race::Goal;

/// For a move that wins by force unless the opponent blocks one move before it seems necessary.
const SHORT_TRAP: i32 = 450;
/// For one that prepares a longer attack: while a blocker stays, while the opponent can step onto the
/// line, and when it cannot.
const BEHIND_BLOCKER: i32 = 500;
const WITHIN_REACH: i32 = 400;
const OUT_OF_REACH: i32 = 600;
/// A longer attack is easier to overlook.
const PER_EXTRA_MOVE: i32 = 100;
const LONG_TRAP_MOVES: std::ops::RangeInclusive<u8> = 3..=6;
const MOST_STONES_MISSING: usize = 3;
/// A trap is only a hope, so it gets few nodes.
const NODES_PER_TRAP: u32 = 60;
pub(super) const NODES_FOR_ALL_TRAPS: u32 = 1000;

/// The bonus for the move that led to `board`, if its side could go on to a last move that cannot be blocked.
pub(super) fn short_trap(board: &Board, goal: Goal) -> i32 {
    if goal.effort != 2 {
        return 0;
    }
    let mut board = board.clone();
    board.play(Step::PASS);
    if board.threats().iter().any(|&(_, stoppable)| !stoppable) { SHORT_TRAP } else { 0 }
}

impl Searcher<'_, '_> {
    /// The bonus for `step`, if an attack follows once the opponent ignores the line of `goal` or takes
    /// its blocker away. The nodes that it takes are deducted from `nodes`.
    pub fn long_trap(&mut self, step: Step, goal: Goal, nodes: &mut u32) -> i32 {
        let (mut board, line) = (self.board.clone(), goal.line);
        board.play(step);
        let rival = board.to_move;
        let missing = board.size() - usize::from(board.army(!rival).counts[line]);
        if *nodes < NODES_PER_TRAP || !LONG_TRAP_MOVES.contains(&goal.moves) || missing > MOST_STONES_MISSING
        {
            return 0;
        }
        let leaves = |step: &Step| {
            step.stone().is_some_and(|stone| board.stones(rival)[stone].bit_on(line) != 0)
                && step.to().bit_on(line) == 0
        };
        let (reply, bonus) = match board.army(rival).counts[line] {
            0 if board.entries(rival, line) == 0 => (Step::PASS, OUT_OF_REACH),
            0 => (Step::PASS, WITHIN_REACH),
            1 => (board.steps().into_iter().find(leaves).unwrap_or(Step::PASS), BEHIND_BLOCKER),
            _ => return 0,
        };
        board.play(reply);
        let mut unspent = NODES_PER_TRAP;
        let attack = self.attack_on(&board, 2, &mut unspent);
        *nodes -= NODES_PER_TRAP - unspent;
        let extra = attack.and_then(|attack| attack.moves.checked_sub(*LONG_TRAP_MOVES.start()));
        extra.map_or(0, |extra| bonus + PER_EXTRA_MOVE * i32::from(extra))
    }
}
