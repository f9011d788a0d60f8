//! Short walks that follow the policy with no search. Their positions are like those in a search's tree,
//! and cheap enough to keep a teacher busy.

use rand::Rng;

use super::data::Playout;
use super::sample_records::{Lesson, write};
use super::side_lines::{is_undecided, likely_move};
use crate::engine::{Isa, Random, Score, value};
use crate::renju::Color;
use crate::renju::board::Board;
use crate::renju::eval::{Evaluator, Network};
use crate::renju::solve::has_plain_vcf;
use crate::renju::tactics::Verdict;

const WALK_PLIES: usize = 10;
/// A search goes no further from a position whose value lies beyond this.
const HOPELESS: i32 = 700;
/// A walk keeps one in so many of the positions that fours win, which teach only the policy.
const WINS_KEPT: u32 = 4;

/// The records of about `count` walks, which leave `game` at its undecided turns.
pub(crate) fn walked(game: &Playout, count: u32, network: &Network, random: &mut Random) -> Vec<u8> {
    let mut board = game.first_board(random.random(), Isa::detect());
    let mut evaluator = Evaluator::new(network, &board, game.rule.stone_limit(game.size));
    let forks: Vec<usize> = (0..game.turns.len()).filter(|&at| is_undecided(&game.turns[at])).collect();
    let mut walks = vec![0; game.turns.len()];
    for _ in 0..count {
        // A game with few such turns gets fewer walks, which would otherwise repeat each other.
        if let Some(&at) = forks.get(random.random_range(0..forks.len().max(WALK_PLIES))) {
            walks[at] += 1;
        }
    }
    let mut records = Vec::new();
    for (turn, walks) in game.turns.iter().zip(walks) {
        for _ in 0..walks {
            walk(&mut records, &mut board, &mut evaluator, random);
        }
        board.play(turn.played);
    }
    records
}

/// Follows the policy as a search's tree does: one side tries its likely moves, and the other its best.
fn walk(records: &mut Vec<u8>, board: &mut Board, evaluator: &mut Evaluator, random: &mut Random) {
    let (start, stone_limit) = (board.ply(), board.rule().stone_limit(board.size()));
    let explorer = Color::BOTH[random.random_range(0..2)];
    while board.ply() < start + WALK_PLIES && board.stones() < stone_limit {
        let point = match board.verdict() {
            Verdict::Win { .. } | Verdict::Loss { .. } => break,
            Verdict::Forced(block) => block,
            Verdict::Open => {
                if board.ply() > start && !write_unsearched(records, board, evaluator, random) {
                    break;
                }
                let temperature = if board.to_move() == explorer { 2.0 } else { 0.75 };
                let Some(point) = likely_move(board, evaluator, None, temperature, random) else { break };
                point
            }
        };
        board.play(point);
    }
    while board.ply() > start {
        board.undo();
    }
    evaluator.retreat(board);
}

/// Writes `board` with the network's value as its score, and tells whether a search would go on.
fn write_unsearched(
    records: &mut Vec<u8>,
    board: &mut Board,
    evaluator: &mut Evaluator,
    random: &mut Random,
) -> bool {
    let is_won = has_plain_vcf(board);
    let score = if is_won { value::PROVEN } else { evaluator.value(board) };
    if !is_won || random.random_ratio(1, WINS_KEPT) {
        let target = (!is_won).then(|| Score(score).win_chance());
        let lesson = Lesson {
            best: None,
            answer: None,
            score: score as i16,
            target,
            result_weight: 0.0,
            drawn: false,
            astray: true,
        };
        write(records, board, evaluator, &lesson);
    }
    score.abs() < HOPELESS
}
