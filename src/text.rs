//! Other people's text, made fit to quote.

fn breaks_a_line(letter: char) -> bool {
    letter.is_control() || ['\u{2028}', '\u{2029}'].contains(&letter)
}

/// The start of `text`, safe to quote inside a line.
pub(crate) fn excerpt(text: &str, letters: usize) -> String {
    let plain = |letter: char| if breaks_a_line(letter) { '?' } else { letter };
    let more = if text.chars().nth(letters).is_some() { "..." } else { "" };
    text.chars().take(letters).map(plain).chain(more.chars()).collect()
}

/// `text` for a place that has only one line.
#[cfg(feature = "analysis")]
pub(crate) fn one_line(text: &str) -> String {
    text.replace(breaks_a_line, " ").trim().to_owned()
}

/// `bytes` without the byte order mark that some editors put first.
pub(crate) fn without_bom(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes)
}
