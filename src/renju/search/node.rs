//! One node of the principal variation search.

use smallvec::SmallVec;

use super::params::PLY;
use super::picker::{Breadth, Picker};
use super::searcher::Searcher;
use crate::engine::{Bound, Entry, value};
use crate::renju::Point;
use crate::renju::tactics::{Menace, Verdict};
use crate::renju::threat::Threats;

/// How far below alpha a node is said to lie whose likely moves all lose.
const LIKELY_LOSS: i32 = 650;
/// With alpha this low, nothing is left to find but the proof of the loss.
const SURE_LOSS: i32 = -2000;
/// A reduced move that passes alpha by less is searched again half a ply shallower.
const NARROW_PASS: i32 = 20;
/// Depth given back to the answer to a four in caro, where it may be blocked or capped.
const CARO_BLOCK_EXTENSION: i32 = 70;

/// What is expected of a node.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    /// Its exact score and line are wanted.
    Principal,
    /// Some move should reach beta.
    Cut,
    /// No move should pass alpha.
    All,
}

/// A node whose moves are being searched.
#[derive(Clone, Copy)]
pub(super) struct Node {
    pub kind: Kind,
    pub alpha: i32,
    pub beta: i32,
    pub depth: i32,
    pub menace: Menace,
    /// The evaluation is better than two plies ago.
    pub improving: bool,
    pub eval: i32,
    /// How far a search is likely to move the evaluation.
    pub doubt: i32,
}

/// The move that a node tries first, or in a test for singularity leaves out.
#[derive(Clone, Copy)]
enum Lead {
    None,
    First { point: Point, extension: i32 },
    Without(Point),
}

impl Searcher<'_, '_> {
    /// The score of playing `point` and searching what follows to `depth`.
    #[inline(always)]
    fn child(&mut self, point: Point, kind: Kind, alpha: i32, beta: i32, depth: i32) -> i32 {
        self.table.prefetch(self.board.key_after(point));
        self.play(point);
        let score = -self.search(kind, -beta, -alpha, depth);
        self.undo();
        score
    }

    fn search(&mut self, kind: Kind, alpha: i32, beta: i32, depth: i32) -> i32 {
        let (key, ply) = (self.board.key(), self.board.ply());
        self.frames[ply].line.clear();
        let verdict = self.board.verdict();
        self.frames[ply].answer = verdict.winning_move();
        if let Some(score) = self.decided(verdict) {
            return score;
        }
        // Nothing here can beat a shorter win that is already known.
        let (alpha, beta) = (alpha.max(value::loss_at(ply + 2)), beta.min(value::win_at(ply + 3)));
        if alpha >= beta || self.control.stopped() {
            return alpha;
        }
        if let Verdict::Forced(block) = verdict {
            self.frames[ply].eval = -self.frames[ply - 1].eval;
            let score = self.child(block, kind.next(), alpha, beta, depth - self.params.block_cost);
            if kind == Kind::Principal {
                self.extend_line(block);
            }
            return score;
        }

        // A caro four with several answers is no quiet position either.
        let depth = if self.board.faces_five() { depth.max(1) } else { depth };
        let entry = self.table.probe(key, ply);
        self.frames[ply].answer = entry.and_then(|entry| Point::from_code(entry.best));
        if let Some(entry) = entry
            && kind != Kind::Principal
            && (self.is_deep_enough(entry, depth) || value::is_decided(entry.score))
            && (entry.at_least(beta) || entry.at_most(alpha))
        {
            return entry.score;
        }
        let eval = self.evaluate(entry);
        if depth <= 0 {
            return self
                .recall_proof(entry, eval)
                .unwrap_or_else(|| self.leaf_or(Self::best_guess(eval, entry), eval, entry, beta));
        }

        let improving = ply < 2 || eval > self.frames[ply - 2].eval;
        let mut node = Node {
            kind,
            alpha,
            beta,
            depth,
            menace: self.board.menace(),
            improving,
            eval,
            doubt: self.frames[ply].doubt,
        };
        if let Some(score) = self.prune_node(&node, entry) {
            return score;
        }
        let remembered = entry.and_then(|entry| Some((entry, self.playable(entry.best)?)));
        let lead = match remembered {
            Some((entry, point)) => match self.singularity(&node, entry, point) {
                Ok(extension) => Lead::First { point, extension },
                Err(score) => return score,
            },
            None => {
                if depth > 3 * PLY && kind != Kind::All {
                    node.depth -= self.params.unknown_reduction;
                }
                Lead::None
            }
        };
        let (mut score, mut best) = self.search_moves(node, lead);
        if let Some(proven) = self.recall_proof(entry, score) {
            return proven;
        }
        // The policy rates few fours highly, so the moves just tried may have left out a win by them.
        if score < beta
            && !value::is_decided(score)
            && entry.is_none_or(|entry| entry.bound == Bound::Lower)
            && let Some(win) = self.run_of_fours()
        {
            (score, best) = (win, Some(self.frames[ply].line[0]));
        }
        self.frames[ply].answer = best.or(self.frames[ply].answer);
        if !self.control.stopped() {
            let bound = Bound::of(score, alpha, beta);
            self.store(best, score, Self::stored_depth(node.depth), bound);
            if !value::is_decided(score) && !value::is_decided(alpha) && !value::is_decided(beta) {
                self.learn_correction(score, bound, depth);
            }
        }
        score
    }

