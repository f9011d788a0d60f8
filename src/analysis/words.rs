//! Moves and positions as a request gives them.

use serde::Deserialize;

use super::Error;
use crate::game::{Game, Move};

/// Text in the words of a position. In JSON it is a string, or a list of strings.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(type = "string | string[]"))]
#[serde(from = "Written")]
pub struct Words(pub String);

#[derive(Deserialize)]
#[serde(untagged, expecting = "write a string, or a list of strings")]
enum Written {
    Text(String),
    List(Vec<String>),
}

impl From<Written> for Words {
    fn from(written: Written) -> Self {
        match written {
            Written::Text(text) => Self(text),
            Written::List(words) => Self(words.join(" ")),
        }
    }
}

impl From<&str> for Words {
    fn from(text: &str) -> Self {
        Self(text.to_owned())
    }
}

impl Words {
    /// As moves of `game`'s board. `field` names them in an error.
    pub(super) fn moves(&self, game: &Game, field: &str) -> Result<Vec<Move>, Error> {
        game.parse_moves(&self.0).map_err(|error| error.in_field(field).into())
    }
}
