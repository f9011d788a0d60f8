//! Distinct puzzles of one game.

use std::collections::HashSet;

use super::MadePuzzle;
use crate::analysis::Error;
use crate::game::{Setup, Side};

/// Gathers a number of puzzles, no two of which have the same stones.
#[derive(Clone, Debug)]
pub struct PuzzleSet {
    wanted: usize,
    puzzles: Vec<MadePuzzle>,
    stones: HashSet<[String; 2]>,
}

impl PuzzleSet {
    /// An empty set with room for `wanted` puzzles.
    pub fn new(wanted: usize) -> Self {
        Self { wanted, puzzles: Vec::new(), stones: HashSet::new() }
    }

    /// Whether it has all that were wanted.
    pub fn is_full(&self) -> bool {
        self.puzzles.len() >= self.wanted
    }

    /// The puzzles, the easiest first.
    pub fn into_sorted(mut self) -> Vec<MadePuzzle> {
        self.puzzles.sort_by_key(|made| (made.grade, made.moves));
        self.puzzles
    }

    /// Whether `made` is new, and there was room for it.
    pub(super) fn add(&mut self, made: MadePuzzle) -> bool {
        let is_added = !self.is_full() && self.stones.insert(Side::BOTH.map(|side| made.puzzle.stones(side)));
        if is_added {
            self.puzzles.push(made);
        }
        is_added
    }

    /// A table's columns and a worksheet's instructions are those of one game.
    pub(super) fn ensure_takes(&self, setup: &Setup) -> Result<(), Error> {
        match self.puzzles.first() {
            Some(first) if first.puzzle.game.setup().is_dosa() != setup.is_dosa() => {
                Err(Error::no_answer("one set of puzzles cannot hold both renju and DOSA"))
            }
            _ => Ok(()),
        }
    }
}
