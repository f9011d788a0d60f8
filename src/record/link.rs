//! Links that carry a position: the board's own, gomocalc's, PlayOK's and renju-note's. Nothing is fetched.

use base64::prelude::{BASE64_STANDARD_NO_PAD, Engine};
use percent_encoding::percent_decode_str;

use super::{Error, GameRecord, NodeId, Note, ensure_short, filled_lines, playok};
use crate::game::{BoardSize, ErrorReason, SetupSpec, Side};
use crate::renju::{Rule, Size};
use crate::text::excerpt;

const STARTS: [&str; 9] =
    ["http://", "https://", "file://", "www.", "gomocalc.", "playok.", "renju-note.", "g:", "#g:"];

pub(crate) fn is_link(text: &str) -> bool {
    let text = text.trim_start();
    // `g:\games` is a folder on Windows.
    let starts_with = |start: &&str| {
        text.split_at_checked(start.len()).is_some_and(|(head, rest)| {
            head.eq_ignore_ascii_case(start) && !(start.ends_with("g:") && rest.starts_with(['\\', '/']))
        })
    };
    STARTS.iter().any(starts_with) || own_fields(text.lines().next().unwrap_or_default()).is_some()
}

/// The fields of the board's link.
const FIELDS: [&str; 10] =
    ["moves", "game", "rule", "size", "start", "opening_rule", "max_plies", "layout", "first", "task"];

/// The fragment of a link of the board, wherever that page is served.
fn own_fields(link: &str) -> Option<&str> {
    let (address, fragment) = link.split_once('#')?;
    let is_field = |field: &str| field.split_once('=').is_some_and(|(name, _)| FIELDS.contains(&name));
    (!address.contains(char::is_whitespace) && fragment.split('&').any(is_field)).then_some(fragment)
}

/// A link a line.
pub(super) fn read(text: &str, size: Option<Size>) -> impl Iterator<Item = Result<GameRecord, Error>> + '_ {
    let is_single = filled_lines(text).nth(1).is_none();
    filled_lines(text).map(move |(number, line)| {
        let number = if is_single { 0 } else { number };
        let mut record =
            read_link(line, size).map_err(|error| error.or_because(ErrorReason::BadLink).on_line(number))?;
        record.set_line_after(NodeId::ROOT, number);
        Ok(record)
    })
}

fn read_link(link: &str, size: Option<Size>) -> Result<GameRecord, Error> {
    ensure_short(link, "a link")?;
    if let Some(position) = own_position(link) {
        let (mut spec, moves) = position?;
        if spec.size.is_none() && spec.start.is_none() {
            spec.size = size.map(|size| BoardSize { width: size.width(), height: size.height() });
        }
        let mut record = GameRecord::from_position(&moves, &spec)?;
        record.size_assumed = spec.size.is_none() && record.setup.arrangement().is_none();
        return Ok(record);
    }
    let link = percent_decode_str(link).decode_utf8_lossy();
    let (address, fragment) = link.split_once('#').unwrap_or((&link, ""));
    if let Some((_, game)) = address.split_once("g=gm") {
        // The fragment only says which move the page shows first.
        return read_playok(game.split('&').next().unwrap_or_default(), size);
    }
    let has_fragment = !fragment.is_empty();
    let fragment = if fragment.is_empty() { address } else { fragment }.to_lowercase();
    let mut record = GameRecord::on_board(size);
    if let Some(moves) = fragment.strip_prefix('/') {
        add_moves(&mut record, moves)?;
    } else if fragment.get(1..2) == Some(":") {
        fragment.split(',').try_for_each(|part| read_renju_note(&mut record, part))?;
    } else {
        let link = excerpt(&link, 60);
        let reason = if has_fragment { ErrorReason::BadLink } else { ErrorReason::NoMoves };
        return Err(Error::new(reason, format!("\"{link}\" holds no moves, and links are never fetched")));
    }
    Ok(record)
}

/// The set-up and the moves of `link`, if it is one of the board's.
pub(crate) fn own_position(link: &str) -> Option<Result<(SetupSpec, String), Error>> {
    let position = split_own(own_fields(link.trim())?);
    Some(position.map_err(|error| error.because(ErrorReason::BadLink)))
}

fn split_own(fields: &str) -> Result<(SetupSpec, String), Error> {
    // The decoder would take such a field for an empty one, and a link that was cut short for a whole one.
    if let Some(field) = fields.split('&').find(|field| !field.is_empty() && !field.contains('=')) {
        return Err(Error::whole(format!("the link's field {:?} lacks its =", excerpt(field, 40))));
    }
    let mut fields: Vec<(String, String)> = serde_urlencoded::from_str(fields).map_err(Error::whole)?;
    let moves: Vec<String> = fields.extract_if(.., |field| field.0 == "moves").map(|field| field.1).collect();
    // A teacher's prompt is for the page alone.
    fields.retain(|field| field.0 != "task");
    let rest = serde_urlencoded::to_string(fields).map_err(Error::whole)?;
    let mut spec: SetupSpec = serde_urlencoded::from_str(&rest)
        .map_err(|error| Error::whole(format!("the link: {}", excerpt(&error.to_string(), 200))))?;
    // Links of version 1 may give the usual size beside a start that has its own.
    if spec.start.is_some() {
        spec.size = None;
    }
    Ok((spec, moves.join(" ")))
}

/// `game` is a list of moves after a space, or a whole game's text in base64 after a dot.
fn read_playok(game: &str, size: Option<Size>) -> Result<GameRecord, Error> {
    let no_moves = || {
        Error::new(
            ErrorReason::NoMoves,
            "this PlayOK link holds no moves, and links are never fetched: save the game as text",
        )
    };
    if let Some(encoded) = game.strip_prefix('.') {
        let encoded = encoded.trim_end_matches('=').replace('-', "+").replace('_', "/");
        let bytes = BASE64_STANDARD_NO_PAD.decode(encoded).map_err(|_| no_moves())?;
        let text = String::from_utf8_lossy(&bytes);
        let first = playok::is_playok(&text).then(|| playok::read(&text, size).next());
        return first.flatten().ok_or_else(no_moves)?;
    }
    let mut record = GameRecord::on_board(size);
    record.set_rule(Rule::Exact);
    add_moves(&mut record, game.strip_prefix(['+', ' ']).ok_or_else(no_moves)?)?;
    Ok(record)
}

fn add_moves(record: &mut GameRecord, text: &str) -> Result<(), Error> {
    let moves = record.setup.parse_moves(text)?;
    record.add_line(NodeId::ROOT, Side::First, &moves);
    Ok(())
}

fn read_renju_note(record: &mut GameRecord, part: &str) -> Result<(), Error> {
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
    for spot in record.setup.parse_spots(stones)? {
        record.add_note(NodeId::ROOT, Note::Stone(spot, Some(side)));
    }
    Ok(())
}
