//! Writes a record in any format, and says what that has no room for.

use std::collections::BTreeSet;

use super::rule_title::{OPENING_RULE, RULE};
use super::{Encoding, Error, Event, Format, GameRecord, Loss, Note, list, psq, renlib, sgf, svg};
use crate::game::{MoveLimit, OpeningRule};

/// How to write.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct WriteOptions {
    /// More games share the file, so a move list needs a line that starts each.
    pub among_others: bool,
    /// For the texts of a .lib, which declares none. Everything else is UTF-8.
    pub encoding: Option<Encoding>,
}

/// A record in some format.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Written {
    /// The file's content.
    pub bytes: Vec<u8>,
    /// What is not in it.
    pub losses: BTreeSet<Loss>,
}

/// Writes `record` in `format`.
///
/// # Errors
/// If the format cannot hold the game's position, as a .psq cannot hold set-up stones.
pub fn write(record: &GameRecord, format: Format) -> Result<Written, Error> {
    write_with(record, format, &WriteOptions::default())
}

/// As [`write()`], with `options`.
///
/// # Errors
/// If the format cannot hold the game's position.
pub fn write_with(record: &GameRecord, format: Format, options: &WriteOptions) -> Result<Written, Error> {
    if record.setup.is_dosa() && matches!(format, Format::Psq | Format::Library) {
        return Err(Error::wrong_game(format!("{} cannot hold a DOSA game; use SGF", format.title())));
    }
    let mut losses = format.losses(record, options);
    let bytes = match format {
        Format::Sgf => sgf::write(record).into_bytes(),
        Format::Psq => psq::write(record)?.into_bytes(),
        Format::Library => {
            let encoding = options.encoding.unwrap_or(Encoding::UTF_8);
            renlib::write(record, encoding, renlib::Texts::default(), &mut losses)?
        }
        Format::List => list::write(record, options.among_others)?.into_bytes(),
        Format::Diagram => svg::write(record)?.into_bytes(),
    };
    Ok(Written { bytes, losses })
}

impl Format {
    /// What `record` would lose in this format.
    pub(super) fn losses(self, record: &GameRecord, options: &WriteOptions) -> BTreeSet<Loss> {
        if self == Self::Sgf {
            return record.illegal_move.map(|_| Loss::IllegalMove).into_iter().collect();
        }
        let mut parts = parts(record);
        parts.retain(|part| match (self, part) {
            (Self::Psq, Loss::Players | Loss::Times | Loss::IllegalMove) => false,
            (Self::Psq, Loss::Imposed) => !psq::keeps_imposed(record),
            (Self::Psq, Loss::Rule | Loss::Result) => psq::league_line(record).is_none(),
            (Self::Psq, Loss::Event) => {
                psq::league_line(record).is_none()
                    || record.event != Event { name: record.event.name.clone(), ..Event::default() }
            }
            (Self::Library, Loss::Variations | Loss::Comments | Loss::Labels) => false,
            (Self::Library, Loss::Properties) => renlib::drops_properties(record),
            (Self::List, Loss::Rule) => record.rule_assumed || !list::is_headed(record, options.among_others),
            (Self::List, Loss::Players) => !list::is_headed(record, options.among_others),
            (Self::List, Loss::MoveLimit) => false,
            // A picture of a position is not expected to hold more.
            (Self::Diagram, part) => matches!(part, Loss::Variations | Loss::IllegalMove),
            _ => true,
        });
        parts
    }
}

/// What `record` has beside the moves of its main line.
fn parts(record: &GameRecord) -> BTreeSet<Loss> {
    let setup = &record.setup;
    let whole = [
        (Loss::Variations, record.branches().nth(1).is_some()),
        (Loss::Rule, !record.rule_assumed && !setup.is_dosa()),
        (Loss::MoveLimit, setup.limit != MoveLimit::Unstated && setup.planned_limit() != setup.usual_limit()),
        (Loss::OpeningRule, setup.opening_rule.is_some_and(|rule| rule != OpeningRule::Free)),
        (Loss::Imposed, record.imposed > 0),
        (Loss::Players, record.players.0.iter().any(|name| !name.is_empty())),
        (Loss::Result, record.result.is_some()),
        (Loss::Event, record.event != Event::default()),
        (Loss::Times, !record.times.is_empty()),
        (Loss::IllegalMove, record.illegal_move.is_some()),
    ];
    let mut parts: BTreeSet<Loss> = whole.into_iter().filter(|part| part.1).map(|part| part.0).collect();
    for node in record.nodes() {
        if record.action(node).is_some_and(|action| action.as_move().is_none()) {
            parts.insert(Loss::OpeningDecisions);
        }
        parts.extend(record.notes(node).iter().filter_map(|note| match note {
            Note::Comment(_) => Some(Loss::Comments),
            Note::Label(..) => Some(Loss::Labels),
            Note::Property(name, _) if name == RULE => Some(Loss::Rule),
            Note::Property(name, _) if name == OPENING_RULE => Some(Loss::OpeningRule),
            Note::Property(..) => Some(Loss::Properties),
            Note::Stone(..) | Note::ToMove(_) => None,
        }));
    }
    parts
}
