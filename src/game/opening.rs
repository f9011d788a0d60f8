//! Opening rules: their names, and what each one needs.

use std::fmt;
use std::str::FromStr;

use super::Error;

/// How the first moves come about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum OpeningRule {
    /// Each side makes its own moves from the start.
    Free,
    /// One of the 26 openings, a swap, and two offered fifth moves.
    Rif,
    /// As RIF, but the opener declares the number of fifth moves.
    Yamaguchi,
    /// White declares up to eight fifth moves with move 4, and a second swap follows.
    Soosyrv8,
    /// A swap after each of the first moves, or ten offered fifth moves.
    Taraguchi10,
    /// Three stones; then a swap, a fourth move, or two more stones and the opener's choice.
    Swap2,
}

impl OpeningRule {
    /// Every rule.
    pub const ALL: [Self; 6] =
        [Self::Free, Self::Rif, Self::Yamaguchi, Self::Soosyrv8, Self::Taraguchi10, Self::Swap2];

    fn name(self) -> &'static str {
        match self {
            Self::Free => "none",
            Self::Rif => "rif",
            Self::Yamaguchi => "yamaguchi",
            Self::Soosyrv8 => "soosyrv8",
            Self::Taraguchi10 => "taraguchi10",
            Self::Swap2 => "swap2",
        }
    }

    /// The names by which options and files know the rule, in lower case and without punctuation.
    fn spellings(self) -> &'static [&'static str] {
        match self {
            Self::Free => &["none"],
            // RenjuNet calls it Classic.
            Self::Rif => &["rif", "classic"],
            Self::Yamaguchi => &["yamaguchi", "山口"],
            Self::Soosyrv8 => &["soosyrv8", "soosõrv8", "soosorv8", "索索夫8"],
            Self::Taraguchi10 => &["taraguchi10", "塔拉山口10"],
            Self::Swap2 => &["swap2"],
        }
    }

    /// Whether black offers fifth moves. These are the rules of renju.
    pub fn has_offers(self) -> bool {
        !matches!(self, Self::Free | Self::Swap2)
    }

    /// The number of fifth moves, if the rule itself names it.
    pub(crate) fn fixed_offers(self) -> Option<usize> {
        match self {
            Self::Rif => Some(2),
            Self::Taraguchi10 => Some(10),
            _ => None,
        }
    }

    /// Yamaguchi names no limit. This one is above all practice, and fits the smallest board.
    pub(crate) fn most_declared(self) -> Option<u8> {
        match self {
            Self::Yamaguchi => Some(15),
            Self::Soosyrv8 => Some(8),
            _ => None,
        }
    }
}

impl fmt::Display for OpeningRule {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}

impl FromStr for OpeningRule {
    type Err = Error;

    /// Reads a name in any case and with any punctuation, as in `Soosõrv-8`.
    fn from_str(text: &str) -> Result<Self, Error> {
        let mut name = text.to_lowercase();
        name.retain(char::is_alphanumeric);
        Self::ALL.into_iter().find(|rule| rule.spellings().contains(&name.as_str())).ok_or_else(|| {
            let names = Self::ALL.map(Self::name).join(", ");
            Error::new(format!(
                "unknown opening rule {:?}: use one of {names}",
                crate::text::excerpt(text, 24)
            ))
        })
    }
}
