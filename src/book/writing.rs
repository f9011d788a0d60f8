//! One change to a book. Values are backed up before it is saved, and every conflict is named.

use std::collections::BTreeSet;
use std::ops::Deref;

use super::claim::Conflict;
use super::entry::Entry;
use super::key::{Key, Stones};
use super::reading::{Reading, SIZES, Sizes};
use super::values::Values;
use crate::game::{Game, Move, Side};

pub(crate) struct Writing {
    book: Reading,
    pub(super) sizes: Sizes,
    /// The keys and limits of the positions whose moves have new values. Those with more stones come later.
    pub(super) stale: BTreeSet<(Vec<u8>, u16)>,
    conflicts: BTreeSet<String>,
    /// The positions of the last game that was linked, as its user has them.
    line: Vec<Stones>,
}

impl Deref for Writing {
    type Target = Reading;

    fn deref(&self) -> &Reading {
        &self.book
    }
}

impl Writing {
    pub(super) fn begin(book: Reading) -> anyhow::Result<Self> {
        Ok(Self {
            sizes: book.sizes()?,
            book,
            stale: BTreeSet::new(),
            conflicts: BTreeSet::new(),
            line: Vec::new(),
        })
    }

    /// The book with every value backed up, which is not saved yet.
    pub(super) fn finish(mut self) -> anyhow::Result<Reading> {
        self.settle()?;
        self.book.rows.set(&[SIZES], Some(&postcard::to_allocvec(&self.sizes)?))?;
        Ok(self.book)
    }

    pub fn sizes(&self) -> Sizes {
        self.sizes
    }

    /// Backs all values up, and gives the conflicts that have come to light since it was last asked.
    pub(super) fn conflicts(&mut self) -> anyhow::Result<Vec<String>> {
        self.settle()?;
        Ok(std::mem::take(&mut self.conflicts).into_iter().collect())
    }

    pub(super) fn name_conflict(&mut self, stones: &Stones, conflict: Conflict) {
        let key = stones.key().bytes;
        let as_given = self.line.iter().find(|given| given.key().bytes == key).unwrap_or(stones);
        self.conflicts.insert(conflict.at(&as_given.under(stones.limit)));
    }

    /// For a conflict that is not one of values.
    pub(super) fn note_conflict(&mut self, text: String) {
        self.conflicts.insert(text);
    }

    pub(super) fn set_row(&mut self, key: &[u8], value: Option<&[u8]>) -> anyhow::Result<()> {
        Ok(self.book.rows.set(key, value)?)
    }

    /// Stores `entry` in place of the `old` one.
    pub(super) fn store(&mut self, key: &Key, old: Option<&Entry>, entry: &Entry) -> anyhow::Result<()> {
        self.sizes.positions += u64::from(old.is_none());
        if old != Some(entry) {
            self.set_row(&key.bytes, Some(&postcard::to_allocvec(entry)?))?;
        }
        Ok(())
    }

    /// Changes a position's entry, which is made if there is none. Its values are for [`Self::update_values`].
    pub(super) fn update<R>(
        &mut self,
        stones: &Stones,
        change: impl FnOnce(&Key, &mut Entry) -> R,
    ) -> anyhow::Result<R> {
        let (key, old) = self.find(stones)?;
        let mut entry = old.clone().unwrap_or_default();
        let result = change(&key, &mut entry);
        self.store(&key, old.as_ref(), &entry)?;
        Ok(result)
    }

    /// Changes a position's values under its limit, and has all that leads to it worked out again.
    pub(super) fn update_values(
        &mut self,
        stones: &Stones,
        change: impl FnOnce(&mut Values) -> Option<Conflict>,
    ) -> anyhow::Result<()> {
        let conflict = self.update(stones, |_, entry| entry.change_values(stones.limit, change))?;
        conflict.into_iter().for_each(|conflict| self.name_conflict(stones, conflict));
        self.stale.insert((stones.key().bytes, stones.limit));
        self.make_listers_stale(stones)
    }

    pub(super) fn make_listers_stale(&mut self, stones: &Stones) -> anyhow::Result<()> {
        for (parent, _) in self.listers(stones)?.into_iter().filter(|(_, mv)| *mv != Move::Pass) {
            self.stale.insert((parent.key().bytes, parent.limit));
        }
        Ok(())
    }

    /// Works out each stale position from its moves, after all that follow it.
    pub(super) fn settle(&mut self) -> anyhow::Result<()> {
        while let Some((key, limit)) = self.stale.pop_last() {
            let stones = Stones::from_key(&key)?.under(limit);
            let (key, Some(old)) = self.find(&stones)? else { continue };
            let mut moves = Vec::new();
            for (mv, _, next) in self.listed(&stones, &key, &old)? {
                // Nobody is forced to pass, and two passes would go round in a circle.
                if let Some((place, values)) = key.least_of(mv).zip(next.values(limit))
                    && !stones.is_foul(mv)
                {
                    moves.push((place, values.clone()));
                }
            }
            let mut entry = old.clone();
            let conflict = entry.change_values(limit, |values| {
                values.back_up(&moves);
                values.resolve()
            });
            conflict.into_iter().for_each(|conflict| self.name_conflict(&stones, conflict));
            self.store(&key, Some(&old), &entry)?;
            let outward = |entry: &Entry| entry.values(limit).map(|values| (values.value(), values.nodes()));
            if outward(&entry) != outward(&old) {
                self.make_listers_stale(&stones)?;
            }
        }
        Ok(())
    }

    /// Lists the moves of `game`, so that an export reaches its position.
    pub fn link(&mut self, game: &Game) -> anyhow::Result<Stones> {
        let end = Stones::of(game)?;
        let moves = game.renju().map(|_| game.position().history()).unwrap_or_default();
        let is_in_turn = game.stones().iter().enumerate().all(|(at, stone)| stone.side == Side::after(at));
        self.line = vec![end.clone()];
        let mut stones = Stones::empty(end.rule, end.size).under(end.limit);
        for mv in moves.into_iter().filter(|_| is_in_turn) {
            self.list(&stones, mv)?;
            self.line.push(stones.clone());
            stones = stones.after(mv).unwrap_or(stones);
            self.update(&stones, |_, _| ())?;
        }
        self.update(&end, |_, _| ())?;
        Ok(end)
    }

    /// Gives a position a move, whose value then counts for it.
    pub(super) fn list(&mut self, stones: &Stones, mv: Move) -> anyhow::Result<()> {
        let is_new = self.update(stones, |key, entry| {
            let before = entry.moves.len();
            entry.add_move(key, mv);
            entry.moves.len() > before
        })?;
        if let Some(next) = stones.after(mv).filter(|_| is_new) {
            for values in self.find(&next)?.1.unwrap_or_default().values {
                self.stale.insert((stones.key().bytes, values.limit));
            }
        }
        Ok(())
    }
}
