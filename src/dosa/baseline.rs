//! Simple players to measure the engine against.

use rand::seq::IndexedRandom;

use super::board::Step;
use super::race::Race;
use super::{Move, Position};
use crate::engine::Random;

/// A racer takes a line with an enemy stone on it only if every line has one.
const SPOILED: u8 = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Baseline {
    /// Any legal move.
    Random,
    /// The move that most shortens its own best line. First it blocks, and keeps blocked, any line
    /// that its opponent could finish within `vigilance` moves.
    Racer { vigilance: u8 },
}

impl Baseline {
    pub const NAMES: [(&str, Self); 4] = [
        ("random", Self::Random),
        ("racer", Self::Racer { vigilance: 0 }),
        ("blocker", Self::Racer { vigilance: 1 }),
        ("guard", Self::Racer { vigilance: 2 }),
    ];

    /// One of the moves that this player likes best.
    pub fn choose(self, position: &Position, random: &mut Random) -> Option<Move> {
        let Self::Racer { vigilance } = self else { return position.legal_moves().choose(random).copied() };
        let (us, mut race) = (position.to_move(), Race::exact(position.size()));
        let mut rank = |step: Step| {
            let mut board = position.board.clone();
            board.play(step);
            let [own, other] = [us, !us].map(|color| {
                race.best(&board, color, &board.army(!color).counts.map(|enemies| enemies.min(1) * SPOILED))
                    .effort
            });
            (own > 0, (vigilance + 1).saturating_sub(other), own)
        };
        let ranked: Vec<_> = position.board.steps().into_iter().map(|step| (rank(step), step)).collect();
        let best = ranked.iter().map(|&(rank, _)| rank).min()?;
        let equals: Vec<Step> =
            ranked.into_iter().filter(|&(rank, _)| rank == best).map(|(_, step)| step).collect();
        equals.choose(random).map(|&step| position.board.describe(step))
    }
}
