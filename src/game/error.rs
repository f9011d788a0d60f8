//! Why a set-up, a name or an action was refused.

use crate::{dosa, renju};

/// A refusal, in words for people: cells are named as in `h8`.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    message: String,
    details: ErrorDetails,
}

/// What is known of an error beside its English words, so that a program can say it in others.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "analysis", derive(serde::Serialize))]
#[cfg_attr(all(test, feature = "analysis"), derive(ts_rs::TS), ts(optional_fields))]
#[non_exhaustive]
pub struct ErrorDetails {
    /// Its cause.
    #[cfg_attr(feature = "analysis", serde(skip_serializing_if = "Option::is_none"))]
    pub reason: Option<ErrorReason>,
    /// The line of the file, from 1.
    #[cfg_attr(feature = "analysis", serde(skip_serializing_if = "Option::is_none"))]
    pub line: Option<usize>,
    /// The number of the move, from 1.
    #[cfg_attr(feature = "analysis", serde(rename = "move", skip_serializing_if = "Option::is_none"))]
    #[cfg_attr(all(test, feature = "analysis"), ts(rename = "move"))]
    pub move_number: Option<usize>,
    /// The name of the point or the move.
    #[cfg_attr(feature = "analysis", serde(skip_serializing_if = "Option::is_none"))]
    pub point: Option<String>,
}

/// The causes of the errors that users meet. JSON has these names in kebab case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "analysis", derive(serde::Serialize), serde(rename_all = "kebab-case"))]
#[cfg_attr(all(test, feature = "analysis"), derive(ts_rs::TS), ts(rename_all = "kebab-case"))]
#[non_exhaustive]
pub enum ErrorReason {
    /// The point has a stone.
    Occupied,
    /// The point lies outside the board.
    OffBoard,
    /// The game has ended.
    AfterEnd,
    /// The opening rule asks for something else.
    NotDue,
    /// The offered move, or its mirror image, is offered already.
    SameOffer,
    /// The game has no such move, as when a DOSA stone goes the wrong distance.
    IllegalMove,
    /// A word is no move.
    NotAMove,
    /// The file is no known kind of record.
    UnknownFormat,
    /// The file is cut short, or its syntax is broken.
    Malformed,
    /// The file cannot be read in the encoding that is named.
    BadEncoding,
    /// A limit of size is passed.
    TooLarge,
    /// The file or the link holds no game.
    NoMoves,
    /// The link is broken.
    BadLink,
    /// The format cannot hold this game, board or position.
    WrongGame,
}

impl ErrorDetails {
    /// Only a `reason`.
    pub(crate) fn of(reason: ErrorReason) -> Self {
        Self { reason: Some(reason), ..Self::default() }
    }

    /// A `reason`, and the `point` that it is about.
    pub(crate) fn at(reason: ErrorReason, point: String) -> Self {
        Self { point: Some(point), ..Self::of(reason) }
    }
}

impl Error {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self::with(ErrorDetails::default(), message)
    }

    pub(crate) fn with(details: ErrorDetails, message: impl Into<String>) -> Self {
        Self { message: message.into(), details }
    }

    /// Its reason and its point, where they are known.
    pub fn details(&self) -> &ErrorDetails {
        &self.details
    }

    /// The same, about the request's field `name`.
    #[cfg(feature = "analysis")]
    pub(crate) fn in_field(self, name: &str) -> Self {
        Self { message: format!("{name}: {self}"), ..self }
    }
}

impl From<renju::Error> for Error {
    fn from(error: renju::Error) -> Self {
        let message = error.to_string();
        let details = match error {
            renju::Error::Name(_) => ErrorDetails::of(ErrorReason::NotAMove),
            renju::Error::OffBoard(point, _) => ErrorDetails::at(ErrorReason::OffBoard, point),
            renju::Error::Occupied(point) => ErrorDetails::at(ErrorReason::Occupied, point),
            _ => ErrorDetails::default(),
        };
        Self { message, details }
    }
}

impl From<dosa::Error> for Error {
    fn from(error: dosa::Error) -> Self {
        Self::new(error.to_string())
    }
}
