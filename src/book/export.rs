//! From positions back to a tree.

use fxhash::FxHashSet;

use super::key::{Stones, spot};
use super::reading::Reading;
use crate::analysis::book::GameCounts;
use crate::game::{Action, Game, Side};
use crate::record::{GameRecord, NodeId, Note};

pub(crate) struct Tree {
    pub record: GameRecord,
    /// It has values, marks or game statistics, which a tree does not hold.
    pub has_figures: bool,
    /// Of the whole book's positions, those of other rules and boards, and those that no line reaches.
    pub elsewhere: u64,
    pub unreached: u64,
    /// The values go on the moves as labels.
    with_values: bool,
    seen: FxHashSet<u128>,
}

impl Tree {
    pub fn positions(&self) -> u64 {
        self.seen.len() as u64
    }
}

impl Reading {
    /// The book from `game` on. A position that several lines reach goes on after the first of them.
    /// From the empty board, one that no line reaches is a variation if the tree may have set-up stones.
    pub fn tree(&self, game: &Game, with_values: bool, with_set_up: bool) -> anyhow::Result<Tree> {
        let start = Stones::of(game)?;
        let mut tree = Tree {
            record: GameRecord::of(game),
            has_figures: false,
            elsewhere: 0,
            unreached: 0,
            with_values,
            seen: FxHashSet::default(),
        };
        let end = tree.record.end();
        self.grow(&mut tree, end, start.clone())?;
        if start.count() > 0 || tree.positions() == self.sizes()?.positions {
            return Ok(tree);
        }
        self.entries(|stones, _| {
            if stones.prefix() != start.prefix() {
                tree.elsewhere += 1;
                return Ok(());
            }
            if tree.seen.contains(&stones.key().digest()) {
                return Ok(());
            }
            if !with_set_up {
                tree.unreached += 1;
                return Ok(());
            }
            if tree.record.children(NodeId::ROOT).next().is_none() {
                // The main line stays a plain one, which every format can hold.
                tree.record.add(NodeId::ROOT, Side::First, None);
            }
            let node = tree.record.add(NodeId::ROOT, stones.to_move, None);
            for side in Side::BOTH {
                for &place in &stones.places[side] {
                    tree.record.add_note(node, Note::Stone(spot(place), Some(side)));
                }
            }
            tree.record.add_note(node, Note::ToMove(stones.to_move));
            self.grow(&mut tree, node, stones.under(start.limit))
        })?;
        Ok(tree)
    }

    fn grow(&self, tree: &mut Tree, node: NodeId, stones: Stones) -> anyhow::Result<()> {
        let mut pending = vec![(node, stones)];
        while let Some((node, stones)) = pending.pop() {
            let (key, entry) = self.find(&stones)?;
            let Some(entry) = entry.filter(|_| tree.seen.insert(key.digest())) else { continue };
            tree.has_figures |=
                !entry.values.is_empty() || entry.mark.is_some() || entry.games != GameCounts::default();
            let first_child = pending.len();
            for mv in entry.moves.iter().map(|&stored| key.shown_move(stored)) {
                let Some(next) = stones.after(mv) else { continue };
                let is_free = |at: &_| {
                    tree.with_values && entry.labels.iter().all(|label| spot(key.shown(label.0)) != *at)
                };
                if let Some(at) = mv.spot().filter(is_free)
                    && let Some(value) = self.find(&next)?.1.and_then(|next| next.value(stones.limit))
                    && !stones.is_foul(mv)
                {
                    tree.record.add_note(node, Note::Label(at, value.turned(1).tag()));
                }
                pending.push((tree.record.add(node, stones.to_move, Some(Action::Move(mv))), next));
            }
            pending[first_child..].reverse();
            tree.record.add_note(node, Note::Comment(entry.comment));
            for (stored, text) in entry.labels {
                tree.record.add_note(node, Note::Label(spot(key.shown(stored)), text));
            }
        }
        Ok(())
    }
}
