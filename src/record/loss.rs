//! What writing a record can lose.

use std::fmt;

use serde::Serialize;

/// A part of a record that a format has no room for. JSON has these names in kebab case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
#[expect(missing_docs, reason = "each prints as what it stands for")]
pub enum Loss {
    Variations,
    EmptyVariations,
    VariationsOutOfTurn,
    Rule,
    MoveLimit,
    OpeningRule,
    OpeningDecisions,
    Imposed,
    Players,
    Result,
    Event,
    Times,
    Comments,
    Labels,
    Properties,
    IllegalMove,
    Letters,
    UnreadBytes,
    OtherGames,
    BrokenGames,
    SeparateGames,
}

impl Loss {
    /// Whether it is games, variations or text, and not only facts about a game.
    pub fn is_work(self) -> bool {
        use Loss::*;
        matches!(
            self,
            Variations
                | VariationsOutOfTurn
                | Comments
                | Labels
                | Letters
                | UnreadBytes
                | OtherGames
                | BrokenGames
                | SeparateGames
        )
    }
}

impl fmt::Display for Loss {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Variations => "the variations (only the main line is written)",
            Self::EmptyVariations => "variations without a move",
            Self::VariationsOutOfTurn => "variations with set-up stones or moves out of turn",
            Self::Rule => "the rule",
            Self::MoveLimit => "the move limit",
            Self::OpeningRule => "the opening rule",
            Self::OpeningDecisions => "the swap decisions and offered fifth moves",
            Self::Imposed => "which stones were imposed",
            Self::Players => "the players' names",
            Self::Result => "the result",
            Self::Event => "the event data",
            Self::Times => "the times",
            Self::Comments => "the comments",
            Self::Labels => "the labels",
            Self::Properties => "marks and other properties",
            Self::IllegalMove => "the last move, which is on an occupied point",
            Self::Letters => "letters that the encoding lacks",
            Self::UnreadBytes => "bytes of the file that could not be read",
            Self::OtherGames => "the file's other games",
            Self::BrokenGames => "the file's broken games",
            Self::SeparateGames => "separate games (they are merged into one tree)",
        })
    }
}
