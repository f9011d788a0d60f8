//! The network's own view of a position, without a search.

use super::error::ensure_unfinished;
use super::{Analyst, Error};
use crate::engine::{Isa, Score};
use crate::game::{Game, Move, Named};
use crate::renju::board::Board;
use crate::renju::eval::{BIT, Evaluator};

/// The network's value and policy.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Evaluation {
    /// For the side to move, and not calibrated. The network does not look for forced wins.
    pub score: Score,
    /// The moves that a search would try, each with its probability, the likeliest first.
    pub policy: Vec<(Named<Move>, f32)>,
}

impl Analyst {
    /// What the network says of `game`'s position.
    ///
    /// # Errors
    /// If the game is over, or is DOSA, which has no network.
    pub fn evaluate(&self, game: &Game) -> Result<Evaluation, Error> {
        let position = game.renju().ok_or_else(|| Error::no_answer("DOSA has no network"))?;
        ensure_unfinished(game)?;
        let (size, board) = (position.size(), Board::new(position, Isa::detect()));
        let limit = game.setup().planned_limit();
        let limit = if limit > position.stones().len() { limit.min(size.area()) } else { size.area() };
        let mut evaluator = Evaluator::new(&self.network, &board, limit);
        let score = Score(evaluator.value(&board));

        let menace = board.menace();
        let mut points: Vec<_> =
            board.replies(menace).iter().filter(|&point| position.is_legal(point)).collect();
        if points.is_empty() {
            points = position.legal_moves();
        }
        let mut rated = evaluator.rated(&board, menace, points.into_iter());
        rated.sort_by_key(|&(_, policy)| -policy);
        let best = rated.first().map_or(0, |&(_, policy)| policy);
        let odds = |policy: i32| ((policy - best) as f32 / BIT as f32).exp2();
        let total: f32 = rated.iter().map(|&(_, policy)| odds(policy)).sum();
        let policy =
            rated.iter().map(|&(point, policy)| (game.named(point.into()), odds(policy) / total)).collect();
        Ok(Evaluation { score, policy })
    }
}
