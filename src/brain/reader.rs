//! Gathers the lines of a stream into requests, each with the lines that belong to it.

use super::yixin::{self, Database, Edit};
use crate::game::OpeningRule;
use crate::protocol::command::{Command, Row};
use crate::protocol::info::Info;
use crate::protocol::lines::{Line, MAX_LINE};
use crate::protocol::opening;
use crate::protocol::words::{numbers, split_word};
use crate::renju::Size;
use crate::text::excerpt;

/// No board has room for more stones.
const MAX_ROWS: usize = Size::MAX * Size::MAX;

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Request {
    Piskvork(Command),
    Yixin(yixin::Command),
    /// An `INFO` line, and its meaning or why it has none.
    Info {
        text: String,
        meaning: Result<Info, String>,
    },
    /// A known command that cannot be read, with the cause.
    Malformed(String),
    Unknown(String),
}

impl Request {
    /// Reads a request's first line.
    fn parse(line: &Line) -> Self {
        let (word, rest) = split_word(&line.text);
        let request = match Command::parse(&word, rest) {
            Ok(Some(Command::Info { key, value })) => return Self::info(key, value),
            Ok(Some(command)) => Self::Piskvork(command),
            Err(cause) => Self::Malformed(cause),
            Ok(None) => match yixin::Command::parse(&word, rest) {
                Ok(Some(command)) => Self::Yixin(command),
                Err(cause) => Self::Malformed(cause),
                Ok(None) => return Self::Unknown(excerpt(&line.text, 40)),
            },
        };
        if line.cut { Self::Malformed(too_long()) } else { request }
    }

    fn info(key: String, value: String) -> Self {
        let meaning = match Info::parse(&key, &value) {
            Ok(Some(info)) => Ok(info),
            Ok(None) => return Self::Piskvork(Command::Info { key, value }),
            Err(error) => Err(error.to_string()),
        };
        Self::Info { text: format!("INFO {key} {value}"), meaning }
    }

    /// Whether it is obeyed even between the rows of another command.
    fn may_interject(&self) -> bool {
        matches!(
            self,
            Self::Info { .. }
                | Self::Piskvork(Command::Info { .. } | Command::End)
                | Self::Yixin(yixin::Command::Stop)
        )
    }

    fn rows_mut(&mut self) -> Option<&mut Vec<Row>> {
        match self {
            Self::Piskvork(Command::Rows(_, rows)) => Some(rows),
            Self::Yixin(command) => command.rows_mut(),
            _ => None,
        }
    }
}

fn too_long() -> String {
    format!("a line may have at most {MAX_LINE} bytes")
}

/// A command whose rows are being read.
struct Unfinished {
    name: String,
    request: Request,
    rows: usize,
    /// The first one in its lines.
    fault: Option<String>,
}

impl Unfinished {
    fn add_row(&mut self, line: &Line) -> Result<(), String> {
        if line.cut {
            return Err(too_long());
        }
        if self.rows == MAX_ROWS {
            return Err(format!("more than {MAX_ROWS} stones"));
        }
        self.rows += 1;
        let misfit = |form: &str| format!("\"{}\" is not {form}", excerpt(&line.text, 40));
        if let Request::Piskvork(Command::Opening(_, actions)) = &mut self.request {
            actions.push(opening::parse(&line.text).ok_or_else(|| misfit("a stone or a decision"))?);
        } else if let Some(rows) = self.request.rows_mut() {
            let row = numbers(&line.text).filter(|row| row.len() <= 4);
            rows.push(row.ok_or_else(|| misfit("a row of up to four whole numbers"))?);
        }
        Ok(())
    }

    fn finish(self) -> Request {
        match self.fault {
            Some(fault) => Request::Malformed(format!("{}: {fault}", self.name)),
            None => self.request,
        }
    }
}

pub(super) struct Requests<L> {
    lines: L,
    unfinished: Option<Unfinished>,
    /// A line that has been taken from the stream, and is still to be read.
    held: Option<Line>,
    /// The last command was unknown, and has had its answer. Rows after it get none.
    skipping: bool,
}

impl<L: Iterator<Item = Line>> Requests<L> {
    pub fn new(lines: L) -> Self {
        Self { lines, unfinished: None, held: None, skipping: false }
    }

