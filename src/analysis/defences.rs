//! Sorts every reply to a threat into those that hold and those that lose.

use std::time::Duration;

use crate::engine::Instant;

use super::{Analyst, Error, Observer, Progress, ProofRequest, ensure_unfinished};
use crate::engine::Limits;
use crate::game::{Game, Move};
use crate::renju::{Answer, Method};

/// The first round's nodes for each reply. Each round gives four times as many to those still open.
const FIRST_SLICE: u64 = 1000;
/// The threat gets this share of the limits.
const THREAT_SHARE: u32 = 8;

/// Asks which moves meet the opponent's threat.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct DefencesRequest {
    /// A reply holds if it leaves no win by this method.
    pub method: Method,
    /// The time and the nodes for all replies together.
    pub limits: Limits,
}

impl DefencesRequest {
    /// Within `limits`.
    pub fn new(method: Method, limits: Limits) -> Self {
        Self { method, limits }
    }
}

/// What the opponent has after each reply: a win means that the reply loses.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Defences {
    /// After a pass.
    pub threat: Answer,
    /// Every legal move.
    pub replies: Vec<(Move, Answer)>,
}

struct Sorter<'a> {
    analyst: &'a mut Analyst,
    observer: &'a mut dyn Observer,
    request: &'a DefencesRequest,
    start: Instant,
    nodes_left: u64,
}

impl Analyst {
    /// Tries every reply. Those that the limits or the observer leave open are unknown.
    ///
    /// # Errors
    /// If the game is over, or is DOSA or caro.
    pub fn defences(
        &mut self,
        game: &Game,
        request: &DefencesRequest,
        observer: &mut dyn Observer,
    ) -> Result<Defences, Error> {
        ensure_unfinished(game)?;
        let nodes_left = request.limits.nodes.unwrap_or(u64::MAX);
        let mut sorter = Sorter { analyst: self, observer, request, start: Instant::now(), nodes_left };
        let time = request.limits.time.map(|time| time / THREAT_SHARE);
        let threat = sorter.after(game, Move::Pass, nodes_left / u64::from(THREAT_SHARE), time)?;

        let mut replies: Vec<(Move, Answer)> =
            game.legal_moves().into_iter().map(|turn| (turn, Answer::Unknown)).collect();
        let is_open = |reply: &(Move, Answer)| matches!(reply.1, Answer::Unknown);
        let mut slice = Some(FIRST_SLICE);
        while let Some(nodes) = slice.filter(|_| replies.iter().any(is_open) && !sorter.is_spent()) {
            for at in 0..replies.len() {
                if is_open(&replies[at]) && !sorter.is_spent() {
                    replies[at].1 = sorter.after(game, replies[at].0, nodes, sorter.time_left())?;
                    let done = replies.iter().filter(|reply| !is_open(reply)).count();
                    sorter.observer.progress(Progress::Steps { done, total: replies.len() });
                }
            }
            slice = nodes.checked_mul(4);
        }
        Ok(Defences { threat, replies })
    }
}

impl Sorter<'_> {
    fn time_left(&self) -> Option<Duration> {
        self.request.limits.time.map(|time| time.saturating_sub(self.start.elapsed()))
    }

    fn is_spent(&mut self) -> bool {
        self.nodes_left == 0 || self.time_left() == Some(Duration::ZERO) || self.observer.should_stop()
    }

    /// What the opponent has after `reply`. A VCF is looked for first, since its line is the plainest.
    fn after(
        &mut self,
        game: &Game,
        reply: Move,
        nodes: u64,
        time: Option<Duration>,
    ) -> Result<Answer, Error> {
        let mut game = game.clone();
        if game.play(reply)?.is_some() {
            return Ok(Answer::None);
        }
        let mut solve = |method: Method| {
            let limits = Limits { time, nodes: Some(nodes.min(self.nodes_left)), ..Limits::default() };
            let solution = self.analyst.prove(&game, &ProofRequest::new(method, limits), self.observer)?;
            self.nodes_left = self.nodes_left.saturating_sub(solution.nodes);
            Ok(solution.answer)
        };
        match solve(Method::Vcf)? {
            Answer::None | Answer::Unknown if self.request.method == Method::Vct => solve(Method::Vct),
            answer => Ok(answer),
        }
    }
}
