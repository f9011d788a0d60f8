//! Corrects and deletes entries.

use anyhow::{bail, ensure};
use fxhash::FxHashSet;

use super::claim::{Claim, Conflict, combine};
use super::entry::{MAX_COMMENT_BYTES, MAX_LABEL_BYTES};
use super::key::{Stones, place};
use super::reading::VISITS;
use super::values::Values;
use super::writing::Writing;
use crate::analysis::book::{Basis, Bound, Forced, Mark, Value};
use crate::game::{Game, Spot};

/// Values are for the side to move.
pub(crate) enum Change {
    /// It takes the place of what was asserted or estimated before.
    Assert(Forced),
    Estimate(i16),
    /// Removes all that the position's own searches and assertions have said.
    RemoveValue,
    /// Yixin-Board's fields, each of which leaves the others alone. The tag is the mark if there is one, and
    /// else the forced result.
    RemoveTag,
    Score(i16),
    Depth(u8),
    Mark(Option<Mark>),
    /// An empty text removes it.
    Comment(String),
    Label(Spot, String),
}

impl Values {
    /// Makes room for a person's new `value`. Fails if a firmer one says otherwise.
    fn give_way_to(&mut self, value: Value) -> anyhow::Result<()> {
        let agrees = |held: Value| {
            held.forced().zip(value.forced()).is_some_and(|(one, other)| one.agrees_with(other))
        };
        self.result.take_if(|own| own.value.basis() == Some(Basis::Asserted) && !agrees(own.value));
        let firm = self.verdict().filter(|verdict| verdict.value.basis() > value.basis());
        if let Some(verdict) = firm.filter(|verdict| !agrees(verdict.value)) {
            let place =
                if verdict.is_backed_up { "the move that it is backed up from" } else { "that value" };
            bail!(
                "conflict: the side to move {}, which outranks the new value; to overrule it, first remove {place}",
                verdict.value.with_basis()
            );
        }
        Ok(())
    }

    /// A person's estimate outranks any that a search has given so far.
    fn set_estimate(&mut self, claim: Claim) {
        if self.backed.is_some_and(|backed| backed.forced().is_none()) {
            self.rest = None;
        }
        self.estimate = Some(claim);
    }

    fn set_score(&mut self, points: i16) -> Option<Conflict> {
        let claim = Claim::of_foreign_score(points, Bound::Exact, self.effort().0);
        if claim.value.forced().is_none() {
            self.set_estimate(claim);
            return None;
        }
        // The score gives an asserted result its length.
        self.result
            .take_if(|own| own.value.basis() == Some(Basis::Asserted) && combine(*own, claim).1.is_none());
        self.take(claim)
    }

    fn set_depth(&mut self, depth: u8) {
        if self.result.is_none() {
            self.estimate.get_or_insert(Claim::of(Value::Estimate(0)));
        }
        for claim in [&mut self.result, &mut self.estimate].into_iter().flatten() {
            *claim = Claim { depth, nodes: 0, ..*claim };
        }
    }

    fn change(&mut self, change: &Change) -> anyhow::Result<Option<Conflict>> {
        match *change {
            Change::Assert(forced) => {
                let value = Value::Forced(forced, Basis::Asserted);
                self.give_way_to(value)?;
                return Ok(self.take(Claim::of(value)));
            }
            Change::Estimate(points) => {
                self.give_way_to(Value::Estimate(points))?;
                self.set_estimate(Claim::of(Value::Estimate(points)));
            }
            Change::RemoveValue => *self = Self::under(self.limit),
            Change::RemoveTag => self.result = None,
            Change::Score(points) => return Ok(self.set_score(points)),
            Change::Depth(depth) => self.set_depth(depth),
            Change::Mark(_) | Change::Comment(_) | Change::Label(..) => {}
        }
        Ok(None)
    }
}

impl Writing {
    pub fn change(&mut self, game: &Game, change: Change) -> anyhow::Result<()> {
        let stones = self.link(game)?;
        self.settle()?;
        let is_marked = self.find(&stones)?.1.is_some_and(|entry| entry.mark.is_some());
        match change {
            Change::Mark(mark) => self.update(&stones, |_, entry| entry.mark = mark),
            Change::RemoveTag if is_marked => self.update(&stones, |_, entry| entry.mark = None),
            Change::Comment(text) => self.update(&stones, |_, entry| {
                entry.comment.clear();
                ensure!(
                    entry.add_comment(text.trim()),
                    "a comment may have at most {MAX_COMMENT_BYTES} bytes"
                );
                Ok(())
            })?,
            Change::Label(spot, text) => self.update(&stones, |key, entry| {
                ensure!(stones.is_on_board(spot), "the label is off the board");
                let stored = key.stored(place(spot));
                entry.labels.retain(|label| key.least(label.0) != key.least(stored));
                ensure!(
                    text.trim().is_empty() || entry.add_label(stored, text.trim()),
                    "a position's labels may have at most {MAX_LABEL_BYTES} bytes"
                );
                Ok(())
            })?,
            _ => self.change_value(game, &stones, &change),
        }
    }

    fn change_value(&mut self, game: &Game, stones: &Stones, change: &Change) -> anyhow::Result<()> {
        // Another order of moves may reach the same stones without a foul.
        if let Some(ending) = game.ending().filter(|ending| ending.cause().foul().is_none()) {
            self.remember_ending(stones, Forced::of(ending, game.to_move()))?;
        }
        let held = self.find(stones)?.1.and_then(|entry| entry.values(stones.limit).cloned());
        let mut values = held.unwrap_or(Values::under(stones.limit));
        let conflict = values.change(change)?;
        self.update_values(stones, |held| {
            *held = values;
            conflict
        })
    }

    /// Removes a position's entry and its list of games.
    fn remove(&mut self, key: &[u8]) -> anyhow::Result<()> {
        let mut keys = vec![key.to_vec()];
        self.rows.scan(&[key, &[VISITS]].concat(), |key, _| {
            keys.push(key.to_vec());
            Ok(())
        })?;
        self.sizes.positions -= 1;
        keys.iter().try_for_each(|key| self.set_row(key, None))
    }

    /// Deletes a position, and with `branch` all after it that no other position leads to. Returns how many went.
    pub fn delete(&mut self, stones: &Stones, branch: bool) -> anyhow::Result<u64> {
        for (parent, mv) in self.listers(stones)? {
            let limits = self.update(&parent, |key, entry| {
                entry.moves.retain(|&stored| !key.is_like(stored, mv));
                Vec::from_iter(entry.values.iter().map(|values| values.limit))
            })?;
            self.stale.extend(limits.into_iter().map(|limit| (parent.key().bytes, limit)));
        }
        let mut deleted = 0;
        let mut doomed = vec![stones.clone()];
        while let Some(stones) = doomed.pop() {
            let (key, Some(entry)) = self.find(&stones)? else { continue };
            self.remove(&key.bytes)?;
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
                if is_doomed(entry.value(next.limit).map(|value| value.turned(1))) {
                    deleted += self.delete(&next, true)?;
                } else if deep && seen.insert(key.digest()) {
                    pending.push(next);
                }
            }
        }
        Ok(deleted)
    }
}
