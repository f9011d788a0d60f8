//! Evaluates the positions of one search, reusing the sums of their ancestors.

use std::sync::Arc;

use bytemuck::Zeroable;
use smallvec::SmallVec;

use super::dispatch::with_kernels;
use super::features::{context, facts, region};
use super::kernels::{BATCH, Kernels, Listener};
use super::layers::Overview;
use super::network::Network;
use super::plain::Plain;
use super::signals::{Overwritten, SignalBoard};
use super::tables::{CACHE_LINE, Tables};
use super::weights::*;
use crate::engine::{prefetch, value};
use crate::renju::Point;
use crate::renju::board::{Board, Cell};
use crate::renju::pattern::MAX_PATTERNS;
use crate::renju::point::POINTS;
use crate::renju::tactics::Menace;

#[inline(always)]
fn row<T>(table: &[T; MAX_PATTERNS], pattern: u16) -> &T {
    &table[usize::from(pattern) % MAX_PATTERNS]
}

#[inline(always)]
fn rows<T>(table: &[T; MAX_PATTERNS], patterns: u64) -> [&T; 4] {
    [
        row(table, patterns as u16),
        row(table, (patterns >> 16) as u16),
        row(table, (patterns >> 32) as u16),
        row(table, (patterns >> 48) as u16),
    ]
}

#[inline(always)]
fn prefetch_row<const N: usize>(row: &[i16; N]) {
    for line in row.as_chunks::<{ CACHE_LINE / size_of::<i16>() }>().0 {
        prefetch(line);
    }
}

#[inline(always)]
fn region_of(regions: &[u8; POINTS], point: Point) -> usize {
    usize::from(regions[point.index()]).min(REGIONS - 1)
}

/// What the policy sums of one position are made of.
struct Audience<'a> {
    board: &'a Board,
    side: usize,
    rows: &'a [[PolicyRow; 2]; MAX_PATTERNS],
    gates: &'a [GateRow; SHAPES],
    signals: &'a SignalBoard,
}

impl<'a> Audience<'a> {
    #[inline(always)]
    fn new(board: &'a Board, tables: &'a Tables, signals: &'a SignalBoard) -> Self {
        let side = board.to_move() as usize;
        Self { board, side, rows: tables.policy.rows(), gates: &tables.gates.0[side], signals }
    }

    #[inline(always)]
    fn listener(&self, point: Point) -> Listener<'a> {
        let (cell, side) = (self.board.cell(point), self.side);
        let [a, b, c, d] = rows(self.rows, cell.pattern_word());
        let gates = |line: usize| &self.gates[usize::from(cell.shapes()[line])];
        Listener {
            rows: [&a[side], &b[side], &c[side], &d[side]],
            gates: [gates(0), gates(1), gates(2), gates(3)],
            surroundings: self.signals.around(point),
        }
    }
}

/// How much of a position's working is known.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Known {
    Sums,
    Overview,
    Outlook,
}

/// The working for one position of the current line.
#[derive(Clone, Copy)]
struct Working {
    pooled: Pooled,
    overview: Overview,
    outlook: [i16; OUTLOOK_HIDDEN],
    known: Known,
    /// The signals that the move to this position replaced.
    overwritten: Overwritten,
}

pub(crate) struct Evaluator {
    tables: Arc<Tables>,
    regions: [u8; POINTS],
    /// The number of stones at which the game is drawn.
    stone_limit: usize,
    /// By ply. The first `summed` belong to the current line, and the rest is spare room.
    plies: Vec<Working>,
    summed: usize,
    signals: Box<SignalBoard>,
    /// The plies that `signals` has followed. Those beyond `summed` are yet to be taken back.
    signalled: usize,
}

/// A sum of products of the layers' numbers, as points.
#[inline(always)]
fn points(sum: i32) -> i32 {
    let points = (i64::from(sum) * value::SCALE as i64) >> (2 * LAYER_SHIFT);
    (points as i32).clamp(-value::MAX_EVAL, value::MAX_EVAL)
}

impl Evaluator {
    /// For `board`, on which no move has been made, in a game that is drawn at `stone_limit` stones.
    pub fn new(network: &Network, board: &Board, stone_limit: usize) -> Self {
        debug_assert_eq!(board.ply(), 0);
        Self::counted(network, board, stone_limit)
    }

