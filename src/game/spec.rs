//! A set-up as people give it: in options, in a request or in a link.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use serde_with::{DeserializeFromStr, DisplayFromStr, SerializeDisplay, serde_as};

use super::{Error, MoveLimit, OpeningRule, Setup, Variant};
use crate::dosa;
use crate::renju::{self, Rule, Size};

/// Far above the longest game.
const MAX_PLIES: usize = 100_000;

/// One of the two games. Renju stands for gomoku too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, SerializeDisplay, DeserializeFromStr)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename_all = "lowercase"))]
pub enum GameKind {
    /// Renju, and gomoku under its rules.
    Renju,
    /// DOSA.
    Dosa,
}

impl fmt::Display for GameKind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Renju => "renju",
            Self::Dosa => "dosa",
        })
    }
}

impl FromStr for GameKind {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        match name.to_ascii_lowercase().as_str() {
            "renju" | "gomoku" => Ok(Self::Renju),
            "dosa" => Ok(Self::Dosa),
            _ => Err("the game must be renju or dosa"),
        }
    }
}

/// The columns and rows of a board of either game. In JSON it is `15` or `"20x15"`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(type = "number | string"))]
#[serde(try_from = "WrittenSize", into = "WrittenSize")]
pub struct BoardSize {
    /// The columns.
    pub width: usize,
    /// The rows.
    pub height: usize,
}

impl BoardSize {
    /// With `side` columns and rows.
    pub fn square(side: usize) -> Self {
        Self { width: side, height: side }
    }

    /// As a board of renju or gomoku.
    ///
    /// # Errors
    /// If a side is too short or too long for those games.
    pub fn renju(self) -> Result<Size, Error> {
        Ok(Size::new(self.width, self.height)?)
    }
}

impl FromStr for BoardSize {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (width, height) = renju::sides(text).ok_or("write a size such as 15 or 20x15")?;
        Ok(Self { width, height })
    }
}

#[derive(Serialize, Deserialize)]
#[serde(untagged, expecting = "write a size such as 15 or 20x15")]
enum WrittenSize {
    Side(usize),
    Text(String),
}

impl TryFrom<WrittenSize> for BoardSize {
    type Error = &'static str;

    fn try_from(written: WrittenSize) -> Result<Self, Self::Error> {
        match written {
            WrittenSize::Side(side) => Ok(Self::square(side)),
            WrittenSize::Text(text) => text.parse(),
        }
    }
}

impl From<BoardSize> for WrittenSize {
    fn from(BoardSize { width, height }: BoardSize) -> Self {
        if width == height { Self::Side(width) } else { Self::Text(format!("{width}x{height}")) }
    }
}

/// What is said of a set-up. What is left out has its usual value, or is told by the position.
#[serde_as]
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct SetupSpec {
    /// Renju, unless `start` or the position is DOSA's.
    pub game: Option<GameKind>,
    /// Renju's own, unless it is given.
    #[serde_as(as = "Option<DisplayFromStr>")]
    #[cfg_attr(test, ts(as = "Option<String>"))]
    pub rule: Option<Rule>,
    /// 15 a side, and in DOSA 12.
    pub size: Option<BoardSize>,
    /// How the first moves come about.
    #[serde_as(as = "Option<DisplayFromStr>")]
    #[cfg_attr(test, ts(as = "Option<String>"))]
    pub opening_rule: Option<OpeningRule>,
    /// The moves after which the game is drawn, with 0 for never.
    pub max_plies: Option<usize>,
    /// DOSA's order of the bottom row.
    #[serde_as(as = "Option<DisplayFromStr>")]
    #[cfg_attr(test, ts(as = "Option<String>"))]
    pub layout: Option<dosa::Layout>,
    /// Who starts in DOSA.
    #[serde_as(as = "Option<DisplayFromStr>")]
    #[cfg_attr(test, ts(as = "Option<String>"))]
    pub first: Option<dosa::Color>,
    /// A DOSA position in one word, to start from.
    pub start: Option<String>,
}

