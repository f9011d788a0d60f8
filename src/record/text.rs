//! Turns a file's bytes into text, however it was saved.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

/// How far into a file an encoding is looked for.
const HEAD: usize = 4096;

/// The text with LF line ends, and without a byte order mark or the marks that end old DOS files.
pub(crate) fn decode(bytes: &[u8]) -> String {
    let text = encoding(bytes).decode(bytes).0;
    let text = text.trim_end_matches(['\0', '\x1a']).replace('\u{feff}', "");
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text }
}

/// A byte order mark, which `Encoding::decode` looks for itself, outranks this.
fn encoding(bytes: &[u8]) -> &'static Encoding {
    let head = &bytes[..bytes.len().min(HEAD)];
    match head {
        [1..=127, 0, _, 0, ..] => return UTF_16LE,
        [0, 1..=127, 0, _, ..] => return UTF_16BE,
        _ => {}
    }
    // Declarations are often wrong. A replacement character shows that the file has been through UTF-8.
    if std::str::from_utf8(bytes).is_ok() || head.windows(3).any(|three| three == "\u{fffd}".as_bytes()) {
        return UTF_8;
    }
    let fits = |encoding: &&'static Encoding| {
        encoding.is_ascii_compatible()
            && encoding.decode_without_bom_handling_and_without_replacement(bytes).is_some()
    };
    declared(head).filter(fits).unwrap_or_else(|| {
        let mut detector = chardetng::EncodingDetector::new();
        detector.feed(&bytes[..bytes.len().min(1 << 20)], true);
        detector.guess(None, false)
    })
}

/// What SGF's `CA` or an XML declaration says.
fn declared(head: &[u8]) -> Option<&'static Encoding> {
    let head = String::from_utf8_lossy(head).to_ascii_lowercase();
    let label = ["ca[", "encoding=\"", "encoding='"].iter().find_map(|mark| head.split_once(mark))?.1;
    Encoding::for_label(label.split([']', '"', '\'']).next()?.as_bytes())
}

/// The lines that hold something, trimmed and numbered from 1. `#` starts a comment.
pub(crate) fn content_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..)
        .zip(text.lines().map(|line| line.split('#').next().unwrap_or_default().trim()))
        .filter(|(_, line)| !line.is_empty())
}

/// `text` for a place that has only one line.
pub(crate) fn one_line(text: &str) -> String {
    text.replace(|letter: char| letter.is_control() || ['\u{2028}', '\u{2029}'].contains(&letter), " ")
        .trim()
        .to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_of_saving_gives_the_same_text() {
        let text = "(;PB[東京の名人と対局しました]\nC[表];B[hh])\n";
        let utf16 =
            |pair: fn(u16) -> [u8; 2], text: &str| text.encode_utf16().flat_map(pair).collect::<Vec<u8>>();
        let saved = [
            format!("\u{feff}{}", text.replace('\n', "\r\n")).into_bytes(),
            format!("{}\x1a", text.replace('\n', "\r")).into_bytes(),
            utf16(u16::to_le_bytes, &format!("\u{feff}{text}")),
            utf16(u16::to_be_bytes, text),
            // In Shift JIS the last letter of the comment ends with a backslash.
            encoding_rs::SHIFT_JIS.encode(text).0.into_owned(),
        ];
        for bytes in saved {
            assert_eq!(decode(&bytes), text);
        }
        assert_eq!(decode(b"CA[gb2312]C[\xd0\xc2\xd4\xc2]"), "CA[gb2312]C[新月]");
    }
}
