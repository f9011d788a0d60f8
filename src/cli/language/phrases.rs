//! Sides, moves and DOSA's lines, in a language.

use super::catalogue::Language;
use crate::analysis::{RaceLine, Rank, StoneCell};
use crate::game::{Game, Move, Side, Stone};

impl Language {
    /// The name of `side` within a sentence.
    pub fn side(self, game: &Game, side: Side) -> String {
        self.text(&format!("side.{}", game.setup().side_name(side))).to_lowercase()
    }

    /// Such as `3 moves`. Czech has a form of its own for two to four.
    pub fn moves(self, count: usize) -> String {
        let key = match count {
            1 => "count.one-move",
            2..=4 => "count.few-moves",
            _ => "count.many-moves",
        };
        self.fill(key, &[("count", &count)])
    }

    pub fn rank(self, rank: Rank) -> String {
        match rank {
            Rank::Row(row) => self.fill("line.row", &[("row", &row)]),
            Rank::Column(column) => self.fill("line.column", &[("column", &column)]),
        }
    }

    /// A move of the side to move, in DOSA with the number of its stone.
    pub fn describe_move(self, game: &Game, mv: Move) -> String {
        let name = game.name(mv);
        match mv {
            Move::Place(_) => name,
            Move::Pass => self.text("step.pass").to_owned(),
            Move::Step(from, _) => match game.stones().into_iter().find(|stone| stone.spot == from) {
                Some(Stone { number: Some(number), .. }) => {
                    self.fill("move.numbered", &[("move", &name), ("number", &number)])
                }
                _ => name,
            },
        }
    }

    /// The line that `side` is building, what it lacks, and what is in the way.
    pub fn race_line(self, game: &Game, side: Side) -> String {
        let name = sentence(&self.side(game, side));
        let Some(line) = RaceLine::of(game, side) else {
            return self.fill("line.none", &[("side", &name)]);
        };
        let rank = self.rank(line.rank);
        let moves = self.moves(line.moves);
        let steps = self.stones("line.step", &line.steps);
        let builds = self
            .fill("line.builds", &[("side", &name), ("line", &rank), ("moves", &moves), ("steps", &steps)]);
        if line.blockers.is_empty() {
            return format!("{builds} {}", self.text("line.free"));
        }
        let other = self.side(game, !side);
        let blockers = self.stones("line.blocker", &line.blockers);
        format!("{builds} {}", self.fill("line.blocked", &[("side", &other), ("stones", &blockers)]))
    }

    fn stones(self, key: &str, stones: &[StoneCell]) -> String {
        let text = |place: &StoneCell| self.fill(key, &[("number", &place.stone), ("cell", &place.cell)]);
        stones.iter().map(text).collect::<Vec<_>>().join(", ")
    }
}

/// The names of the first few `moves`, and how many more there are.
pub(in crate::cli) fn some_names(game: &Game, moves: &[Move]) -> String {
    const SHOWN: usize = 8;
    let names = game.names(&moves[..moves.len().min(SHOWN)]).join(" ");
    if moves.len() > SHOWN { format!("{names} (+{})", moves.len() - SHOWN) } else { names }
}

/// `text` as the start of a sentence.
pub(in crate::cli) fn sentence(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
