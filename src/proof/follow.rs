//! Plays a proof's winner against any defence.

use super::check::follow_lemma;
use super::key::Key;
use super::lemma::Reply;
use super::verify::Proof;
use crate::game::{Game, Move};
use crate::renju::{Point, Position};

/// What led to `game`'s position. Without moves, the stones stand for them in their order.
fn history(game: &Game, position: &Position) -> Vec<Reply> {
    let moves = game.moves();
    let moves = if moves.is_empty() { game.position().history() } else { moves };
    moves.into_iter().map(|mv| mv.point(position.size()).ok()).collect()
}

impl Proof {
    /// The winner's move in `game`, if that has come about by the proof's moves from one of its positions.
    pub fn answer(&self, game: &Game) -> Option<Move> {
        let start = &self.claim.position;
        let position = game.renju().filter(|position| {
            (position.rule(), position.size(), position.to_move())
                == (start.rule(), start.size(), self.claim.winner)
        })?;
        let has_dead_stones = position.stones().iter().any(|&point| position.stone(point).is_none());
        if has_dead_stones || game.ending().is_some() {
            return None;
        }
        let history = history(game, position);
        // The latest lemma counts, since an earlier one leaves its hard defences to later ones.
        let mut earlier = position.clone();
        for cut in (0..=history.len()).rev() {
            if let Some(point) = self.follow(&earlier, &history[cut..], position) {
                return Some(point.into());
            }
            let mover = !earlier.to_move();
            match history[cut.checked_sub(1)?] {
                Some(point) if earlier.stone(point) == Some(mover) => _ = earlier.lift(point),
                Some(_) => return None,
                None => earlier.set_to_move(mover),
            }
        }
        None
    }

    /// The move after `moves` from the lemma of `earlier`, which lead to `position`.
    fn follow(&self, earlier: &Position, moves: &[Reply], position: &Position) -> Option<Point> {
        let key = Key::of(earlier);
        let (stored, attacks) = self.lemma(&key.bytes)?;
        let moves: Vec<Reply> = moves.iter().map(|mv| mv.map(|point| key.stored(point))).collect();
        let point = key.shown(follow_lemma(&stored, self.claim.winner, &attacks, &moves)?);
        position.is_legal(point).then_some(point)
    }
}
