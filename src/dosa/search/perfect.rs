//! Chooses a move on a solved board.

use crate::dosa::board::Step;
use crate::dosa::small::pack_position;
use crate::dosa::solved::Solved;
use crate::dosa::{Move, Outcome, Position};
use crate::engine::{Control, Line, Report, Score, value};

/// The score of a drawing move to which every answer but one loses.
const BEST_TRAP: usize = 60;

/// Rates each of `steps`: the quickest win, else the draw that sets most traps, else the longest loss.
pub(super) fn report(
    solved: &Solved,
    position: &Position,
    steps: &[Step],
    mut control: Control<'_, Move>,
) -> Report<Move> {
    let rate = |&step: &Step| {
        let (turn, mut next) = (position.board.describe(step), position.clone());
        let score = match next.play(turn) {
            Ok(Some(Outcome::Line(_))) => value::win_at(1),
            Ok(None) => -after_move(solved, &next),
            _ => 0,
        };
        control.tick();
        Line { score: Score(score), moves: vec![turn] }
    };
    let mut lines: Vec<Line<Move>> = steps.iter().map(rate).collect();
    lines.sort_by_key(|line| -line.score);
    lines.truncate(control.limits().extra_lines + 1);
    let report = control.report(1, lines);
    control.finish_depth(&report, steps.len());
    report
}

/// The score for the side to move in `position`, one ply from the root.
fn after_move(solved: &Solved, position: &Position) -> i32 {
    let fits = |&plies: &usize| position.plies_left().is_none_or(|left| plies <= left);
    let (mut answers, mut losing, mut best, mut repeats) = (0, 0, -value::INFINITE, false);
    for turn in position.legal_moves() {
        let mut next = position.clone();
        let outcome = next.play(turn).unwrap_or_default();
        let packed = pack_position(&next);
        let score = match solved.loss(packed).map(|plies| plies + 1).filter(fits) {
            _ if outcome == Some(Outcome::Repetition) => 0,
            Some(plies) => value::win_at(plies + 1),
            None => solved
                .win(packed)
                .map(|plies| plies + 1)
                .filter(fits)
                .map_or(0, |plies| value::loss_at(plies + 1)),
        };
        repeats |= outcome == Some(Outcome::Repetition);
        (answers, losing, best) = (answers + 1, losing + usize::from(score < 0), best.max(score));
    }
    // A position that has been seen before holds no new problem.
    let fresh = !repeats && position.earlier_keys().all(|key| key != position.board.key());
    if best == 0 && fresh { -1 - (BEST_TRAP * losing / answers) as i32 } else { best }
}
