//! The order of the modules in docs/architecture.md.

use std::path::Path;

/// Each may import only those before it.
const ORDER: [&str; 17] = [
    "text", "engine", "renju", "dosa", "game", "record", "analysis", "api", "store", "book", "protocol",
    "jobs", "service", "web", "train", "arena", "cli",
];
const LAST_PURE: &str = "api";
const OUTSIDE_WORLD: [&str; 7] =
    ["std::fs", "std::process", "std::net", "stdin", "stdout", "stderr", "println!"];

/// The code of `path` and all below it, without comments and tests.
fn code(path: &Path) -> String {
    if path.is_dir() {
        return std::fs::read_dir(path).unwrap().map(|entry| code(&entry.unwrap().path())).collect();
    }
    if path.extension().is_some_and(|end| end != "rs") {
        return String::new();
    }
    let text = std::fs::read_to_string(path.with_extension("rs")).unwrap_or_default();
    let lines = text.lines().take_while(|line| !line.starts_with("mod tests"));
    lines.filter(|line| !line.trim_start().starts_with("//")).collect()
}

#[test]
fn imports_point_one_way_and_the_lower_layers_touch_nothing_outside() {
    let pure = ORDER.iter().position(|&module| module == LAST_PURE).unwrap();
    for (at, module) in ORDER.into_iter().enumerate() {
        let code = code(&Path::new("src").join(module));
        assert!(!code.is_empty(), "{module}");
        let other_game = (module == "dosa").then_some(&"renju");
        for later in ORDER[at + 1..].iter().chain(other_game) {
            assert!(!code.contains(&format!("crate::{later}")), "{module} imports {later}");
        }
        for word in OUTSIDE_WORLD.iter().filter(|_| at <= pure) {
            assert!(!code.contains(word), "{module} uses {word}");
        }
    }
}
