//! Opening rules: their names, and the steps of Swap2.

use std::fmt;
use std::str::FromStr;

use super::{Action, Error, Game, Illegal, Move, Side};

/// How the first moves come about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum OpeningRule {
    /// Each side makes its own moves from the start.
    Free,
    /// One of the 26 openings, a swap, and two offered fifth moves.
    Rif,
    /// As RIF, but the opener declares the number of fifth moves.
    Yamaguchi,
    /// White declares up to eight fifth moves with move 4, and a second swap follows.
    Soosyrv8,
    /// A swap after each of the first moves, or ten offered fifth moves.
    Taraguchi10,
    /// Three stones; then a swap, a fourth move, or two more stones and the opener's choice.
    Swap2,
}

impl OpeningRule {
    /// Every rule.
    pub const ALL: [Self; 6] =
        [Self::Free, Self::Rif, Self::Yamaguchi, Self::Soosyrv8, Self::Taraguchi10, Self::Swap2];

    fn name(self) -> &'static str {
        match self {
            Self::Free => "none",
            Self::Rif => "rif",
            Self::Yamaguchi => "yamaguchi",
            Self::Soosyrv8 => "soosyrv8",
            Self::Taraguchi10 => "taraguchi10",
            Self::Swap2 => "swap2",
        }
    }

    /// Whether black offers fifth moves. These are the rules of renju.
    pub fn has_offers(self) -> bool {
        !matches!(self, Self::Free | Self::Swap2)
    }
}

impl fmt::Display for OpeningRule {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}

impl FromStr for OpeningRule {
    type Err = Error;

    /// Reads a name in any case and with any punctuation, as in `Soosõrv-8`.
    fn from_str(text: &str) -> Result<Self, Error> {
        let mut name = text.to_lowercase().replace("soosõrv", "soosyrv").replace("soosorv", "soosyrv");
        name.retain(char::is_alphanumeric);
        Self::ALL.into_iter().find(|rule| rule.name() == name).ok_or_else(|| {
            let names = Self::ALL.map(Self::name).join(", ");
            Error(format!("unknown opening rule {:?}: use one of {names}", crate::text::excerpt(text, 24)))
        })
    }
}

/// What Swap2 asks for next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Swap2Step {
    /// This many more stones, of both colours in turn.
    Lay(usize),
    /// Swap, or play on as white; with `may_defer`, also two more stones.
    Decide { may_defer: bool },
}

impl Game {
    /// What is due in a Swap2 opening, until that is over.
    pub(crate) fn swap2_step(&self) -> Option<Swap2Step> {
        const LONGEST: usize = 6;
        if self.setup().opening_rule != Some(OpeningRule::Swap2) || self.actions().len() > LONGEST {
            return None;
        }
        let stones = self.moves().len();
        let deferred = self.actions().contains(&Action::Defer);
        let laid = if deferred { 5 } else { 3 };
        let decided = stones > laid
            || self.actions().iter().any(|action| matches!(action, Action::Swap | Action::Stay));
        match laid.checked_sub(stones) {
            Some(missing @ 1..) => Some(Swap2Step::Lay(missing)),
            _ if decided => None,
            _ => Some(Swap2Step::Decide { may_defer: !deferred }),
        }
    }

    /// The colour that the player who acts next holds. In an opening it need not be the side to move.
    pub(crate) fn decider(&self) -> Side {
        match self.swap2_step() {
            Some(Swap2Step::Lay(_)) if self.actions().contains(&Action::Defer) => Side::Second,
            Some(Swap2Step::Lay(_)) => Side::First,
            _ => self.to_move(),
        }
    }

    /// Whether the player who began now holds white. Whoever has a deferred choice holds white for it.
    pub(crate) fn is_swapped(&self) -> bool {
        let swaps = self.actions().iter().filter(|&&action| action == Action::Swap).count();
        let handed_over = self.actions().contains(&Action::Defer) && self.moves().len() >= 5;
        (swaps % 2 == 1) != handed_over
    }

    /// Refuses an action that a refereed game does not allow now.
    pub(crate) fn ensure_due(&self, action: Action) -> Result<(), Illegal> {
        match (action, self.swap2_step()) {
            (Action::Move(Move::Pass), _) if !self.setup().is_dosa() => {
                Err(Illegal::OtherGame(Move::Pass, "x,y"))
            }
            (Action::Move(_), _)
            | (Action::Swap | Action::Stay, Some(Swap2Step::Decide { .. }))
            | (Action::Defer, Some(Swap2Step::Decide { may_defer: true })) => Ok(()),
            _ => Err(Illegal::Opening("the opening rule does not allow that now")),
        }
    }
}
