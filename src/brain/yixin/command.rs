//! Yixin-Board's own commands, beyond those that other managers send too.

use crate::protocol::command::Row;
use crate::protocol::words::{number, numbers, wants};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Command {
    Stop,
    ShowInfo,
    ShowForbid,
    HashClear,
    /// Sets the position without asking for a move.
    Board(Vec<Row>),
    BestLines(u32),
    Defend,
    Balance {
        moves: usize,
        bias: i64,
    },
    Block(Vec<Row>),
    Unblock(Vec<Row>),
    ResetBlocks,
    BlockPath(Vec<Row>),
    UnblockPath(Vec<Row>),
    ResetPaths,
    Swap2Step(u8),
    SoosyrvStep {
        step: u8,
        declared: Option<usize>,
        rows: Vec<Row>,
    },
    Database(Database),
    /// A command for another engine's insides. It gets a message, and no error.
    Foreign {
        name: String,
        path: Option<String>,
    },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Database {
    /// Asks about the position after the rows' moves.
    Query(Query, Vec<Row>),
    /// Changes the entry of the position after the rows' moves.
    Edit(Edit, Vec<Row>),
    Open(String),
    Import(String),
    Split(String),
    Save,
    Check,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Query {
    Moves,
    MovesAndComment,
    Value,
    Comment,
}

/// The texts are as the board writes them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Edit {
    Value(String),
    Comment(String),
    Label(String),
    MarkBest(bool),
    DeleteOne,
    DeleteMoves(String),
}

impl Command {
    /// Reads a command's first line; what other lines bring is still empty. Nothing if `word` is unknown.
    pub fn parse(word: &str, rest: &str) -> Result<Option<Self>, String> {
        let rows = Vec::new();
        let text = rest.to_owned();
        let query = |query: Query| Self::Database(Database::Query(query, Vec::new()));
        let edit = |edit: Edit| Self::Database(Database::Edit(edit, Vec::new()));
        let step = |prefix: &str, last: u8| (1..=last).find(|step| word == format!("{prefix}{step}"));
        let balance = |moves: usize| {
            let bias = if rest.is_empty() { Ok(0) } else { number(rest) };
            bias.map(|bias| Self::Balance { moves, bias })
                .map_err(|error| format!("the bias is a score: {error}"))
        };
        let command = match word {
            "YXSTOP" | "STOP" | "YXSHOWINFO" | "YXSHOWFORBID" | "YXHASHCLEAR" | "YXBLOCKRESET"
                if !rest.is_empty() =>
            {
                return Err(wants(word, "nothing after it", rest));
            }
            "YXSTOP" | "STOP" => Self::Stop,
            "YXSHOWINFO" => Self::ShowInfo,
            "YXSHOWFORBID" => Self::ShowForbid,
            "YXHASHCLEAR" => Self::HashClear,
            "YXBOARD" => Self::Board(rows),
            "YXNBEST" => match numbers(rest).as_deref() {
                Some(&[lines @ 1..=u32::MAX]) => Self::BestLines(lines),
                _ => return Err(wants(word, "a number of lines from 1", rest)),
            },
            "YXSEARCHDEFEND" => Self::Defend,
            "YXBALANCEONE" => balance(1)?,
            "YXBALANCETWO" => balance(2)?,
            "YXBLOCK" => Self::Block(rows),
            "YXBLOCKUNDO" => Self::Unblock(rows),
            "YXBLOCKRESET" => Self::ResetBlocks,
            "YXBLOCKPATH" => Self::BlockPath(rows),
            "YXBLOCKPATHUNDO" => Self::UnblockPath(rows),
            "YXBLOCKPATHRESET" => Self::ResetPaths,
            "YXQUERYDATABASEALL" => query(Query::Moves),
            "YXQUERYDATABASEALLT" => query(Query::MovesAndComment),
            "YXQUERYDATABASEONE" => query(Query::Value),
            "YXQUERYDATABASETEXT" => query(Query::Comment),
            "YXEDITTVDDATABASE" => edit(Edit::Value(text)),
            "YXEDITTEXTDATABASE" => edit(Edit::Comment(String::new())),
            "YXEDITLABELDATABASE" => edit(Edit::Label(text)),
            "YXSETBESTMOVEDATABASE" => edit(Edit::MarkBest(true)),
            "YXCLEARBESTMOVEDATABASE" => edit(Edit::MarkBest(false)),
            "YXDELETEDATABASEONE" => edit(Edit::DeleteOne),
            "YXDELETEDATABASEALL" => edit(Edit::DeleteMoves(text)),
            "YXSETDATABASE" => Self::Database(Database::Open(text)),
            "YXDBMERGE" | "YXLIBTODB" => Self::Database(Database::Import(text)),
            "YXDBSPLIT" => Self::Database(Database::Split(text)),
            "YXSAVEDATABASE" => Self::Database(Database::Save),
            "YXDBCHECK" | "YXDBFIX" => Self::Database(Database::Check),
            "YXDBTOPOS" | "YXDBTOTXT" | "YXDBTOTXTALL" | "YXTXTTODB" | "YXHASHDUMP" | "YXHASHLOAD" => {
                Self::Foreign { name: word.to_lowercase(), path: Some(text) }
            }
            "YXSHOWHASHUSAGE" | "YXPRINTFEATURE" | "YXFORBID" | "YXDRAW" | "YXRESIGN" | "BENCH"
            | "TRACEBOARD" | "TRACESEARCH" | "RELOADCONFIG" => {
                Self::Foreign { name: word.to_lowercase(), path: None }
            }
            _ => match (step("YXSWAP2STEP", 3), step("YXSOOSORVSTEP", 6)) {
                (Some(step), _) => Self::Swap2Step(step),
                (_, Some(step)) => Self::SoosyrvStep { step, declared: rest.parse().ok(), rows },
                (None, None) => return Ok(None),
            },
        };
        Ok(Some(command))
    }

    /// The place for its rows, if rows and `DONE` follow it.
    pub fn rows_mut(&mut self) -> Option<&mut Vec<Row>> {
        match self {
            Self::Board(rows)
            | Self::Block(rows)
            | Self::Unblock(rows)
            | Self::BlockPath(rows)
            | Self::UnblockPath(rows)
            | Self::SoosyrvStep { step: 2.., rows, .. }
            | Self::Database(Database::Query(_, rows) | Database::Edit(_, rows)) => Some(rows),
            _ => None,
        }
    }

    /// The place for its path, which may stand on the next line.
    pub fn path_mut(&mut self) -> Option<&mut String> {
        match self {
            Self::Database(Database::Open(path) | Database::Import(path) | Database::Split(path)) => {
                Some(path)
            }
            Self::Foreign { path, .. } => path.as_mut(),
            _ => None,
        }
    }

    /// Whether pondering may go on after it.
    pub fn leaves_the_game_alone(&self) -> bool {
        matches!(
            self,
            Self::ShowInfo
                | Self::ShowForbid
                | Self::ResetBlocks
                | Self::ResetPaths
                | Self::Database(_)
                | Self::Foreign { .. }
        )
    }
}
