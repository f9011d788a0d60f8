//! Why a request has no answer.

use serde::Serialize;

use crate::game::{self, Ending, ErrorDetails, ErrorReason, Game};
use crate::record::position::PositionError;
use crate::{record, renju};

/// Why a request has no answer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The request is malformed, a value is out of range, or its parts do not fit each other.
    #[error("{0}")]
    Invalid(String),
    /// A move or a set-up was refused.
    #[error(transparent)]
    Game(#[from] game::Error),
    /// A record or a position cannot be read, played out or written.
    #[error(transparent)]
    Record(#[from] record::Error),
    /// The game has ended, so there is nothing to search.
    #[error("the game is over: {0}")]
    Over(Ending),
    /// The question has no answer in this game or position.
    #[error("{0}")]
    NoAnswer(String),
    /// The observer stopped a request that has no partial answer.
    #[error("it was stopped")]
    Stopped,
    /// The book is missing or cannot be read.
    #[error("{0}")]
    Book(String),
    /// A fault of this program: a panic, or a proof that fails its check.
    #[error("internal error: {0}")]
    Internal(String),
    /// Another of these errors, with details that its words alone do not give.
    #[error("{0}")]
    Detailed(Box<Self>, ErrorDetails),
}

/// The kinds of [`Error`], as a program tells them apart in JSON.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum ErrorKind {
    /// See [`Error::Invalid`].
    Invalid,
    /// See [`Error::Game`] and [`Error::Record`].
    Position,
    /// See [`Error::Over`].
    Over,
    /// See [`Error::NoAnswer`].
    NoAnswer,
    /// See [`Error::Stopped`].
    Stopped,
    /// See [`Error::Book`].
    Book,
    /// See [`Error::Internal`].
    Internal,
}

impl Error {
    /// Its kind, without the cause.
    pub fn kind(&self) -> ErrorKind {
        match self {
            Self::Invalid(_) => ErrorKind::Invalid,
            Self::Game(_) | Self::Record(_) => ErrorKind::Position,
            Self::Over(_) => ErrorKind::Over,
            Self::NoAnswer(_) => ErrorKind::NoAnswer,
            Self::Stopped => ErrorKind::Stopped,
            Self::Book(_) => ErrorKind::Book,
            Self::Internal(_) => ErrorKind::Internal,
            Self::Detailed(error, _) => error.kind(),
        }
    }

    /// Its reason and its place, where they are known.
    pub fn details(&self) -> ErrorDetails {
        match self {
            Self::Game(error) => error.details().clone(),
            Self::Record(error) => error.details().clone(),
            Self::Over(_) => ErrorDetails::of(ErrorReason::AfterEnd),
            Self::Detailed(_, details) => details.clone(),
            _ => ErrorDetails::default(),
        }
    }

    pub(crate) fn because(self, reason: ErrorReason) -> Self {
        Self::Detailed(Box::new(self), ErrorDetails::of(reason))
    }

    pub(crate) fn invalid(cause: impl ToString) -> Self {
        Self::Invalid(cause.to_string())
    }

    pub(crate) fn no_answer(cause: impl ToString) -> Self {
        Self::NoAnswer(cause.to_string())
    }
}

impl From<PositionError> for Error {
    fn from(error: PositionError) -> Self {
        match error {
            PositionError::Setup(error) => Self::invalid(error),
            PositionError::Steps(error) => error.into(),
        }
    }
}

impl From<renju::Error> for Error {
    fn from(error: renju::Error) -> Self {
        match error {
            renju::Error::Unsolvable(cause) => Self::no_answer(cause),
            other => Self::Game(other.into()),
        }
    }
}

pub(super) fn ensure_unfinished(game: &Game) -> Result<(), Error> {
    game.ending().map_or(Ok(()), |ending| Err(Error::Over(ending)))
}

/// Fails unless the request's field `name` lies in `range`.
pub(super) fn ensure_within<T: PartialOrd + std::fmt::Display>(
    name: &str,
    value: T,
    range: std::ops::RangeInclusive<T>,
) -> Result<T, Error> {
    if range.contains(&value) {
        Ok(value)
    } else {
        Err(Error::Invalid(format!("{name} must be from {} to {}", range.start(), range.end())))
    }
}

/// Turns a panic in `work` into an error, so that the host goes on.
pub(crate) fn guarded<T>(work: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
        Err(Error::Internal(text.unwrap_or("a panic").to_owned()))
    })
}
