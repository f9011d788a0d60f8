//! Typed move lists, and lists of openings.

use super::text::{content_lines, one_line};
use super::{Error, Record};
use crate::renju::{Color, Point, Position, Rule, Size};

/// A line of `dx,dy` offsets from the centre, if it has nothing but numbers.
fn offsets(line: &str, size: Size) -> Option<Result<Vec<Point>, String>> {
    let fields = line.split([',', ';', ' ', '\t', '"']).filter(|field| !field.is_empty());
    let numbers: Vec<isize> = fields.map(|field| field.parse().ok()).collect::<Option<_>>()?;
    let (pairs, []) = numbers.as_chunks() else {
        return Some(Err("offsets come in pairs, and one number is left over".into()));
    };
    let point = |&[dx, dy]: &[isize; 2]| {
        size.offset(size.center(), dx, dy).ok_or(format!("the offset {dx},{dy} is off the {size} board"))
    };
    Some(pairs.iter().map(point).collect())
}

/// An opening a line, as offsets or as moves.
pub(crate) fn read_openings(text: &str, rule: Rule, size: Size) -> Result<Vec<Vec<Point>>, Error> {
    let opening = |line: &str| {
        let points = offsets(line, size)
            .unwrap_or_else(|| size.parse_points(line).map_err(|error| error.to_string()))?;
        let mut position = Position::new(rule, size);
        for &point in &points {
            if let Some(outcome) = position.play(point).map_err(|error| error.to_string())? {
                return Err(format!("the game is over at {}: {outcome}", size.name(point)));
            }
        }
        Ok(points)
    };
    let openings = content_lines(text)
        .filter(|(_, line)| line.contains(char::is_alphanumeric))
        .map(|(number, line)| opening(line).map_err(|cause| Error::at(number, cause)));
    Some(openings.collect::<Result<Vec<_>, _>>()?)
        .filter(|openings| !openings.is_empty())
        .ok_or_else(|| Error::whole("it holds no opening"))
}

pub(crate) fn write_offsets(points: &[Point], size: Size) -> String {
    let offset = |point: &Point| {
        format!(
            "{},{}",
            point.x() as isize - size.center().x() as isize,
            point.y() as isize - size.center().y() as isize
        )
    };
    points.iter().map(offset).collect::<Vec<_>>().join(", ")
}

/// Moves over any number of lines. A line such as `# renju 15x15` names the rule and the board,
/// and starts a game.
pub(super) fn read_games(text: &str, size: Size) -> Result<Vec<Record>, Error> {
    let mut games: Vec<Record> = Vec::new();
    for (number, line) in (1..).zip(text.lines()) {
        let (moves, comment) = line.split_once('#').unwrap_or((line, ""));
        if let Some(header) = header(comment).filter(|_| moves.trim().is_empty()) {
            games.push(header.map_err(|cause| Error::at(number, cause))?);
        }
        let size = games.last().map_or(size, Record::size);
        let points = size.parse_points(moves).map_err(|error| Error::at(number, error))?;
        if games.is_empty() && !points.is_empty() {
            games.push(Record::new(size));
        }
        if let Some(record) = games.last_mut() {
            let made = record.nodes.len() - 1;
            // One more than the board holds is enough to find the repeated point.
            record.add_line(
                made,
                Color::BOTH[made % 2],
                &points[..points.len().min((size.area() + 1).saturating_sub(made))],
            );
            record.nodes[made + 1..].iter_mut().for_each(|node| node.line = number);
        }
    }
    Ok(games)
}

fn header(comment: &str) -> Option<Result<Record, String>> {
    let comment = comment.to_ascii_lowercase();
    let mut words = comment.split_whitespace().peekable();
    let rule = words.next_if(|word| word.parse::<Rule>().is_ok()).and_then(|word| word.parse().ok());
    let (width, height) = words.next()?.split_once('x')?;
    let size = Size::new(width.parse().ok()?, height.parse().ok()?);
    Some(size.map(|size| Record { rule, ..Record::new(size) }).map_err(|error| error.to_string()))
}

/// The main line. With `headed`, or if the board or the rule is not the usual one, a comment
/// names them.
pub(crate) fn write(record: &Record, headed: bool) -> anyhow::Result<String> {
    record.ensure_plain("a move list")?;
    let usual = record.size == Size::STANDARD && record.rule.is_none_or(|rule| rule == Rule::Renju);
    let rule = record.rule.map(|rule| format!("{rule} ")).unwrap_or_default();
    let players =
        if record.players() == ["", ""] { String::new() } else { one_line(&record.players.join(" - ")) };
    let header = if headed || !usual || record.moves().is_empty() {
        format!("# {rule}{} {players}", record.size).trim_end().to_owned() + "\n"
    } else {
        String::new()
    };
    Ok(format!("{header}{}\n", record.size.names(&record.moves())))
}
