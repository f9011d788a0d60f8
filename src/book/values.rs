//! Keeps searches, and backs values up to the positions that lead to them.

use super::entry::{Bound, Entry, Estimate};
use super::key::Stones;
use super::transaction::Writing;
use crate::analysis::book::{Proved, Value};
use crate::engine::Report;
use crate::game::{Game, Move, Side};

/// The rest of the moves, when a search has found none that is worth a look.
pub(super) const NO_MORE: Value = Value::Proved(Proved::Loss(Some(0)));

impl Entry {
    fn note_search(&mut self, value: Value, depth: u32, nodes: u64) -> bool {
        let estimate = Estimate {
            points: value.score().points() as i16,
            bound: Bound::Exact,
            depth: depth as u8,
            nodes,
        };
        let is_better = estimate.outranks(self.estimate);
        self.proved = self.proved.or(value.proved());
        if is_better && value.proved().is_none() {
            self.estimate = Some(estimate);
        }
        is_better
    }
}

/// A win needs one winning move. Any other value needs a search that has seen the rest.
fn backed(rest: Option<Value>, values: impl Iterator<Item = Value>) -> Option<Value> {
    let values: Vec<Value> = values.chain(rest).collect();
    let best = values.iter().copied().max_by_key(|value| value.score())?;
    match best {
        Value::Proved(Proved::Win(_)) => Some(best),
        Value::Proved(Proved::Draw) if values.iter().any(|value| value.proved().is_none()) => {
            rest.map(|_| Value::Estimate(0))
        }
        _ => rest.map(|_| best),
    }
}

/// Which first moves a search has considered.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Searched {
    AllMoves,
    /// Those that the book had no value for.
    NewMoves,
}

impl Writing<'_> {
    /// Lists the moves of `game`, so that an export reaches its position.
    pub fn link(&mut self, game: &Game) -> anyhow::Result<Stones> {
        let end = Stones::of(game)?;
        let moves = game.renju().map(|_| game.position().history()).unwrap_or_default();
        let is_in_turn = game.stones().iter().enumerate().all(|(at, stone)| stone.side == Side::after(at));
        let mut stones = Stones::empty(end.rule, end.size);
        for mv in moves.into_iter().filter(|_| is_in_turn) {
            self.update(&stones, |key, entry| entry.add_move(key, mv))?;
            stones = stones.after(mv).unwrap_or(stones);
            self.update(&stones, |_, _| ())?;
        }
        self.update(&end, |_, _| ())?;
        Ok(end)
    }

    /// Keeps the lines of a search for the `wanted` best moves. With `is_widening`, it left out the
    /// moves that have a value; else it left out none.
    pub fn remember(
        &mut self,
        game: &Game,
        report: &Report<Move>,
        wanted: usize,
        searched: Searched,
    ) -> anyhow::Result<()> {
        let is_widening = searched == Searched::NewMoves;
        let stones = self.link(game)?;
        let Some(last) = report.lines.last().filter(|_| report.depth > 0) else { return Ok(()) };
        let mut children = Vec::new();
        for line in &report.lines {
            let Some(next) = stones.after(line.moves[0]) else { continue };
            let nodes = (report.nodes / report.lines.len() as u64).max(1);
            self.update(&next, |_, entry| {
                entry.note_search(Value::of(line.score).turned(-1), report.depth - 1, nodes)
            })?;
            children.push(next);
        }
        self.update(&stones, |key, entry| {
            report.lines.iter().for_each(|line| entry.add_move(key, line.moves[0]));
            // Its proof stays with the move, where a correction can reach it.
            let own = Some(Value::of(report.lines[0].score))
                .filter(|value| !is_widening && value.proved().is_none());
            let is_better = own.is_none_or(|value| entry.note_search(value, report.depth, report.nodes));
            if is_better || entry.rest.is_none() {
                // That the last line wins says nothing of the others.
                let bound = Some(last.score).filter(|score| score.win_in().is_none()).map(Value::of);
                entry.rest = if report.lines.len() < wanted { Some(NO_MORE) } else { bound };
            }
        })?;
        children.iter().try_for_each(|child| self.back_up_from(child))?;
        self.back_up_from(&stones)
    }

    /// Works out a position's value from its moves, and tells whether that changed it.
    pub(super) fn refresh(&mut self, stones: &Stones) -> anyhow::Result<bool> {
        let (key, Some(entry)) = self.find(stones)? else { return Ok(false) };
        // Nobody is forced to pass, and two passes would go round in a circle.
        let listed = self.listed(stones, &key, &entry)?.into_iter().filter(|next| next.0 != Move::Pass);
        let backed = backed(entry.rest, listed.filter_map(|next| Some(next.2.value()?.turned(1))));
        self.update(stones, |_, changed| {
            changed.backed = backed;
            changed.value() != entry.value()
        })
    }

    /// After a change to `stones`: refreshes it and all that leads to it, by any order of moves.
    pub(super) fn back_up_from(&mut self, stones: &Stones) -> anyhow::Result<()> {
        self.refresh(stones)?;
        let mut changed = vec![stones.clone()];
        while let Some(stones) = changed.pop() {
            for (parent, _) in self.listers(&stones)? {
                if self.refresh(&parent)? {
                    changed.push(parent);
                }
            }
        }
        Ok(())
    }
}
