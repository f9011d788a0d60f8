//! Adds much to a book at once. Additions are gathered and sorted, so that each block is read and written once.

use std::ops::Range;

use fxhash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::entry::Entry;
use super::fault::Fault;
use super::game_rows::{NameId, ending, outcome};
use super::imported::Imported;
use super::key::{Key, Place, Stones, place};
use super::reading::VISITS;
use super::values::Values;
use super::writing::Writing;
use crate::game::{Cause, Ending};

const BATCH_BYTES: usize = 40 << 20;

#[derive(Serialize, Deserialize)]
enum Addition<'a> {
    /// A row that is no position's.
    Row(&'a [u8]),
    Entry(Entry),
    /// The position after this move has come in, with values under these limits that are forced or not.
    /// With `is_listed`, the position lists the move from now on.
    Move {
        stored: Place,
        is_listed: bool,
        limits: Vec<(u16, bool)>,
    },
    /// A game has reached the position.
    Visit {
        number: u32,
        outcome: u8,
        is_new: bool,
    },
}

/// Where a key and its addition lie in the batch's bytes.
struct Span {
    key: Range<u32>,
    end: u32,
}

fn visit_key(key: &Key, number: u32) -> Vec<u8> {
    [&key.bytes[..], &[VISITS], &number.to_be_bytes()].concat()
}

pub(super) struct Batch<'a> {
    pub book: &'a mut Writing,
    pub imported: Imported,
    /// Those of players and events that have been added.
    pub names: FxHashSet<NameId>,
    positions_before: u64,
    /// The keys and limits of values that were in the book, and that a new move may now lead to.
    met: Vec<(Vec<u8>, u16)>,
    bytes: Vec<u8>,
    spans: Vec<Span>,
}

impl<'a> Batch<'a> {
    pub fn new(book: &'a mut Writing) -> Self {
        let positions_before = book.sizes.positions;
        Self {
            book,
            imported: Imported::default(),
            names: FxHashSet::default(),
            positions_before,
            met: Vec::new(),
            bytes: Vec::new(),
            spans: Vec::new(),
        }
    }

    /// Brings all additions into the book, and backs their values up.
    pub fn finish(mut self) -> anyhow::Result<Imported> {
        self.flush()?;
        for (key, limit) in std::mem::take(&mut self.met) {
            self.book.make_listers_stale(&Stones::from_key(&key)?.under(limit))?;
        }
        let positions = self.book.sizes.positions;
        let conflicts = self.book.conflicts()?;
        Ok(Imported {
            positions,
            new_positions: positions - self.positions_before,
            conflicts,
            ..self.imported
        })
    }

    fn add(&mut self, key: &[u8], addition: &Addition) -> anyhow::Result<()> {
        let start = self.bytes.len() as u32;
        self.bytes.extend_from_slice(key);
        let key = start..self.bytes.len() as u32;
        self.bytes = postcard::to_extend(addition, std::mem::take(&mut self.bytes))?;
        self.spans.push(Span { key, end: self.bytes.len() as u32 });
        if self.bytes.len() > BATCH_BYTES { self.flush() } else { Ok(()) }
    }

    pub fn add_row(&mut self, key: &[u8], value: &[u8]) -> anyhow::Result<()> {
        self.add(key, &Addition::Row(value))
    }

    /// `entry` is in the orientation of the key.
    pub fn add_entry(&mut self, key: &Key, entry: Entry) -> anyhow::Result<()> {
        self.add(&key.bytes, &Addition::Entry(entry))
    }

    /// Adds an entry that may have values, which then reach the positions that list a move to it. With
    /// `is_listed`, every position of the book that is one stone short of it gets that move.
    pub fn add_valued(&mut self, stones: &Stones, entry: Entry, is_listed: bool) -> anyhow::Result<()> {
        let limits: Vec<_> =
            entry.values.iter().map(|values| (values.limit, values.result.is_some())).collect();
        self.add_entry(&stones.key(), entry)?;
        for (parent, mv) in stones.parents().filter(|_| is_listed || !limits.is_empty()) {
            let key = parent.key();
            if is_listed && parent.count() == 0 {
                self.add_entry(&key, Entry::default())?;
            }
            let Some(stored) = mv.spot().map(|spot| key.stored(place(spot))) else { continue };
            self.add(&key.bytes, &Addition::Move { stored, is_listed, limits: limits.clone() })?;
        }
        Ok(())
    }