    /// A bound teaches only if the corrected value lies on its wrong side.
    fn learn_correction(&mut self, score: i32, bound: Bound, depth: i32) {
        let correction = &mut self.history.of_mover_mut(&self.board).correction;
        let miss = score - self.frames[self.board.ply()].value - correction.of(&self.board);
        let uninformative = if miss > 0 { Bound::Upper } else { Bound::Lower };
        if bound != uninformative {
            correction.learn(&self.board, miss, depth, self.params);
        }
    }

    /// The table counts half plies.
    fn stored_depth(depth: i32) -> u8 {
        ((2 * depth + PLY - 1) / PLY).clamp(1, 255) as u8
    }

    pub fn entry_depth(entry: Entry) -> i32 {
        i32::from(entry.depth) * PLY / 2
    }

    fn is_deep_enough(&self, entry: Entry, depth: i32) -> bool {
        let slack = if entry.depth > 0 { self.params.table_slack } else { 0 };
        Self::entry_depth(entry) + slack >= depth
    }

    /// The evaluation, unless a search has shown that the score lies to one side of it.
    pub fn best_guess(eval: i32, entry: Option<Entry>) -> i32 {
        entry
            .filter(|entry| !value::is_decided(entry.score) && (entry.at_least(eval) || entry.at_most(eval)))
            .map_or(eval, |entry| entry.score)
    }

    /// `guess`, unless the leaf is won.
    #[inline(always)]
    pub fn leaf_or(&mut self, guess: i32, eval: i32, entry: Option<Entry>, beta: i32) -> i32 {
        let score = self.leaf(eval, entry, beta);
        if value::is_decided(score) { score } else { guess }
    }

    /// A stored win or loss that `score` falls short of. A shallow search must not replace it, or a
    /// win that the last move's search found could be let go.
    #[inline(always)]
    fn recall_proof(&mut self, entry: Option<Entry>, score: i32) -> Option<i32> {
        let proof = entry.filter(|entry| {
            entry.at_least(value::PROVEN.max(score + 1)) || entry.at_most((-value::PROVEN).min(score - 1))
        })?;
        let best = self.playable(proof.best);
        let line = &mut self.frames[self.board.ply()].line;
        if line.first() != best.as_ref() {
            line.clear();
            line.extend(best);
        }
        Some(proof.score)
    }

    /// A table move, checked in case two positions share a key.
    fn playable(&self, code: u16) -> Option<Point> {
        Point::from_code(code).filter(|&point| {
            self.board.size().contains(point)
                && self.board.grid().is_empty(point)
                && !self.board.is_foul(point, self.board.to_move())
        })
    }

    /// The extension of a table move that alone holds the score, or the node's score if another
    /// move reaches beta as well.
    fn singularity(&mut self, node: &Node, entry: Entry, point: Point) -> Result<i32, i32> {
        let reliable = entry.at_least(entry.score) && Self::entry_depth(entry) + 3 * PLY >= node.depth;
        if node.depth < self.params.singular_depth || !reliable || value::is_decided(entry.score) {
            return Ok(0);
        }
        let beta = entry.score - self.params.singular_margin * node.depth / PLY;
        let kind = if node.kind == Kind::Cut { Kind::Cut } else { Kind::All };
        let test = Node { kind, alpha: beta - 1, beta, depth: node.depth / 2, ..*node };
        match self.search_moves(test, Lead::Without(point)).0 {
            score if score < beta => Ok(self.params.singular_extension),
            _ if beta >= node.beta && node.kind != Kind::Principal => Err(beta),
            _ => Ok(0),
        }
    }

