//! A game with its players and clocks, and the changes that need no thought.

use std::time::Duration;

use serde::Serialize;

use super::clock::Clock;
use super::outcome::Refusal;
use super::start::Start;
use crate::analysis::choice::level;
use crate::analysis::{Error, Summary};
use crate::dosa;
use crate::engine::Level;
use crate::game::{Action, BySide, Cause, Ending, Game, Illegal, Move, Named, Side, spot_of_cell};

/// Who plays a side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum PlayerKind {
    /// A person.
    Human,
    /// Stoneline, at the session's level.
    Engine,
}

/// A game with its players and clocks, which can be taken back and saved.
///
/// ```
/// use stoneline::analysis::{Analyst, Command, Effort, NewGame, PlayerKind, Session, Silent};
///
/// let mut session = Session::new(&NewGame { level: Some(1), ..NewGame::default() })?;
/// let mut analyst = Analyst::new();
/// for command in [Command::Play("h8".into()), Command::Respond] {
///     session.run(&command, &mut analyst, &Effort::default(), &mut Silent)?;
/// }
/// assert_eq!(session.game().moves().len(), 2);
/// assert_eq!(session.to_act(), Some(PlayerKind::Human));
/// # Ok::<(), stoneline::analysis::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Session {
    pub(super) start: Start,
    pub(super) game: Game,
    /// A swap changes the colours, so here a player is known by the colour with which they began.
    pub(super) players: BySide<PlayerKind>,
    /// The player of each action since the start.
    pub(super) actors: Vec<Side>,
    pub(super) level: Level,
    pub(super) seed: u64,
    pub(super) clock: Option<Clock>,
    /// An ending that the board does not show: a resignation, an agreed draw or a flag fall.
    pub(super) ended: Option<Ending>,
}

impl Session {
    /// The game as it stands.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// How the game has ended, on the board or otherwise.
    pub fn ending(&self) -> Option<Ending> {
        self.game.ending().or(self.ended)
    }

    /// Who is to move or decide; nobody once the game is over.
    pub fn to_act(&self) -> Option<PlayerKind> {
        self.ending().is_none().then(|| self.player(self.game.side_to_act()))
    }

    /// Who holds `side`, after any swap so far.
    pub fn player(&self, side: Side) -> PlayerKind {
        self.players[self.holder(side)]
    }

    /// The side that the engine holds, if it plays.
    pub fn engine_side(&self) -> Option<Side> {
        Side::BOTH.into_iter().find(|&side| self.player(side) == PlayerKind::Engine)
    }

    /// How well the engine plays, from 1 to 10.
    pub fn level(&self) -> u8 {
        self.level.number()
    }

    /// Lets the engine play at another level from now on.
    ///
    /// # Errors
    /// If there is no such level.
    pub fn set_level(&mut self, number: u8) -> Result<(), Error> {
        self.level = level(number)?;
        Ok(())
    }

    /// What decides the lots and the engine's choices.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// The time that the holder of each side has left, if there are clocks.
    pub fn clocks(&self) -> Option<BySide<Duration>> {
        let left = self.clock.as_ref()?.left(&self.actors, self.game.player_to_act());
        Some(BySide::from_fn(|side| left[self.holder(side)]))
    }

    /// Whether time counts. The clocks start with the session's first step, and stop when the game ends.
    pub fn is_clock_running(&self) -> bool {
        self.clock.is_some() && !self.actors.is_empty() && self.ending().is_none()
    }

    /// Takes `time` from the clock of the player who is to act, and tells whether that loses the game.
    pub fn spend(&mut self, time: Duration) -> bool {
        let side = self.game.side_to_act();
        let is_running = self.is_clock_running();
        let (true, Some(left), Some(clock)) = (is_running, self.clocks(), &mut self.clock) else {
            return false;
        };
        // A saved game has whole milliseconds, and must go on as this one would.
        clock.running += Duration::from_millis(time.min(left[side]).as_millis() as u64);
        if time >= left[side] {
            self.ended = Some(Ending::new(Some(!side), Cause::Time));
        }
        self.ended.is_some()
    }

    /// Whether there is something to take back.
    pub fn can_undo(&self) -> bool {
        self.ended.is_some() || self.last_human_action().is_some()
    }

    /// The colour with which the holder of `side` began.
    pub(super) fn holder(&self, side: Side) -> Side {
        if self.game.is_swapped() { !side } else { side }
    }

