//! What a review finds.

use super::Freedom;
use crate::engine::{Limits, Line, Score};
use crate::game::{Ending, Game, Move, Side, Spot};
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
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct MissedWin {
    /// Both sides' moves.
    pub line: Vec<Move>,
    /// Nothing, if only the search has seen the win.
    pub proof: Option<(Method, Proof)>,
}

/// A forced win that a DOSA move gave to the opponent.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct AllowedWin {
    /// Both sides' moves, from the opponent's first.
    pub line: Vec<Move>,
    /// The moves that would have left no short win.
    pub holding: Vec<Move>,
}

/// How level a move left the game, where the opponent could then choose a colour.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Tilt {
    /// For black, with best play under the opening rule.
    pub score: Score,
    /// The better colour is ahead by the threshold.
    pub lopsided: bool,
    /// The colour that the opponent took, if that gave up the threshold.
    pub wrong_colour: Option<Side>,
}

/// One move, as its mover should see it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Judgement {
    /// Where the record has it.
    pub node: NodeId,
    /// From 1.
    pub number: usize,
    /// Who made it.
    pub side: Side,
    /// The move.
    pub mv: Move,
    /// Whether the mover could choose it.
    pub freedom: Freedom,
    /// After the move.
    pub score: Score,
    /// What it is measured against: the best move, or the last of the fifth moves to offer.
    pub best: Line<Move>,
    /// It gives up the threshold of win chance, by free choice.
    pub blunder: bool,
    /// The forced win that it lets go.
    pub missed_win: Option<MissedWin>,
    /// The forced win that it gives to the opponent, in DOSA.
    pub allowed_win: Option<AllowedWin>,
    /// How level it left the game, if a swap could follow under a stated opening rule.
    pub tilt: Option<Tilt>,
    /// The book has the position after it.
    pub(crate) in_book: bool,
    /// The move that it is measured against is the book's.
    pub(crate) best_from_book: bool,
    /// The points forbidden to black after it.
    pub forbidden: Vec<Spot>,
}

/// The answer to a [`ReviewRequest`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Review {
    /// The game before each move, and last after all of them.
    pub games: Vec<Game>,
    /// A judgement for each move.
    pub moves: Vec<Judgement>,
    /// What the board shows, or else the record says. It is never an evaluation.
    pub result: Option<Ending>,
    /// The number of the move with which the loser gave the game away, if one did.
    pub losing_move: Option<usize>,
    /// What was assumed or left out.
    pub cautions: Vec<String>,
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
        self.best.score.rounded_chance()
    }

    pub(super) fn is_chosen(&self) -> bool {
        matches!(self.freedom, Freedom::Free | Freedom::Offered(_))
    }

    pub(super) fn cost(&self) -> f64 {
        self.best_chance() - self.chance()
    }
}
