//! Finds a book's games by a position and by a filter.

use std::cmp::Reverse;

use fxhash::FxHashMap;

use super::fault::Fault;
use super::game_rows::{NameId, decode_header, decode_number, decode_record, numbered};
use super::key::{Stones, place, spot};
use super::look_up::sort;
use super::reading::{HEADERS, NAMES, RECORDS, Reading, VISITS};
use super::steps::main_line;
use crate::analysis::book::{BookPosition, GameCounts, GameQuery, KnownGame, KnownGames};
use crate::game::Move;
use crate::record::{GameFacts, GameFilter, GameRecord, NodeId, Roles};

/// If one game in so many is wanted, it is quicker to read all headers than to look each one up.
const SCAN_SHARE: u64 = 8;

/// A filter, with its verdict on each of a book's names.
struct Sieve<'a> {
    filter: &'a GameFilter,
    roles: FxHashMap<u64, Roles>,
    /// Those of every name, if the filter asks for none.
    usual: Roles,
}

impl Sieve<'_> {
    fn passes(&self, header: &GameFacts<NameId>) -> bool {
        let roles = |name: NameId| self.roles.get(&u64::from_be_bytes(name)).copied().unwrap_or(self.usual);
        self.filter.passes(&header.map(roles))
    }
}

impl Reading {
    /// Gives `visit` each game's fingerprint and record.
    pub(super) fn all_games(
        &self,
        mut visit: impl FnMut(u128, GameRecord) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        if let Some(old) = &self.old {
            return old.games(visit);
        }
        self.rows.scan(&[RECORDS], |key, bytes| match decode_number(&key[1..]) {
            Ok(_) => decode_record(bytes).and_then(|(fingerprint, record)| visit(fingerprint, record)),
            // In what is left of a damaged book, the end of a game may lack its start.
            Err(_) => Ok(()),
        })
    }

    fn sieve<'a>(&self, filter: &'a GameFilter) -> anyhow::Result<Sieve<'a>> {
        let mut roles = FxHashMap::default();
        if filter.looks_at_names() {
            self.rows.scan(&[NAMES], |key, name| {
                let id = key[1..].try_into().or(Err(Fault::Damaged))?;
                roles.insert(u64::from_be_bytes(id), filter.roles(&String::from_utf8_lossy(name)));
                Ok(())
            })?;
        }
        Ok(Sieve { filter, roles, usual: filter.roles("") })
    }

    /// The numbers of the games that have reached `stones`, in order.
    fn visitors(&self, stones: &Stones) -> anyhow::Result<Vec<u32>> {
        let prefix = [&stones.key().bytes[..], &[VISITS]].concat();
        let mut numbers = Vec::new();
        self.rows.scan(&prefix, |key, _| {
            numbers.push(decode_number(&key[prefix.len()..])?);
            Ok(())
        })?;
        Ok(numbers)
    }

    /// Gives `visit` the number and the header of each game that has reached `stones` and that `sieve` passes.
    fn matching(
        &self,
        stones: Option<&Stones>,
        sieve: &Sieve,
        mut visit: impl FnMut(u32, &GameFacts<NameId>),
    ) -> anyhow::Result<()> {
        let mut offer = |number: u32, header: &[u8]| {
            let header = decode_header(header)?;
            if sieve.passes(&header) {
                visit(number, &header);
            }
            Ok(())
        };
        let Some(numbers) = stones.map(|stones| self.visitors(stones)).transpose()? else {
            return self.rows.scan(&[HEADERS], |key, header| offer(decode_number(&key[1..])?, header));
        };
        if numbers.len() as u64 * SCAN_SHARE < self.sizes()?.games {
            let header = |number: u32| self.rows.get(&numbered(HEADERS, number))?.ok_or(Fault::Damaged);
            return numbers.into_iter().try_for_each(|number| offer(number, &header(number)?));
        }
        let mut numbers = numbers.into_iter().peekable();
        self.rows.scan(&[HEADERS], |key, header| {
            numbers.next_if_eq(&decode_number(&key[1..])?).map_or(Ok(()), |number| offer(number, header))
        })
    }

    /// As [`Self::look_up`], with only the games that `filter` passes, and only their moves.
    pub(super) fn look_up_among(&self, stones: &Stones, filter: &GameFilter) -> anyhow::Result<BookPosition> {
        let sieve = self.sieve(filter)?;
        let count = |stones: &Stones| {
            let mut counts = None;
            self.matching(Some(stones), &sieve, |_, header| {
                let counts: &mut GameCounts = counts.get_or_insert_default();
                counts.add(header.ending);
            })?;
            anyhow::Ok(counts)
        };
        let BookPosition { mut here, moves } = self.look_up(stones)?;
        if let Some(here) = &mut here {
            here.games = count(stones)?.unwrap_or_default();
        }
        let mut played = Vec::new();
        for mut known in moves.into_iter().filter(|known| !known.is_twin) {
            if let Some((facts, next)) = known.facts.as_mut().zip(stones.after(known.mv))
                && let Some(counts) = count(&next)?
            {
                facts.games = counts;
                played.push(known);
            }
        }
        sort(&mut played);
        Ok(BookPosition { here, moves: played })
    }

    pub(super) fn games(&self, query: &GameQuery) -> anyhow::Result<KnownGames> {
        let stones = query.position.map(Stones::of).transpose()?;
        let mut found = KnownGames::default();
        let mut order = Vec::new();
        self.matching(stones.as_ref(), &self.sieve(query.filter)?, |number, header| {
            found.counts.add(header.ending);
            order.push((Reverse(header.period), number));
        })?;
        found.total = order.len();
        if query.wanted.end < order.len() {
            order.select_nth_unstable(query.wanted.end);
            order.truncate(query.wanted.end);
        }
        order.sort_unstable();
        for (_, number) in order.into_iter().skip(query.wanted.start) {
            let (_, record) =
                decode_record(&self.rows.get(&numbered(RECORDS, number))?.ok_or(Fault::Damaged)?)?;
            let reached = stones.as_ref().map(|stones| reached(&record, stones)).transpose()?.flatten();
            found.wanted.push(KnownGame { number, record, reached });
        }
        Ok(found)
    }
}

/// The node at which `record` reached `stones` or a mirror image, and its next move as that lies beside `stones`.
fn reached(record: &GameRecord, stones: &Stones) -> anyhow::Result<Option<(NodeId, Option<Move>)>> {
    let wanted = stones.key();
    let line = main_line(record)?;
    let is_there = |own: &Stones| own.count() == stones.count() && own.key().bytes == wanted.bytes;
    let Some(at) = line.iter().position(|(_, own, _)| is_there(own)) else { return Ok(None) };
    let (node, own, _) = &line[at];
    let turned = |mv: Move| match mv.spot() {
        // The same stones need no turning, though a symmetric position would allow one.
        Some(at) if !own.has_same_stones(stones) => {
            Move::Place(spot(wanted.shown(own.key().stored(place(at)))))
        }
        _ => mv,
    };
    Ok(Some((*node, line[at + 1..].iter().find_map(|(_, _, mv)| *mv).map(turned))))
}