    /// Sums up `board` from nothing. No earlier position of its line may be evaluated.
    fn counted(network: &Network, board: &Board, stone_limit: usize) -> Self {
        let (tables, mut regions, mut pooled) = (network.tables(board.rule()), [0; POINTS], Pooled::zeroed());
        let mut signals: Box<SignalBoard> = bytemuck::zeroed_box();
        with_kernels!(board.isa, kernels => for point in board.empty_points().iter() {
            regions[point.index()] = region(board.size(), point);
            let pool = &mut pooled[usize::from(regions[point.index()])];
            kernels.add_point(pool, signals.cell_mut(point), rows(tables.value.rows(), board.cell(point).pattern_word()));
        });
        let first = Working {
            pooled,
            overview: Overview::zeroed(),
            outlook: [0; OUTLOOK_HIDDEN],
            known: Known::Sums,
            overwritten: Overwritten::zeroed(),
        };
        let summed = board.ply() + 1;
        Self { tables, regions, stone_limit, plies: vec![first; summed], summed, signals, signalled: summed }
    }

    /// Must follow each undo on `board`.
    #[inline(always)]
    pub fn retreat(&mut self, board: &Board) {
        self.summed = self.summed.min(board.ply() + 1);
    }

    #[inline(always)]
    fn head(&self, board: &Board) -> &Head {
        &self.tables.heads[board.to_move() as usize].0
    }

    /// The worth of `board` to the side to move, in points.
    pub fn value(&mut self, board: &Board) -> i32 {
        self.survey(board);
        let overview = &self.plies[board.ply()].overview;
        points(with_kernels!(board.isa, kernels => overview.value(&kernels, self.head(board))))
    }

    /// By how many points a search is likely to move the value.
    pub fn doubt(&mut self, board: &Board) -> i32 {
        self.look_out(board);
        let (hidden, weights) = (&self.plies[board.ply()].outlook, &self.head(board).doubt);
        points(with_kernels!(board.isa, kernels => kernels.dot(hidden, weights)))
    }

    /// The log-odds of a draw as points, were the position level. `None` if the network knows no draws.
    pub fn drawishness(&mut self, board: &Board) -> Option<i32> {
        self.look_out(board);
        let weights = &self.head(board).draw;
        (*weights != [0; OUTLOOK_HIDDEN])
            .then(|| points(Plain.dot(&self.plies[board.ply()].outlook, weights)))
    }

    /// The network's calibration for the board's rule.
    pub fn calibration(&self) -> &Calibration {
        &self.tables.calibration
    }

