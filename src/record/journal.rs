//! `games.jsonl`: a match's finished games, one a line. docs/matches.md gives the format.

use std::io::{BufRead, Read};
use std::marker::PhantomData;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_with::{DisplayFromStr, serde_as};

use super::saved::{
    Decision, JsonError, StoredGame, StoredSetup, VERSION, from_versioned_json, record_of_moves,
};
use super::{Error, GameRecord};
use crate::game::{BySide, Cause, Ending, OpeningRule, ResultCode};
use crate::text::without_bom;

/// Far more than the longest game needs.
const MAX_LINE: usize = 16 << 20;

/// One finished game. Lists are by move, the opening included.
#[serde_as]
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Entry {
    pub version: u32,
    pub number: u64,
    pub board: StoredSetup,
    pub players: BySide<String>,
    /// Places in the plan's list, from 0.
    pub engines: BySide<usize>,
    pub result: ResultCode,
    pub cause: Cause,
    /// How many of the moves were the opening.
    pub opening: usize,
    pub moves: Vec<String>,
    /// In milliseconds.
    pub times: Vec<u32>,
    /// As the mover reported them, in its own units.
    pub scores: Vec<Option<i32>>,
    /// In milliseconds; a move that came too late counts.
    pub slowest: BySide<u32>,
    /// In bytes, where the system tells.
    pub memory: BySide<Option<u64>>,
    #[serde_as(as = "Option<DisplayFromStr>")]
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub opening_rule: Option<OpeningRule>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub decisions: Vec<Decision>,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub detail: String,
    /// What an engine at fault printed last.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub last_lines: Vec<String>,
}

impl Entry {
    pub fn record(&self) -> Result<GameRecord, Error> {
        let mut record = record_of_moves(self.board.setup(self.opening_rule), &self.moves, &self.decisions)?;
        record.players.clone_from(&self.players);
        record.result = Some(Ending::new(self.result.winner(), self.cause));
        // Under renju's rules the players make the opening themselves.
        if !self.opening_rule.is_some_and(OpeningRule::has_offers) {
            record.imposed = self.opening;
        }
        record.times.clone_from(&self.times);
        record.event.title = format!("Game {}", self.number);
        record.event.remark = format!("{} {} {}", self.result, self.cause, self.detail).trim_end().to_owned();
        Ok(record)
    }
}

/// A whole line, and where it lies.
pub(crate) struct Line<T> {
    pub content: T,
    /// From 1.
    pub number: usize,
    pub start: u64,
    pub length: usize,
}

/// The one reader of journals. A last line that a crash or a full disk has torn is left out, and
/// any other damaged line is an error of its own.
pub(crate) struct Lines<R, T> {
    /// `None` once reading has ended or failed.
    input: Option<R>,
    bytes: Vec<u8>,
    number: usize,
    offset: u64,
    content: PhantomData<T>,
}

impl<R: BufRead, T: DeserializeOwned> Lines<R, T> {
    pub fn new(input: R) -> Self {
        Self { input: Some(input), bytes: Vec::new(), number: 0, offset: 0, content: PhantomData }
    }

    /// Reads on to the next line that is not blank, if there is one.
    fn advance(&mut self) -> Result<bool, Error> {
        while let Some(mut input) = self.input.take() {
            self.offset += self.bytes.len() as u64;
            self.number += 1;
            self.bytes.clear();
            let length = input
                .by_ref()
                .take(MAX_LINE as u64)
                .read_until(b'\n', &mut self.bytes)
                .map_err(Error::whole)?;
            if length == MAX_LINE {
                return Err(Error::too_large(format!("it is longer than {} MiB", MAX_LINE >> 20))
                    .on_line(self.number));
            }
            // A running match may finish an unended line at any moment, and its rest is no line.
            self.input = self.bytes.ends_with(b"\n").then_some(input);
            if !without_bom(&self.bytes).trim_ascii().is_empty() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn is_at_end(&mut self) -> bool {
        let rest = self.input.as_mut().and_then(|input| input.fill_buf().ok());
        rest.is_none_or(|rest| rest.iter().all(|byte| byte.is_ascii_whitespace() || *byte == 0))
    }
}

impl<R: BufRead, T: DeserializeOwned> Iterator for Lines<R, T> {
    type Item = Result<Line<T>, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        match self.advance() {
            Ok(true) => {}
            Ok(false) => return None,
            Err(error) => return Some(Err(error)),
        }
        match from_versioned_json(&self.bytes, VERSION) {
            Ok(content) => {
                Some(Ok(Line { content, number: self.number, start: self.offset, length: self.bytes.len() }))
            }
            Err(JsonError::Malformed(error)) if !error.is_data() && self.is_at_end() => None,
            Err(error) => Some(Err(Error::at(self.number, error.to_string()))),
        }
    }
}

/// Entries of a journal or saved games: one over any number of lines, or one a line.
pub(super) fn read(text: &str) -> Box<dyn Iterator<Item = Result<GameRecord, Error>> + '_> {
    #[derive(Deserialize)]
    struct Numbered {
        number: Option<u64>,
    }
    match serde_json::Deserializer::from_str(text).into_iter().next() {
        Some(Ok(Numbered { number: None })) => read_as(text, StoredGame::record),
        _ => read_as(text, |entry: Entry| entry.record()),
    }
}

fn read_as<T: DeserializeOwned + 'static>(
    text: &str,
    record: fn(T) -> Result<GameRecord, Error>,
) -> Box<dyn Iterator<Item = Result<GameRecord, Error>> + '_> {
    let first_line = text.trim_start().lines().next().unwrap_or_default();
    let is_spread = !first_line.trim_end().ends_with('}') || first_line.trim_end().len() == text.trim().len();
    if is_spread && text.len() < MAX_LINE {
        let stored = from_versioned_json(text.as_bytes(), VERSION).map_err(Error::whole);
        return Box::new(std::iter::once(stored.and_then(record)));
    }
    Box::new(Lines::new(text.as_bytes()).map(move |line| {
        let line = line?;
        record(line.content).map_err(|error| error.on_line(line.number))
    }))
}
