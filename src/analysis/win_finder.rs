//! Asks the solvers about many positions, within one request's limits.

use super::{Analyst, Error, Observer, Solution, SolveRequest, Verdict};
use crate::engine::{Instant, Limits};
use crate::game::Game;
use crate::renju::Method;

/// Each of its answers is proved. Reaching a limit is an error.
pub(super) struct WinFinder<'a> {
    analyst: &'a Analyst,
    observer: &'a mut dyn Observer,
    /// The nodes are those that are left.
    limits: Limits,
    start: Instant,
}

impl<'a> WinFinder<'a> {
    pub fn new(analyst: &'a Analyst, limits: Limits, observer: &'a mut dyn Observer) -> Self {
        Self { analyst, observer, limits, start: Instant::now() }
    }

    /// A win for the side to move in at most `within` moves. The shortest VCF comes first, since it
    /// is the plainest and the quickest to find.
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

    fn solve(&mut self, game: &Game, request: &SolveRequest) -> Result<Option<Solution>, Error> {
        let time = self.limits.time.map(|time| time.saturating_sub(self.start.elapsed()));
        let solution = self.analyst.solve(game, request, Limits { time, ..self.limits }, self.observer)?;
        self.limits.nodes = self.limits.nodes.map(|nodes| nodes.saturating_sub(solution.nodes));
        match solution.answer {
            _ if self.observer.should_stop() => Err(Error::Stopped),
            Verdict::Win => Ok(Some(solution)),
            Verdict::None => Ok(None),
            Verdict::Unknown => Err(Error::no_answer("a limit was reached first; give more time or nodes")),
        }
    }
}
