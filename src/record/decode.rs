//! Bytes to text.

use std::fmt;
use std::str::FromStr;

use encoding_rs::UTF_8;

use super::{Error, MAX_BYTES};
use crate::text::{excerpt, without_bom};

/// How much text a guess rests on.
const SAMPLE_BYTES: usize = 1 << 18;

/// A text encoding, known by its usual label, such as `utf-8`, `gbk` or `windows-1251`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding(pub(super) &'static encoding_rs::Encoding);

impl Encoding {
    /// The encoding of Stoneline's own files.
    pub const UTF_8: Self = Self(UTF_8);
}

impl FromStr for Encoding {
    type Err = Error;

    fn from_str(label: &str) -> Result<Self, Error> {
        encoding_rs::Encoding::for_label_no_replacement(label.as_bytes()).map(Self).ok_or_else(|| {
            let known = "utf-8, utf-16le, gbk, big5, shift_jis or windows-1251";
            Error::whole(format!("unknown encoding {:?}: use one such as {known}", excerpt(label, 24)))
        })
    }
}

impl fmt::Display for Encoding {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.0.name())
    }
}

pub(crate) struct Decoded {
    /// With LF line ends.
    pub text: String,
    /// Why the text may be wrong.
    pub doubt: Option<String>,
}

fn guess(bytes: &[u8]) -> &'static encoding_rs::Encoding {
    // The detector is slow, except on the ASCII at the start.
    let end = bytes.len().min(encoding_rs::Encoding::ascii_valid_up_to(bytes) + SAMPLE_BYTES);
    let mut detector = chardetng::EncodingDetector::new();
    detector.feed(&bytes[..end], end == bytes.len());
    detector.guess(None, true)
}

fn doubt(used: &'static encoding_rs::Encoding, named: Option<Encoding>, malformed: bool) -> Option<String> {
    if malformed {
        Some(format!("some of its bytes are not {}, as which it was read", used.name()))
    } else if named.is_none() && used.output_encoding() != UTF_8 {
        Some(format!("its encoding was guessed to be {}", used.name()))
    } else {
        None
    }
}

fn with_line_feeds(text: String) -> String {
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text }
}

/// Reads `bytes` in the encoding that the user or the format has `named`, and else in a guessed one.
pub(crate) fn decode(bytes: Vec<u8>, named: Option<Encoding>) -> Result<Decoded, Error> {
    let (text, used, malformed) = named.map_or_else(|| guess(&bytes), |named| named.0).decode(&bytes);
    if text.len() > MAX_BYTES {
        return Err(Error::whole(format!("its text is larger than {} MiB", MAX_BYTES >> 20)));
    }
    let text = text.into_owned();
    drop(bytes);
    Ok(Decoded { text: with_line_feeds(text), doubt: doubt(used, named, malformed) })
}

impl Encoding {
    /// The encoding of a binary file's `texts`, and why it may be wrong. They are judged together,
    /// since a short text alone does not show it.
    pub(crate) fn of_texts(texts: &[u8], named: Option<Self>) -> (Self, Option<String>) {
        let used = named.map_or_else(|| guess(texts), |named| named.0);
        let (_, malformed) = used.decode_without_bom_handling(texts);
        (Self(used), doubt(used, named, malformed))
    }

    /// One text of a binary file, with LF line ends.
    pub(crate) fn read(self, text: &[u8]) -> String {
        with_line_feeds(self.0.decode_without_bom_handling(text).0.into_owned())
    }
}

/// The lines that are not blank, trimmed and numbered from 1.
pub(super) fn filled_lines(text: &str) -> impl Iterator<Item = (usize, &str)> + Clone {
    // Files that were joined have a byte order mark where each one starts.
    let lines = text.lines().map(|line| line[line.len() - without_bom(line.as_bytes()).len()..].trim());
    (1..).zip(lines).filter(|(_, line)| !line.is_empty())
}

/// `text` with a hyphen for each dash that a word processor puts in its place.
pub(super) fn plain_dashes(text: &str) -> String {
    text.replace(['‐', '‑', '‒', '–', '—', '―', '−', '－'], "-")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_guess_or_a_misfit_is_doubted() {
        let text = "(;PB[東京の名人と対局しました]\nC[表];B[hh])\n";
        let shift_jis = encoding_rs::SHIFT_JIS.encode(text).0.into_owned();
        let utf16: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect();
        let saved = [
            (format!("\u{feff}{}", text.replace('\n', "\r\n")).into_bytes(), None, None),
            (text.replace('\n', "\r").into_bytes(), None, None),
            (utf16, None, None),
            (shift_jis.clone(), Some("sjis"), None),
            (shift_jis.clone(), None, Some("its encoding was guessed to be Shift_JIS")),
        ];
        for (bytes, label, doubt) in saved {
            let decoded = decode(bytes, label.map(|label| label.parse().unwrap())).unwrap();
            assert_eq!((decoded.text.as_str(), decoded.doubt.as_deref()), (text, doubt));
        }
        assert!(decode(shift_jis, Some(Encoding::UTF_8)).unwrap().doubt.unwrap().contains("not UTF-8"));
    }
}
