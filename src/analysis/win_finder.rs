//! Asks the solvers about many positions, within one request's limits.

use super::{Analyst, Error, Observer, Solution, SolveRequest, Verdict};
use crate::dosa::solve::horizon;
use crate::engine::{Instant, Limits};
use crate::game::{Game, Move};
use crate::renju::Method;

/// Each of its answers is proved, and all of them share one budget.
pub(super) struct WinFinder<'a> {
    analyst: &'a Analyst,
    pub observer: &'a mut dyn Observer,
    /// The nodes are those that are left.
    limits: Limits,
    start: Instant,
}

impl<'a> WinFinder<'a> {
    pub fn new(analyst: &'a Analyst, limits: Limits, observer: &'a mut dyn Observer) -> Self {
        Self { analyst, observer, limits, start: Instant::now() }
    }

    /// A win for the side to move in at most `within` moves. The shortest VCF comes first, since it
    /// is the plainest and the quickest to find. Reaching a limit is an error.
    pub fn any(&mut self, game: &Game, within: Option<usize>) -> Result<Option<Solution>, Error> {
        if game.renju().is_some() {
            let fours = SolveRequest { within, shortest: true, ..SolveRequest::by(Method::Vcf) };
            if let Some(win) = self.solve(game, &fours)? {
                return Ok(Some(win));
            }
        }
        self.solve(game, &SolveRequest { within, ..SolveRequest::default() })
    }

    /// The fewest moves in which the side to move wins, given that `known` moves are enough.
    pub fn fewest_moves(&mut self, game: &Game, mut known: usize) -> Result<usize, Error> {
        while known > 1 {
            match self.any(game, Some(known - 1))?.and_then(|win| win.moves) {
                Some(moves) => known = moves,
                None => break,
            }
        }
        Ok(known)
    }

    /// The short win that the side to move has in DOSA, if it is found within the limits.
    pub fn short_win(&mut self, game: &Game) -> Option<Vec<Move>> {
        let request = SolveRequest { within: Some(horizon(game.dosa()?.size())), ..SolveRequest::default() };
        self.attempt(game, &request, Limits::default()).ok()?.win()
    }

    /// The DOSA moves that leave the opponent no short win. Nothing, if a limit was reached first.
    pub fn holding_moves(&mut self, game: &Game) -> Option<Vec<Move>> {
        let position = game.dosa()?;
        let (holding, nodes) =
            self.analyst.with_prover(position, true, self.left(), self.observer, |prover| {
                (prover.holding_moves(horizon(position.size()), usize::MAX), prover.budget.nodes())
            });
        self.spend(nodes);
        Some(holding.ok()?.into_iter().map(Move::from).collect())
    }

    /// One search, which takes no more of the budget than `share`.
    pub fn attempt(&mut self, game: &Game, request: &SolveRequest, share: Limits) -> Result<Solution, Error> {
        let mut limits = self.left();
        limits.time = limits.time.into_iter().chain(share.time).min();
        limits.nodes = limits.nodes.into_iter().chain(share.nodes).min();
        let solution = self.analyst.solve(game, request, limits, self.observer)?;
        self.spend(solution.nodes);
        Ok(solution)
    }

    /// Whether a limit is reached, or the observer asks to stop.
    pub fn is_spent(&mut self) -> bool {
        let left = self.left();
        left.nodes == Some(0) || left.time.is_some_and(|time| time.is_zero()) || self.observer.should_stop()
    }

    fn left(&self) -> Limits {
        Limits { time: self.limits.time.map(|time| time.saturating_sub(self.start.elapsed())), ..self.limits }
    }

    fn spend(&mut self, nodes: u64) {
        self.limits.nodes = self.limits.nodes.map(|left| left.saturating_sub(nodes));
    }

    fn solve(&mut self, game: &Game, request: &SolveRequest) -> Result<Option<Solution>, Error> {
        let solution = self.attempt(game, request, Limits::default())?;
        match solution.answer {
            _ if self.observer.should_stop() => Err(Error::Stopped),
            Verdict::Win => Ok(Some(solution)),
            Verdict::None => Ok(None),
            Verdict::Unknown => Err(Error::no_answer("a limit was reached first; give more time or nodes")),
        }
    }
}
