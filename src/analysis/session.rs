//! A game that people play, against the engine or each other.

use rand::Rng;
use serde::{Deserialize, Serialize};

use super::error::ensure_unfinished;
use super::{Analyst, ChoiceRequest, Error, Hint, Observer, RaceLine};
use crate::engine::{Level, Limits, random};
use crate::game::{Action, BySide, Cause, Choices, Game, Move, ResultCode, Setup, Side, Variant};
use crate::record::saved::{StoredGame, VERSION, from_versioned_json};

const PERSON: &str = "person";
const ENGINE: &str = "Stoneline";

/// Who plays a side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Seat {
    /// Its moves come through [`Session::play`].
    Person,
    /// Its moves come from [`Session::respond`].
    Engine,
}

/// How the players ended a game that the board had not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Concession {
    /// This side gave up.
    Resigned(Side),
    /// They agreed to a draw.
    Drawn,
}

/// A saved game. docs/play.md gives the format.
#[derive(Serialize, Deserialize)]
struct Saved {
    #[serde(flatten)]
    game: StoredGame,
    level: u8,
    seed: u64,
}

/// A game with its players, which can be taken back and saved.
#[derive(Clone, Debug)]
pub struct Session {
    game: Game,
    /// By the colours that they hold now.
    seats: BySide<Seat>,
    /// How well the engine plays.
    pub level: Level,
    seed: u64,
    concession: Option<Concession>,
}

impl Session {
    /// A new game. `seed` draws DOSA's lot if that is open, and decides the engine's choices.
    ///
    /// # Errors
    /// If the set-up allows no game.
    pub fn new(mut setup: Setup, seats: BySide<Seat>, level: Level, seed: u64) -> Result<Self, Error> {
        if let Variant::Dosa { first: first @ None, .. } = &mut setup.variant {
            *first = Some(if random(seed, 0).random() { Side::Second } else { Side::First }.into());
        }
        setup.opening_rule.map_or(Ok(()), |rule| rule.ensure_fits(&setup))?;
        Ok(Self { game: Game::new(setup)?, seats, level, seed, concession: None })
    }

    /// Goes on with what [`Self::save`] gave.
    ///
    /// # Errors
    /// If the bytes are no saved game, or its moves cannot be made.
    pub fn load(bytes: &[u8]) -> Result<Self, Error> {
        let saved: Saved = from_versioned_json(bytes, VERSION).map_err(Error::no_answer)?;
        let level =
            Level::new(saved.level).ok_or_else(|| Error::Invalid("the level must be from 1 to 10".into()))?;
        let record = saved.game.record()?;
        let seats =
            BySide::from_fn(|side| if record.players[side] == ENGINE { Seat::Engine } else { Seat::Person });
        let game = record.replay(record.end())?.game;
        let result = record.result.filter(|_| game.ending().is_none());
        let concession = result
            .map(|result| result.winner().map_or(Concession::Drawn, |winner| Concession::Resigned(!winner)));
        Ok(Self { game, seats, level, seed: saved.seed, concession })
    }

    /// The session as a line of JSON.
    pub fn save(&self) -> String {
        let name = |side: Side| if self.seats[side] == Seat::Engine { ENGINE } else { PERSON }.to_owned();
        let mut game = StoredGame::of(&self.game, BySide::from_fn(name));
        let result = |concession: Concession| match concession {
            Concession::Resigned(side) => (ResultCode::won_by(Some(!side)), Cause::Resignation),
            Concession::Drawn => (ResultCode::won_by(None), Cause::Agreement),
        };
        (game.result, game.cause) = self.concession.map(result).unzip();
        let saved = Saved { game, level: self.level.number(), seed: self.seed };
        serde_json::to_string(&saved).expect("its keys are strings") + "\n"
    }

    /// The game as it stands.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// Who is to act; nobody once the game is over.
    pub fn due(&self) -> Option<Seat> {
        self.ensure_unfinished().ok().map(|()| self.seats[self.game.decider()])
    }

    /// Who plays `side`, after any swap so far.
    pub fn seat(&self, side: Side) -> Seat {
        self.seats[side]
    }

    /// How the players have ended the game, if they have.
    pub fn concession(&self) -> Option<Concession> {
        self.concession
    }

    fn ensure_unfinished(&self) -> Result<(), Error> {
        if self.concession.is_some() {
            return Err(Error::Invalid("the game is over".into()));
        }
        ensure_unfinished(&self.game)
    }

