//! Corrects and deletes entries.

use anyhow::{Context, ensure};
use fxhash::FxHashSet;

use super::entry::{Bound, Estimate, MAX_COMMENT_BYTES, MAX_LABEL_BYTES};
use super::key::{Stones, place};
use super::transaction::Writing;
use crate::analysis::book::Value;
use crate::game::{Game, Spot};

pub(crate) enum Change {
    /// For the side to move. It takes the place of every value that the position had.
    Value(Option<Value>),
    Depth(u8),
    Mark(Option<u8>),
    /// An empty text removes it.
    Comment(String),
    Label(Spot, String),
}

impl Writing<'_> {
    pub fn change(&mut self, game: &Game, change: Change) -> anyhow::Result<()> {
        let stones = self.link(game)?;
        self.update(&stones, |key, entry| {
            match change {
                Change::Value(value) => {
                    entry.proved = value.and_then(Value::proved);
                    entry.rest = None;
                    entry.estimate = match value {
                        Some(Value::Estimate(points)) => {
                            Some(Estimate { points, bound: Bound::Exact, depth: 0, nodes: 0 })
                        }
                        _ => None,
                    };
                }
                Change::Depth(depth) => {
                    let estimate = entry.estimate.as_mut().context("the position has no estimate")?;
                    (estimate.depth, estimate.nodes) = (depth, 0);
                }
                Change::Mark(mark) => entry.mark = mark,
                Change::Comment(text) => {
                    entry.comment.clear();
                    ensure!(
                        entry.add_comment(text.trim()),
                        "a comment may have at most {MAX_COMMENT_BYTES} bytes"
                    );
                }
                Change::Label(spot, text) => {
                    ensure!(stones.is_on_board(spot), "the label is off the board");
                    let stored = key.stored(place(spot));
                    entry.labels.retain(|label| label.0 != stored);
                    ensure!(
                        text.trim().is_empty() || entry.add_label(stored, text.trim()),
                        "a position's labels may have at most {MAX_LABEL_BYTES} bytes"
                    );
                }
            }
            Ok(())
        })??;
        if self.find(&stones)?.1.is_some_and(|entry| entry.value().is_none()) {
            self.reopen_listers(&stones, false)?;
        }
        self.back_up_from(&stones)
    }

    /// Their searches relied on a value that is gone. With `unlink`, the move goes too.
    fn reopen_listers(&mut self, stones: &Stones, unlink: bool) -> anyhow::Result<()> {
        for (parent, mv) in self.listers(stones)? {
            self.update(&parent, |key, entry| {
                entry.rest = None;
                entry.moves.retain(|&stored| !unlink || !key.is_like(stored, mv));
            })?;
            self.back_up_from(&parent)?;
        }
        Ok(())
    }

    /// Deletes a position, and with `branch` all after it that no other position leads to. Returns how many went.
    pub fn delete(&mut self, stones: &Stones, branch: bool) -> anyhow::Result<u64> {
        self.reopen_listers(stones, true)?;
        let mut deleted = 0;
        let mut doomed = vec![stones.clone()];
        while let Some(stones) = doomed.pop() {
            let (key, Some(entry)) = self.find(&stones)? else { continue };
            self.positions.remove(&key.bytes[..])?;
            deleted += 1;
            for (_, next, _) in self.listed(&stones, &key, &entry)?.into_iter().filter(|_| branch) {
                if self.listers(&next)?.is_empty() {
                    doomed.push(next);
                }
            }
        }
        Ok(deleted)
    }

    /// Deletes the branch of each move whose value for its mover `is_doomed`. With `deep`, the moves
    /// that stay are searched for more.
    pub fn delete_moves(
        &mut self,
        start: &Stones,
        is_doomed: impl Fn(Option<Value>) -> bool,
        deep: bool,
    ) -> anyhow::Result<u64> {
        let mut deleted = 0;
        let mut seen = FxHashSet::default();
        let mut pending = vec![start.clone()];
        while let Some(stones) = pending.pop() {
            let (key, entry) = self.find(&stones)?;
            let mut moves: Vec<_> = self
                .listed(&stones, &key, &entry.unwrap_or_default())?
                .into_iter()
                .map(|next| next.0)
                .collect();
            if seen.is_empty() {
                // All that a user sees on the board, listed or not.
                moves = self.look_up(&stones)?.moves.into_iter().map(|known| known.mv).collect();
            }
            for next in moves.into_iter().filter_map(|mv| stones.after(mv)) {
                let (key, Some(entry)) = self.find(&next)? else { continue };
                if is_doomed(entry.value().map(|value| value.turned(1))) {
                    deleted += self.delete(&next, true)?;
                } else if deep && seen.insert(key.digest()) {
                    pending.push(next);
                }
            }
        }
        Ok(deleted)
    }
}