impl SetupSpec {
    /// All that `setup` states.
    pub fn of(setup: &Setup) -> Self {
        let (width, height) = setup.extent();
        let mut spec = Self {
            game: Some(setup.kind()),
            size: Some(BoardSize { width: width as usize, height: height as usize }),
            opening_rule: setup.opening_rule,
            max_plies: (setup.limit != MoveLimit::Unstated).then(|| setup.planned_limit()),
            ..Self::default()
        };
        match &setup.variant {
            Variant::Renju { rule, .. } => spec.rule = Some(*rule),
            Variant::Dosa { layout, stones, .. } => {
                let first = dosa::Color::from(setup.first_side());
                spec.layout = Some(*layout);
                spec.first = Some(first);
                spec.start = stones.as_ref().map(|stones| format!("{stones}/{first}"));
            }
        }
        spec
    }

    /// The same, with what it leaves out taken from `fallback`.
    #[must_use]
    pub fn or(self, fallback: Self) -> Self {
        Self {
            game: self.game.or(fallback.game),
            rule: self.rule.or(fallback.rule),
            size: self.size.or(fallback.size),
            opening_rule: self.opening_rule.or(fallback.opening_rule),
            max_plies: self.max_plies.or(fallback.max_plies),
            layout: self.layout.or(fallback.layout),
            first: self.first.or(fallback.first),
            start: self.start.or(fallback.start),
        }
    }

    /// The set-up that this describes.
    ///
    /// # Errors
    /// If its parts do not fit each other, or the game has no such board.
    pub fn setup(&self) -> Result<Setup, Error> {
        let mut setup = match (&self.start, self.game) {
            (Some(start), _) => self.setup_from(start)?,
            (None, Some(GameKind::Dosa)) => self.dosa_setup()?,
            (None, _) => self.renju_setup()?,
        };
        self.apply(&mut setup)?;
        setup.start()?;
        Ok(setup)
    }

    /// Gives its move limit and its opening rule to a `setup` that comes from elsewhere.
    ///
    /// # Errors
    /// If `setup` is of the other game, or does not suit the opening rule.
    pub fn apply(&self, setup: &mut Setup) -> Result<(), Error> {
        if let Some(game) = self.game.filter(|&game| game != setup.kind()) {
            return Err(Error::new(format!(
                "the position is {}, but the game is given as {game}",
                setup.title()
            )));
        }
        if setup.is_dosa() && self.rule.is_some() {
            return Err(Error::new("DOSA has only its own rule, so none can be given"));
        }
        if let Some(plies) = self.max_plies {
            if plies > MAX_PLIES {
                return Err(Error::new(format!("the move limit must be from 0 to {MAX_PLIES}")));
            }
            setup.limit = MoveLimit::of(plies);
        }
        if let Some(rule) = self.opening_rule {
            rule.ensure_fits(setup)?;
            setup.opening_rule = Some(rule);
        }
        Ok(())
    }

    fn renju_setup(&self) -> Result<Setup, Error> {
        if self.layout.is_some() || self.first.is_some() {
            return Err(Error::new("a layout and a first side are only for DOSA"));
        }
        let size = self.size.map_or(Ok(Size::STANDARD), BoardSize::renju)?;
        Ok(Setup::renju(self.rule.unwrap_or(Rule::Renju), size))
    }

    fn dosa_setup(&self) -> Result<Setup, Error> {
        let size = self.size.unwrap_or(BoardSize::square(dosa::USUAL_SIZE));
        if size.width != size.height {
            return Err(Error::new("a DOSA board is square"));
        }
        Ok(Setup::dosa(size.width, self.layout.unwrap_or_default(), self.first))
    }

    fn setup_from(&self, start: &str) -> Result<Setup, Error> {
        let Some((setup, "")) = Setup::from_notation(start.trim()) else {
            return Err(Error::new("the start must be a DOSA position in one word"));
        };
        let setup = setup?;
        let side = setup.extent().0 as usize;
        if self.size.is_some_and(|size| size != BoardSize::square(side)) {
            return Err(Error::new(format!(
                "{side} stones a side make a board of {side}, but another size is given"
            )));
        }
        Ok(setup)
    }
}

impl Setup {
    fn kind(&self) -> GameKind {
        if self.is_dosa() { GameKind::Dosa } else { GameKind::Renju }
    }
}
