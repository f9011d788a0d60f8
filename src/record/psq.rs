//! Piskvork's .psq, and its older .rec.

use super::plain::plain_main_line;
use super::{Error, Format, GameRecord, NodeId, ensure_short, filled_lines};
use crate::game::{BySide, Ending, ErrorReason, Move, OpeningRule, Side, Spot, spot_of_point};
use crate::renju::{Rule, Size};
use crate::text::{excerpt, one_line};

/// Piskvork's own board, which a .rec does not name.
const REC_SIDE: usize = 20;
const MAX_TRAILER: usize = 100;
/// The players' time levels, as Gomocup's referee and Stoneline write them.
const LEVELS: &str = "11:11";
/// Piskvork times even an imposed stone, at up to this many milliseconds.
const MOST_IMPOSED: u32 = 4;
/// Stoneline's own matches can be so fast that a real move takes no longer. With its header, such
/// stones count as imposed only before a move of this many milliseconds.
const LEAST_THOUGHT: u32 = 100;
/// Gomocup's leagues, by the start of their names.
const LEAGUES: [(&str, Rule); 6] = [
    ("renju", Rule::Renju),
    ("standard", Rule::Exact),
    ("caro", Rule::CaroExact),
    ("freestyle", Rule::Freestyle),
    ("fastgame", Rule::Freestyle),
    ("unlimited", Rule::Exact),
];

type Line<'a> = (usize, &'a str);

pub(super) fn is_psq(text: &str) -> bool {
    text.trim_start().get(..6).is_some_and(|start| start.eq_ignore_ascii_case("piskvo"))
}

/// Two names, then moves with their times.
pub(super) fn is_rec(text: &str) -> bool {
    let is_timed =
        |(_, line): Line| line.contains(',') && integers(line).is_some_and(|numbers| numbers.len() == 3);
    filled_lines(text).take(3).map(is_timed).eq([false, false, true])
}

/// No line of these formats has more than a few.
fn fields(line: &str) -> Vec<&str> {
    line.split(|letter: char| letter.is_whitespace() || letter == ',' || letter == ';')
        .map(|field| field.trim_matches('"'))
        .filter(|field| !field.is_empty())
        .take(8)
        .collect()
}

fn integers(line: &str) -> Option<Vec<i64>> {
    fields(line).into_iter().map(|field| field.parse().ok()).collect()
}

fn league_rule(league: &str) -> Option<Rule> {
    let league = league.to_lowercase();
    LEAGUES.into_iter().find(|(name, _)| league.contains(name)).map(|(_, rule)| rule)
}

pub(super) fn read(text: &str) -> Result<GameRecord, Error> {
    let mut lines = filled_lines(text);
    let (number, header) = lines.next().unwrap_or((1, ""));
    let header = fields(header);
    let Some(size) = header.get(1).filter(|size| size.contains(['x', 'X'])) else {
        return Err(Error::at(number, "the header must give the board's size, as in \"Piskvorky 15x15\""));
    };
    let (mut record, trailer) =
        read_moves(lines, size.parse::<Size>().map_err(|error| Error::at(number, error))?, 1)?;
    let mut rest = &trailer[..];
    if let [(_, first), (_, second), later @ ..] = rest
        && first.parse::<i64>().is_err()
    {
        record.players = BySide([first, second].map(|name| name.to_string()));
        if header.get(3) == Some(&"1") {
            record.players.swap();
        }
        rest = later;
    }
    // A league's line shows the newer referee, whose imposed stones take no time at all.
    if rest.get(1).is_none_or(|(_, line)| fields(line).len() < 2) {
        let least_thought = if header.get(2) == Some(&LEVELS) { LEAST_THOUGHT } else { 0 };
        record.imposed = imposed(&record.times, least_thought);
    }
    read_ending(&mut record, rest);
    Ok(record)
}

pub(super) fn read_rec(text: &str, size: Option<Size>) -> Result<GameRecord, Error> {
    let mut lines = filled_lines(text);
    let names = [lines.next(), lines.next()].map(|line| excerpt(line.unwrap_or_default().1, 200));
    let board = size.map_or(Size::square(REC_SIDE), Ok)?;
    let (mut record, trailer) = read_moves(lines, board, 0)?;
    record.players = BySide(names);
    record.imposed = imposed(&record.times, 0);
    if size.is_none() {
        record.size_assumed = true;
        record.cautions.push(format!("a .rec names no board, so {board} is assumed"));
    }
    read_ending(&mut record, &trailer);
    Ok(record)
}

