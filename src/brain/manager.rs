//! What Piskvork's commands ask of the brain, where managers differ.

use super::blocked::Blocked;
use super::core::Brain;
use super::reporter::{Messages, Reporter};
use crate::game::Trust;
use crate::protocol::info::Info;
use crate::protocol::reply::Reply;

pub(super) trait Manager {
    fn set(&self, brain: &mut Brain, info: Info) -> anyhow::Result<()>;

    fn start(&self, brain: &mut Brain, width: usize, height: usize) -> anyhow::Result<()>;

    /// Searches the best `lines` moves, and plays the first.
    fn think(&self, brain: &mut Brain, lines: usize) -> anyhow::Result<Reply>;

    fn reporter(&self, brain: &Brain) -> Box<dyn Reporter>;
}

/// Piskvork, and every manager that follows its specification.
pub(super) struct Piskvork;

impl Manager for Piskvork {
    fn set(&self, brain: &mut Brain, info: Info) -> anyhow::Result<()> {
        brain.set(info)
    }

    fn start(&self, brain: &mut Brain, width: usize, height: usize) -> anyhow::Result<()> {
        brain.start(width, height)?;
        brain.player.clear();
        brain.blocked = Blocked::default();
        Ok(())
    }

    fn think(&self, brain: &mut Brain, lines: usize) -> anyhow::Result<Reply> {
        let (mv, _) = brain.choose(lines, Trust::Estimates, &*self.reporter(brain))?;
        brain.answer(mv)
    }

    fn reporter(&self, brain: &Brain) -> Box<dyn Reporter> {
        Box::new(Messages::new(&brain.settings))
    }
}
