//! Adds the positions and the games of another book.

use super::batch::Batch;
use super::imported::Imported;
use super::key::Stones;
use super::reading::Reading;
use super::writing::Writing;

impl Writing {
    /// Values combine, texts join, and each game counts once.
    pub(super) fn merge(&mut self, other: &Reading) -> anyhow::Result<Imported> {
        let mut batch = Batch::new(self);
        other.entries(|stones, entry| batch.add_valued(&stones, entry, false))?;
        other.all_games(|fingerprint, record| batch.add_game(fingerprint, &record))?;
        batch.finish()
    }

    /// Takes what `other` has from `start` on, without its games.
    pub fn copy_branch(&mut self, other: &Reading, start: &Stones) -> anyhow::Result<()> {
        let mut batch = Batch::new(self);
        other.walk(start, |stones, entry| batch.add_valued(stones, entry, false))?;
        batch.finish().map(drop)
    }
}

impl Reading {
    /// Gives `look` the book in the present version, which has an index of games.
    pub(super) fn indexed<R>(&self, look: impl FnOnce(&Self) -> anyhow::Result<R>) -> anyhow::Result<R> {
        if self.old.is_none() {
            return look(self);
        }
        let mut copy = Writing::begin(Self::temporary()?)?;
        copy.merge(self)?;
        look(&copy.finish()?)
    }
}
