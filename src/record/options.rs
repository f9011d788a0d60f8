//! What a reader is told beside the bytes.

use super::{Encoding, GameRecord};
use crate::game::OpeningRule;
use crate::renju::{Rule, Size};

/// What the user knows about a file.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ReadOptions {
    /// The board, for formats that name none.
    pub size: Option<Size>,
    /// It outranks the file's own.
    pub rule: Option<Rule>,
    /// It outranks the file's own.
    pub opening_rule: Option<OpeningRule>,
    /// It outranks what the file declares.
    pub encoding: Option<Encoding>,
}

impl ReadOptions {
    pub(crate) fn apply(&self, mut record: GameRecord) -> GameRecord {
        if let Some(rule) = self.rule {
            record.set_rule(rule);
        }
        record.setup.opening_rule = self.opening_rule.or(record.setup.opening_rule);
        record
    }
}
