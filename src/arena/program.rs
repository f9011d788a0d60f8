//! Finds the files behind an engine's command, so that no other version can play in its place.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, bail, ensure};
use serde::{Deserialize, Serialize};

/// The command that stands for this program's own brain.
pub(crate) const OWN_BRAIN: &str = "stoneline";
pub(super) const OUTPUT_HINT: &str = " (if the engine itself writes that file, add output=FILE)";

/// The command that runs a file with each ending. Of several names, the first that is installed counts.
const INTERPRETERS: [(&[&str], &[&str], &[&str]); 9] = [
    (&["py", "pyw", "pyz"], if cfg!(windows) { &["python", "py"] } else { &["python3", "python"] }, &[]),
    (&["js", "mjs", "cjs"], &["node"], &[]),
    (&["jar"], &["java"], &["-jar"]),
    (&["sh"], &["sh"], &[]),
    (&["rb"], &["ruby"], &[]),
    (&["pl"], &["perl"], &[]),
    (&["lua"], &["lua"], &[]),
    (&["php"], &["php"], &[]),
    (if cfg!(windows) { &[] } else { &["exe"] }, &["wine"], &[]),
];
/// Of further files that another program runs.
const OTHER_SCRIPT_ENDINGS: [&str; 12] =
    ["bash", "bat", "cmd", "dll", "exe", "go", "java", "jl", "ps1", "r", "ts", "wasm"];

/// Where an engine is on this machine, and which version it is. Shards of one match may differ in it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Installation {
    pub path: PathBuf,
    pub dir: PathBuf,
    /// CRC-32, in hexadecimal.
    pub checksum: String,
    /// Its answer to ABOUT.
    pub about: String,
    /// Those that its arguments name. A folder may be from before these were noted.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub files: Option<Vec<NamedFile>>,
    /// The checksum of each script in a bot's own subfolder, by its path from there.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub sources: BTreeMap<String, String>,
    /// The arguments that name files which the engine writes.
    #[serde(skip)]
    pub outputs: Vec<usize>,
    /// Its folder is only that from which the match was started.
    #[serde(skip)]
    pub runs_where_started: bool,
    #[serde(skip)]
    pub is_own_brain: bool,
    /// Of the program and the files, when their checksums were taken.
    #[serde(skip)]
    stamps: Vec<Option<Stamp>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct NamedFile {
    /// Its place among the arguments, from 0.
    pub argument: usize,
    pub checksum: String,
}

type Stamp = (u64, SystemTime);

/// Splits a command at spaces, except inside quotes. No shell is involved.
pub(crate) fn split(command: &str) -> anyhow::Result<Vec<String>> {
    // On Windows a backslash parts folders, and escapes nothing.
    let command = if cfg!(windows) { command.replace('\\', "/") } else { command.to_owned() };
    shlex::split(&command).with_context(|| format!("a quote is never closed in {command}"))
}

