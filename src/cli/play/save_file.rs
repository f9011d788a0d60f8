//! The file that a game is saved to. It never replaces what something else has written there.

use std::fs::{self, File};
use std::path::Path;

use crate::store::{Kind, Output};

pub(super) struct SaveFile {
    output: Output,
    /// What this game last read or wrote there.
    content: Option<Vec<u8>>,
}

impl SaveFile {
    pub fn new(path: &Path, content: Option<Vec<u8>>) -> anyhow::Result<Self> {
        Ok(Self { output: Output::new(path, Kind::SavedGame, [])?, content })
    }

    pub fn path(&self) -> &Path {
        self.output.path()
    }

    /// Writes `game`, unless something else has changed the file. Tells whether it has written.
    pub fn write(&mut self, game: &str) -> anyhow::Result<bool> {
        let path = self.output.path();
        let _lock = lock_folder(path);
        if path.is_file() && Some(fs::read(path)?) != self.content {
            return Ok(false);
        }
        self.output.write(game.as_bytes())?;
        self.content = Some(game.into());
        Ok(true)
    }

    /// Writes `game` under the first free name such as `game-2.json`.
    pub fn write_beside(&self, game: &str) -> anyhow::Result<Self> {
        let mut number = 1;
        loop {
            number += 1;
            let mut name = self.path().file_stem().unwrap_or_default().to_owned();
            name.push(format!("-{number}.json"));
            let path = self.path().with_file_name(name);
            if !path.exists() {
                let mut copy = Self::new(&path, None)?;
                if copy.write(game)? {
                    return Ok(copy);
                }
            }
        }
    }
}

/// Keeps another game from saving between the check and the write, where the system can lock a folder.
/// A lock on the file would not last, since each write replaces the file.
fn lock_folder(path: &Path) -> Option<File> {
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path)).ok()?;
    let folder = File::open(path.parent()?).ok()?;
    folder.lock().ok()?;
    Some(folder)
}
