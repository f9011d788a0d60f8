//! What a book knows about a position, in the form that analysis, review and the brain take it.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::engine::{Score, value};
use crate::game::opener::Table;
use crate::game::{Choices, Ending, Game, Move, Side, Trust};
use crate::record::{GameFilter, GameRecord, NodeId};

/// A move that is this much worse than its position is not known to be the best.
const MARGIN: i32 = 20;

// Books store the types from here to `GameCounts`, so the order of their variants and fields is a format.

/// A forced result for the side to move, with its plies if they are known.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Forced {
    Win(Option<u16>),
    Loss(Option<u16>),
    Draw,
}

/// What a forced result rests on, from the weakest to the firmest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Basis {
    /// A person or another program has said so.
    Asserted,
    /// A search has found it.
    Found,
    /// The checker has passed its proof, or the game is over.
    Proved,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Value {
    Estimate(i16),
    Forced(Forced, Basis),
}

/// How an estimate relates to the value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Bound {
    Exact,
    AtMost,
    AtLeast,
}

/// A mark on the move that led to a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Mark {
    /// It is always played.
    Best,
    /// It is never played.
    Avoid,
    /// Another program's letter, which means nothing here.
    Letter(u8),
}

/// Games by their results.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct GameCounts {
    /// Won by black.
    pub black: u32,
    /// Drawn.
    pub drawn: u32,
    /// Won by white.
    pub white: u32,
}

impl Forced {
    pub fn of(ending: Ending, to_move: Side) -> Self {
        ending.winner().map_or(Self::Draw, |winner| {
            if winner == to_move { Self::Win(Some(0)) } else { Self::Loss(Some(0)) }
        })
    }

    pub fn plies(self) -> Option<u16> {
        match self {
            Self::Win(plies) | Self::Loss(plies) => plies,
            Self::Draw => None,
        }
    }

    /// Whether both have the same winner.
    pub fn agrees_with(self, other: Self) -> bool {
        std::mem::discriminant(&self) == std::mem::discriminant(&other)
    }
}

impl fmt::Display for Basis {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Asserted => "asserted",
            Self::Found => "found by a search",
            Self::Proved => "proved",
        })
    }
}

impl Value {
    /// What a search's `score` says.
    pub fn of(score: Score) -> Self {
        let plies = |plies: u32| Some(plies as u16).filter(|_| score.0.abs() > value::PROVEN);
        match (score.win_in(), score.loss_in()) {
            (Some(win), _) => Self::Forced(Forced::Win(plies(win)), Basis::Found),
            (_, Some(loss)) => Self::Forced(Forced::Loss(plies(loss)), Basis::Found),
            _ => Self::Estimate(score.0 as i16),
        }
    }

    /// A result of unknown length counts as the longest.
    pub fn score(self) -> Score {
        let win =
            |plies: Option<u16>| plies.map_or(0, |plies| value::win_at(plies.into())).max(value::PROVEN);
        Score(match self {
            Self::Estimate(points) => i32::from(points).clamp(1 - value::PROVEN, value::PROVEN - 1),
            Self::Forced(Forced::Win(plies), _) => win(plies),
            Self::Forced(Forced::Loss(plies), _) => -win(plies),
            Self::Forced(Forced::Draw, _) => 0,
        })
    }

    /// The same for the other side, `plies` earlier.
    pub fn turned(self, plies: i16) -> Self {
        let shifted = |length: Option<u16>| length.map(|length| length.saturating_add_signed(plies));
        match self {
            Self::Estimate(points) => Self::Estimate(points.saturating_neg()),
            Self::Forced(Forced::Win(length), basis) => Self::Forced(Forced::Loss(shifted(length)), basis),
            Self::Forced(Forced::Loss(length), basis) => Self::Forced(Forced::Win(shifted(length)), basis),
            Self::Forced(Forced::Draw, _) => self,
        }
    }

    /// Short enough for a point of a board, as in `54%`, `W7` or `L*`.
    pub fn tag(self) -> String {
        let length = |plies: Option<u16>| plies.map_or("*".into(), |plies| plies.to_string());
        match self.forced() {
            None => format!("{:.0}%", (100.0 * self.score().win_chance()).min(99.0)),
            Some(Forced::Win(plies)) => format!("W{}", length(plies)),
            Some(Forced::Loss(plies)) => format!("L{}", length(plies)),
            Some(Forced::Draw) => "D".into(),
        }
    }

    pub fn forced(self) -> Option<Forced> {
        if let Self::Forced(forced, _) = self { Some(forced) } else { None }
    }

    pub fn basis(self) -> Option<Basis> {
        if let Self::Forced(_, basis) = self { Some(basis) } else { None }
    }

    pub fn is_win(self) -> bool {
        matches!(self, Self::Forced(Forced::Win(_), _))
    }

    pub fn is_loss(self) -> bool {
        matches!(self, Self::Forced(Forced::Loss(_), _))
    }

    /// With what it rests on, as in `wins in 3 (proved)`.
    pub fn with_basis(self) -> String {
        self.basis().map_or_else(|| self.to_string(), |basis| format!("{self} ({basis})"))
    }
}

impl fmt::Display for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&match self.forced() {
            None => format!("{:.1}% {:+}", 100.0 * self.score().win_chance(), self.score().points()),
            Some(Forced::Win(Some(plies))) => format!("wins in {plies}"),
            Some(Forced::Win(None)) => "wins".into(),
            Some(Forced::Loss(Some(plies))) => format!("loses in {plies}"),
            Some(Forced::Loss(None)) => "loses".into(),
            Some(Forced::Draw) => "draws".into(),
        })
    }
}

