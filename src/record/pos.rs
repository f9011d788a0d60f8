//! RenLib's .pos: one line of play on the 15×15 board.

use super::{GameRecord, NodeId};
use crate::game::{Move, Side, Spot};
use crate::renju::Size;

const SIDE: u8 = 15;
const PASS: u8 = 0xF0;

/// A .pos is the number of moves, and a byte for each. A short text can look like that too.
pub(super) fn is_pos(bytes: &[u8]) -> bool {
    let Some((&count, moves)) = bytes.split_first() else { return false };
    let is_new_point = |at: usize| moves[at] < SIDE * SIDE && !moves[..at].contains(&moves[at]);
    let is_move_list =
        || std::str::from_utf8(bytes).is_ok_and(|text| Size::STANDARD.parse_points(text).is_ok());
    count > 0
        && moves.len() == usize::from(count)
        && (0..moves.len()).all(|at| moves[at] == PASS || is_new_point(at))
        && !is_move_list()
}

pub(super) fn read(bytes: &[u8]) -> GameRecord {
    let mv = |&byte: &u8| match byte {
        PASS => Move::Pass,
        _ => Move::Place(Spot { x: (byte % SIDE).into(), y: (byte / SIDE).into() }),
    };
    let mut record = GameRecord::with_usual_rule(Size::STANDARD);
    record.add_line(NodeId::ROOT, Side::First, &bytes[1..].iter().map(mv).collect::<Vec<_>>());
    record
}
