//! Where DOSA's stones stand.

use std::fmt;
use std::str::FromStr;

use super::{BySide, Error, Named, Side, spot_of_cell};
use crate::dosa;
use crate::renju::Size;

/// Where each side's DOSA stones stand, in the order of their numbers. It prints as `a3b1c3/a1b3c1`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Arrangement(BySide<Vec<dosa::Cell>>);

/// Reads cell names of a board with this `side`.
fn parse_cells(names: &str, side: usize) -> Result<Vec<dosa::Cell>, Error> {
    let points = Size::unchecked(side as u8, side as u8).parse_points(names)?;
    Ok(points.into_iter().filter_map(|point| dosa::Cell::new(point.x(), point.y())).collect())
}

fn cell_name(cell: dosa::Cell, side: usize) -> String {
    Named { value: spot_of_cell(cell), rows: side as u32, is_dosa: true }.to_string()
}

impl Arrangement {
    /// The stones of `position`.
    pub fn of(position: &dosa::Position) -> Self {
        Self(BySide::from_fn(|side| position.stones(side.into()).to_vec()))
    }

    /// Reads each side's cells, run together or separated. Their count is the size of the board.
    ///
    /// # Errors
    /// If the counts differ, a cell is off that board or used twice, or both sides have a line.
    pub fn from_names(red: &str, white: &str) -> Result<Self, Error> {
        let count = |names: &str| names.chars().filter(char::is_ascii_alphabetic).count();
        parse_cells(red, dosa::MAX_SIZE)?;
        parse_cells(white, dosa::MAX_SIZE)?;
        let size = count(red);
        if size != count(white) {
            return Err(Error::new(format!(
                "red has {size} stones and white {}: both need the same number",
                count(white)
            )));
        }
        if !(dosa::MIN_SIZE..=dosa::MAX_SIZE).contains(&size) {
            return Err(Error::new(format!("each side has {size} stones, and needs from 3 to 20")));
        }
        let cells = |names: &str| {
            parse_cells(names, size)
                .map_err(|error| Error::new(format!("{error}, which {size} stones a side make")))
        };
        let (red, white) = (cells(red)?, cells(white)?);
        let position = dosa::Position::from_stones(&red, &white, dosa::Color::Red)
            .map_err(|error| Error::new(error.explain(|cell| cell_name(cell, size))))?;
        let arrangement = Self(BySide([red, white]));
        if position.winner() != arrangement.position(dosa::Color::White).winner() {
            return Err(Error::new("both sides have a line, which no game can bring about"));
        }
        Ok(arrangement)
    }

    /// The side of the board.
    pub fn size(&self) -> usize {
        self.0[Side::First].len()
    }

    pub(super) fn position(&self, to_move: dosa::Color) -> dosa::Position {
        dosa::Position::from_stones(&self.0[Side::First], &self.0[Side::Second], to_move)
            .expect("it was checked")
    }

    /// The names of `side`'s cells.
    pub fn names(&self, side: Side) -> Vec<String> {
        self.0[side].iter().map(|&cell| cell_name(cell, self.size())).collect()
    }
}

impl fmt::Display for Arrangement {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}/{}", self.names(Side::First).concat(), self.names(Side::Second).concat())
    }
}

impl FromStr for Arrangement {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let (red, white) =
            text.split_once('/').ok_or_else(|| Error::new("a / must part red's cells from white's"))?;
        Self::from_names(red, white)
    }
}
