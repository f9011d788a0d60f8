//! What a review finds.

use serde::{Serialize, Serializer};

use super::Freedom;
use crate::engine::{Limits, Score};
use crate::game::{BySide, Ending, Game, Move, Named, Side, Spot};
use crate::record::NodeId;
use crate::renju::{Method, Proof};

/// Asks where a game was lost.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ReviewRequest {
    /// For each position. A move that is about to be blamed gets four times as much.
    pub limits: Limits,
    /// The loss of win chance, from 0 to 1, that makes a blunder.
    pub threshold: f64,
    /// The last node of the branch to review; `None` is the main line.
    pub branch: Option<NodeId>,
}

impl ReviewRequest {
    /// For the main line, with a threshold of 0.2.
    pub fn new(limits: Limits) -> Self {
        Self { limits, threshold: 0.2, branch: None }
    }
}

/// A forced win that was not played.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct MissedWin {
    /// Nothing, if only the search has seen the win. JSON has `vcf`, `vct` or `search`.
    #[serde(rename = "method", serialize_with = "as_method")]
    #[cfg_attr(test, ts(type = "string"))]
    pub proof: Option<(Method, Proof)>,
    /// Both sides' moves.
    pub line: Vec<Named<Move>>,
}

/// A forced win that a DOSA move gave to the opponent.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct AllowedWin {
    /// Both sides' moves, from the opponent's first.
    pub line: Vec<Named<Move>>,
    /// The moves that would have left no short win.
    pub holding: Vec<Named<Move>>,
}

/// How level a move left the game, where the opponent could then choose a colour.
#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Tilt {
    /// For black, with best play under the opening rule.
    #[serde(rename = "chance", serialize_with = "as_chance")]
    #[cfg_attr(test, ts(type = "number"))]
    pub score: Score,
    /// The better colour is ahead by the threshold.
    pub lopsided: bool,
    /// The colour that the opponent took, if that gave up the threshold.
    pub wrong_colour: Option<Named<Side>>,
}

/// One move, as its mover should see it.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Judgement {
    /// Where the record has it.
    #[serde(skip)]
    pub node: NodeId,
    /// From 1.
    pub number: usize,
    /// Who made it.
    pub side: Named<Side>,
    /// The move.
    #[serde(rename = "move")]
    pub played: Named<Move>,
    /// Whether the mover could choose it.
    #[serde(rename = "choice")]
    pub freedom: Freedom,
    /// After the move.
    #[serde(rename = "chance", serialize_with = "as_chance")]
    #[cfg_attr(test, ts(type = "number"))]
    pub score: Score,
    /// After the first move of the best line.
    #[serde(rename = "best_chance", serialize_with = "as_chance")]
    #[cfg_attr(test, ts(type = "number"))]
    pub best_score: Score,
    /// What it is measured against: the best move, or the last of the fifth moves to offer.
    pub best_line: Vec<Named<Move>>,
    /// It gives up the threshold of win chance, by free choice.
    pub blunder: bool,
    /// The forced win that it lets go.
    pub missed_win: Option<MissedWin>,
    /// How level it left the game, if a swap could follow under a stated opening rule.
    pub tilt: Option<Tilt>,
    /// The book has the position after it.
    pub in_book: bool,
    /// The best line is the book's.
    pub best_from_book: bool,
    /// The points forbidden to black after it.
    pub forbidden: Vec<Named<Spot>>,
    /// What is wrong with it and what was better, in English.
    pub remark: Option<String>,
    /// What only DOSA has.
    #[serde(flatten)]
    #[cfg_attr(test, ts(skip))]
    pub dosa: Option<ReviewedStep>,
}

/// What a review adds for a DOSA move.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct ReviewedStep {
    /// The short win that it gives to the opponent.
    pub allowed_win: Option<AllowedWin>,
    /// The moves that red and white need after it.
    pub race: BySide<Option<usize>>,
    /// The position after it, in one word.
    pub position: String,
}

/// The answer to a [`ReviewRequest`].
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Review {
    /// The number of the move with which the loser gave the game away, if one did.
    pub losing_move: Option<usize>,
    /// A judgement for each move.
    pub moves: Vec<Judgement>,
    /// The game before each move, and last after all of them.
    #[serde(skip)]
    pub games: Vec<Game>,
    /// What the board shows, or else the record says. It is never an evaluation.
    #[serde(skip)]
    pub result: Option<Ending>,
    /// What was assumed or left out.
    #[serde(skip)]
    pub cautions: Vec<String>,
}

fn as_chance<S: Serializer>(score: &Score, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_f64(score.rounded_chance())
}

fn as_method<S: Serializer>(proof: &Option<(Method, Proof)>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(match proof {
        Some((Method::Vcf, _)) => "vcf",
        Some((Method::Vct, _)) => "vct",
        None => "search",
    })
}

impl Review {
    /// The game after its last move.
    pub fn end(&self) -> &Game {
        &self.games[self.moves.len()]
    }
}

impl Judgement {
    /// The win chance after the move, a draw counting half. It is 0 or 1 only for a forced result.
    pub fn chance(&self) -> f64 {
        self.score.rounded_chance()
    }

    /// The same after the best move.
    pub fn best_chance(&self) -> f64 {
        self.best_score.rounded_chance()
    }

    /// The forced win that it gives to the opponent, in DOSA.
    pub fn allowed_win(&self) -> Option<&AllowedWin> {
        self.dosa.as_ref()?.allowed_win.as_ref()
    }

    pub(super) fn set_best(&mut self, score: Score, line: Vec<Named<Move>>) {
        self.best_score = score;
        self.best_line = line;
    }

    pub(super) fn is_chosen(&self) -> bool {
        matches!(self.freedom, Freedom::Free | Freedom::Offered(_))
    }

    pub(super) fn cost(&self) -> f64 {
        self.best_chance() - self.chance()
    }
}
