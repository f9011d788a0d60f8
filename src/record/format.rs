//! The formats that can be written, and their names.

use std::fmt;
use std::path::Path;
use std::str::FromStr;

use serde_with::{DeserializeFromStr, SerializeDisplay};

use super::Error;
use crate::text::excerpt;

/// A format that can be written. It prints, parses and serializes as its [name](Self::name).
#[derive(Clone, Copy, Debug, PartialEq, Eq, SerializeDisplay, DeserializeFromStr)]
#[cfg_attr(test, derive(ts_rs::TS), ts(type = "string"))]
#[non_exhaustive]
pub enum Format {
    /// The Smart Game Format, which holds all of a record.
    Sgf,
    /// Piskvork's .psq.
    Psq,
    /// RenLib's .lib.
    Library,
    /// A list of moves.
    List,
    /// An SVG diagram of the last position.
    Diagram,
}

impl Format {
    /// Every format.
    pub const ALL: [Self; 5] = [Self::Sgf, Self::Library, Self::Psq, Self::List, Self::Diagram];

    /// The name in options and requests, which is also the ending of a file's name.
    pub fn name(self) -> &'static str {
        match self {
            Self::Sgf => "sgf",
            Self::Psq => "psq",
            Self::Library => "lib",
            Self::List => "txt",
            Self::Diagram => "svg",
        }
    }

    /// What a sentence calls the format.
    pub fn title(self) -> &'static str {
        match self {
            Self::Sgf => "SGF",
            Self::Psq => ".psq",
            Self::Library => ".lib",
            Self::List => "a move list",
            Self::Diagram => "a diagram",
        }
    }

    /// The format that the ending of `path` names, if it names one.
    pub fn of_path(path: &Path) -> Option<Self> {
        path.extension()?.to_str()?.parse().ok()
    }

    /// Whether a file has no room for a second game.
    pub fn holds_one_game(self) -> bool {
        matches!(self, Self::Psq | Self::Diagram)
    }
}

impl fmt::Display for Format {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}

impl FromStr for Format {
    type Err = Error;

    /// Reads a name in either case.
    fn from_str(name: &str) -> Result<Self, Error> {
        Self::ALL.into_iter().find(|format| format.name().eq_ignore_ascii_case(name)).ok_or_else(|| {
            let names = Self::ALL.map(Self::name).join(", ");
            Error::whole(format!("unknown format {:?}: use one of {names}", excerpt(name, 24)))
        })
    }
}
