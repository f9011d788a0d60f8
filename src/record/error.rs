//! The error of every reader and writer.

use crate::game::{self, ErrorDetails, ErrorReason};
use crate::renju;

/// Why a record could not be read or written.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}{cause}", details.line.map(|line| format!("line {line}: ")).unwrap_or_default())]
pub struct Error {
    cause: String,
    details: ErrorDetails,
}

impl Error {
    /// Line 0 stands for none.
    pub(super) fn at(line: usize, cause: impl Into<Self>) -> Self {
        cause.into().on_line(line)
    }

    /// An error that has only words.
    pub(super) fn whole(cause: impl ToString) -> Self {
        Self { cause: cause.to_string(), details: ErrorDetails::default() }
    }

    pub(super) fn new(reason: ErrorReason, cause: impl ToString) -> Self {
        Self::whole(cause).because(reason)
    }

    pub(super) fn too_large(cause: impl ToString) -> Self {
        Self::new(ErrorReason::TooLarge, cause)
    }

    pub(super) fn wrong_game(cause: impl ToString) -> Self {
        Self::new(ErrorReason::WrongGame, cause)
    }

    pub(crate) fn not_text() -> Self {
        Self::new(ErrorReason::UnknownFormat, "it is no known kind of record")
    }

    pub(super) fn because(mut self, reason: ErrorReason) -> Self {
        self.details.reason = Some(reason);
        self
    }

    /// Gives it `reason`, unless it has one.
    pub(super) fn or_because(mut self, reason: ErrorReason) -> Self {
        self.details.reason.get_or_insert(reason);
        self
    }

    pub(crate) fn on_line(mut self, line: usize) -> Self {
        self.details.line = (line > 0).then_some(line);
        self
    }

    /// Names the `point` that it is about, unless it names one.
    pub(super) fn on_point(mut self, point: String) -> Self {
        self.details.point.get_or_insert(point);
        self
    }

    pub(super) fn in_move(mut self, number: usize) -> Self {
        self.details.move_number = Some(number);
        self.in_part(&format!("move {number}"))
    }

    /// Puts the `part` of the file, such as `game 2`, before the cause.
    pub(super) fn in_part(self, part: &str) -> Self {
        Self { cause: format!("{part}: {}", self.cause), ..self }
    }

    /// The line at fault, counted from 1, if the format has lines.
    pub fn line(&self) -> Option<usize> {
        self.details.line
    }

    /// Its reason and its place, where they are known.
    pub fn details(&self) -> &ErrorDetails {
        &self.details
    }
}

impl From<game::Error> for Error {
    fn from(error: game::Error) -> Self {
        Self { cause: error.to_string(), details: error.details().clone() }
    }
}

impl From<renju::Error> for Error {
    fn from(error: renju::Error) -> Self {
        game::Error::from(error).into()
    }
}

impl From<String> for Error {
    fn from(cause: String) -> Self {
        Self { cause, details: ErrorDetails::default() }
    }
}

impl From<&str> for Error {
    fn from(cause: &str) -> Self {
        Self::whole(cause)
    }
}
