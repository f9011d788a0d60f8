//! What a game teaches about each of its positions.

use super::data::{Finish, Playout, Turn};
use super::sampling::games_represented;
use crate::engine::{Isa, Score, value};
use crate::renju::board::Board;
use crate::renju::solve::has_plain_vcf;
use crate::renju::tactics::Verdict;

#[derive(Clone, Copy)]
pub(crate) struct Target {
    /// The expected result for the side to move.
    pub value: f32,
    /// How much the game's result says about this position.
    pub result_weight: f32,
}

/// A search finds such a win at any leaf, so the value of `board` does not matter.
pub(super) fn is_won_by_fours(board: &mut Board, turn: &Turn) -> bool {
    i32::from(turn.score) >= value::PROVEN && has_plain_vcf(board)
}

/// One for each turn of `game`, or `None` where the threats on the board decide. The share
/// `hindsight` of each value comes from the next one.
pub(crate) fn targets(game: &Playout, hindsight: f32, isa: Isa) -> Vec<Option<Target>> {
    let (mut board, mut quiet) = (game.first_board(false, isa), Vec::new());
    for turn in &game.turns {
        quiet.push(board.verdict() == Verdict::Open);
        board.play(turn.played);
    }
    let mut later = (game.finish == Finish::Drawn).then_some(0.5);
    let mut result_weight = games_represented(game);
    let mut targets = Vec::with_capacity(quiet.len());
    for (turn, is_quiet) in game.turns.iter().zip(quiet).rev() {
        if turn.played != turn.best {
            result_weight = 0.0;
        }
        let searched = Score(turn.score.into()).win_chance();
        let leads_on = turn.played == turn.best && !value::is_decided(turn.score.into());
        let value = match later.filter(|_| leads_on) {
            // An only move gets hardly any search of its own.
            Some(later) if !is_quiet => 1.0 - later,
            Some(later) => searched + hindsight * (1.0 - later - searched),
            None => searched,
        };
        later = Some(value);
        targets.push(is_quiet.then_some(Target { value, result_weight }));
    }
    targets.reverse();
    targets
}
