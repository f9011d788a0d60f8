//! What a manager sends. The brain parses these values and the arena prints them.

use std::fmt;

use super::lines::{Line, MAX_LINE};
use crate::game::Move;
use crate::renju::Size;
use crate::text::excerpt;

/// No board has room for more stones.
const MAX_ROWS: usize = Size::MAX * Size::MAX;

/// A command that is followed by rows of numbers, up to `DONE`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Block {
    Board,
    /// Sets the position without asking for a move.
    YxBoard,
    Swap2Board,
    Exclude,
    Include,
}

const BLOCKS: [(&str, Block); 5] = [
    ("BOARD", Block::Board),
    ("YXBOARD", Block::YxBoard),
    ("SWAP2BOARD", Block::Swap2Board),
    ("YXBLOCK", Block::Exclude),
    ("YXBLOCKUNDO", Block::Include),
];

pub(crate) type Row = Vec<u32>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Command {
    Start {
        width: u32,
        height: u32,
    },
    Restart,
    Begin,
    Turn(Move),
    Play(Move),
    Takeback(Move),
    Rows(Block, Vec<Row>),
    /// The key is in lower case.
    Info {
        key: String,
        value: String,
    },
    About,
    End,
    Stop,
    ShowForbid,
    ShowInfo,
    BestLines(u32),
    BlockReset,
    HashClear,
}

/// The commands that are a single word. The first spelling of each is the one printed.
const WORDS: [(&str, Command); 10] = [
    ("RESTART", Command::Restart),
    ("BEGIN", Command::Begin),
    ("ABOUT", Command::About),
    ("END", Command::End),
    ("YXSTOP", Command::Stop),
    ("STOP", Command::Stop),
    ("YXSHOWFORBID", Command::ShowForbid),
    ("YXSHOWINFO", Command::ShowInfo),
    ("YXBLOCKRESET", Command::BlockReset),
    ("YXHASHCLEAR", Command::HashClear),
];

/// Why a line is no command.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Refusal {
    Unknown(String),
    Malformed(String),
}

impl fmt::Display for Command {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Start { width, height } if width == height => write!(formatter, "START {width}"),
            Self::Start { width, height } => write!(formatter, "RECTSTART {width},{height}"),
            Self::Turn(turn) => write!(formatter, "TURN {turn}"),
            Self::Play(turn) => write!(formatter, "PLAY {turn}"),
            Self::Takeback(turn) => write!(formatter, "TAKEBACK {turn}"),
            Self::Rows(block, rows) => {
                writeln!(formatter, "{}", BLOCKS[*block as usize].0)?;
                for row in rows {
                    writeln!(formatter, "{}", row.iter().map(u32::to_string).collect::<Vec<_>>().join(","))?;
                }
                formatter.write_str("DONE")
            }
            Self::Info { key, value } => write!(formatter, "INFO {key} {value}"),
            Self::BestLines(lines) => write!(formatter, "YXNBEST {lines}"),
            word => formatter.write_str(WORDS.iter().find(|known| known.1 == *word).ok_or(fmt::Error)?.0),
        }
    }
}

/// Whole numbers from 0 up, separated by commas or spaces.
pub(crate) fn numbers(text: &str) -> Option<Row> {
    let mut row = Row::new();
    for field in text.split(',') {
        let before = row.len();
        for word in field.split_whitespace() {
            row.push(word.parse().ok()?);
        }
        if row.len() == before {
            return None;
        }
    }
    Some(row)
}

pub(crate) fn parse_move(text: &str) -> Option<Move> {
    match numbers(text).as_deref() {
        Some(&[x, y]) => Some(Move::Place((x, y))),
        Some(&[x, y, to_x, to_y]) => Some(Move::Step((x, y), (to_x, to_y))),
        _ => text.eq_ignore_ascii_case("pass").then_some(Move::Pass),
    }
}

