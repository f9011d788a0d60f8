//! Runs `protocol/transcripts`, whose notation `protocol/renju.md` explains.

use crate::support::*;

fn fits(pattern: &str, text: &str) -> bool {
    match pattern.split_once('*') {
        None => pattern == text,
        Some((head, tail)) => {
            text.strip_prefix(head).is_some_and(|rest| (0..=rest.len()).any(|skip| fits(tail, &rest[skip..])))
        }
    }
}

#[test]
fn every_transcript_holds_with_either_line_end() {
    let files: Vec<_> =
        std::fs::read_dir("protocol/transcripts").unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(files.len() >= 7);
    for (path, line_end) in files.iter().flat_map(|path| [(path, ""), (path, " \r\n\r")]) {
        let text = std::fs::read_to_string(path).unwrap();
        let mut brain = Brain::start(text.lines().next().unwrap().strip_prefix("$ ").unwrap_or(""));
        for (line, number) in text.lines().zip(1..) {
            if let Some(command) = line.strip_prefix("> ") {
                brain.send(&format!("{command}{line_end}"));
            } else if let Some(pattern) = line.strip_prefix("< ") {
                let is_answer = |line: &String| {
                    !line.starts_with("MESSAGE ") || fits(pattern, line) && pattern.starts_with("MESSAGE ")
                };
                let answer = std::iter::repeat_with(|| brain.line()).find(is_answer).unwrap();
                let wants_move = pattern.starts_with('*');
                assert!(
                    fits(pattern, &answer) && !(wants_move && answer.starts_with("ERROR")),
                    "{}:{number}: {answer}",
                    path.display()
                );
            }
        }
        assert_eq!(brain.finish(), [""; 0], "{}", path.display());
    }
}
