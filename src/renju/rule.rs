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
}

impl FromStr for Rule {
    type Err = Error;

    /// Reads a rule's name, in either case, or its protocol number.
    fn from_str(text: &str) -> Result<Self, Error> {
        let name = text.trim().to_ascii_lowercase();
        match name.as_str() {
            "gomoku" | "free" => Some(Self::Freestyle),
            "standard" | "exact5" | "exact-five" => Some(Self::Exact),
            _ => {
                Self::ALL.into_iter().find(|rule| name == rule.to_string() || name == rule.code().to_string())
            }
        }
        .ok_or_else(|| Error::Rule(text.to_owned()))
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(["freestyle", "exact", "renju", "caro", "caro-exact"][*self as usize])
    }
}
