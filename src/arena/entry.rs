//! One finished game, as a line of the journal. docs/matches.md gives the format.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::game::{Board, Ending};
use crate::record::{Record, Verdict};
use crate::renju::{Color, Foul};
use crate::{dosa, renju};

pub(crate) const VERSION: u32 = 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Cause {
    Five,
    Line,
    FullBoard,
    MoveLimit,
    Repetition,
    Adjudication,
    // From here on, the loser is at fault.
    Overline,
    DoubleFour,
    DoubleThree,
    Occupied,
    OffBoard,
    IllegalMove,
    Time,
    Memory,
    Crash,
    Hang,
    Flood,
    Rubbish,
    Error,
}

impl Cause {
    pub fn is_forfeit(self) -> bool {
        self >= Self::Overline
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(formatter)
    }
}

impl From<Ending> for Cause {
    fn from(ending: Ending) -> Self {
        match ending {
            Ending::Renju(renju::Outcome::Five(_)) => Self::Five,
            Ending::Renju(renju::Outcome::Foul(Foul::Overline)) => Self::Overline,
            Ending::Renju(renju::Outcome::Foul(Foul::DoubleFour)) => Self::DoubleFour,
            Ending::Renju(renju::Outcome::Foul(Foul::DoubleThree)) => Self::DoubleThree,
            Ending::Renju(renju::Outcome::Full) => Self::FullBoard,
            Ending::Dosa(dosa::Outcome::Line(_)) => Self::Line,
            Ending::Dosa(dosa::Outcome::Repetition) => Self::Repetition,
            Ending::Dosa(dosa::Outcome::MoveLimit) => Self::MoveLimit,
        }
    }
}

/// Side 0 is black or red.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Outcome {
    #[serde(rename = "1-0")]
    FirstWon,
    #[serde(rename = "1/2-1/2")]
    Drawn,
    #[serde(rename = "0-1")]
    SecondWon,
}

impl Outcome {
    pub fn won_by(side: Option<usize>) -> Self {
        side.map_or(Self::Drawn, |side| [Self::FirstWon, Self::SecondWon][side])
    }

    /// 2 for a win, 1 for a draw.
    pub fn half_points(self, side: usize) -> usize {
        [2 - self as usize, self as usize][side]
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(formatter)
    }
}

/// Pairs are by side; lists are by move, the opening included.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Entry {
    pub version: u32,
    pub number: u64,
    pub board: Board,
    pub players: [String; 2],
    /// Places in the plan's list, from 0.
    pub engines: [usize; 2],
    pub result: Outcome,
    pub cause: Cause,
    /// How many of the moves were the opening.
    pub opening: usize,
    pub moves: Vec<String>,
    /// In milliseconds.
    pub times: Vec<u32>,
    /// As the mover reported them, in its own units.
    pub scores: Vec<Option<i32>>,
    /// In milliseconds; a move that came too late counts.
    pub slowest: [u32; 2],
    /// In bytes, where the system tells.
    pub memory: [Option<u64>; 2],
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub detail: String,
    /// What an engine at fault printed last.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub last_lines: Vec<String>,
}

impl Entry {
    /// DOSA has no such record.
    pub fn record(&self) -> anyhow::Result<Option<Record>> {
        let Board::Renju { rule, size, .. } = self.board else { return Ok(None) };
        let verdict =
            [Verdict::Won(Color::Black), Verdict::Drawn, Verdict::Won(Color::White)][self.result as usize];
        let mut record = Record {
            rule: Some(rule),
            players: self.players.clone(),
            verdict: Some(verdict),
            ..Record::new(size)
        };
        record.add_line(
            0,
            Color::Black,
            &self.moves.iter().map(|name| size.parse_point(name)).collect::<Result<Vec<_>, _>>()?,
        );
        record.set_times(&self.times);
        let ending = format!("{} {} {}", self.result, self.cause, self.detail).trim_end().to_owned();
        record.nodes[0].notes = vec![("GN".into(), format!("Game {}", self.number)), ("GC".into(), ending)];
        Ok(Some(record))
    }
}
