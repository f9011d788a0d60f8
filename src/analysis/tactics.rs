//! DOSA's short wins: those of the side to move, those that it is threatened with, and the moves that hold.

use serde::Serialize;

use super::{Analyst, Observer, SolveRequest};
use crate::dosa::solve::horizon;
use crate::engine::Limits;
use crate::game::{Game, Move, Named, Position};

/// For a look in passing, as in a review or a hint.
const GLANCE_NODES: u64 = 1_000_000;

/// The short wins in a DOSA position.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Tactics {
    /// Both sides' moves of a short win for the side to move.
    pub win: Option<Vec<Named<Move>>>,
    /// The same for the opponent, if it could move again. Empty if it has none.
    pub threat: Vec<Named<Move>>,
    /// If there is a threat: the moves after which no short win is left, unless there was no time to try them all.
    pub answers: Option<Vec<Named<Move>>>,
}

/// What the opponent would do in DOSA, and what stops it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Threat {
    /// Both sides' moves, if it were the opponent's turn.
    pub line: Vec<Move>,
    /// The moves after which no short win is left, unless there was no time to try them all.
    pub answers: Option<Vec<Move>>,
}

pub(super) fn glance() -> Limits {
    Limits::default().nodes(GLANCE_NODES)
}

impl Analyst {
    /// The short wins of both sides. Nothing if the game is not DOSA.
    pub fn tactics(&self, game: &Game, observer: &mut dyn Observer) -> Option<Tactics> {
        game.dosa()?;
        let win = self.short_win(game, observer).map(|line| game.all_named(&line));
        let Some(Threat { line, answers }) = self.threat(game, observer) else {
            return Some(Tactics { win, threat: Vec::new(), answers: None });
        };
        let answers = answers.map(|answers| game.all_named(&answers));
        Some(Tactics { win, threat: game.all_named(&line), answers })
    }

    /// The short forced win that the side to move has in DOSA, if one is found at once.
    pub fn short_win(&self, game: &Game, observer: &mut dyn Observer) -> Option<Vec<Move>> {
        let request = SolveRequest { within: Some(horizon(game.dosa()?.size())), ..SolveRequest::default() };
        self.solve(game, &request, glance(), observer).ok()?.win()
    }

    /// The short forced win that the opponent would have in DOSA, if it could move again.
    pub fn threat(&self, game: &Game, observer: &mut dyn Observer) -> Option<Threat> {
        let position = game.dosa().filter(|_| game.ending().is_none())?.after_null_move()?;
        let passed = Game::from_position(Position::Dosa(position), game.setup().limit);
        let line = self.short_win(&passed, observer)?;
        Some(Threat { line, answers: self.holding_moves(game, glance(), observer) })
    }

    /// The DOSA moves that leave the opponent no short win. Nothing, if a limit was reached first.
    pub(super) fn holding_moves(
        &self,
        game: &Game,
        limits: Limits,
        observer: &mut dyn Observer,
    ) -> Option<Vec<Move>> {
        let position = game.dosa()?;
        let holding = self.with_prover(position, true, limits, observer, |prover| {
            prover.holding_moves(horizon(position.size()), usize::MAX)
        });
        Some(holding.ok()?.into_iter().map(Move::from).collect())
    }
}
