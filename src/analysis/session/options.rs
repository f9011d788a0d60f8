//! What is chosen before a game, and the session that starts from it.

use rand::Rng;
use serde::Deserialize;

use super::clock::{Clock, TimeControl};
use super::start::Start;
use super::state::{PlayerKind, Session};
use crate::analysis::choice::level;
use crate::analysis::error::ensure_within;
use crate::analysis::{Error, Words};
use crate::engine::{lot, random};
use crate::game::{BySide, Cause, Ending, Game, Setup, SetupSpec, Side, Variant, spaced};
use crate::record::position::{with_game_of, words_of};
use crate::record::saved::StoredSetup;
use crate::record::{GameRecord, NodeId};

const USUAL_LEVEL: u8 = 3;
/// A seed that is drawn is short enough to be typed again.
const DRAWN_SEEDS: u64 = 1_000_000;
const STARTER_STREAM: u64 = 0;
const COLOR_STREAM: u64 = 1;

/// What is chosen before a game.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default, deny_unknown_fields)]
pub struct NewGame {
    /// The game, its board and its rules. The move limit is the usual one unless it is given.
    pub board: SetupSpec,
    /// The position to start from. Its moves cannot be taken back.
    pub position: Option<Words>,
    /// Steps after it, which count as the session's own.
    pub steps: Words,
    /// The person's colour against the engine: `black`, `red`, `white` or `lot`. It is black or red
    /// unless it is given, and from a position the side that is to act there.
    pub color: Option<String>,
    /// Two people play each other.
    pub two_players: bool,
    /// From 1 to 10; 3 unless it is given.
    pub level: Option<u8>,
    /// Decides the lots and the engine's choices. One is drawn unless it is given.
    pub seed: Option<u64>,
    /// Without it there are no clocks.
    pub clock: Option<TimeControl>,
    /// The milliseconds left after the steps, for the player who began with black or red and then for the other.
    pub left_ms: Option<[f64; 2]>,
    /// How a player has lost after the steps.
    pub conceded: Option<Concession>,
}

/// A loss that the board does not show.
#[derive(Clone, Copy, Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct Concession {
    /// How it came about.
    pub cause: ConcessionCause,
    /// 0 for the player who began with black or red, and 1 for the other.
    pub loser: usize,
}

/// The cause of a [`Concession`].
#[derive(Clone, Copy, Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum ConcessionCause {
    /// The loser's time ran out.
    Time,
    /// The loser gave up.
    Resignation,
}

impl NewGame {
    /// Lets the game start from the position of `game`, on its board. A DOSA position starts anew, with no
    /// earlier repetitions.
    pub fn start_from(&mut self, game: &Game) {
        if let Some(start) = game.notation() {
            self.board.start = Some(start);
            return;
        }
        let own = SetupSpec::of(game.setup());
        self.board = SetupSpec { rule: own.rule, size: own.size, ..self.board.clone().or(own) };
        let is_played_out = GameRecord::of(game).notes(NodeId::ROOT).is_empty();
        let words = if is_played_out { spaced(&game.all_named(game.actions())) } else { words_of(game) };
        self.position = Some(Words(words));
    }

    /// Whether a lot decides who starts.
    pub fn starts_by_lot(&self) -> bool {
        self.setup().is_ok_and(|(setup, _)| matches!(setup.variant, Variant::Dosa { first: None, .. }))
    }

    /// The set-up as far as it is stated or the moves show it, and the words of the position on it.
    fn setup(&self) -> Result<(Setup, &str), Error> {
        let text = self.position.as_ref().map_or("", |words| &words.0);
        let mut setup = GameRecord::from_position(text, &self.board)?.setup;
        if let Some(first) =
            setup.parse_actions(&self.steps.0).ok().and_then(|steps| steps.first()?.as_move())
        {
            setup.let_start(first);
        }
        Ok((setup, with_game_of(text, &self.board).1.trim()))
    }

