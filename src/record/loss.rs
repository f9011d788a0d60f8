//! What writing a record can lose.

use std::fmt;

/// A part of a record that a format has no room for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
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
        })
    }
}
