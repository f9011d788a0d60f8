//! From a record's nodes to the book's positions.

use anyhow::Context;

use super::key::Stones;
use crate::game::{Move, Side};
use crate::record::{GameRecord, NodeId, replay};

/// The position after `node`, and its move if that is a plain one. Nothing if the move cannot be made.
pub(super) fn advance(record: &GameRecord, node: NodeId, before: &Stones) -> Option<(Stones, Option<Move>)> {
    let mut stones = before.clone();
    let mut is_plain = true;
    let mut played = None;
    for change in record.changes(node) {
        match change {
            replay::Change::Stone(spot, stone) => {
                stones.set(Some(spot).filter(|&spot| stones.is_on_board(spot))?, stone);
                is_plain = false;
            }
            replay::Change::ToMoveByCount => {
                let is_black_ahead = stones.places[Side::First].len() > stones.places[Side::Second].len();
                stones.to_move = if is_black_ahead { Side::Second } else { Side::First };
            }
            replay::Change::ToMove(side) => stones.to_move = side,
            replay::Change::Act(action) => {
                let Some(mv) = action.as_move() else { continue };
                played = Some(mv).filter(|_| stones.to_move == before.to_move);
                stones = stones.after(mv)?;
            }
        }
    }
    let is_in_turn = stones.to_move != before.to_move;
    Some((stones, played.filter(|_| is_plain && is_in_turn)))
}

/// A node, the position after it, and its move if that is a plain one.
pub(super) type Step = (NodeId, Stones, Option<Move>);

pub(super) fn main_line(record: &GameRecord) -> anyhow::Result<Vec<Step>> {
    let mut stones = Stones::before(record)?;
    let step = |node: NodeId| {
        let (next, mv) = advance(record, node, &stones)?;
        stones = next.clone();
        Some((node, next, mv))
    };
    Ok(record.main_line().map_while(step).collect())
}

impl Stones {
    /// The empty board of `record`.
    pub(super) fn before(record: &GameRecord) -> anyhow::Result<Self> {
        let (rule, size) =
            record.setup.rule_and_size().context("a book holds renju and gomoku, and no DOSA")?;
        Ok(Self::empty(rule, size))
    }
}
