//! The brain's book, in a build without the feature `book`.

use std::path::Path;
use std::time::Duration;

use crate::engine::Report;
use crate::game::{Choices, Game, Move, Trust};

#[derive(Default)]
pub(super) struct BrainBook {}

impl BrainBook {
    pub fn open(&mut self, _: &Path) -> anyhow::Result<()> {
        anyhow::bail!("this build has no book: build it with the feature `book`")
    }

    pub fn open_proof(&mut self, path: &Path) -> anyhow::Result<()> {
        self.open(path)
    }

    pub fn adopt(&mut self, _: &Path) {}

    pub fn consult(
        &mut self,
        _: &Game,
        _: &mut Choices,
        _: Trust,
        _: Option<Duration>,
    ) -> Option<(Move, String)> {
        None
    }

    pub fn remember(&mut self, _: Game, _: Report<Move>, _: usize, _: Vec<Move>) {}

    pub fn take_notes(&mut self) -> Vec<String> {
        Vec::new()
    }
}
