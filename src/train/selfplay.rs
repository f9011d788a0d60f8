//! Plays one training game.

use rand::Rng;
use rand::seq::{IndexedRandom, IteratorRandom};

use super::data::{Playout, Turn};
use crate::engine::{Isa, Limits, Random, random};
use crate::renju::board::Board;
use crate::renju::opening::Balance;
use crate::renju::{Engine, Point, Position, Rule, Size};

/// The boards played on unless one is chosen, each with its share of the games.
const MIX: [(Rule, usize, u32); 7] = [
    (Rule::Renju, 15, 76),
    (Rule::Renju, 19, 1),
    (Rule::Freestyle, 15, 7),
    (Rule::Freestyle, 20, 6),
    (Rule::Exact, 15, 7),
    (Rule::CaroExact, 15, 2),
    (Rule::Caro, 11, 1),
];
/// Random moves in a hundred, chosen anew for each game. They show what punishes a mistake.
const BLUNDER_RATES: [u32; 4] = [0, 1, 3, 6];
/// Most games that stay this level for this long are cut short; the rest teach what draws look like.
const LEVEL_SCORE: i32 = 50;
const LEVEL_PLIES: usize = 24;
/// The search needs no evaluation to see a result this near.
const PLAIN_WIN: u32 = 5;
const TABLE_BYTES: usize = 2 << 20;

pub(crate) struct Settings {
    pub seed: u64,
    /// About how many nodes a move gets.
    pub nodes: u64,
    pub board: Option<(Rule, Size)>,
}

impl Settings {
    /// Game `number`, which depends on nothing but these settings and the engine's network.
    pub fn play(&self, engine: &mut Engine, number: u32) -> Playout {
        let random = &mut random(self.seed, number.into());
        let (rule, size) = self.board.unwrap_or_else(|| mixed_board(random));
        engine.set_table_bytes(TABLE_BYTES);
        engine.clear();
        let balance = Balance { nodes: self.nodes / 2, margin: random.random_range(40..250), attempts: 30 };
        let (mut position, _) =
            balance.extend(engine, &Position::new(rule, size), random.random_range(2..=9), random, || true);
        let mut game = Playout {
            number,
            rule,
            size,
            drawn: false,
            opening: position.stones().to_vec(),
            turns: Vec::new(),
        };

        let limits = Limits {
            target_nodes: Some(self.nodes * 3 / 4),
            playing: true,
            ..Limits::default().nodes(3 * self.nodes)
        };
        let (blunders, to_the_end) =
            (BLUNDER_RATES[random.random_range(0..BLUNDER_RATES.len())], random.random_ratio(1, 3));
        let mut level_plies = 0;
        while position.stones().len() < rule.stone_limit(size) {
            let report = engine.search(&position, limits);
            let (Some(best), Some(score)) = (report.best_move(), report.score()) else { break };
            let played = random
                .random_ratio(blunders, 100)
                .then(|| blunder(&position, random))
                .flatten()
                .unwrap_or(best);
            game.turns.push(Turn { played, best, score: score.points() as i16 });
            level_plies = if score.points().abs() <= LEVEL_SCORE { level_plies + 1 } else { 0 };
            if score.win_in().or(score.loss_in()).is_some_and(|plies| plies <= PLAIN_WIN)
                || (level_plies >= LEVEL_PLIES && !to_the_end)
                || position
                    .play(played)
                    .is_ok_and(|outcome| outcome.is_some_and(|end| end.winner().is_some()))
            {
                return game;
            }
        }
        Playout { drawn: true, ..game }
    }
}

fn mixed_board(random: &mut Random) -> (Rule, Size) {
    let (rule, side, _) = *MIX.choose_weighted(random, |board| board.2).unwrap_or(&MIX[0]);
    (rule, Size::square(side).unwrap_or(Size::STANDARD))
}

/// A move that a search might try: legal, near the play, and an answer to any plain threat.
fn blunder(position: &Position, random: &mut Random) -> Option<Point> {
    let board = Board::new(position, Isa::PLAIN);
    let near = |point: &Point| {
        board
            .recent()
            .into_iter()
            .flatten()
            .any(|recent| recent.x().abs_diff(point.x()).max(recent.y().abs_diff(point.y())) <= 3)
    };
    board.replies(board.menace()).iter().filter(near).filter(|&point| position.is_legal(point)).choose(random)
}
