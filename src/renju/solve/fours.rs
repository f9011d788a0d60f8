//! Depth-first search for a win by continuous fours.

use fxhash::FxHashMap;
use smallvec::SmallVec;

use crate::engine::{Budget, Exhausted, has_room, scramble};
use crate::renju::Point;
use crate::renju::board::Board;
use crate::renju::sequel::follows;
use crate::renju::tactics::Verdict;
use crate::renju::threat::Threats;

/// More moves than any board allows.
pub(super) const UNLIMITED: u8 = u8::MAX;
/// With the map's spare room.
const BYTES_PER_DEAD_END: usize = 30;

/// Which fours are tried.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reach {
    /// Promising ones that build on the last two. Most wins are like this, and far fewer orders are tried.
    Connected,
    /// Those that a search tries at its leaves.
    Leaf,
    All,
}

/// Both sides' moves, up to the attacker's move that cannot be answered.
pub(super) type Line = Vec<Point>;

pub(super) struct Fours<'b> {
    pub budget: Budget<'b>,
    /// A position's key, and the move that may not be made there.
    pub barred: Option<(u64, Point)>,
    /// The most fours with which each position is known to fail.
    dead_ends: FxHashMap<u64, u8>,
    /// Forgetting dead ends only costs time.
    max_dead_ends: usize,
}

impl<'b> Fours<'b> {
    pub fn new(budget: Budget<'b>, bytes: usize) -> Self {
        Self {
            budget,
            barred: None,
            dead_ends: FxHashMap::default(),
            max_dead_ends: bytes / BYTES_PER_DEAD_END,
        }
    }

    /// A win for the side to move with at most `moves` fours.
    pub fn find(&mut self, board: &mut Board, moves: u8, reach: Reach) -> Result<Option<Line>, Exhausted> {
        let mut line = self.attack(board, moves, reach, [None; 2])?;
        line.iter_mut().for_each(|line| line.reverse());
        Ok(line)
    }

    pub fn barred_on(&self, board: &Board) -> Option<Point> {
        self.barred.filter(|&(key, _)| key == board.key()).map(|(_, point)| point)
    }

    /// The line comes last move first.
    fn attack(
        &mut self,
        board: &mut Board,
        moves: u8,
        reach: Reach,
        earlier: [Option<Point>; 2],
    ) -> Result<Option<Line>, Exhausted> {
        let us = board.to_move();
        let forced = match board.short_verdict() {
            _ if moves == 0 => return Ok(None),
            Verdict::Win { first, .. } => return Ok(Some(vec![first])),
            Verdict::Forced(block) if board.threats(block, us).any(Threats::FOUR) => Some(block),
            Verdict::Open if board.has(us, Threats::FOUR) => None,
            _ => return Ok(None),
        };
        let key = board.key() ^ if reach == Reach::All { 0 } else { scramble(0x5EED) };
        if self.dead_ends.get(&key).is_some_and(|&failed| failed >= moves) {
            return Ok(None);
        }
        let mut fours = forced.map_or_else(
            || ranked_fours(board, moves, reach, earlier),
            |block| [(0, block)].into_iter().collect(),
        );
        if let Some(barred) = self.barred_on(board) {
            fours.retain(|four| four.1 != barred);
        }
        fours.sort_unstable();
        for (_, point) in fours {
            self.budget.tick()?;
            board.play(point);
            let line = match board.short_verdict() {
                Verdict::Loss { .. } => Some(Vec::new()),
                Verdict::Forced(block) if moves > 1 => {
                    board.play(block);
                    // A forced four was not the attacker's choice, and does not break its thread.
                    let earlier = if forced.is_some() && earlier[0].is_none() {
                        earlier
                    } else {
                        [Some(point), earlier[0]]
                    };
                    let line = self.attack(board, moves - u8::from(moves != UNLIMITED), reach, earlier)?;
                    board.undo();
                    line.map(|line| [line, vec![block]].concat())
                }
                _ => None,
            };
            board.undo();
            if let Some(mut line) = line {
                line.push(point);
                return Ok(Some(line));
            }
        }
        if has_room(&mut self.dead_ends, self.max_dead_ends) {
            self.dead_ends.insert(key, moves);
        } else {
            self.dead_ends.clear();
        }
        Ok(None)
    }
}

/// The legal fours in `reach`, each with a rank; lower is likelier to win.
fn ranked_fours(
    board: &Board,
    moves: u8,
    reach: Reach,
    earlier: [Option<Point>; 2],
) -> SmallVec<[(u8, Point); 32]> {
    let us = board.to_move();
    let traps = board.rule().has_fouls(!us) && board.has(!us, Threats::FOUL | Threats::DOUBLE_THREE);
    let rank = |point: Point| {
        let threats = board.threats(point, us);
        if reach == Reach::Leaf {
            return (threats.any(Threats::FOUR_THREE) || board.four_is_promising(point, earlier[0]))
                .then_some(0);
        }
        let distance = earlier.into_iter().position(|last| follows(last, point)).unwrap_or(2) as u8;
        // White's four can also settle whether a suspected double three is a foul.
        let suspect = |block: Point| board.threats(block, !us).any(Threats::FOUL | Threats::DOUBLE_THREE);
        if threats.any(Threats::FOUR_THREE) && moves > 1
            || traps && board.four_block(point, us).is_some_and(suspect)
        {
            return Some(0);
        }
        let lively = threats.any(Threats::LIVELY_FOUR);
        let connected = || {
            distance < 2 && (earlier[1].is_some() || distance == 0) && board.four_is_promising(point, None)
        };
        (moves > 1 && (reach == Reach::All || connected())).then_some(1 + distance + 3 * u8::from(!lively))
    };
    board.legal_points_with(us, Threats::FOUR).filter_map(|point| Some((rank(point)?, point))).collect()
}
