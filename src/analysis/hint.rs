//! A good move, and why it is good.

use serde::Serialize;

use super::error::ensure_unfinished;
use super::{Analyst, ChoiceRequest, Error, Observer, RaceLine, Rank, SolveRequest, Tactics};
use crate::engine::Limits;
use crate::game::{Action, Choices, Game, Move, Named};
use crate::renju::Method;

const FOURS_NODES: u64 = 100_000;

/// Why a move is suggested: the first of these that is true.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "reason", rename_all = "lowercase")]
#[non_exhaustive]
pub enum Reason {
    /// It is the engine's own turn under the opening rule.
    Opening,
    /// It ends the game.
    Finishes,
    /// It starts the forced win that is the hint's line.
    Wins,
    /// Every move loses.
    Delays,
    /// It stops the opponent's forced win, whose first move is the hint's line.
    Defends,
    /// It is the first stone on the opponent's line.
    Blocks {
        /// That line.
        #[serde(flatten)]
        rank: Rank,
    },
    /// It brings the mover's line nearer.
    Builds {
        /// That line.
        #[serde(flatten)]
        rank: Rank,
        /// The moves that it still needs.
        needs: usize,
    },
    /// The search prefers it, for nothing that can be named.
    Waits,
}

/// A suggestion.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Hint {
    /// The move, or all of a turn under the opening rule.
    pub steps: Vec<Named<Action>>,
    /// Why.
    #[serde(flatten)]
    pub reason: Reason,
    /// The win that it starts, or the first move of the one that it stops.
    pub line: Vec<Named<Move>>,
}

impl Hint {
    fn new(game: &Game, suggested: Move, reason: Reason, line: &[Named<Move>]) -> Self {
        Self { steps: vec![game.named(Action::Move(suggested))], reason, line: line.to_vec() }
    }

    fn winning(game: &Game, line: &[Named<Move>], is_at_once: bool) -> Self {
        if is_at_once {
            Self::new(game, line[0].value, Reason::Finishes, &[])
        } else {
            Self::new(game, line[0].value, Reason::Wins, line)
        }
    }
}

impl Analyst {
    /// What the engine would do at full strength, and its reason.
    ///
    /// # Errors
    /// If the game is over.
    pub fn hint(&mut self, game: &Game, limits: Limits, observer: &mut dyn Observer) -> Result<Hint, Error> {
        ensure_unfinished(game)?;
        if game.due().is_some() {
            let steps = self.choose(game, &ChoiceRequest::default(), limits, observer)?.steps;
            return Ok(Hint { steps, reason: Reason::Opening, line: Vec::new() });
        }
        let Tactics { win, threat, answers } = self.tactics(game, observer).unwrap_or_default();
        if let Some(line) = win {
            return Ok(Hint::winning(game, &line, line.len() == 1));
        }
        let is_lost = answers.as_ref().is_some_and(Vec::is_empty);
        let choices =
            Choices { only: answers.iter().flatten().map(|answer| answer.value).collect(), ..Choices::ALL };
        let report = self.search(game, &choices, Limits { playing: true, ..limits }, observer);
        let best = report.lines.first().ok_or_else(|| Error::no_answer("there is no move to make"))?;
        if let Some(plies) = best.score.win_in() {
            return Ok(Hint::winning(game, &game.all_named(&best.moves), plies == 1));
        }
        let suggested = best.moves[0];
        if is_lost || best.score.loss_in().is_some() {
            return Ok(Hint::new(game, suggested, Reason::Delays, &[]));
        }
        Ok(match threat.first().copied().or_else(|| self.threatened_fours(game, observer)) {
            Some(threat) => Hint::new(game, suggested, Reason::Defends, &[threat]),
            None => Hint::new(game, suggested, purpose(game, suggested).unwrap_or(Reason::Waits), &[]),
        })
    }

    /// The first move of the win by fours that the opponent threatens in renju.
    fn threatened_fours(&self, game: &Game, observer: &mut dyn Observer) -> Option<Named<Move>> {
        let passed = game.after(&[Move::Pass])?;
        let limits = Limits::default().nodes(FOURS_NODES);
        let solution = self.solve(&passed, &SolveRequest::by(Method::Vcf), limits, observer).ok()?;
        solution.line.first().copied()
    }
}

/// What `step` does for DOSA's race, if anything.
fn purpose(game: &Game, step: Move) -> Option<Reason> {
    let Move::Step(_, target) = step else { return None };
    let us = game.to_move();
    let own = RaceLine::of(game, us)?;
    let rival = RaceLine::of(game, !us)?;
    let then = RaceLine::of(&game.after(&[step])?, us)?;
    let builds = then.moves < own.moves;
    let blocks = rival.blockers.is_empty() && Rank::through(game, target).contains(&rival.rank);
    if blocks && (!builds || rival.moves <= own.moves) {
        Some(Reason::Blocks { rank: rival.rank })
    } else {
        builds.then_some(Reason::Builds { rank: then.rank, needs: then.moves })
    }
}
