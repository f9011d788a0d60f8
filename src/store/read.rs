//! Reading whole files, up to a limit.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, ensure};

use crate::renju::Network;

/// `path` with `suffix` after its whole name.
#[cfg(feature = "book")]
pub(crate) fn beside(path: &Path, suffix: &str) -> std::path::PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

/// All of `input`, which is about `expected` bytes long, refusing more than `most`.
fn read_up_to(input: impl Read, expected: u64, most: usize) -> anyhow::Result<Vec<u8>> {
    let too_large = || format!("it is larger than {} MiB", most.div_ceil(1 << 20));
    ensure!(expected <= most as u64, too_large());
    let mut bytes = Vec::with_capacity(expected as usize);
    input.take(most as u64 + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() <= most, too_large());
    Ok(bytes)
}

/// The bytes of the file at `path`, or of stdin for `-`.
#[cfg(feature = "book")]
pub(crate) fn load(path: &Path) -> anyhow::Result<Vec<u8>> {
    use crate::record::MAX_BYTES;

    let load = || {
        if path == Path::new("-") {
            return read_up_to(std::io::stdin(), 0, MAX_BYTES);
        }
        let file = File::open(path)?;
        read_up_to(&file, file.metadata()?.len(), MAX_BYTES)
    };
    load().with_context(|| format!("cannot read {}", path.display()))
}

/// Its lemmas are not checked yet.
#[cfg(feature = "book")]
pub(crate) fn read_proof(path: &Path) -> anyhow::Result<crate::proof::Proof> {
    const MAX_BYTES: usize = u32::MAX as usize;
    let read = || {
        let file = File::open(path)?;
        // What is no proof is refused before it is read, however large it is.
        let mut start = read_up_to((&file).take(64), 0, 64)?;
        if start.starts_with(crate::proof::MAGIC) {
            start.extend(read_up_to(&file, file.metadata()?.len(), MAX_BYTES)?);
        }
        crate::proof::Proof::read(start)
    };
    read().with_context(|| format!("cannot read the proof {}", path.display()))
}

pub(crate) fn read_network(path: &Path) -> anyhow::Result<Arc<Network>> {
    let read = || {
        // One byte too many is enough for the network to name the fault.
        let (file, most) = (File::open(path)?, Network::MAX_BYTES + 1);
        let expected = file.metadata()?.len().min(most as u64);
        let bytes = read_up_to(file.take(most as u64), expected, most)?;
        anyhow::Ok(Network::from_bytes(&bytes)?)
    };
    read().with_context(|| format!("cannot read the network {}", path.display()))
}