    /// The best score, and the move that raised alpha.
    fn search_moves(&mut self, mut node: Node, lead: Lead) -> (i32, Option<Point>) {
        let (us, slot) = (self.board.to_move(), self.pickers_in_use);
        let (mut best_score, mut best) = (-value::INFINITE, None);
        let (mut first, skipped) = match lead {
            Lead::None => (None, None),
            Lead::First { point, extension } => (Some((point, extension)), Some(point)),
            Lead::Without(point) => (None, Some(point)),
        };
        let mut failed = SmallVec::<[Point; 16]>::new();
        let (mut tried, mut breadth) = (0, self.breadth(&node));
        let mut refutation = None;
        loop {
            let (point, surprise, extension) = match first.take() {
                Some((point, extension)) => (point, 0, extension),
                None => {
                    if self.pickers_in_use == slot {
                        self.list_moves(node.menace, breadth);
                    }
                    // The opponent's key point is often ours.
                    if let Some(point) = refutation.take() {
                        self.pickers[slot].promote(point, self.params.key_point_bonus);
                    }
                    // A loss is claimed only after every move has been tried.
                    let is_lost = best_score <= -value::PROVEN;
                    let Some((point, surprise)) = self.pickers[slot].next(&self.board) else {
                        if is_lost && breadth == Breadth::Near {
                            (breadth, self.pickers_in_use) = (Breadth::Far, slot);
                            continue;
                        }
                        break;
                    };
                    if self.is_too_late(
                        &node,
                        tried,
                        surprise - i32::from(is_lost) * self.params.surprise_limit_lost,
                    ) {
                        if !is_lost {
                            break;
                        }
                        // A proof takes every move, and falling short of alpha takes none.
                        if node.kind != Kind::Principal
                            && node.alpha > SURE_LOSS
                            && !self.params.proves_losses
                        {
                            best_score = (node.alpha - LIKELY_LOSS).clamp(SURE_LOSS, value::MAX_EVAL);
                            break;
                        }
                    }
                    if Some(point) == skipped || self.board.is_foul(point, us) {
                        continue;
                    }
                    (point, surprise, 0)
                }
            };
            let score = self.search_move(&node, point, tried, surprise, extension);
            tried += 1;
            if self.control.stopped() {
                break;
            }
            best_score = best_score.max(score);
            if score > node.alpha {
                (node.alpha, best) = (score, Some(point));
                if node.kind == Kind::Principal {
                    self.extend_line(point);
                }
                if score >= node.beta {
                    self.history.reward(&self.board, node.menace, point, &failed, node.depth);
                    break;
                }
                if node.depth > 3 * PLY && !value::is_decided(score) {
                    node.depth -= self.params.raised_reduction;
                }
            } else {
                refutation = self.frames[self.board.ply() + 1].answer;
                if failed.len() < failed.inline_size() {
                    failed.push(point);
                }
            }
        }
        self.pickers_in_use = slot;
        if tried == 0 {
            best_score = self.score_without_reply(node.menace);
        }
        (best_score, best)
    }

    fn score_without_reply(&self, menace: Menace) -> i32 {
        let board = &self.board;
        let plies = match menace {
            // There is no pass, so black must foul.
            _ if board.empty_points().iter().all(|point| board.is_foul(point, board.to_move())) => 1,
            Menace::None => return 0,
            Menace::FourThree { .. } => 6,
            Menace::OpenFour | Menace::Five => 4,
        };
        if plies <= self.room() { value::loss_at(board.ply() + plies) } else { 0 }
    }

    fn breadth(&self, node: &Node) -> Breadth {
        let is_minor = node.kind != Kind::Principal && node.depth < self.params.near_depth;
        if is_minor && node.menace == Menace::None { Breadth::Near } else { Breadth::Full }
    }

    fn list_moves(&mut self, menace: Menace, breadth: Breadth) {
        if self.pickers.len() == self.pickers_in_use {
            self.pickers.push(Picker::new());
        }
        self.pickers[self.pickers_in_use].fill(
            &self.board,
            menace,
            breadth,
            &mut self.evaluator,
            self.history,
            self.params,
        );
        self.pickers_in_use += 1;
    }

    /// Searches one move: later ones first with a null window and less depth.
    pub fn search_move(
        &mut self,
        node: &Node,
        point: Point,
        tried: i32,
        surprise: i32,
        extension: i32,
    ) -> i32 {
        let defence = match node.menace {
            Menace::OpenFour if !self.is_four(point) => self.params.defence_extension,
            Menace::Five if self.board.rule().is_caro() => CARO_BLOCK_EXTENSION,
            _ => 0,
        };
        let (alpha, depth) = (node.alpha, node.depth - PLY + extension.max(defence));
        if tried == 0 {
            let is_minor_four = node.kind != Kind::Principal && self.is_four(point);
            let depth = depth - i32::from(is_minor_four) * self.params.first_four_reduction;
            return self.child(point, node.kind.next(), alpha, node.beta, depth);
        }
        let reduction = self.reduction(node, point, tried, surprise).min(depth).max(0);
        self.table.prefetch(self.board.key_after(point));
        self.play(point);
        let mut score = -self.search(Kind::Cut, -alpha - 1, -alpha, depth - reduction);
        if score > alpha && reduction > PLY / 2 && !value::is_decided(score) {
            let kind = if node.kind == Kind::Cut { Kind::All } else { Kind::Cut };
            let promise =
                i32::from(score > alpha + self.params.deeper_margin) - i32::from(score < alpha + NARROW_PASS);
            score = -self.search(kind, -alpha - 1, -alpha, depth + promise * PLY / 2);
        }
        if score > alpha && node.kind == Kind::Principal {
            score = -self.search(Kind::Principal, -node.beta, -alpha, depth);
        }
        self.undo();
        score
    }

    pub fn is_four(&self, point: Point) -> bool {
        self.board.threats(point, self.board.to_move()).any(Threats::FOUR)
    }
}

impl Kind {
    /// The kind of a node's first child.
    fn next(self) -> Self {
        match self {
            Self::Principal => Self::Principal,
            Self::Cut => Self::All,
            Self::All => Self::Cut,
        }
    }
}
