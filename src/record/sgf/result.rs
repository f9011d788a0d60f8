//! SGF's `RE`, such as `W+R`.

use crate::game::{Cause, Ending, ResultCode, Side};
use crate::record::plain_dashes;

/// The ending, and the words after the `+`.
pub(super) fn read(text: &str) -> Option<(Ending, &str)> {
    let (side, how) = text.split_once('+').unwrap_or((text, ""));
    let how = how.trim();
    let is_draw = ["0", "=", "draw", "jigo"].iter().any(|draw| text.eq_ignore_ascii_case(draw));
    if is_draw || how.eq_ignore_ascii_case("draw") {
        return Some((Ending::unstated(None), ""));
    }
    let winner = match side.trim().to_ascii_uppercase().as_str() {
        "B" | "BLACK" => Side::First,
        "W" | "WHITE" => Side::Second,
        _ => return Some((plain_dashes(text).parse::<ResultCode>().ok()?.into(), "")),
    };
    Some((Ending::new(Some(winner), cause(how)), how))
}

fn cause(how: &str) -> Cause {
    match how.to_ascii_lowercase().as_str() {
        "r" | "resign" | "resignation" => Cause::Resignation,
        "t" | "time" | "timeout" => Cause::Time,
        "f" | "forfeit" => Cause::Forfeit,
        _ => Cause::Unstated,
    }
}

/// `how` has the record's own words, which stay unless they contradict the ending.
pub(super) fn write(ending: Ending, how: &str) -> String {
    let how = match ending.cause() {
        stated if stated == cause(how) => how,
        Cause::Resignation => "R",
        Cause::Time => "T",
        // A foul shows on the board.
        stated if stated.is_forfeit() && stated.foul().is_none() => "F",
        stated if stated != Cause::Unstated && cause(how) != Cause::Unstated => "",
        _ => how,
    };
    match ending.winner() {
        Some(Side::First) => format!("B+{how}"),
        Some(Side::Second) => format!("W+{how}"),
        None => "0".into(),
    }
}
