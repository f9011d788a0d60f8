//! Saves a whole file again, with some of its games replaced.

use std::collections::{BTreeMap, BTreeSet};

use super::collection::Collection;
use super::{
    Encoding, Error, Format, GameRecord, Loss, ReadOptions, Reader, WriteOptions, Written, renlib, sgf,
    write, write_with,
};
use crate::renju::Rule;

const UTF_8_MARK: &str = "\u{feff}";

/// Writes `record` in `format`, and its text in `encoding`.
pub(crate) fn write_encoded(
    record: &GameRecord,
    format: Format,
    encoding: Encoding,
) -> Result<Written, Error> {
    let options = WriteOptions { encoding: Some(encoding), ..WriteOptions::default() };
    Ok(encode(write_with(record, format, &options)?, format, encoding))
}

/// Puts what a writer of text has `written` in UTF-8 into `encoding`.
fn encode(written: Written, format: Format, encoding: Encoding) -> Written {
    let Written { bytes, mut losses } = written;
    let encoding = encoding.for_writing();
    let text = || String::from_utf8_lossy(&bytes);
    let bytes = match format {
        Format::Sgf => encoding.write(&sgf::declare_encoding(&text(), encoding), &mut losses),
        Format::Psq | Format::List => encoding.write(&text(), &mut losses),
        // A library's writer encodes each text itself, and a diagram is always UTF-8.
        Format::Library | Format::Diagram => bytes,
    };
    Written { bytes, losses }
}

/// A file, and the games that take the place of some of its own.
pub(crate) struct Rewrite {
    bytes: Vec<u8>,
    options: ReadOptions,
    reader: Reader,
    /// By their numbers, from 1. Each is taken out when its place comes.
    replacements: BTreeMap<usize, GameRecord>,
}

impl Rewrite {
    pub fn new(
        bytes: Vec<u8>,
        options: ReadOptions,
        replacements: BTreeMap<usize, GameRecord>,
    ) -> Result<Self, Error> {
        let reader = Reader::new(bytes.clone(), &options)?;
        Ok(Self { bytes, options, reader, replacements })
    }

    /// The file in `format`. Without an `encoding`, its own format keeps its own, and any other is UTF-8.
    pub fn write(mut self, format: Format, encoding: Option<Encoding>) -> Result<Written, Error> {
        let own_encoding = self.reader.decoding().map(|decoding| decoding.encoding);
        let own_encoding = own_encoding.filter(|_| self.reader.format() == Some(format));
        let encoding = encoding.or(own_encoding).unwrap_or(Encoding::UTF_8);
        let ReadOptions { size, rule, opening_rule, .. } = self.options;
        if own_encoding.is_some() && (size.is_some() || rule.is_some() || opening_rule.is_some()) {
            // What the user has said of the games must be in the file, so none of them is only copied.
            for (number, game) in (1..).zip(self.reader.games()) {
                if let Ok(game) = game {
                    self.replacements.entry(number).or_insert(game);
                }
            }
        }
        if own_encoding == Some(encoding) && self.replacements.is_empty() {
            return Ok(Written { bytes: self.bytes, losses: BTreeSet::new() });
        }
        let mut written = match (format, own_encoding) {
            (Format::Sgf, Some(own)) => self.splice_sgf(own, encoding)?,
            (Format::Library | Format::Psq, Some(own)) if own == encoding => {
                self.write_only_game(encoding)?
            }
            _ => self.write_each_game(format, encoding)?,
        };
        if self.reader.library().is_some_and(renlib::Library::has_unread_bytes) {
            written.losses.insert(Loss::UnreadBytes);
        }
        Ok(written)
    }

    /// Fails if a replacement is left over after the file's `count` games.
    fn ensure_all_placed(&self, count: usize) -> Result<(), Error> {
        match self.replacements.keys().next() {
            Some(number) => Err(format!("the file has no game {number}; its games are 1 to {count}").into()),
            None => Ok(()),
        }
    }

    /// Everything outside the replaced games is copied, and so broken games stay too.
    fn splice_sgf(&mut self, own: Encoding, encoding: Encoding) -> Result<Written, Error> {
        let (old, is_malformed) = own.0.decode_with_bom_removal(&self.bytes);
        let mut losses = BTreeSet::new();
        let mut text = String::new();
        let bytes = self.bytes.strip_prefix(UTF_8_MARK.as_bytes()).unwrap_or(&self.bytes);
        if bytes.len() < self.bytes.len() && encoding == own {
            text += UTF_8_MARK;
        }
        // Some legacy encodings have two codes for one letter, and write only one of them.
        let is_respelled = own == encoding.for_writing() && own.0.encode(&old).0 != bytes;
        if is_malformed || is_respelled {
            losses.insert(Loss::UnreadBytes);
        }
        let mut copied = 0;
        let mut count = 0;
        for (place, game) in sgf::read(&old, self.options.size) {
            count += 1;
            let Some(mut record) = self.replacements.remove(&count) else { continue };
            if let Ok(original) = game.and_then(|game| self.options.apply(game)) {
                carry_over(&original, &mut record, &mut losses);
            }
            text += &old[copied..place.start];
            text += &sgf::keep_spelling(sgf::write(&record).trim_end(), &old[place.clone()]);
            copied = place.end;
        }
        self.ensure_all_placed(count)?;
        text += &old[copied..];
        Ok(encode(Written { bytes: text.into_bytes(), losses }, Format::Sgf, encoding))
    }

