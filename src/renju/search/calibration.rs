//! Turns a search's scores into those that long games bear out. docs/training.md has the method.
//!
//! A network learns from quick games, in which a lead is often given away and draws are rare.

use crate::engine::value;
use crate::renju::eval::weights::Calibration;
use crate::renju::{Rule, Size};

/// `score` for the side to move among so many `stones`, with `room` for so many more before the draw.
pub(crate) fn score(calibration: &Calibration, score: i32, stones: usize, room: usize) -> i32 {
    if (calibration.early_worth, calibration.late_worth) == (0, 0) || value::is_decided(score) {
        return score;
    }
    // A file may hold any numbers, and none may overflow or divide by zero.
    let score = i64::from(score);
    let percent = |points: i64, share: i16| points * i64::from(share) / 100;
    let early = percent(score - i64::from(calibration.movers_excess), calibration.early_worth);
    let late = percent(score, calibration.late_worth);
    // With a lower limit or a smaller board, it gets late sooner.
    let stones = stones.max(Rule::Renju.stone_limit(Size::STANDARD).saturating_sub(room));
    let first = i64::from(calibration.turning_first);
    let span = (i64::from(calibration.turning_last) - first).max(1);
    let blended = early + (late - early) * (stones as i64 - first).clamp(0, span) / span;
    let clear_lead = i64::from(calibration.clear_lead).max(0);
    let bonus = percent(score - score.clamp(-clear_lead, clear_lead), calibration.clear_bonus);
    (blended + bonus).clamp((-value::MAX_EVAL).into(), value::MAX_EVAL.into()) as i32
}

/// The log-odds of a draw as points, with `room` for so many more stones.
pub(super) fn drawishness(calibration: &Calibration, drawishness: i32, room: usize) -> i32 {
    // Self-play meets the limit only on crowded boards, so a network misjudges a low limit on an open one.
    // The floor follows level games with a limit of 20, 30 and 40 stones, of which 100%, 98% and 88% were drawn.
    const EVEN_ROOM: i32 = 48;
    const POINTS_PER_STONE: i32 = 30;
    let learned = drawishness + i32::from(calibration.draws_lack);
    let shortage = EVEN_ROOM - room as i32;
    if shortage > 0 { learned.max(shortage * POINTS_PER_STONE) } else { learned }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::renju::eval::old_formats::calibration_of_version_2;

    fn calibrated(raw: i32, rule: Rule, stones: usize, room: usize) -> i32 {
        score(&calibration_of_version_2()[rule as usize], raw, stones, room)
    }

    #[test]
    fn both_colours_agree_once_each_has_overrated_itself() {
        assert_eq!(calibrated(100 + 12, Rule::Renju, 4, 196), 130);
        assert_eq!(calibrated(-100 + 12, Rule::Renju, 5, 195), -130);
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

    #[test]
    fn any_rule_can_be_corrected_and_any_numbers_give_a_score() {
        let halving = Calibration { early_worth: 50, late_worth: 50, ..Calibration::default() };
        assert_eq!([halving, Calibration::default()].map(|row| score(&row, 100, 0, 225)), [50, 100]);
        for choice in 0..3_usize.pow(8) {
            let row: [i16; 8] =
                std::array::from_fn(|at| [i16::MIN, 0, i16::MAX][choice / 3_usize.pow(at as u32) % 3]);
            assert!(score(&bytemuck::cast(row), value::MAX_EVAL, 0, 100).abs() <= value::MAX_EVAL);
        }
    }
}
