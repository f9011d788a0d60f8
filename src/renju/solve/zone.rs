//! Where a defender's stone could spoil a threatened run of fours. Anywhere else, it could not.

use crate::renju::board::Board;
use crate::renju::point_set::PointSet;
use crate::renju::threat::Threats;
use crate::renju::{Color, Point};

/// The zone of `line`, which the side to move on `board` wins with.
pub(super) fn zone(board: &mut Board, line: &[Point]) -> PointSet {
    let (attacker, empty) = (board.to_move(), board.empty_points());
    let mut zone: PointSet = line.iter().copied().collect();
    for &point in line {
        if board.to_move() == attacker {
            // A stone that makes a four, alone or with the blocks so far, takes the initiative.
            zone = zone | board.points_with(!attacker, Threats::FIVE | Threats::FOUR | Threats::FOUL);
            // A white stone far away can turn a false double three into a foul.
            if board.rule().has_fouls(attacker) && board.threats(point, attacker).any(Threats::DOUBLE_THREE) {
                zone = empty;
            }
        }
        board.play(point);
    }
    let fives = board.points_with(attacker, Threats::FIVE);
    let mut blocks = fives.iter();
    if let (Some(block), None, Color::White) = (blocks.next(), blocks.next(), attacker) {
        // The last four wins because its block is forbidden, and a black stone may lift that.
        zone.extend(
            board
                .empty_points()
                .iter()
                .filter(|&point| point != block && board.grid().foul_after(block, point).is_none()),
        );
    }
    line.iter().for_each(|_| board.undo());
    (zone | fives) & empty
}
