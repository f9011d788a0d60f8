//! The entries and games of version 1, in today's form.
//!
//! That version called every forced result proved, and kept no set-up with a value. Its results are
//! graded here by where they came from, and what it backed up from them is worked out again.

use std::cell::RefCell;
use std::path::Path;

use fxhash::FxHashMap;
use serde::Deserialize;

use super::pages::{Pages, Table};
use crate::analysis::book::{Basis, Bound, Forced, GameCounts, Mark, Value};
use crate::book::claim::Claim;
use crate::book::entry::Entry;
use crate::book::fault::Fault;
use crate::book::game_rows::ending;
use crate::book::key::{Place, Stones, spot};
use crate::book::values::{Rest, Values};
use crate::engine::value::PROVEN;
use crate::game::{Cause, Move, Setup, Side};
use crate::record::{GameRecord, NodeId};

/// In these types, the order of the fields and the variants is the format.
#[derive(Deserialize)]
struct OldEntry {
    moves: Vec<Option<Place>>,
    proved: Option<Forced>,
    estimate: Option<OldEstimate>,
    rest: Option<OldValue>,
    backed: Option<OldValue>,
    mark: Option<u8>,
    comment: String,
    labels: Vec<(Place, String)>,
    games: GameCounts,
}

#[derive(Clone, Copy, Deserialize)]
struct OldEstimate {
    points: i16,
    bound: Bound,
    depth: u8,
    nodes: u64,
}

#[derive(Clone, Copy, Deserialize)]
enum OldValue {
    Estimate(i16),
    Proved(Forced),
}

#[derive(Deserialize)]
struct OldGame<'a> {
    /// The key of the empty board.
    start: &'a [u8],
    moves: Vec<Option<Place>>,
    outcome: u8,
}

pub(in crate::book) struct OldBook {
    pages: Pages,
    positions: Table,
    games: Table,
    /// The entries whose values have been worked out again, by their keys.
    graded: RefCell<FxHashMap<Vec<u8>, Entry>>,
}

impl OldEntry {
    fn values(&self, limit: u16) -> Values {
        let mut values = Values::under(limit);
        let (depth, nodes) = self.estimate.map_or((0, 0), |estimate| (estimate.depth, estimate.nodes));
        // Only an import gave a forced score as an estimate, and only a person or an import gave no length.
        let is_imported = self.estimate.is_some_and(|estimate| i32::from(estimate.points).abs() >= PROVEN);
        if let Some(forced) = self.proved {
            let basis = if is_imported || forced.plies().is_none() { Basis::Asserted } else { Basis::Found };
            values.take(Claim { depth, nodes, ..Claim::of(Value::Forced(forced, basis)) });
        }
        if let Some(OldEstimate { points, bound, .. }) = self.estimate {
            values.take(Claim { nodes, ..Claim::of_foreign_score(points, bound, depth) });
        }
        let value = |old: OldValue| match old {
            OldValue::Estimate(points) => Value::Estimate(points),
            OldValue::Proved(forced) => Value::Forced(forced, Basis::Found),
        };
        values.rest = self
            .rest
            .map(|rest| Rest { claim: Claim { depth, nodes, ..Claim::of(value(rest)) }, except: Vec::new() });
        values.backed = self.backed.map(value).filter(|backed| backed.forced().is_none());
        values
    }
}

impl OldBook {
    /// While `is_salvaging`, what is damaged counts as missing.
    pub fn open(path: &Path, is_salvaging: bool) -> anyhow::Result<Self> {
        let pages = Pages::open(path, is_salvaging)?;
        pages.table("stoneline-book")?;
        let (positions, games) = (pages.table("positions")?, pages.table("games")?);
        Ok(Self { pages, positions, games, graded: RefCell::default() })
    }

    /// The positions and the games.
    pub fn sizes(&self) -> (u64, u64) {
        (self.positions.rows, self.games.rows)
    }

    pub fn find(&self, stones: &Stones, key: &[u8]) -> anyhow::Result<Option<Entry>> {
        self.pages.get(self.positions, key)?.map(|bytes| self.entry(stones, key, &bytes)).transpose()
    }

    pub fn entries(&self, mut visit: impl FnMut(Stones, Entry) -> anyhow::Result<()>) -> anyhow::Result<()> {
        self.pages.scan(self.positions, |key, bytes| {
            let stones = Stones::from_key(key)?;
            let entry = self.entry(&stones, key, bytes)?;
            visit(stones, entry)
        })
    }

    fn entry(&self, stones: &Stones, key: &[u8], bytes: &[u8]) -> anyhow::Result<Entry> {
        if let Some(entry) = self.graded.borrow().get(key) {
            return Ok(entry.clone());
        }
        let old: OldEntry = postcard::from_bytes(bytes).map_err(Fault::from)?;
        let stones = stones.under(stones.usual_limit());
        let values = old.values(stones.limit);
        let is_forced = |value: Option<OldValue>| matches!(value, Some(OldValue::Proved(_)));
        let needs_grading = is_forced(old.rest) || is_forced(old.backed);
        let OldEntry { moves, mark, comment, labels, games, .. } = old;
        let mut entry = Entry { moves, mark: mark.map(Mark::of), comment, labels, games, values: Vec::new() };
        entry.change_values(stones.limit, |own| *own = values);
        entry.ensure_on_board(&stones)?;
        if needs_grading {
            self.grade(&stones, &mut entry)?;
            self.graded.borrow_mut().insert(key.to_vec(), entry.clone());
        }
        Ok(entry)
    }

    /// A search left out the moves that were marked to be avoided, and so said nothing of them.
    fn grade(&self, stones: &Stones, entry: &mut Entry) -> anyhow::Result<()> {
        let key = stones.key();
        let mut children = Vec::new();
        let mut except = Vec::new();
        for &stored in entry.moves.iter().flatten() {
            let mv = key.shown_move(Some(stored));
            let Some(next) = stones.after(mv).filter(|_| !stones.is_foul(mv)) else { continue };
            let child = match self.find(&next, &next.key().bytes) {
                Err(_) if self.pages.is_salvaging() => None,
                found => found?,
            };
            let values = child.as_ref().and_then(|child| child.values(stones.limit)).cloned();
            if values.is_some() || child.is_none_or(|child| child.mark == Some(Mark::Avoid)) {
                except.push(key.least(stored));
            }
            children.extend(values.map(|values| (key.least(stored), values)));
        }
        entry.change_values(stones.limit, |values| {
            if let Some(rest) = &mut values.rest {
                rest.except = except;
            }
            values.back_up(&children);
        });
        Ok(())
    }

    /// Gives `visit` each game's fingerprint and its record, which has only its moves and its result.
    pub fn games(&self, mut visit: impl FnMut(u128, GameRecord) -> anyhow::Result<()>) -> anyhow::Result<()> {
        self.pages.scan(self.games, |fingerprint, bytes| {
            let game: OldGame = postcard::from_bytes(bytes).map_err(Fault::from)?;
            let start = Stones::from_key(game.start)?;
            let mut record = GameRecord::new(Setup::renju(start.rule, start.size));
            let moves: Vec<Move> =
                game.moves.iter().map(|mv| mv.map_or(Move::Pass, |place| Move::Place(spot(place)))).collect();
            record.add_line(NodeId::ROOT, Side::First, &moves);
            record.result = ending(game.outcome, Cause::Unstated);
            visit(u128::from_be_bytes(fingerprint.try_into().or(Err(Fault::Damaged))?), record)
        })
    }
}
