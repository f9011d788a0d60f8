//! Moves as people write them: `h8`, and in DOSA `c1-e2`. Rows count from the bottom.

use anyhow::{anyhow, bail};

use super::{Ending, Game, Move, Spot};
use crate::dosa;
use crate::renju::Size;

impl Game {
    pub fn side_name(&self, side: usize) -> &'static str {
        match (self, side) {
            (Self::Renju(_), 0) => "black",
            (Self::Dosa(_), 0) => "red",
            _ => "white",
        }
    }

    /// The board's columns and rows.
    pub fn extent(&self) -> (u32, u32) {
        match self {
            Self::Renju(position) => (position.size().width() as u32, position.size().height() as u32),
            Self::Dosa(position) => (position.size() as u32, position.size() as u32),
        }
    }

    /// The game or rule, and the board.
    pub fn title(&self) -> String {
        match self {
            Self::Renju(position) => format!("{} {}", position.rule(), position.size()),
            Self::Dosa(position) => format!("DOSA {0}x{0}", position.size()),
        }
    }

    pub fn spot_name(&self, (x, y): Spot) -> String {
        format!("{}{}", char::from(b'a' + x.min(25) as u8), i64::from(self.extent().1) - i64::from(y))
    }

    pub fn name(&self, turn: Move) -> String {
        match turn {
            Move::Place(spot) => self.spot_name(spot),
            Move::Step(from, to) => format!("{}-{}", self.spot_name(from), self.spot_name(to)),
            Move::Pass => "pass".into(),
        }
    }

    pub fn names(&self, moves: &[Move]) -> Vec<String> {
        moves.iter().map(|&turn| self.name(turn)).collect()
    }

    /// Reads cell names, run together or separated.
    pub fn parse_spots(&self, text: &str) -> anyhow::Result<Vec<Spot>> {
        let (width, height) = self.extent();
        let points = Size::unchecked(width as u8, height as u8).parse_points(text)?;
        Ok(points.into_iter().map(|point| (point.x() as u32, point.y() as u32)).collect())
    }

    /// Reads a list of moves, without checking that they are legal.
    pub fn parse_moves(&self, text: &str) -> anyhow::Result<Vec<Move>> {
        if let Self::Renju(_) = self {
            return Ok(self.parse_spots(text)?.into_iter().map(Move::Place).collect());
        }
        let mut moves = Vec::new();
        for run in text.to_lowercase().split("pass") {
            let spots = self.parse_spots(run)?;
            let (pairs, []) = spots.as_chunks() else { bail!("a DOSA move has two cells, such as a1-b1") };
            moves.extend(pairs.iter().map(|&[from, to]| Move::Step(from, to)).chain([Move::Pass]));
        }
        moves.pop();
        Ok(moves)
    }

    /// Reads one move that can be made, though it may be a foul.
    pub fn parse_legal_move(&self, text: &str) -> anyhow::Result<Move> {
        let [turn] = self.parse_moves(text)?[..] else {
            bail!("write one move, such as {}", if let Self::Dosa(_) = self { "a1-b1" } else { "h8" })
        };
        self.clone().play_named(turn).map(|_| turn)
    }

    /// As [`Self::play`], but an error names cells as people do.
    pub fn play_named(&mut self, turn: Move) -> anyhow::Result<Option<Ending>> {
        self.play(turn).map_err(|error| {
            let cell = error.downcast_ref::<dosa::Error>().and_then(dosa::Error::cell);
            let spot = match (cell, turn) {
                (Some(cell), _) => (cell.x() as u32, cell.y() as u32),
                (None, Move::Place(spot)) => spot,
                _ => return error,
            };
            anyhow!(error.to_string().replace(&Move::Place(spot).to_string(), &self.spot_name(spot)))
        })
    }
}
