//! Renju and gomoku records: .psq, SGF, RenjuNet .rif, RenLib .lib and move lists.
//!
//! ```
//! use stoneline::renju::Rule;
//!
//! let games = stoneline::record::read(b"(;GM[4]SZ[15]PB[Ada];B[hh];W[ig])")?;
//! assert_eq!(games[0].players(), ["Ada", ""]);
//! let position = games[0].position(Rule::Renju);
//! assert_eq!(position.size().names(position.stones()), "h8 i9");
//! # Ok::<(), stoneline::record::Error>(())
//! ```

pub(crate) mod list;
mod proof;
pub(crate) mod psq;
pub(crate) mod puzzles;
mod renlib;
mod rif;
pub(crate) mod sgf;
pub(crate) mod svg;
pub(crate) mod text;
mod tree;

use std::path::Path;

use anyhow::Context;

pub use tree::Record;
pub(crate) use tree::{Node, Turn, Verdict};

use crate::renju::Size;

/// The largest file that is read. RenjuNet's whole database is a fraction of it.
pub const MAX_BYTES: usize = 256 << 20;
/// The most moves in one file, variations included.
const MAX_NODES: usize = 20_000_000;

/// Why a file could not be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}{cause}", line.map(|line| format!("line {line}: ")).unwrap_or_default())]
pub struct Error {
    line: Option<usize>,
    cause: String,
}

impl Error {
    fn at(line: usize, cause: impl ToString) -> Self {
        Self { line: Some(line), cause: cause.to_string() }
    }

    fn whole(cause: impl ToString) -> Self {
        Self { line: None, cause: cause.to_string() }
    }

    /// The line at fault, counted from 1, if the format has lines.
    pub fn line(&self) -> Option<usize> {
        self.line
    }
}

/// Reads every game in a file's `bytes`. The format and the text encoding are told by the content.
///
/// # Errors
/// Names the line and the cause if the file is broken, holds no game or is over [`MAX_BYTES`].
pub fn read(bytes: &[u8]) -> Result<Vec<Record>, Error> {
    read_each(bytes, Size::STANDARD)?.into_iter().collect()
}

/// As [`read`], but a broken game in a database spares the others. Move lists get a board of `size`.
pub(crate) fn read_each(bytes: &[u8], size: Size) -> Result<Vec<Result<Record, Error>>, Error> {
    if bytes.len() > MAX_BYTES {
        return Err(Error::whole(format!("it is larger than {} MiB", MAX_BYTES >> 20)));
    }
    let games = if bytes.starts_with(renlib::MAGIC) {
        vec![Ok(renlib::read(bytes)?)]
    } else {
        let text = text::decode(bytes);
        if psq::is_psq(&text) {
            vec![Ok(psq::read(&text)?)]
        } else if text.trim_start().starts_with('<') {
            rif::read(&text)?
        } else if sgf::is_sgf(&text) {
            sgf::read(&text)?.into_iter().map(Ok).collect()
        } else {
            list::read_games(&text, size)?.into_iter().map(Ok).collect()
        }
    };
    if games.is_empty() {
        return Err(Error::whole("it holds no game"));
    }
    Ok(games.into_iter().map(|game| game?.checked()).collect())
}

/// The bytes of the file at `path`, or of stdin for `-`, refusing more than [`MAX_BYTES`].
pub(crate) fn load(path: &Path) -> anyhow::Result<Vec<u8>> {
    use std::io::Read;

    let load = || {
        let input: Box<dyn Read> = if path == Path::new("-") {
            Box::new(std::io::stdin())
        } else {
            Box::new(std::fs::File::open(path)?)
        };
        let mut bytes = Vec::new();
        input.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes)?;
        anyhow::ensure!(bytes.len() <= MAX_BYTES, "it is larger than {} MiB", MAX_BYTES >> 20);
        Ok(bytes)
    };
    load().with_context(|| format!("cannot read {}", path.display()))
}

/// The text of the file at `path`, in whatever encoding it was saved.
pub(crate) fn load_text(path: &Path) -> anyhow::Result<String> {
    Ok(text::decode(&load(path)?))
}
