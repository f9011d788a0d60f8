//! What a book knows about a position, as a result gives it.

use serde::{Deserialize, Serialize};

use super::book::{Basis, BookPosition, Facts, Forced, GameCounts, Value};
use crate::game::{Game, Move, Named};
use crate::record::GameFilter;

/// Asks what the book knows of a position.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default)]
pub struct BookRequest {
    /// Unless it is empty, only its games are counted, and only their moves are listed.
    pub filter: GameFilter,
}

/// A position of the book, with the moves that it has there.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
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
#[cfg_attr(test, derive(ts_rs::TS))]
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
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct BookEntry {
    /// The win chance, if it has a value.
    pub chance: Option<f64>,
    /// The score, if its value is an estimate.
    pub score: Option<i32>,
    /// `win`, `loss` or `draw`, if its value is a forced result.
    pub result: Option<&'static str>,
    /// What that result rests on.
    pub basis: Option<Basis>,
    /// The result, if that is a checked proof.
    pub proved: Option<&'static str>,
    /// Another result that the book has for it, and that cannot be true as well.
    pub conflict: Option<&'static str>,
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
    #[serde(skip)]
    pub(crate) overruled: Option<Value>,
}

impl BookReport {
    pub(super) fn of(game: &Game, position: &BookPosition) -> Self {
        let moves = position.moves.iter().filter(|known| !known.is_twin).map(|known| BookMove {
            played: game.named(known.mv),
            label: known.label.clone(),
            only_label: known.facts.is_none(),
            entry: BookEntry::of(known.facts.clone().unwrap_or_default(), |value| value.turned(1)),
        });
        Self {
            position: position.here.clone().map(|facts| BookEntry::of(facts, |value| value)),
            moves: moves.collect(),
            choice: position.best_move(game).map(|known| game.named(known.mv)),
        }
    }
}

fn name(result: Forced) -> &'static str {
    match result {
        Forced::Win(_) => "win",
        Forced::Loss(_) => "loss",
        Forced::Draw => "draw",
    }
}

impl BookEntry {
    /// Its values are those of `facts`, as `turn` gives them.
    fn of(facts: Facts, turn: fn(Value) -> Value) -> Self {
        let value = facts.value.map(turn);
        let overruled = facts.overruled.map(turn);
        let forced = value.and_then(Value::forced);
        let basis = value.and_then(Value::basis);
        Self {
            chance: value.map(|value| value.score().rounded_chance()),
            score: value.filter(|_| forced.is_none()).map(|value| value.score().points()),
            result: forced.map(name),
            basis,
            proved: forced.filter(|_| basis == Some(Basis::Proved)).map(name),
            conflict: overruled.and_then(Value::forced).map(name),
            plies: forced.and_then(Forced::plies),
            backed_up: facts.is_backed_up,
            depth: facts.depth,
            nodes: facts.nodes,
            mark: facts.mark.map(|mark| mark.to_string()),
            comment: facts.comment,
            games: facts.games,
            value,
            overruled,
        }
    }
}
