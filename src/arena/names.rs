//! Names the engines that the user has not named.

use std::path::{Path, PathBuf};

use super::plan::Entrant;
use super::program::is_script;
use crate::text::one_line;

/// Programs that only run another, without the version that may follow their name.
const LAUNCHERS: &[&str] = &[
    "bash",
    "bun",
    "cmd",
    "dash",
    "deno",
    "dotnet",
    "env",
    "go",
    "java",
    "javaw",
    "julia",
    "lua",
    "luajit",
    "mono",
    "nice",
    "node",
    "nodejs",
    "npx",
    "perl",
    "php",
    "poetry",
    "powershell",
    "pwsh",
    "py",
    "pypy",
    "python",
    "pythonw",
    "rscript",
    "ruby",
    "sh",
    "taskset",
    "timeout",
    "uv",
    "wine",
    "zsh",
];
/// Their options whose value is not the script.
const OPTIONS_WITH_A_VALUE: &[&str] =
    &["-cp", "-classpath", "--class-path", "-W", "-X", "-I", "-r", "--require", "--with", "-ExecutionPolicy"];

/// Names the nameless, and numbers those that still share a name.
pub(super) fn give_names(engines: &mut [Entrant]) {
    let nameless: Vec<usize> = (0..engines.len()).filter(|&at| engines[at].name.is_empty()).collect();
    for &at in &nameless {
        engines[at].name = own_name(&engines[at]);
    }
    // Copies of one example state the same name, and each student's script may be main.py.
    tell_apart(engines, &nameless, stem);
    tell_apart(engines, &nameless, |script| folder_name(script).unwrap_or_default());

    let names: Vec<String> = engines.iter().map(|entrant| entrant.name.clone()).collect();
    for (entrant, number) in engines.iter_mut().zip(1..) {
        if names.iter().filter(|&name| *name == entrant.name).count() > 1 {
            entrant.name += &format!(" {number}");
        }
    }
}

/// Renames the scripts among `places` that share a name, if `label` gives each of them another.
fn tell_apart(engines: &mut [Entrant], places: &[usize], label: fn(&Path) -> String) {
    for &first in places {
        let mut labels: Vec<(usize, String)> = Vec::new();
        for &at in places.iter().filter(|&&at| engines[at].name == engines[first].name) {
            let Entrant { file, arguments, .. } = &engines[at];
            let script = script(&file.path, arguments);
            labels.push((at, script.map(|script| label(&file.dir.join(script))).unwrap_or_default()));
        }
        let is_telling = |(at, text): &(usize, String)| {
            !text.is_empty() && labels.iter().all(|other| other.0 == *at || other.1 != *text)
        };
        if labels.len() > 1 && labels.iter().all(is_telling) {
            for (at, text) in labels {
                engines[at].name = text;
            }
        }
    }
}

/// The name in an answer to ABOUT.
pub(super) fn stated_name(about: &str) -> Option<&str> {
    let (_, rest) = about.split_once("name=\"")?;
    rest.split('"').next().filter(|name| !name.trim().is_empty())
}

/// The name that `entrant` would have if it were alone.
pub(super) fn own_name(entrant: &Entrant) -> String {
    match stated_name(&entrant.file.about) {
        Some(name @ "Stoneline") => one_line(&strength(entrant).unwrap_or_else(|| name.into())),
        Some(name) => one_line(name),
        None => of_command(&entrant.file.path, &entrant.arguments),
    }
}

/// After the script that `program` runs, or else after `program`.
pub(crate) fn of_command(program: &Path, arguments: &[String]) -> String {
    stem(script(program, arguments).as_deref().unwrap_or(program))
}

/// The level or the baseline that Stoneline's brain is told to play as. The last word on it counts.
fn strength(entrant: &Entrant) -> Option<String> {
    if let Some((_, level)) = entrant.limits.info.iter().find(|(key, _)| key.eq_ignore_ascii_case("level")) {
        return Some(format!("level {level}"));
    }
    let words: Vec<&str> = entrant.arguments.iter().flat_map(|argument| argument.splitn(2, '=')).collect();
    words.windows(2).rev().find_map(|pair| match *pair {
        ["--level", level] => Some(format!("level {level}")),
        ["--player", player] if !player.eq_ignore_ascii_case("engine") => Some(player.to_lowercase()),
        _ => None,
    })
}

fn stem(path: &Path) -> String {
    one_line(&path.file_stem().unwrap_or_default().to_string_lossy())
}

fn folder_name(path: &Path) -> Option<String> {
    Some(one_line(&path.parent()?.file_name()?.to_string_lossy()))
}

fn is_launcher(program: &Path) -> bool {
    let name = program.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let name = name.trim_end_matches(".exe");
    let name = name.trim_end_matches(|letter: char| letter.is_ascii_digit() || letter == '.');
    LAUNCHERS.contains(&name) || name.starts_with("qemu-")
}

/// The script, module or class that `program` is told to run.
fn script(program: &Path, arguments: &[String]) -> Option<PathBuf> {
    if !is_launcher(program) {
        let first = arguments.first().filter(|first| !first.starts_with('-'))?;
        return Some(PathBuf::from(first)).filter(|first| is_script(first));
    }
    let mut words = arguments.iter().map(String::as_str);
    while let Some(word) = words.next() {
        let path = Path::new(word);
        if is_launcher(path) || word.contains('=') || ["run", "exec", "/c"].contains(&word) {
            continue;
        }
        if word.starts_with('-') {
            // Python's -I has no value, and Ruby's has one.
            let is_value = words.clone().next().is_some_and(|next| !next.ends_with(".py"));
            if is_value && OPTIONS_WITH_A_VALUE.contains(&word) {
                words.next();
            }
        } else if word.contains(' ') && arguments.iter().any(|option| option == "-c" || option == "-e") {
            // Code or a shell's command line, which may itself run a script.
            return word.split(' ').map(PathBuf::from).find(|part| is_script(part) && !is_launcher(part));
        } else if is_script(path) || word.contains('/') {
            return Some(path.into());
        } else if !word.starts_with(|letter: char| letter.is_ascii_digit()) {
            // A module or a class has dots between its folders.
            return Some(word.replace('.', "/").into());
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_command_is_named_after_what_it_runs() {
        for (command, name) in [
            ("/usr/bin/python3.12 -u -X utf8 pupils/ada.py --net big.py", "ada"),
            ("py.exe -3 -I ada.py", "ada"),
            ("python -m pupils.ada", "ada"),
            ("java -Xmx300m -jar out/Ada.jar", "Ada"),
            ("java -cp lib.jar org.school.Ada", "Ada"),
            ("env WINEDEBUG=-all wine64 pbrain-ada.exe", "pbrain-ada"),
            ("timeout 60 uv run --with numpy ada.py", "ada"),
            ("sh -c 'cd pupils && node ada.js'", "ada"),
            ("sh ./ada", "ada"),
            ("some-interpreter ada.rb", "ada"),
            ("./engine --config ada.lua", "engine"),
            ("./engine weights.bin", "engine"),
            ("python3 -c 'import ada'", "python3"),
        ] {
            let words = shlex::split(command).unwrap();
            assert_eq!(of_command(Path::new(&words[0]), &words[1..]), name, "{command}");
        }
    }
}
