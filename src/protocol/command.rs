//! What a manager sends. The brain parses these values and the arena prints them.

use std::fmt;

use anyhow::bail;

use super::lines::MAX_LINE;
use super::opening;
use super::words::{numbers, parse_move, split_word, wants};
use crate::game::{Action, Move, OpeningRule, Spot};
use crate::text::excerpt;

/// A command that is followed by rows of numbers, up to `DONE`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Block {
    Board,
    Swap2Board,
}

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
    /// Any key, in lower case, since each engine has its own. [`super::info::Info`] gives ours a meaning.
    Info {
        key: String,
        value: String,
    },
    About,
    End,
}

impl Command {
    /// Reads a command's first line, so its rows are still empty. Nothing if `word` is not Piskvork's.
    pub fn parse(word: &str, rest: &str) -> Result<Option<Self>, String> {
        let refuse = |what: &str| wants(word, what, rest);
        let mv = || parse_move(rest).ok_or_else(|| refuse("a move in whole numbers from 0"));
        let command = match word {
            "START" | "RECTSTART" => match numbers(rest).as_deref() {
                Some(&[width, height]) => Self::Start { width, height },
                Some(&[side]) if word == "START" => Self::Start { width: side, height: side },
                _ if word == "START" => return Err(refuse("the size of the board")),
                _ => return Err(refuse("width,height")),
            },
            "RESTART" | "BEGIN" | "ABOUT" if !rest.is_empty() => return Err(refuse("nothing after it")),
            "RESTART" => Self::Restart,
            "BEGIN" => Self::Begin,
            "ABOUT" => Self::About,
            "END" => Self::End,
            "TURN" => Self::Turn(mv()?),
            "PLAY" => Self::Play(mv()?),
            "TAKEBACK" => Self::Takeback(mv()?),
            "BOARD" => Self::Rows(Block::Board, Vec::new()),
            "SWAP2BOARD" => Self::Rows(Block::Swap2Board, Vec::new()),
            "OPENINGBOARD" => match rest.parse() {
                Ok(OpeningRule::Free) | Err(_) => {
                    return Err("it wants rif, yamaguchi, soosyrv8, taraguchi10 or swap2".into());
                }
                Ok(rule) => Self::Opening(rule, Vec::new()),
            },
            "INFO" => {
                let (key, value) = split_word(rest);
                let longest = if key == "BOOK" { MAX_LINE } else { 64 };
                Self::Info { key: excerpt(&key.to_ascii_lowercase(), 64), value: excerpt(value, longest) }
            }
            "DONE" => return Err("DONE without BOARD".into()),
            _ => return Ok(None),
        };
        Ok(Some(command))
    }
}

impl fmt::Display for Command {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Start { width, height } if width == height => write!(formatter, "START {width}"),
            Self::Start { width, height } => write!(formatter, "RECTSTART {width},{height}"),
            Self::Restart => formatter.write_str("RESTART"),
            Self::Begin => formatter.write_str("BEGIN"),
            Self::Turn(mv) => write!(formatter, "TURN {mv}"),
            Self::Play(mv) => write!(formatter, "PLAY {mv}"),
            Self::Takeback(mv) => write!(formatter, "TAKEBACK {mv}"),
            Self::Rows(block, rows) => {
                match block {
                    Block::Board => writeln!(formatter, "BOARD")?,
                    Block::Swap2Board => writeln!(formatter, "SWAP2BOARD")?,
                }
                for row in rows {
                    writeln!(formatter, "{}", row.iter().map(u32::to_string).collect::<Vec<_>>().join(","))?;
                }
                formatter.write_str("DONE")
            }
            Self::Opening(rule, actions) => {
                writeln!(formatter, "OPENINGBOARD {rule}")?;
                for &action in actions {
                    writeln!(formatter, "{}", opening::write(action))?;
                }
                formatter.write_str("DONE")
            }
            Self::Info { key, value } => write!(formatter, "INFO {key} {value}"),
            Self::About => formatter.write_str("ABOUT"),
            Self::End => formatter.write_str("END"),
        }
    }
}

/// The stones of rows of `x,y`. Some managers add a third field, which says nothing new.
pub(crate) fn stones(rows: &[Row]) -> anyhow::Result<Vec<Move>> {
    let mut stones = Vec::new();
    for row in rows {
        let ([x, y] | [x, y, _]) = row[..] else { bail!("each row must be x,y") };
        stones.push(Move::Place(Spot { x, y }));
    }
    Ok(stones)
}
