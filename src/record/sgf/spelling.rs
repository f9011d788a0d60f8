//! Changes to the values of an SGF text that leave all else as it is.

use super::scanner::{closing_bracket, unescaped};
use crate::record::Encoding;
use crate::record::decode::with_line_feeds;
use crate::record::spellings::Spellings;

/// `text` with the values for which `change` gives another. It gets a property's name, and a value as it is written.
fn change_values(text: &str, mut change: impl FnMut(&str, &str) -> Option<String>) -> String {
    let mut changed = String::with_capacity(text.len());
    let mut name = "";
    let mut rest = text;
    while let Some((before, after)) = rest.split_once('[') {
        let Some(end) = closing_bracket(after) else { break };
        if !before.trim().is_empty() {
            name = before.trim().rsplit(|letter: char| !letter.is_ascii_alphanumeric()).next().unwrap_or("");
        }
        let value = &after[..end];
        changed.extend([before, "[", change(name, value).as_deref().unwrap_or(value), "]"]);
        rest = &after[end + 1..];
    }
    changed + rest
}

/// What a value means to the reader.
fn meaning(name: &str, value: &str) -> (String, String) {
    let text = with_line_feeds(value.to_owned());
    let text = unescaped(&text);
    let text = match text.split_once(':') {
        Some((point, label)) if name == "LB" => format!("{point}:{}", label.trim()),
        _ => text.trim().to_owned(),
    };
    (name.to_owned(), text)
}

/// The `new` form of a game, in which each value that the `old` form has too keeps its spaces, line ends and escapes.
pub(in crate::record) fn keep_spelling(new: &str, old: &str) -> String {
    let is_text = |name: &str| name != "B" && name != "W";
    let mut spellings = Spellings::default();
    change_values(old, |name, value| {
        if is_text(name) {
            spellings.add(meaning(name, value), value.to_owned());
        }
        None
    });
    change_values(new, |name, value| if is_text(name) { spellings.take(&meaning(name, value)) } else { None })
}

/// `text`, with every `CA` naming `encoding`.
pub(in crate::record) fn declare_encoding(text: &str, encoding: Encoding) -> String {
    change_values(text, |name, value| {
        (name == "CA" && value.parse() != Ok(encoding)).then(|| encoding.to_string())
    })
}
