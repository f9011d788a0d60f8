//! The moves of a record, for formats that hold no set-up stones and no moves out of turn.

use super::{Error, Format, GameRecord, NodeId, Note};
use crate::game::{Move, Side};

/// The move of `node`, for a `format` that holds only moves made in turn, with `due` to move.
pub(super) fn plain_move(
    record: &GameRecord,
    node: NodeId,
    due: Side,
    format: Format,
) -> Result<Option<Move>, Error> {
    let mv = record.move_at(node);
    let next = if mv.is_some() { !due } else { due };
    let changes_position = |note: &Note| match *note {
        Note::Stone(..) => true,
        Note::ToMove(side) => side != next,
        _ => false,
    };
    if record.notes(node).iter().any(changes_position) || mv.is_some_and(|(side, _)| side != due) {
        return Err(Error::wrong_game(format!(
            "{} cannot hold set-up stones or moves out of turn; use SGF",
            format.title()
        )));
    }
    Ok(mv.map(|(_, mv)| mv))
}

/// The main line, for a `format` that holds only moves made in turn.
pub(super) fn plain_main_line(record: &GameRecord, format: Format) -> Result<Vec<Move>, Error> {
    if record.setup.is_dosa() {
        return Ok(record.moves_to(record.end()));
    }
    let mut moves = Vec::new();
    for node in record.main_line() {
        moves.extend(plain_move(record, node, Side::after(moves.len()), format)?);
    }
    Ok(moves)
}
