//! What a reader is told beside the bytes.

use super::{Encoding, Error, GameRecord};
use crate::game::{Action, OpeningRule};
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
    /// Fails if the opening rule that is given does not suit the game.
    pub(crate) fn apply(&self, mut record: GameRecord) -> Result<GameRecord, Error> {
        if let Some(rule) = self.rule {
            record.set_rule(rule);
        }
        if let Some(opening_rule) = self.opening_rule {
            opening_rule.ensure_fits(&record.setup).map_err(Error::whole)?;
            record.setup.opening_rule = Some(opening_rule);
        }
        record.cautions.extend(opening_caution(&record));
        Ok(record)
    }
}

/// Why the record's opening rule does not suit its board or a number that it declares.
fn opening_caution(record: &GameRecord) -> Option<String> {
    // Whoever names no opening rule in place of a file's own wants its decisions ignored.
    let rule = record.setup.opening_rule.filter(|&rule| rule != OpeningRule::Free)?;
    if let Err(error) = rule.ensure_fits(&record.setup) {
        return Some(error.to_string());
    }
    record.nodes().find_map(|node| match record.action(node) {
        Some(Action::Declare(number)) => {
            rule.ensure_declarable(number.into()).err().map(|error| error.to_string())
        }
        _ => None,
    })
}