    /// Works out the overview of `board`.
    fn survey(&mut self, board: &Board) {
        if self.summed > board.ply() && self.plies[board.ply()].known >= Known::Overview {
            return;
        }
        with_kernels!(board.isa, kernels => {
            self.catch_up(&kernels, board);
            let (working, head) = (&mut self.plies[board.ply()], &self.tables.heads[board.to_move() as usize].0);
            let facts = facts(board, self.stone_limit.saturating_sub(board.stones()));
            let audience = Audience::new(board, &self.tables, &self.signals);
            let front = kernels.front(board.active_points().iter(), #[inline(always)] |point| audience.listener(point));
            working.overview.fill(&kernels, &working.pooled, &front, facts, head);
            working.known = Known::Overview;
        });
    }

    /// Works out the outlook for `board`.
    fn look_out(&mut self, board: &Board) {
        self.survey(board);
        let (working, head) = (&mut self.plies[board.ply()], &self.tables.heads[board.to_move() as usize].0);
        if working.known < Known::Outlook {
            working.outlook = with_kernels!(board.isa, kernels => working.overview.outlook(&kernels, head));
            working.known = Known::Outlook;
        }
    }

    /// Takes the signals back to the last summed position of the current line.
    #[inline(always)]
    fn rewind(&mut self) {
        for working in self.plies[self.summed..self.signalled].iter().rev() {
            self.signals.restore(&working.overwritten);
        }
        self.signalled = self.summed;
    }

    /// The rows of new patterns are seldom in the cache. Asked for together, they arrive together.
    #[inline(always)]
    fn prefetch_new_rows(&self, board: &Board) {
        let (value, policy) = (self.tables.value.rows(), self.tables.policy.rows());
        for step in &board.steps()[self.summed - 1..] {
            for (_, swap) in step.changes() {
                prefetch_row(&row(value, swap.added).0);
                prefetch_row(&row(policy, swap.added)[board.to_move() as usize].0);
            }
        }
    }

    #[inline(always)]
    fn catch_up(&mut self, kernels: &impl Kernels, board: &Board) {
        self.prefetch_new_rows(board);
        self.rewind();
        let table = self.tables.value.rows();
        if self.plies.len() <= board.ply() {
            self.plies.resize(board.ply() + 1, self.plies[0]);
        }
        for step in &board.steps()[self.summed - 1..] {
            let [parent, Working { pooled, known, overwritten, .. }, ..] = &mut self.plies[self.summed - 1..]
            else {
                break;
            };
            (*pooled, *known) = (parent.pooled, Known::Sums);
            self.summed += 1;
            let region = |cell: &Cell| region_of(&self.regions, cell.point);
            let (signals, mut count) = (&mut *self.signals, 0);
            if let Some(filled) = &step.filled {
                kernels.remove_point(&mut pooled[region(filled)], rows(table, filled.pattern_word()));
                *signals.overwrite(filled.point, overwritten, count) = Signals::zeroed();
                count += 1;
            }
            for (before, swap) in step.changes() {
                kernels.swap_row(
                    &mut pooled[region(before)],
                    signals.overwrite(before.point, overwritten, count),
                    rows(table, swap.replaced_first(before)),
                    row(table, swap.added),
                );
                count += 1;
            }
            overwritten.count = count;
        }
        self.signalled = self.summed;
    }

    /// Writes the policy score of each point of `batches` to `scores`, in units of [`BIT`].
    #[inline(always)]
    pub fn policy(
        &mut self,
        board: &Board,
        menace: Menace,
        batches: &[[Point; BATCH]],
        scores: &mut [[i32; BATCH]],
    ) {
        const SHIFT: u32 = ROW_ONE.ilog2() + LAYER_SHIFT as u32 - BIT.ilog2();
        self.look_out(board);
        self.rewind();
        let (audience, head) = (Audience::new(board, &self.tables, &self.signals), self.head(board));
        let (working, offsets) = (&self.plies[board.ply()], &head.offsets[context(menace)]);
        with_kernels!(board.isa, kernels => {
            let steering = working.overview.steering(&kernels, &working.outlook, head, context(menace));
            for (points, scores) in batches.iter().zip(scores.iter_mut()) {
                let shapes = kernels.policy(
                    #[inline(always)]
                    |at| {
                        let shift = &steering.shifts[region_of(&self.regions, points[at])];
                        (audience.listener(points[at]), shift)
                    },
                    &steering.weights,
                );
                let nearness = kernels.nearness(points, board.recent(), offsets);
                *scores = std::array::from_fn(|at| (shapes[at] >> SHIFT) + nearness[at]);
            }
        });
    }

    /// Each of `points` with its policy score.
    pub fn rated(
        &mut self,
        board: &Board,
        menace: Menace,
        points: impl Iterator<Item = Point>,
    ) -> Vec<(Point, i32)> {
        let mut points: SmallVec<[Point; 256]> = points.collect();
        let count = points.len();
        points.resize(count.next_multiple_of(BATCH), Point::CORNER);
        let mut scores = SmallVec::<[i32; 256]>::from_elem(0, points.len());
        self.policy(board, menace, points.as_chunks().0, scores.as_chunks_mut().0);
        points[..count].iter().copied().zip(scores.iter().copied()).collect()
    }
}

#[cfg(all(test, feature = "cli"))]
mod tests {
    use super::*;
    use crate::engine::Isa;
    use crate::renju::eval::old_formats::unpacked;
    use crate::renju::random_game;
    use rand::Rng;

    fn outputs(evaluator: &mut Evaluator, board: &Board) -> Vec<i32> {
        let mut outputs = vec![evaluator.value(board)];
        outputs.extend(
            evaluator.rated(board, Menace::None, board.empty_points().iter()).iter().map(|rated| rated.1),
        );
        outputs
    }

