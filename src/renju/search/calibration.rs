//! Turns a search's scores into those that long games bear out. docs/training.md has the method.
//!
//! A network learns from quick games, in which a lead is often given away and draws are rare.

use crate::engine::value;
use crate::renju::board::Board;
use crate::renju::{Rule, Size};

/// The percentages of a lead that count early in a renju game and late in one.
const EARLY_WORTH: i32 = 130;
const LATE_WORTH: i32 = 30;
/// The points by which the side to move is overrated early: the best of many noisy scores is too high.
const MOVERS_EXCESS: i32 = 12;
/// A lead beyond this is seldom given away.
const CLEAR_LEAD: i32 = 150;
/// The percentage that is added to the part beyond it.
const CLEAR_BONUS: i32 = 70;
/// Between these numbers of stones, early turns into late.
const TURNING: [i32; 2] = [20, 60];
/// Added to the log-odds of a draw, as points.
const DRAWS_LACK: i32 = 200;

/// `score` for the side to move on `board`, with `room` for so many more stones before the draw.
pub(super) fn score(score: i32, board: &Board, room: usize) -> i32 {
    if board.rule() != Rule::Renju || value::is_decided(score) {
        return score;
    }
    let early = (score - MOVERS_EXCESS) * EARLY_WORTH / 100;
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
    use crate::renju::{Color, Position};

    fn calibrated(raw: i32, rule: Rule, stones: usize, room: usize) -> i32 {
        let mut position = Position::new(rule, Size::STANDARD);
        Size::STANDARD.points().take(stones).for_each(|point| position.place(point, None).unwrap());
        position.set_to_move(Color::BOTH[stones % 2]);
        score(raw, &Board::new(&position, Isa::PLAIN), room)
    }

    #[test]
    fn both_colours_agree_once_each_has_overrated_itself() {
        assert_eq!(calibrated(100 + MOVERS_EXCESS, Rule::Renju, 4, 196), 130);
        assert_eq!(calibrated(-100 + MOVERS_EXCESS, Rule::Renju, 5, 195), -130);
    }

    #[test]
    fn a_small_late_lead_shrinks_and_a_clear_one_holds() {
        let late = [-450, 0, 100, 450].map(|raw| calibrated(raw, Rule::Renju, 150, 50));
        assert_eq!(late, [-345, 0, 30, 345]);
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
