//! Adds games to a book, each of them once.

use anyhow::Context;

use super::batch::Batch;
use super::fault::Fault;
use super::game_rows::{
    NameId, decode_header, decode_number, encode_header, encode_record, name_id, numbered, outcome,
};
use super::key::{Place, Stones, place};
use super::reading::{FINGERPRINTS, HEADERS, NAMES, RECORDS};
use super::steps::{Step, main_line};
use crate::game::Ending;
use crate::record::{GameFacts, GameRecord};

/// The same for a game from any file; nothing if it has no move. Books store it, so what goes into it is a format.
fn digest(record: &GameRecord, line: &[Step], ending: Option<Ending>) -> anyhow::Result<Option<u128>> {
    let empty = Stones::before(record)?;
    let mut moves: Vec<Option<Place>> = Vec::new();
    let mut before = &empty;
    for (_, stones, mv) in line {
        match mv {
            Some(mv) => moves.push(mv.spot().map(place)),
            None if stones.key().bytes == before.key().bytes => {}
            None => break,
        }
        before = stones;
    }
    let start = match line.last() {
        _ if !moves.is_empty() => &empty,
        // A game from set-up stones is told by its last position.
        Some((_, last, _)) if line.iter().any(|(_, _, mv)| mv.is_some()) => last,
        _ => return Ok(None),
    };
    let event = &record.event;
    let texts = [&event.name, &event.round, &event.date, &event.title];
    let facts = (start.key().bytes, moves, outcome(ending), &record.players, texts, &record.times);
    Ok(Some(xxhash_rust::xxh3::xxh3_128(&postcard::to_allocvec(&facts)?)))
}

fn is_nameless(facts: &GameFacts<NameId>) -> bool {
    let nobody = name_id("");
    facts.players.0 == [nobody; 2] && facts.event == nobody && facts.period.is_none()
}

impl Batch<'_> {
    /// Keeps the main line of `record` if it is a game: one with a result or with a player's name.
    pub fn offer_game(&mut self, record: &GameRecord, facts: &GameFacts<&str>) -> anyhow::Result<()> {
        if facts.ending.is_none() && facts.players.0 == ["", ""] {
            return Ok(());
        }
        let line = main_line(record)?;
        let Some(digest) = digest(record, &line, facts.ending)? else {
            self.imported.empty_games += 1;
            return Ok(());
        };
        let repeat = self.imported.repeats.entry(digest).or_default();
        *repeat += 1;
        let fingerprint = digest.wrapping_add((*repeat).into());
        let mut game = record.branch(record.end());
        game.rule_assumed = false;
        self.keep(fingerprint, &game, &line, facts)
    }

    /// Adds a game of another book.
    pub fn add_game(&mut self, fingerprint: u128, record: &GameRecord) -> anyhow::Result<()> {
        self.keep(fingerprint, record, &main_line(record)?, &GameFacts::of(record))
    }

    fn keep(
        &mut self,
        fingerprint: u128,
        record: &GameRecord,
        line: &[Step],
        facts: &GameFacts<&str>,
    ) -> anyhow::Result<()> {
        let header = facts.map(name_id);
        let fingerprint_key = [&[FINGERPRINTS][..], &fingerprint.to_be_bytes()].concat();
        let known = self.book.rows.get(&fingerprint_key)?.map(|number| decode_number(&number)).transpose()?;
        let number = known
            .map_or(u32::try_from(self.book.sizes.games + 1), Ok)
            .context("it has no room for more games")?;
        for (_, stones, _) in line {
            self.add_visit(&stones.key(), number, facts.ending, known.is_none())?;
        }
        if known.is_some() {
            self.imported.known_games += 1;
            // Version 1 kept no names, so the same game brings them when it comes again.
            let held = self.book.rows.get(&numbered(HEADERS, number))?.ok_or(Fault::Damaged)?;
            if !is_nameless(&decode_header(&held)?) || is_nameless(&header) {
                return Ok(());
            }
        } else {
            self.imported.games += 1;
            self.book.sizes.games += 1;
            self.add_row(&fingerprint_key, &number.to_be_bytes())?;
        }
        for name in facts.players.0.into_iter().chain([facts.event]) {
            if self.names.insert(name_id(name)) {
                self.add_row(&[&[NAMES][..], &name_id(name)].concat(), name.as_bytes())?;
            }
        }
        self.add_row(&numbered(HEADERS, number), &encode_header(&header)?)?;
        self.add_row(&numbered(RECORDS, number), &encode_record(fingerprint, record)?)
    }
}
