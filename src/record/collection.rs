//! Any number of games as one file.

use std::collections::BTreeSet;

use super::{Encoding, Error, Format, GameRecord, Loss, WriteOptions, Written, renlib, write_with};

/// Writes games as they come, so that a large file is never held as records.
pub(crate) struct Collection {
    format: Format,
    options: WriteOptions,
    /// A library's tree so far, or a list's first game, which needs a header only if another follows.
    held: Option<GameRecord>,
    losses: BTreeSet<Loss>,
    games: usize,
}

impl Collection {
    /// `encoding` is for the texts of a .lib.
    pub fn new(format: Format, encoding: Option<Encoding>) -> Self {
        let options = WriteOptions { among_others: true, encoding };
        Self { format, options, held: None, losses: BTreeSet::new(), games: 0 }
    }

    /// The games that were added.
    pub fn games(&self) -> usize {
        self.games
    }

    /// Takes a game, and returns the file's next bytes. A format that holds one game keeps the first.
    ///
    /// # Errors
    /// If the format cannot hold this game. Others may still follow.
    pub fn add(&mut self, record: GameRecord) -> Result<Vec<u8>, Error> {
        let mut bytes = Vec::new();
        match self.format {
            Format::Library if !record.setup.is_dosa() => {
                renlib::ensure_fits(&record)?;
                self.losses.extend(self.format.losses(&record, &self.options));
                match &mut self.held {
                    Some(tree) => tree.merge(&record)?,
                    None => self.held = Some(record),
                }
            }
            Format::List if self.games == 0 => {
                write_with(&record, self.format, &self.options)?;
                self.held = Some(record);
            }
            format if format.holds_one_game() && self.games > 0 => {}
            _ => {
                let next = self.write(&record)?;
                bytes = self.write_held()?;
                bytes.extend(next);
            }
        }
        self.games += 1;
        Ok(bytes)
    }

    /// The file's last bytes, and what all of it has no room for.
    pub fn finish(mut self) -> Result<Written, Error> {
        self.options.among_others = false;
        let bytes = self.write_held()?;
        Ok(Written { bytes, losses: self.losses })
    }

    fn write_held(&mut self) -> Result<Vec<u8>, Error> {
        let Some(record) = self.held.take() else { return Ok(Vec::new()) };
        // A merge that ran into a limit has left the tree with half a game.
        record.ensure_room()?;
        self.write(&record)
    }

    fn write(&mut self, record: &GameRecord) -> Result<Vec<u8>, Error> {
        let written = write_with(record, self.format, &self.options)?;
        self.losses.extend(written.losses);
        Ok(written.bytes)
    }
}
