//! The short way from a file to renju positions.

use super::{Error, GameRecord, MAX_NODES, Note, ReadOptions, Reader};
use crate::game::Move;
use crate::renju::{Color, Point, Position, Rule, Size};

/// The moves of all the games that [`read`] holds at once.
const MAX_NODES_IN_ALL: usize = 5 * MAX_NODES;

/// One renju or gomoku game or study. Its main line is known to be playable.
#[derive(Clone, Debug)]
pub struct Record {
    record: GameRecord,
    size: Size,
}

/// Reads every game in a file's `bytes`. The format is told by the content.
///
/// # Errors
/// Names the line and the cause if the file is broken, holds no game or a DOSA game, or is over
/// [`MAX_BYTES`](super::MAX_BYTES).
pub fn read(bytes: &[u8]) -> Result<Vec<Record>, Error> {
    super::reader::ensure_small(bytes)?;
    let reader = Reader::new(bytes.to_vec(), &ReadOptions::default())?;
    let mut records = Vec::new();
    let mut nodes = 0;
    for record in reader.games() {
        let record = record?;
        let (_, size) = record.setup.rule_and_size().ok_or_else(|| Error::whole("it holds a DOSA game"))?;
        nodes += record.node_count();
        if nodes > MAX_NODES_IN_ALL {
            return Err(Error::whole(format!("there are more than {MAX_NODES_IN_ALL} moves")));
        }
        records.push(Record { record, size });
    }
    Ok(records)
}

impl Record {
    /// The whole record, with its variations and notes.
    pub fn tree(&self) -> &GameRecord {
        &self.record
    }

    /// The size of the board.
    pub fn size(&self) -> Size {
        self.size
    }

    /// The rule, if the file states one.
    pub fn rule(&self) -> Option<Rule> {
        let (rule, _) = self.record.setup.rule_and_size()?;
        (!self.record.rule_assumed).then_some(rule)
    }

    /// The names of black and white; empty if the file has none.
    pub fn players(&self) -> [&str; 2] {
        self.record.players.0.each_ref().map(String::as_str)
    }

    /// The stones of the main line in order, without a setup.
    pub fn moves(&self) -> Vec<Point> {
        let moves = self.record.moves_to(self.record.end());
        moves.into_iter().filter_map(|turn| turn.point(self.size).ok()).collect()
    }

    /// The position at the end of the main line, under `rule`, even if the game was over before.
    pub fn position(&self, rule: Rule) -> Position {
        let mut position = Position::new(rule, self.size);
        let put = |position: &mut Position, turn: Move, color: Option<Color>| {
            let Ok(point) = turn.point(self.size) else { return };
            position.lift(point);
            if color.is_some() {
                position.place(point, color).expect("the point was just cleared");
            }
        };
        let mut to_move = None;
        for node in self.record.main_line() {
            let mut named = None;
            for note in self.record.notes(node) {
                match *note {
                    Note::Stone(spot, side) => put(&mut position, Move::Place(spot), side.map(Color::from)),
                    Note::ToMove(side) => named = Some(side),
                    _ => {}
                }
            }
            if let Some((side, turn)) = self.record.turn(node) {
                put(&mut position, turn, Some(side.into()));
                to_move = Some(!side);
            }
            to_move = named.or(to_move);
        }
        position.set_to_move(to_move.map_or_else(|| position.due_by_count(), Color::from));
        position
    }
}
