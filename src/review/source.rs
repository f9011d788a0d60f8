//! Games of either kind, from any file that holds them.

use std::path::Path;

use anyhow::Context;
use serde::{Deserialize, Serialize};

use crate::arena::entry::{Outcome, VERSION};
use crate::arena::folder::JOURNAL;
use crate::game::{Board, Game, Move};
use crate::record::{self, Record, Verdict};
use crate::renju::{Color, Rule, Size};
use crate::store;

/// What a journal's line and a saved game have in common.
#[derive(Serialize, Deserialize)]
pub(crate) struct Stored {
    pub version: u32,
    pub board: Board,
    pub players: [String; 2],
    pub moves: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub number: Option<u64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub result: Option<Outcome>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub times: Vec<u32>,
}

pub(crate) struct Source {
    /// A match's own number for the game, or its place in the file, from 1.
    pub number: u64,
    pub players: [String; 2],
    /// The side that the file says has won.
    pub winner: Option<usize>,
    pub content: Content,
}

pub(crate) enum Content {
    Renju(Box<Record>),
    Dosa(Box<Game>, Vec<Move>),
}

/// A game move by move.
pub(crate) struct Course {
    /// The position before each move, and last the final one.
    pub positions: Vec<Game>,
    pub moves: Vec<Move>,
}

impl Stored {
    pub fn parse(text: &str) -> anyhow::Result<Self> {
        store::from_versioned_json(text, VERSION)
    }

    /// The game after its last move.
    pub fn game(&self) -> anyhow::Result<Game> {
        let mut game = self.board.start()?;
        for (turn, number) in game.parse_moves(&self.moves.join(" "))?.into_iter().zip(1..) {
            game.play_named(turn).with_context(|| format!("move {number}"))?;
        }
        Ok(game)
    }

    fn source(self, place: u64) -> anyhow::Result<Source> {
        let winner = self.result.and_then(|result| (0..2).find(|&side| result.half_points(side) == 2));
        let content = match self.game()? {
            Game::Renju(position) => {
                let verdict = self
                    .result
                    .map(|_| winner.map_or(Verdict::Drawn, |side| Verdict::Won(Color::BOTH[side])));
                let mut record = Record { players: self.players.clone(), verdict, ..Record::of(&position) };
                record.set_times(&self.times);
                Content::Renju(Box::new(record))
            }
            game => Content::Dosa(Box::new(self.board.start()?), game.moves()),
        };
        Ok(Source { number: self.number.unwrap_or(place), players: self.players, winner, content })
    }
}

impl Source {
    fn of(record: Record, number: u64) -> Self {
        let winner = if let Some(Verdict::Won(color)) = record.verdict { Some(color as usize) } else { None };
        Self { number, players: record.players.clone(), winner, content: Content::Renju(Box::new(record)) }
    }

    /// `rule` outranks the file's own. If neither names one, renju belongs to its own board.
    pub fn course(&self, rule: Option<Rule>) -> anyhow::Result<Course> {
        let (mut positions, mut moves) = (Vec::new(), Vec::new());
        match &self.content {
            Content::Renju(record) => {
                let last = record.replay(rule.unwrap_or(record.likely_rule()), |_, position, point| {
                    positions.push(Game::Renju(position.clone()));
                    moves.push(point.into());
                });
                positions.push(Game::Renju(last.map_err(|(_, error)| error)?));
            }
            Content::Dosa(start, turns) => {
                let mut game = Game::clone(start);
                for &turn in turns {
                    positions.push(game.clone());
                    game.play(turn)?;
                }
                positions.push(game);
                moves.clone_from(turns);
            }
        }
        Ok(Course { positions, moves })
    }
}

/// The games of a record, a saved game, a journal or a match's folder. A broken game among others
/// is an error of its own. Move lists get a board of `size`.
pub(crate) fn load(path: &Path, size: Size) -> anyhow::Result<Vec<anyhow::Result<Source>>> {
    let path = if path.is_dir() { path.join(JOURNAL) } else { path.to_owned() };
    let (bytes, name) = (record::load(&path)?, || path.display().to_string());
    let start = record::text::decode(&bytes[..bytes.len().min(256)]);
    if !start.trim_start().starts_with('{') {
        let records = record::read_each(&bytes, size).with_context(name)?;
        return Ok(records
            .into_iter()
            .zip(1..)
            .map(|(record, number)| Ok(Source::of(record.with_context(name)?, number)))
            .collect());
    }
    let text = record::text::decode(&bytes);
    // A saved game may be spread over many lines.
    if let Ok(stored) = Stored::parse(&text) {
        return Ok(vec![stored.source(1).with_context(name)]);
    }
    let lines = text.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty());
    Ok(lines
        .map(|(line, number)| {
            Stored::parse(line)
                .and_then(|game| game.source(number))
                .with_context(|| format!("{}: line {number}", name()))
        })
        .collect())
}
