//! Which moves of a game were their player's free choice.

use serde::Serialize;

use crate::game::{Action, Move, OpeningRule};
use crate::record::{GameRecord, NodeId, Note};
use crate::renju::{Rule, Size};

/// The most fifth moves that any rule asks for, in practice.
const MOST_OFFERS: usize = 10;

/// How a move came about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Freedom {
    /// Its player chose it, to win.
    Free,
    /// It was laid down for the players.
    Imposed,
    /// A swap could follow, so it was meant to be level.
    BeforeSwap,
    /// A fifth move: the one that white kept of this many.
    Offered(#[serde(skip)] usize),
}

/// The opening of one branch.
pub(super) struct Opening {
    imposed: usize,
    before_swap: usize,
    offers: Option<usize>,
    /// The record does not say that there was an opening rule, but its moves look so.
    pub is_assumed: bool,
}

impl Opening {
    pub fn of(record: &GameRecord, last: NodeId) -> Self {
        let mut made = 0;
        let mut before_swap = 0;
        let mut declared = None;
        let mut offered = Vec::new();
        for action in record.path(last).into_iter().filter_map(|node| record.action(node)) {
            match action {
                Action::Swap | Action::Stay => before_swap = made,
                Action::Declare(number) => declared = Some(usize::from(number)),
                Action::Offer(spot) => offered.push(spot),
                // Databases list only the offers that were not kept.
                Action::Choose(spot) if !offered.contains(&spot) => offered.push(spot),
                _ => {}
            }
            made += usize::from(action.as_move().is_some());
        }
        let has_decisions = before_swap > 0 || !offered.is_empty();
        let is_assumed = record.setup.opening_rule.is_none() && !has_decisions && looks_ruled(record, last);
        let is_renju = record.setup.rule_and_size().is_some_and(|(rule, _)| rule == Rule::Renju);
        let (laid, usual_offers) = match record.setup.opening_rule {
            Some(OpeningRule::Swap2) => (3, None),
            Some(OpeningRule::Rif) => (3, Some(2)),
            Some(OpeningRule::Yamaguchi) => (3, Some(MOST_OFFERS)),
            Some(OpeningRule::Soosyrv8) => (4, Some(8)),
            // A record that keeps the decisions would have the ten offers too.
            Some(OpeningRule::Taraguchi10) if has_decisions && offered.is_empty() => (5, None),
            Some(OpeningRule::Taraguchi10) => (4, Some(MOST_OFFERS)),
            None if is_assumed || (has_decisions && is_renju) => (4, Some(MOST_OFFERS)),
            Some(OpeningRule::Free) | None => (0, None),
        };
        let recorded_offers = declared.or((!offered.is_empty()).then_some(offered.len()));
        Self {
            imposed: record.imposed,
            before_swap: before_swap.max(laid),
            offers: recorded_offers.or(usual_offers),
            is_assumed,
        }
    }

    /// Of the move with this `number`, from 1.
    pub fn freedom(&self, number: usize) -> Freedom {
        match self.offers {
            _ if number <= self.imposed => Freedom::Imposed,
            _ if number <= self.before_swap => Freedom::BeforeSwap,
            Some(offers @ 2..) if number == 5 => Freedom::Offered(offers),
            _ => Freedom::Free,
        }
    }
}

/// Whether a renju game starts as one of the 26 openings do, with nobody's stones imposed.
fn looks_ruled(record: &GameRecord, last: NodeId) -> bool {
    let is_near =
        |(mv, reach): (&Move, u32)| mv.spot().is_some_and(|spot| record.setup.off_centre(spot) <= reach);
    let is_set_up = |node: NodeId| record.notes(node).iter().any(|note| matches!(note, Note::Stone(..)));
    let moves = record.moves_to(last);
    record.setup.rule_and_size() == Some((Rule::Renju, Size::STANDARD))
        && record.imposed == 0
        && moves.len() > 1
        && moves.iter().zip(0..3).all(is_near)
        && !record.path(last).into_iter().any(is_set_up)
}
