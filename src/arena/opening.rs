//! What a match imposes at the start of a game.

use std::fmt;

use serde_with::SerializeDisplay;

use crate::dosa;
use crate::game::{self, Arrangement, Game, Move, Named, Setup};

/// It prints, and is stored, as `h8 i9` or as `a3b1c3/a1b3c1/red`.
#[derive(Clone, Debug, PartialEq, Eq, SerializeDisplay)]
pub(crate) struct Opening {
    /// A DOSA position in place of the match's layout: the stones, and who is to move.
    start: Option<(Arrangement, dosa::Color)>,
    moves: Vec<Named<Move>>,
}

impl Opening {
    /// `moves` from the start of `setup`.
    pub fn of_moves(moves: impl IntoIterator<Item = Move>, setup: &Setup) -> Self {
        Self { start: None, moves: moves.into_iter().map(|played| setup.named(played)).collect() }
    }

    /// `position` without its history.
    pub fn of_position(position: &dosa::Position) -> Self {
        Self { start: Some((Arrangement::of(position), position.to_move())), moves: Vec::new() }
    }

    /// Reads the printed form, for a match with this `setup`.
    pub fn parse(text: &str, setup: &Setup) -> Result<Self, game::Error> {
        let Some((start, moves)) = Setup::from_notation(text) else {
            return Ok(Self::of_moves(setup.parse_moves(text)?, setup));
        };
        let start = start?;
        let opening = Self::of_moves(start.parse_moves(moves)?, &start);
        let stones = start.arrangement().cloned();
        Ok(Self { start: stones.map(|stones| (stones, start.first_side().into())), ..opening })
    }

    /// The game after this opening. A move limit may end it early.
    pub fn play(&self, mut setup: Setup) -> Result<Game, game::Error> {
        if let Some((stones, first)) = &self.start {
            setup.variant = Setup::dosa_from(stones.clone(), *first).variant;
        }
        let mut game = Game::new(setup)?;
        for played in &self.moves {
            if game.play(played.value)?.is_some() {
                break;
            }
        }
        Ok(game)
    }
}

impl fmt::Display for Opening {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut words = Vec::new();
        if let Some((stones, first)) = &self.start {
            words.push(format!("{stones}/{first}"));
        }
        words.extend(self.moves.iter().map(Named::to_string));
        formatter.write_str(&words.join(" "))
    }
}
