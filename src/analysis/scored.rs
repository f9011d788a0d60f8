//! Scores and scored lines, as every result gives them.

use std::time::Duration;

use serde::{Serialize, Serializer};

use crate::engine::{Line, Report, Score};
use crate::game::{Game, Move, Named};

/// A score is written in all of its forms.
impl Serialize for Score {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Forms {
            chance: f64,
            score: i32,
            win_in: Option<u32>,
            loss_in: Option<u32>,
        }
        let forms = Forms {
            chance: self.rounded_chance(),
            score: self.points(),
            win_in: self.win_in(),
            loss_in: self.loss_in(),
        };
        forms.serialize(serializer)
    }
}

/// A move, the play that is expected to follow it, and its score.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct ScoredLine {
    /// The first move of the line.
    #[serde(rename = "move")]
    pub first: Named<Move>,
    /// Both sides' moves in turn.
    pub line: Vec<Named<Move>>,
    /// For the side to move, but in an opening's table for black.
    #[serde(flatten)]
    pub score: Score,
    /// The chance of a draw, if the search knows it.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub draw: Option<f64>,
}

impl ScoredLine {
    pub(super) fn new(game: &Game, moves: &[Move], score: Score) -> Self {
        Self { first: game.named(moves[0]), line: game.all_named(moves), score, draw: None }
    }

    /// A line from the position that `report` is about.
    pub(super) fn searched(game: &Game, report: &Report<Move>, line: &Line<Move>) -> Self {
        let draw = report.draw_chance(line).map(|draw| (f64::from(draw) * 1000.0).round() / 1000.0);
        Self { draw, ..Self::new(game, &line.moves, line.score) }
    }
}

/// The state or the result of a search.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Search {
    /// The best first.
    pub lines: Vec<ScoredLine>,
    /// The last depth that was searched.
    pub depth: u32,
    /// The positions that all threads have visited.
    pub nodes: u64,
    /// It is left out of JSON, which is the same on every machine.
    #[serde(skip)]
    pub elapsed: Duration,
}

impl Search {
    pub(super) fn of(game: &Game, report: &Report<Move>) -> Self {
        Self {
            lines: report.lines.iter().map(|line| ScoredLine::searched(game, report, line)).collect(),
            depth: report.depth,
            nodes: report.nodes,
            elapsed: report.elapsed,
        }
    }
}