/// The moves, whose coordinates count from `origin`, and the lines after them.
fn read_moves<'a>(
    lines: impl Iterator<Item = Line<'a>>,
    size: Size,
    origin: i64,
) -> Result<(GameRecord, Vec<Line<'a>>), Error> {
    let mut lines = lines.filter(|(_, line)| !fields(line).is_empty()).peekable();
    let mut moves: Vec<(usize, Spot, u32)> = Vec::new();
    while let Some((line, text)) = lines.peek().copied() {
        let numbers = integers(text).filter(|numbers| numbers.len() <= 3).unwrap_or_default();
        let [x, y, ref time @ ..] = numbers[..] else { break };
        lines.next();
        let index = |number: i64| usize::try_from(number.checked_sub(origin)?).ok();
        let point = index(x).zip(index(y)).and_then(|(x, y)| size.point(x, y));
        let point = point.ok_or_else(|| {
            let error = Error::new(ErrorReason::OffBoard, format!("{x},{y} is off the {size} board"));
            error.on_point(format!("{x},{y}")).on_line(line)
        })?;
        if moves.len() > size.area() {
            return Err(Error::at(line, "there are more moves than the board has points"));
        }
        moves.push((
            line,
            spot_of_point(point),
            time.first().map_or(0, |&time| time.clamp(0, u32::MAX.into()) as u32),
        ));
    }

    let mut record = GameRecord::with_usual_rule(size);
    let is_timed = moves.iter().any(|&(_, _, time)| time > 0);
    // Only a tournament record, which has times, ends with a move on an occupied point.
    if let [earlier @ .., (_, spot, time)] = &moves[..]
        && is_timed
        && earlier.iter().any(|other| other.1 == *spot)
    {
        record.illegal_move = Some((*spot, *time));
        moves.pop();
    }
    let mut last = NodeId::ROOT;
    for (made, &(line, spot, _)) in moves.iter().enumerate() {
        let parent = last;
        last = record.add_line(parent, Side::after(made), &[Move::Place(spot)]);
        record.set_line_after(parent, line);
    }
    if is_timed {
        record.times = moves.iter().map(|&(_, _, time)| time).collect();
        record.imposed = imposed_at_no_time(&record.times);
    }
    let trailer: Vec<Line> = lines.take(MAX_TRAILER + 1).collect();
    check_trailer(&trailer)?;
    Ok((record, trailer))
}

fn imposed_at_no_time(times: &[u32]) -> usize {
    times.iter().take_while(|&&time| time == 0).count()
}

/// The first stones that took next to no time, if the move after them took `least_thought`.
fn imposed(times: &[u32], least_thought: u32) -> usize {
    match times.iter().position(|&time| time > MOST_IMPOSED) {
        Some(quick) if times[quick] >= least_thought => quick,
        _ => imposed_at_no_time(times),
    }
}

/// Moves that go on after a line that is none show that line to be a damaged move.
fn check_trailer(trailer: &[Line]) -> Result<(), Error> {
    let Some(&(line, first)) = trailer.first() else { return Ok(()) };
    if let Some(&(line, _)) =
        trailer.iter().find(|(_, text)| is_psq(text) && text.contains(['x', 'X']) && text.contains(':'))
    {
        return Err(Error::at(line, "a second game starts here, and a .psq holds one"));
    }
    let is_torn =
        first.contains(',') && first.split(',').take(2).all(|field| field.trim().parse::<i64>().is_ok());
    let is_timed_move = |&(_, line): &Line| integers(line).is_some_and(|numbers| numbers.len() == 3);
    if is_torn || trailer.len() > MAX_TRAILER || trailer.iter().any(is_timed_move) {
        return Err(Error::at(line, format!("\"{}\" is not a move such as 8,8,0", excerpt(first, 40))));
    }
    trailer
        .iter()
        .try_for_each(|&(line, text)| ensure_short(text, "a line").map_err(|cause| Error::at(line, cause)))
}

