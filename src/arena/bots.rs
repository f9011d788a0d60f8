//! Finds the programs in a folder of bots, and how each is started.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};

use super::program::{self, Installation, ending, interpreter};
use crate::text::one_line;

/// Libraries, copies and notes, which can look like programs or be marked as executable.
const OTHER_ENDINGS: &[&str] = &["bak", "dll", "dylib", "log", "md", "o", "old", "orig", "so", "txt"];
const OTHER_NAMES: &[&str] = &["authors", "copying", "licence", "license", "makefile", "notes", "readme"];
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
        let Some((name, options)) = interpreter.split_first() else {
            return Ok((Installation::at(path.clone(), dir.into()), Vec::new()));
        };
        let found =
            program::installed(name).with_context(|| format!("it needs {name}, which is not on the PATH"))?;
        let script = format!("./{}", path.file_name().unwrap_or_default().to_string_lossy());
        Ok((Installation::at(found, dir.into()), [options, &[script]].concat()))
    }
}

/// The bots of `folder` in the order of their files, and a note for each subfolder that is unclear.
pub(crate) fn find(folder: &Path) -> anyhow::Result<(Vec<Bot>, Vec<String>)> {
    let mut bots = Vec::new();
    let mut notes = Vec::new();
    let paths = visible(folder).with_context(|| format!("cannot read the folder {}", folder.display()))?;
    for path in paths {
        let file_name = one_line(&path.file_name().unwrap_or_default().to_string_lossy());
        if path.is_dir() {
            match main_program(&path) {
                Ok(Some(program)) => bots.push(Bot { name: file_name.clone(), file_name, program }),
                Ok(None) => {}
                Err(error) => notes.push(format!("the subfolder {file_name} does not enter: {error}")),
            }
        } else if let Some(program) = Program::at(&path) {
            let name = one_line(&path.file_stem().unwrap_or_default().to_string_lossy());
            bots.push(Bot { name, file_name, program });
        }
    }
    let reasons: String = notes.iter().map(|note| format!("; {note}")).collect();
    ensure!(!bots.is_empty(), "{} holds no program or script{reasons}", folder.display());
    Ok((bots, notes))
}

/// Absolute and sorted, without what is hidden, an editor's backup, or Python's own, as `__pycache__` is.
fn visible(folder: &Path) -> std::io::Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in std::path::absolute(folder)?.read_dir()? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if !name.starts_with('.') && !name.starts_with("__") && !name.ends_with('~') {
            paths.push(entry.path());
        }
    }
    paths.sort();
    Ok(paths)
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
        if !path.is_file() || is_other || name.contains(".so.") {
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
            (None, None) if is_executable && (ending.is_empty() || cfg!(windows)) => Vec::new(),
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
