//! Builds a whole proof, and has the checker pass it.

use anyhow::Context;
use serde::{Deserialize, Serialize};
use serde_with::{DisplayFromStr, serde_as};

use super::checked_proof::{CheckedProof, MAX_FILE_BYTES, ProofBytes};
use super::error::ensure_unfinished;
use super::provable::ensure_provable;
use super::{Analyst, Error, Observer, Progress};
use crate::engine::{Instant, Limits, Score};
use crate::game::{Game, Move, Named, Side};
use crate::proof::{Claim, Proof};
use crate::prover::{self, Journal, OpenDefence, ProofFile, Settings, Status, Stop, Watcher};

/// The work ends when the file is past this, which leaves room for what the threads add meanwhile.
const FULL_FILE_BYTES: usize = MAX_FILE_BYTES - (4 << 20);

/// Whose win to prove, and from what work.
#[serde_as]
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default)]
pub struct ProveRequest {
    /// The side to move, unless it is given.
    #[serde_as(as = "Option<DisplayFromStr>")]
    #[cfg_attr(test, ts(as = "Option<String>"))]
    pub winner: Option<Side>,
    /// The file of an earlier result, to go on from.
    pub file: Option<ProofBytes>,
}

/// The answer to a [`ProveRequest`].
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct ProveReport {
    /// Whether the win is proved.
    #[serde(flatten)]
    pub verdict: ProofVerdict,
    /// How long the work and the check took.
    pub seconds: f64,
    /// The proof, or the work so far.
    pub file: ProofBytes,
}

/// How the work on a proof has ended.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "result", rename_all = "lowercase")]
pub enum ProofVerdict {
    /// The checker has passed it.
    Proved(CheckedProof),
    /// It is not whole.
    Unknown(UnfinishedProof),
}

/// How far a proof has come.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct UnfinishedProof {
    /// Why the work ended.
    pub stopped: Stop,
    /// The lemmas in its file.
    pub lemmas: usize,
    /// The winner's most promising first move, unless the defender starts.
    pub first: Option<Named<Move>>,
    /// The replies that still hold against it, the hardest first.
    pub open: Vec<OpenReply>,
}

/// A reply that a proof has not beaten yet.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct OpenReply {
    /// The defender's move.
    #[serde(rename = "move")]
    pub reply: Named<Move>,
    /// For the winner, if it has been searched.
    pub score: Option<i32>,
    /// About so many moves are still to be worked through. Nothing before its first search, and if the
    /// winner's have all failed against it.
    pub work: Option<u64>,
}

impl UnfinishedProof {
    fn of(game: &Game, stopped: Stop, status: Status) -> Self {
        let reply = |OpenDefence { reply, score, work }: OpenDefence| OpenReply {
            reply: game.named(reply.map_or(Move::Pass, Move::from)),
            score: score.map(Score::points),
            work: (score.is_some() && work.is_finite()).then_some(work.ceil() as u64),
        };
        Self {
            stopped,
            lemmas: status.lemmas,
            first: status.first.map(|point| game.named(point.into())),
            open: status.open.into_iter().map(reply).collect(),
        }
    }
}

/// An observer as the prover's watcher.
struct Watching<'a>(&'a mut dyn Observer);

impl Watcher for Watching<'_> {
    fn should_stop(&mut self) -> bool {
        self.0.should_stop()
    }

    fn show(&mut self, status: &Status) {
        let (lemmas, open, work) = (status.lemmas, status.open.len(), status.work_left);
        self.0.progress(Progress::Lemmas { lemmas, open, work, checked: None });
    }
}

/// That `winner` wins the position of `game`.
pub(crate) fn claim_of(game: &Game, winner: Side) -> Result<Claim, Error> {
    let position = ensure_provable(game)?;
    ensure_unfinished(game)?;
    Claim::new(position.clone(), winner.into()).map_err(Error::no_answer)
}

/// Works on the `claim` about `game`, with the `journal` of `file`. A proof that passes comes with its
/// compact form, which is to replace the file.
pub(crate) fn prove_in(
    game: &Game,
    claim: &Claim,
    journal: Journal,
    file: &mut dyn ProofFile,
    settings: &Settings,
    observer: &mut dyn Observer,
) -> anyhow::Result<(ProofVerdict, Option<Vec<u8>>)> {
    let (stopped, status) = prover::run(claim, journal, file, settings, &mut Watching(observer))?;
    if !status.is_proved {
        return Ok((ProofVerdict::Unknown(UnfinishedProof::of(game, stopped, status)), None));
    }
    let proof = Proof::read(file.read()?)?;
    let verified = proof.verify_while(settings.threads, |done| {
        observer.progress(Progress::Lemmas {
            lemmas: status.lemmas,
            open: 0,
            work: 0.0,
            checked: Some(done),
        });
        !observer.should_stop()
    });
    let Some(verified) = verified.context("the file fails its check")? else {
        return Ok((ProofVerdict::Unknown(UnfinishedProof::of(game, Stop::Interrupted, status)), None));
    };
    let checked = CheckedProof::of(&proof, &verified);
    let compact = proof.compact(verified);
    Ok((ProofVerdict::Proved(CheckedProof { bytes: compact.len(), ..checked }), Some(compact)))
}

impl Analyst {
    /// Builds a winning strategy against every defence. The time in `limits` ends the search, but not
    /// the check of a whole proof.
    ///
    /// # Errors
    /// If the game is over or has rules that a proof does not know, `limits` has nodes or a depth, or the
    /// request's file is damaged or about something else.
    pub fn prove(
        &mut self,
        game: &Game,
        request: &ProveRequest,
        limits: Limits,
        observer: &mut dyn Observer,
    ) -> Result<ProveReport, Error> {
        let start = Instant::now();
        if limits.nodes.is_some() || limits.depth.is_some() {
            return Err(Error::invalid("a whole proof is limited by time, and not by nodes or depth"));
        }
        let claim = claim_of(game, request.winner.unwrap_or(game.to_move()))?;
        let settings = Settings {
            network: self.network.clone(),
            threads: self.threads,
            memory: self.proof_memory(),
            time: limits.time,
            file_bytes: FULL_FILE_BYTES,
            share: None,
        };
        let mut file = request.file.clone().unwrap_or_default().0;
        let (verdict, compact) = Journal::open(&mut file, &claim)
            .and_then(|journal| prove_in(game, &claim, journal, &mut file, &settings, observer))
            .map_err(|error| match request.file {
                Some(_) => Error::invalid(format!("file: {error:#}")),
                None => Error::Internal(format!("{error:#}")),
            })?;
        let file = ProofBytes(compact.unwrap_or(file));
        Ok(ProveReport { verdict, seconds: start.elapsed().as_secs_f64(), file })
    }
}
