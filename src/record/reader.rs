//! Tells a file's format by its content, and gives its games one at a time.

use super::{
    Decoded, Encoding, Error, GameRecord, MAX_BYTES, MAX_GAMES, MAX_NODES, ReadOptions, bdt, decode, journal,
    link, list, playok, pos, psq, renlib, rif, sav, sgf,
};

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
            return Err(Error::whole(format!("there are more than {MAX_NODES_IN_ALL} moves")));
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
    Text(String),
    Library(renlib::Library),
    Position(Vec<u8>),
}

type Games<'a> = Box<dyn Iterator<Item = Result<GameRecord, Error>> + 'a>;

fn ensure_small(bytes: &[u8]) -> Result<(), Error> {
    if bytes.len() > MAX_BYTES {
        return Err(Error::whole(format!("it is larger than {} MiB", MAX_BYTES >> 20)));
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
            let library = renlib::Library::new(bytes, options.encoding)?;
            cautions.extend(library.doubt.clone());
            Content::Library(library)
        } else {
            let encoding = options.encoding.or_else(|| declared_encoding(&bytes));
            let Decoded { mut text, doubt } = decode(bytes, encoding)?;
            // Old DOS files end with such marks, and so can a file that a crash has torn.
            text.truncate(text.trim_end_matches(['\0', '\x1a']).len());
            if text.contains('\0') {
                return Err(Error::not_text());
            }
            cautions.extend(doubt);
            Content::Text(text)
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
            Content::Text(text) => {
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

    /// Each game, or why it is broken. A file with no game gives one error.
    pub fn games(&self) -> impl Iterator<Item = Result<GameRecord, Error>> + '_ {
        let mut games = self.unchecked_games().peekable();
        let empty = games.peek().is_none().then(|| Err(Error::whole("it holds no game")));
        let checked = (0..=MAX_GAMES).zip(games).map(|(before, game)| {
            if before == MAX_GAMES {
                return Err(Error::whole(format!(
                    "it holds more than {MAX_GAMES} games, and the rest is not read"
                )));
            }
            let record = game?;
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
        let text = match &self.content {
            Content::Library(library) => return Box::new(library.pieces(self.piece_size)),
            Content::Position(bytes) => return one(Ok(pos::read(bytes))),
            Content::Text(text) => text.as_str(),
        };
        let start = text.trim_start();
        if start.starts_with('{') {
            journal::read(text)
        } else if start.starts_with('<') {
            rif::read(text)
        } else if psq::is_psq(text) {
            one(psq::read(text))
        } else if bdt::is_bdt(text) {
            Box::new(bdt::read(text))
        } else if playok::is_playok(text) {
            Box::new(playok::read(text))
        } else if list::is_json(text) {
            Box::new(list::read_json(text, size))
        } else if sgf::is_sgf(text) {
            Box::new(sgf::read(text))
        } else if link::is_link(start) {
            Box::new(link::read(text, size))
        } else if psq::is_rec(text) {
            one(psq::read_rec(text, size))
        } else if sav::is_sav(text) {
            one(sav::read(text))
        } else {
            Box::new(list::read(text, self.options.clone()))
        }
    }
}
