//! Turns a search's scores into those that long games bear out. docs/training.md has the method.
//!
//! A network learns from quick games, in which attack is easier than defence and draws are rare.

use crate::engine::value;
use crate::renju::board::Board;
use crate::renju::{Color, Rule, Size};

/// The points by which black is overrated early in a renju game.
const BLACKS_EXCESS: i32 = 35;
/// The percentage of a lead that holds late in one.
const LATE_WORTH: i32 = 70;
/// Between these numbers of stones, early turns into late.
const TURNING: [i32; 2] = [40, 80];
/// Added to the log-odds of a draw, as points.
const DRAWS_LACK: i32 = 200;

/// `score` for the side to move on `board`, with `room` for so many more stones before the draw.
pub(super) fn score(score: i32, board: &Board, room: usize) -> i32 {
    if board.rule() != Rule::Renju || value::is_decided(score) {
        return score;
    }
    let early = if board.to_move() == Color::Black { score - BLACKS_EXCESS } else { score + BLACKS_EXCESS };
    let late = score * LATE_WORTH / 100;
    let [first, last] = TURNING;
    // With a lower limit or a smaller board, it gets late sooner.
    let stones = board.stones().max(Rule::Renju.stone_limit(Size::STANDARD).saturating_sub(room));
    early + (late - early) * ((stones as i32).clamp(first, last) - first) / (last - first)
}

pub(super) fn drawishness(drawishness: i32) -> i32 {
    drawishness + DRAWS_LACK
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::Isa;
    use crate::renju::Position;

    #[test]
    fn both_colours_agree_and_proofs_and_late_draws_stay() {
        let board = |rule: Rule, stones: usize| {
            let mut position = Position::new(rule, Size::STANDARD);
            Size::STANDARD.points().take(stones).for_each(|point| position.place(point, None).unwrap());
            position.set_to_move(Color::BOTH[stones % 2]);
            Board::new(&position, Isa::PLAIN)
        };
        assert_eq!(
            [score(100, &board(Rule::Renju, 4), 196), score(-100, &board(Rule::Renju, 5), 195)],
            [65, -65]
        );
        assert_eq!([0, 100].map(|raw| score(raw, &board(Rule::Renju, 150), 50)), [0, 70]);
        assert_eq!(score(0, &board(Rule::Renju, 4), 2), 0);
        assert_eq!(score(value::win_at(9), &board(Rule::Renju, 4), 196), value::win_at(9));
        assert_eq!(score(100, &board(Rule::Freestyle, 4), 221), 100);
    }
}
