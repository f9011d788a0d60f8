//! Gomocup's leagues, with the limits that it announced for 2024.

use crate::game::Setup;
use crate::renju::{Rule, Size};

/// The bytes that a brain may use.
pub(crate) const MEMORY: u64 = 350 << 20;
/// GomocupJudge lets a move be this many milliseconds late.
pub(crate) const TOLERANCE: u64 = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct League {
    pub name: &'static str,
    pub rule: Rule,
    /// Of the square board.
    pub side: usize,
    /// In milliseconds.
    pub turn_time: u64,
    pub game_time: u64,
}

pub(crate) static LEAGUES: [League; 6] = [
    League::slow("renju", Rule::Renju, 15),
    League::slow("freestyle15", Rule::Freestyle, 15),
    League::slow("freestyle20", Rule::Freestyle, 20),
    League::slow("standard", Rule::Exact, 15),
    League::slow("caro", Rule::CaroExact, 15),
    League { name: "fastgame", rule: Rule::Freestyle, side: 20, turn_time: 5000, game_time: 120_000 },
];

impl League {
    const fn slow(name: &'static str, rule: Rule, side: usize) -> Self {
        Self { name, rule, side, turn_time: 300_000, game_time: 1_000_000 }
    }

    pub fn board(self) -> (Rule, Size) {
        (self.rule, Size::square(self.side).expect("every league's board is supported"))
    }

    pub fn setup(self) -> Setup {
        let (rule, size) = self.board();
        Setup::renju(rule, size)
    }
}