impl Mark {
    /// From Rapfi's letter for it.
    pub fn of(letter: u8) -> Self {
        match letter {
            b'!' => Self::Best,
            b'x' | b'X' => Self::Avoid,
            _ => Self::Letter(letter),
        }
    }

    pub fn letter(self) -> u8 {
        match self {
            Self::Best => b'!',
            Self::Avoid => b'x',
            Self::Letter(letter) => letter,
        }
    }
}

impl fmt::Display for Mark {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Best => formatter.pad("best"),
            Self::Avoid => formatter.pad("avoid"),
            Self::Letter(letter) => char::from(*letter).fmt(formatter),
        }
    }
}

impl GameCounts {
    /// Counts a game, unless it has no result.
    pub(crate) fn add(&mut self, ending: Option<Ending>) {
        let Some(ending) = ending else { return };
        *match ending.winner() {
            Some(Side::First) => &mut self.black,
            None => &mut self.drawn,
            Some(Side::Second) => &mut self.white,
        } += 1;
    }

    /// All of them.
    pub fn total(self) -> u64 {
        [self.black, self.drawn, self.white].into_iter().map(u64::from).sum()
    }
}

/// What is known about one position.
#[derive(Clone, Debug, Default)]
pub(crate) struct Facts {
    pub value: Option<Value>,
    /// The value comes from the positions that follow.
    pub is_backed_up: bool,
    /// A result that the book also has, and that contradicts the value.
    pub overruled: Option<Value>,
    /// Its own estimate, whatever the value is.
    pub estimate: Option<(Score, Bound)>,
    /// Of its own search; 0 if unknown.
    pub depth: u8,
    pub nodes: u64,
    pub mark: Option<Mark>,
    pub comment: String,
    pub games: GameCounts,
}

#[derive(Clone, Debug)]
pub(crate) struct KnownMove {
    pub mv: Move,
    /// Of the position after it. Nothing if the point has only a label.
    pub facts: Option<Facts>,
    pub label: String,
    /// An earlier move of the list is its mirror image.
    pub is_twin: bool,
}

impl KnownMove {
    /// For the side that makes it.
    pub fn value(&self) -> Option<Value> {
        Some(self.facts.as_ref()?.value?.turned(1))
    }

    pub fn is_marked(&self, mark: Mark) -> bool {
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

    /// A legal move that is marked as the best or known to win, or else the best estimate if those are trusted.
    fn best_among(&self, game: &Game, choices: &Choices, trust: Trust) -> Option<&KnownMove> {
        let legal = game.legal_moves();
        let mut moves = self.moves.iter().filter(|known| {
            legal.contains(&known.mv) && choices.allow(known.mv) && !known.is_marked(Mark::Avoid)
        });
        let is_good =
            |known: &&KnownMove| match (known.value(), self.here.as_ref().and_then(|here| here.value)) {
                (Some(value), _) if value.is_win() => true,
                (Some(value), _) if value.is_loss() => false,
                (Some(value), Some(here)) => {
                    trust == Trust::Estimates && value.score().0 >= here.score().0 - MARGIN
                }
                _ => false,
            };
        moves.clone().find(|known| known.is_marked(Mark::Best)).or_else(|| moves.find(is_good))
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

    /// The moves that are marked to be avoided, or known to lose while the position is not.
    fn bad_moves(&self) -> Vec<Move> {
        let is_loss = |value: Option<Value>| value.is_some_and(Value::is_loss);
        let is_lost = is_loss(self.here.as_ref().and_then(|here| here.value));
        let is_bad =
            |known: &&KnownMove| known.is_marked(Mark::Avoid) || (!is_lost && is_loss(known.value()));
        self.moves.iter().filter(is_bad).map(|known| known.mv).collect()
    }
}

/// Asks a book for the games that reached a position.
pub(crate) struct GameQuery<'a> {
    /// With `None`, every game of any rule and board.
    pub position: Option<&'a Game>,
    pub filter: &'a GameFilter,
    /// The places of those that are wanted whole, among all with the latest first.
    pub wanted: std::ops::Range<usize>,
}

/// A game that reached the position.
pub(crate) struct KnownGame {
    /// Its number in the book, from 1.
    pub number: u32,
    pub record: GameRecord,
    /// The node at which it did, and its next move as that lies on the board that was asked about.
    pub reached: Option<(NodeId, Option<Move>)>,
}

/// The answer to a [`GameQuery`].
#[derive(Default)]
pub(crate) struct KnownGames {
    /// All that pass the filter, and those of them that have a result.
    pub total: usize,
    pub counts: GameCounts,
    pub wanted: Vec<KnownGame>,
}

/// A book, wherever it is kept.
pub(crate) trait Lookup: Send + Sync {
    /// Empty for DOSA. With a `filter`, only its games are counted, and only their moves are given.
    fn look_up(&self, game: &Game, filter: Option<&GameFilter>) -> Result<BookPosition, String>;

    fn games(&self, query: &GameQuery) -> Result<KnownGames, String>;

    /// The table of `game`'s opening, as far as the book has it.
    fn table(&self, game: &Game) -> Result<Option<Table>, String>;
}
