//! From a record's branch to the game that it describes.

use fxhash::FxHashSet;

use super::{Error, GameRecord, MAX_DEPTH, NodeId, Note};
use crate::game::{Game, Move, Spot};

/// Without a move limit a DOSA game can go on and on, and each ply is compared with all before it.
const MAX_DOSA_PLIES: usize = 100_000;

/// A branch played out.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Replay {
    /// The game at the end of the branch, or at its own ending if that comes first.
    pub game: Game,
    /// The moves that were made.
    pub played: usize,
    /// The moves that the record has after the ending.
    pub beyond_ending: usize,
}

impl Replay {
    /// Says that moves were left out, if any were.
    pub fn caution(&self) -> Option<String> {
        let ending = self.game.ending().filter(|_| self.beyond_ending > 0)?;
        let moves = if self.beyond_ending == 1 { "move is" } else { "moves are" };
        Some(format!("{ending} at move {}; {} later {moves} left out", self.played, self.beyond_ending))
    }
}

impl GameRecord {
    /// Plays from the root to `node`.
    ///
    /// # Errors
    /// Names a move that cannot be made.
    pub fn replay(&self, node: NodeId) -> Result<Replay, Error> {
        self.replay_with(node, |_, _, _| {})
    }

    /// As [`Self::replay`], giving `visit` each move with its node and the game before it.
    pub(crate) fn replay_with(
        &self,
        last: NodeId,
        mut visit: impl FnMut(NodeId, &Game, Move),
    ) -> Result<Replay, Error> {
        let game = Game::new(self.setup.clone()).map_err(Error::whole)?;
        let mut replay = Replay { game, played: 0, beyond_ending: 0 };
        for node in self.bounded_path(last)? {
            let fault = |cause: String| Error::at(self.line_in_file(node), cause);
            if replay.beyond_ending == 0 {
                self.set_up(node, &mut replay.game).map_err(|error| fault(error.to_string()))?;
            }
            let Some(action) = self.action(node) else { continue };
            if replay.game.ending().is_some() {
                replay.beyond_ending += usize::from(action.turn().is_some());
                continue;
            }
            if let Some((side, turn)) = self.turn(node) {
                replay.game.set_to_move(side);
                visit(node, &replay.game, turn);
                replay.played += 1;
            }
            replay.game.act(action).map_err(|error| fault(format!("move {}: {error}", replay.played)))?;
            self.give_move(node, &mut replay.game);
        }
        Ok(replay)
    }

    fn bounded_path(&self, last: NodeId) -> Result<Vec<NodeId>, Error> {
        let longest = if self.setup.is_dosa() { MAX_DOSA_PLIES } else { MAX_DEPTH };
        let path = self.path(last);
        if path.len() > longest + 1 {
            return Err(Error::whole(format!("a line of play has more than {longest} moves")));
        }
        Ok(path)
    }

    fn set_up(&self, node: NodeId, game: &mut Game) -> Result<(), crate::game::Error> {
        for note in self.notes(node) {
            if let &Note::Stone(spot, stone) = note {
                game.set_stone(spot, stone)?;
                if game.actions().is_empty() {
                    game.give_move_by_count();
                }
            }
        }
        self.give_move(node, game);
        Ok(())
    }

    fn give_move(&self, node: NodeId, game: &mut Game) {
        for note in self.notes(node) {
            if let &Note::ToMove(side) = note {
                game.set_to_move(side);
            }
        }
    }

    /// Fails unless the main line can be played. In renju that asks only for empty points, since a
    /// file may be read under any rule.
    pub(super) fn check(&self) -> Result<(), Error> {
        self.ensure_room().map_err(Error::whole)?;
        if self.setup.is_dosa() {
            return self.replay(self.end()).map(drop);
        }
        let mut occupied = FxHashSet::<Spot>::default();
        let mut number = 0;
        for node in self.bounded_path(self.end())? {
            for note in self.notes(node) {
                match *note {
                    Note::Stone(spot, Some(_)) => occupied.insert(spot),
                    Note::Stone(spot, None) => occupied.remove(&spot),
                    _ => continue,
                };
            }
            let Some((_, turn)) = self.turn(node) else { continue };
            number += 1;
            if let Move::Place(spot) = turn
                && !occupied.insert(spot)
            {
                let cause = format!("move {number}: {} is occupied", self.setup.spot_name(spot));
                return Err(Error::at(self.line_in_file(node), cause));
            }
        }
        Ok(())
    }
}
