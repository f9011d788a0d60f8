//! What an examination finds, and under which managers that loses a game.

use std::fmt;

use serde::Serialize;

/// A program that runs brains.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub(crate) enum Manager {
    Piskvork,
    #[serde(rename = "c-gomoku-cli")]
    GomokuCli,
    GomocupJudge,
    #[serde(rename = "qpiskvork")]
    QPiskvork,
    #[serde(rename = "stoneline match")]
    Stoneline,
}

impl Manager {
    pub(super) const ALL: &[Self] =
        &[Self::Piskvork, Self::GomokuCli, Self::GomocupJudge, Self::QPiskvork, Self::Stoneline];
    /// Those that enforce a clock for each move.
    pub(super) const TIMED: &[Self] = &[Self::Piskvork, Self::GomokuCli, Self::GomocupJudge, Self::Stoneline];
}

impl fmt::Display for Manager {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(formatter)
    }
}

/// What went wrong, and under which managers that loses the game.
pub(super) struct Failure {
    pub cause: String,
    pub forfeits: Vec<Manager>,
}

impl Failure {
    pub fn new(cause: impl Into<String>, forfeits: &[Manager]) -> Self {
        Self { cause: cause.into(), forfeits: forfeits.to_vec() }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Status {
    Passed,
    /// Against the protocol, but no manager forfeits a game for it.
    Warning,
    Failed,
}

#[derive(Serialize)]
pub(crate) struct Finding {
    pub name: &'static str,
    pub status: Status,
    pub cause: Option<String>,
    pub forfeits: Vec<Manager>,
    /// The timed lines exchanged, unless it passed.
    pub lines: Vec<String>,
}
