//! Which nodes and moves are left out, and which are searched less deeply.

use super::node::{Kind, Node};
use super::params::PLY;
use super::picker::log2;
use super::searcher::Searcher;
use crate::engine::{Entry, value};
use crate::renju::Point;
use crate::renju::eval::BIT;
use crate::renju::tactics::Menace;

/// Of a middlegame.
pub(super) const USUAL_DOUBT: i32 = 150;
const MAX_LAG: i32 = 300;
/// Margins grow with the score up to here.
const MAX_TILT: i32 = 1500;
/// A stored search that is shallower by more than this ends no node, however high its score.
const MAX_SHORTFALL: i32 = 4 * PLY;

impl Node {
    /// How far the evaluation lies below alpha, as far as that matters.
    fn lag(&self) -> i32 {
        (self.alpha - self.eval).clamp(-MAX_LAG, MAX_LAG)
    }
}

impl Searcher<'_, '_> {
    /// Ends a node whose evaluation or stored score lies too far outside the window for its depth to matter.
    pub fn prune_node(&mut self, node: &Node, entry: Option<Entry>) -> Option<i32> {
        if node.kind == Kind::Principal || value::is_decided(node.beta) || node.menace == Menace::Five {
            return None;
        }
        let (params, eval) = (self.params, node.eval);
        // An entry that is deep enough has had its say in `search`.
        if let Some(entry) = entry.filter(|entry| entry.depth > 0 && !value::is_decided(entry.score))
            && let shortfall @ 1..=MAX_SHORTFALL = node.depth - Self::entry_depth(entry)
            && entry.at_least(node.beta + params.shortfall_margin * (shortfall + PLY) / PLY)
        {
            return Some((entry.score + node.beta) / 2);
        }
        let percent = 100
            + params.margin_doubt * (node.doubt - USUAL_DOUBT) / USUAL_DOUBT
            + params.margin_tilt * node.beta.abs().min(MAX_TILT) / 1000;
        let scaled = |margin: i32| (margin * percent.max(0) / 100).max(0);
        let guess = Self::best_guess(eval, entry);
        let margin = params.futility_base + params.futility_per_ply * node.depth / PLY
            - i32::from(node.improving) * params.futility_improving
            + i32::from(node.menace != Menace::None) * params.futility_menace;
        if guess - scaled(margin) >= node.beta {
            self.leaf(eval, entry, -value::INFINITE);
            return Some((guess + node.beta) / 2);
        }
        let hopeless =
            guess + scaled(params.razor_base + params.razor_per_ply * node.depth / PLY) <= node.alpha;
        hopeless.then(|| self.leaf_or(guess, eval, entry, value::INFINITE))
    }

    /// Whether a move of this `surprise` is left out, with all that follow, once so many were `tried`.
    pub fn is_too_late(&self, node: &Node, tried: i32, surprise: i32) -> bool {
        let params = self.params;
        let by_kind = match node.kind {
            Kind::Principal => params.surprise_limit_principal,
            Kind::Cut => params.surprise_limit_cut_node,
            Kind::All => 0,
        };
        tried > 0
            && surprise + params.surprise_limit_lag * node.lag() / 100
                > params.surprise_limit_base + by_kind + params.surprise_limit_per_ply * node.depth / PLY
    }

    pub fn reduction(&self, node: &Node, point: Point, tried: i32, surprise: i32) -> i32 {
        let params = self.params;
        let lateness = log2((node.depth / PLY + 1) as u32) * log2(tried as u32 + 1) / BIT;
        let by_kind = match node.kind {
            Kind::Principal => params.reduce_principal,
            Kind::Cut => params.reduce_cut_node,
            Kind::All => 0,
        };
        let by_move = match (self.is_four(point), node.menace) {
            (true, _) => params.reduce_four,
            (false, Menace::None) => 0,
            (false, _) => params.reduce_defence,
        };
        params.reduce_base
            + (params.reduce_late * lateness / 2 + params.reduce_surprise * surprise) / BIT
            + (params.reduce_lag * node.lag() + params.reduce_doubt * (node.doubt - USUAL_DOUBT)) / 100
            + by_kind
            + by_move
            + i32::from(self.board.ply() == 0) * params.reduce_root
            + i32::from(!node.improving) * params.reduce_worsening
    }
}
