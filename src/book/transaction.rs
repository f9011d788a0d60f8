//! The book's tables inside one transaction, and look-ups in them.

use std::cmp::Reverse;

use anyhow::Context;
use fxhash::FxHashSet;
use redb::{ReadOnlyTable, ReadTransaction, ReadableTable, Table, TableDefinition, WriteTransaction};

use super::entry::Entry;
use super::key::{Key, Stones, spot};
use crate::analysis::book::{BEST, BookPosition, Facts, KnownMove};
use crate::game::{Move, spot_of_point};

pub(super) type Bytes = &'static [u8];

const POSITIONS: TableDefinition<Bytes, Bytes> = TableDefinition::new("positions");
const GAMES: TableDefinition<Bytes, Bytes> = TableDefinition::new("games");

pub(crate) struct Transaction<T> {
    pub(super) positions: T,
    /// The games that have been counted, by their fingerprints.
    pub(super) games: T,
}

pub(crate) type Reading = Transaction<ReadOnlyTable<Bytes, Bytes>>;
pub(crate) type Writing<'a> = Transaction<Table<'a, Bytes, Bytes>>;

fn decode(stones: &Stones, bytes: &[u8]) -> anyhow::Result<Entry> {
    let is_sound = |entry: &Entry| {
        let mut places = entry.moves.iter().flatten().chain(entry.labels.iter().map(|label| &label.0));
        places.all(|&place| stones.is_on_board(spot(place)))
    };
    postcard::from_bytes(bytes).ok().filter(is_sound).context("an entry in it is damaged")
}

impl Reading {
    pub(super) fn open(transaction: &ReadTransaction) -> anyhow::Result<Self> {
        Ok(Self { positions: transaction.open_table(POSITIONS)?, games: transaction.open_table(GAMES)? })
    }
}

impl<'a> Writing<'a> {
    pub(super) fn open(transaction: &'a WriteTransaction) -> anyhow::Result<Self> {
        Ok(Self { positions: transaction.open_table(POSITIONS)?, games: transaction.open_table(GAMES)? })
    }

    /// Changes a position's entry, which is made if there is none.
    pub(super) fn update<R>(
        &mut self,
        stones: &Stones,
        change: impl FnOnce(&Key, &mut Entry) -> R,
    ) -> anyhow::Result<R> {
        let (key, old) = self.find(stones)?;
        let mut entry = old.clone().unwrap_or_default();
        let result = change(&key, &mut entry);
        if old.as_ref() != Some(&entry) {
            self.positions.insert(&key.bytes[..], &postcard::to_allocvec(&entry)?[..])?;
        }
        Ok(result)
    }
}

impl<T: ReadableTable<Bytes, Bytes>> Transaction<T> {
    pub(super) fn find(&self, stones: &Stones) -> anyhow::Result<(Key, Option<Entry>)> {
        let key = stones.key();
        let entry =
            self.positions.get(&key.bytes[..])?.map(|found| decode(stones, found.value())).transpose()?;
        Ok((key, entry))
    }

    /// The positions and the counted games.
    pub fn sizes(&self) -> anyhow::Result<(u64, u64)> {
        Ok((self.positions.len()?, self.games.len()?))
    }

    /// Every position whose key starts with `prefix`. Within a rule and a board, fewer stones come first.
    pub(super) fn entries(
        &self,
        prefix: &[u8],
    ) -> anyhow::Result<impl DoubleEndedIterator<Item = anyhow::Result<(Stones, Entry)>>> {
        let end = [prefix, &[u8::MAX]].concat();
        Ok(self.positions.range::<&[u8]>(prefix..&end[..])?.map(|row| {
            let (key, value) = row?;
            let stones = Stones::from_key(key.value())?;
            let entry = decode(&stones, value.value())?;
            Ok((stones, entry))
        }))
    }

    /// The moves that `entry` lists, with the positions after them.
    pub(super) fn listed(
        &self,
        stones: &Stones,
        key: &Key,
        entry: &Entry,
    ) -> anyhow::Result<Vec<(Move, Stones, Entry)>> {
        let mut listed = Vec::new();
        for mv in entry.moves.iter().map(|&stored| key.shown_move(stored)) {
            let Some(next) = stones.after(mv) else { continue };
            listed.extend(self.find(&next)?.1.map(|entry| (mv, next, entry)));
        }
        Ok(listed)
    }

    /// The positions that list a move to `stones`, with that move.
    pub(super) fn listers(&self, stones: &Stones) -> anyhow::Result<Vec<(Stones, Move)>> {
        let mut listers = Vec::new();
        for (parent, mv) in
            stones.parents().chain(stones.after(Move::Pass).map(|parent| (parent, Move::Pass)))
        {
            let (key, entry) = self.find(&parent)?;
            if entry.is_some_and(|entry| entry.moves.iter().any(|&stored| key.is_like(stored, mv))) {
                listers.push((parent, mv));
            }
        }
        Ok(listers)
    }

    /// Visits `start` and each position that its moves lead to, once.
    pub(super) fn walk(
        &self,
        start: &Stones,
        mut visit: impl FnMut(&Stones, Entry) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        let mut seen = FxHashSet::default();
        let mut pending = vec![start.clone()];
        while let Some(stones) = pending.pop() {
            let (key, entry) = self.find(&stones)?;
            let Some(entry) = entry.filter(|_| seen.insert(key.digest())) else { continue };
            pending.extend(entry.moves.iter().filter_map(|&stored| stones.after(key.shown_move(stored))));
            visit(&stones, entry)?;
        }
        Ok(())
    }

    /// Every point is tried, so a position that came by another order of moves shows too.
    pub fn look_up(&self, stones: &Stones) -> anyhow::Result<BookPosition> {
        let (key, entry) = self.find(stones)?;
        let here = entry.as_ref().map(Entry::facts);
        let entry = entry.unwrap_or_default();
        let mut turns: Vec<Move> = entry.moves.iter().map(|&stored| key.shown_move(stored)).collect();
        let others = stones.size.points().map(|point| Move::Place(spot_of_point(point)));
        turns.extend(others.filter(|mv| !turns.contains(mv)).collect::<Vec<_>>());

        let mut seen = FxHashSet::default();
        let mut moves = Vec::new();
        for mv in turns {
            let labels = entry.labels.iter().filter(|label| mv.spot() == Some(spot(key.shown(label.0))));
            let label = labels.map(|label| label.1.as_str()).collect::<Vec<_>>().join("/");
            let next = stones.after(mv).map(|next| self.find(&next)).transpose()?;
            let next = next.and_then(|(key, entry)| Some((key, entry?.facts())));
            let is_twin = next.as_ref().is_some_and(|next| !seen.insert(next.0.digest())) && label.is_empty();
            let facts =
                next.map(|(_, facts)| Facts { value: facts.value.map(|value| value.turned(1)), ..facts });
            if facts.is_some() || !label.is_empty() {
                moves.push(KnownMove { mv, facts, label, is_twin });
            }
        }
        moves.sort_by_key(|known| {
            let games = known
                .facts
                .as_ref()
                .map(|facts| facts.games.iter().map(|&count| u64::from(count)).sum::<u64>());
            let score = known.value().map(|value| value.score());
            let is_lost = score.is_some_and(|score| score.loss_in().is_some());
            Reverse((known.is_marked(BEST), !is_lost, score, games))
        });
        Ok(BookPosition { here, moves })
    }
}
