//! The brain's book, in a build without the feature `book`.

use std::path::Path;

use crate::engine::Report;
use crate::game::{Choices, Game, Move, Trust};

#[derive(Default)]
pub(super) struct BrainBook {}

impl BrainBook {
    pub fn open(&mut self, _: &Path) -> anyhow::Result<()> {
        anyhow::bail!("this build has no book: build it with the feature `book`")
    }

    pub fn consult(&self, _: &Game, _: &mut Choices, _: Trust) -> anyhow::Result<Option<(Move, String)>> {
        Ok(None)
    }

    pub fn remember(&self, _: &Game, _: &Report<Move>, _: usize) -> anyhow::Result<()> {
        Ok(())
    }
}
