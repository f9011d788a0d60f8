//! Finds the programs in a folder of bots, and how each is started.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};

use super::plan::LeftOut;
use super::program::{self, Installation, ending, interpreter, is_script};
use crate::text::one_line;

/// Libraries, copies and notes, which can look like programs or be marked as executable.
const OTHER_ENDINGS: &[&str] = &["bak", "dll", "dylib", "log", "md", "o", "old", "orig", "so", "txt"];
const OTHER_NAMES: &[&str] = &["authors", "copying", "licence", "license", "makefile", "notes", "readme"];
const LIBRARY_FOLDERS: [&str; 2] = ["node_modules", "site-packages"];
/// Windows calls every file with an ending executable.
const PROGRAM_ENDINGS: &[&str] = if cfg!(windows) { &["bat", "cmd", "com", "exe"] } else { &[""] };
/// How the programs of Linux and macOS begin.
const MAGIC_NUMBERS: [&[u8]; 2] = [b"\x7fELF", b"\xcf\xfa\xed\xfe"];
/// Enough for a `#!` line.
const HEAD_BYTES: u64 = 256;

pub(crate) struct Bot {
    /// Its file's name without the ending, or its subfolder's name.
    pub name: String,
    /// The whole name of that file or subfolder, which no other bot has.
    pub file_name: String,
    program: Program,
    /// The scripts in its subfolder, which its program may load.
    sources: Vec<PathBuf>,
}

struct Program {
    path: PathBuf,
    /// The command that runs it, or nothing if it runs by itself.
    interpreter: Vec<String>,
}

impl Bot {
    /// What starts it in its own folder, and the arguments.
    pub fn locate(&self) -> anyhow::Result<(Installation, Vec<String>)> {
        let Program { path, interpreter } = &self.program;
        let dir = path.parent().context("it is in no folder")?;
        let sources = self.sources.iter().filter_map(|source| source.strip_prefix(dir).ok()?.to_str());
        let Some((name, options)) = interpreter.split_first() else {
            return Ok((Installation::at(path.clone(), dir.into(), sources), Vec::new()));
        };
        let found =
            program::installed(name).with_context(|| format!("it needs {name}, which is not on the PATH"))?;
        let script = format!("./{}", path.file_name().unwrap_or_default().to_string_lossy());
        Ok((Installation::at(found, dir.into(), sources), [options, &[script]].concat()))
    }
}

/// The bots of `folder` in the order of their files, and what may be meant as one but is unclear.
pub(crate) fn find(folder: &Path) -> anyhow::Result<(Vec<Bot>, Vec<LeftOut>)> {
    let mut bots = Vec::new();
    let mut unclear = Vec::new();
    let paths = visible(folder).with_context(|| format!("cannot read the folder {}", folder.display()))?;
    for path in paths {
        let file_name = one_line(&path.file_name().unwrap_or_default().to_string_lossy());
        if is_pythons_own(&path) {
            continue;
        }
        if path.is_dir() {
            match main_program(&path) {
                Ok(Some(program)) => {
                    bots.push(Bot { name: file_name.clone(), file_name, program, sources: scripts_in(&path) })
                }
                Ok(None) => {}
                Err(error) => {
                    unclear.push(LeftOut { name: file_name, cause: error.to_string(), place: None })
                }
            }
        } else if let Some(program) = Program::at(&path) {
            let name = one_line(&path.file_stem().unwrap_or_default().to_string_lossy());
            bots.push(Bot { name, file_name, program, sources: Vec::new() });
        } else if ending(&path) == "txt" && is_script(&path.with_extension("")) {
            let cause = "its name ends in .txt; take that ending off".into();
            unclear.push(LeftOut { name: file_name, cause, place: None });
        }
    }
    let reasons: String = unclear.iter().map(|left_out| format!("; {left_out}")).collect();
    ensure!(!bots.is_empty(), "{} holds no program or script{reasons}", folder.display());
    Ok((bots, unclear))
}

/// At any depth, but not through links, or in the libraries that a package manager installed.
fn scripts_in(folder: &Path) -> Vec<PathBuf> {
    let mut scripts = Vec::new();
    for path in visible(folder).unwrap_or_default() {
        if path.is_file() && is_script(&path) {
            scripts.push(path);
        } else if !path.is_symlink() && !LIBRARY_FOLDERS.iter().any(|name| path.ends_with(name)) {
            scripts.extend(scripts_in(&path));
        }
    }
    scripts
}

/// Absolute and sorted, without what is hidden or an editor's backup.
fn visible(folder: &Path) -> std::io::Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in std::path::absolute(folder)?.read_dir()? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if !name.starts_with('.') && !name.ends_with('~') {
            paths.push(entry.path());
        }
    }
    paths.sort();
    Ok(paths)
}

/// As `__pycache__` and `__init__.py` are.
fn is_pythons_own(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.to_string_lossy().starts_with("__"))
}

/// The only program in `folder`, or the only one that is named as a main program is.
fn main_program(folder: &Path) -> anyhow::Result<Option<Program>> {
    let mut programs: Vec<Program> = visible(folder)?.iter().filter_map(|path| Program::at(path)).collect();
    if programs.len() > 1 {
        let own_name = folder.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        programs.retain(|program| {
            let name = program.path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
            name.starts_with("pbrain") || ["main", "bot", &own_name].contains(&name.as_str())
        });
        ensure!(
            programs.len() == 1,
            "it holds several programs; call just one of them main, bot or pbrain-NAME"
        );
    }
    Ok(programs.pop())
}

impl Program {
    /// Nothing, if `path` is data.
    fn at(path: &Path) -> Option<Self> {
        let ending = ending(path);
        let name = path.file_name()?.to_string_lossy().to_lowercase();
        let is_other = OTHER_ENDINGS.contains(&ending.as_str()) || OTHER_NAMES.contains(&name.as_str());
        if !path.is_file() || is_other || is_pythons_own(path) || name.contains(".so.") {
            return None;
        }
        // A file that cannot be read is judged by its name, and fails when it is started.
        let mut head = Vec::new();
        let _ = File::open(path).and_then(|file| file.take(HEAD_BYTES).read_to_end(&mut head));
        let is_executable = which::which(path).is_ok();

        let shebang = shebang(&head).filter(|_| cfg!(unix) && ending != "py");
        let interpreter = match (shebang, interpreter(&ending)) {
            _ if MAGIC_NUMBERS.iter().any(|magic| head.starts_with(magic)) => Vec::new(),
            (Some(_), _) if is_executable => Vec::new(),
            (Some(words), _) | (None, Some(words)) => words,
            (None, None) if is_executable && PROGRAM_ENDINGS.contains(&ending.as_str()) => Vec::new(),
            (None, None) => return None,
        };
        Some(Self { path: path.into(), interpreter })
    }
}

/// The command on a script's `#!` line.
fn shebang(head: &[u8]) -> Option<Vec<String>> {
    let text = String::from_utf8_lossy(head.strip_prefix(b"#!")?);
    Some(text.lines().next()?.split_whitespace().map(String::from).collect())
}
