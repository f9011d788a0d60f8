//! What a proof sets out to show.

use anyhow::{Context, ensure};

use super::key::{Key, encode_position};
use crate::game::{self, Game, Move, MoveLimit, Setup};
use crate::renju::{Color, Position, Rule, Size};

#[derive(Clone, Debug)]
pub(crate) struct Claim {
    pub position: Position,
    pub winner: Color,
}

impl Claim {
    pub fn new(position: Position, winner: Color) -> anyhow::Result<Self> {
        ensure!(
            !position.rule().is_caro(),
            "proofs are for renju, freestyle and exact five, and not for caro"
        );
        ensure!(position.five().is_none(), "the game is over: there is a five on the board");
        Ok(Self { position, winner })
    }

    /// Whether `other` claims the same, in any mirror image.
    pub fn is_like(&self, other: &Self) -> bool {
        let facts = |claim: &Self| {
            (claim.position.rule(), claim.position.size(), claim.winner, Key::of(&claim.position).bytes)
        };
        facts(self) == facts(other)
    }

    /// Its position, with the stones as moves in turn if they can be, since a .lib has no others.
    pub fn game(&self) -> Game {
        let position = &self.position;
        let of = |color: Color| {
            position.stones().iter().filter(move |&&point| position.stone(point) == Some(color))
        };
        let mut white = of(Color::White);
        let in_turn = of(Color::Black).flat_map(|black| [Some(black), white.next()]).flatten();
        let moves: Vec<Move> = in_turn.map(|&point| point.into()).collect();
        let played = Game::new(Setup::renju(position.rule(), position.size()))
            .ok()
            .and_then(|empty| empty.after(&moves));
        let is_same = |game: &Game| game.renju().is_some_and(|played| Key::of(played) == Key::of(position));
        played.filter(is_same).unwrap_or_else(|| {
            Game::from_position(game::Position::Renju(position.clone()), MoveLimit::Unstated)
        })
    }

    /// The position that a `key` describes, on this claim's board.
    pub fn position_of(&self, key: &[u8]) -> Option<Position> {
        Key::position(key, self.position.rule(), self.position.size())
    }

    pub(super) fn encode(&self) -> Vec<u8> {
        let size = self.position.size();
        let start = [self.position.rule().code(), size.width() as u8, size.height() as u8, self.winner as u8];
        [&start[..], &encode_position(&self.position)].concat()
    }

    pub(super) fn decode(bytes: &[u8]) -> anyhow::Result<Self> {
        let read = || {
            let (&[rule, width, height, winner], stones) = bytes.split_first_chunk()?;
            let size = Size::new(width.into(), height.into()).ok()?;
            Key::position(stones, Rule::from_code(rule)?, size).zip(Color::BOTH.get(usize::from(winner)))
        };
        let (position, &winner) = read().context("its claim is no position")?;
        Self::new(position, winner)
    }
}
