//! Links that carry a position: gomocalc's, PlayOK's and renju-note's. Nothing is fetched.

use super::{Error, GameRecord, NodeId, Note, ensure_short, filled_lines};
use crate::game::Side;
use crate::renju::{Rule, Size};
use crate::text::excerpt;

const STARTS: [&str; 8] = ["http://", "https://", "www.", "gomocalc.", "playok.", "renju-note.", "g:", "#g:"];

pub(crate) fn is_link(text: &str) -> bool {
    // `g:\games` is a folder on Windows.
    let starts_with = |start: &&str| {
        text.split_at_checked(start.len())
            .is_some_and(|(head, rest)| head.eq_ignore_ascii_case(start) && !rest.starts_with(['\\', '/']))
    };
    STARTS.iter().any(starts_with)
}

/// A link a line.
pub(super) fn read(text: &str, size: Option<Size>) -> impl Iterator<Item = Result<GameRecord, Error>> + '_ {
    let is_single = filled_lines(text).nth(1).is_none();
    filled_lines(text).map(move |(number, line)| {
        let number = if is_single { 0 } else { number };
        let mut record = GameRecord::with_usual_rule(size.unwrap_or(Size::STANDARD));
        read_link(&mut record, line).map_err(|cause| Error::at(number, cause))?;
        record.set_line_after(NodeId::ROOT, number);
        Ok(record)
    })
}

fn read_link(record: &mut GameRecord, link: &str) -> Result<(), String> {
    ensure_short(link, "a link")?;
    let link =
        link.to_lowercase().replace("%2b", "+").replace("%20", "+").replace("%3a", ":").replace("%2c", ",");
    let (address, fragment) =
        link.split_once('#').unwrap_or(if link.starts_with("g:") { ("", &link) } else { (&link, "") });
    if let Some((_, game)) = address.split_once("g=gm") {
        // The fragment only says which move the page shows first.
        let moves = game.split('&').next().unwrap_or_default().strip_prefix(['+', ' ']);
        record.set_rule(Rule::Exact);
        add_moves(
            record,
            moves.ok_or(
                "this PlayOK link holds no moves, and links are never fetched: save the game as text",
            )?,
        )
    } else if let Some(moves) = fragment.strip_prefix('/') {
        add_moves(record, moves)
    } else if fragment.get(1..2) == Some(":") {
        fragment.split(',').try_for_each(|part| read_renju_note(record, part))
    } else {
        Err(format!("\"{}\" holds no moves, and links are never fetched", excerpt(&link, 60)))
    }
}

fn add_moves(record: &mut GameRecord, text: &str) -> Result<(), String> {
    let moves = record.setup.parse_moves(text).map_err(|error| error.to_string())?;
    record.add_line(NodeId::ROOT, Side::First, &moves);
    Ok(())
}

fn read_renju_note(record: &mut GameRecord, part: &str) -> Result<(), String> {
    let (side, stones) = match part.split_once(':') {
        Some(("g", moves)) => return add_moves(record, moves),
        // The move that the page shows first.
        Some(("c", _)) => return Ok(()),
        Some(("b", stones)) => (Side::First, stones),
        Some(("w", stones)) => (Side::Second, stones),
        _ => {
            if record.cautions.is_empty() {
                record.cautions.push(format!(
                    "the link's part \"{}\" is left out, with any others of its kind",
                    excerpt(part, 20)
                ));
            }
            return Ok(());
        }
    };
    for spot in record.setup.parse_spots(stones).map_err(|error| error.to_string())? {
        record.add_note(NodeId::ROOT, Note::Stone(spot, Some(side)));
    }
    Ok(())
}
