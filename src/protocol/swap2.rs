//! SWAP2BOARD and its answers as a game's actions, for both the brain and the referee.

use anyhow::ensure;

use super::command::Row;
use super::reply::Reply;
use crate::game::{Action, Game, Move, OpeningRule, Setup, Spot};

/// The rows that show `stones`.
pub(crate) fn rows(stones: &[Move]) -> Vec<Row> {
    let row = |stone: &Move| if let Move::Place(Spot { x, y }) = *stone { Some(vec![x, y]) } else { None };
    stones.iter().filter_map(row).collect()
}

/// The game that a request with `stones` stands for.
pub(crate) fn game_after(setup: &Setup, stones: &[Move]) -> anyhow::Result<Game> {
    ensure!(matches!(stones.len(), 0 | 3 | 5), "SWAP2BOARD wants 0, 3 or 5 stones, not {}", stones.len());
    let mut game = Game::new(Setup { opening_rule: Some(OpeningRule::Swap2), ..setup.clone() })?;
    for (laid, &stone) in stones.iter().enumerate() {
        if laid == 3 {
            game.act(Action::Defer)?;
        }
        game.act(Action::Move(stone))?;
    }
    Ok(game)
}

pub(crate) fn reply(actions: &[Action]) -> Reply {
    match actions {
        [Action::Swap] => Reply::Swap,
        _ => Reply::Moves(actions.iter().filter_map(|action| action.as_move()).collect()),
    }
}

/// What `reply` does, if it is an answer where `game` stands.
#[cfg(feature = "cli")]
pub(crate) fn actions(game: &Game, reply: &Reply) -> Option<Vec<Action>> {
    let due = game.due()?;
    let moves: Vec<Action> = match reply {
        Reply::Swap => return due.swap.then(|| vec![Action::Swap]),
        Reply::Moves(moves) => moves.iter().copied().map(Action::Move).collect(),
        _ => return None,
    };
    match (due.swap, moves.len()) {
        (false, 3) | (true, 1) => Some(moves),
        (true, 2) if due.defer => Some([vec![Action::Defer], moves].concat()),
        _ => None,
    }
}
