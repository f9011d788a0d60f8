//! A book's entries as Yixin-Board reads and writes them. Its values are the mover's, and its scores
//! those of the side that is then to move.

use anyhow::bail;

use crate::analysis::book::{Facts, KnownMove, Proved, Value};
use crate::book::Change;
use crate::engine::Score;
use crate::game::Spot;

/// The board has room for so many bytes of a label.
const LABEL_BYTES: usize = 6;
/// Its largest comment box is filled from a buffer that must not overflow.
const COMMENT_LETTERS: usize = 4000;
/// The board's code for a score that is no mere bound.
const EXACT: u8 = 3;

/// The score of the side to move, the depth and the bound.
fn numbers(facts: &Facts, for_mover: Option<Value>) -> String {
    match for_mover {
        Some(value) => format!("{} {} {EXACT}", value.turned(-1).score().points(), facts.depth),
        None => format!("0 {} 0", facts.depth),
    }
}

/// The text on the move's point.
fn tag(facts: &Facts, for_mover: Option<Value>) -> String {
    match (facts.mark, for_mover) {
        (Some(mark), _) => char::from(mark).to_string(),
        (None, Some(value)) => value.tag(),
        (None, None) => String::new(),
    }
}

/// The message that draws `known` on the board. Nothing for a pass.
pub(super) fn move_message(known: &KnownMove, is_version_3: bool) -> Option<String> {
    let Spot { x, y } = known.mv.spot()?;
    let facts = known.facts.clone().unwrap_or_default();
    let mut tag = tag(&facts, facts.value);
    // Version 2.1 has room for two letters.
    if !is_version_3 && tag.len() > 2 {
        tag.truncate(if tag.ends_with('%') { tag.len() - 1 } else { 1 });
    }
    // The tag's letters travel as the bytes of one number. Without any, the board draws a dot.
    let code = tag.bytes().take(4).map(i32::from).reduce(|code, byte| code << 8 | byte).unwrap_or(-1);
    let mut label = String::new();
    for letter in known.label.chars() {
        if !letter.is_whitespace() && !letter.is_control() && label.len() + letter.len_utf8() <= LABEL_BYTES {
            label.push(letter);
        }
    }
    let has_comment = u8::from(!facts.comment.is_empty());
    Some(format!("DATABASE {x} {y} {code} {} {has_comment} {label}", numbers(&facts, facts.value)))
}

pub(super) fn value_message(position: &Facts) -> String {
    let for_mover = position.value.map(|value| value.turned(1));
    let letter = match for_mover.and_then(Value::proved) {
        Some(Proved::Win(_)) => Some(b'w'),
        Some(Proved::Loss(_)) => Some(b'l'),
        Some(Proved::Draw) => Some(b'd'),
        None => position.mark,
    };
    let letter = letter.map_or(-1, i32::from);
    format!("DATABASE ONE {letter} {} {}", numbers(position, for_mover), tag(position, for_mover))
}

pub(super) fn comment_message(position: &Facts) -> String {
    let letters = position.comment.chars().filter(|&letter| letter == '\n' || !letter.is_control());
    let text: String = letters.take(COMMENT_LETTERS).collect();
    format!("DATABASE TEXT \"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}

/// The changes of `mask letter score depth`, where the mask's bits say which of the three count.
pub(super) fn value_changes(text: &str) -> anyhow::Result<Vec<Change>> {
    let numbers: Option<Vec<i16>> = text.split_whitespace().map(|word| word.parse().ok()).collect();
    let Some(&[mask, letter, points, depth]) = numbers.as_deref() else {
        bail!("it wants four whole numbers")
    };
    let mut changes = Vec::new();
    if mask & 1 != 0 {
        let proved = |proved: Proved| vec![Change::Mark(None), Change::Value(Some(Value::Proved(proved)))];
        changes = match u8::try_from(letter).unwrap_or(0).to_ascii_lowercase() {
            b'w' => proved(Proved::Loss(None)),
            b'l' => proved(Proved::Win(None)),
            b'd' => proved(Proved::Draw),
            mark if mark.is_ascii_graphic() => vec![Change::Mark(Some(mark))],
            _ => vec![Change::Mark(None), Change::Value(None)],
        };
    }
    if mask & 2 != 0 {
        let score = Score(i32::from(points).clamp(-30_000, 30_000));
        changes.push(Change::Value(Some(Value::of(score))));
    }
    if mask & 4 != 0 {
        changes.push(Change::Depth(depth.clamp(0, 255) as u8));
    }
    Ok(changes)
}

/// Which moves a deletion takes.
#[derive(Clone, Copy)]
enum Kind {
    All,
    Undecided,
    Decided,
    Wins,
    Losses,
    DecidedOfUnknownLength,
    DecidedWithin(u16),
}

pub(super) struct Deletion {
    kind: Kind,
    /// It goes on below the moves that stay.
    pub is_recursive: bool,
}

impl Deletion {
    /// From words such as `wlinstep 30` or `nonwlrecursive`.
    pub fn parse(text: &str) -> anyhow::Result<Self> {
        let text = text.to_ascii_lowercase();
        let (name, plies) = text.split_once(' ').unwrap_or((&text, ""));
        let kind = match name.trim_end_matches("recursive") {
            "" => Kind::All,
            "nonwl" => Kind::Undecided,
            "wl" => Kind::Decided,
            "w" => Kind::Wins,
            "l" => Kind::Losses,
            "wlnostep" => Kind::DecidedOfUnknownLength,
            "wlinstep" => Kind::DecidedWithin(plies.trim().parse().unwrap_or(0)),
            other => bail!("{other:?} is no kind of deletion"),
        };
        Ok(Self { kind, is_recursive: name.ends_with("recursive") })
    }

    /// Whether it takes a move that has `value` for its mover.
    pub fn takes(&self, value: Option<Value>) -> bool {
        let (is_win, plies) = match value.and_then(Value::proved) {
            Some(Proved::Win(plies)) => (true, plies),
            Some(Proved::Loss(plies)) => (false, plies),
            Some(Proved::Draw) | None => return matches!(self.kind, Kind::All | Kind::Undecided),
        };
        match self.kind {
            Kind::All | Kind::Decided => true,
            Kind::Undecided => false,
            Kind::Wins => is_win,
            Kind::Losses => !is_win,
            Kind::DecidedOfUnknownLength => plies.is_none(),
            Kind::DecidedWithin(most) => plies.is_some_and(|plies| plies <= most),
        }
    }
}
