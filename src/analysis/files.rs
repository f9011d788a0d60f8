//! Reading a file of any format into a [`Tree`], and writing one.

use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};
use serde_with::{DisplayFromStr, serde_as};

use super::{Error, Tree};
use crate::game::{BoardSize, BySide, OpeningRule};
use crate::record::{self, Encoding, Format, GameRecord, Loss, ReadOptions, Reader, Rewrite};
use crate::renju::Rule;

const GAMES_LISTED: usize = 1000;

/// Asks for one game of a file, which is given as either `text` or `bytes`.
#[serde_as]
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default, deny_unknown_fields)]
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
    /// The file's format, if it is one that can be written.
    pub format: Option<Format>,
    /// The name of the encoding in which `bytes` were read, if the format has text.
    pub encoding: Option<String>,
    /// What neither the file nor the request said.
    pub assumed: Assumed,
}

/// What had to be assumed to read a game.
#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Assumed {
    /// The rule is only the usual one for the board.
    pub rule: bool,
    /// The board is only the usual one for the format.
    pub size: bool,
    /// The encoding was guessed.
    pub encoding: bool,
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
    /// The file's bytes, and what is known about them.
    pub(crate) fn into_file(self) -> Result<(Vec<u8>, ReadOptions), Error> {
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
        Ok((bytes, ReadOptions { size, rule: self.rule, opening_rule: self.opening_rule, encoding }))
    }

    /// Reads the file.
    ///
    /// # Errors
    /// If it is no record, or the chosen game is broken, missing or too large.
    pub fn read(self) -> Result<ReadFile, Error> {
        let wanted = self.number;
        let has_bytes = self.bytes.is_some();
        let (bytes, options) = self.into_file()?;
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
            if wanted.map_or(is_first_whole, |number| number == count) {
                chosen = Some((count, game));
            }
        }
        let (number, record) =
            chosen.ok_or_else(|| Error::Invalid(format!("number must be from 1 to {count}")))?;
        let record = record?;
        let notes = [reader.cautions(), record.cautions()].concat();
        let decoding = reader.decoding().filter(|_| has_bytes);
        Ok(ReadFile {
            record: Tree::of(&record)?,
            number,
            count,
            games,
            notes,
            format: reader.format(),
            encoding: decoding.map(|decoding| decoding.encoding.to_string()),
            assumed: Assumed {
                rule: record.rule_assumed,
                size: record.size_assumed,
                encoding: decoding.is_some_and(|decoding| decoding.is_guessed),
            },
        })
    }
}

/// Asks for a game as a file, or for a whole file with some of its games replaced.
#[serde_as]
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct WriteRequest {
    /// The game, unless there is a `source`.
    #[cfg_attr(test, ts(optional = nullable))]
    pub record: Option<Tree>,
    /// The file that was read. It has no `number`.
    #[cfg_attr(test, ts(optional = nullable))]
    pub source: Option<ReadRequest>,
    /// What takes the place of some games of the `source`, by their numbers from 1.
    #[cfg_attr(test, ts(optional = nullable))]
    pub records: Option<BTreeMap<usize, Tree>>,
    /// The encoding of the text. A `source` in its own format keeps its own, and all else is UTF-8.
    #[serde_as(as = "Option<DisplayFromStr>")]
    #[cfg_attr(test, ts(as = "Option<String>", optional = nullable))]
    pub encoding: Option<Encoding>,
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
    /// The code of each of those.
    pub lost: Vec<Loss>,
    /// Games, variations, comments, labels or other text are among those.
    pub drops_work: bool,
}

impl WriteRequest {
    /// Writes the file.
    ///
    /// # Errors
    /// If the tree cannot be read, or the format cannot hold its game.
    pub fn write(self) -> Result<WrittenFile, Error> {
        let written = match (self.record, self.source, self.records) {
            (Some(tree), None, None) => record::write_encoded(
                &tree.into_record()?,
                self.format,
                self.encoding.unwrap_or(Encoding::UTF_8),
            )?,
            (None, Some(source), trees) if source.number.is_none() => {
                let mut records = BTreeMap::new();
                for (number, tree) in trees.unwrap_or_default() {
                    records.insert(number, tree.into_record()?);
                }
                let (bytes, options) = source.into_file()?;
                Rewrite::new(bytes, options, records)?.write(self.format, self.encoding)?
            }
            _ => {
                return Err(Error::invalid(
                    "give either a record, or a source without a number and its records",
                ));
            }
        };
        Ok(WrittenFile {
            bytes: BASE64_STANDARD.encode(written.bytes),
            losses: written.losses.iter().map(Loss::to_string).collect(),
            drops_work: self.format == Format::Diagram || written.losses.iter().any(|loss| loss.is_work()),
            lost: written.losses.into_iter().collect(),
        })
    }
}
