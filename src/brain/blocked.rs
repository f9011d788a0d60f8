//! The moves that the manager has told the brain to leave out.

use crate::game::{Choices, Game, Move};

#[derive(Default)]
pub(super) struct Blocked {
    /// Left out in every position.
    pub moves: Vec<Move>,
    /// Lines from the empty board whose last move is left out.
    pub paths: Vec<Vec<Move>>,
}

impl Blocked {
    /// What is left in `game`'s position.
    pub fn choices(&self, game: &Game) -> Choices {
        let history = game.position().history();
        let mut blocked = self.moves.clone();
        for path in &self.paths {
            if let Some((&last, before)) = path.split_last()
                && before == history
            {
                blocked.push(last);
            }
        }
        Choices { blocked, ..Choices::ALL }
    }
}
