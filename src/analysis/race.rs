//! How DOSA's race stands: the line that each side is building.

use std::fmt;

use serde::{Serialize, Serializer};

use crate::dosa;
use crate::game::{Game, Named, Side, Spot, spot_of_cell};

/// A row or a column, as the board labels it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Rank {
    /// The row with this number, from 1 at the bottom.
    Row(u32),
    /// The column with this letter.
    Column(char),
}

impl Rank {
    /// The row and the column that meet at `spot`.
    pub(super) fn through(game: &Game, Spot { x, y }: Spot) -> [Self; 2] {
        [Self::Row(game.setup().extent().1 - y), Self::Column(char::from(b'a' + x as u8))]
    }
}

impl fmt::Display for Rank {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Row(number) => write!(formatter, "row {number}"),
            Self::Column(letter) => write!(formatter, "column {letter}"),
        }
    }
}

/// A numbered stone and a cell.
#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct StoneCell {
    /// The stone's number.
    pub stone: usize,
    /// Where it stands, or must go.
    pub cell: Named<Spot>,
}

/// The line that one side is building.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct RaceLine {
    /// Of the lines that the side can complete, the nearest, with two moves added for each stone in the way.
    #[serde(flatten, serialize_with = "with_name")]
    pub rank: Rank,
    /// The moves that it needs once no stone is in the way.
    pub moves: usize,
    /// Each stone that must still move, and the cell where it can end.
    pub steps: Vec<StoneCell>,
    /// Each enemy stone on the line.
    pub blockers: Vec<StoneCell>,
}

fn with_name<S: Serializer>(rank: &Rank, serializer: S) -> Result<S::Ok, S::Error> {
    #[derive(Serialize)]
    struct Fields {
        line: String,
        #[serde(flatten)]
        rank: Rank,
    }
    Fields { line: rank.to_string(), rank: *rank }.serialize(serializer)
}

impl RaceLine {
    /// Nothing if the game is not DOSA, or `side` can complete no line.
    pub fn of(game: &Game, side: Side) -> Option<Self> {
        let position = game.dosa()?;
        let (targets, moves) = position.best_line(side.into())?;
        let [row, column] = Rank::through(game, spot_of_cell(targets[0]));
        let rank = if targets[1].y() == targets[0].y() { row } else { column };
        let own = position.stones(side.into());
        let steps = (1..).zip(&targets).filter(|&(number, target)| own[number - 1] != *target);
        let blockers = (1..).zip(position.stones((!side).into())).filter(|(_, cell)| targets.contains(cell));
        let named =
            |(stone, &cell): (usize, &dosa::Cell)| StoneCell { stone, cell: game.named(spot_of_cell(cell)) };
        Some(Self { rank, moves, steps: steps.map(named).collect(), blockers: blockers.map(named).collect() })
    }
}

/// Each side's line, if it can complete one.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Race {
    /// Red's.
    pub red: Option<RaceLine>,
    /// White's.
    pub white: Option<RaceLine>,
}

impl Race {
    /// Nothing if the game is not DOSA.
    pub fn of(game: &Game) -> Option<Self> {
        let [red, white] = Side::BOTH.map(|side| RaceLine::of(game, side));
        game.dosa().map(|_| Self { red, white })
    }
}
