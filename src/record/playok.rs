//! PlayOK's text: tags such as `[Black "name"]`, then numbered moves.

use super::{Error, GameRecord, MAX_DEPTH, NodeId, Note, ensure_short, filled_lines, plain_dashes};
use crate::game::{Action, Ending, OpeningRule, ResultCode, Side};
use crate::renju::{Rule, Size};
use crate::text::excerpt;

/// Its number for gomoku, which it plays with exactly five and Swap2.
const GOMOKU: &str = "61";

type Line<'a> = (usize, &'a str);

fn tag(line: &str) -> Option<(&str, &str)> {
    let (name, value) = line.strip_prefix('[')?.strip_suffix(']')?.trim().split_once(char::is_whitespace)?;
    let value = value.trim().strip_prefix('"')?.strip_suffix('"')?;
    name.bytes().all(|byte| byte.is_ascii_alphanumeric()).then_some((name, value))
}

pub(super) fn is_playok(text: &str) -> bool {
    filled_lines(text).next().is_some_and(|(_, line)| tag(line).is_some())
}

pub(super) fn read(text: &str, size: Option<Size>) -> impl Iterator<Item = Result<GameRecord, Error>> + '_ {
    let mut lines = filled_lines(text).peekable();
    std::iter::from_fn(move || {
        let &(first, _) = lines.peek()?;
        let mut part = |are_tags: bool| {
            let mut alike = std::iter::from_fn(|| lines.next_if(|(_, line)| tag(line).is_some() == are_tags));
            let part: Vec<Line> = alike.by_ref().take(MAX_DEPTH).collect();
            (alike.count() == 0).then_some(part)
        };
        let tags = part(true);
        Some(match tags.zip(part(false)) {
            Some((tags, moves)) => read_game(&tags, &moves, size),
            None => Err(Error::too_large(format!("a game has more than {MAX_DEPTH} lines")).on_line(first)),
        })
    })
}

/// The tags name seats, not colours: `Black` is whoever began. The seats take turns word by word.
fn read_game(tags: &[Line], moves: &[Line], size: Option<Size>) -> Result<GameRecord, Error> {
    for &(number, line) in tags.iter().chain(moves) {
        ensure_short(line, "a line").map_err(|cause| Error::at(number, cause))?;
    }
    let mut record = read_tags(tags, size)?;
    let mut last = NodeId::ROOT;
    let mut seat = Side::First;
    let mut stones = 0;
    let mut is_swapped = false;
    for &(number, line) in moves {
        let parent = last;
        for word in line.split_whitespace() {
            if let Some(result) = plain_dashes(word).parse::<ResultCode>().ok().map(Ending::from) {
                record.result = Some(result);
                continue;
            }
            let word = plain_dashes(word)
                .trim_start_matches(|letter: char| letter.is_ascii_digit() || letter == '.')
                .to_lowercase();
            match word.as_str() {
                "" | "*" => continue,
                // A seat that has nothing to do.
                "--" => {}
                "black" | "white" => {
                    let colour = if word == "black" { Side::First } else { Side::Second };
                    is_swapped = colour != seat;
                    let decision = if colour == Side::First { Action::Swap } else { Action::Stay };
                    last = record.add(last, Side::First, Some(decision));
                }
                _ => {
                    let turns = record.setup.parse_moves(&word).map_err(|error| Error::at(number, error))?;
                    last = record.add_line(last, Side::after(stones), &turns);
                    stones += turns.len();
                }
            }
            seat = !seat;
        }
        record.set_line_after(parent, number);
        record.ensure_room().map_err(|cause| Error::at(number, cause))?;
    }
    if is_swapped {
        record.players.swap();
        record.result = record.result.map(|ending| Ending::unstated(ending.winner().map(|side| !side)));
    }
    Ok(record)
}

fn read_tags(lines: &[Line], size: Option<Size>) -> Result<GameRecord, Error> {
    let tags = || lines.iter().filter_map(|&(number, line)| Some((number, tag(line)?)));
    let mut record = GameRecord::on_board(size);
    if let Some((number, (_, value))) = tags().find(|(_, (name, _))| name.eq_ignore_ascii_case("GameType")) {
        let mut parts = value.split(',').map(str::trim);
        if parts.next() != Some(GOMOKU) {
            return Err(Error::at(number, format!("the game type {:?} is not gomoku", excerpt(value, 20))));
        }
        if let Some(named) = parts.next() {
            record =
                GameRecord::with_usual_rule(named.parse::<Size>().map_err(|error| Error::at(number, error))?);
        }
        record.set_rule(Rule::Exact);
        record.setup.opening_rule = Some(OpeningRule::Swap2);
    }
    for (number, (name, value)) in tags() {
        match name.to_lowercase().as_str() {
            "gametype" => {}
            "black" => record.players[Side::First] = value.into(),
            "white" => record.players[Side::Second] = value.into(),
            "event" => record.event.name = value.into(),
            "round" => record.event.round = value.into(),
            "date" => record.event.date = value.into(),
            "result" => record.result = plain_dashes(value).parse::<ResultCode>().ok().map(Ending::from),
            _ => record.add_note(NodeId::ROOT, Note::Property("PLAYOK".into(), format!("{name}={value}"))),
        }
        record.ensure_room().map_err(|cause| Error::at(number, cause))?;
    }
    Ok(record)
}
