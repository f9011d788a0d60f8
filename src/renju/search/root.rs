//! Iterative deepening over the moves at the root.

use super::calibration;
use super::engine::Scope;
use super::node::{Kind, Node};
use super::params::PLY;
use super::pruning::USUAL_DOUBT;
use super::searcher::Searcher;
use crate::engine::{Line, Report, Score, value};
use crate::renju::point_set::PointSet;
use crate::renju::tactics::Menace;
use crate::renju::threat::Threats;
use crate::renju::{Point, Position};

/// Unlikely moves wait for a greater depth, except for so many, and unless the score is this bad.
const ALWAYS_TRIED: usize = 4;
const DESPERATE: i32 = -600;

struct RootMove {
    /// Starts with the move.
    line: Vec<Point>,
    /// Trustworthy only for the lines that are reported.
    score: i32,
    surprise: i32,
}

impl Searcher<'_, '_> {
    pub fn run(mut self, position: &Position, scope: &Scope) -> Report<Point> {
        let mut moves = self.root_moves(position, scope);
        let wanted = moves.len().min(self.control.limits().extra_lines + 1);
        let eval = self.evaluate(None);
        moves.iter_mut().for_each(|root| root.score = eval);
        // Helpers that run a ply apart share more useful work.
        for depth in 1 + self.control.thread() as u32 % 2.. {
            for rank in 0..wanted {
                self.search_rank(&mut moves[rank..], depth as i32 * PLY);
            }
            moves[..wanted].sort_by_key(|root| -root.score);
            if self.control.stopped() {
                return self.report(&moves[..wanted], depth - 1);
            }
            let report = self.report(&moves[..wanted], depth);
            if !self.control.finish_calibrated_depth(&report, moves[0].score, moves.len()) {
                return report;
            }
        }
        unreachable!("the control limits the depth")
    }

    /// The sensible moves in scope, likeliest first; a foul only if nothing else is left.
    fn root_moves(&mut self, position: &Position, scope: &Scope) -> Vec<RootMove> {
        let (board, us) = (&self.board, self.board.to_move());
        let (menace, empty) = (board.menace(), board.empty_points());
        let open = empty.without(&scope.blocked.iter().copied().collect());
        let centre = PointSet::from_iter((menace == Menace::None).then(|| board.size().center()));
        let choices = [
            scope.only.iter().copied().collect::<PointSet>() & empty,
            (board.replies(menace) | board.points_with(us, Threats::FIVE) | centre) & open,
            // All is lost, but a person would still block something.
            board.points_with(!us, Threats::FIVE) & open,
            board.points_with(!us, Threats::OPEN_FOUR | Threats::FOUR_THREE) & open,
            board.candidates() & open,
            open,
            empty,
        ];
        let legal =
            |set: PointSet| set.iter().filter(|&point| !board.is_foul(point, us)).collect::<PointSet>();
        let points = choices.into_iter().map(legal).find(|set| set.iter().next().is_some()).unwrap_or(empty);

        let symmetries = position.symmetries();
        let is_repeat = |point: Point| {
            let mut images = symmetries.iter().map(|&symmetry| board.size().mirror(point, symmetry));
            images.any(|image| image > point && points.contains(image))
        };
        let distinct = points.iter().filter(|&point| !is_repeat(point));
        let mut rated = self.evaluator.rated(board, menace, distinct);
        // With no time to search, the first move is played, so it must not miss a plain win.
        let winning = board.verdict().winning_move();
        // The search for the last move may have found the best one here.
        let remembered = self.table.probe(board.key(), 0).and_then(|entry| Point::from_code(entry.best));
        let best = rated.iter().map(|&(_, policy)| policy).max().unwrap_or(0);
        rated
            .iter_mut()
            .filter(|(point, _)| Some(*point) == remembered)
            .for_each(|(_, policy)| *policy = best);
        rated.sort_by_key(|&(point, policy)| {
            let is_five = board.threats(point, us).any(Threats::FIVE);
            (!is_five, Some(point) != winning, Some(point) != remembered, -policy)
        });
        rated
            .into_iter()
            .map(|(point, policy)| RootMove { line: vec![point], score: 0, surprise: best - policy })
            .collect()
    }

    /// Brings the best of `moves` to the front, widening a window around its last score.
    fn search_rank(&mut self, moves: &mut [RootMove], depth: i32) {
        let expected = moves[0].score;
        let mut width = self.params.aspiration + expected.abs() / 16;
        let (mut alpha, mut beta) = (-value::INFINITE, value::INFINITE);
        if depth > 3 * PLY && !value::is_decided(expected) {
            (alpha, beta) = (expected - width, expected + width);
        }
        while !self.control.stopped() {
            let score = self.search_root(moves, alpha, beta, depth);
            width *= 2;
            if score <= alpha {
                if beta < value::INFINITE {
                    beta = (alpha + beta + 1) / 2;
                }
                alpha = (score - width).max(-value::INFINITE);
            } else if score >= beta {
                beta = (score + width).min(value::INFINITE);
            } else {
                break;
            }
        }
    }

    fn search_root(&mut self, moves: &mut [RootMove], alpha: i32, beta: i32, depth: i32) -> i32 {
        let mut node = Node {
            kind: Kind::Principal,
            alpha,
            beta,
            depth,
            menace: self.board.menace(),
            improving: true,
            eval: alpha,
            doubt: USUAL_DOUBT,
        };
        let (us, mut best_score) = (self.board.to_move(), -value::INFINITE);
        let surprise_limit =
            self.params.root_surprise_limit + self.params.surprise_limit_per_ply * depth / PLY;
        for at in 0..moves.len() {
            let point = moves[at].line[0];
            if at >= ALWAYS_TRIED && best_score > DESPERATE && moves[at].surprise > surprise_limit {
                continue;
            }
            self.frames[1].line.clear();
            let score = if self.board.threats(point, us).any(Threats::FIVE) {
                value::win_at(1)
            } else if self.board.is_foul(point, us) {
                value::loss_at(1)
            } else {
                self.search_move(&node, point, at as i32, moves[at].surprise, 0)
            };
            if self.control.stopped() {
                break;
            }
            best_score = best_score.max(score);
            if score > node.alpha {
                node.alpha = score;
                self.extend_line(point);
                // A score beyond the window comes with no answer, so the last depth's line stays.
                if !moves[at].line.starts_with(&self.frames[0].line) || score < beta {
                    moves[at].line.clone_from(&self.frames[0].line);
                }
                moves[at].score = score;
                // A move that was once best is never again reduced as an unlikely one.
                moves[at].surprise = 0;
                moves[..=at].rotate_right(1);
                if score >= beta {
                    break;
                }
            }
        }
        best_score
    }

    fn report(&mut self, moves: &[RootMove], depth: u32) -> Report<Point> {
        let drawishness = self.evaluator.drawishness(&self.board);
        let constants = self.evaluator.calibration();
        let line = |root: &RootMove| Line {
            score: Score(if self.params.calibrates {
                calibration::score(constants, root.score, self.board.stones(), self.room())
            } else {
                root.score
            }),
            moves: root.line.clone(),
        };
        let report = self.control.report(depth, moves.iter().map(line).collect());
        Report {
            drawishness: drawishness.map(|raw| calibration::drawishness(constants, raw, self.room())),
            ..report
        }
    }
}