    /// The side to move gives up.
    ///
    /// # Errors
    /// If the game is over.
    pub fn resign(&mut self) -> Result<(), Error> {
        self.ensure_unfinished()?;
        self.concession = Some(Concession::Resigned(self.game.decider()));
        Ok(())
    }

    /// Ends the game as a draw, unless the engine is the opponent and stands better. In DOSA it does
    /// if it has a forced win or the nearer line.
    ///
    /// # Errors
    /// If the game is over.
    pub fn offer_draw(
        &mut self,
        analyst: &mut Analyst,
        limits: Limits,
        observer: &mut dyn Observer,
    ) -> Result<bool, Error> {
        self.ensure_unfinished()?;
        if self.game.due().is_some() {
            return Err(Error::Invalid("the opening is not over".into()));
        }
        let us = self.game.to_move();
        if self.seats[!us] == Seat::Engine {
            let score =
                analyst.search(&self.game, &Choices::ALL, limits, observer).score().unwrap_or_default();
            analyst.clear();
            let moves =
                |side: Side| RaceLine::of(&self.game, side).map_or(usize::MAX, |project| project.moves);
            let is_behind =
                if self.game.setup().is_dosa() { moves(us) > moves(!us) } else { score.points() < 0 };
            if score.loss_in().is_some() || (is_behind && score.win_in().is_none()) {
                return Ok(false);
            }
        }
        self.concession = Some(Concession::Drawn);
        Ok(true)
    }

    /// Makes a person's move.
    ///
    /// # Errors
    /// If the move cannot be made, or is a foul while black has another move. Nothing changes then.
    pub fn play(&mut self, turn: Move) -> Result<(), Error> {
        self.ensure_unfinished()?;
        if let Some(reason) = self.game.foul_reason(turn).filter(|_| !self.game.legal_moves().is_empty()) {
            return Err(Error::Invalid(format!("{} is forbidden to black: {reason}", self.game.name(turn))));
        }
        self.act(Action::Move(turn))
    }

    /// Takes a person's decision under the opening rule.
    ///
    /// # Errors
    /// If that is not [due](Game::due). Nothing changes then.
    pub fn act(&mut self, action: Action) -> Result<(), Error> {
        self.ensure_unfinished()?;
        let was_swapped = self.game.is_swapped();
        self.game.follow(action)?;
        if self.game.is_swapped() != was_swapped {
            self.seats.swap();
        }
        Ok(())
    }

    /// Lets the engine take its turn, and returns what it did.
    ///
    /// # Errors
    /// If the game is over.
    pub fn respond(
        &mut self,
        analyst: &mut Analyst,
        limits: Limits,
        observer: &mut dyn Observer,
    ) -> Result<Vec<Action>, Error> {
        self.ensure_unfinished()?;
        let request = ChoiceRequest { level: self.level.number(), seed: self.seed };
        let steps = analyst.choose(&self.game, &request, limits, observer)?.steps;
        let actions: Vec<Action> = steps.into_iter().map(|step| step.value).collect();
        actions.iter().try_for_each(|&action| self.act(action))?;
        Ok(actions)
    }

    /// The move that the engine would make at full strength, and why.
    ///
    /// # Errors
    /// If the game is over.
    pub fn hint(
        &self,
        analyst: &mut Analyst,
        limits: Limits,
        observer: &mut dyn Observer,
    ) -> Result<Hint, Error> {
        self.ensure_unfinished()?;
        let hint = analyst.hint(&self.game, limits, observer);
        // What a hint leaves in the table must not change the engine's own play.
        analyst.clear();
        hint
    }

    /// Goes back to a person's last turn, or takes back a resignation or an agreed draw.
    ///
    /// # Errors
    /// If no person has moved yet.
    pub fn undo(&mut self) -> Result<(), Error> {
        if self.concession.take().is_some() {
            return Ok(());
        }
        let mut replay = Self { game: Game::new(self.game.setup().clone())?, ..self.clone() };
        let seat_of = |game: &Game, side: Side| {
            self.seats[if game.is_swapped() == self.game.is_swapped() { side } else { !side }]
        };
        let mut last_turn = None;
        for &action in self.game.actions() {
            replay.seats = BySide::from_fn(|side| seat_of(&replay.game, side));
            if replay.seats[replay.game.decider()] == Seat::Person {
                last_turn = Some(replay.clone());
            }
            replay.game.act(action)?;
        }
        *self = last_turn.ok_or_else(|| Error::Invalid("there is no move of yours to take back".into()))?;
        Ok(())
    }
}
