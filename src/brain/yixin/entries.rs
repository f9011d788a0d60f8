//! A book's entries as Yixin-Board reads and writes them. Its values are the mover's, and its scores
//! those of the side that is then to move.

use anyhow::bail;

use crate::analysis::book::{Facts, Forced, KnownMove, Mark, Value};
use crate::book::{Change, Fields};
use crate::game::Spot;

/// The board has room for so many bytes of a label.
const LABEL_BYTES: usize = 6;
/// Its largest comment box is filled from a buffer that must not overflow.
const COMMENT_LETTERS: usize = 4000;

/// The score of the side to move, the depth and the bound.
fn numbers(facts: &Facts) -> String {
    let Fields { points, depth, bound, .. } = Fields::of(facts);
    format!("{points} {depth} {bound}")
}

/// The text on the point of the move that led to the position.
fn tag(facts: &Facts) -> String {
    match (facts.mark, facts.value) {
        (Some(mark), _) => char::from(mark.letter()).to_string(),
        (None, Some(value)) => value.turned(1).tag(),
        (None, None) => String::new(),
    }
}

/// The message that draws `known` on the board. Nothing for a pass.
pub(super) fn move_message(known: &KnownMove, is_version_3: bool) -> Option<String> {
    let Spot { x, y } = known.mv.spot()?;
    let facts = known.facts.clone().unwrap_or_default();
    let mut tag = tag(&facts);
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
    Some(format!("DATABASE {x} {y} {code} {} {has_comment} {label}", numbers(&facts)))
}

pub(super) fn value_message(position: &Facts) -> String {
    let letter = Fields::of(position).letter.map_or(-1, i32::from);
    format!("DATABASE ONE {letter} {} {}", numbers(position), tag(position))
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
        let letter = u8::try_from(letter).ok().filter(u8::is_ascii_graphic);
        changes = match (letter, letter.and_then(Fields::result_of)) {
            (_, Some(result)) => vec![Change::Mark(None), Change::Assert(result)],
            (Some(letter), None) => vec![Change::Mark(Some(Mark::of(letter)))],
            (None, None) => vec![Change::RemoveTag],
        };
    }
    if mask & 2 != 0 {
        changes.push(Change::Score(points));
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
        let (is_win, plies) = match value.and_then(Value::forced) {
            Some(Forced::Win(plies)) => (true, plies),
            Some(Forced::Loss(plies)) => (false, plies),
            Some(Forced::Draw) | None => return matches!(self.kind, Kind::All | Kind::Undecided),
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
