//! Lists of openings, one a line.

use super::{Error, MAX_GAMES, ensure_short, filled_lines};
use crate::game::{Game, Move};
use crate::renju::{Point, Size};

/// A line of `dx,dy` offsets from the centre, if it has nothing but numbers.
fn offsets(line: &str, size: Size) -> Option<Result<Vec<Move>, String>> {
    let fields = line.split([',', ';', ' ', '\t', '"']).filter(|field| !field.is_empty());
    let numbers: Vec<isize> = fields.map(|field| field.parse().ok()).collect::<Option<_>>()?;
    let (pairs, []) = numbers.as_chunks() else {
        return Some(Err("offsets come in pairs, and one number is left over".into()));
    };
    let mv = |&[dx, dy]: &[isize; 2]| {
        let point = size.offset(size.center(), dx, dy);
        point.map(Move::from).ok_or(format!("the offset {dx},{dy} is off the {size} board"))
    };
    Some(pairs.iter().map(mv).collect())
}

fn opening(line: &str, start: &Game) -> Result<Vec<Move>, String> {
    ensure_short(line, "a line").map_err(|error| error.to_string())?;
    let by_offsets = start.setup().rule_and_size().and_then(|(_, size)| offsets(line, size));
    let moves = by_offsets.unwrap_or_else(|| start.parse_moves(line).map_err(|error| error.to_string()))?;
    let mut game = start.clone();
    for &mv in &moves {
        game.ensure_due(crate::game::Action::Move(mv)).map_err(|_| "an opening cannot have a pass")?;
        if let Some(ending) = game.play(mv).map_err(|error| error.to_string())? {
            return Err(format!("the game is over at {}: {ending}", game.name(mv)));
        }
    }
    Ok(moves)
}

/// The moves of each opening from `start`, whether they are written so or as offsets. `#` starts a comment.
pub(crate) fn read(text: &str, start: &Game) -> Result<Vec<Vec<Move>>, Error> {
    let mut openings = Vec::new();
    for (number, line) in filled_lines(text) {
        let line = line.split('#').next().unwrap_or_default();
        if openings.len() == MAX_GAMES {
            return Err(Error::at(number, format!("there are more than {MAX_GAMES} openings")));
        }
        if line.contains(char::is_alphanumeric) {
            openings.push(opening(line, start).map_err(|cause| Error::at(number, cause))?);
        }
    }
    if openings.is_empty() {
        return Err(Error::whole("it holds no opening"));
    }
    Ok(openings)
}

pub(crate) fn write_offsets(points: &[Point], size: Size) -> String {
    let centre = size.center();
    let offset = |point: &Point| {
        format!("{},{}", point.x() as isize - centre.x() as isize, point.y() as isize - centre.y() as isize)
    };
    points.iter().map(offset).collect::<Vec<_>>().join(", ")
}
