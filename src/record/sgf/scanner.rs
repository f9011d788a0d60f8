//! SGF's syntax: brackets, nodes and properties.

use std::borrow::Cow;

use smallvec::SmallVec;

use crate::record::{Encoding, Error, MAX_NOTES_PER_NODE, ensure_short};

const MAX_NAME: usize = 64;

/// Most nodes hold one move, and reading those allocates nothing.
pub(super) type Properties<'a> = SmallVec<[(Cow<'a, str>, Cow<'a, str>); 1]>;

/// Whether a game starts after this `(`. Some programs leave out the root's `;`.
fn opens_game(after_bracket: &[u8]) -> bool {
    let rest = after_bracket.trim_ascii_start();
    let name = rest.iter().take(MAX_NAME).take_while(|letter| letter.is_ascii_uppercase()).count();
    rest.first() == Some(&b';') || (name > 0 && rest.get(name) == Some(&b'['))
}

/// Where the first game starts. Mail and web pages put text before it.
fn start(bytes: &[u8]) -> Option<usize> {
    (0..bytes.len()).find(|&at| bytes[at] == b'(' && opens_game(&bytes[at + 1..]))
}

/// A move list starts with `#` if it names its players, whose names may look like anything.
pub(in crate::record) fn is_sgf(text: &str) -> bool {
    !text.trim_start().starts_with('#') && start(text.as_bytes()).is_some()
}

/// The first game's `CA`, which stands for the file.
pub(in crate::record) fn declared_encoding(bytes: &[u8]) -> Option<Encoding> {
    const HEADER_BYTES: usize = 4096;
    let game = &bytes[start(bytes)?..];
    let header = String::from_utf8_lossy(&game[..game.len().min(HEADER_BYTES)]).to_ascii_uppercase();
    let (_, rest) = header.split_once("CA[")?;
    let declared = rest.split_once(']')?.0.parse().ok()?;
    // Programs convert and join files without mending their `CA`.
    (std::str::from_utf8(bytes).is_err() || declared == Encoding::UTF_8).then_some(declared)
}

#[derive(Clone)]
pub(super) struct Scanner<'a> {
    rest: &'a str,
    pub line: usize,
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { rest: text, line: 1 }
    }

    fn take(&mut self, bytes: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(bytes);
        self.line += taken.bytes().filter(|&byte| byte == b'\n').count();
        self.rest = rest;
        taken
    }

    /// Goes to the next game's `(` or to the end, and returns what lay between.
    pub fn skip_to_game(&mut self) -> &'a str {
        self.take(start(self.rest.as_bytes()).unwrap_or(self.rest.len()))
    }

    /// How many bytes are still to come.
    pub fn bytes_left(&self) -> usize {
        self.rest.len()
    }

    pub fn abandon(&mut self) {
        self.rest = "";
    }

    /// The next letter that is not a space.
    pub fn peek(&mut self) -> Option<char> {
        if let Some(&byte) = self.rest.as_bytes().first().filter(|byte| byte.is_ascii_graphic()) {
            return Some(char::from(byte));
        }
        self.take(self.rest.len() - self.rest.trim_start().len());
        self.rest.chars().next()
    }

    pub fn next(&mut self) -> Option<char> {
        let letter = self.peek()?;
        self.rest = &self.rest[letter.len_utf8()..];
        Some(letter)
    }

    /// A node's properties, with a pair for each value.
    pub fn properties(&mut self) -> Result<Properties<'a>, Error> {
        let mut properties = Properties::new();
        let mut bytes = 0;
        while self.peek().is_some_and(|letter| letter.is_ascii_alphanumeric()) {
            let name = self.name();
            if self.peek() != Some('[') {
                return Err(Error::at(self.line, format!("the property {name} has no value")));
            }
            while self.peek() == Some('[') {
                let value = self.value()?;
                bytes += value.len();
                if properties.len() == MAX_NOTES_PER_NODE || bytes > crate::record::MAX_NOTE_BYTES {
                    return Err(Error::too_large(format!(
                        "a node has more than {MAX_NOTES_PER_NODE} values, or too much text"
                    ))
                    .on_line(self.line));
                }
                properties.push((name.clone(), value));
            }
        }
        Ok(properties)
    }

    fn name(&mut self) -> Cow<'a, str> {
        let length = self.rest.bytes().take(MAX_NAME).take_while(u8::is_ascii_alphanumeric).count();
        let name = self.take(length);
        if !name.bytes().any(|letter| letter.is_ascii_lowercase()) {
            return name.into();
        }
        let mut name = name.to_owned();
        // Old files spell names out, as in `AddBlack`; only the capitals count.
        if name.len() > 2 && name.contains(|letter: char| letter.is_ascii_uppercase()) {
            name.retain(|letter| !letter.is_ascii_lowercase());
        }
        name.to_ascii_uppercase().into()
    }

    fn value(&mut self) -> Result<Cow<'a, str>, Error> {
        let line = self.line;
        let Some(end) = closing_bracket(self.rest) else {
            self.abandon();
            return Err(Error::at(line, "a [ is never closed"));
        };
        let raw = &self.take(end + 1)[1..end];
        ensure_short(raw, "a value").map_err(|cause| Error::at(line, cause))?;
        Ok(unescaped(raw))
    }
}

/// The place of the first `]` that is not escaped.
pub(super) fn closing_bracket(text: &str) -> Option<usize> {
    let mut escaped = false;
    let closes = |&byte: &u8| {
        let is_plain = !escaped;
        escaped = is_plain && byte == b'\\';
        is_plain && byte == b']'
    };
    text.as_bytes().iter().position(closes)
}

/// A value without its escapes and its soft line breaks.
pub(super) fn unescaped(raw: &str) -> Cow<'_, str> {
    if !raw.as_bytes().contains(&b'\\') {
        return raw.into();
    }
    let mut value = String::with_capacity(raw.len());
    let mut letters = raw.chars();
    while let Some(letter) = letters.next() {
        match letter {
            '\\' => value.extend(letters.next().filter(|&letter| letter != '\n')),
            _ => value.push(letter),
        }
    }
    value.into()
}
