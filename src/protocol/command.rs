//! What a manager sends. The brain parses these values and the arena prints them.

use std::fmt;

use super::lines::{Line, MAX_LINE};
use super::opening;
use super::yixin::Request;
use crate::game::{Action, Move, OpeningRule};
use crate::text::excerpt;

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
    /// Asks for the next turn of an opening, after these actions.
    Opening(OpeningRule, Vec<Action>),
    Yixin(Request),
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
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Refusal {
    #[error("command: {0}")]
    Unknown(String),
    #[error("{0}")]
    Malformed(String),
}

impl Command {
    pub(super) fn rows(&self) -> usize {
        match self {
            Self::Rows(_, rows) | Self::Yixin(Request { rows, .. }) => rows.len(),
            Self::Opening(_, actions) => actions.len(),
            _ => 0,
        }
    }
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
            Self::Opening(rule, actions) => {
                writeln!(formatter, "OPENINGBOARD {rule}")?;
                actions.iter().try_for_each(|&action| writeln!(formatter, "{}", opening::write(action)))?;
                formatter.write_str("DONE")
            }
            Self::Yixin(request) => formatter.write_str(request.name()),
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
pub(super) fn parse(line: &Line) -> Result<Command, Refusal> {
    let (word, rest) = split_word(&line.text);
    let wants =
        |what: &str| Refusal::Malformed(format!("{word} wants {what}, not \"{}\"", excerpt(rest, 40)));
    let turn = || parse_move(rest).ok_or_else(|| wants("a move in whole numbers from 0"));
    let command = match (word.as_str(), numbers(rest).as_deref()) {
        ("INFO", _) => {
            let (key, value) = split_word(rest);
            return Ok(Command::Info {
                key: excerpt(&key.to_ascii_lowercase(), 64),
                value: excerpt(value, if key == "BOOK" { MAX_LINE } else { 64 }),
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
        ("OPENINGBOARD", _) => match rest.parse() {
            Ok(OpeningRule::Free) | Err(_) => {
                Err(Refusal::Malformed("it wants rif, yamaguchi, soosyrv8, taraguchi10 or swap2".into()))
            }
            Ok(rule) => Ok(Command::Opening(rule, Vec::new())),
        },
        ("DONE", _) => Err(Refusal::Malformed("DONE without BOARD".into())),
        _ => {
            let blocks = BLOCKS.into_iter().map(|(name, block)| (name, Command::Rows(block, Vec::new())));
            match WORDS.into_iter().chain(blocks).find(|known| known.0 == word) {
                None => Ok(Command::Yixin(
                    Request::named(&word, rest).ok_or_else(|| Refusal::Unknown(excerpt(&line.text, 40)))?,
                )),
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

pub(super) fn too_long() -> String {
    format!("a line may have at most {MAX_LINE} bytes")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::protocol::blocks::Commands;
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
            Command::Opening(
                OpeningRule::Soosyrv8,
                vec![
                    Action::Move(Move::Place((7, 7))),
                    Action::Swap,
                    Action::Declare(3),
                    Action::Offer((1, 2)),
                    Action::Choose((1, 2)),
                ],
            ),
        ];
        commands.extend(WORDS.map(|word| word.1));
        commands.extend(BLOCKS.map(|block| Command::Rows(block.1, vec![vec![1, 2, 1], vec![0, 0, 2, 7]])));
        let text: String = commands.iter().map(|command| format!("{command}\n")).collect();
        assert_eq!(Commands::new(Lines(text.as_bytes())).collect::<Result<Vec<_>, _>>(), Ok(commands));
    }
}
