//! What a player types. The words of every language work, whichever the game speaks.

use clap::ValueEnum;

use crate::cli::language::Language;
use crate::cli::output::stream_bytes;
use crate::protocol::lines::Lines;

/// The catalogue lists each one's spellings under `command.` and its name, the usual one first.
const WORDS: [&str; 14] = [
    "hint", "undo", "rules", "draw", "resign", "save", "help", "quit", "pass", "swap", "stay", "defer",
    "offer", "yes",
];

/// The next line that is typed after `prompt`.
pub(super) fn ask(prompt: &str) -> anyhow::Result<Option<String>> {
    stream_bytes(prompt.as_bytes())?;
    Ok(Lines(std::io::stdin().lock()).next().map(|line| line.text))
}

/// Whether `question` is answered with yes.
pub(super) fn confirm(question: &str) -> anyhow::Result<bool> {
    Ok(ask(&format!("{question} "))?.is_some_and(|answer| in_english(&answer) == "yes"))
}

/// The name of the command that `word` spells, or else `word` itself.
pub(super) fn in_english(word: &str) -> &str {
    // Rust's lower case of this Turkish letter has a second dot.
    let typed = word.replace('İ', "i").to_lowercase();
    let is_spelling = |name: &&str| {
        let key = format!("command.{name}");
        Language::value_variants()
            .iter()
            .any(|language| language.text(&key).split(' ').any(|one| one == typed))
    };
    WORDS.into_iter().find(is_spelling).unwrap_or(word)
}

/// How the command `name` is usually typed in `language`.
pub(super) fn spelling(language: Language, name: &str) -> String {
    language.text(&format!("command.{name}")).split(' ').next().unwrap_or(name).to_owned()
}
