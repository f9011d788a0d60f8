//! What is chosen before a game, and the session that starts from it.

use rand::Rng;
use serde::Deserialize;

use super::clock::{Clock, TimeControl};
use super::state::{PlayerKind, Session};
use crate::analysis::Error;
use crate::analysis::choice::level;
use crate::engine::{lot, random};
use crate::game::{BySide, Game, MoveLimit, Setup, SetupSpec, Side, Variant};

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
    /// The person's colour against the engine: `black`, `red`, `white` or `lot`. It is black or red
    /// unless it is given, and from a DOSA position the side to move.
    pub color: Option<String>,
    /// Two people play each other.
    pub two_players: bool,
    /// From 1 to 10; 3 unless it is given.
    pub level: Option<u8>,
    /// Decides the lots and the engine's choices. One is drawn unless it is given.
    pub seed: Option<u64>,
    /// Without it there are no clocks.
    pub clock: Option<TimeControl>,
}

impl NewGame {
    /// Lets the game start from the position of `game`, with no earlier repetitions.
    ///
    /// # Errors
    /// If `game` is not DOSA, since a saved game holds no other position to start from.
    pub fn start_from(&mut self, game: &Game) -> Result<(), Error> {
        let start =
            game.notation().ok_or_else(|| Error::invalid("only DOSA can be played from a position"))?;
        self.board.start = Some(start);
        Ok(())
    }

    /// Whether a lot decides who starts.
    pub fn starts_by_lot(&self) -> bool {
        self.board.setup().is_ok_and(|setup| matches!(setup.variant, Variant::Dosa { first: None, .. }))
    }

    fn players(&self, setup: &Setup, seed: u64) -> Result<BySide<PlayerKind>, Error> {
        let own = match self.color.as_deref() {
            None if self.two_players => return Ok(BySide([PlayerKind::Human; 2])),
            Some(_) if self.two_players => return Err(Error::invalid("two players choose no colour")),
            None if setup.arrangement().is_some() => setup.first_side(),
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
    /// A game before its first move.
    ///
    /// # Errors
    /// If a value is out of range, or the values do not fit each other.
    pub fn new(options: &NewGame) -> Result<Self, Error> {
        let seed = options.seed.unwrap_or_else(|| lot() % DRAWN_SEEDS);
        let mut setup = options.board.setup().map_err(Error::invalid)?;
        setup.limit = MoveLimit::of(setup.planned_limit());
        if let Variant::Dosa { first: first @ None, .. } = &mut setup.variant {
            *first = Some(side_by_lot(seed, STARTER_STREAM).into());
        }
        Ok(Self {
            players: options.players(&setup, seed)?,
            game: Game::new(setup)?,
            actors: Vec::new(),
            level: level(options.level.unwrap_or(USUAL_LEVEL))?,
            seed,
            clock: options.clock.map(Clock::new).transpose()?,
            ended: None,
        })
    }
}