    /// The actions since the start.
    pub(super) fn own_actions(&self) -> &[Action] {
        &self.game.actions()[self.start.game.actions().len()..]
    }

    /// Takes all of the `actions` of one player's turn, or none. Returns them as they were understood.
    pub(super) fn play(&mut self, actions: &[Action]) -> Result<Vec<Named<Action>>, Refusal> {
        let actor = self.game.player_to_act();
        let mut game = self.game.clone();
        for &action in actions {
            if game.player_to_act() != actor || game.ending().is_some() {
                return Err(Refusal::TooMany);
            }
            follow(&mut game, action)?;
        }
        let taken = game.all_named(&game.actions()[self.game.actions().len()..]);
        self.game = game;
        for _ in actions {
            self.note_action(actor);
        }
        Ok(taken)
    }

    /// Notes that `actor` has taken the next action, in the time that was running.
    pub(super) fn note_action(&mut self, actor: Side) {
        self.actors.push(actor);
        if let Some(clock) = &mut self.clock {
            clock.spent.push(std::mem::take(&mut clock.running));
        }
    }

    /// Against the engine the person gives up, also during the engine's turn.
    pub(super) fn resign(&mut self) {
        let winner = self.engine_side().unwrap_or(!self.game.side_to_act());
        self.ended = Some(Ending::new(Some(winner), Cause::Resignation));
    }

    /// Takes back a resignation, a draw or a flag fall, or else a person's last action and all after it.
    pub(super) fn undo(&mut self) -> Result<(), Refusal> {
        let kept = match self.ended.take() {
            Some(ending) if ending.cause() == Cause::Time => match self.to_act() {
                Some(PlayerKind::Engine) => self.last_human_action().unwrap_or(self.actors.len()),
                _ => self.actors.len(),
            },
            Some(_) => return Ok(()),
            None => self.last_human_action().ok_or(Refusal::NothingToUndo)?,
        };
        let mut game = self.start.game.clone();
        for &action in &self.own_actions()[..kept] {
            game.act(action).expect("the game has gone so");
        }
        self.game = game;
        self.actors.truncate(kept);
        if let Some(clock) = &mut self.clock {
            clock.rewind(kept);
        }
        Ok(())
    }

    /// Its number among the actions. Declining a swap counts as one with the action that follows.
    fn last_human_action(&self) -> Option<usize> {
        let last = self.actors.iter().rposition(|&actor| self.players[actor] == PlayerKind::Human)?;
        let follows_stay = last > 0
            && self.own_actions()[last - 1] == Action::Stay
            && self.actors[last - 1] == self.actors[last];
        Some(if follows_stay { last - 1 } else { last })
    }
}

/// Takes `action` if the rules allow it. Where only an offer can be meant, a point stands for one.
fn follow(game: &mut Game, action: Action) -> Result<(), Refusal> {
    let action = match (action, game.due()) {
        (Action::Move(Move::Place(spot)), Some(due)) if due.offers > 0 && !due.stone => Action::Offer(spot),
        _ => action,
    };
    let is_foul = action.as_move().is_some_and(|mv| game.foul_reason(mv).is_some());
    if is_foul && !game.legal_moves().is_empty() {
        let mut forbidden = Summary::of(game, false, Vec::new()).forbidden.into_iter();
        if let Some(foul) = forbidden.find(|foul| Some(foul.point.value) == action.spot()) {
            return Err(Refusal::Foul(foul));
        }
    }
    game.follow(action).map_err(|illegal| match illegal {
        Illegal::Over(_) => Refusal::Over,
        Illegal::Opening(_) => Refusal::NotDue { due: game.due() },
        Illegal::Twin(_, earlier) => Refusal::Twin { point: game.named(earlier) },
        Illegal::Occupied(spot) => Refusal::Occupied { point: game.named(spot) },
        Illegal::Dosa(dosa::Error::Occupied(cell)) => {
            Refusal::Occupied { point: game.named(spot_of_cell(cell)) }
        }
        Illegal::Dosa(dosa::Error::Vacant(cell) | dosa::Error::Foreign(cell, _)) => {
            Refusal::NoStone { point: game.named(spot_of_cell(cell)) }
        }
        Illegal::Dosa(dosa::Error::Distance(number, _)) => Refusal::Distance { number },
        Illegal::Dosa(dosa::Error::Pass) => Refusal::Pass,
        Illegal::Dosa(_) | Illegal::OtherGame(..) | Illegal::OffBoard(..) => {
            Refusal::NoMove { text: game.named(action).to_string() }
        }
    })
}
