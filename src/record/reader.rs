//! Tells a file's format by its content, and gives its games one at a time.

use super::{
    Decoded, Decoding, Encoding, Error, Format, GameRecord, MAX_BYTES, MAX_GAMES, MAX_NODES, ReadOptions,
    bdt, decode, journal, link, list, playok, pos, psq, renlib, rif, sav, sgf,
};
use crate::game::ErrorReason;

const PIECE_NODES: usize = 20_000;
/// The moves of all the games that [`read`] holds at once.
const MAX_NODES_IN_ALL: usize = 5 * MAX_NODES;

/// Reads every game in a file's `bytes`. The format is told by the content.
///
/// # Errors
/// Names the line and the cause if a game is broken, or the file holds none or is too large.
pub fn read(bytes: &[u8]) -> Result<Vec<GameRecord>, Error> {
    ensure_small(bytes)?;
    let reader = Reader::new(bytes.to_vec(), &ReadOptions::default())?;
    let mut records = Vec::new();
    let mut nodes = 0;
    for record in reader.games() {
        let record = record?;
        nodes += record.node_count();
        if nodes > MAX_NODES_IN_ALL {
            return Err(Error::too_large(format!("there are more than {MAX_NODES_IN_ALL} moves")));
        }
        records.push(record);
    }
    Ok(records)
}

/// One file. It keeps the text, and makes each game only when that is asked for.
pub struct Reader {
    content: Content,
    options: ReadOptions,
    cautions: Vec<String>,
    /// In nodes.
    piece_size: usize,
}

enum Content {
    Text(String, Syntax, Decoding),
    Library(renlib::Library),
    Position(Vec<u8>),
}

/// The formats that are text.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Syntax {
    Journal,
    Rif,
    Psq,
    Bdt,
    PlayOk,
    JsonList,
    Sgf,
    Links,
    Rec,
    Sav,
    List,
}

impl Syntax {
    fn of(text: &str) -> Self {
        let start = text.trim_start();
        if start.starts_with('{') {
            Self::Journal
        } else if start.starts_with('<') {
            Self::Rif
        } else if psq::is_psq(text) {
            Self::Psq
        } else if bdt::is_bdt(text) {
            Self::Bdt
        } else if playok::is_playok(text) {
            Self::PlayOk
        } else if list::is_json(text) {
            Self::JsonList
        } else if sgf::is_sgf(text) {
            Self::Sgf
        } else if link::is_link(start) {
            Self::Links
        } else if psq::is_rec(text) {
            Self::Rec
        } else if sav::is_sav(text) {
            Self::Sav
        } else {
            Self::List
        }
    }
}

type Games<'a> = Box<dyn Iterator<Item = Result<GameRecord, Error>> + 'a>;

fn ensure_small(bytes: &[u8]) -> Result<(), Error> {
    if bytes.len() > MAX_BYTES {
        return Err(Error::too_large(format!("it is larger than {} MiB", MAX_BYTES >> 20)));
    }
    Ok(())
}

/// The encoding that a file's format declares for it.
fn declared_encoding(bytes: &[u8]) -> Option<Encoding> {
    match bytes.trim_ascii_start().first() {
        Some(b'{') => Some(Encoding::UTF_8),
        Some(b'<') => rif::declared_encoding(bytes),
        _ => sgf::declared_encoding(bytes),
    }
}

impl Reader {
    /// Takes the `bytes` of a file in any format that docs/records.md lists.
    ///
    /// # Errors
    /// If the file is too large, is a damaged .lib, or is neither text nor a known binary format.
    pub fn new(bytes: Vec<u8>, options: &ReadOptions) -> Result<Self, Error> {
        ensure_small(&bytes)?;
        let mut cautions = Vec::new();
        let content = if pos::is_pos(&bytes) {
            Content::Position(bytes)
        } else if renlib::is_library(&bytes) {
            let library = renlib::Library::new(bytes, options.encoding)
                .map_err(|error| error.or_because(ErrorReason::Malformed))?;
            cautions.extend(library.decoding.doubt());
            Content::Library(library)
        } else {
            let encoding = options.encoding.or_else(|| declared_encoding(&bytes));
            let Decoded { mut text, doubt, decoding } = decode(bytes, encoding)?;
            // Old DOS files end with such marks, and so can a file that a crash has torn.
            text.truncate(text.trim_end_matches(['\0', '\x1a']).len());
            if text.contains('\0') {
                return Err(Error::not_text());
            }
            cautions.extend(doubt);
            let syntax = Syntax::of(&text);
            Content::Text(text, syntax, decoding)
        };
        Ok(Self { content, options: options.clone(), cautions, piece_size: usize::MAX })
    }

