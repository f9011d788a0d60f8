//! Files that survive a crash: replaced whole, or appended to by one process at a time.

use std::fs::{self, File, TryLockError};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use serde::de::DeserializeOwned;

/// `path` with `suffix` after its whole name.
pub(crate) fn beside(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

/// Writes `path` so that it holds either all of `bytes` or what it held before.
pub(crate) fn replace(path: &Path, bytes: &[u8]) -> anyhow::Result<()> {
    let draft = beside(path, &format!(".{}.part", std::process::id()));
    let write = || {
        // A device, pipe or link must be written through, not replaced.
        if fs::symlink_metadata(path).is_ok_and(|found| !found.is_file()) {
            return fs::write(path, bytes);
        }
        let mut file = File::create(&draft)?;
        file.write_all(bytes)?;
        file.sync_data()?;
        fs::rename(&draft, path)
    };
    write()
        .inspect_err(|_| drop(fs::remove_file(&draft)))
        .with_context(|| format!("cannot write {}", path.display()))
}

/// Opens or creates `path` for this process alone. The claim ends with the process, however it ends.
pub(crate) fn claim(path: &Path) -> anyhow::Result<File> {
    let open = File::options().read(true).write(true).create(true).truncate(false).open(path);
    let file = open.with_context(|| format!("cannot open {}", path.display()))?;
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => bail!("{} is in use by another run", path.display()),
        // Some network file systems have no locks.
        Ok(()) | Err(TryLockError::Error(_)) => Ok(file),
    }
}

/// Fails before long work whose result could not be written to `path`.
pub(crate) fn ensure_folder_of(path: &Path) -> anyhow::Result<()> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
    anyhow::ensure!(
        folder.is_none_or(Path::is_dir) && !path.is_dir(),
        "cannot write {}: there is no such folder, or it is one",
        path.display()
    );
    Ok(())
}

/// Refuses an `output` that would replace `input`.
pub(crate) fn ensure_distinct(input: &Path, output: &Path) -> anyhow::Result<()> {
    match (fs::canonicalize(input), fs::canonicalize(output)) {
        (Ok(one), Ok(other)) if one == other => {
            bail!("{} is an input, and will not be overwritten", output.display())
        }
        _ => Ok(()),
    }
}

/// Reads a JSON object whose `version` must be `version`, and says so if it is another.
pub(crate) fn from_versioned_json<T: DeserializeOwned>(text: &str, version: u32) -> anyhow::Result<T> {
    #[derive(serde::Deserialize)]
    struct Versioned {
        version: u32,
    }
    let text = text.trim_start_matches('\u{feff}');
    // What this program wrote starts like this, and need not be parsed twice.
    if !text.starts_with(&format!("{{\"version\":{version},")) {
        let found = serde_json::from_str::<Versioned>(text)?.version;
        anyhow::ensure!(
            found == version,
            "its format is version {found}, and this program reads version {version}"
        );
    }
    Ok(serde_json::from_str(text)?)
}
