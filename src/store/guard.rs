//! The one place that decides what a command may write over.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};

use super::book_files::start_of;
use super::work::{Work, is_match_folder, match_files};
use super::write::{Draft, resolve};

/// What a file is to hold. Stored work gives way only to more of its own kind.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    /// A record, a page or a list, which can be made again.
    Derived,
    SavedGame,
    Network,
    Checkpoint,
    Tuning,
    Proof,
}

impl Kind {
    fn may_replace(self, work: Work) -> bool {
        matches!(
            (self, work),
            (Self::SavedGame, Work::SavedGame)
                | (Self::Network, Work::Network)
                | (Self::Checkpoint, Work::Checkpoint)
                | (Self::Tuning, Work::Tuning)
                | (Self::Proof, Work::Proof)
        )
    }
}

/// Whether `path` is, or lies in, one of the files and folders that a match keeps.
fn belongs_to_a_match(path: &Path) -> bool {
    path.ancestors().take(2).any(|place| {
        let is_reserved = match_files::ALL.iter().any(|name| place.ends_with(name));
        is_reserved && place.parent().is_some_and(is_match_folder)
    })
}

/// A path that has been found safe to write.
#[derive(Clone)]
pub(crate) struct Output(PathBuf);

impl Output {
    /// Fails, before any work is done, if writing `kind` to `path` cannot succeed or would destroy
    /// one of the command's `inputs` or stored work.
    pub fn new<'a>(
        path: &Path,
        kind: Kind,
        inputs: impl IntoIterator<Item = &'a Path>,
    ) -> anyhow::Result<Self> {
        let name = path.display();
        let Ok(target) = resolve(path) else { bail!("cannot write {name}: there is no such folder") };
        ensure!(!target.is_dir(), "cannot write {name}: it is a folder");
        // Only a plain file can be opened without waiting or side effects.
        if target.is_file() {
            for input in inputs {
                let is_input = match input.to_str() {
                    Some("-") => same_file::Handle::stdin()
                        .ok()
                        .is_some_and(|stdin| same_file::Handle::from_path(&target).ok() == Some(stdin)),
                    _ => input.is_file() && same_file::is_same_file(input, &target).unwrap_or(false),
                };
                ensure!(!is_input, "{name} is an input, and will not be overwritten");
            }
            // On Windows a file that another program has locked cannot be read, and it may well hold work.
            start_of(&target)
                .with_context(|| format!("cannot tell what {name} holds, so it will not be overwritten"))?;
            if let Some(work) = Work::at(&target).filter(|&work| !kind.may_replace(work)) {
                bail!("{name} holds {}, and will not be overwritten", work.name());
            }
        }
        ensure!(!belongs_to_a_match(&target), "{name} is a match's own file, and will not be overwritten");
        Ok(Self(path.to_owned()))
    }

    /// Also fails if something is in the file already, unless the user has said that it may go.
    pub fn new_unless_forced(self, is_forced: bool) -> anyhow::Result<Self> {
        let holds_something = fs::metadata(&self.0).is_ok_and(|found| found.is_file() && found.len() > 0);
        ensure!(is_forced || !holds_something, "{} exists already; --force replaces it", self.0.display());
        Ok(self)
    }

    /// Also fails if `other` is the same file, since one result would replace the other.
    pub fn ensure_apart(&self, other: &Self) -> anyhow::Result<()> {
        let is_same = resolve(&self.0).ok() == resolve(&other.0).ok();
        ensure!(
            !is_same || (self.0.exists() && !self.0.is_file()),
            "{} is named for two results",
            self.0.display()
        );
        Ok(())
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    pub fn begin(&self) -> anyhow::Result<Draft> {
        Draft::new(&self.0)
    }

    pub fn write(&self, bytes: &[u8]) -> anyhow::Result<()> {
        super::replace(&self.0, bytes)
    }
}

/// Fails if a match in `folder` would write over files that are not a match's.
pub(crate) fn ensure_free_for_match(folder: &Path) -> anyhow::Result<()> {
    if is_match_folder(folder) {
        return Ok(());
    }
    for name in match_files::ALL {
        let path = folder.join(name);
        let holds_something = match fs::symlink_metadata(&path) {
            Ok(found) if found.is_dir() => fs::read_dir(&path)?.next().is_some(),
            Ok(found) => found.len() > 0,
            Err(_) => false,
        };
        ensure!(
            !holds_something,
            "{} is not a Stoneline match's file, and will not be overwritten; choose another folder",
            path.display()
        );
    }
    Ok(())
}
