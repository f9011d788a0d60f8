//! Which puzzles can be asked for, and their usual lengths.

use std::ops::RangeInclusive;
use std::str::FromStr;

use serde::Deserialize;
use serde_with::DeserializeFromStr;

use super::PuzzleKind;
use crate::analysis::Error;
use crate::analysis::error::ensure_within;
use crate::game::Setup;

/// After each of these numbers of tries, a hard VCT or renju hold may have one move less.
const SHORTEN_AFTER: [usize; 2] = [10, 13];

/// A choice of lengths that suits each kind of puzzle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, DeserializeFromStr)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename_all = "lowercase"))]
pub enum Difficulty {
    /// The shortest wins.
    Easy,
    /// Those in between.
    Medium,
    /// The longest that are still found quickly.
    Hard,
}

impl FromStr for Difficulty {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        match name.to_ascii_lowercase().as_str() {
            "easy" => Ok(Self::Easy),
            "medium" => Ok(Self::Medium),
            "hard" => Ok(Self::Hard),
            _ => Err("the difficulty must be easy, medium or hard"),
        }
    }
}

/// Asks for puzzles of one kind.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default)]
pub struct PuzzleRequest {
    /// What they ask.
    pub kind: PuzzleKind,
    /// Chooses other lengths than the usual ones.
    pub difficulty: Option<Difficulty>,
    /// The fewest moves of the win: the solver's own, or the one that it must stop. Or the fewest forbidden points.
    pub least_moves: Option<usize>,
    /// The most moves of that win.
    pub most_moves: Option<usize>,
    /// The same seed gives the same puzzles.
    pub seed: u64,
}

impl Default for PuzzleRequest {
    fn default() -> Self {
        Self { kind: PuzzleKind::Win, difficulty: None, least_moves: None, most_moves: None, seed: 1 }
    }
}

/// What one puzzle must be. In renju its kind is never `Win`.
#[derive(Clone)]
pub(super) struct Target {
    pub kind: PuzzleKind,
    pub moves: RangeInclusive<usize>,
    pub seed: u64,
    pub origin: Origin,
    /// Whether a shorter win will do if none of these lengths is found soon.
    pub may_shorten: bool,
}

impl Target {
    /// What is asked after so many fruitless `tries`. This keeps the wait for a hard puzzle short.
    pub fn after(&self, tries: usize) -> Self {
        let mut least = *self.moves.start();
        if self.may_shorten {
            least -= SHORTEN_AFTER.iter().filter(|&&enough| tries >= enough).count();
        }
        Self { moves: least..=*self.moves.end(), ..self.clone() }
    }
}

/// Where puzzles come from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Origin {
    Seed,
    /// A game has so few that any length is taken.
    Game,
}

impl PuzzleRequest {
    /// The longest win of any puzzle.
    pub const MAX_MOVES: usize = 20;

    /// The targets of `requests`, in the order in which they take turns.
    pub(super) fn targets(requests: &[Self], setup: &Setup, origin: Origin) -> Result<Vec<Target>, Error> {
        let mut targets = Vec::new();
        for request in requests {
            request.kind.ensure_fits(setup)?;
            let kinds = match request.kind {
                PuzzleKind::Win if setup.is_dosa() => vec![PuzzleKind::Win],
                // The seed says which starts, so that single puzzles are of both kinds too.
                PuzzleKind::Win if request.seed % 2 == 0 => vec![PuzzleKind::Vct, PuzzleKind::Vcf],
                PuzzleKind::Win => vec![PuzzleKind::Vcf, PuzzleKind::Vct],
                kind => vec![kind],
            };
            for kind in kinds {
                targets.push(Target {
                    kind,
                    moves: request.lengths(kind, setup, origin)?,
                    seed: request.seed,
                    origin,
                    may_shorten: request.difficulty == Some(Difficulty::Hard)
                        && (request.least_moves, request.most_moves) == (None, None)
                        && !setup.is_dosa()
                        && matches!(kind, PuzzleKind::Vct | PuzzleKind::Hold),
                });
            }
        }
        Ok(targets)
    }

    fn lengths(
        &self,
        kind: PuzzleKind,
        setup: &Setup,
        origin: Origin,
    ) -> Result<RangeInclusive<usize>, Error> {
        let [usual, easy, medium, hard] = match kind {
            PuzzleKind::Vcf => [2..=6, 2..=3, 4..=5, 5..=10],
            PuzzleKind::Vct => [2..=6, 2..=3, 4..=5, 6..=8],
            PuzzleKind::Win => [2..=3, 1..=1, 2..=2, 3..=3],
            PuzzleKind::Hold if setup.is_dosa() => [2..=2, 1..=1, 1..=2, 2..=2],
            PuzzleKind::Hold => [2..=6, 1..=2, 2..=4, 3..=8],
            PuzzleKind::Fouls => [1..=4, 1..=1, 2..=3, 4..=6],
        };
        let preset = match self.difficulty {
            None if origin == Origin::Game => 1..=Self::MAX_MOVES,
            None => usual,
            Some(Difficulty::Easy) => easy,
            Some(Difficulty::Medium) => medium,
            Some(Difficulty::Hard) => hard,
        };
        let (least, most) = match (self.least_moves, self.most_moves) {
            (Some(least), Some(most)) => (least, most),
            (Some(least), None) => (least, least.max(*preset.end())),
            (None, Some(most)) => (most.clamp(1, *preset.start()), most),
            (None, None) => preset.into_inner(),
        };
        ensure_within("least_moves", least, 1..=Self::MAX_MOVES)?;
        ensure_within("most_moves", most, least..=Self::MAX_MOVES)?;
        if kind.method().is_some() && most < 2 {
            return Err(Error::invalid("a VCF or a VCT puzzle has at least 2 moves"));
        }
        Ok(least..=most)
    }
}