    /// The release wrote this network, and gave these outputs.
    #[test]
    fn a_network_of_version_1_gives_its_released_outputs() {
        use crate::renju::{Position, Rule, Size};

        let bytes = unpacked(include_bytes!("../../../tests/product/stored/v1/small.net.gz"));
        let network = Network::from_bytes(&bytes).unwrap();
        let value_and_policy = |(rule, side, moves): (Rule, usize, &str)| {
            let size = Size::square(side).unwrap();
            let position = Position::from_moves(rule, size, &size.parse_points(moves).unwrap()).unwrap();
            let board = Board::new(&position, Isa::detect());
            let outputs = outputs(&mut Evaluator::new(&network, &board, 200), &board);
            let policy: Vec<u8> = outputs[1..].iter().flat_map(|score| score.to_le_bytes()).collect();
            (outputs[0], crc32fast::hash(&policy))
        };
        let positions = [
            (Rule::Renju, 15, "h8 h9 i9 g7"),
            (Rule::Renju, 15, "h8 i9 j8 g8 i7 h6 k9"),
            (Rule::Freestyle, 20, "a1 k10 k11 l12 j10"),
            (Rule::Exact, 15, "b2 c3 c2 d2 e1 o15"),
            (Rule::CaroExact, 15, "h8 g8 i8 i9 j8"),
        ];
        let released =
            [(173, 696465238), (-165, 4193959239), (-9, 799110672), (3, 1122373376), (-9, 1945054276)];
        assert_eq!(positions.map(value_and_policy), released);
    }

    #[test]
    fn renju_alone_reads_the_first_set_of_rows() {
        use crate::renju::{Position, Rule, Size};

        let mut weights = Network::embedded().copy_of_weights();
        weights.layouts[0].as_flattened_mut().fill(0);
        let (changed, moves) = (Network::new(weights), Size::STANDARD.parse_points("h8 h9 i9 g7").unwrap());
        for rule in Rule::ALL {
            let board =
                Board::new(&Position::from_moves(rule, Size::STANDARD, &moves).unwrap(), Isa::detect());
            let [before, after] = [&Network::embedded(), &changed]
                .map(|network| outputs(&mut Evaluator::new(network, &board, 200), &board));
            assert_eq!(before != after, rule == Rule::Renju);
        }
    }

    #[test]
    fn tables_that_held_another_rule_give_the_same_outputs() {
        let thrifty = Network::from_bytes(&Network::embedded().to_bytes()).unwrap();
        thrifty.keep_one_rule();
        for (mut position, moves) in (0..12).map(random_game) {
            for &point in moves.iter().take(9) {
                position.play(point).unwrap();
            }
            let board = Board::new(&position, Isa::detect());
            let [usual, reused] = [&Network::embedded(), &thrifty].map(|network| {
                let mut evaluator = Evaluator::new(network, &board, 200);
                (outputs(&mut evaluator, &board), *evaluator.calibration())
            });
            assert_eq!(usual, reused);
        }
    }

    #[test]
    fn incremental_vector_results_equal_a_plain_recount() {
        let mut random = crate::engine::random(3, 0);
        let [mild, wild] = [200, i16::MAX].map(|range| {
            let mut weights: Box<Weights> = bytemuck::zeroed_box();
            weights.numbers_mut().fill_with(|| random.random_range(-range..=range));
            Network::new(weights)
        });
        let networks = [Network::embedded(), mild, wild];
        let cases = Isa::all().skip(1).flat_map(|isa| networks.iter().map(move |network| (isa, network)));
        for (seed, (isa, network)) in (0..54).zip(cases.cycle()) {
            let (position, moves) = random_game(seed);
            let mut board = Board::new(&position, isa);
            let mut evaluator = Evaluator::new(network, &board, 200);
            let mut line = Vec::new();
            let mut moves = moves.into_iter();
            loop {
                match random.random_range(0..10) {
                    0 => {
                        board.pass();
                        line.push(None);
                    }
                    1 | 2 => {
                        for _ in 0..random.random_range(1..3).min(line.len()) {
                            board.undo();
                            evaluator.retreat(&board);
                            line.pop();
                        }
                    }
                    _ => {
                        let Some(point) = moves.next() else { break };
                        board.play(point);
                        line.push(Some(point));
                    }
                }
                if random.random_ratio(1, 2) {
                    let mut plain = Board::new(&position, Isa::PLAIN);
                    line.iter().for_each(|turn| match *turn {
                        Some(point) => plain.play(point),
                        None => plain.pass(),
                    });
                    let mut fresh = Evaluator::counted(network, &plain, 200);
                    assert_eq!(evaluator.doubt(&board), fresh.doubt(&plain));
                    assert_eq!(outputs(&mut evaluator, &board), outputs(&mut fresh, &plain));
                }
            }
        }
    }
}
