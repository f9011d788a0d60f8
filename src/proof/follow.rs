//! Plays a proof's winner against any defence.

use super::check::follow_lemma;
use super::key::Key;
use super::lemma::{Attack, Reply};
use super::verify::{Proof, after};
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
        if game.renju()?.to_move() != self.claim.winner {
            return None;
        }
        self.attack_in(game)?.point.map(Move::from)
    }

    /// The defender's replies in `game` that the proof lists, or that have lemmas of their own.
    pub fn defences(&self, game: &Game) -> Vec<Move> {
        let Some(position) = game.renju().filter(|position| position.to_move() != self.claim.winner) else {
            return Vec::new();
        };
        let Some(attack) = self.attack_in(game) else { return Vec::new() };
        let is_answered = |&reply: &Point| {
            attack.listed(reply).is_some()
                || self.lemma(&Key::of(&after(position, Some(reply))).bytes).is_some()
        };
        position.legal_moves().into_iter().filter(is_answered).map(Move::from).collect()
    }

    /// The attack that the winner is to make in `game`, or that the defender is to answer.
    fn attack_in(&self, game: &Game) -> Option<Attack> {
        let start = &self.claim.position;
        let position = game
            .renju()
            .filter(|position| (position.rule(), position.size()) == (start.rule(), start.size()))?;
        let has_dead_stones = position.stones().iter().any(|&point| position.stone(point).is_none());
        if has_dead_stones || game.ending().is_some() {
            return None;
        }
        let history = history(game, position);
        // The latest lemma counts, since an earlier one leaves its hard defences to later ones.
        let mut earlier = position.clone();
        for cut in (0..=history.len()).rev() {
            if let Some(attack) = self.follow(&earlier, &history[cut..], position) {
                return Some(attack);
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

    /// The attack after `moves` from the lemma of `earlier`, which lead to `position`.
    fn follow(&self, earlier: &Position, moves: &[Reply], position: &Position) -> Option<Attack> {
        let key = Key::of(earlier);
        let (stored, attacks) = self.lemma(&key.bytes)?;
        let moves: Vec<Reply> = moves.iter().map(|mv| mv.map(|point| key.stored(point))).collect();
        let attack =
            follow_lemma(&stored, self.claim.winner, &attacks, &moves)?.turned(|point| key.shown(point));
        let is_made = position.to_move() != self.claim.winner;
        (is_made || position.is_legal(attack.point?)).then_some(attack)
    }
}
