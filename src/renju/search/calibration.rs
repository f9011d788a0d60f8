//! Turns a search's scores into those that long games bear out. docs/training.md has the method.
//!
//! A network learns from quick games, in which attack is easier than defence and draws are rare.

use crate::engine::value;
use crate::renju::board::Board;
use crate::renju::{Color, Rule, Size};

/// The points by which black is overrated early in a renju game.
const BLACKS_EXCESS: i32 = 25;
/// The same for the side to move: the best of many noisy scores is too high.
const MOVERS_EXCESS: i32 = 15;
/// The percentage of a lead that holds late in a game.
const LATE_WORTH: i32 = 60;
/// A lead beyond this is seldom given away.
const CLEAR_LEAD: i32 = 150;
/// The percentage that is added to the part beyond it.
const CLEAR_BONUS: i32 = 60;
/// Between these numbers of stones, early turns into late.
const TURNING: [i32; 2] = [40, 80];
/// Added to the log-odds of a draw, as points.
const DRAWS_LACK: i32 = 200;

/// `score` for the side to move on `board`, with `room` for so many more stones before the draw.
pub(super) fn score(score: i32, board: &Board, room: usize) -> i32 {
    if board.rule() != Rule::Renju || value::is_decided(score) {
        return score;
    }
    let colours_excess = if board.to_move() == Color::Black { BLACKS_EXCESS } else { -BLACKS_EXCESS };
    let early = score - colours_excess - MOVERS_EXCESS;
    let late = score * LATE_WORTH / 100;
    let [first, last] = TURNING;
    // With a lower limit or a smaller board, it gets late sooner.
    let stones = board.stones().max(Rule::Renju.stone_limit(Size::STANDARD).saturating_sub(room));
    let blended = early + (late - early) * ((stones as i32).clamp(first, last) - first) / (last - first);
    let bonus = (score - score.clamp(-CLEAR_LEAD, CLEAR_LEAD)) * CLEAR_BONUS / 100;
    (blended + bonus).clamp(-value::MAX_EVAL, value::MAX_EVAL)
}

pub(super) fn drawishness(drawishness: i32) -> i32 {
    drawishness + DRAWS_LACK
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::Isa;
    use crate::renju::Position;

    fn calibrated(raw: i32, rule: Rule, stones: usize, room: usize) -> i32 {
        let mut position = Position::new(rule, Size::STANDARD);
        Size::STANDARD.points().take(stones).for_each(|point| position.place(point, None).unwrap());
        position.set_to_move(Color::BOTH[stones % 2]);
        score(raw, &Board::new(&position, Isa::PLAIN), room)
    }

    #[test]
    fn both_colours_agree_once_each_has_overrated_itself() {
        assert_eq!(calibrated(100 + MOVERS_EXCESS, Rule::Renju, 4, 196), 75);
        assert_eq!(calibrated(-100 + MOVERS_EXCESS, Rule::Renju, 5, 195), -75);
    }

    #[test]
    fn a_small_late_lead_shrinks_and_a_clear_one_holds() {
        let late = [-450, 0, 100, 450].map(|raw| calibrated(raw, Rule::Renju, 150, 50));
        assert_eq!(late, [-450, 0, 60, 450]);
        assert_eq!(calibrated(0, Rule::Renju, 4, 2), 0);
    }

    #[test]
    fn proofs_other_rules_and_the_range_of_scores_stay() {
        for raw in [value::win_at(9), value::MAX_EVAL, -value::MAX_EVAL] {
            assert_eq!(calibrated(raw, Rule::Renju, 4, 196), raw);
        }
        assert_eq!(calibrated(100, Rule::Freestyle, 4, 221), 100);
    }
}
