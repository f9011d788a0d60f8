//! What a book knows about a position, in the form that analysis, review and the brain take it.

use std::fmt;

use crate::engine::{Score, value};
use crate::game::opener::{Advice, Fourth};
use crate::game::{Choices, Ending, Game, Move, Side, Trust};

/// A move that is this much worse than its position is not known to be the best.
const MARGIN: i32 = 20;

/// A certain result for the side to move, with its plies if they are known.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Proved {
    Win(Option<u16>),
    Loss(Option<u16>),
    Draw,
}

impl Proved {
    pub fn of(ending: Ending, to_move: Side) -> Self {
        ending.winner().map_or(Self::Draw, |winner| {
            if winner == to_move { Self::Win(Some(0)) } else { Self::Loss(Some(0)) }
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Value {
    Estimate(i16),
    Proved(Proved),
}

impl Value {
    pub fn of(score: Score) -> Self {
        let plies = |plies: u32| Some(plies as u16).filter(|_| score.0.abs() > value::PROVEN);
        match (score.win_in(), score.loss_in()) {
            (Some(win), _) => Self::Proved(Proved::Win(plies(win))),
            (_, Some(loss)) => Self::Proved(Proved::Loss(plies(loss))),
            _ => Self::Estimate(score.0 as i16),
        }
    }

    /// A result of unknown length counts as the longest.
    pub fn score(self) -> Score {
        let win =
            |plies: Option<u16>| plies.map_or(0, |plies| value::win_at(plies.into())).max(value::PROVEN);
        Score(match self {
            Self::Estimate(points) => i32::from(points).clamp(1 - value::PROVEN, value::PROVEN - 1),
            Self::Proved(Proved::Win(plies)) => win(plies),
            Self::Proved(Proved::Loss(plies)) => -win(plies),
            Self::Proved(Proved::Draw) => 0,
        })
    }

    /// The same for the other side, `plies` earlier.
    pub fn turned(self, plies: i16) -> Self {
        let shifted = |length: Option<u16>| length.map(|length| length.saturating_add_signed(plies));
        match self {
            Self::Estimate(points) => Self::Estimate(points.saturating_neg()),
            Self::Proved(Proved::Win(length)) => Self::Proved(Proved::Loss(shifted(length))),
            Self::Proved(Proved::Loss(length)) => Self::Proved(Proved::Win(shifted(length))),
            Self::Proved(Proved::Draw) => self,
        }
    }

    /// Short enough for a point of a board, as in `54%`, `W7` or `L*`.
    pub fn tag(self) -> String {
        let length = |plies: Option<u16>| plies.map_or("*".into(), |plies| plies.to_string());
        match self {
            Self::Estimate(_) => format!("{:.0}%", (100.0 * self.score().win_chance()).min(99.0)),
            Self::Proved(Proved::Win(plies)) => format!("W{}", length(plies)),
            Self::Proved(Proved::Loss(plies)) => format!("L{}", length(plies)),
            Self::Proved(Proved::Draw) => "D".into(),
        }
    }

    pub fn proved(self) -> Option<Proved> {
        if let Self::Proved(proved) = self { Some(proved) } else { None }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&match self {
            Self::Estimate(points) => format!("{:.1}% {points:+}", 100.0 * self.score().win_chance()),
            Self::Proved(Proved::Win(Some(plies))) => format!("wins in {plies}"),
            Self::Proved(Proved::Win(None)) => "wins".into(),
            Self::Proved(Proved::Loss(Some(plies))) => format!("loses in {plies}"),
            Self::Proved(Proved::Loss(None)) => "loses".into(),
            Self::Proved(Proved::Draw) => "draws".into(),
        })
    }
}

/// Rapfi's letters for a move that is always to be played, and for one that never is.
pub(crate) const BEST: u8 = b'!';
pub(crate) const AVOID: u8 = b'x';

/// What is known about one position.
#[derive(Clone, Debug, Default)]
pub(crate) struct Facts {
    pub value: Option<Value>,
    /// The value comes from the positions that follow.
    pub is_backed_up: bool,
    /// Of its own search; 0 if unknown.
    pub depth: u8,
    pub nodes: u64,
    /// A letter on the move that led to it.
    pub mark: Option<u8>,
    pub comment: String,
    /// Won by black, drawn, and won by white.
    pub games: [u32; 3],
}

#[derive(Clone, Debug)]
pub(crate) struct KnownMove {
    pub mv: Move,
    /// Of the position after it, with the value turned to the mover. Nothing if the point has only a label.
    pub facts: Option<Facts>,
    pub label: String,
    /// An earlier move of the list is its mirror image.
    pub is_twin: bool,
}

impl KnownMove {
    pub fn value(&self) -> Option<Value> {
        self.facts.as_ref()?.value
    }

    pub fn is_marked(&self, mark: u8) -> bool {
        self.facts.as_ref().is_some_and(|facts| facts.mark == Some(mark))
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct BookPosition {
    pub here: Option<Facts>,
    /// The best first.
    pub moves: Vec<KnownMove>,
}

impl BookPosition {
    /// The move that the engine plays from the book.
    pub fn best_move(&self, game: &Game) -> Option<&KnownMove> {
        self.best_among(game, &Choices::ALL, Trust::Estimates)
    }

    /// A legal move that is marked as the best or proved to win, or else the best estimate if those are trusted.
    fn best_among(&self, game: &Game, choices: &Choices, trust: Trust) -> Option<&KnownMove> {
        let legal = game.legal_moves();
        let mut moves = self
            .moves
            .iter()
            .filter(|known| legal.contains(&known.mv) && choices.allow(known.mv) && !known.is_marked(AVOID));
        let is_good =
            |known: &&KnownMove| match (known.value(), self.here.as_ref().and_then(|here| here.value)) {
                (Some(Value::Proved(Proved::Win(_))), _) => true,
                (Some(Value::Proved(Proved::Loss(_))), _) => false,
                (Some(value), Some(here)) => {
                    trust == Trust::Estimates && value.score().0 >= here.score().0 - MARGIN
                }
                _ => false,
            };
        moves.clone().find(|known| known.is_marked(BEST)).or_else(|| moves.find(is_good))
    }

    /// The move to play from the book. If it has none, its bad moves are taken out of `choices`, unless no other is left.
    pub fn advise(&self, game: &Game, choices: &mut Choices, trust: Trust) -> Option<&KnownMove> {
        let choice = self.best_among(game, choices, trust);
        let bad = self.bad_moves();
        let has_other = game.legal_moves().iter().any(|legal| choices.allow(*legal) && !bad.contains(legal));
        if choice.is_none() && has_other {
            choices.blocked.extend(bad);
        }
        choice
    }

    /// The moves that are marked to be avoided, or proved to lose while the position is not.
    fn bad_moves(&self) -> Vec<Move> {
        let is_loss = |value: Option<Value>| matches!(value, Some(Value::Proved(Proved::Loss(_))));
        let is_lost = is_loss(self.here.as_ref().and_then(|here| here.value));
        let is_bad = |known: &&KnownMove| known.is_marked(AVOID) || (!is_lost && is_loss(known.value()));
        self.moves.iter().filter(is_bad).map(|known| known.mv).collect()
    }
}

/// A book, wherever it is kept.
pub(crate) trait Lookup: Send + Sync {
    /// Empty for DOSA.
    fn look_up(&self, game: &Game) -> Result<BookPosition, String>;

    /// The table of `game`'s opening, as far as the book has all the fifth moves of a row.
    fn table(&self, game: &Game) -> Result<Option<(Vec<Fourth>, Advice)>, String>;
}
