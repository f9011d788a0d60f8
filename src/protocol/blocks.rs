//! Gathers the lines of a stream into commands, each with the lines that belong to it.

use super::command::{Command, Refusal, numbers, parse, split_word, too_long};
use super::lines::{Line, MAX_LINE};
use super::opening;
use super::yixin::{Follows, Request};
use crate::renju::Size;
use crate::text::excerpt;

/// No board has room for more stones.
const MAX_ROWS: usize = Size::MAX * Size::MAX;

/// A command whose rows are being read.
struct Open {
    name: String,
    command: Command,
    /// The first one in its rows.
    fault: Option<String>,
}

pub(crate) struct Commands<L> {
    lines: L,
    open: Option<Open>,
    /// A line that has been taken from the stream, and is still to be read.
    held: Option<Line>,
    /// The last command was unknown, and has had its answer. Rows after it get none.
    skipping: bool,
}

impl<L: Iterator<Item = Line>> Commands<L> {
    pub fn new(lines: L) -> Self {
        Self { lines, open: None, held: None, skipping: false }
    }

    /// A command that needs no more lines, or nothing if `line` only starts one.
    fn begin(&mut self, line: Line) -> Option<Result<Command, Refusal>> {
        let is_done = line.text.eq_ignore_ascii_case("DONE");
        let is_row = || line.text.chars().all(|letter| letter.is_ascii_digit() || ", -".contains(letter));
        if self.skipping && (is_done || is_row()) {
            self.skipping = !is_done;
            return None;
        }
        let parsed = parse(&line);
        self.skipping = matches!(parsed, Err(Refusal::Unknown(_))) && !is_row();
        let (name, rest) = split_word(&line.text);
        let mut fault = None;
        let command = match parsed {
            Ok(command @ Command::Rows(..)) => {
                let stray = || format!("its rows belong on their own lines, not \"{}\"", excerpt(rest, 40));
                fault = (!rest.is_empty()).then(stray);
                command
            }
            Ok(command @ Command::Opening(..)) => command,
            Ok(Command::Yixin(mut request)) => {
                match request.follows() {
                    Follows::Nothing => return Some(Ok(Command::Yixin(request))),
                    Follows::Path => return self.with_path(request),
                    Follows::Quotation => fault = self.unquote(&mut request.text).err(),
                    Follows::Rows => {}
                }
                Command::Yixin(request)
            }
            // Its rows are still to come.
            Err(refusal @ Refusal::Malformed(_)) if name == "OPENINGBOARD" => {
                fault = Some(refusal.to_string());
                Command::Opening(crate::game::OpeningRule::Free, Vec::new())
            }
            other => return Some(other),
        };
        self.open = Some(Open { name, command, fault });
        None
    }

    fn with_path(&mut self, mut request: Request) -> Option<Result<Command, Refusal>> {
        if request.text.is_empty() {
            let line = self.lines.next()?;
            if parse(&line) == Ok(Command::End) {
                return Some(Ok(Command::End));
            }
            request.text = line.text;
        }
        Some(Ok(Command::Yixin(request)))
    }

    /// Yixin-Board's quoted `text` may span lines, and its first row follows the closing quote at once.
    fn unquote(&mut self, text: &mut String) -> Result<(), String> {
        let mut rest = std::mem::take(text).strip_prefix('"').ok_or("its text must be in quotes")?.to_owned();
        while text.len() < MAX_LINE {
            let mut letters = rest.chars();
            while let Some(letter) = letters.next() {
                match letter {
                    '\\' => text.extend(letters.next()),
                    '"' => {
                        let row = letters.as_str().trim().to_owned();
                        self.held = (!row.is_empty()).then_some(Line { text: row, cut: false, blanks: 0 });
                        return Ok(());
                    }
                    _ => text.push(letter),
                }
            }
            let line = self.lines.next().ok_or("its quote is never closed")?;
            text.push_str(&"\n".repeat(1 + line.blanks.min(MAX_LINE)));
            rest = line.text;
        }
        Err(format!("its text may have at most {MAX_LINE} bytes"))
    }
}

impl<L: Iterator<Item = Line>> Iterator for Commands<L> {
    type Item = Result<Command, Refusal>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let line = self.held.take().or_else(|| self.lines.next())?;
            let Some(mut open) = self.open.take() else {
                match self.begin(line) {
                    None => continue,
                    whole => return whole,
                }
            };
            if line.text.eq_ignore_ascii_case("DONE") {
                let refusal = open.fault.map(|fault| Refusal::Malformed(format!("{}: {fault}", open.name)));
                return Some(refusal.map_or(Ok(open.command), Err));
            }
            match line.text.starts_with(char::is_alphabetic).then(|| parse(&line)) {
                Some(Ok(command @ (Command::Info { .. } | Command::End | Command::Stop))) => {
                    self.open = Some(open);
                    return Some(Ok(command));
                }
                Some(Ok(_)) => {
                    self.held = Some(line);
                    return Some(Err(Refusal::Malformed(format!("{} without DONE", open.name))));
                }
                _ => {
                    open.fault = open.fault.or_else(|| add_row(&mut open.command, &line).err());
                    self.open = Some(open);
                }
            }
        }
    }
}

fn add_row(command: &mut Command, line: &Line) -> Result<(), String> {
    let misfit = |form: &str| format!("\"{}\" is not {form}", excerpt(&line.text, 40));
    match command {
        _ if line.cut => return Err(too_long()),
        _ if command.rows() == MAX_ROWS => return Err(format!("more than {MAX_ROWS} stones")),
        Command::Opening(_, actions) => {
            actions.push(opening::parse(&line.text).ok_or_else(|| misfit("a stone or a decision"))?)
        }
        Command::Rows(_, rows) | Command::Yixin(Request { rows, .. }) => {
            let row = numbers(&line.text).filter(|row| row.len() <= 4);
            rows.push(row.ok_or_else(|| misfit("a row of up to four whole numbers"))?);
        }
        _ => {}
    }
    Ok(())
}
