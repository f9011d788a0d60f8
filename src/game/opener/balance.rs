//! The one or two moves that bring a position nearest to a given score.

use fxhash::FxHashSet;
use rand::seq::SliceRandom;

use super::Thinker;
use crate::engine::Score;
use crate::game::{Choices, Game, Move};

const LEAST_NODES: u64 = 600;
/// Scores drift as the searches deepen, so the last round needs several to choose from.
const FINALISTS: usize = 6;
/// How far from the stones each move of a pair may lie.
const PAIR_REACH: u32 = 3;

/// Moves that lead near to a wanted score.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Balanced {
    /// One move, or a move and its answer.
    pub moves: Vec<Move>,
    /// After them, for the side that made the first.
    pub score: Score,
}

impl Thinker<'_> {
    /// The `keep` best ways, with `count` moves whose first is among `choices`. Mirror images count once.
    pub fn balance(
        &mut self,
        game: &Game,
        choices: &Choices,
        (count, keep): (usize, usize),
        target: Score,
        share: f64,
    ) -> Vec<Balanced> {
        let Some(position) = game.renju() else { return Vec::new() };
        let near = |reach: u32| game.points_near(reach).into_iter().map(Move::Place);
        let firsts = near(if count == 1 { u32::MAX } else { PAIR_REACH }).filter(|&turn| choices.allow(turn));
        let mut candidates: Vec<Vec<Move>> = firsts.map(|turn| vec![turn]).collect();
        if count > 1 {
            let seconds: Vec<Move> = near(PAIR_REACH).collect();
            let pairs = |first: Vec<Move>| seconds.iter().map(move |&second| vec![first[0], second]);
            candidates = candidates.into_iter().flat_map(pairs).filter(|pair| pair[0] != pair[1]).collect();
            candidates.shuffle(&mut self.random(game));
        }
        if position.symmetries().len() > 1 {
            let mut seen = FxHashSet::default();
            let identity = |moves: &[Move]| Some(game.after(moves)?.renju()?.identity());
            candidates.retain(|moves| seen.insert(identity(moves)));
        }
        let found =
            self.sift(candidates, (keep.max(FINALISTS), LEAST_NODES), share, |thinker, moves, share| {
                let score = thinker.search(&game.after(moves)?, &Choices::ALL, 1, share).score()?;
                let score = if count == 1 { -score } else { score };
                Some((score, ((score.win_chance() - target.win_chance()).abs() * 1e6) as i32))
            });
        found.into_iter().take(keep).map(|(moves, score)| Balanced { moves, score }).collect()
    }
}

impl Game {
    /// The game after `moves`, if they can be made and it goes on.
    pub(crate) fn after(&self, moves: &[Move]) -> Option<Self> {
        let mut game = self.clone();
        moves.iter().all(|&turn| game.play(turn) == Ok(None)).then_some(game)
    }
}
