//! Bytes to text.

use std::collections::BTreeSet;
use std::fmt;
use std::str::FromStr;

use encoding_rs::{BIG5, EUC_JP, EUC_KR, GBK, SHIFT_JIS, UTF_8};

use super::{Error, Loss, MAX_BYTES};
use crate::game::ErrorReason;
use crate::text::{excerpt, without_bom};

/// How much text a guess rests on.
const SAMPLE_BYTES: usize = 1 << 18;
/// A guess forgives one damaged line among so many that are not ASCII.
const LINES_PER_DAMAGED: usize = 10;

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
            Error::new(
                ErrorReason::BadEncoding,
                format!("unknown encoding {:?}: use one such as {known}", excerpt(label, 24)),
            )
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
    pub decoding: Decoding,
}

/// How a file's bytes became text.
#[derive(Clone, Copy)]
pub(crate) struct Decoding {
    pub encoding: Encoding,
    /// Neither the file nor its reader named the encoding.
    pub is_guessed: bool,
    /// Some bytes are no letters in it.
    pub is_malformed: bool,
}

impl Decoding {
    /// For a binary file's `texts`, one a line. They are judged together, since a short text alone does not show it.
    pub fn of_texts(texts: &[u8], named: Option<Encoding>) -> Self {
        let used = named.map_or_else(|| guess(texts), |named| named.0);
        let (_, is_malformed) = used.decode_without_bom_handling(texts);
        Self { encoding: Encoding(used), is_guessed: named.is_none(), is_malformed }
    }

    /// Why the text may be wrong.
    pub fn doubt(self) -> Option<String> {
        if self.is_malformed {
            Some(format!("some of its bytes are not {}, as which it was read", self.encoding))
        } else if self.is_guessed && self.encoding != Encoding::UTF_8 {
            Some(format!("its encoding was guessed to be {}", self.encoding))
        } else {
            None
        }
    }
}

fn detect(bytes: &[u8], is_whole: bool) -> &'static encoding_rs::Encoding {
    let mut detector = chardetng::EncodingDetector::new();
    detector.feed(bytes, is_whole);
    detector.guess(None, true)
}

fn guess(bytes: &[u8]) -> &'static encoding_rs::Encoding {
    // The detector is slow, except on the ASCII at the start.
    if !bytes.is_ascii() && std::str::from_utf8(bytes).is_ok() {
        return UTF_8;
    }
    let end = bytes.len().min(encoding_rs::Encoding::ascii_valid_up_to(bytes) + SAMPLE_BYTES);
    // One damaged line makes the detector rule out the encoding of all the others.
    let lines: Vec<&[u8]> =
        bytes[..end].split(|&byte| byte == b'\n').filter(|line| !line.is_ascii()).collect();
    for encoding in [UTF_8, GBK, BIG5, SHIFT_JIS, EUC_JP, EUC_KR] {
        let mut whole = lines.clone();
        whole.retain(|line| encoding.decode_without_bom_handling_and_without_replacement(line).is_some());
        let damaged = lines.len() - whole.len();
        if (1..=lines.len() / LINES_PER_DAMAGED).contains(&damaged)
            && detect(&whole.join(&b'\n'), true) == encoding
        {
            return encoding;
        }
    }
    detect(&bytes[..end], end == bytes.len())
}

pub(super) fn with_line_feeds(text: String) -> String {
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text }
}

/// Reads `bytes` in the encoding that the user or the format has `named`, and else in a guessed one.
pub(crate) fn decode(bytes: Vec<u8>, named: Option<Encoding>) -> Result<Decoded, Error> {
    let named = encoding_rs::Encoding::for_bom(&bytes).map(|(marked, _)| Encoding(marked)).or(named);
    let (text, used, is_malformed) = named.map_or_else(|| guess(&bytes), |named| named.0).decode(&bytes);
    if text.len() > MAX_BYTES {
        return Err(Error::too_large(format!("its text is larger than {} MiB", MAX_BYTES >> 20)));
    }
    let text = text.into_owned();
    drop(bytes);
    let decoding = Decoding { encoding: Encoding(used), is_guessed: named.is_none(), is_malformed };
    Ok(Decoded { text: with_line_feeds(text), doubt: decoding.doubt(), decoding })
}

impl Encoding {
    /// The encoding in which text is written when this one is asked for. UTF-16 gives way to UTF-8.
    pub(super) fn for_writing(self) -> Self {
        Self(self.0.output_encoding())
    }

    /// The bytes of `text`. A letter that the encoding lacks is one of the `losses`.
    pub(super) fn write(self, text: &str, losses: &mut BTreeSet<Loss>) -> Vec<u8> {
        let (bytes, _, is_lossy) = self.0.encode(text);
        if is_lossy {
            losses.insert(Loss::Letters);
        }
        bytes.into_owned()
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
