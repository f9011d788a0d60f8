//! A DOSA position in one word: red's cells, white's, and who is to move, as in `a3b1c3/a1b3c1/red`.

use std::fmt;
use std::str::FromStr;

use super::{BySide, Error, Game, Setup, Side, Spot, Variant, cell, spot_of_cell};
use crate::dosa;

/// Where each side's DOSA stones stand, in the order of their numbers. It prints as `a3b1c3/a1b3c1`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Arrangement(BySide<Vec<dosa::Cell>>);

fn board_of(size: usize) -> Setup {
    Setup::dosa(size, dosa::Layout::default(), None)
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
        let on_largest = |names: &str| board_of(dosa::MAX_SIZE).parse_spots(names);
        on_largest(red).and(on_largest(white))?;
        let size = count(red);
        if size != count(white) {
            return Err(Error(format!(
                "red has {size} stones and white {}: both need the same number",
                count(white)
            )));
        }
        if !(dosa::MIN_SIZE..=dosa::MAX_SIZE).contains(&size) {
            return Err(Error(format!("each side has {size} stones, and needs from 3 to 20")));
        }
        let board = board_of(size);
        let cells = |names: &str| -> Result<Vec<dosa::Cell>, Error> {
            let spots: Vec<Spot> = board
                .parse_spots(names)
                .map_err(|error| Error(format!("{error}, which {size} stones a side make")))?;
            Ok(spots.into_iter().filter_map(|spot| cell(spot).ok()).collect())
        };
        let (red, white) = (cells(red)?, cells(white)?);
        let position = dosa::Position::from_stones(&red, &white, dosa::Color::Red)
            .map_err(|error| Error(error.explain(|cell| board.spot_name(spot_of_cell(cell)))))?;
        let arrangement = Self(BySide([red, white]));
        if position.winner() != arrangement.position(dosa::Color::White).winner() {
            return Err(Error("both sides have a line, which no game can bring about".into()));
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
        let board = board_of(self.size());
        self.0[side].iter().map(|&cell| board.spot_name(spot_of_cell(cell))).collect()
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
            text.split_once('/').ok_or_else(|| Error("a / must part red's cells from white's".into()))?;
        Self::from_names(red, white)
    }
}

impl Setup {
    /// DOSA from `stones`, with `first` to move and the usual limit.
    pub fn dosa_from(stones: Arrangement, first: dosa::Color) -> Self {
        let board = board_of(stones.size());
        let variant = Variant::Dosa {
            size: stones.size(),
            layout: dosa::Layout::default(),
            first: Some(first),
            stones: Some(stones),
        };
        Self { variant, ..board }
    }

    /// If `text` starts with a DOSA position in one word: the game that starts there, and the rest of the text.
    pub fn from_notation(text: &str) -> Option<(Result<Self, Error>, &str)> {
        let text = text.trim_start();
        let (word, rest) = text.split_at(text.find(char::is_whitespace).unwrap_or(text.len()));
        let (stones, to_move) = word.trim_matches(['"', ',', ';']).rsplit_once('/')?;
        let is_cells = |part: &str| {
            part.ends_with(|last: char| last.is_ascii_digit())
                && part.starts_with(|first: char| first.is_ascii_alphabetic())
                && part.as_bytes().windows(2).all(|pair| pair[0].is_ascii_digit() || pair[1].is_ascii_digit())
        };
        stones.split_once('/').filter(|(red, white)| is_cells(red) && is_cells(white))?;
        let setup = || Ok(Self::dosa_from(stones.parse()?, to_move.parse::<dosa::Color>()?));
        Some((setup(), rest))
    }

    /// DOSA's stones at the start, if they are not those of a layout.
    pub fn arrangement(&self) -> Option<&Arrangement> {
        match &self.variant {
            Variant::Dosa { stones, .. } => stones.as_ref(),
            Variant::Renju { .. } => None,
        }
    }
}

impl Game {
    /// The position in one word, if the game is DOSA.
    pub fn notation(&self) -> Option<String> {
        Some(format!("{}/{}", Arrangement::of(self.dosa()?), self.mover_name()))
    }
}