    pub fn add_visit(
        &mut self,
        key: &Key,
        number: u32,
        ending: Option<Ending>,
        is_new: bool,
    ) -> anyhow::Result<()> {
        self.add(&key.bytes, &Addition::Visit { number, outcome: outcome(ending), is_new })
    }

    fn flush(&mut self) -> anyhow::Result<()> {
        let mut bytes = std::mem::take(&mut self.bytes);
        let mut spans = std::mem::take(&mut self.spans);
        let key_of = |span: &Span| &bytes[span.key.start as usize..span.key.end as usize];
        // One key's additions keep their order.
        spans.sort_unstable_by(|one, other| key_of(one).cmp(key_of(other)).then(one.end.cmp(&other.end)));
        for group in spans.chunk_by(|one, other| key_of(one) == key_of(other)) {
            let key = key_of(&group[0]);
            let mut additions = group
                .iter()
                .map(|span| postcard::from_bytes(&bytes[span.key.end as usize..span.end as usize]));
            match additions.next().transpose()? {
                Some(Addition::Row(value)) => self.book.set_row(key, Some(value))?,
                first => self.apply(key, first.into_iter().map(Ok).chain(additions))?,
            }
        }
        bytes.clear();
        spans.clear();
        (self.bytes, self.spans) = (bytes, spans);
        Ok(())
    }

    fn absorb(&mut self, stones: &Stones, key: &Key, entry: &mut Entry, theirs: Entry) {
        if let Some((own, other)) = entry.mark.zip(theirs.mark).filter(|(own, other)| own != other) {
            self.book
                .note_conflict(format!("conflict at {stones}: the mark {own} stands, and {other} does not"));
        }
        let mut conflicts = Vec::new();
        self.imported.lost_texts += entry.absorb(key, theirs, &mut conflicts);
        for (limit, conflict) in conflicts {
            self.book.name_conflict(&stones.under(limit), conflict);
        }
    }

    /// Only an entry makes a position, so one that its owner has deleted gets no moves and no games.
    fn apply<'b>(
        &mut self,
        key: &[u8],
        additions: impl Iterator<Item = postcard::Result<Addition<'b>>>,
    ) -> anyhow::Result<()> {
        let stones = Stones::from_key(key)?;
        let (key, old) = self.book.find(&stones)?;
        let mut entry = old.clone();
        let mut is_met = false;
        let mut stale = Vec::new();
        let mut visits = Vec::new();
        for addition in additions {
            match (addition.map_err(Fault::from)?, &mut entry) {
                (Addition::Entry(theirs), entry) => {
                    is_met = true;
                    let entry = entry.get_or_insert_default();
                    for values in &theirs.values {
                        if values.rests_on_moves()
                            || entry.values(values.limit).is_some_and(Values::rests_on_moves)
                        {
                            stale.push(values.limit);
                        }
                    }
                    self.absorb(&stones, &key, entry, theirs);
                }
                (Addition::Move { stored, is_listed, limits }, Some(entry)) => {
                    let mv = key.shown_move(Some(stored));
                    if is_listed {
                        entry.add_move(&key, mv);
                    }
                    let is_searched =
                        |limit: u16| entry.values(limit).is_some_and(|values| values.rest.is_some());
                    let counting =
                        limits.into_iter().filter(|&(limit, is_forced)| is_forced || is_searched(limit));
                    stale.extend(counting.map(|(limit, _)| limit).filter(|_| entry.lists(&key, mv)));
                }
                (Addition::Visit { number, outcome, is_new }, Some(entry)) => {
                    // Decisions and passes come back to a position, which counts once.
                    let is_repeat = visits.last() == Some(&number);
                    // A game that the book had is new to a position that was deleted and has come back.
                    if !is_repeat && (is_new || self.book.rows.get(&visit_key(&key, number))?.is_none()) {
                        entry.games.add(ending(outcome, Cause::Unstated));
                        visits.push(number);
                    }
                }
                _ => {}
            }
        }
        let Some(entry) = entry else { return Ok(()) };
        self.book.store(&key, old.as_ref(), &entry)?;
        let old_values = old.iter().filter(|_| is_met).flat_map(|old| &old.values);
        self.met.extend(old_values.map(|values| (key.bytes.clone(), values.limit)));
        self.book.stale.extend(stale.into_iter().map(|limit| (key.bytes.clone(), limit)));
        for number in visits {
            self.book.set_row(&visit_key(&key, number), Some(&[]))?;
        }
        Ok(())
    }
}
