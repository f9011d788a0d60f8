//! Forced wins in renju and gomoku.

use std::time::Duration;

use crate::engine::Instant;

use super::{Analyst, Error, Observer, Progress, ensure_unfinished};
use crate::engine::Limits;
use crate::game::Game;
use crate::renju::{Answer, Method, Solver};

/// Asks whether the side to move has a forced win.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ProofRequest {
    /// The moves that the attacker may use.
    pub method: Method,
    /// Its time and nodes count.
    pub limits: Limits,
    /// Go on until no shorter win exists.
    pub shortest: bool,
    /// Check a proof with the independent checker.
    pub verify: bool,
}

impl ProofRequest {
    /// Takes the first win that is found.
    pub fn new(method: Method, limits: Limits) -> Self {
        Self { method, limits, shortest: false, verify: false }
    }
}

/// The answer to a [`ProofRequest`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Solution {
    /// A win, none, or unknown.
    pub answer: Answer,
    /// The positions visited.
    pub nodes: u64,
    /// Without the check.
    pub elapsed: Duration,
}

impl Analyst {
    /// Looks for a win that fits before any move limit that `game` states.
    ///
    /// # Errors
    /// If the game is over, is DOSA or caro, or a proof fails its check.
    pub fn prove(
        &mut self,
        game: &Game,
        request: &ProofRequest,
        observer: &mut dyn Observer,
    ) -> Result<Solution, Error> {
        ensure_unfinished(game)?;
        let position =
            game.renju().ok_or_else(|| Error::Request("VCF and VCT are for renju and gomoku".into()))?;
        let mut solver = Solver::new(request.method).shortest(request.shortest);
        solver = request.limits.time.map_or(solver, |time| solver.time(time));
        solver = request.limits.nodes.map_or(solver, |nodes| solver.nodes(nodes));
        solver = self.memory.map_or(solver, |bytes| solver.memory(bytes));
        if let Some(stones) = game.stones_left() {
            // After a proof's last move come a reply and the five, unless that move is the five.
            let has_five =
                position.size().points().any(|point| position.completes_five(point, position.to_move()));
            solver = solver.within(((stones - 1) / 2).max(has_five.into()));
        }

        let start = Instant::now();
        let mut should_stop = |nodes: u64| {
            observer.progress(Progress::Nodes(nodes));
            observer.should_stop()
        };
        let (answer, nodes) = solver.solve_with(position, &self.network, &mut should_stop)?;
        let elapsed = start.elapsed();
        if let (Answer::Win(proof), true) = (&answer, request.verify) {
            proof.verify(position).map_err(|flaw| Error::Request(flaw.to_string()))?;
        }
        Ok(Solution { answer, nodes, elapsed })
    }
}
