//! Reading a file of any format into a [`Tree`], and writing one.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};
use serde_with::{DisplayFromStr, serde_as};

use super::{Error, Tree};
use crate::game::{BoardSize, BySide, OpeningRule};
use crate::record::{self, Encoding, Format, GameRecord, Loss, ReadOptions, Reader};
use crate::renju::Rule;

const GAMES_LISTED: usize = 1000;

/// Asks for one game of a file, which is given as either `text` or `bytes`.
#[serde_as]
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default)]
pub struct ReadRequest {
    /// The file's text.
    pub text: Option<String>,
    /// The file's bytes, in base64.
    pub bytes: Option<String>,
    /// Which game, from 1. Otherwise it is the first that can be read.
    pub number: Option<usize>,
    /// It outranks the file's own.
    #[serde_as(as = "Option<DisplayFromStr>")]
    #[cfg_attr(test, ts(as = "Option<String>"))]
    pub rule: Option<Rule>,
    /// The board, for formats that name none.
    pub size: Option<BoardSize>,
    /// It outranks the file's own.
    #[serde_as(as = "Option<DisplayFromStr>")]
    #[cfg_attr(test, ts(as = "Option<String>"))]
    pub opening_rule: Option<OpeningRule>,
    /// The encoding of `bytes`. It outranks what the file declares.
    #[serde_as(as = "Option<DisplayFromStr>")]
    #[cfg_attr(test, ts(as = "Option<String>"))]
    pub encoding: Option<Encoding>,
}

/// The answer to a [`ReadRequest`].
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct ReadFile {
    /// The game.
    pub record: Tree,
    /// Its number.
    pub number: usize,
    /// How many games the file has.
    pub count: usize,
    /// The first 1,000 of them.
    pub games: Vec<ListedGame>,
    /// What had to be guessed or left out.
    pub notes: Vec<String>,
}

/// One game in a file's list.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(untagged)]
pub enum ListedGame {
    /// It can be read.
    Whole {
        /// Their names.
        players: BySide<String>,
        /// The game's own name.
        title: String,
    },
    /// It is broken.
    Broken {
        /// Why.
        error: String,
    },
}

impl ReadRequest {
    /// Reads the file.
    ///
    /// # Errors
    /// If it is no record, or the chosen game is broken, missing or too large.
    pub fn read(self) -> Result<ReadFile, Error> {
        let size = self.size.map(BoardSize::renju).transpose().map_err(Error::invalid)?;
        let (bytes, encoding) = match (self.text, self.bytes) {
            (Some(text), None) => (text.into_bytes(), Some(Encoding::UTF_8)),
            (None, Some(bytes)) => {
                let bytes = BASE64_STANDARD.decode(bytes);
                (
                    bytes.map_err(|error| Error::Invalid(format!("bytes is not base64: {error}")))?,
                    self.encoding,
                )
            }
            _ => return Err(Error::invalid("give either text or bytes")),
        };
        let options = ReadOptions { size, rule: self.rule, opening_rule: self.opening_rule, encoding };
        let reader = Reader::new(bytes, &options)?;

        let mut games = Vec::new();
        let mut chosen: Option<(usize, Result<GameRecord, record::Error>)> = None;
        let mut count = 0;
        for game in reader.games() {
            count += 1;
            if count <= GAMES_LISTED {
                games.push(match &game {
                    Ok(game) => {
                        ListedGame::Whole { players: game.players.clone(), title: game.event.title.clone() }
                    }
                    Err(error) => ListedGame::Broken { error: error.to_string() },
                });
            }
            let is_first_whole = chosen.as_ref().is_none_or(|(_, chosen)| chosen.is_err() && game.is_ok());
            if self.number.map_or(is_first_whole, |number| number == count) {
                chosen = Some((count, game));
            }
        }
        let (number, record) =
            chosen.ok_or_else(|| Error::Invalid(format!("number must be from 1 to {count}")))?;
        let record = record?;
        let notes = [reader.cautions(), record.cautions()].concat();
        Ok(ReadFile { record: Tree::of(&record)?, number, count, games, notes })
    }
}

/// Asks for a game as a file.
#[serde_as]
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct WriteRequest {
    /// The game.
    pub record: Tree,
    /// The file's format.
    #[serde_as(as = "DisplayFromStr")]
    #[cfg_attr(test, ts(as = "String"))]
    pub format: Format,
}

/// The answer to a [`WriteRequest`].
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct WrittenFile {
    /// The file, in base64.
    pub bytes: String,
    /// What the format has no room for.
    pub losses: Vec<String>,
    /// Variations, comments or labels are among those.
    pub drops_work: bool,
}

impl WriteRequest {
    /// Writes the file.
    ///
    /// # Errors
    /// If the tree cannot be read, or the format cannot hold its game.
    pub fn write(self) -> Result<WrittenFile, Error> {
        const WORK: [Loss; 4] = [Loss::Variations, Loss::VariationsOutOfTurn, Loss::Comments, Loss::Labels];
        let written = record::write(&self.record.into_record()?, self.format)?;
        Ok(WrittenFile {
            bytes: BASE64_STANDARD.encode(written.bytes),
            losses: written.losses.iter().map(Loss::to_string).collect(),
            drops_work: self.format == Format::Diagram
                || WORK.iter().any(|loss| written.losses.contains(loss)),
        })
    }
}
