//! The state of one search thread.

use super::history::History;
use super::params::Params;
use super::picker::Picker;
use crate::engine::{Bound, Control, Entry, Table, value};
use crate::renju::board::Board;
use crate::renju::eval::features::FADE_STONES;
use crate::renju::eval::{Evaluator, Network};
use crate::renju::tactics::Verdict;
use crate::renju::{Point, Size};

/// No line is longer than the board has points.
const MAX_PLY: usize = Size::MAX * Size::MAX + 1;

/// The points in a unit of the table's doubt.
const DOUBT_STEP: i32 = 4;
const MAX_DOUBT: i32 = 500;

/// What a node leaves for the nodes above and below it.
#[derive(Clone, Default)]
pub(super) struct Frame {
    /// The network's value.
    pub value: i32,
    /// How far a search is likely to move that.
    pub doubt: i32,
    /// The value with its corrections.
    pub eval: i32,
    /// The best play found from here.
    pub line: Vec<Point>,
    /// The best move that the search, the table or the threats gave here. Unlike `line`, every node keeps it.
    pub answer: Option<Point>,
}

pub(super) struct Searcher<'a, 'c> {
    pub board: Board,
    pub evaluator: Evaluator,
    pub control: Control<'c, Point>,
    pub table: &'a Table,
    pub params: &'a Params,
    pub history: &'a mut History,
    /// By ply.
    pub frames: Vec<Frame>,
    /// One for each node on the current line that has listed its moves, then spare ones.
    pub pickers: Vec<Picker>,
    pub pickers_in_use: usize,
    /// The number of stones at which the game is drawn.
    pub stone_limit: usize,
}

impl<'a, 'c> Searcher<'a, 'c> {
    pub fn new(
        board: Board,
        network: &Network,
        table: &'a Table,
        history: &'a mut History,
        params: &'a Params,
        control: Control<'c, Point>,
        stone_limit: usize,
    ) -> Self {
        Self {
            evaluator: Evaluator::new(network, &board, stone_limit),
            frames: vec![Frame::default(); (stone_limit - board.stones() + 2).min(MAX_PLY + 1)],
            pickers: Vec::new(),
            pickers_in_use: 0,
            board,
            control,
            table,
            history,
            params,
            stone_limit,
        }
    }

    #[inline(always)]
    pub fn play(&mut self, point: Point) {
        self.control.tick();
        self.board.play(point);
    }

    #[inline(always)]
    pub fn undo(&mut self) {
        self.board.undo();
        self.evaluator.retreat(&self.board);
    }

    /// The moves left before the game is drawn.
    #[inline(always)]
    pub fn room(&self) -> usize {
        self.stone_limit - self.board.stones()
    }

    /// Fills this ply's frame from the network, or from the `entry` that remembers its outputs, and
    /// returns the evaluation.
    #[inline(always)]
    pub fn evaluate(&mut self, entry: Option<Entry>) -> i32 {
        let (params, ply) = (self.params, self.board.ply());
        let fade = |points: i32, room: usize| points * room.min(FADE_STONES) as i32 / FADE_STONES as i32;
        let (value, doubt) = match entry {
            Some(entry) => (entry.eval, entry.doubt.into()),
            None => (
                fade(self.evaluator.value(&self.board), self.room()),
                self.evaluator.doubt(&self.board).max(0) / DOUBT_STEP,
            ),
        };
        let correction = self.history.of_mover(&self.board).correction.of(&self.board);
        let mut eval = value + fade(correction * params.correction_weight / 100, self.room());
        // The errors of two neighbouring values partly cancel.
        if let Some(parent) = self.frames[..ply].last() {
            eval += (-parent.eval - eval).clamp(-params.smoothing_reach, params.smoothing_reach)
                * params.smoothing
                / 100;
        }
        let frame = &mut self.frames[ply];
        (frame.value, frame.doubt) = (value, (doubt * DOUBT_STEP).min(MAX_DOUBT));
        frame.eval = eval.clamp(-value::MAX_EVAL, value::MAX_EVAL);
        frame.eval
    }

    /// Stores the result of this ply's node, which was evaluated. `depth` is in the table's units.
    #[inline(always)]
    pub fn store(&self, best: Option<Point>, score: i32, depth: u8, bound: Bound) {
        let (best, frame) = (best.map_or(0, Point::code), &self.frames[self.board.ply()]);
        let entry =
            Entry { best, score, eval: frame.value, doubt: (frame.doubt / DOUBT_STEP) as u8, depth, bound };
        self.table.store(self.board.key(), self.board.ply(), entry);
    }

    /// The score of a position that `verdict` or the stone limit decides.
    #[inline(always)]
    pub fn decided(&self, verdict: Verdict) -> Option<i32> {
        match verdict {
            // No quicker win exists, so one that does not fit is a draw.
            Verdict::Win { plies, .. } | Verdict::Loss { plies } if plies > self.room() => Some(0),
            Verdict::Win { plies, .. } => Some(value::win_at(self.board.ply() + plies)),
            Verdict::Loss { plies } => Some(value::loss_at(self.board.ply() + plies)),
            Verdict::Forced(_) | Verdict::Open => (self.room() == 0).then_some(0),
        }
    }

    /// Makes this ply's line `point`, followed by the next ply's.
    pub fn extend_line(&mut self, point: Point) {
        if let [here, next, ..] = &mut self.frames[self.board.ply()..] {
            here.line.clear();
            here.line.push(point);
            here.line.extend_from_slice(&next.line);
        }
    }
}
