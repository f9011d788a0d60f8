//! A good move, and why it is good.

use super::{Analyst, Error, Lane, Observer, Project, ProofRequest, ensure_unfinished};
use crate::engine::Limits;
use crate::game::{Choices, Game, Move};
use crate::renju::{Answer, Method};

const FOURS_NODES: u64 = 100_000;

/// Why a move is suggested: the first of these that is true.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reason {
    /// It ends the game.
    Finishes,
    /// It starts this forced win.
    WinsByForce(Vec<Move>),
    /// Every move loses.
    Delays,
    /// It stops the opponent's forced win that starts with this move.
    Defends(Move),
    /// It is the first stone on the opponent's line.
    Blocks(Lane),
    /// After it, the mover's line needs only this many moves.
    Builds(Lane, usize),
    /// The search prefers it, for nothing that can be named.
    Waits,
}

/// A suggestion.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Hint {
    /// The move.
    pub turn: Move,
    /// Why.
    pub reason: Reason,
}

impl Analyst {
    /// The move that the engine would make at full strength, and its reason.
    ///
    /// # Errors
    /// If the game is over.
    pub fn hint(&mut self, game: &Game, limits: Limits, observer: &mut dyn Observer) -> Result<Hint, Error> {
        ensure_unfinished(game)?;
        let win = |line: Vec<Move>, is_at_once: bool| Hint {
            turn: line[0],
            reason: if is_at_once { Reason::Finishes } else { Reason::WinsByForce(line) },
        };
        if let Some(line) = self.short_win(game, observer) {
            let is_at_once = line.len() == 1;
            return Ok(win(line, is_at_once));
        }
        let threat = self.threat(game, observer);
        let answers = threat.as_ref().and_then(|threat| threat.answers.clone());
        let is_lost = answers.as_ref().is_some_and(Vec::is_empty);
        let choices = Choices { only: answers.unwrap_or_default(), ..Choices::ALL };
        let report = self.search(game, &choices, Limits { playing: true, ..limits }, observer);
        let best = report
            .lines
            .into_iter()
            .next()
            .ok_or_else(|| Error::Request("there is no move to make".into()))?;
        if let Some(plies) = best.score.win_in() {
            return Ok(win(best.moves, plies == 1));
        }
        let turn = best.moves[0];
        let mut after = game.clone();
        after.play(turn)?;
        let reason =
            match threat.map(|threat| threat.line[0]).or_else(|| self.threatened_fours(game, observer)) {
                _ if is_lost || best.score.loss_in().is_some() => Reason::Delays,
                Some(threat) => Reason::Defends(threat),
                None => purpose(game, &after),
            };
        Ok(Hint { turn, reason })
    }

    /// The first move of the win by fours that the opponent threatens in renju.
    fn threatened_fours(&mut self, game: &Game, observer: &mut dyn Observer) -> Option<Move> {
        let mut passed = game.clone();
        passed.play(Move::Pass).ok()?;
        let request = ProofRequest::new(Method::Vcf, Limits::default().nodes(FOURS_NODES));
        let Answer::Win(proof) = self.prove(&passed, &request, observer).ok()?.answer else { return None };
        Some(proof.line()[0].into())
    }
}

/// What the move that leads to `after` does for DOSA's race.
fn purpose(game: &Game, after: &Game) -> Reason {
    let us = game.to_move();
    let lands_on = |lane: Lane| match (after.moves().last(), lane) {
        (Some(&Move::Step(_, (_, y))), Lane::Row(row)) => y == row,
        (Some(&Move::Step(_, (x, _))), Lane::Column(column)) => x == column,
        _ => false,
    };
    let (Some(own), Some(rival), Some(then)) =
        (Project::of(game, us), Project::of(game, !us), Project::of(after, us))
    else {
        return Reason::Waits;
    };
    let builds = then.moves < own.moves;
    if rival.blockers.is_empty() && lands_on(rival.lane) && (!builds || rival.moves <= own.moves) {
        Reason::Blocks(rival.lane)
    } else if builds {
        Reason::Builds(then.lane, then.moves)
    } else {
        Reason::Waits
    }
}
