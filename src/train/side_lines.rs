//! Short lines that leave earlier games by a second-rate move.
//!
//! A game shows the network what follows good moves, but most positions in a search follow bad ones.

use std::path::Path;

use anyhow::ensure;
use rand::Rng;
use rand::seq::IndexedRandom;

use super::data::{self, Playout, Turn};
use super::sampling::{SIDE_LINE_PLIES, limits};
use crate::engine::{Isa, Random, value};
use crate::renju::board::Board;
use crate::renju::eval::{BIT, Evaluator, Network};
use crate::renju::tactics::Verdict;
use crate::renju::{Engine, Point, Position, Rule, Size};

/// In percent: how often a line strays again.
const STRAYS: u32 = 35;
/// A stray move is one of so many that the policy likes best.
const CHOICES: usize = 10;
/// Beyond this score, every move leads to the same result.
const OPEN_SCORE: i16 = 500;
/// A stored opening holds at most 255 stones, and a renju game ends at 200.
const MAX_STONES: usize = 190;
/// Long level games would otherwise crowd out the rest.
const PLACES_PER_GAME: usize = 30;
/// Games beyond so many are not looked at.
const MOST_GAMES: usize = 100_000;
const TABLE_BYTES: usize = 128 << 10;

pub(super) fn is_undecided(turn: &Turn) -> bool {
    (-OPEN_SCORE..OPEN_SCORE).contains(&turn.score)
}

/// A game, and the turns at which a side line may leave it.
#[derive(Hash)]
struct Stem {
    game: Playout,
    forks: Vec<u8>,
}

impl Stem {
    fn of(game: Playout) -> Option<Self> {
        let mut board = game.first_board(false, Isa::detect());
        let mut forks = Vec::new();
        for turn in game.turns.iter().take(MAX_STONES.saturating_sub(game.opening.len())) {
            if is_undecided(turn) && board.verdict() == Verdict::Open {
                forks.push(board.ply() as u8);
            }
            board.play(turn.played);
        }
        (!forks.is_empty()).then_some(Self { game, forks })
    }
}

/// The games that side lines start from. There is at least one.
#[derive(Hash)]
pub(crate) struct Stems(Vec<Stem>);

impl Stems {
    /// The games in the file at `path`, on `board` if one is given.
    pub fn read(path: &Path, board: Option<(Rule, Size)>) -> anyhow::Result<Self> {
        let mut stems = Vec::new();
        data::read(path, |game, _| {
            if stems.len() < MOST_GAMES && board.is_none_or(|board| board == (game.rule, game.size)) {
                stems.extend(Stem::of(game));
            }
        })?;
        let (name, kind) = (path.display(), data::on_board(board));
        ensure!(!stems.is_empty(), "{name} holds no undecided position{kind} to branch from");
        Ok(Self(stems))
    }

    /// A game, and the turn at which to leave it.
    fn fork(&self, random: &mut Random) -> (&Playout, usize) {
        loop {
            let Stem { game, forks } = &self.0[random.random_range(0..self.0.len())];
            if let Some(&turn) = forks.get(random.random_range(0..forks.len().max(PLACES_PER_GAME))) {
                return (game, turn.into());
            }
        }
    }

    /// Side line `number`. Its opening ends with the move that leaves the game.
    pub(super) fn side_line(
        &self,
        engine: &mut Engine,
        nodes: u64,
        number: u32,
        random: &mut Random,
    ) -> Playout {
        engine.set_table_bytes(TABLE_BYTES);
        engine.clear();
        let (network, (game, fork)) = (engine.network().clone(), self.fork(random));
        let (rule, size, mut opening) = (game.rule, game.size, game.opening.clone());
        opening.extend(game.turns[..fork].iter().map(|turn| turn.played));
        let mut line =
            Playout { number, rule, size, finish: data::Finish::Scored, opening, turns: Vec::new() };
        let Ok(mut position) = Position::from_moves(rule, size, &line.opening) else { return line };
        let best = game.turns[fork].best;
        let mut played = stray(&position, best, &network, random).unwrap_or(best);
        while position.play(played).is_ok_and(|outcome| outcome.is_none()) {
            if line.turns.is_empty() {
                line.opening.push(played);
            }
            let report = engine.search(&position, limits(nodes));
            let (Some(best), Some(score)) = (report.best_move(), report.score()) else { break };
            let strays = random.random_ratio(STRAYS, 100);
            played = strays.then(|| stray(&position, best, &network, random)).flatten().unwrap_or(best);
            line.turns.push(Turn { played, best, score: score.points() as i16 });
            if line.turns.len() == SIDE_LINE_PLIES
                || value::is_decided(score.points())
                || position.stones().len() + 1 >= rule.stone_limit(size)
            {
                break;
            }
        }
        line
    }
}

/// A legal move other than `best` that a search would try, if there is a choice.
fn stray(position: &Position, best: Point, network: &Network, random: &mut Random) -> Option<Point> {
    let board = Board::new(position, Isa::detect());
    if board.verdict() != Verdict::Open {
        return None;
    }
    let mut evaluator = Evaluator::new(network, &board, board.rule().stone_limit(board.size()));
    likely_move(&board, &mut evaluator, Some(best), 2.0, random)
}

/// One of the legal moves that the policy likes best. A higher `temperature` evens out their odds.
pub(super) fn likely_move(
    board: &Board,
    evaluator: &mut Evaluator,
    except: Option<Point>,
    temperature: f64,
    random: &mut Random,
) -> Option<Point> {
    let menace = board.menace();
    let is_allowed = |&point: &Point| Some(point) != except && !board.is_foul(point, board.to_move());
    let mut rated = evaluator.rated(board, menace, board.replies(menace).iter().filter(is_allowed));
    rated.sort_by_key(|&(_, score)| -score);
    rated.truncate(CHOICES);
    let top = rated.first()?.1;
    let odds = |&(_, score): &(Point, i32)| (f64::from(score - top) / (temperature * f64::from(BIT))).exp2();
    rated.choose_weighted(random, odds).ok().map(|&(point, _)| point)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::random;

    #[test]
    fn a_side_line_leaves_its_game_at_an_undecided_turn_by_another_move() {
        let (rule, size) = (Rule::Renju, Size::STANDARD);
        let moves = size.parse_points("h8 h9 i10 g7 g9 i7").unwrap();
        let turn = |(&best, score): (&Point, i16)| Turn { played: best, best, score };
        let turns = moves[2..].iter().zip([0, 900, 100, -29_000]).map(turn).collect();
        let game = Playout {
            number: 0,
            rule,
            size,
            finish: data::Finish::Scored,
            opening: moves[..2].to_vec(),
            turns,
        };
        let (stems, mut engine) = (Stems(vec![Stem::of(game).unwrap()]), Engine::new());
        let (mut forks, mut strays) = (std::collections::BTreeSet::new(), 0);
        for number in 0..30 {
            let line = stems.side_line(&mut engine, 100, number, &mut random(1, number.into()));
            let (leaving, shared) = line.opening.split_last().unwrap();
            assert!(moves.starts_with(shared) && *leaving != moves[shared.len()]);
            assert!((1..=SIDE_LINE_PLIES).contains(&line.turns.len()));
            forks.insert(shared.len());
            strays += line.turns.iter().filter(|turn| turn.played != turn.best).count();
        }
        assert!(forks.into_iter().eq([2, 4]));
        assert!((30..90).contains(&strays), "{strays}");
    }
}
