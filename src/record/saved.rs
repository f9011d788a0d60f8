//! Stoneline's own JSON for a game: a saved game, and what a journal's line shares with one.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_with::{DisplayFromStr, serde_as};

use super::position::Cursor;
use super::{Error, GameRecord};
use crate::game::{
    Action, Arrangement, BySide, Cause, Ending, Game, MoveLimit, OpeningRule, ResultCode, Setup, Side, Spot,
    Variant,
};
use crate::{dosa, renju};

/// Of the journal and of saved games.
pub(crate) const VERSION: u32 = 1;

/// Why a text is not the JSON that was expected.
#[derive(Debug, thiserror::Error)]
pub(crate) enum JsonError {
    #[error(transparent)]
    Malformed(#[from] serde_json::Error),
    #[error("its format is version {0}, and this program reads version {1}")]
    Version(u32, u32),
}

/// Reads a JSON object whose `version` must be `version`, and says so if it is another.
pub(crate) fn from_versioned_json<T: DeserializeOwned>(bytes: &[u8], version: u32) -> Result<T, JsonError> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u32,
    }
    let bytes = crate::text::without_bom(bytes);
    // What this program wrote starts like this, and need not be parsed twice.
    if !bytes.starts_with(format!("{{\"version\":{version},").as_bytes()) {
        let found = serde_json::from_slice::<Versioned>(bytes)?.version;
        if found != version {
            return Err(JsonError::Version(found, version));
        }
    }
    Ok(serde_json::from_slice(bytes)?)
}

/// A set-up as files hold it, without the opening rule. A limit of 0 is none.
#[serde_as]
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "game", rename_all = "lowercase")]
pub(crate) enum StoredSetup {
    Renju {
        #[serde_as(as = "DisplayFromStr")]
        #[cfg_attr(test, ts(as = "String"))]
        rule: renju::Rule,
        #[serde_as(as = "DisplayFromStr")]
        #[cfg_attr(test, ts(as = "String"))]
        size: renju::Size,
        limit: usize,
    },
    Dosa {
        size: usize,
        #[serde_as(as = "DisplayFromStr")]
        #[cfg_attr(test, ts(as = "String"))]
        layout: dosa::Layout,
        #[serde_as(as = "Option<DisplayFromStr>")]
        #[cfg_attr(test, ts(as = "Option<String>"))]
        first: Option<dosa::Color>,
        #[serde_as(as = "Option<DisplayFromStr>")]
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[cfg_attr(test, ts(as = "Option<String>", optional))]
        stones: Option<Arrangement>,
        limit: usize,
    },
}

impl From<&Setup> for StoredSetup {
    fn from(setup: &Setup) -> Self {
        let limit = setup.planned_limit();
        match setup.variant.clone() {
            Variant::Renju { rule, size } => Self::Renju { rule, size, limit },
            Variant::Dosa { size, layout, first, stones } => {
                Self::Dosa { size, layout, first, stones, limit }
            }
        }
    }
}

impl StoredSetup {
    pub fn setup(&self, opening_rule: Option<OpeningRule>) -> Setup {
        let (variant, limit) = match self.clone() {
            Self::Renju { rule, size, limit } => (Variant::Renju { rule, size }, limit),
            Self::Dosa { size, layout, first, stones, limit } => {
                let size = stones.as_ref().map_or(size, Arrangement::size);
                (Variant::Dosa { size, layout, first, stones }, limit)
            }
        };
        let opening_rule =
            matches!(variant, Variant::Renju { .. }).then(|| opening_rule.unwrap_or(OpeningRule::Free));
        Setup { variant, limit: MoveLimit::of(limit), opening_rule }
    }
}

/// An action that is no move, and how many moves came before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct Decision {
    after: usize,
    action: StoredAction,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
enum StoredAction {
    Swap,
    Stay,
    Defer,
    Declare(u8),
    Offer(u32, u32),
}

impl Decision {
    pub fn all_of(game: &Game) -> Vec<Self> {
        Self::among(game.actions())
    }

