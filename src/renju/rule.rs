//! The rules that decide what wins and what is forbidden.

use std::fmt;
use std::str::FromStr;

use super::{Color, Error, Size};

/// What counts as a win.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Rule {
    /// Five or more in a row win.
    Freestyle,
    /// Exactly five win; Gomocup calls this standard.
    Exact,
    /// Black needs exactly five and has fouls; white wins with five or more.
    Renju,
    /// As freestyle, but a five with an enemy stone at both ends does not win.
    Caro,
    /// As exact, but a five with an enemy stone at both ends does not win.
    CaroExact,
}

impl Rule {
    pub(crate) const ALL: [Self; 5] =
        [Self::Freestyle, Self::Exact, Self::Renju, Self::Caro, Self::CaroExact];

    /// The names by which options and files know the rule, in lower case and without punctuation.
    fn spellings(self) -> &'static [&'static str] {
        match self {
            Self::Freestyle => &["freestyle", "gomoku", "free", "无禁手", "無禁手"],
            Self::Exact => &["exact", "standard", "exact5", "exactfive"],
            Self::Renju => &["renju", "连珠", "連珠", "有禁手", "рэндзю"],
            Self::Caro => &["caro"],
            Self::CaroExact => &["caroexact"],
        }
    }

    /// The value of `INFO rule`.
    pub(crate) fn code(self) -> u8 {
        [0, 1, 4, 8, 9][self as usize]
    }

    pub(crate) fn from_code(code: u8) -> Option<Self> {
        Self::ALL.into_iter().find(|rule| rule.code() == code)
    }

    #[inline(always)]
    pub(crate) fn has_fouls(self, color: Color) -> bool {
        self == Self::Renju && color == Color::Black
    }

    pub(crate) fn overline_wins(self, color: Color) -> bool {
        matches!(self, Self::Freestyle | Self::Caro) || (self == Self::Renju && color == Color::White)
    }

    #[inline(always)]
    pub(crate) fn is_caro(self) -> bool {
        matches!(self, Self::Caro | Self::CaroExact)
    }

    /// The number of stones at which a tournament game is drawn.
    pub(crate) fn stone_limit(self, size: Size) -> usize {
        if self == Self::Renju && size == Size::STANDARD { 200 } else { size.area() }
    }

    /// How many more stones fit before that draw.
    #[cfg(feature = "cli")]
    pub(crate) fn room(self, size: Size, stones: usize) -> usize {
        self.stone_limit(size).saturating_sub(stones)
    }
}

impl FromStr for Rule {
    type Err = Error;

    /// Reads a rule's protocol number, or its name in any case and with any punctuation.
    fn from_str(text: &str) -> Result<Self, Error> {
        let mut name = text.to_lowercase();
        name.retain(char::is_alphanumeric);
        let by_name = Self::ALL.into_iter().find(|rule| rule.spellings().contains(&name.as_str()));
        let by_number = text.trim().parse().ok().and_then(Self::from_code);
        by_name.or(by_number).ok_or_else(|| Error::Rule(text.to_owned()))
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(["freestyle", "exact", "renju", "caro", "caro-exact"][*self as usize])
    }
}
