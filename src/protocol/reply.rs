//! What a brain sends. The brain prints these values and the arena parses them.

use std::fmt;

use super::opening;
use crate::game::{Action, Move};
use crate::text::excerpt;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Reply {
    Ok,
    /// One move, or in Swap2 up to three stones.
    Moves(Vec<Move>),
    Swap,
    /// A turn under an opening rule.
    Opening(Vec<Action>),
    /// A move that the brain has not made yet. Only other brains send it.
    Suggest(Move),
    Message(String),
    Error(String),
    Unknown(String),
    /// A line with no keyword of ours, such as the answer to ABOUT.
    Other(String),
}

impl fmt::Display for Reply {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Ok => formatter.write_str("OK"),
            Self::Moves(moves) => formatter.write_str(&spaced(moves)),
            Self::Swap => formatter.write_str("SWAP"),
            Self::Opening(actions) => {
                formatter.write_str("OPENING")?;
                actions.iter().try_for_each(|&action| write!(formatter, " {}", opening::write(action)))
            }
            Self::Suggest(mv) => write!(formatter, "SUGGEST {mv}"),
            Self::Message(text) => write!(formatter, "MESSAGE {text}"),
            // Quoted input stays ASCII, which every manager can show.
            Self::Error(text) => write!(
                formatter,
                "ERROR {}",
                excerpt(text, 400).replace(|letter: char| !letter.is_ascii(), "?")
            ),
            Self::Unknown(text) => {
                write!(formatter, "UNKNOWN {}", text.replace(|letter: char| !letter.is_ascii(), "?"))
            }
            Self::Other(text) => formatter.write_str(text),
        }
    }
}

pub(crate) fn spaced(moves: &[Move]) -> String {
    moves.iter().map(Move::to_string).collect::<Vec<_>>().join(" ")
}

#[cfg(feature = "cli")]
impl Reply {
    pub fn parse(text: &str) -> Self {
        use super::words::{parse_move, split_word};

        let (word, rest) = split_word(text);
        match word.as_str() {
            // Some brains say more after it.
            _ if word.trim_end_matches(|letter: char| letter.is_ascii_punctuation()) == "OK" => Self::Ok,
            "SUGGEST" => parse_move(rest).map_or_else(|| Self::Other(text.into()), Self::Suggest),
            "SWAP" if rest.is_empty() => Self::Swap,
            "OPENING" => opening::parse_all(rest).map_or_else(|| Self::Other(text.into()), Self::Opening),
            "MESSAGE" | "DEBUG" => Self::Message(rest.into()),
            "ERROR" => Self::Error(rest.into()),
            "UNKNOWN" => Self::Unknown(rest.into()),
            _ => {
                let several = text.split_whitespace().map(parse_move).collect::<Option<Vec<_>>>();
                let single = || parse_move(text).filter(|_| text.contains(',')).map(|mv| vec![mv]);
                several.or_else(single).map_or_else(|| Self::Other(text.into()), Self::Moves)
            }
        }
    }
}
