//! How a game ended: on the board, by the players' word, or by a referee's ruling.

use std::fmt;

use super::Side;
use crate::renju::Foul;
use crate::{dosa, renju};

/// Why a game ended. Files and JSON have these names in kebab case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(
    feature = "analysis",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "kebab-case")
)]
#[cfg_attr(all(test, feature = "analysis"), derive(ts_rs::TS), ts(rename_all = "kebab-case"))]
#[non_exhaustive]
pub enum Cause {
    /// A record gives only the result.
    Unstated,
    /// A winning row was made.
    Five,
    /// A DOSA line was completed.
    Line,
    /// No point is empty.
    FullBoard,
    /// The set-up's limit of moves is reached.
    MoveLimit,
    /// A DOSA position occurred for the third time.
    Repetition,
    /// The referee ended a game on which both engines agreed.
    Adjudication,
    /// The loser gave up.
    Resignation,
    /// The players agreed to a draw.
    Agreement,
    // From here on, the loser is at fault.
    /// Black made six or more in a row.
    Overline,
    /// Black made two fours at once.
    DoubleFour,
    /// Black made two open threes at once.
    DoubleThree,
    /// An engine played on a stone.
    Occupied,
    /// An engine played outside the board.
    OffBoard,
    /// An engine broke another rule.
    IllegalMove,
    /// The loser's time ran out.
    Time,
    /// An engine used too much memory.
    Memory,
    /// An engine ended without an answer.
    Crash,
    /// An engine stopped answering.
    Hang,
    /// An engine printed too much.
    Flood,
    /// An engine printed something else in place of a move.
    Rubbish,
    /// An engine answered `ERROR`.
    Error,
    /// A record states a forfeit without its reason.
    Forfeit,
}

impl Cause {
    /// Whether the loser broke a rule or a limit.
    pub fn is_forfeit(self) -> bool {
        self >= Self::Overline
    }

    /// The foul that this cause is, if it is one.
    pub fn foul(self) -> Option<Foul> {
        match self {
            Self::Overline => Some(Foul::Overline),
            Self::DoubleFour => Some(Foul::DoubleFour),
            Self::DoubleThree => Some(Foul::DoubleThree),
            _ => None,
        }
    }
}

impl From<Foul> for Cause {
    fn from(foul: Foul) -> Self {
        match foul {
            Foul::Overline => Self::Overline,
            Foul::DoubleFour => Self::DoubleFour,
            Foul::DoubleThree => Self::DoubleThree,
        }
    }
}

#[cfg(feature = "analysis")]
impl fmt::Display for Cause {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        serde::Serialize::serialize(self, formatter)
    }
}

#[cfg(feature = "analysis")]
impl std::str::FromStr for Cause {
    type Err = serde::de::value::Error;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        serde::Deserialize::deserialize(serde::de::value::StrDeserializer::new(name))
    }
}

/// Who won a game, and why it ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ending {
    winner: Option<Side>,
    cause: Cause,
}

impl Ending {
    /// A win for `winner`, or with `None` a draw.
    pub fn new(winner: Option<Side>, cause: Cause) -> Self {
        Self { winner, cause }
    }

    /// A result whose cause is not known.
    pub fn unstated(winner: Option<Side>) -> Self {
        Self::new(winner, Cause::Unstated)
    }

    /// The side that won, or `None` for a draw.
    pub fn winner(self) -> Option<Side> {
        self.winner
    }

    /// Why the game ended.
    pub fn cause(self) -> Cause {
        self.cause
    }
}

impl From<renju::Outcome> for Ending {
    fn from(outcome: renju::Outcome) -> Self {
        match outcome {
            renju::Outcome::Five(color) => Self::new(Some(color.into()), Cause::Five),
            renju::Outcome::Foul(foul) => Self::new(Some(Side::Second), foul.into()),
            renju::Outcome::Full => Self::new(None, Cause::FullBoard),
        }
    }
}

impl From<dosa::Outcome> for Ending {
    fn from(outcome: dosa::Outcome) -> Self {
        match outcome {
            dosa::Outcome::Line(color) => Self::new(Some(color.into()), Cause::Line),
            dosa::Outcome::Repetition => Self::new(None, Cause::Repetition),
            dosa::Outcome::MoveLimit => Self::new(None, Cause::MoveLimit),
        }
    }
}

/// An ending on the board prints with its cause. Any other prints only its result, since the
/// name of the first side depends on the game.
impl fmt::Display for Ending {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(foul) = self.cause.foul() {
            return renju::Outcome::Foul(foul).fmt(formatter);
        }
        match (self.cause, self.winner) {
            (Cause::Five, Some(side)) => renju::Outcome::Five(side.into()).fmt(formatter),
            (Cause::Line, Some(side)) => write!(formatter, "{} wins with a line", dosa::Color::from(side)),
            (Cause::FullBoard, _) => renju::Outcome::Full.fmt(formatter),
            (Cause::Repetition, _) => formatter.write_str("drawn by repetition"),
            (Cause::MoveLimit, _) => formatter.write_str("drawn at the move limit"),
            _ => ResultCode::won_by(self.winner).fmt(formatter),
        }
    }
}

/// The winner as files and JSON write it: `1-0`, `1/2-1/2` or `0-1`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "analysis", derive(serde_with::SerializeDisplay, serde_with::DeserializeFromStr))]
#[cfg_attr(test, derive(ts_rs::TS), ts(type = r#""1-0" | "0-1" | "1/2-1/2""#))]
pub struct ResultCode(Option<Side>);

impl ResultCode {
    /// A win for `winner`, or with `None` a draw.
    pub fn won_by(winner: Option<Side>) -> Self {
        Self(winner)
    }

    /// The side that won, or `None` for a draw.
    pub fn winner(self) -> Option<Side> {
        self.0
    }

    /// 2 if `side` won, 1 for a draw, and 0 if it lost.
    pub fn half_points(self, side: Side) -> usize {
        match self.0 {
            Some(winner) if winner == side => 2,
            Some(_) => 0,
            None => 1,
        }
    }
}

impl From<ResultCode> for Ending {
    fn from(code: ResultCode) -> Self {
        Self::unstated(code.winner())
    }
}

impl fmt::Display for ResultCode {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self.0 {
            Some(Side::First) => "1-0",
            Some(Side::Second) => "0-1",
            None => "1/2-1/2",
        })
    }
}

impl std::str::FromStr for ResultCode {
    type Err = &'static str;

    /// Also reads the spellings of other programs, such as `1:0` and `½-½`.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.trim().replace(':', "-").as_str() {
            "1-0" => Ok(Self(Some(Side::First))),
            "0-1" => Ok(Self(Some(Side::Second))),
            "1/2-1/2" | "½-½" | "0.5-0.5" => Ok(Self(None)),
            _ => Err("a result is 1-0, 0-1 or 1/2-1/2"),
        }
    }
}