    /// Who holds each colour in the `start`ing position.
    fn players(&self, start: &Game, seed: u64) -> Result<BySide<PlayerKind>, Error> {
        let setup = start.setup();
        let own = match self.color.as_deref() {
            None if self.two_players => return Ok(BySide([PlayerKind::Human; 2])),
            Some(_) if self.two_players => return Err(Error::invalid("two players choose no colour")),
            None if self.position.is_some() || setup.arrangement().is_some() => start.side_to_act(),
            None => Side::First,
            Some(name) if name.eq_ignore_ascii_case("lot") => side_by_lot(seed, COLOR_STREAM),
            Some(name) => {
                let side =
                    Side::BOTH.into_iter().find(|&side| setup.side_name(side).eq_ignore_ascii_case(name));
                let first = setup.side_name(Side::First);
                side.ok_or_else(|| Error::Invalid(format!("the colour must be {first}, white or lot")))?
            }
        };
        Ok(BySide::from_fn(|side| if side == own { PlayerKind::Human } else { PlayerKind::Engine }))
    }
}

fn side_by_lot(seed: u64, stream: u64) -> Side {
    if random(seed, stream).random() { Side::Second } else { Side::First }
}

impl Session {
    /// A game at its starting position, or after the steps that `options` gives.
    ///
    /// # Errors
    /// If a value is out of range, the values do not fit each other, a step cannot be taken, or the
    /// starting position is over.
    pub fn new(options: &NewGame) -> Result<Self, Error> {
        let seed = options.seed.unwrap_or_else(|| lot() % DRAWN_SEEDS);
        let (mut setup, words) = options.setup()?;
        if let Variant::Dosa { first: first @ None, .. } = &mut setup.variant {
            *first = Some(side_by_lot(seed, STARTER_STREAM).into());
        }
        // As a saved game has it, with the move limit and the opening rule stated.
        let start = Start::new(StoredSetup::from(&setup).setup(setup.opening_rule), words)?;
        start.ensure_playable()?;
        let mut session = Self {
            players: options.players(&start.game, seed)?,
            game: start.game.clone(),
            start,
            actors: Vec::new(),
            level: level(options.level.unwrap_or(USUAL_LEVEL))?,
            seed,
            clock: options.clock.map(Clock::new).transpose()?,
            ended: None,
        };
        // A session knows its players by their colours before any swap, also one in the starting position.
        let began_with = BySide::from_fn(|side| session.holder(side));
        session.players = BySide::from_fn(|side| session.players[began_with[side]]);

        session.take_steps(&options.steps)?;
        // A clock that was kept elsewhere may have run below zero, which the cast makes zero.
        let left_ms =
            options.left_ms.map(|left| BySide::from_fn(|side| BySide(left)[began_with[side]] as u64));
        match &mut session.clock {
            Some(clock) if left_ms.is_some() || !session.actors.is_empty() => clock.resume(left_ms)?,
            None if left_ms.is_some() => return Err(Error::invalid("left_ms needs a clock")),
            _ => {}
        }
        if let Some(Concession { cause, loser }) = options.conceded {
            session.concede(began_with[Side::BOTH[ensure_within("loser", loser, 0..=1)?]], cause)?;
        }
        Ok(session)
    }

    /// Takes the steps of a game that was played elsewhere, where a foul or a pass may have been allowed.
    fn take_steps(&mut self, steps: &Words) -> Result<(), Error> {
        let actions = self.game.setup().parse_actions(&steps.0).map_err(|error| error.in_field("steps"))?;
        for (number, action) in (1..).zip(actions) {
            let actor = self.game.player_to_act();
            let taken = if action.as_move().is_some() && self.game.due().is_none() {
                self.game.act(action).map(drop)
            } else {
                self.game.follow(action)
            };
            taken.map_err(|illegal| self.game.explain(&illegal).in_field(&format!("step {number}")))?;
            self.note_action(actor);
        }
        Ok(())
    }

    fn concede(&mut self, loser: Side, cause: ConcessionCause) -> Result<(), Error> {
        if self.game.ending().is_some() {
            return Err(Error::invalid("a game that has ended on the board cannot be conceded"));
        }
        let cause = match cause {
            ConcessionCause::Time => Cause::Time,
            ConcessionCause::Resignation => Cause::Resignation,
        };
        // An exchange of colours is its own inverse, so this is the colour that the loser holds now.
        self.ended = Some(Ending::new(Some(!self.holder(loser)), cause));
        Ok(())
    }
}
