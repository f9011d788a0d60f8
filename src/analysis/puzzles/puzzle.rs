//! A puzzle, and what its maker knows about it.

use std::fmt;
use std::str::FromStr;

use serde::ser::SerializeStruct;
use serde::{Serialize, Serializer};
use serde_with::{DeserializeFromStr, SerializeDisplay};

use crate::analysis::Error;
use crate::game::{Game, Move, Named, Setup, Side};
use crate::record::position::words_of;
use crate::record::{GameRecord, NodeId, Note};
use crate::renju::{Method, Rule};

/// What a puzzle asks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, SerializeDisplay, DeserializeFromStr)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename_all = "lowercase"))]
pub enum PuzzleKind {
    /// Win by force: in DOSA by any moves, and in renju by VCF or by VCT.
    #[default]
    Win,
    /// Win at renju or gomoku by fours.
    Vcf,
    /// Win at renju or gomoku by threats.
    Vct,
    /// Find the only move that stops the opponent's forced win.
    Hold,
    /// Find all of black's forbidden points in renju.
    Fouls,
}

impl PuzzleKind {
    /// The method that its name states.
    pub fn method(self) -> Option<Method> {
        match self {
            Self::Vcf => Some(Method::Vcf),
            Self::Vct => Some(Method::Vct),
            Self::Win | Self::Hold | Self::Fouls => None,
        }
    }

    pub(super) fn ensure_fits(self, setup: &Setup) -> Result<(), Error> {
        match setup.rule_and_size() {
            Some((Rule::Renju, _)) => Ok(()),
            _ if self == Self::Fouls => Err(Error::no_answer("only renju has forbidden points")),
            None if self.method().is_some() => Err(Error::no_answer("VCF and VCT are for renju and gomoku")),
            Some((rule, _)) if rule.is_caro() => {
                Err(Error::no_answer("the solver does not know the caro rules"))
            }
            _ => Ok(()),
        }
    }
}

impl fmt::Display for PuzzleKind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Win => "win",
            Self::Vcf => "vcf",
            Self::Vct => "vct",
            Self::Hold => "hold",
            Self::Fouls => "fouls",
        })
    }
}

impl FromStr for PuzzleKind {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        match name.to_ascii_lowercase().as_str() {
            "win" => Ok(Self::Win),
            "vcf" => Ok(Self::Vcf),
            "vct" => Ok(Self::Vct),
            "hold" => Ok(Self::Hold),
            "fouls" => Ok(Self::Fouls),
            _ => Err("the kind must be win, vcf, vct, hold or fouls"),
        }
    }
}

/// A position, and what is asked of the side to move. In JSON it has `position`, `to_move` and `kind`.
#[derive(Clone, Debug)]
pub struct Puzzle {
    /// The position, without a history.
    pub game: Game,
    /// What is asked.
    pub kind: PuzzleKind,
}

impl Puzzle {
    /// The names of `side`'s stones, in an order that the position decides: in DOSA, that of their numbers.
    pub(super) fn stones(&self, side: Side) -> String {
        let mut stones = self.game.stones();
        stones.retain(|stone| stone.side == side);
        stones.sort_by_key(|stone| (stone.number, stone.spot));
        stones.iter().map(|stone| self.game.spot_name(stone.spot)).collect::<Vec<_>>().join(" ")
    }
}

impl Serialize for Puzzle {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("Puzzle", 3)?;
        fields.serialize_field("position", &words_of(&self.game))?;
        fields.serialize_field("to_move", self.game.mover_name())?;
        fields.serialize_field("kind", &self.kind)?;
        fields.end()
    }
}

/// From 1 to 5. It grows with the length of the win, and if the first move is not the obvious kind.
pub type Grade = u8;

/// A puzzle with its one solution, which has passed the independent checker.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct MadePuzzle {
    /// The position and the task.
    #[serde(flatten)]
    pub puzzle: Puzzle,
    /// The moves of the win: the solver's own, or the one that it must stop. Or the number of forbidden points.
    pub moves: usize,
    /// Both sides' moves, the move that holds, or the forbidden points.
    pub solution: Vec<Named<Move>>,
    /// The opponent's win that must be stopped, if one must.
    pub threat: Vec<Named<Move>>,
    /// How hard it is likely to be.
    pub grade: Grade,
    /// The seed or the game that it comes from.
    pub source: String,
}

impl MadePuzzle {
    /// `threat` is empty unless the puzzle is to hold. `is_subtle` says that the obvious try is not enough.
    pub(super) fn new(
        puzzle: Puzzle,
        moves: usize,
        solution: &[Move],
        threat: &[Move],
        is_subtle: bool,
    ) -> Self {
        let by_length = match moves + usize::from(matches!(puzzle.kind, PuzzleKind::Hold | PuzzleKind::Fouls))
        {
            ..=2 => 1,
            3 => 2,
            4..=5 => 3,
            _ => 4,
        };
        Self {
            moves,
            solution: puzzle.game.all_named(solution),
            threat: puzzle.game.all_named(threat),
            grade: by_length + Grade::from(is_subtle),
            source: String::new(),
            puzzle,
        }
    }

    /// Its name as the puzzle with this `number` in a set.
    pub(crate) fn id(&self, number: usize) -> String {
        format!("{}-{number:04}", self.puzzle.kind)
    }

    /// The position with `task` as its comment, and the solution as the main line. Forbidden points
    /// cannot be played, so they are labels in a node of their own.
    pub fn record(&self, task: &str) -> GameRecord {
        let game = &self.puzzle.game;
        let mut record = GameRecord::of(game);
        record.add_note(NodeId::ROOT, Note::Comment(task.to_owned()));
        let solution: Vec<Move> = self.solution.iter().map(|named| named.value).collect();
        if self.puzzle.kind != PuzzleKind::Fouls {
            record.add_line(NodeId::ROOT, game.to_move(), &solution);
            return record;
        }
        let answer = record.add(NodeId::ROOT, game.to_move(), None);
        for spot in game.forbidden() {
            record.add_note(answer, Note::Label(spot, "X".into()));
        }
        record
    }
}
