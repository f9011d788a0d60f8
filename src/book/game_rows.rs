//! What is stored for one game: a small header for filters, and its record.

use anyhow::Context;
use serde::{Deserialize, Serialize};

use super::fault::Fault;
use crate::game::{BySide, Cause, Ending, Side};
use crate::record::{self, Format, GameFacts, GameRecord, Period};

/// A hash of a player's or an event's name, under which the name is stored once.
pub(super) type NameId = [u8; 8];

/// The order of the fields is the format.
#[derive(Serialize, Deserialize)]
struct Header<'a> {
    players: [NameId; 2],
    event: NameId,
    /// Its first and its last day.
    period: Option<(u32, u32)>,
    outcome: u8,
    /// By their names, or empty.
    cause: &'a str,
    opening: &'a str,
}

pub(super) fn name_id(name: &str) -> NameId {
    xxhash_rust::xxh3::xxh3_64(name.as_bytes()).to_be_bytes()
}

/// 0 if black won, 1 for a draw, 2 if white won, and 3 for no result.
pub(super) fn outcome(ending: Option<Ending>) -> u8 {
    ending.map_or(3, |ending| ending.winner().map_or(1, |side| 2 * side as u8))
}

/// The result that an [`outcome`] stands for.
pub(super) fn ending(outcome: u8, cause: Cause) -> Option<Ending> {
    let winner = [Some(Side::First), None, Some(Side::Second)].get(usize::from(outcome)).copied()?;
    Some(Ending::new(winner, cause))
}

pub(super) fn numbered(kind: u8, number: u32) -> [u8; 5] {
    let [a, b, c, d] = number.to_be_bytes();
    [kind, a, b, c, d]
}

pub(super) fn decode_number(bytes: &[u8]) -> Result<u32, Fault> {
    bytes.try_into().map(u32::from_be_bytes).or(Err(Fault::Damaged))
}

pub(super) fn encode_header(facts: &GameFacts<NameId>) -> postcard::Result<Vec<u8>> {
    let cause = facts.ending.map(Ending::cause).filter(|&cause| cause != Cause::Unstated);
    postcard::to_allocvec(&Header {
        players: facts.players.0,
        event: facts.event,
        period: facts.period.map(|period| (period.first, period.last)),
        outcome: outcome(facts.ending),
        cause: &cause.map(|cause| cause.to_string()).unwrap_or_default(),
        opening: &facts.opening.map(|opening| opening.code()).unwrap_or_default(),
    })
}

pub(super) fn decode_header(bytes: &[u8]) -> Result<GameFacts<NameId>, Fault> {
    let Header { players, event, period, outcome, cause, opening } = postcard::from_bytes(bytes)?;
    let cause = if cause.is_empty() { Cause::Unstated } else { cause.parse().or(Err(Fault::Damaged))? };
    let opening = if opening.is_empty() { None } else { Some(opening.parse().or(Err(Fault::Damaged))?) };
    let period = period.map(|(first, last)| Period { first, last });
    Ok(GameFacts { players: BySide(players), event, period, ending: ending(outcome, cause), opening })
}

pub(super) fn encode_record(fingerprint: u128, record: &GameRecord) -> anyhow::Result<Vec<u8>> {
    let mut sgf = record::write(record, Format::Sgf)?.bytes;
    // With a zero in a name, it could not be read as text.
    sgf.retain(|&byte| byte != 0);
    Ok([&fingerprint.to_be_bytes()[..], &sgf].concat())
}

pub(super) fn decode_record(bytes: &[u8]) -> anyhow::Result<(u128, GameRecord)> {
    let (fingerprint, sgf) = bytes.split_first_chunk().ok_or(Fault::Damaged)?;
    let record = record::read(sgf).context("a game in it cannot be read")?.pop().ok_or(Fault::Damaged)?;
    Ok((u128::from_be_bytes(*fingerprint), record))
}
