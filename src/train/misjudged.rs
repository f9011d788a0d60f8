//! Finds the positions of earlier games about which a network is most wrong.

use std::path::Path;

use anyhow::ensure;

use super::data::{self, Playout};
use super::targets::is_won_by_fours;
use crate::engine::{Isa, Score};
use crate::renju::eval::{Evaluator, Network};
use crate::renju::tactics::Verdict;
use crate::renju::{Point, Position, Rule, Size};

/// A value that is this far from the search's win chance is wrong.
const WRONG: f32 = 0.4;
/// Games beyond those that give this many positions are not looked at.
const MOST: usize = 100_000;
/// Later positions are too crowded to vary.
const MAX_STONES: usize = 100;

/// The moves that lead to a misjudged position.
#[derive(Hash)]
pub(crate) struct Misjudged {
    rule: Rule,
    size: Size,
    moves: Vec<Point>,
}

impl Misjudged {
    /// At most one from each game in the file at `path`, on `board` if one is given.
    pub fn read(path: &Path, board: Option<(Rule, Size)>, network: &Network) -> anyhow::Result<Vec<Self>> {
        let mut found = Vec::new();
        data::read(path, |game, _| {
            if found.len() < MOST && board.is_none_or(|board| board == (game.rule, game.size)) {
                found.extend(Self::worst_of(&game, network));
            }
        })?;
        let (name, kind) = (path.display(), data::on_board(board));
        ensure!(!found.is_empty(), "{name} holds no misjudged position{kind} to play on from");
        Ok(found)
    }

    fn worst_of(game: &Playout, network: &Network) -> Option<Self> {
        let (rule, size) = (game.rule, game.size);
        let mut board = game.first_board(false, Isa::detect());
        let mut evaluator = Evaluator::new(network, &board, rule.stone_limit(size));
        let (mut worst, mut worst_ply) = (WRONG, None);
        for turn in game.turns.iter().take(MAX_STONES.saturating_sub(game.opening.len())) {
            let error = Score(evaluator.value(&board)).win_chance() - Score(turn.score.into()).win_chance();
            if error.abs() > worst && board.verdict() == Verdict::Open && !is_won_by_fours(&mut board, turn) {
                (worst, worst_ply) = (error.abs(), Some(board.ply()));
            }
            board.play(turn.played);
        }
        let played = game.turns[..worst_ply?].iter().map(|turn| turn.played);
        Some(Self { rule, size, moves: game.opening.iter().copied().chain(played).collect() })
    }

    pub(super) fn position(&self) -> Option<Position> {
        Position::from_moves(self.rule, self.size, &self.moves).ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::renju::board::Board;
    use crate::train::data::Turn;

    #[test]
    fn the_position_whose_score_is_furthest_from_its_value_is_kept() {
        let (rule, size, network) = (Rule::Freestyle, Size::STANDARD, Network::embedded());
        let moves = size.parse_points("h8 h9 i9 g7 g9").unwrap();
        let value = |stones: usize| {
            let board = Board::new(&Position::from_moves(rule, size, &moves[..stones]).unwrap(), Isa::PLAIN);
            Evaluator::new(&network, &board, size.area()).value(&board)
        };
        let turn = |at: usize| Turn { played: moves[at], best: moves[at], score: value(at) as i16 };
        let (opening, turns) = (moves[..2].to_vec(), (2..5).map(turn).collect());
        let mut game = Playout { number: 0, rule, size, finish: data::Finish::Scored, opening, turns };
        assert!(Misjudged::worst_of(&game, &network).is_none());
        game.turns[1].score = if value(3) > 0 { -3000 } else { 3000 };
        assert_eq!(Misjudged::worst_of(&game, &network).unwrap().moves, moves[..3]);
    }
}
