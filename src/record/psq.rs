//! Piskvork's .psq.

use std::fmt::Write;

use super::text::one_line;
use super::{Error, Node, Record, Turn, Verdict};
use crate::protocol::lines::excerpt;
use crate::renju::{Color, Size};

pub(super) fn is_psq(text: &str) -> bool {
    text.trim_start().get(..6).is_some_and(|start| start.eq_ignore_ascii_case("piskvo"))
}

fn fields(line: &str) -> Vec<&str> {
    line.split([',', ';', ' ', '\t']).filter(|field| !field.is_empty()).collect()
}

fn integers(line: &str) -> Option<Vec<i64>> {
    fields(line).into_iter().map(|field| field.parse().ok()).collect()
}

pub(super) fn read(text: &str) -> Result<Record, Error> {
    let mut lines = (1..).zip(text.lines().map(str::trim)).filter(|(_, line)| !line.is_empty()).peekable();
    let (number, header) = lines.next().unwrap_or((1, ""));
    let header = header.to_ascii_lowercase();
    let sides = fields(&header).get(1).and_then(|size| size.split_once('x'));
    let (width, height) =
        sides.and_then(|(width, height)| width.parse().ok().zip(height.parse().ok())).ok_or_else(|| {
            Error::at(number, "the header must give the board's size, as in \"Piskvorky 15x15\"")
        })?;
    let mut record = Record::new(Size::new(width, height).map_err(|error| Error::at(number, error))?);

    let is_move = |line: &str| integers(line).is_some_and(|numbers| (2..=3).contains(&numbers.len()));
    while let Some((line, text)) = lines.next_if(|(_, line)| is_move(line)) {
        let numbers = integers(text).unwrap_or_default();
        let index = |number: i64| usize::try_from(number.checked_sub(1)?).ok();
        let point = index(numbers[0]).zip(index(numbers[1])).and_then(|(x, y)| record.size.point(x, y));
        let point = point.ok_or_else(|| {
            Error::at(line, format!("{},{} is off the {} board", numbers[0], numbers[1], record.size))
        })?;
        if record.nodes.len() > record.size.area() + 1 {
            return Err(Error::at(line, "there are more moves than the board has points"));
        }
        let milliseconds = numbers.get(2).map_or(0, |&time| time.clamp(0, u32::MAX.into()) as u32);
        let turn =
            Some(Turn { color: Color::BOTH[(record.nodes.len() - 1) % 2], point: Some(point), milliseconds });
        record.add(record.nodes.len() - 1, Node { turn, line, ..Node::default() });
    }

    let trailer: Vec<(usize, &str)> = lines.collect();
    // Moves that go on after a line that is none show that line to be a damaged move.
    let is_timed_move = |line: &str| integers(line).is_some_and(|numbers| numbers.len() == 3);
    let torn = |line: &str| {
        fields(line).len() > 1
            && line.contains(',')
            && line.split(',').take(2).all(|field| field.trim().parse::<i64>().is_ok())
    };
    if let Some(&(line, text)) =
        trailer.first().filter(|first| torn(first.1) || trailer.iter().any(|later| is_timed_move(later.1)))
    {
        return Err(Error::at(line, format!("\"{}\" is not a move such as 8,8,0", excerpt(text, 40))));
    }
    if let [(_, first), (_, second), rest @ ..] = &trailer[..]
        && first.parse::<i64>().is_err()
    {
        record.players = [first, second].map(|name| name.to_string());
        if fields(&header).get(3) == Some(&"1") {
            record.players.swap(0, 1);
        }
        record.verdict = rest.get(1).and_then(|(_, line)| judges_verdict(&record, line));
    }
    Ok(record)
}

/// Gomocup's referee counts the winner from the side that moved first after the opening, whose
/// stones took no time.
fn judges_verdict(record: &Record, line: &str) -> Option<Verdict> {
    let opening =
        record.nodes.iter().filter_map(|node| node.turn).take_while(|turn| turn.milliseconds == 0).count();
    match line.split_once(',')?.0.trim() {
        "0" => Some(Verdict::Drawn),
        "1" => Some(Verdict::Won(Color::BOTH[opening % 2])),
        "2" => Some(Verdict::Won(!Color::BOTH[opening % 2])),
        _ => None,
    }
}

/// The main line, as Piskvork saves a game.
pub(crate) fn write(record: &Record) -> anyhow::Result<String> {
    record.ensure_plain(".psq")?;
    let mut text = format!("Piskvorky {}, 11:11, 0\r\n", record.size);
    for turn in record.main_line().filter_map(|node| record.nodes[node].turn).chain(record.illegal_move) {
        if let Some(point) = turn.point {
            write!(text, "{},{},{}\r\n", point.x() + 1, point.y() + 1, turn.milliseconds)?;
        }
    }
    if record.players.iter().any(|name| !name.is_empty()) {
        for name in record.players.iter().map(|name| one_line(name)) {
            // A name that starts like a number would be read as a move or a code.
            let plain = name.starts_with(|letter: char| !letter.is_ascii_digit() && !"+-,;".contains(letter));
            write!(text, "{}\r\n", if plain { name } else { format!("\"{name}\"") })?;
        }
    }
    Ok(text + "-1\r\n")
}
