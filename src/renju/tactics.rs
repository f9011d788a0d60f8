//! What the threats on the board force: short wins, and the only moves that can defend.

use super::board::Board;
use super::pattern::cell;
use super::point_set::PointSet;
use super::shape::{REACH, Shape};
use super::threat::Threats;
use super::{Color, Direction, Point};

/// The opponent's strongest threat, which limits the sensible moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Menace {
    None,
    /// A winning four-three at `point`, whose four is blocked at `block`.
    FourThree {
        point: Point,
        block: Point,
    },
    OpenFour,
    Five,
}

/// A result that needs no search, in plies from now.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    Win {
        first: Point,
        plies: usize,
    },
    Loss {
        plies: usize,
    },
    /// The opponent has a four, and this is the one legal block.
    Forced(Point),
    Open,
}

impl Verdict {
    #[inline(always)]
    pub fn winning_move(self) -> Option<Point> {
        match self {
            Self::Win { first, .. } => Some(first),
            _ => None,
        }
    }
}

impl Board {
    /// The points where `color` may legally make any of `kinds`.
    #[inline(always)]
    pub fn legal_points_with(&self, color: Color, kinds: Threats) -> impl Iterator<Item = Point> + '_ {
        self.points_with(color, kinds).iter().filter(move |&point| !self.is_foul(point, color))
    }

    #[inline(always)]
    fn first_legal(&self, color: Color, kinds: Threats) -> Option<Point> {
        self.has(color, kinds).then(|| self.legal_points_with(color, kinds).next())?
    }

    /// Whether the opponent threatens a five.
    #[inline(always)]
    pub fn faces_five(&self) -> bool {
        self.has(!self.to_move(), Threats::FIVE)
    }

    /// Looks for fives, blocks and open fours: all that is decided within three plies by shape.
    #[inline(always)]
    pub fn short_verdict(&self) -> Verdict {
        let us = self.to_move();
        if let Some(first) = self.first_legal(us, Threats::FIVE) {
            return Verdict::Win { first, plies: 1 };
        }
        if self.faces_five() {
            let mut blocks = self.five_blocks().iter().filter(|&point| !self.is_foul(point, us));
            return match (blocks.next(), blocks.next()) {
                (None, _) => Verdict::Loss { plies: 2 },
                (Some(block), None) => Verdict::Forced(block),
                _ => Verdict::Open,
            };
        }
        self.first_legal(us, Threats::OPEN_FOUR)
            .map_or(Verdict::Open, |first| Verdict::Win { first, plies: 3 })
    }

    /// As [`Self::short_verdict`], and also four-threes and double threes that cannot be answered.
    pub fn verdict(&self) -> Verdict {
        self.isa.run(
            #[inline(always)]
            || {
                let (us, verdict) = (self.to_move(), self.short_verdict());
                if verdict != Verdict::Open || self.rule().is_caro() {
                    return verdict;
                }
                if let Some((first, _)) = self.winning_four_three(us) {
                    return Verdict::Win { first, plies: 5 };
                }
                if !self.rule().has_fouls(us)
                    && !self.has(!us, Threats::FOUR)
                    && let Some(first) = self.first_legal(us, Threats::DOUBLE_THREE)
                    // The new stone could lift a foul, and so give black a four after all.
                    && !self.has(!us, Threats::FOUL)
                {
                    return Verdict::Win { first, plies: 5 };
                }
                Verdict::Open
            },
        )
    }

    /// The point that completes the four that `color` makes at `point`.
    #[inline(always)]
    pub fn four_block(&self, point: Point, color: Color) -> Option<Point> {
        let direction = Direction::ALL.into_iter().find(|&line| self.shape(point, line, color).is_four())?;
        self.grid().completions(point, direction, color, Shape::Five).next()
    }

    /// A four-three whose block makes no four, with that block.
    #[inline(always)]
    fn winning_four_three(&self, color: Color) -> Option<(Point, Point)> {
        if !self.has(color, Threats::FOUR_THREE) {
            return None;
        }
        self.legal_points_with(color, Threats::FOUR_THREE).find_map(|point| {
            let block = self.four_block(point, color)?;
            let answered = self.threats(block, !color).any(Threats::FIVE | Threats::FOUR | Threats::FOUL);
            let real = |line: Direction| {
                self.shape(point, line, color).is_open_three() && self.grid().is_real_three(point, line)
            };
            (!answered && (!self.rule().has_fouls(color) || Direction::ALL.into_iter().any(real)))
                .then_some((point, block))
        })
    }

    /// The opponent's strongest threat.
    pub fn menace(&self) -> Menace {
        let them = !self.to_move();
        if self.faces_five() {
            Menace::Five
        } else if self.first_legal(them, Threats::OPEN_FOUR).is_some() {
            Menace::OpenFour
        } else if self.rule().is_caro() {
            Menace::None
        } else {
            self.winning_four_three(them)
                .map_or(Menace::None, |(point, block)| Menace::FourThree { point, block })
        }
    }

    /// The moves worth trying against `menace`, fouls among them. All others lose at once.
    #[inline(always)]
    pub fn replies(&self, menace: Menace) -> PointSet {
        let own_fours = || self.points_with(self.to_move(), Threats::FOUR | Threats::FIVE);
        match menace {
            Menace::None => self.candidates(),
            Menace::FourThree { point, block } => self.four_three_defences(point, block) | own_fours(),
            Menace::OpenFour => self.open_four_defences() | own_fours(),
            Menace::Five => self.five_blocks(),
        }
    }

    /// The points that leave the opponent no five.
    #[inline(always)]
    pub fn five_blocks(&self) -> PointSet {
        let fives = self.points_with(!self.to_move(), Threats::FIVE);
        if self.rule().is_caro() {
            // A caro five can also be stopped by capping its far end.
            return fives
                .iter()
                .fold(self.empty_points(), |all, five| all & self.spoilers(five, Threats::FIVE));
        }
        if fives.iter().nth(1).is_some() { PointSet::default() } else { fives }
    }

    /// The points that leave the opponent no legal open four.
    pub fn open_four_defences(&self) -> PointSet {
        let them = !self.to_move();
        self.legal_points_with(them, Threats::OPEN_FOUR)
            // A stone far away can turn a false double three into a foul.
            .filter(|&point| {
                !(self.rule().has_fouls(them) && self.threats(point, them).any(Threats::DOUBLE_THREE))
            })
            .fold(self.empty_points(), |all, point| all & self.spoilers(point, Threats::OPEN_FOUR))
    }

    /// The points where our stone takes `kind` away from the opponent's `point`.
    fn spoilers(&self, point: Point, kind: Threats) -> PointSet {
        let (us, grid) = (self.to_move(), self.grid());
        let mut spoilers = PointSet::default();
        spoilers.insert(point);
        for line in
            Direction::ALL.into_iter().filter(|&line| self.shape(point, line, !us) >= Shape::OpenThree)
        {
            let window = grid.window(point, line);
            for steps in window.empty_steps(REACH) {
                let left = grid.patterns.shape(window.with(steps, cell::of(us)), !us);
                if !self.threats_if(point, !us, line, left).any(kind) {
                    spoilers.insert(point.step(line, steps));
                }
            }
        }
        spoilers
    }

    fn four_three_defences(&self, point: Point, block: Point) -> PointSet {
        let us = self.to_move();
        let mut defences = self.spoilers(point, Threats::FOUR_THREE);
        if self.rule().has_fouls(!us) {
            // White may also leave the three only a forbidden way to a straight four.
            for line in
                Direction::ALL.into_iter().filter(|&line| self.shape(point, line, !us).is_open_three())
            {
                defences.extend(
                    self.grid()
                        .window(point, line)
                        .empty_steps(REACH - 1)
                        .map(|steps| point.step(line, steps)),
                );
            }
        }
        self.add_four_makers(block, us, &mut defences);
        defences
    }

    /// Adds the points after which a stone of `color` at `point` would be a four.
    pub fn add_four_makers(&self, point: Point, color: Color, points: &mut PointSet) {
        let grid = self.grid();
        for line in Direction::ALL.into_iter().filter(|&line| self.shape(point, line, color) >= Shape::Three)
        {
            let window = grid.window(point, line);
            let makes_four = |&steps: &isize| {
                grid.patterns.shape(window.with(steps, cell::of(color)), color) >= Shape::Four
            };
            points.extend(
                window.empty_steps(REACH - 1).filter(makes_four).map(|steps| point.step(line, steps)),
            );
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::Isa;
    use crate::renju::random_game;

    /// Whether the side to move wins within `plies`, trying every defence.
    fn wins(board: &mut Board, plies: usize) -> bool {
        let us = board.to_move();
        let attacks = board.legal_points_with(us, Threats(0xFE)).collect::<Vec<_>>();
        board.has(us, Threats::FIVE)
            || (plies > 1 && attacks.into_iter().any(|point| wins_with(board, point, plies)))
    }

    fn wins_with(board: &mut Board, point: Point, plies: usize) -> bool {
        let us = board.to_move();
        if board.threats(point, us).any(Threats::FIVE) {
            return true;
        }
        board.play(point);
        let won = !board.has(!us, Threats::FIVE)
            && board
                .empty_points()
                .iter()
                .all(|reply| board.is_foul(reply, !us) || loses_with(board, reply, plies - 2));
        board.undo();
        won
    }

    fn loses_with(board: &mut Board, reply: Point, plies: usize) -> bool {
        board.play(reply);
        let lost = wins(board, plies);
        board.undo();
        lost
    }

    #[test]
    fn verdicts_and_defence_lists_survive_every_reply() {
        let (mut verdicts, mut menaces) = (0, 0);
        for (position, moves) in
            (0..200).map(random_game).filter(|(position, _)| position.size().area() <= 100)
        {
            let mut board = Board::new(&position, Isa::detect());
            for &point in moves.iter().take(position.size().area() - 8) {
                let (us, game) = (board.to_move(), position.size().names(&moves[..board.ply()]));
                if let Verdict::Win { first, plies } = board.verdict() {
                    assert!(wins_with(&mut board, first, plies), "{position:?} {game}");
                    verdicts += 1;
                    if plies <= 3 {
                        break;
                    }
                } else if board.menace() != Menace::None {
                    for other in
                        board.empty_points().without(&board.replies(board.menace())).iter().step_by(5)
                    {
                        assert!(
                            board.is_foul(other, us) || loses_with(&mut board, other, 5),
                            "{position:?} {game} {other:?}"
                        );
                    }
                    menaces += 1;
                }
                board.play(point);
            }
        }
        assert!(verdicts > 50 && menaces > 50, "{verdicts} verdicts, {menaces} menaces");
    }
}
