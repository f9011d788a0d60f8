//! Finds the file behind an engine's command, once, so that no other file can play in its place.

use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};

use super::plan::Installation;

/// Splits a command at spaces, except inside quotes. No shell is involved.
pub(crate) fn split(command: &str) -> anyhow::Result<Vec<String>> {
    // On Windows a backslash parts folders, and escapes nothing.
    let command = if cfg!(windows) { command.replace('\\', "/") } else { command.to_owned() };
    shlex::split(&command).with_context(|| format!("a quote is never closed in {command}"))
}

/// `name` from `base`, or for a bare name also on PATH or beside this program.
fn find(name: &str, base: &Path) -> Option<PathBuf> {
    let local =
        [name.to_owned(), format!("{name}{}", std::env::consts::EXE_SUFFIX)].map(|name| base.join(name));
    let beside_us = || which::which_in(name, std::env::current_exe().ok()?.parent(), base).ok();
    let installed = || which::which_in(name, std::env::var_os("PATH"), base).ok().or_else(beside_us);
    let found = local.into_iter().find(|path| path.is_file()).or_else(installed)?;
    // Not canonical: a link's own name can choose what a program does.
    std::path::absolute(found).ok()
}

/// The program and the arguments of `command`. A path with spaces needs no quotes. Unless `dir`
/// says otherwise, an engine runs in its own folder, or with arguments, which may be relative
/// paths, in `base`.
pub(crate) fn resolve(
    command: &str,
    base: &Path,
    dir: Option<&Path>,
) -> anyhow::Result<(Installation, Vec<String>)> {
    ensure!(!command.trim().is_empty(), "an engine's command is empty");
    let words = if find(command, base).is_some() { vec![command.to_owned()] } else { split(command)? };
    let longest_first = (1..=words.len()).rev();
    let Some((path, used)) =
        longest_first.into_iter().find_map(|used| Some((find(&words[..used].join(" "), base)?, used)))
    else {
        bail!("the engine {command:?} cannot start: there is no such file");
    };
    let usual = if used == words.len() { path.parent().unwrap_or(base) } else { base };
    let dir = std::path::absolute(dir.map_or_else(|| usual.to_owned(), |dir| base.join(dir)))?;
    ensure!(dir.is_dir(), "the working folder {} does not exist", dir.display());
    Ok((describe(path, dir), words[used..].to_vec()))
}

pub(crate) fn describe(path: PathBuf, dir: PathBuf) -> Installation {
    // A program can be runnable without being readable.
    let checksum =
        std::fs::read(&path).map(|bytes| format!("{:08x}", crc32fast::hash(&bytes))).unwrap_or_default();
    Installation { path, dir, checksum, about: String::new() }
}
