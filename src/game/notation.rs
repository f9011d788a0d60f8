//! A DOSA position in one word: red's cells, white's, and who is to move, as in `a3b1c3/a1b3c1/red`.

use super::{Arrangement, Error, Game, Setup, Variant};
use crate::dosa;

impl Setup {
    /// DOSA from `stones`, with `first` to move and the usual limit.
    pub fn dosa_from(stones: Arrangement, first: dosa::Color) -> Self {
        let board = Self::dosa(stones.size(), dosa::Layout::default(), None);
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
