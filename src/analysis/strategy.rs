//! Walks a whole proof against any defence.

use serde::Serialize;

use super::{Analyst, Error};
use crate::game::{Game, Move, Named, Side};

/// What the proof says of a position.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct ProofStep {
    /// The side whose win it proves.
    pub winner: Named<Side>,
    /// Whether the position has come about by the proof's moves, from one of the proof's positions.
    pub covered: bool,
    /// The winner's move, if it is to move there.
    #[serde(rename = "move")]
    pub answer: Option<Named<Move>>,
}

impl Analyst {
    /// Where `game` stands in the proof that this analyst was given.
    ///
    /// # Errors
    /// If it has none.
    pub fn proof_step(&self, game: &Game) -> Result<ProofStep, Error> {
        let proof = self.proof.as_ref().ok_or_else(|| Error::no_answer("there is no proof"))?;
        let winner = Side::from(proof.claim.winner);
        let answer = proof.answer(game);
        // The proof answers every defence, so any one shows whether the defender stands in it.
        let passed =
            Some(game).filter(|_| game.to_move() != winner).and_then(|game| game.after(&[Move::Pass]));
        let covered = answer.or_else(|| proof.answer(&passed?)).is_some();
        Ok(ProofStep { winner: game.named(winner), covered, answer: answer.map(|mv| game.named(mv)) })
    }
}
