//! Plays one training game.

use rand::Rng;
use rand::seq::{IndexedRandom, IteratorRandom};

use super::data::{Finish, Playout, Turn};
use super::misjudged::Misjudged;
use super::sampling::{LEVEL_PLIES, LEVEL_SCORE, PLAYED_OUT, limits};
use super::side_lines::Stems;
use crate::engine::{Isa, Random, random};
use crate::renju::board::Board;
use crate::renju::opening::Balance;
use crate::renju::{Engine, Point, Position, Rule, Size};

/// The boards played on unless one is chosen, each with its share of the games.
const MIX: [(Rule, usize, u32); 7] = [
    (Rule::Renju, 15, 44),
    (Rule::Renju, 19, 1),
    (Rule::Freestyle, 15, 11),
    (Rule::Freestyle, 20, 14),
    (Rule::Exact, 15, 12),
    (Rule::CaroExact, 15, 17),
    (Rule::Caro, 11, 1),
];
/// One game in so many starts as people start theirs, and one in so many near a misjudged position.
const CENTRAL: u32 = 8;
const REVISITED: u32 = 4;
/// Random moves in a hundred, chosen anew for each game. They show what punishes a mistake.
const BLUNDER_RATES: [u32; 4] = [0, 1, 3, 6];
/// The search needs no evaluation to see a result this near.
const PLAIN_WIN: u32 = 5;
const TABLE_BYTES: usize = 2 << 20;

pub(crate) struct Settings {
    pub seed: u64,
    /// About how many nodes a move gets.
    pub nodes: u64,
    pub board: Option<(Rule, Size)>,
    /// Every game is cut short at so many stones.
    pub stones: Option<usize>,
    /// A few moves are random.
    pub blunders: bool,
    pub misjudged: Vec<Misjudged>,
    /// With these, every game is a side line.
    pub stems: Option<Stems>,
}

impl Settings {
    /// Game `number`, which depends on nothing but these settings and the engine's network.
    pub fn play(&self, engine: &mut Engine, number: u32) -> Playout {
        let random = &mut random(self.seed, number.into());
        engine.params.calibrates = false;
        if let Some(stems) = &self.stems {
            return stems.side_line(engine, self.nodes, number, random);
        }
        engine.set_table_bytes(TABLE_BYTES);
        engine.clear();
        let mut position = self.opening(engine, random);
        let (rule, size) = (position.rule(), position.size());
        let mut game = Playout {
            number,
            rule,
            size,
            finish: if self.stones.is_some() { Finish::Truncated } else { Finish::Scored },
            opening: position.stones().to_vec(),
            turns: Vec::new(),
        };

        let blunders = BLUNDER_RATES[random.random_range(0..BLUNDER_RATES.len())] * u32::from(self.blunders);
        let to_the_end = random.random_ratio(1, PLAYED_OUT);
        let mut level_plies = 0;
        while position.stones().len() < rule.stone_limit(size) {
            let report = engine.search(&position, limits(self.nodes));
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
                || self.stones.is_some_and(|stones| position.stones().len() + 1 >= stones)
                || position
                    .play(played)
                    .is_ok_and(|outcome| outcome.is_some_and(|end| end.winner().is_some()))
            {
                return game;
            }
        }
        // If only the draws of such a run had a result, it would teach that every game is drawn.
        if self.stones.is_some() { game } else { Playout { finish: Finish::Drawn, ..game } }
    }

    fn opening(&self, engine: &mut Engine, random: &mut Random) -> Position {
        let (rule, size) = self.board.unwrap_or_else(|| mixed_board(random));
        let balance = Balance { nodes: self.nodes / 2, margin: random.random_range(40..250), attempts: 30 };
        let revisited = self.misjudged.choose(random).filter(|_| random.random_ratio(1, REVISITED));
        if let Some(start) = revisited.and_then(Misjudged::position) {
            // Two more stones keep its shapes, and make it a new game that either side may win.
            return Balance { attempts: 8, ..balance }.extend(engine, &start, 2, random, || true).0;
        }
        if random.random_ratio(1, CENTRAL) {
            return central_opening(rule, size, random);
        }
        balance.extend(engine, &Position::new(rule, size), random.random_range(2..=9), random, || true).0
    }
}

/// Each stone lies in a wider square around the centre, as under renju's opening rules. Many are lopsided.
fn central_opening(rule: Rule, size: Size, random: &mut Random) -> Position {
    let (mut position, centre) = (Position::new(rule, size), size.center());
    for radius in [0, 1, 2, 2, 3].into_iter().take(*[3, 4, 4, 4, 5, 5, 5, 5].choose(random).unwrap_or(&5)) {
        let free = |&point: &Point| distance(point, centre) <= radius && position.is_legal(point);
        if let Some(point) = size.points().filter(free).choose(random) {
            let _ = position.play(point);
        }
    }
    position
}

fn distance(one: Point, other: Point) -> usize {
    one.x().abs_diff(other.x()).max(one.y().abs_diff(other.y()))
}

fn mixed_board(random: &mut Random) -> (Rule, Size) {
    let (rule, side, _) = *MIX.choose_weighted(random, |board| board.2).unwrap_or(&MIX[0]);
    (rule, Size::square(side).unwrap_or(Size::STANDARD))
}

/// A move that a search might try: legal, near the play, and an answer to any plain threat.
fn blunder(position: &Position, random: &mut Random) -> Option<Point> {
    let board = Board::new(position, Isa::PLAIN);
    let near =
        |point: &Point| board.recent().into_iter().flatten().any(|recent| distance(recent, *point) <= 3);
    board.replies(board.menace()).iter().filter(near).filter(|&point| position.is_legal(point)).choose(random)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn central_openings_include_all_26() {
        let first_three = |number: u64| {
            let opening = central_opening(Rule::Renju, Size::STANDARD, &mut random(1, number));
            Position::from_moves(Rule::Renju, Size::STANDARD, &opening.stones()[..3]).unwrap().identity()
        };
        assert_eq!((0..1000).map(first_three).collect::<fxhash::FxHashSet<_>>().len(), 26);
    }

    #[test]
    fn a_limit_of_stones_cuts_every_game_short() {
        let settings = Settings {
            seed: 1,
            nodes: 50,
            board: None,
            stones: Some(14),
            blunders: true,
            misjudged: Vec::new(),
            stems: None,
        };
        let games = (0..8).map(|number| settings.play(&mut Engine::new(), number));
        let ends: Vec<_> = games.map(|game| (game.opening.len() + game.turns.len(), game.finish)).collect();
        assert!(ends.iter().all(|&(stones, finish)| stones <= 14 && finish == Finish::Truncated), "{ends:?}");
        assert!(ends.contains(&(14, Finish::Truncated)));

        let board = Some((Rule::Freestyle, Size::square(6).unwrap()));
        let beyond = Settings { board, stones: Some(37), ..settings };
        assert!((0..8).all(|number| beyond.play(&mut Engine::new(), number).finish == Finish::Truncated));
    }
}