/// The first word in upper case, and the rest.
pub(super) fn split_word(text: &str) -> (String, &str) {
    let (word, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    (word.to_ascii_uppercase(), rest.trim())
}

/// Reads one line. A block's command comes with no rows yet.
fn parse(line: &Line) -> Result<Command, Refusal> {
    let (word, rest) = split_word(&line.text);
    let wants =
        |what: &str| Refusal::Malformed(format!("{word} wants {what}, not \"{}\"", excerpt(rest, 40)));
    let turn = || parse_move(rest).ok_or_else(|| wants("a move in whole numbers from 0"));
    let command = match (word.as_str(), numbers(rest).as_deref()) {
        ("INFO", _) => {
            let (key, value) = split_word(rest);
            return Ok(Command::Info {
                key: excerpt(&key.to_ascii_lowercase(), 64),
                value: excerpt(value, 64),
            });
        }
        ("START", Some(&[side])) => Ok(Command::Start { width: side, height: side }),
        ("START" | "RECTSTART", Some(&[width, height])) => Ok(Command::Start { width, height }),
        ("START", _) => Err(wants("the size of the board")),
        ("RECTSTART", _) => Err(wants("width,height")),
        ("TURN", _) => turn().map(Command::Turn),
        ("PLAY", _) => turn().map(Command::Play),
        ("TAKEBACK", _) => turn().map(Command::Takeback),
        ("YXNBEST", Some(&[lines @ 1..=u32::MAX])) => Ok(Command::BestLines(lines)),
        ("YXNBEST", _) => Err(wants("a number of lines from 1")),
        ("DONE", _) => Err(Refusal::Malformed("DONE without BOARD".into())),
        _ => {
            let blocks = BLOCKS.into_iter().map(|(name, block)| (name, Command::Rows(block, Vec::new())));
            match WORDS.into_iter().chain(blocks).find(|known| known.0 == word) {
                None => return Err(Refusal::Unknown(excerpt(&line.text, 40))),
                Some((_, command))
                    if rest.is_empty() || matches!(command, Command::End | Command::Rows(..)) =>
                {
                    Ok(command)
                }
                Some(_) => Err(wants("nothing after it")),
            }
        }
    };
    if line.cut { Err(Refusal::Malformed(too_long())) } else { command }
}

fn too_long() -> String {
    format!("a line may have at most {MAX_LINE} bytes")
}

/// The commands in a stream of lines, each block as one.
pub(crate) struct Commands<L> {
    lines: L,
    /// The block being read, and its rows or the first fault in them.
    open: Option<(Block, Result<Vec<Row>, String>)>,
    /// A line that cut a block short, and is still to be read.
    held: Option<Line>,
}

impl<L> Commands<L> {
    pub fn new(lines: L) -> Self {
        Self { lines, open: None, held: None }
    }
}

impl<L: Iterator<Item = Line>> Iterator for Commands<L> {
    type Item = Result<Command, Refusal>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let line = self.held.take().or_else(|| self.lines.next())?;
            let Some((block, rows)) = &mut self.open else {
                match parse(&line) {
                    Ok(Command::Rows(block, rows)) => {
                        let stray = split_word(&line.text).1;
                        let fault =
                            || format!("its rows belong on their own lines, not \"{}\"", excerpt(stray, 40));
                        self.open = Some((block, stray.is_empty().then_some(rows).ok_or_else(fault)));
                        continue;
                    }
                    other => return Some(other),
                }
            };
            let name = BLOCKS[*block as usize].0;
            if line.text.eq_ignore_ascii_case("DONE") {
                let (block, rows) = self.open.take()?;
                return Some(
                    rows.map(|rows| Command::Rows(block, rows))
                        .map_err(|fault| Refusal::Malformed(format!("{name}: {fault}"))),
                );
            }
            match line.text.starts_with(char::is_alphabetic).then(|| parse(&line)) {
                Some(Ok(command @ (Command::Info { .. } | Command::End | Command::Stop))) => {
                    return Some(Ok(command));
                }
                Some(Ok(_)) => {
                    (self.open, self.held) = (None, Some(line));
                    return Some(Err(Refusal::Malformed(format!("{name} without DONE"))));
                }
                _ => add_row(rows, &line),
            }
        }
    }
}

fn add_row(block: &mut Result<Vec<Row>, String>, line: &Line) {
    let Ok(rows) = block else { return };
    match numbers(&line.text).filter(|row| row.len() <= 4) {
        _ if line.cut => *block = Err(too_long()),
        _ if rows.len() == MAX_ROWS => *block = Err(format!("more than {MAX_ROWS} stones")),
        Some(row) => rows.push(row),
        None => {
            *block = Err(format!("\"{}\" is not a row of up to four whole numbers", excerpt(&line.text, 40)))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::protocol::lines::Lines;

    #[test]
    fn what_is_printed_parses_back() {
        let mut commands = vec![
            Command::Start { width: 15, height: 15 },
            Command::Start { width: 9, height: 20 },
            Command::Turn(Move::Place((3, 4))),
            Command::Play(Move::Pass),
            Command::Takeback(Move::Step((1, 2), (3, 4))),
            Command::Info { key: "folder".into(), value: "C:\\my games".into() },
            Command::BestLines(3),
        ];
        commands.extend(WORDS.map(|word| word.1));
        commands.extend(BLOCKS.map(|block| Command::Rows(block.1, vec![vec![1, 2, 1], vec![0, 0, 2, 7]])));
        let text: String = commands.iter().map(|command| format!("{command}\n")).collect();
        assert_eq!(Commands::new(Lines(text.as_bytes())).collect::<Result<Vec<_>, _>>(), Ok(commands));
    }
}
