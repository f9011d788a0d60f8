//! A session as JSON. docs/play.md gives the format.

use serde::{Deserialize, Serialize};

use super::clock::Clock;
use super::start::Start;
use super::state::{PlayerKind, Session};
use crate::analysis::Error;
use crate::analysis::choice::level;
use crate::game::{BySide, Cause, Ending, Game, ResultCode, Side};
use crate::record::saved::{JsonError, StoredGame, VERSION, from_versioned_json};

const PERSON: &str = "person";
const ENGINE: &str = "Stoneline";

/// All of a [`Session`], as a file or a request holds it.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SavedGame {
    #[serde(flatten)]
    game: StoredGame,
    level: u8,
    seed: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    clock: Option<Clock>,
}

impl Session {
    /// Goes on with what [`Self::save`] gave.
    ///
    /// # Errors
    /// If the bytes are no saved game, or its moves cannot be made.
    pub fn load(bytes: &[u8]) -> Result<Self, Error> {
        Self::restore(from_versioned_json(bytes, VERSION).map_err(Error::invalid)?)
    }

    /// The session as a line of JSON.
    pub fn save(&self) -> String {
        serde_json::to_string(&self.saved()).expect("its keys are strings") + "\n"
    }

    pub(super) fn saved(&self) -> SavedGame {
        let name =
            |side: Side| if self.player(side) == PlayerKind::Engine { ENGINE } else { PERSON }.to_owned();
        let mut game =
            StoredGame::of(&self.game, &self.start.words, self.own_actions(), BySide::from_fn(name));
        game.result = self.ended.map(|ending| ResultCode::won_by(ending.winner()));
        game.cause = self.ended.map(Ending::cause);
        SavedGame { game, level: self.level(), seed: self.seed, clock: self.clock.clone() }
    }

    pub(super) fn restore(saved: SavedGame) -> Result<Self, Error> {
        if saved.game.version != VERSION {
            return Err(Error::invalid(JsonError::Version(saved.game.version, VERSION)));
        }
        let start = Start::new(saved.game.setup(), &saved.game.position)?;
        let record = saved.game.record()?;
        let game = record.replay(record.end())?.game;
        let kind =
            |side: Side| if record.players[side] == ENGINE { PlayerKind::Engine } else { PlayerKind::Human };
        let mut players = BySide::from_fn(kind);
        if game.is_swapped() {
            players.swap();
        }
        let actors = actors(&start.game, &game)?;
        if let Some(clock) = &saved.clock {
            clock.check(actors.len())?;
        }
        Ok(Self {
            players,
            actors,
            start,
            level: level(saved.level)?,
            seed: saved.seed,
            clock: saved.clock,
            ended: record.result.filter(|_| game.ending().is_none()).map(as_in_a_session),
            game,
        })
    }
}

/// People end a game off the board in only three ways, whatever cause a file gives.
fn as_in_a_session(ending: Ending) -> Ending {
    match (ending.winner(), ending.cause()) {
        (None, _) => Ending::new(None, Cause::Agreement),
        (_, Cause::Time) => ending,
        (winner, _) => Ending::new(winner, Cause::Resignation),
    }
}

/// For each action of `game` after `start`, the colour with which its player began.
fn actors(start: &Game, game: &Game) -> Result<Vec<Side>, Error> {
    let mut replay = start.clone();
    let mut actors = Vec::new();
    for &action in &game.actions()[start.actions().len()..] {
        actors.push(replay.player_to_act());
        replay.act(action).map_err(|illegal| replay.explain(&illegal))?;
    }
    Ok(actors)
}
