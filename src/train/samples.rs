//! Turns games into the network's inputs and targets.

use std::ops::Range;

use super::data::{Finish, Playout, Turn};
use super::rows::Catalogue;
use super::targets::{Target, is_won_by_fours, targets};
use crate::engine::{Isa, value};
use crate::renju::Point;
use crate::renju::board::Board;
use crate::renju::eval::features::{FADE_STONES, context, facts, family, offset, region};
use crate::renju::eval::signals::place;
use crate::renju::eval::weights::{FACTS, REGIONS};

/// The catalogue numbers of a point's four patterns.
pub(super) type Lines = [u16; 4];

/// An empty point that sees a stone.
#[derive(Clone, Copy)]
pub(super) struct Speaker {
    pub lines: Lines,
    /// Its cell among the signals.
    pub place: u16,
}

/// A point whose policy sum is needed.
#[derive(Clone, Copy)]
pub(super) struct Listener {
    pub lines: Lines,
    pub shapes: [u8; 4],
    /// Its cell among the signals.
    pub place: u16,
}

#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub listener: Listener,
    /// From the last two moves, with mirror images merged.
    pub offsets: [u8; 2],
    pub region: u8,
}

pub(super) struct Sample {
    pub family: usize,
    pub side: usize,
    pub context: usize,
    pub facts: [i16; FACTS],
    /// The share of the value that a search keeps, so near the stone limit.
    pub fade: f32,
    /// The expected result for the side to move. `None` if it [`is_won_by_fours`].
    pub target: Option<f32>,
    /// The search's score, as log-odds.
    pub searched: f32,
    pub drawn: bool,
    /// How much the game's result says about this position.
    pub result_weight: f32,
    /// Where each region's points start in `Samples::points`, and where the last one's end.
    pub regions: [u32; REGIONS + 1],
    pub active: Range<usize>,
    pub candidates: Range<usize>,
    /// The searched move's place among the candidates.
    pub best: Option<usize>,
}

/// Mirror images and rotations give the same inputs, so they need no samples of their own.
#[derive(Default)]
pub(super) struct Samples {
    pub list: Vec<Sample>,
    pub points: Vec<Speaker>,
    pub active: Vec<Listener>,
    pub candidates: Vec<Candidate>,
}

/// The offset that stands for `offset` and its reflection in the diagonal.
pub(super) fn merged_offset(offset: usize) -> usize {
    offset.min(offset % 8 * 8 + offset / 8)
}

impl Samples {
    pub fn clear(&mut self) {
        self.list.clear();
        self.points.clear();
        self.active.clear();
        self.candidates.clear();
    }

    #[inline(always)]
    pub fn points_of(&self, sample: &Sample, region: usize) -> &[Speaker] {
        &self.points[sample.regions[region] as usize..sample.regions[region + 1] as usize]
    }

    /// Adds the positions of `game` that a search would evaluate, with the colours exchanged if `swap`.
    pub fn add(&mut self, game: &Playout, swap: bool, hindsight: f32, catalogue: &Catalogue, isa: Isa) {
        let mut board = game.first_board(swap, isa);
        let mut by_region: [Vec<Point>; REGIONS] = Default::default();
        game.size.points().for_each(|point| by_region[usize::from(region(game.size, point))].push(point));
        for (turn, target) in game.turns.iter().zip(targets(game, hindsight, isa)) {
            if let Some(target) = target {
                self.add_position(&mut board, turn, target, game.finish, &by_region, catalogue);
            }
            board.play(turn.played);
        }
    }

    fn add_position(
        &mut self,
        board: &mut Board,
        turn: &Turn,
        target: Target,
        finish: Finish,
        by_region: &[Vec<Point>; REGIONS],
        catalogue: &Catalogue,
    ) {
        let numbers = &catalogue.numbers[board.rule() as usize];
        let lines = |point: Point| board.cell(point).patterns.map(|id| numbers[usize::from(id)]);
        let sees_a_stone = |Speaker { lines, .. }: &Speaker| {
            !lines.iter().fold(true, |all, &line| all & catalogue.stoneless[usize::from(line)])
        };
        let empty = board.empty_points();
        let mut regions = [self.points.len() as u32; REGIONS + 1];
        for (end, points) in regions[1..].iter_mut().zip(by_region) {
            self.points.extend(
                points
                    .iter()
                    .filter(|&&point| empty.contains(point))
                    .map(|&point| Speaker { lines: lines(point), place: place(point) as u16 })
                    .filter(sees_a_stone),
            );
            *end = self.points.len() as u32;
        }
        let listener = |point: Point| Listener {
            lines: lines(point),
            shapes: *board.cell(point).shapes(),
            place: place(point) as u16,
        };
        let first_active = self.active.len();
        self.active.extend(board.active_points().iter().map(listener));
        let (menace, first) = (board.menace(), self.candidates.len());
        let replies = board.replies(menace);
        self.candidates.extend(replies.iter().map(|point| Candidate {
            listener: listener(point),
            offsets: board.recent().map(|recent| merged_offset(offset(point, recent)) as u8),
            region: region(board.size(), point),
        }));
        let room = board.rule().room(board.size(), board.stones());
        self.list.push(Sample {
            family: family(board.rule()),
            side: board.to_move() as usize,
            context: context(menace),
            facts: facts(board, room),
            fade: room.min(FADE_STONES) as f32 / FADE_STONES as f32,
            target: (!is_won_by_fours(board, turn)).then_some(target.value),
            searched: f32::from(turn.score) / value::SCALE,
            drawn: finish == Finish::Drawn,
            result_weight: target.result_weight,
            regions,
            active: first_active..self.active.len(),
            candidates: first..self.candidates.len(),
            best: replies.iter().position(|point| point == turn.best),
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::renju::{Rule, Size};

    #[test]
    fn hindsight_carries_a_result_back_as_far_as_the_last_random_move() {
        let (rule, size, catalogue) = (Rule::Freestyle, Size::STANDARD, Catalogue::new());
        let moves = size.parse_points("h8 h9 i10 g7 g9 i7").unwrap();
        let turn = |(&best, score): (&Point, i16)| Turn { played: best, best, score };
        let mut turns: Vec<Turn> = moves[2..].iter().zip([0, 0, 0, -29_000]).map(turn).collect();
        turns[0].best = Point::CORNER;
        let game =
            Playout { number: 0, rule, size, finish: Finish::Scored, opening: moves[..2].to_vec(), turns };
        let percentages = |hindsight: f32| {
            let mut samples = Samples::default();
            samples.add(&game, false, hindsight, &catalogue, Isa::detect());
            samples.list.iter().map(|sample| (100.0 * sample.target.unwrap()).round()).collect::<Vec<_>>()
        };
        assert_eq!(percentages(0.0), [50.0, 50.0, 50.0, 0.0]);
        assert_eq!(percentages(0.8), [50.0, 18.0, 90.0, 0.0]);
        assert_eq!(percentages(1.0), [50.0, 0.0, 100.0, 0.0]);
    }
}