    /// A .lib or a .psq, in its own format and encoding.
    fn write_only_game(&mut self, encoding: Encoding) -> Result<Written, Error> {
        let record = self.replacements.remove(&1);
        self.ensure_all_placed(1)?;
        let mut record = record.expect("a file without replacements is not rewritten");
        if let Some(library) = self.reader.library() {
            let mut losses = Format::Library.losses(&record, &WriteOptions::default());
            let bytes = renlib::write(&record, encoding, library.texts()?, &mut losses)?;
            return Ok(Written { bytes, losses });
        }
        let original = self.reader.games().next().and_then(Result::ok);
        let mut losses = BTreeSet::new();
        if let Some(original) = &original {
            carry_over(original, &mut record, &mut losses);
        }
        let written = write(&record, Format::Psq)?;
        if let Some(original) = original
            && write(&original, Format::Psq)?.bytes == written.bytes
        {
            // Nothing that a .psq holds has changed, so the file stays, with its referee's own lines.
            let mut losses = written.losses;
            if record.event == original.event {
                losses.remove(&Loss::Event);
            }
            if record.result == original.result {
                losses.remove(&Loss::Result);
            }
            return Ok(Written { bytes: self.bytes.clone(), losses });
        }
        losses.extend(written.losses);
        losses.extend(self.misread_text());
        Ok(encode(Written { bytes: written.bytes, losses }, Format::Psq, encoding))
    }

    /// Reads every game and writes it anew. A format that holds one game gets the first that is replaced.
    fn write_each_game(&mut self, format: Format, encoding: Encoding) -> Result<Written, Error> {
        let only = self.replacements.keys().next().copied().filter(|_| format.holds_one_game());
        let mut collection = Collection::new(format, Some(encoding));
        let mut losses = BTreeSet::from_iter(self.misread_text());
        let mut bytes = Vec::new();
        let mut first_fault = None;
        let mut count = 0;
        for game in self.reader.games() {
            count += 1;
            let replacement = self.replacements.remove(&count);
            let is_replaced = replacement.is_some();
            let record = match (replacement, game) {
                (Some(mut record), Ok(original)) => {
                    carry_over(&original, &mut record, &mut losses);
                    record
                }
                (Some(record), Err(_)) | (None, Ok(record)) => record,
                (None, Err(error)) => {
                    losses.insert(Loss::BrokenGames);
                    first_fault.get_or_insert(error);
                    continue;
                }
            };
            if format.holds_one_game() && (collection.games() > 0 || only.is_some_and(|only| only != count)) {
                losses.insert(Loss::OtherGames);
                continue;
            }
            match collection.add(record) {
                Ok(more) => bytes.extend(more),
                Err(error) if is_replaced => return Err(error),
                Err(error) => {
                    losses.insert(Loss::OtherGames);
                    first_fault.get_or_insert(error);
                }
            }
        }
        self.ensure_all_placed(count)?;
        if let Some(error) = first_fault.filter(|_| collection.games() == 0) {
            return Err(error);
        }
        if format == Format::Library && collection.games() > 1 {
            losses.insert(Loss::SeparateGames);
        }
        let rest = collection.finish()?;
        bytes.extend(rest.bytes);
        losses.extend(rest.losses);
        Ok(encode(Written { bytes, losses }, format, encoding))
    }

    fn misread_text(&self) -> Option<Loss> {
        self.reader.decoding()?.is_malformed.then_some(Loss::UnreadBytes)
    }
}

/// Gives `record` what an editor is not shown of the `original`, and so cannot send back.
fn carry_over(original: &GameRecord, record: &mut GameRecord, losses: &mut BTreeSet<Loss>) {
    // A tree can leave only renju unstated.
    let is_freestyle = matches!(record.setup.rule_and_size(), Some((Rule::Freestyle, _)));
    if original.rule_assumed && is_freestyle && original.setup.variant == record.setup.variant {
        record.rule_assumed = true;
    }
    if original.illegal_move.is_none() {
        return;
    }
    if record.moves_to(record.end()) == original.moves_to(original.end()) {
        record.illegal_move = original.illegal_move;
    } else {
        losses.insert(Loss::IllegalMove);
    }
}
