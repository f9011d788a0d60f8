//! Writes a record in any format, and says what that has no room for.

use std::collections::BTreeSet;
use std::fmt;

use super::{Encoding, Error, Event, GameRecord, NodeId, Note, list, psq, renlib, sgf, svg};
use crate::game::{Move, MoveLimit, OpeningRule, Side};

/// A format that can be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// The Smart Game Format, which holds all of a renju record.
    Sgf,
    /// Piskvork's .psq.
    Psq,
    /// RenLib's .lib.
    Library,
    /// A list of moves.
    List,
    /// An SVG diagram of the last position.
    Diagram,
}

/// A part of a record that a format has no room for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each prints as what it stands for")]
pub enum Loss {
    Variations,
    EmptyVariations,
    VariationsOutOfTurn,
    Rule,
    MoveLimit,
    OpeningRule,
    OpeningDecisions,
    Imposed,
    Players,
    Result,
    Event,
    Times,
    Comments,
    Labels,
    Properties,
    IllegalMove,
    Letters,
}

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
    if record.setup.is_dosa() && !matches!(format, Format::List | Format::Diagram) {
        return Err(Error::whole(format!("{format} cannot hold a DOSA game; use a move list")));
    }
    let mut losses = format.losses(record, options);
    let bytes = match format {
        Format::Sgf => sgf::write(record).into_bytes(),
        Format::Psq => psq::write(record)?.into_bytes(),
        Format::Library => renlib::write(record, options.encoding.unwrap_or(Encoding::UTF_8), &mut losses)?,
        Format::List => list::write(record, options.among_others)?.into_bytes(),
        Format::Diagram => svg::write(record)?.into_bytes(),
    };
    Ok(Written { bytes, losses })
}

impl Format {
    /// What `record` would lose in this format.
    pub(crate) fn losses(self, record: &GameRecord, options: &WriteOptions) -> BTreeSet<Loss> {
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
            (Self::List, Loss::Rule) => !list::is_headed(record, options.among_others),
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
        if record.action(node).is_some_and(|action| action.turn().is_none()) {
            parts.insert(Loss::OpeningDecisions);
        }
        parts.extend(record.notes(node).iter().filter_map(|note| match note {
            Note::Comment(_) => Some(Loss::Comments),
            Note::Label(..) => Some(Loss::Labels),
            Note::Property(..) => Some(Loss::Properties),
            Note::Stone(..) | Note::ToMove(_) => None,
        }));
    }
    parts
}

/// The move of `node`, for a `format` that holds only moves made in turn, with `due` to move.
pub(super) fn plain_move(
    record: &GameRecord,
    node: NodeId,
    due: Side,
    format: Format,
) -> Result<Option<Move>, Error> {
    let turn = record.turn(node);
    let next = if turn.is_some() { !due } else { due };
    let changes_position = |note: &Note| match *note {
        Note::Stone(..) => true,
        Note::ToMove(side) => side != next,
        _ => false,
    };
    if record.notes(node).iter().any(changes_position) || turn.is_some_and(|(side, _)| side != due) {
        return Err(Error::whole(format!(
            "{format} cannot hold set-up stones or moves out of turn; use SGF"
        )));
    }
    Ok(turn.map(|(_, turn)| turn))
}

/// The main line, for a `format` that holds only moves made in turn.
pub(super) fn plain_main_line(record: &GameRecord, format: Format) -> Result<Vec<Move>, Error> {
    if record.setup.is_dosa() {
        return Ok(record.moves_to(record.end()));
    }
    let mut moves = Vec::new();
    for node in record.main_line() {
        moves.extend(plain_move(record, node, Side::after(moves.len()), format)?);
    }
    Ok(moves)
}

impl fmt::Display for Format {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Sgf => "SGF",
            Self::Psq => ".psq",
            Self::Library => ".lib",
            Self::List => "a move list",
            Self::Diagram => "a diagram",
        })
    }
}

impl fmt::Display for Loss {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Variations => "the variations (only the main line is written)",
            Self::EmptyVariations => "variations without a move",
            Self::VariationsOutOfTurn => "variations with set-up stones or moves out of turn",
            Self::Rule => "the rule",
            Self::MoveLimit => "the move limit",
            Self::OpeningRule => "the opening rule",
            Self::OpeningDecisions => "the swap decisions and offered fifth moves",
            Self::Imposed => "which stones were imposed",
            Self::Players => "the players' names",
            Self::Result => "the result",
            Self::Event => "the event data",
            Self::Times => "the times",
            Self::Comments => "the comments",
            Self::Labels => "the labels",
            Self::Properties => "marks and other properties",
            Self::IllegalMove => "the last move, which is on an occupied point",
            Self::Letters => "letters that the encoding lacks",
        })
    }
}
