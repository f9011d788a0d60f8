//! Splits a stream into lines of bounded length, whatever it holds.

use std::io::{BufRead, ErrorKind};

use crate::text::without_bom;

/// The rest of a longer line is dropped.
pub(crate) const MAX_LINE: usize = 16 << 10;

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Line {
    /// Trimmed and never empty. Invalid UTF-8 becomes U+FFFD.
    pub text: String,
    pub cut: bool,
    /// The blank lines before it.
    pub blanks: usize,
}

/// The lines that are not blank. CR, LF and CRLF all end one; a read error ends the stream.
pub(crate) struct Lines<R>(pub R);

impl<R: BufRead> Iterator for Lines<R> {
    type Item = Line;

    fn next(&mut self) -> Option<Line> {
        let (mut bytes, mut cut) = (Vec::new(), false);
        let mut blanks = 0;
        loop {
            let buffer = match self.0.fill_buf() {
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                result => result.unwrap_or_default(),
            };
            let (end, finished) = (buffer.iter().position(|byte| b"\r\n".contains(byte)), buffer.is_empty());
            let part = &buffer[..end.unwrap_or(buffer.len())];
            let (kept, dropped) = part.split_at(part.len().min(MAX_LINE - bytes.len()));
            bytes.extend_from_slice(kept);
            cut |= !dropped.trim_ascii().is_empty();
            let used = part.len() + usize::from(end.is_some());
            let is_line_feed = end.is_some_and(|end| buffer[end] == b'\n');
            // CRLF ends one line.
            let is_crlf = end.is_some_and(|end| buffer[end..].starts_with(b"\r\n"));
            self.0.consume(used + usize::from(is_crlf));
            if end.is_some() || finished {
                let text = String::from_utf8_lossy(without_bom(&bytes));
                let text = text.trim();
                if !text.is_empty() || cut {
                    return Some(Line {
                        text: if text.is_empty() { "…" } else { text }.to_owned(),
                        cut,
                        blanks,
                    });
                }
                if finished {
                    return None;
                }
                blanks += usize::from(is_line_feed || is_crlf);
                bytes.clear();
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_line_end_works_and_a_long_line_is_cut() {
        let input =
            [b"\xef\xbb\xbfa\r\n\r\n b \rc\xff\n".to_vec(), vec![b'x'; 3 * MAX_LINE], b"\nlast".to_vec()]
                .concat();
        let lines: Vec<_> = Lines(std::io::BufReader::with_capacity(7, &input[..]))
            .map(|line| (line.text, line.cut))
            .collect();
        let expected = [
            ("a", false),
            ("b", false),
            ("c\u{fffd}", false),
            (&"x".repeat(MAX_LINE), true),
            ("last", false),
        ];
        assert_eq!(lines, expected.map(|(text, cut)| (text.to_owned(), cut)));
    }
}
