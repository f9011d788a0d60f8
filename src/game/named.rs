//! Moves, points and sides that can print themselves.

use std::fmt::{self, Write};

use super::{Action, Move, Side, Spot};

/// A move, an action, a point or a side, with what its name depends on: rows count from the bottom
/// of the board, and the first side is red in DOSA. It prints, also in JSON, as that name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Named<T> {
    /// What is named.
    pub value: T,
    pub(super) rows: u32,
    pub(super) is_dosa: bool,
}

impl<T> Named<T> {
    fn with<U>(&self, value: U) -> Named<U> {
        Named { value, rows: self.rows, is_dosa: self.is_dosa }
    }
}

impl Named<Side> {
    /// `black`, `red` or `white`.
    pub fn as_str(self) -> &'static str {
        match self.value {
            Side::First if self.is_dosa => "red",
            Side::First => "black",
            Side::Second => "white",
        }
    }
}

/// As [`fmt::Formatter::pad`], but with no string in between unless a width asks for one.
fn pad(formatter: &mut fmt::Formatter<'_>, name: fmt::Arguments<'_>) -> fmt::Result {
    if formatter.width().is_none() && formatter.precision().is_none() {
        formatter.write_fmt(name)
    } else {
        formatter.pad(&name.to_string())
    }
}

impl fmt::Display for Named<Side> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.as_str())
    }
}

impl fmt::Display for Named<Spot> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Spot { x, y } = self.value;
        let column = char::from(b'a' + x.min(25) as u8);
        let row = i64::from(self.rows) - i64::from(y);
        pad(formatter, format_args!("{column}{row}"))
    }
}

impl fmt::Display for Named<Move> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.value {
            Move::Place(spot) => self.with(spot).fmt(formatter),
            Move::Step(from, to) => pad(formatter, format_args!("{}-{}", self.with(from), self.with(to))),
            Move::Pass => formatter.pad("pass"),
        }
    }
}

impl fmt::Display for Named<Action> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.value {
            Action::Move(played) => self.with(played).fmt(formatter),
            Action::Choose(spot) => self.with(spot).fmt(formatter),
            Action::Swap => formatter.pad("swap"),
            Action::Stay => formatter.pad("stay"),
            Action::Defer => formatter.pad("defer"),
            Action::Declare(number) => formatter.pad(&format!("declare:{number}")),
            Action::Offer(spot) => formatter.pad(&format!("offer:{}", self.with(spot))),
        }
    }
}

#[cfg(feature = "analysis")]
impl<T> serde::Serialize for Named<T>
where
    Self: fmt::Display,
{
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// The names of `items`, with a space between each two.
pub fn spaced<T>(items: &[Named<T>]) -> String
where
    Named<T>: fmt::Display,
{
    let mut text = String::with_capacity(4 * items.len());
    for item in items {
        if !text.is_empty() {
            text.push(' ');
        }
        write!(text, "{item}").expect("a string takes any text");
    }
    text
}