/// In lower case, or empty.
pub(super) fn ending(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Whether its ending is that of a file which another program runs.
pub(super) fn is_script(path: &Path) -> bool {
    let ending = ending(path);
    OTHER_SCRIPT_ENDINGS.contains(&ending.as_str())
        || INTERPRETERS.iter().any(|(endings, ..)| endings.contains(&ending.as_str()))
}

/// The words that come before a file with this `ending` in the command that runs it.
pub(super) fn interpreter(ending: &str) -> Option<Vec<String>> {
    let (_, names, options) = INTERPRETERS.iter().find(|(endings, ..)| endings.contains(&ending))?;
    let name = names.iter().find(|name| installed(name).is_some()).unwrap_or(&names[0]);
    Some([name].into_iter().chain(*options).map(|word| word.to_string()).collect())
}

/// The program of this name on the PATH.
pub(super) fn installed(name: &str) -> Option<PathBuf> {
    std::path::absolute(which::which(name).ok()?).ok()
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

/// The program and the arguments of `command`. A path with spaces needs no quotes.
fn resolve(command: &str, base: &Path) -> anyhow::Result<(PathBuf, Vec<String>)> {
    ensure!(!command.trim().is_empty(), "an engine's command is empty");
    let words = if find(command, base).is_some() { vec![command.to_owned()] } else { split(command)? };
    let mut longest_first = (1..=words.len()).rev();
    let Some((path, used)) =
        longest_first.find_map(|used| Some((find(&words[..used].join(" "), base)?, used)))
    else {
        bail!("the engine {command:?} cannot start: there is no such file");
    };
    let arguments = &words[used..];
    // A script is rarely marked as executable.
    if which::which(&path).is_err()
        && let Some([name, options @ ..]) = interpreter(&ending(&path)).as_deref()
        && let Some(program) = installed(name)
    {
        return Ok((program, [options, &[path.to_string_lossy().into_owned()], arguments].concat()));
    }
    Ok((path, arguments.to_vec()))
}

/// The engine that `command` starts, with no checksum yet, and all its arguments. `dir` is the
/// working folder that was asked for, and relative paths count from `base`.
pub(crate) fn locate(
    command: &str,
    more_arguments: Vec<String>,
    dir: Option<&Path>,
    base: &Path,
    is_dosa: bool,
) -> anyhow::Result<(Installation, Vec<String>)> {
    let words = split(command).unwrap_or_default();
    let is_own_brain = words.first().is_some_and(|first| first == OWN_BRAIN);
    let (path, mut arguments) = if is_own_brain {
        let prefix = ["brain", "--game", if is_dosa { "dosa" } else { "renju" }].map(String::from);
        let options = words[1..].strip_prefix(&prefix[..1]).unwrap_or(&words[1..]);
        (std::env::current_exe()?, [&prefix, options].concat())
    } else {
        resolve(command, base)?
    };
    arguments.extend(more_arguments);

    // An engine runs in its own folder, unless it has arguments, which may be relative paths.
    let runs_where_started = dir.is_none() && !arguments.is_empty();
    let dir = match (dir, path.parent()) {
        (Some(dir), _) => std::path::absolute(base.join(dir))?,
        (None, Some(own)) if !runs_where_started => own.to_owned(),
        (None, _) => std::path::absolute(base.join(""))?,
    };
    ensure!(dir.is_dir(), "the working folder {} does not exist", dir.display());
    Ok((Installation { path, dir, runs_where_started, is_own_brain, ..Installation::default() }, arguments))
}

/// Empty for a program that can be run but not read.
fn checksum(path: &Path) -> String {
    let read = || {
        let mut file = BufReader::with_capacity(1 << 16, File::open(path)?);
        let mut hasher = crc32fast::Hasher::new();
        while let bytes @ [_, ..] = file.fill_buf()? {
            hasher.update(bytes);
            let length = bytes.len();
            file.consume(length);
        }
        std::io::Result::Ok(format!("{:08x}", hasher.finalize()))
    };
    read().unwrap_or_default()
}

fn stamp(path: &Path) -> Option<Stamp> {
    let found = path.metadata().ok()?;
    Some((found.len(), found.modified().ok()?))
}

/// The text of `argument` that may be a path: all of it, or its value as in `--net=FILE`.
pub(crate) fn path_texts(argument: &str) -> impl Iterator<Item = &str> {
    [argument].into_iter().chain(argument.split_once('=').map(|(_, value)| value))
}

impl Installation {
    /// The program at `path` with the working folder `dir`, and no checksum yet.
    pub(super) fn at<'a>(path: PathBuf, dir: PathBuf, sources: impl Iterator<Item = &'a str>) -> Self {
        let sources = sources.map(|source| (source.into(), String::new())).collect();
        Self { path, dir, sources, ..Self::default() }
    }

    /// The file that `argument` names. A log is no part of a version.
    pub fn file_named(&self, argument: &str) -> Option<PathBuf> {
        let is_log = |path: &PathBuf| path.extension().is_some_and(|end| end.eq_ignore_ascii_case("log"));
        path_texts(argument).map(|text| self.dir.join(text)).find(|path| path.is_file() && !is_log(path))
    }

    /// Takes the checksums of the program, of its sources and of the files that `arguments` name.
    pub fn identify(&mut self, arguments: &[String]) {
        let inputs = arguments.iter().enumerate().filter(|(at, _)| !self.outputs.contains(at));
        let named = inputs.filter_map(|(at, text)| {
            Some(NamedFile { argument: at, checksum: checksum(&self.file_named(text)?) })
        });
        self.files = Some(named.collect());
        self.checksum = checksum(&self.path);
        for (source, sum) in &mut self.sources {
            *sum = checksum(&self.dir.join(source));
        }
        self.take_stamps(arguments);
    }

    pub fn take_stamps(&mut self, arguments: &[String]) {
        self.stamps = self.parts(arguments).map(|(path, _)| stamp(&path)).collect();
    }

    /// The program, each named file and each source, with their checksums.
    fn parts<'a>(&'a self, arguments: &'a [String]) -> impl Iterator<Item = (PathBuf, &'a str)> {
        let named = self.files.iter().flatten().filter_map(|file| {
            let text = arguments.get(file.argument)?;
            Some((self.file_named(text).unwrap_or_else(|| text.into()), file.checksum.as_str()))
        });
        let sources = self.sources.iter().map(|(source, sum)| (self.dir.join(source), sum.as_str()));
        [(self.path.clone(), self.checksum.as_str())].into_iter().chain(named).chain(sources)
    }

    /// Fails if a new process would be another version than the one that the match began with.
    pub fn ensure_unchanged(&self, arguments: &[String]) -> anyhow::Result<()> {
        for ((path, known), then) in self.parts(arguments).zip(&self.stamps) {
            ensure!(
                stamp(&path) == *then || checksum(&path) == known,
                "{} has changed during the match{}",
                path.display(),
                if is_script(&path) { "" } else { OUTPUT_HINT }
            );
        }
        Ok(())
    }
}
