//! What a book knows about a position, as a result gives it.

use serde::Serialize;

use super::book::{AVOID, BEST, BookPosition, Facts, Proved, Value};
use crate::game::{Game, Move, Named};

/// A position of the book, with the moves that it has there.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct BookReport {
    /// The position itself, if the book has it.
    pub position: Option<BookEntry>,
    /// The best first. Mirror images count once.
    pub moves: Vec<BookMove>,
    /// The move that the engine would play from the book.
    pub choice: Option<Named<Move>>,
}

/// A move of the book.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct BookMove {
    /// The move.
    #[serde(rename = "move")]
    pub played: Named<Move>,
    /// The text on its point.
    pub label: String,
    /// The point has a label, but the book lacks the position after it.
    pub only_label: bool,
    /// The position after it, with the value turned to the mover.
    #[serde(flatten)]
    pub entry: BookEntry,
}

/// What the book holds for one position.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct BookEntry {
    /// The win chance, if it has a value.
    pub chance: Option<f64>,
    /// The score, if its value is an estimate.
    pub score: Option<i32>,
    /// `win`, `loss` or `draw`, if its value is certain.
    pub proved: Option<&'static str>,
    /// The plies to that result, if they are known.
    pub plies: Option<u16>,
    /// The value comes from the positions that follow.
    pub backed_up: bool,
    /// The depth of its own search, or 0.
    pub depth: u8,
    /// The nodes of that search, or 0.
    pub nodes: u64,
    /// `best`, `avoid`, or another program's letter.
    pub mark: Option<String>,
    /// Its comment.
    pub comment: String,
    /// The imported games that reached it.
    pub games: GameCounts,
    /// The value itself.
    #[serde(skip)]
    pub(crate) value: Option<Value>,
}

/// Games by their results.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct GameCounts {
    /// Won by black.
    pub black: u32,
    /// Drawn.
    pub drawn: u32,
    /// Won by white.
    pub white: u32,
}

impl BookReport {
    pub(super) fn of(game: &Game, position: &BookPosition) -> Self {
        let moves = position.moves.iter().filter(|known| !known.is_twin).map(|known| BookMove {
            played: game.named(known.mv),
            label: known.label.clone(),
            only_label: known.facts.is_none(),
            entry: BookEntry::of(known.facts.clone().unwrap_or_default()),
        });
        Self {
            position: position.here.clone().map(BookEntry::of),
            moves: moves.collect(),
            choice: position.best_move(game).map(|known| game.named(known.mv)),
        }
    }
}

impl BookEntry {
    fn of(facts: Facts) -> Self {
        let (proved, plies) = match facts.value.and_then(Value::proved) {
            Some(Proved::Win(plies)) => (Some("win"), plies),
            Some(Proved::Loss(plies)) => (Some("loss"), plies),
            Some(Proved::Draw) => (Some("draw"), None),
            None => (None, None),
        };
        let mark = facts.mark.map(|mark| match mark {
            BEST => "best".into(),
            AVOID => "avoid".into(),
            other => char::from(other).to_string(),
        });
        let [black, drawn, white] = facts.games;
        Self {
            chance: facts.value.map(|value| value.score().rounded_chance()),
            score: facts.value.filter(|_| proved.is_none()).map(|value| value.score().points()),
            proved,
            plies,
            backed_up: facts.is_backed_up,
            depth: facts.depth,
            nodes: facts.nodes,
            mark,
            comment: facts.comment,
            games: GameCounts { black, drawn, white },
            value: facts.value,
        }
    }
}