    fn among(actions: &[Action]) -> Vec<Self> {
        let mut decisions = Vec::new();
        let mut after = 0;
        for &action in actions {
            let action = match action {
                Action::Move(_) | Action::Choose(_) => {
                    after += 1;
                    continue;
                }
                Action::Swap => StoredAction::Swap,
                Action::Stay => StoredAction::Stay,
                Action::Defer => StoredAction::Defer,
                Action::Declare(number) => StoredAction::Declare(number),
                Action::Offer(Spot { x, y }) => StoredAction::Offer(x, y),
            };
            decisions.push(Self { after, action });
        }
        decisions
    }

    fn action(self) -> Action {
        match self.action {
            StoredAction::Swap => Action::Swap,
            StoredAction::Stay => Action::Stay,
            StoredAction::Defer => Action::Defer,
            StoredAction::Declare(number) => Action::Declare(number),
            StoredAction::Offer(x, y) => Action::Offer(Spot { x, y }),
        }
    }
}

/// The game in a saved game.
#[serde_as]
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct StoredGame {
    pub version: u32,
    pub board: StoredSetup,
    pub players: BySide<String>,
    /// The words of the position after which the moves and the decisions come.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    #[cfg_attr(test, ts(optional = nullable))]
    pub position: String,
    pub moves: Vec<String>,
    #[serde_as(as = "Option<DisplayFromStr>")]
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(as = "Option<String>", optional))]
    pub opening_rule: Option<OpeningRule>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(test, ts(optional = nullable))]
    pub decisions: Vec<Decision>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub result: Option<ResultCode>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub cause: Option<Cause>,
}

impl StoredGame {
    /// The `actions` of `game` that follow the words of its starting `position`.
    pub fn of(game: &Game, position: &str, actions: &[Action], players: BySide<String>) -> Self {
        let moves = actions.iter().filter_map(|action| action.as_move());
        Self {
            version: VERSION,
            board: game.setup().into(),
            players,
            position: position.to_owned(),
            moves: moves.map(|mv| game.name(mv)).collect(),
            opening_rule: game.setup().opening_rule.filter(|&rule| rule != OpeningRule::Free),
            decisions: Decision::among(actions),
            result: None,
            cause: None,
        }
    }

    pub fn setup(&self) -> Setup {
        self.board.setup(self.opening_rule)
    }

    pub fn record(self) -> Result<GameRecord, Error> {
        let (mut record, start) = record_of_position(self.setup(), &self.position)?;
        record.imposed = start.moves().len();
        add_moves(&mut record, start.to_move(), &self.moves, &self.decisions)?;
        record.players = self.players;
        record.result =
            self.result.map(|code| Ending::new(code.winner(), self.cause.unwrap_or(Cause::Unstated)));
        if let Some((result, cause)) = self.result.zip(self.cause) {
            record.event.remark = format!("{result} {cause}");
        }
        Ok(record)
    }
}

/// The record of a `position` in its words, and the game at its end.
pub(crate) fn record_of_position(setup: Setup, position: &str) -> Result<(GameRecord, Game), Error> {
    Game::new(setup.clone()).map_err(Error::whole)?;
    let mut record = GameRecord::new(setup);
    let end = record.add_steps(Cursor::root(&record), position)?;
    let game = record.replay(end.node)?.game;
    Ok((record, game))
}

/// The record of stored `moves`, with the `decisions` in their places among them.
pub(super) fn record_of_moves(
    setup: Setup,
    moves: &[String],
    decisions: &[Decision],
) -> Result<GameRecord, Error> {
    Game::new(setup.clone()).map_err(Error::whole)?;
    let first = setup.first_side();
    let mut record = GameRecord::new(setup);
    add_moves(&mut record, first, moves, decisions)?;
    Ok(record)
}

/// Adds them at the end of `record`, where `side` is to move.
fn add_moves(
    record: &mut GameRecord,
    side: Side,
    moves: &[String],
    decisions: &[Decision],
) -> Result<(), Error> {
    let moves = record.setup.parse_moves(&moves.join(" ")).map_err(Error::whole)?;
    let mut decisions = decisions.iter().peekable();
    let mut actions = Vec::new();
    for made in 0..=moves.len() {
        while let Some(decision) = decisions.next_if(|decision| decision.after <= made) {
            actions.push(decision.action());
        }
        actions.extend(moves.get(made).copied().map(Action::Move));
    }
    record.add_actions(record.end(), side, actions.into_iter());
    record.check()
}