    /// From now on a large .lib comes as several games, so that its size does not matter.
    pub(crate) fn cut_libraries(&mut self) {
        self.piece_size = PIECE_NODES;
    }

    /// Whether the content is plainly meant as a record, even if no game of it can be read.
    #[cfg(feature = "cli")]
    pub(crate) fn is_meant_as_record(&self) -> bool {
        match &self.content {
            Content::Text(text, ..) => {
                text.trim_start().starts_with("(;")
                    || psq::is_psq(text)
                    || playok::is_playok(text)
                    || list::is_meant(text)
            }
            Content::Library(_) => true,
            Content::Position(_) => false,
        }
    }

    /// Why the file's encoding may be wrong. Each game has [cautions of its own](GameRecord::cautions).
    pub fn cautions(&self) -> &[String] {
        &self.cautions
    }

    /// The file's format, if it is one that can be written.
    pub fn format(&self) -> Option<Format> {
        match self.content {
            Content::Text(_, Syntax::Sgf, _) => Some(Format::Sgf),
            Content::Text(_, Syntax::Psq, _) => Some(Format::Psq),
            Content::Text(_, Syntax::List, _) => Some(Format::List),
            Content::Library(_) => Some(Format::Library),
            Content::Text(..) | Content::Position(_) => None,
        }
    }

    /// How its text was read, if the format has any.
    pub(crate) fn decoding(&self) -> Option<Decoding> {
        match &self.content {
            Content::Text(_, _, decoding) => Some(*decoding),
            Content::Library(library) => Some(library.decoding),
            Content::Position(_) => None,
        }
    }

    pub(super) fn library(&self) -> Option<&renlib::Library> {
        match &self.content {
            Content::Library(library) => Some(library),
            Content::Text(..) | Content::Position(_) => None,
        }
    }

    /// The reason for a text that does not even start as a record. Whatever has no other format is read as a list.
    fn reason_for_no_record(&self) -> Option<ErrorReason> {
        let Content::Text(text, Syntax::List, decoding) = &self.content else { return None };
        if list::is_meant(text) {
            return None;
        }
        let is_utf16 = decoding.encoding != decoding.encoding.for_writing();
        let is_misread = self.options.encoding.is_some() && (decoding.is_malformed || is_utf16);
        Some(if is_misread { ErrorReason::BadEncoding } else { ErrorReason::UnknownFormat })
    }

    /// Each game, or why it is broken. A file with no game gives one error.
    pub fn games(&self) -> impl Iterator<Item = Result<GameRecord, Error>> + '_ {
        let mut games = self.unchecked_games().peekable();
        let empty = games.peek().is_none().then(|| Err(Error::new(ErrorReason::NoMoves, "it holds no game")));
        let no_record = self.reason_for_no_record();
        let checked = (0..=MAX_GAMES).zip(games).map(move |(before, game)| {
            if before == MAX_GAMES {
                return Err(Error::too_large(format!(
                    "it holds more than {MAX_GAMES} games, and the rest is not read"
                )));
            }
            let record = game.map_err(|error| match (error.details().reason, no_record) {
                (Some(ErrorReason::NotAMove), Some(reason)) => error.because(reason),
                _ => error.or_because(ErrorReason::Malformed),
            })?;
            // In a library that is cut, any variation may come first in a piece.
            if self.piece_size == usize::MAX || !matches!(self.content, Content::Library(_)) {
                record.check()?;
            }
            self.options.apply(record)
        });
        empty.into_iter().chain(checked)
    }

    fn unchecked_games(&self) -> Games<'_> {
        let one = |game: Result<GameRecord, Error>| -> Games { Box::new(std::iter::once(game)) };
        let size = self.options.size;
        let (text, syntax) = match &self.content {
            Content::Library(library) => return Box::new(library.pieces(self.piece_size)),
            Content::Position(bytes) => return one(Ok(pos::read(bytes))),
            Content::Text(text, syntax, _) => (text.as_str(), *syntax),
        };
        match syntax {
            Syntax::Journal => journal::read(text),
            Syntax::Rif => rif::read(text),
            Syntax::Psq => one(psq::read(text)),
            Syntax::Bdt => Box::new(bdt::read(text)),
            Syntax::PlayOk => Box::new(playok::read(text, size)),
            Syntax::JsonList => Box::new(list::read_json(text, size)),
            Syntax::Sgf => Box::new(sgf::read(text, size).map(|(_, game)| game)),
            Syntax::Links => Box::new(link::read(text, size)),
            Syntax::Rec => one(psq::read_rec(text, size)),
            Syntax::Sav => one(sav::read(text)),
            Syntax::List => Box::new(list::read(text, self.options.clone())),
        }
    }
}
