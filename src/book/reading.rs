//! A book as it stands at one moment: its positions, and the moves between them.

use std::path::Path;
use std::time::Duration;

use fxhash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::claim::Claim;
use super::entry::Entry;
use super::fault::Fault;
use super::key::{Key, Stones};
use super::rows::Rows;
use super::version_1::OldBook;
use crate::game::Move;
use crate::renju::Rule;

/// A position's key starts with its rule's number. These start the other keys.
pub(super) const SIZES: u8 = 0xF0;
pub(super) const HEADERS: u8 = 0xF1;
pub(super) const RECORDS: u8 = 0xF2;
pub(super) const FINGERPRINTS: u8 = 0xF3;
pub(super) const NAMES: u8 = 0xF4;
/// It stands between a position's key and the number of each game that reached it.
pub(super) const VISITS: u8 = 1;

/// How much a book holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Sizes {
    pub positions: u64,
    pub games: u64,
}

pub(crate) struct Reading {
    pub(super) rows: Rows,
    /// A book of version 1, beside which `rows` is empty.
    pub(super) old: Option<OldBook>,
}

impl Reading {
    pub(super) fn of(rows: Rows) -> Self {
        Self { rows, old: None }
    }

    /// An empty book that vanishes when it is dropped.
    pub(super) fn temporary() -> anyhow::Result<Self> {
        Ok(Self::of(Rows::write(Path::new(""), Duration::ZERO)?))
    }

    pub(super) fn of_old(old: OldBook) -> anyhow::Result<Self> {
        Ok(Self { old: Some(old), ..Self::temporary()? })
    }

    pub fn sizes(&self) -> anyhow::Result<Sizes> {
        if let Some((positions, games)) = self.old.as_ref().map(OldBook::sizes) {
            return Ok(Sizes { positions, games });
        }
        let Some(bytes) = self.rows.get(&[SIZES])? else { return Ok(Sizes::default()) };
        Ok(postcard::from_bytes(&bytes).map_err(Fault::from)?)
    }

    pub(super) fn find(&self, stones: &Stones) -> anyhow::Result<(Key, Option<Entry>)> {
        let key = stones.key();
        let entry = match &self.old {
            Some(old) => old.find(stones, &key.bytes)?,
            None => self.rows.get(&key.bytes)?.map(|bytes| Entry::decode(stones, &bytes)).transpose()?,
        };
        Ok((key, entry))
    }

    /// Gives `visit` every position, in the orientation of its entry. Within a rule and a board, fewer stones
    /// come first.
    pub(super) fn entries(
        &self,
        mut visit: impl FnMut(Stones, Entry) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        if let Some(old) = &self.old {
            return old.entries(visit);
        }
        for rule in Rule::ALL {
            self.rows.scan(&[rule.code()], |key, bytes| {
                if Stones::key_length(key) != Some(key.len()) {
                    return Ok(());
                }
                let stones = Stones::from_key(key)?;
                let entry = Entry::decode(&stones, bytes)?;
                visit(stones, entry)
            })?;
        }
        Ok(())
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

    /// A search's verdict on a position's other moves, if every move that it named or left out has a value.
    pub(super) fn covering_rest(&self, stones: &Stones) -> anyhow::Result<Option<Claim>> {
        let (key, entry) = self.find(stones)?;
        let Some(rest) = entry.and_then(|entry| entry.values(stones.limit)?.rest.clone()) else {
            return Ok(None);
        };
        for next in rest.except.into_iter().filter_map(|stored| stones.after(key.shown_move(Some(stored)))) {
            if self.find(&next)?.1.and_then(|entry| entry.value(stones.limit)).is_none() {
                return Ok(None);
            }
        }
        Ok(Some(rest.claim))
    }

    /// The positions that list a move to `stones`, with that move.
    pub(super) fn listers(&self, stones: &Stones) -> anyhow::Result<Vec<(Stones, Move)>> {
        let mut listers = Vec::new();
        for (parent, mv) in
            stones.parents().chain(stones.after(Move::Pass).map(|parent| (parent, Move::Pass)))
        {
            let (key, entry) = self.find(&parent)?;
            if entry.is_some_and(|entry| entry.lists(&key, mv)) {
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
}
