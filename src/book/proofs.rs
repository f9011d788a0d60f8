//! Adds the lemmas of a proof, once the checker has passed it.

use super::batch::Batch;
use super::claim::Claim;
use super::entry::Entry;
use super::imported::Imported;
use super::key::Stones;
use super::writing::Writing;
use crate::analysis::book::{Basis, Forced, Value};
use crate::game::{self, Game, Move, MoveLimit};
use crate::proof::{Proof, Verified};
use crate::record::GameRecord;

impl Writing {
    pub(super) fn add_proof(&mut self, proof: &Proof, verified: &Verified) -> anyhow::Result<Imported> {
        let mut batch = Batch::new(self);
        // Without a line that leads to the proof, no tree of the book would show it.
        batch.add_record(&GameRecord::of(&proof.claim.game()))?;
        for (place, lemma) in verified.lemmas.iter().enumerate() {
            let Some(position) = proof.claim.position_of(lemma.key) else { continue };
            let mut stones =
                Stones::of(&Game::from_position(game::Position::Renju(position), MoveLimit::Never))?;
            if verified.most_stones <= stones.usual_limit().into() {
                stones = stones.under(stones.usual_limit());
            }
            let mut add = |stones: &Stones, result: Forced, moves: &[Move], is_start: bool| {
                let key = stones.key();
                let mut entry = Entry::default();
                moves.iter().for_each(|&mv| entry.add_move(&key, mv));
                entry.change_values(stones.limit, |values| {
                    values.take(Claim::of(Value::Forced(result, Basis::Proved)))
                });
                // The proof does not say by which moves its start comes about.
                batch.add_valued(stones, entry, is_start)
            };
            if let Some(first) = lemma.first.map(Move::from) {
                add(&stones, Forced::Win(None), &[first], place == 0)?;
                let Some(next) = stones.after(first) else { continue };
                stones = next;
            }
            let replies: Vec<Move> =
                lemma.open.iter().map(|reply| reply.map_or(Move::Pass, Move::from)).collect();
            add(&stones, Forced::Loss(None), &replies, lemma.first.is_none())?;
        }
        batch.finish()
    }
}
