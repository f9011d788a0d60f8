//! Walks a whole proof against any defence.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Analyst, Error, Observer, ProofBytes};
use crate::game::{Game, Move, Named, Side};
use crate::proof::Proof;

/// Which proof to walk.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default)]
pub struct ProofRequest {
    /// A whole proof, in place of the one that the analyst was given.
    pub file: Option<ProofBytes>,
}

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
    /// If the defender is to move there: the replies that the proof lists, or that have lemmas of their own.
    pub defences: Vec<Named<Move>>,
}

impl Analyst {
    /// The proof in `file`, once the checker has passed it. The last one is kept, since a walk sends it again and again.
    fn checked(&mut self, file: &[u8], observer: &mut dyn Observer) -> Result<Arc<Proof>, Error> {
        if let Some(proof) = self.walked.as_ref().filter(|proof| proof.file == file) {
            return Ok(proof.clone());
        }
        let refusal = |error: anyhow::Error| Error::invalid(format!("file: {error:#}"));
        let proof = Proof::read(file.to_vec()).map_err(refusal)?;
        let verified = proof.verify_while(self.threads, |_| !observer.should_stop());
        // A lemma that the claim does not need has not been checked, and must not be played.
        let compact = proof.compact(verified.map_err(refusal)?.ok_or(Error::Stopped)?);
        Ok(self.walked.insert(Arc::new(Proof::read(compact).map_err(refusal)?)).clone())
    }

    /// Where `game` stands in the proof of `request`, or else in the one that this analyst was given.
    ///
    /// # Errors
    /// If there is neither, or the request's file fails its check.
    pub fn proof_step(
        &mut self,
        game: &Game,
        request: &ProofRequest,
        observer: &mut dyn Observer,
    ) -> Result<ProofStep, Error> {
        let proof = match &request.file {
            Some(file) => self.checked(&file.0, observer)?,
            None => self.proof.clone().ok_or_else(|| Error::no_answer("there is no proof"))?,
        };
        let winner = Side::from(proof.claim.winner);
        let answer = proof.answer(game);
        // The proof answers every defence, so any one shows whether the defender stands in it.
        let passed =
            Some(game).filter(|_| game.to_move() != winner).and_then(|game| game.after(&[Move::Pass]));
        let covered = answer.or_else(|| proof.answer(&passed?)).is_some();
        Ok(ProofStep {
            winner: game.named(winner),
            covered,
            answer: answer.map(|mv| game.named(mv)),
            defences: game.all_named(&proof.defences(game)),
        })
    }
}
