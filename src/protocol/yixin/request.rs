//! Yixin-Board's own commands, beyond those that other managers send too.

use crate::protocol::command::Row;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Word {
    Defend,
    Balance(usize),
    BlockPath,
    UnblockPath,
    ResetPaths,
    Swap2Step(u8),
    SoosyrvStep(u8),
    Database(Database),
    /// A command for another engine's insides. It gets a message, and no error.
    Foreign,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Database {
    Moves,
    MovesAndComment,
    Value,
    Comment,
    EditValue,
    EditComment,
    EditLabel,
    MarkBest(bool),
    DeleteOne,
    DeleteMoves,
    Open,
    Save,
    Import,
    Split,
    Check,
}

/// What comes after a command's own line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Follows {
    Nothing,
    Rows,
    /// The rest of a quoted text, and then rows.
    Quotation,
    Path,
}

const WORDS: [(&str, Word, Follows); 48] = {
    use self::Database as Db;
    use Follows::{Nothing, Path, Quotation, Rows};
    use Word::{Balance, Database, Foreign, SoosyrvStep, Swap2Step};
    [
        ("YXSEARCHDEFEND", Word::Defend, Nothing),
        ("YXBALANCEONE", Balance(1), Nothing),
        ("YXBALANCETWO", Balance(2), Nothing),
        ("YXBLOCKPATH", Word::BlockPath, Rows),
        ("YXBLOCKPATHUNDO", Word::UnblockPath, Rows),
        ("YXBLOCKPATHRESET", Word::ResetPaths, Nothing),
        ("YXSWAP2STEP1", Swap2Step(1), Nothing),
        ("YXSWAP2STEP2", Swap2Step(2), Nothing),
        ("YXSWAP2STEP3", Swap2Step(3), Nothing),
        ("YXSOOSORVSTEP1", SoosyrvStep(1), Nothing),
        ("YXSOOSORVSTEP2", SoosyrvStep(2), Rows),
        ("YXSOOSORVSTEP3", SoosyrvStep(3), Rows),
        ("YXSOOSORVSTEP4", SoosyrvStep(4), Rows),
        ("YXSOOSORVSTEP5", SoosyrvStep(5), Rows),
        ("YXSOOSORVSTEP6", SoosyrvStep(6), Rows),
        ("YXQUERYDATABASEALL", Database(Db::Moves), Rows),
        ("YXQUERYDATABASEALLT", Database(Db::MovesAndComment), Rows),
        ("YXQUERYDATABASEONE", Database(Db::Value), Rows),
        ("YXQUERYDATABASETEXT", Database(Db::Comment), Rows),
        ("YXEDITTVDDATABASE", Database(Db::EditValue), Rows),
        ("YXEDITTEXTDATABASE", Database(Db::EditComment), Quotation),
        ("YXEDITLABELDATABASE", Database(Db::EditLabel), Rows),
        ("YXSETBESTMOVEDATABASE", Database(Db::MarkBest(true)), Rows),
        ("YXCLEARBESTMOVEDATABASE", Database(Db::MarkBest(false)), Rows),
        ("YXDELETEDATABASEONE", Database(Db::DeleteOne), Rows),
        ("YXDELETEDATABASEALL", Database(Db::DeleteMoves), Rows),
        ("YXSETDATABASE", Database(Db::Open), Path),
        ("YXSAVEDATABASE", Database(Db::Save), Nothing),
        ("YXDBMERGE", Database(Db::Import), Path),
        ("YXLIBTODB", Database(Db::Import), Path),
        ("YXDBSPLIT", Database(Db::Split), Path),
        ("YXDBCHECK", Database(Db::Check), Nothing),
        ("YXDBFIX", Database(Db::Check), Nothing),
        ("YXDBTOPOS", Foreign, Path),
        ("YXDBTOTXT", Foreign, Path),
        ("YXDBTOTXTALL", Foreign, Path),
        ("YXTXTTODB", Foreign, Path),
        ("YXHASHDUMP", Foreign, Path),
        ("YXHASHLOAD", Foreign, Path),
        ("YXSHOWHASHUSAGE", Foreign, Nothing),
        ("YXPRINTFEATURE", Foreign, Nothing),
        ("YXFORBID", Foreign, Nothing),
        ("YXDRAW", Foreign, Nothing),
        ("YXRESIGN", Foreign, Nothing),
        ("BENCH", Foreign, Nothing),
        ("TRACEBOARD", Foreign, Nothing),
        ("TRACESEARCH", Foreign, Nothing),
        ("RELOADCONFIG", Foreign, Nothing),
    ]
};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Request {
    place: usize,
    /// The rest of its line, its quoted text, or its path.
    pub text: String,
    pub rows: Vec<Row>,
}

impl Request {
    /// `name` is in upper case.
    pub fn named(name: &str, rest: &str) -> Option<Self> {
        let place = WORDS.iter().position(|known| known.0 == name)?;
        Some(Self { place, text: rest.to_owned(), rows: Vec::new() })
    }

    pub fn name(&self) -> &'static str {
        WORDS[self.place].0
    }

    pub fn word(&self) -> Word {
        WORDS[self.place].1
    }

    pub fn follows(&self) -> Follows {
        WORDS[self.place].2
    }
}
