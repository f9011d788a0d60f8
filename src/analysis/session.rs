//! A game that people play, against the engine or each other.

use rand::Rng;
use serde::{Deserialize, Serialize};

use super::{Analyst, ChoiceRequest, Error, Observer, ensure_unfinished};
use crate::engine::{Level, Limits, random};
use crate::game::{BySide, Choices, Game, Move, Setup, Side, Variant};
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
    seats: BySide<Seat>,
    /// How well the engine plays.
    pub level: Level,
    seed: u64,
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
        Ok(Self { game: Game::new(setup)?, seats, level, seed })
    }

    /// Goes on with what [`Self::save`] gave.
    ///
    /// # Errors
    /// If the bytes are no saved game, or its moves cannot be made.
    pub fn load(bytes: &[u8]) -> Result<Self, Error> {
        let saved: Saved =
            from_versioned_json(bytes, VERSION).map_err(|error| Error::Request(error.to_string()))?;
        let level =
            Level::new(saved.level).ok_or_else(|| Error::Request("the level must be from 1 to 10".into()))?;
        let record = saved.game.record()?;
        let seats =
            BySide::from_fn(|side| if record.players[side] == ENGINE { Seat::Engine } else { Seat::Person });
        Ok(Self { game: record.replay(record.end())?.game, seats, level, seed: saved.seed })
    }

    /// The session as a line of JSON.
    pub fn save(&self) -> String {
        let name = |side: Side| if self.seats[side] == Seat::Engine { ENGINE } else { PERSON }.to_owned();
        let saved = Saved {
            game: StoredGame::of(&self.game, BySide::from_fn(name)),
            level: self.level.number(),
            seed: self.seed,
        };
        serde_json::to_string(&saved).expect("its keys are strings") + "\n"
    }

    /// The game as it stands.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// Who is to move; nobody once the game is over.
    pub fn due(&self) -> Option<Seat> {
        self.game.ending().is_none().then(|| self.seats[self.game.to_move()])
    }

    /// Makes a person's move.
    ///
    /// # Errors
    /// If the move cannot be made, or is a foul while black has another move. Nothing changes then.
    pub fn play(&mut self, turn: Move) -> Result<(), Error> {
        ensure_unfinished(&self.game)?;
        if let Some(reason) = self.game.foul_reason(turn).filter(|_| !self.game.legal_moves().is_empty()) {
            return Err(Error::Request(format!("{} is forbidden to black: {reason}", self.game.name(turn))));
        }
        self.game.play(turn)?;
        Ok(())
    }

    /// Lets the engine make the next move, and returns it.
    ///
    /// # Errors
    /// If the game is over.
    pub fn respond(
        &mut self,
        analyst: &mut Analyst,
        limits: Limits,
        observer: &mut dyn Observer,
    ) -> Result<Move, Error> {
        let request = ChoiceRequest { limits, level: self.level, seed: self.seed };
        let turn = analyst.choose(&self.game, &request, observer)?;
        self.game.play(turn)?;
        Ok(turn)
    }

    /// The move that the engine would make at full strength.
    ///
    /// # Errors
    /// If the game is over.
    pub fn hint(
        &self,
        analyst: &mut Analyst,
        limits: Limits,
        observer: &mut dyn Observer,
    ) -> Result<Move, Error> {
        ensure_unfinished(&self.game)?;
        let best = analyst
            .search(&self.game, &Choices::ALL, Limits { playing: true, ..limits }, observer)
            .best_move();
        // What a hint leaves in the table must not change the engine's own play.
        analyst.clear();
        best.ok_or_else(|| Error::Request("there is no move to make".into()))
    }

    /// Goes back to a person's last turn.
    ///
    /// # Errors
    /// If no person has moved yet.
    pub fn undo(&mut self) -> Result<(), Error> {
        let mut game = Game::new(self.game.setup().clone())?;
        let mut last_turn = None;
        for &action in self.game.actions() {
            if self.seats[game.to_move()] == Seat::Person {
                last_turn = Some(game.clone());
            }
            game.act(action)?;
        }
        self.game =
            last_turn.ok_or_else(|| Error::Request("there is no move of yours to take back".into()))?;
        Ok(())
    }
}
