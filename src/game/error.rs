//! Why a set-up, a name or an action was refused.

use crate::{dosa, renju};

/// A refusal, in words for people: cells are named as in `h8`.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Error(pub(crate) String);

#[cfg(feature = "analysis")]
impl Error {
    /// The same, about the request's field `name`.
    pub(crate) fn in_field(self, name: &str) -> Self {
        Self(format!("{name}: {self}"))
    }
}

impl From<renju::Error> for Error {
    fn from(error: renju::Error) -> Self {
        Self(error.to_string())
    }
}

impl From<dosa::Error> for Error {
    fn from(error: dosa::Error) -> Self {
        Self(error.to_string())
    }
}
