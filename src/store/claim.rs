//! Files that one process has to itself. A claim ends with its process, however that ends.

use std::fs::{File, TryLockError};
use std::path::Path;

use anyhow::Context;

/// Opens or creates `path` for this process alone. Nothing if another one has it.
pub(crate) fn try_claim(path: &Path) -> std::io::Result<Option<File>> {
    let file = File::options().read(true).write(true).create(true).truncate(false).open(path)?;
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => Ok(None),
        // Some network file systems have no locks.
        Ok(()) | Err(TryLockError::Error(_)) => Ok(Some(file)),
    }
}

/// As [`try_claim`], but it is an error if another process has the file.
pub(crate) fn claim(path: &Path) -> anyhow::Result<File> {
    let claimed = try_claim(path).with_context(|| format!("cannot open {}", path.display()))?;
    claimed.with_context(|| format!("{} is in use by another run", path.display()))
}
