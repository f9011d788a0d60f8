//! From a record's branch to the game that it describes.

use fxhash::FxHashSet;
use smallvec::SmallVec;

use super::{Error, GameRecord, MAX_DEPTH, NodeId, Note};
use crate::game::{Action, ErrorReason, Game, Move, Side, Spot};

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

/// One thing that a node does to the position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Change {
    /// Sets a stone, or with `None` clears the point.
    Stone(Spot, Option<Side>),
    /// White is to move if black has more stones, and else black is.
    ToMoveByCount,
    ToMove(Side),
    /// After a move, the other side is to move.
    Act(Action),
}

impl GameRecord {
    /// All that `node` does to the position, in order. A move follows the `ToMove` of its side.
    pub(crate) fn changes(&self, node: NodeId) -> SmallVec<[Change; 4]> {
        let mut changes = SmallVec::new();
        let mut given = None;
        for note in self.notes(node) {
            match *note {
                Note::Stone(spot, stone) => changes.push(Change::Stone(spot, stone)),
                Note::ToMove(side) => given = Some(side),
                _ => {}
            }
        }
        // Once play has begun, set-up stones leave the turn where it is.
        let mut ancestors = std::iter::successors(self.parent(node), |&node| self.parent(node));
        if !changes.is_empty() && ancestors.all(|ancestor| self.action(ancestor).is_none()) {
            changes.push(Change::ToMoveByCount);
        }
        changes.extend(self.move_at(node).map(|(side, _)| Change::ToMove(side)));
        changes.extend(self.action(node).map(Change::Act));
        changes.extend(given.map(Change::ToMove));
        changes
    }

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
        let game = Game::new(self.setup.clone())?;
        let mut replay = Replay { game, played: 0, beyond_ending: 0 };
        for node in self.bounded_path(last)? {
            let line = self.line_in_file(node);
            for change in self.changes(node) {
                let game = &mut replay.game;
                match change {
                    Change::Act(action) if game.ending().is_some() => {
                        replay.beyond_ending += usize::from(action.as_move().is_some());
                    }
                    Change::Act(action) => {
                        if let Some(mv) = action.as_move() {
                            visit(node, game, mv);
                            replay.played += 1;
                        }
                        if let Err(illegal) = game.act(action) {
                            let error = Error::at(line, game.explain(&illegal));
                            return Err(error
                                .on_point(self.setup.action_name(action))
                                .in_move(replay.played));
                        }
                    }
                    _ if replay.beyond_ending > 0 => {}
                    Change::Stone(spot, stone) => {
                        game.set_stone(spot, stone).map_err(|error| Error::at(line, error))?;
                    }
                    Change::ToMoveByCount => game.give_move_by_count(),
                    Change::ToMove(_) if game.ending().is_some() => {}
                    Change::ToMove(side) => game.set_to_move(side),
                }
            }
        }
        Ok(replay)
    }

    fn bounded_path(&self, last: NodeId) -> Result<Vec<NodeId>, Error> {
        let longest = if self.setup.is_dosa() { MAX_DOSA_PLIES } else { MAX_DEPTH };
        let path = self.path(last);
        if path.len() > longest + 1 {
            return Err(Error::too_large(format!("a line of play has more than {longest} moves")));
        }
        Ok(path)
    }

    /// Fails unless the main line can be played. In renju that asks only for empty points, since a
    /// file may be read under any rule.
    pub(super) fn check(&self) -> Result<(), Error> {
        self.ensure_room()?;
        if self.setup.is_dosa() {
            return self.replay(self.end()).map(drop);
        }
        let mut occupied = FxHashSet::<Spot>::default();
        let mut number = 0;
        for node in self.bounded_path(self.end())? {
            for change in self.changes(node) {
                match change {
                    Change::Stone(spot, Some(_)) => _ = occupied.insert(spot),
                    Change::Stone(spot, None) => _ = occupied.remove(&spot),
                    Change::Act(action) => {
                        let Some(mv) = action.as_move() else { continue };
                        number += 1;
                        if let Move::Place(spot) = mv
                            && !occupied.insert(spot)
                        {
                            let point = self.setup.spot_name(spot);
                            let error = Error::new(ErrorReason::Occupied, format!("{point} is occupied"));
                            return Err(error
                                .on_point(point)
                                .in_move(number)
                                .on_line(self.line_in_file(node)));
                        }
                    }
                    Change::ToMoveByCount | Change::ToMove(_) => {}
                }
            }
        }
        Ok(())
    }
}
