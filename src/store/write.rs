//! Files that survive a crash: each is replaced whole.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::Context;
use atomic_write_file::AtomicWriteFile;

const MAX_LINKS: usize = 40;

/// Where a write to `path` ends up, through any links. The file itself need not exist yet.
pub(super) fn resolve(path: &Path) -> io::Result<PathBuf> {
    let mut path = std::path::absolute(path)?;
    for _ in 0..MAX_LINKS {
        let Some((folder, name)) = path.parent().zip(path.file_name()) else { break };
        let folder = fs::canonicalize(folder)?;
        match fs::read_link(&path) {
            // A link to a device or a pipe may name no path at all.
            Ok(target) if !is_special(&path) => path = folder.join(target),
            _ => return Ok(folder.join(name)),
        }
    }
    Ok(path)
}

fn is_special(path: &Path) -> bool {
    let is_stream = ["/dev/stdout", "/dev/stderr", "/dev/fd"].iter().any(|stream| path.starts_with(stream));
    is_stream || fs::metadata(path).is_ok_and(|found| !found.is_file())
}

/// The context of every failed write.
#[derive(Debug, thiserror::Error)]
#[error("cannot write {}", .0.display())]
pub(crate) struct Unwritten(PathBuf);

/// A file's next content. Until [`Self::commit`], the old content stays whole.
pub(crate) struct Draft {
    path: PathBuf,
    sink: Sink,
}

enum Sink {
    Replacing(BufWriter<AtomicWriteFile>),
    /// A device or a pipe must be written through.
    Through(BufWriter<File>),
}

impl Draft {
    pub fn new(path: &Path) -> anyhow::Result<Self> {
        let open = || -> io::Result<Sink> {
            if is_special(path) {
                return Ok(Sink::Through(BufWriter::new(File::create(path)?)));
            }
            Ok(Sink::Replacing(BufWriter::with_capacity(1 << 16, AtomicWriteFile::open(resolve(path)?)?)))
        };
        let sink = open().with_context(|| Unwritten(path.to_owned()))?;
        Ok(Self { path: path.to_owned(), sink })
    }

    pub fn add(&mut self, bytes: &[u8]) -> anyhow::Result<()> {
        let written = match &mut self.sink {
            Sink::Replacing(file) => file.write_all(bytes),
            Sink::Through(file) => file.write_all(bytes),
        };
        written.with_context(|| Unwritten(self.path.clone()))
    }

    pub fn commit(self) -> anyhow::Result<()> {
        let committed = match self.sink {
            Sink::Replacing(file) => {
                file.into_inner().map_err(io::IntoInnerError::into_error).and_then(AtomicWriteFile::commit)
            }
            Sink::Through(mut file) => file.flush(),
        };
        committed.with_context(|| Unwritten(self.path.clone()))
    }
}

/// Writes `path` so that it holds either all of `bytes` or what it held before. A path that a user
/// has named goes through [`Output`](super::Output).
pub(crate) fn replace(path: &Path, bytes: &[u8]) -> anyhow::Result<()> {
    let mut draft = Draft::new(path)?;
    draft.add(bytes)?;
    draft.commit()
}
