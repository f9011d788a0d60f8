//! Chooses games by their players, result, date, event and opening.

use std::str::FromStr;

use serde::Deserialize;
use serde_with::{DeserializeFromStr, DisplayFromStr, serde_as};

use super::GameRecord;
use super::period::Period;
use crate::game::{BySide, Cause, Ending, NamedOpening, Side};

/// Which games are wanted. Each part that is given must hold. Case never matters.
#[serde_as]
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default, deny_unknown_fields)]
pub struct GameFilter {
    /// A player's name has each of these words in it.
    pub player: Option<String>,
    /// That player's whole name.
    pub engine: Option<String>,
    /// The other player's name has each of these words in it.
    pub opponent: Option<String>,
    /// That player's colour. If no player is named, it says whose `result` is meant.
    #[serde_as(as = "Option<DisplayFromStr>")]
    #[cfg_attr(test, ts(as = "Option<String>"))]
    pub color: Option<Side>,
    /// The result for that player.
    pub result: Option<Fate>,
    /// How the game ended.
    pub ending: Option<EndingKind>,
    /// The game is not older than this.
    pub since: Option<Period>,
    /// The game is not younger than this.
    pub until: Option<Period>,
    /// The event's name has each of these words in it.
    pub event: Option<String>,
    /// The opening that the first three moves make.
    #[serde_as(as = "Option<DisplayFromStr>")]
    #[cfg_attr(test, ts(as = "Option<String>"))]
    pub opening: Option<NamedOpening>,
}

/// A game's result for one of its players.
#[derive(Clone, Copy, Debug, PartialEq, Eq, DeserializeFromStr)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename_all = "lowercase"))]
#[expect(missing_docs, reason = "the names say it")]
pub enum Fate {
    Win,
    Draw,
    Loss,
}

/// A way for a game to end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, DeserializeFromStr)]
#[cfg_attr(test, derive(ts_rs::TS), ts(type = "string"))]
pub enum EndingKind {
    /// By any fault of the loser.
    Forfeit,
    /// By this cause.
    By(Cause),
}

/// What a filter looks at. Its names are texts, or whatever stands for them.
#[derive(Clone, Copy)]
pub(crate) struct GameFacts<N> {
    pub players: BySide<N>,
    pub event: N,
    pub period: Option<Period>,
    pub ending: Option<Ending>,
    pub opening: Option<NamedOpening>,
}

/// Which of the names that a filter asks for a text can be. Many games share few names, so each is judged once.
#[derive(Clone, Copy, Default)]
pub(crate) struct Roles {
    pub is_player: bool,
    is_opponent: bool,
    is_event: bool,
}

impl FromStr for Fate {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.to_lowercase().as_str() {
            "win" => Ok(Self::Win),
            "draw" => Ok(Self::Draw),
            "loss" => Ok(Self::Loss),
            _ => Err("a result is win, draw or loss"),
        }
    }
}

impl FromStr for EndingKind {
    type Err = serde::de::value::Error;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.to_lowercase().as_str() {
            "forfeit" => Ok(Self::Forfeit),
            name => name.parse().map(Self::By),
        }
    }
}

impl<'a> GameFacts<&'a str> {
    pub fn of(record: &'a GameRecord) -> Self {
        let game = record.replay(record.end()).ok().map(|replay| replay.game);
        let on_board = game.as_ref().and_then(|game| game.ending());
        // A record that states only the winner leaves the cause to the board.
        let is_vague = |stated: &Ending| {
            stated.cause() == Cause::Unstated
                && on_board.is_some_and(|ending| ending.winner() == stated.winner())
        };
        Self {
            players: BySide::from_fn(|side| record.players[side].as_str()),
            event: &record.event.name,
            period: Period::in_text(&record.event.date),
            ending: record.result.filter(|stated| !is_vague(stated)).or(on_board),
            opening: game.and_then(|game| game.named_opening()),
        }
    }
}

impl<N: Copy> GameFacts<N> {
    pub fn map<M>(&self, mut name: impl FnMut(N) -> M) -> GameFacts<M> {
        let Self { players, event, period, ending, opening } = *self;
        GameFacts { players: BySide(players.0.map(&mut name)), event: name(event), period, ending, opening }
    }
}

/// In lower case, and with the letters whose two cases differ in length made alike.
fn folded(text: &str) -> String {
    text.to_uppercase().to_lowercase().replace('\u{307}', "")
}

impl GameFilter {
    /// Whether it passes every game.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Fails if it asks for a win or a loss, and does not say whose.
    pub(crate) fn ensure_viewpoint(&self) -> Result<(), &'static str> {
        let names = [&self.player, &self.engine, &self.opponent];
        let has_viewpoint = self.color.is_some() || names.iter().any(|name| name.is_some());
        let is_decisive = matches!(self.result, Some(Fate::Win | Fate::Loss));
        if is_decisive && !has_viewpoint { Err("a win or a loss needs a player or a colour") } else { Ok(()) }
    }

    /// Whether the roles of one name can differ from those of another.
    pub(crate) fn looks_at_names(&self) -> bool {
        [&self.player, &self.engine, &self.opponent, &self.event].iter().any(|name| name.is_some())
    }

    /// A role for which nothing is asked is open to every name.
    pub(crate) fn roles(&self, name: &str) -> Roles {
        let name = folded(name);
        let has_words = |words: &Option<String>| {
            words.iter().all(|words| folded(words).split_whitespace().all(|word| name.contains(word)))
        };
        let is_whole = |whole: &String| folded(whole).split_whitespace().eq(name.split_whitespace());
        Roles {
            is_player: has_words(&self.player) && self.engine.iter().all(is_whole),
            is_opponent: has_words(&self.opponent),
            is_event: has_words(&self.event),
        }
    }

    pub(crate) fn passes(&self, facts: &GameFacts<Roles>) -> bool {
        let cause = facts.ending.map(Ending::cause);
        let has_ending = match self.ending {
            None => true,
            Some(EndingKind::Forfeit) => cause.is_some_and(Cause::is_forfeit),
            Some(EndingKind::By(wanted)) => cause == Some(wanted),
        };
        has_ending
            && facts.event.is_event
            && self.opening.is_none_or(|opening| facts.opening == Some(opening))
            && self.since.is_none_or(|since| facts.period.is_some_and(|period| !period.is_before(since)))
            && self.until.is_none_or(|until| facts.period.is_some_and(|period| !until.is_before(period)))
            && Side::BOTH.into_iter().any(|side| self.passes_from(side, facts))
    }

    pub(crate) fn passes_from(&self, side: Side, facts: &GameFacts<Roles>) -> bool {
        let fate = facts.ending.map(|ending| match ending.winner() {
            None => Fate::Draw,
            Some(winner) if winner == side => Fate::Win,
            Some(_) => Fate::Loss,
        });
        facts.players[side].is_player
            && facts.players[!side].is_opponent
            && self.color.is_none_or(|color| color == side)
            && self.result.is_none_or(|wanted| fate == Some(wanted))
    }
}
