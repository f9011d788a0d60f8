//! What a player can ask of a session, and the engine's part in it.

use serde::Deserialize;

use super::outcome::{Outcome, Refusal, Warning};
use super::state::{PlayerKind, Session};
use super::typed;
use crate::analysis::{Analyst, ChoiceRequest, Effort, Error, Observer, RaceLine, Reason, Words};
use crate::engine::{Instant, Level, Limits};
use crate::game::{Action, Cause, Choices, Ending, Side};

/// Up to this level a player is warned of the engine's wins, in at most so many moves.
const COACHED_LEVEL: u8 = 3;
const WARNED_MOVES: usize = 2;

/// What can be asked of a [`Session`].
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Command {
    /// Nothing.
    #[default]
    Show,
    /// A person's move, or steps of one turn under the opening rule. All are taken, or none.
    Play(Words),
    /// The engine takes its turn. Its clock runs while it thinks.
    Respond,
    /// What would the engine do at full strength, and why?
    Hint,
    /// Takes back a resignation, a draw or a flag fall, or else a person's last action and all after it.
    Undo,
    /// The person gives up; of two people, the one who is to act.
    Resign,
    /// The person who is to move offers a draw.
    OfferDraw,
    /// Two people agree to a draw. A session keeps no offer, so the front end asks the other person first.
    AcceptDraw,
}

impl Command {
    /// Whether it takes thought. The others have no limits.
    pub fn searches(&self) -> bool {
        matches!(self, Self::Respond | Self::Hint | Self::OfferDraw)
    }
}

impl Session {
    /// Carries out `command`. A player's slip is no error, but an [`Outcome::Refused`].
    ///
    /// # Errors
    /// If a limit is out of range, or the book cannot be read.
    pub fn run(
        &mut self,
        command: &Command,
        analyst: &mut Analyst,
        effort: &Effort,
        observer: &mut dyn Observer,
    ) -> Result<Outcome, Error> {
        if let Some(refusal) = self.refusal_of(command) {
            return Ok(Outcome::Refused(refusal));
        }
        Ok(match command {
            Command::Show => Outcome::Done,
            Command::Play(words) => {
                match typed::parse(&self.game, &words.0).and_then(|actions| self.play(&actions)) {
                    Ok(steps) => Outcome::Played { steps },
                    Err(refusal) => Outcome::Refused(refusal),
                }
            }
            Command::Respond => self.respond(analyst, effort, observer)?,
            Command::Hint => self.hint(analyst, effort, observer)?,
            Command::Undo => self.undo().map_or_else(Outcome::Refused, |()| Outcome::Done),
            Command::Resign => {
                self.resign();
                Outcome::Done
            }
            Command::OfferDraw if self.engine_side().is_none() => Outcome::DrawOffered,
            Command::OfferDraw if self.is_engine_ahead(analyst, effort, observer)? => Outcome::DrawDeclined,
            Command::OfferDraw | Command::AcceptDraw => {
                self.ended = Some(Ending::new(None, Cause::Agreement));
                Outcome::Done
            }
        })
    }

    /// Why this is not the moment for `command`.
    fn refusal_of(&self, command: &Command) -> Option<Refusal> {
        match (command, self.to_act()) {
            (Command::Show | Command::Undo, _) => None,
            (_, None) => Some(Refusal::Over),
            (Command::Resign, _) | (Command::Respond, Some(PlayerKind::Engine)) => None,
            (Command::Respond, _) | (_, Some(PlayerKind::Engine)) => Some(Refusal::NotYourTurn),
            (Command::OfferDraw | Command::AcceptDraw, _) if self.game.due().is_some() => {
                Some(Refusal::InOpening)
            }
            (Command::AcceptDraw, _) if self.engine_side().is_some() => Some(Refusal::NotDue { due: None }),
            _ => None,
        }
    }

    /// The engine's quick win, if a beginner at DOSA is to move and should be told of one.
    pub fn warning(&self, analyst: &Analyst, observer: &mut dyn Observer) -> Option<Warning> {
        let is_against_engine = self.to_act() == Some(PlayerKind::Human) && self.engine_side().is_some();
        if !is_against_engine || self.level() > COACHED_LEVEL {
            return None;
        }
        let tactics = analyst.tactics(&self.game, observer)?;
        let first = *tactics.threat.first()?;
        let moves = tactics.threat.len().div_ceil(2);
        let unstoppable = tactics.answers.is_some_and(|answers| answers.is_empty());
        (moves <= WARNED_MOVES).then_some(Warning { first, moves, unstoppable })
    }

    fn respond(
        &mut self,
        analyst: &mut Analyst,
        effort: &Effort,
        observer: &mut dyn Observer,
    ) -> Result<Outcome, Error> {
        let start = Instant::now();
        let limits = self.within_clock(analyst.prepare_for(effort)?, effort);
        let request = ChoiceRequest { level: self.level(), seed: self.seed };
        let choice = analyst.choose(&self.game, &request, limits, observer)?;
        if self.spend(start.elapsed()) {
            return Ok(Outcome::OutOfTime);
        }
        let actions: Vec<Action> = choice.steps.iter().map(|step| step.value).collect();
        match self.play(&actions) {
            Ok(steps) => Ok(Outcome::Played { steps }),
            Err(refusal) => Err(Error::Internal(format!("the engine's turn is refused: {refusal:?}"))),
        }
    }

    /// `limits`, with a safe share of the engine's clock. At full strength that share replaces the usual time.
    fn within_clock(&self, mut limits: Limits, effort: &Effort) -> Limits {
        let (Some(clock), Some(left)) = (&self.clock, self.clocks()) else { return limits };
        if self.level == Level::FULL && effort.time.is_none() {
            limits.time = None;
        }
        let own_moves = match self.game.setup().planned_limit() {
            0 => u32::MAX,
            limit => limit.saturating_sub(self.game.moves().len()).div_ceil(2) as u32,
        };
        limits.within_clock(left[self.game.side_to_act()], clock.control.increment, own_moves)
    }

    fn hint(
        &self,
        analyst: &mut Analyst,
        effort: &Effort,
        observer: &mut dyn Observer,
    ) -> Result<Outcome, Error> {
        let limits = analyst.prepare_for(effort)?;
        let hint = analyst.hint(&self.game, limits, observer)?;
        // What a hint leaves in the table must not change the engine's own play.
        analyst.clear();
        let mut holding = Vec::new();
        if hint.reason == Reason::Defends
            && let Some(tactics) = analyst.tactics(&self.game, observer)
        {
            holding = tactics.answers.unwrap_or_default();
        }
        Ok(Outcome::Hint { hint, holding })
    }

    /// While the person is to move. In DOSA the engine is ahead if it has a forced win or the nearer line.
    fn is_engine_ahead(
        &self,
        analyst: &mut Analyst,
        effort: &Effort,
        observer: &mut dyn Observer,
    ) -> Result<bool, Error> {
        let limits = analyst.prepare_for(effort)?;
        let score = analyst.search(&self.game, &Choices::ALL, limits, observer).score().unwrap_or_default();
        analyst.clear();
        if score.loss_in().is_some() || score.win_in().is_some() {
            return Ok(score.loss_in().is_some());
        }
        let person = self.game.to_move();
        let needs = |side: Side| RaceLine::of(&self.game, side).map_or(usize::MAX, |line| line.moves);
        Ok(if self.game.setup().is_dosa() { needs(person) > needs(!person) } else { score.points() < 0 })
    }
}