    /// A request that needs no rows, or nothing if `line` only starts one.
    fn begin(&mut self, line: Line) -> Option<Request> {
        let is_done = line.text.eq_ignore_ascii_case("DONE");
        let is_row = line.text.chars().all(|letter| letter.is_ascii_digit() || ", -".contains(letter));
        if self.skipping && (is_done || is_row) {
            self.skipping = !is_done;
            return None;
        }
        let mut request = Request::parse(&line);
        self.skipping = matches!(request, Request::Unknown(_)) && !is_row;

        if let Request::Yixin(command) = &mut request
            && let Some(path) = command.path_mut()
            && path.is_empty()
        {
            let next = self.lines.next()?;
            if Request::parse(&next) == Request::Piskvork(Command::End) {
                return Some(Request::Piskvork(Command::End));
            }
            *path = next.text;
        }

        let (name, rest) = split_word(&line.text);
        let has_rows = request.rows_mut().is_some();
        let mut fault = None;
        match &mut request {
            Request::Piskvork(Command::Rows(..))
            | Request::Yixin(
                yixin::Command::Board(_) | yixin::Command::Block(_) | yixin::Command::Unblock(_),
            ) if !rest.is_empty() => {
                fault = Some(format!("its rows belong on their own lines, not \"{}\"", excerpt(rest, 40)));
            }
            Request::Yixin(yixin::Command::Database(Database::Edit(Edit::Comment(text), _))) => {
                match self.unquote(rest) {
                    Ok(comment) => *text = comment,
                    Err(cause) => fault = Some(cause),
                }
            }
            Request::Piskvork(Command::Opening(..)) => {}
            // Its rows are still to come.
            Request::Malformed(cause) if name == "OPENINGBOARD" => {
                fault = Some(cause.clone());
                request = Request::Piskvork(Command::Opening(OpeningRule::Free, Vec::new()));
            }
            _ if has_rows => {}
            _ => return Some(request),
        }
        self.unfinished = Some(Unfinished { name, request, rows: 0, fault });
        None
    }

    /// Yixin-Board's quoted text may span lines, and its first row follows the closing quote at once.
    fn unquote(&mut self, start: &str) -> Result<String, String> {
        let mut rest = start.strip_prefix('"').ok_or("its text must be in quotes")?.to_owned();
        let mut text = String::new();
        while text.len() < MAX_LINE {
            let mut letters = rest.chars();
            while let Some(letter) = letters.next() {
                match letter {
                    '\\' => text.extend(letters.next()),
                    '"' => {
                        let row = letters.as_str().trim();
                        if !row.is_empty() {
                            self.held = Some(Line { text: row.to_owned(), cut: false, blanks: 0 });
                        }
                        return Ok(text);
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

    /// Takes a line that comes among the rows of `command`.
    fn resume(&mut self, mut command: Unfinished, line: Line) -> Option<Request> {
        if line.text.eq_ignore_ascii_case("DONE") {
            return Some(command.finish());
        }
        if line.text.starts_with(char::is_alphabetic) {
            match Request::parse(&line) {
                Request::Malformed(_) | Request::Unknown(_) => {}
                request if request.may_interject() => {
                    self.unfinished = Some(command);
                    return Some(request);
                }
                _ => {
                    self.held = Some(line);
                    return Some(Request::Malformed(format!("{} without DONE", command.name)));
                }
            }
        }
        if command.fault.is_none() {
            command.fault = command.add_row(&line).err();
        }
        self.unfinished = Some(command);
        None
    }
}

impl<L: Iterator<Item = Line>> Iterator for Requests<L> {
    type Item = Request;

    fn next(&mut self) -> Option<Request> {
        loop {
            let line = self.held.take().or_else(|| self.lines.next())?;
            let request = match self.unfinished.take() {
                Some(command) => self.resume(command, line),
                None => self.begin(line),
            };
            if request.is_some() {
                return request;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Action, Move, Spot};
    use crate::protocol::command::Block;
    use crate::protocol::lines::Lines;

    #[test]
    fn what_is_printed_parses_back() {
        let actions = vec![
            Action::Move(Move::Place(Spot { x: 7, y: 7 })),
            Action::Swap,
            Action::Declare(3),
            Action::Offer(Spot { x: 1, y: 2 }),
            Action::Choose(Spot { x: 1, y: 2 }),
        ];
        let commands = [
            Command::Start { width: 15, height: 15 },
            Command::Start { width: 9, height: 20 },
            Command::Restart,
            Command::Begin,
            Command::Turn(Move::Place(Spot { x: 3, y: 4 })),
            Command::Play(Move::Pass),
            Command::Takeback(Move::Step(Spot { x: 1, y: 2 }, Spot { x: 3, y: 4 })),
            Command::Rows(Block::Board, vec![vec![1, 2, 1], vec![0, 0, 2, 7]]),
            Command::Rows(Block::Swap2Board, vec![vec![1, 2]]),
            Command::Opening(OpeningRule::Soosyrv8, actions),
            Command::Info { key: "folder".into(), value: "C:\\my games".into() },
            Command::About,
            Command::End,
        ];
        let text: String = commands.iter().map(|command| format!("{command}\n")).collect();
        let requests: Vec<Request> = Requests::new(Lines(text.as_bytes())).collect();
        assert_eq!(requests, commands.map(Request::Piskvork));
    }
}