/// Piskvork's code, and the result and the league that Gomocup's referee adds.
fn read_ending(record: &mut GameRecord, lines: &[Line]) {
    match lines.first().map(|line| fields(line.1)).as_deref() {
        Some(["15"]) => record.event.remark = "Ended by a timeout".into(),
        Some(["-2"]) => record.event.remark = "Ended by an error".into(),
        _ => {}
    }
    let Some((result, league)) = lines.get(1).and_then(|(_, line)| line.split_once([',', ';', '\t'])) else {
        return;
    };
    record.event.name = league.trim_matches([',', ';', '"', ' ', '\t']).trim().into();
    league_rule(league).inspect(|&rule| record.set_rule(rule));
    record.setup.opening_rule = Some(OpeningRule::Free);
    record.result = match result.trim_matches([' ', '"']) {
        "0" => Some(Ending::unstated(None)),
        "1" | "2" => Some(Ending::unstated(Some(winner(record)))),
        _ => None,
    };
}

/// The referee's number counts from the end of the opening, which 0 ms moves show only roughly.
/// The board shows more: a game ends with the winner's five, or with the loser failing to move.
fn winner(record: &GameRecord) -> Side {
    let end = record.end();
    let ending = record.replay(end).ok().and_then(|replay| replay.game.ending());
    let on_board = ending.filter(|_| !record.rule_assumed).and_then(|ending| ending.winner());
    on_board.unwrap_or(!Side::after(record.moves_to(end).len()))
}

/// The referee's last line, for a game that came from a league and would read back the same.
pub(super) fn league_line(record: &GameRecord) -> Option<String> {
    let (rule, _) = record.setup.rule_and_size()?;
    let league = one_line(&record.event.name);
    if record.rule_assumed
        || league_rule(&league) != Some(rule)
        || record.players.0.iter().any(String::is_empty)
    {
        return None;
    }
    let number = match record.result.as_ref()?.winner() {
        None => 0,
        Some(side) if side != winner(record) => return None,
        Some(side) if side == Side::after(record.imposed) => 1,
        Some(_) => 2,
    };
    Some(format!("{number},{league}"))
}

/// The times to write. At 0 ms, the first free move would read as an imposed one.
fn written_times(record: &GameRecord) -> Vec<u32> {
    let mut times = record.times.clone();
    let is_timed = record.imposed > 0 || times.iter().any(|&time| time > 0);
    if is_timed && let Some(first_free) = times.get_mut(record.imposed) {
        *first_free = (*first_free).max(1);
    }
    times
}

/// Whether the times show which stones were imposed.
pub(super) fn keeps_imposed(record: &GameRecord) -> bool {
    let times = written_times(record);
    let shown = match league_line(record) {
        Some(_) => imposed_at_no_time(&times),
        None => imposed(&times, LEAST_THOUGHT),
    };
    shown == record.imposed && shown < times.len()
}

/// The main line, as Piskvork saves a game.
pub(super) fn write(record: &GameRecord) -> Result<String, Error> {
    let (width, height) = record.setup.extent();
    let mut lines = vec![format!("Piskvorky {width}x{height}, {LEVELS}, 0")];
    let move_line = |Spot { x, y }: Spot, time: u32| format!("{},{},{time}", x + 1, y + 1);
    let times = written_times(record);
    for (made, mv) in plain_main_line(record, Format::Psq)?.into_iter().enumerate() {
        let Move::Place(spot) = mv else { return Err(Error::wrong_game(".psq cannot hold a pass; use SGF")) };
        lines.push(move_line(spot, times.get(made).copied().unwrap_or(0)));
    }
    lines.extend(record.illegal_move.map(|(spot, time)| move_line(spot, time)));
    if record.players.0.iter().any(|name| !name.is_empty()) {
        for name in record.players.0.iter().map(|name| one_line(name)) {
            // A name that starts like a number or a header would be read as one.
            let is_plain = name
                .starts_with(|letter: char| !letter.is_ascii_digit() && !"+-,;\"".contains(letter))
                && !is_psq(&name);
            lines.push(if is_plain { name } else { format!("'{name}'") });
        }
    }
    lines.push("-1".into());
    lines.extend(league_line(record));
    Ok(lines.join("\r\n") + "\r\n")
}
