//! What could follow a four. Foreseeing it is far quicker than playing the four and its block, and few
//! runs of fours win without it.

use super::board::Board;
use super::grid::Track;
use super::pattern::{Window, cell};
use super::shape::{REACH, Shape};
use super::threat::Threats;
use super::{Color, Direction, Point};

const SUSPECT: Threats = Threats(Threats::FOUL.0 | Threats::DOUBLE_THREE.0);
/// A foul or a five can hide a four that is there.
const MAYBE_FOUR: Threats = Threats(Threats::FOUR.0 | Threats::FOUL.0 | Threats::FIVE.0);

/// Whether `point` could share a five with the `previous` four, if there is one.
#[inline(always)]
pub(super) fn follows(previous: Option<Point>, point: Point) -> bool {
    previous.is_none_or(|last| last.line_to(point).is_some_and(|(_, steps)| steps.unsigned_abs() < REACH))
}

impl Board {
    /// Whether the mover's four at `point` is worth playing in a run, after its `previous` one.
    #[inline(always)]
    pub fn four_is_promising(&self, point: Point, previous: Option<Point>) -> bool {
        let us = self.to_move();
        let follows = follows(previous, point);
        follows && self.four_leads_on(point, us)
            || self.rule().has_fouls(!us)
                && (follows && self.four_nears_a_foul(point) || self.four_traps(point))
    }

    /// Whether the four that `color` makes at `point` prepares another that is lively, or that leaves a three.
    #[inline(always)]
    fn four_leads_on(&self, point: Point, color: Color) -> bool {
        for line in Direction::ALL {
            let track = self.grid().track(point, line);
            let leads_on = match self.shape(point, line, color) {
                Shape::Dead | Shape::One => false,
                shape if shape.is_four() => self.leads_along(point, line, track, color),
                _ => self.leads_across(point, line, track, color),
            };
            if leads_on {
                return true;
            }
        }
        false
    }

    /// On another line than the four's own.
    #[inline(always)]
    fn leads_across(&self, point: Point, line: Direction, track: Track, color: Color) -> bool {
        // Only a three makes new fours.
        let is_three = self.shape(point, line, color) >= Shape::Three;
        for steps in track.window(0).empty_steps(REACH - 1) {
            let next = point.step(line, steps);
            if is_three || self.threats(next, color).any(MAYBE_FOUR) {
                let window = track.window(steps).with(-steps, cell::of(color));
                let raised = self.grid().patterns.shape(window, color);
                if raised >= Shape::OpenTwo
                    && raised > self.shape(next, line, color)
                    && (self.threats_if(next, color, line, raised).any(Threats::LIVELY_FOUR)
                        || raised == Shape::Four && self.block_that_leaves_three(window, color).is_some())
                {
                    return true;
                }
            }
        }
        false
    }

    /// On the four's own line, as when `*` in `OX.XX*..` is blocked and leaves a three.
    #[inline(always)]
    fn leads_along(&self, point: Point, line: Direction, track: Track, color: Color) -> bool {
        let Some(block) = self.block_that_leaves_three(track.window(0), color) else { return false };
        track.window(0).empty_steps(REACH - 1).filter(|steps| steps.signum() != block.signum()).any(|steps| {
            let mut window = track.window(steps).with(-steps, cell::of(color));
            if block.abs_diff(steps) <= REACH {
                window = window.with(block - steps, cell::of(!color));
            }
            let renewed = self.grid().patterns.shape(window, color);
            renewed.is_four()
                && self.threats_if(point.step(line, steps), color, line, renewed).any(Threats::LIVELY_FOUR)
        })
    }

    /// The steps to the block of the four at the centre of `window`, if a three outlives that block.
    #[inline(always)]
    fn block_that_leaves_three(&self, window: Window, color: Color) -> Option<isize> {
        let shape = |steps, stone| self.grid().patterns.shape(window.with(steps, cell::of(stone)), color);
        let block = window.empty_steps(REACH - 1).find(|&steps| shape(steps, color) == Shape::Five)?;
        (shape(block, !color) >= Shape::Three).then_some(block)
    }

    /// With a foul of black's to aim at, a plain four is sequel enough for white's four at `point`.
    #[inline(always)]
    fn four_nears_a_foul(&self, point: Point) -> bool {
        let is_three = |shape: Shape| shape >= Shape::Three && !shape.is_four();
        self.has(Color::Black, SUSPECT)
            && Direction::ALL.into_iter().any(|line| is_three(self.shape(point, line, Color::White)))
    }

    /// Whether black's block of white's four at `point` is a foul, or may make one where white has a four.
    #[inline(always)]
    fn four_traps(&self, point: Point) -> bool {
        let Some(block) = self.four_block(point, Color::White) else { return false };
        let mut lines = Direction::ALL
            .into_iter()
            .filter(|&line| self.shape(block, line, Color::Black) >= Shape::OpenTwo);
        self.is_foul(block, Color::Black)
            || lines.any(|line| {
                let track = self.grid().track(block, line);
                track.window(0).empty_steps(REACH - 1).any(|steps| {
                    // A four's point and its block can change places.
                    let (next, window) =
                        (block.step(line, steps), track.window(steps).with(-steps, cell::BLACK));
                    self.threats(next, Color::White).any(Threats::FOUR)
                        && self
                            .threats_if(
                                next,
                                Color::Black,
                                line,
                                self.grid().patterns.shape(window, Color::Black),
                            )
                            .any(SUSPECT)
                })
            })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::Isa;
    use crate::renju::random_game;
    use crate::renju::tactics::Verdict;

    #[test]
    fn a_four_is_promising_if_it_and_its_block_leave_a_new_four_three() {
        let (mut sequels, mut skipped) = (0, 0);
        for (position, moves) in (0..200).map(random_game) {
            let mut board = Board::new(&position, Isa::detect());
            for played in moves {
                let us = board.to_move();
                let fours: Vec<_> = board.legal_points_with(us, Threats::FOUR).collect();
                let known = board.points_with(
                    us,
                    Threats::FOUR_THREE | Threats::OPEN_FOUR | Threats::FOUL | Threats::FIVE,
                );
                for four in fours {
                    let promising = board.four_is_promising(four, None);
                    skipped += usize::from(!promising);
                    board.play(four);
                    if let Verdict::Forced(block) = board.short_verdict() {
                        board.play(block);
                        if board.points_with(us, Threats::FOUR_THREE).without(&known).iter().next().is_some()
                        {
                            assert!(promising, "{position:?} {} {four:?}", board.ply());
                            sequels += 1;
                        }
                        board.undo();
                    }
                    board.undo();
                }
                if board.threats(played, us).any(Threats::FIVE) {
                    break;
                }
                board.play(played);
            }
        }
        assert!(sequels > 200 && skipped > 200, "{sequels} sequels, {skipped} skipped");
    }
}
