//! Small formats of other programs: RenLib's .pos and .bdt, and Yixin-Board's .sav.

use super::{Error, GameRecord, NodeId, Note, ensure_short, filled_lines};
use crate::game::{Action, BySide, Ending, Move, Side, Spot, spot_of_point};
use crate::renju::Size;
use crate::text::excerpt;

const SIDE: u8 = 15;
const POSITION_PASS: u8 = 0xF0;

/// A .pos is the number of moves, and a byte for each. A short text can look like that too.
pub(super) fn is_position(bytes: &[u8]) -> bool {
    let Some((&count, moves)) = bytes.split_first() else { return false };
    let is_new_point = |at: usize| moves[at] < SIDE * SIDE && !moves[..at].contains(&moves[at]);
    let is_move_list =
        || std::str::from_utf8(bytes).is_ok_and(|text| Size::STANDARD.parse_points(text).is_ok());
    count > 0
        && moves.len() == usize::from(count)
        && (0..moves.len()).all(|at| moves[at] == POSITION_PASS || is_new_point(at))
        && !is_move_list()
}

pub(super) fn read_position(bytes: &[u8]) -> GameRecord {
    let turn = |&byte: &u8| match byte {
        POSITION_PASS => Move::Pass,
        _ => Move::Place(((byte % SIDE).into(), (byte / SIDE).into())),
    };
    let mut record = GameRecord::with_usual_rule(Size::STANDARD);
    record.add_line(NodeId::ROOT, Side::First, &bytes[1..].iter().map(turn).collect::<Vec<_>>());
    record
}

/// `moves` with the decisions that renju databases keep apart from them. `swaps` has a letter for
/// each chance to swap: one or two from move 3 on, or more from move 1 on. If it has another form,
/// the error holds the actions without it.
pub(super) fn opening_actions(
    moves: &[Move],
    swaps: &str,
    offers: &[Spot],
) -> Result<Vec<Action>, Vec<Action>> {
    let decision = |letter: char| match letter {
        'R' | 'r' | '+' => Some(Action::Swap),
        '-' => Some(Action::Stay),
        _ => None,
    };
    let decisions =
        swaps.chars().map(decision).collect::<Option<Vec<_>>>().filter(|decisions| decisions.len() <= 5);
    let known = decisions.as_deref().unwrap_or_default();
    let first_chance = if known.len() <= 2 { 3 } else { 1 };
    let mut actions = Vec::new();
    for made in 0..=moves.len().max(5) {
        actions.extend(made.checked_sub(first_chance).and_then(|chance| known.get(chance)));
        if made == 4 {
            actions.extend(offers.iter().copied().map(Action::Offer));
        }
        actions.extend(moves.get(made).copied().map(Action::Move));
    }
    if decisions.is_some() { Ok(actions) } else { Err(actions) }
}

/// A .bdt has a game a line: `event=[black,white,result,moves,offered fifth move,swap,comment]`.
pub(super) fn is_bdt(text: &str) -> bool {
    let fields = |line: &str| Some(line.split_once("=[")?.1.matches(',').count() + 1);
    filled_lines(text)
        .next()
        .is_some_and(|(_, line)| !line.starts_with(['(', '#']) && fields(line) >= Some(7))
}

pub(super) fn read_bdt(text: &str) -> impl Iterator<Item = Result<GameRecord, Error>> + '_ {
    filled_lines(text).map(|(number, line)| {
        let mut record = bdt_game(line).map_err(|cause| Error::at(number, cause))?;
        record.set_line_after(NodeId::ROOT, number);
        Ok(record)
    })
}

fn bdt_game(line: &str) -> Result<GameRecord, String> {
    ensure_short(line, "a line")?;
    let malformed = || "a .bdt game reads event=[black,white,result,moves,5A,swap,comment]".to_owned();
    let (event, rest) = line.split_once("=[").ok_or_else(malformed)?;
    let fields: Vec<&str> =
        rest.strip_suffix(']').ok_or_else(malformed)?.splitn(7, ',').map(str::trim).collect();
    let [black, white, result, moves, offer, swap, comment] = fields[..] else { return Err(malformed()) };

    let mut record = GameRecord::with_usual_rule(Size::STANDARD);
    record.event.name = event.trim_matches([',', ' ']).into();
    record.players = BySide([black.into(), white.into()]);
    record.result = match result {
        "+" => Some(Ending::unstated(Some(Side::First))),
        "-" => Some(Ending::unstated(Some(Side::Second))),
        "=" => Some(Ending::unstated(None)),
        "" | "?" => None,
        _ => return Err(format!("the result {:?} is not +, - or =", excerpt(result, 20))),
    };
    let moves = moves.as_bytes().chunks(2).map(bdt_move).collect::<Result<Vec<_>, _>>()?;
    let offers = match offer.trim_matches(['?', '-']).to_ascii_lowercase().as_bytes() {
        [] => Vec::new(),
        // Its columns leave out the letter i.
        [column, row @ ..] => {
            let name = [&[column - u8::from(*column > b'i')], row].concat();
            record
                .setup
                .parse_spots(&String::from_utf8_lossy(&name))
                .map_err(|error| format!("5A: {error}"))?
        }
    };
    let actions = opening_actions(&moves, swap.trim_matches('?'), &offers);
    let actions = actions.map_err(|_| format!("the swap {:?} is not R or -", excerpt(swap, 20)))?;
    record.add_actions(NodeId::ROOT, Side::First, actions.into_iter());
    record.add_note(NodeId::ROOT, Note::Comment(comment.into()));
    Ok(record)
}

/// The column and the row from the bottom, as hexadecimal digits from 1.
fn bdt_move(digits: &[u8]) -> Result<Move, String> {
    match digits.iter().map(|&digit| char::from(digit).to_digit(16)).collect::<Vec<_>>()[..] {
        [Some(0), Some(0)] => Ok(Move::Pass),
        [Some(x @ 1..), Some(y @ 1..)] => Ok(Move::Place((x - 1, u32::from(SIDE) - y))),
        _ => Err(format!("{:?} is not a move such as 88", String::from_utf8_lossy(digits))),
    }
}

/// A .sav has the rows, the columns and the number of moves on a line each, then each move's row and column.
pub(super) fn is_sav(text: &str) -> bool {
    filled_lines(text).take(3).filter(|(_, line)| line.parse::<usize>().is_ok()).count() == 3
}

pub(super) fn read_sav(text: &str) -> Result<GameRecord, Error> {
    let mut lines = filled_lines(text);
    let mut header = || lines.next().and_then(|(_, line)| line.parse().ok()).unwrap_or(0);
    let height = header();
    let size = Size::new(header(), height).map_err(|error| Error::at(1, error))?;
    let count = header();
    let mut record = GameRecord::with_usual_rule(size);
    let mut last = NodeId::ROOT;
    let mut made = 0;
    for (number, line) in lines.take(size.area() + 1) {
        let point = match line.split_whitespace().take(3).map(str::parse).collect::<Vec<_>>()[..] {
            [Ok(y), Ok(x)] => size.point(x, y),
            _ => None,
        };
        let cause = || format!("\"{}\" is not a row and a column of the {size} board", excerpt(line, 40));
        let spot = spot_of_point(point.ok_or_else(|| Error::at(number, cause()))?);
        let parent = last;
        last = record.add_line(parent, Side::after(made), &[Move::Place(spot)]);
        record.set_line_after(parent, number);
        made += 1;
    }
    if made != count {
        return Err(Error::whole(format!("it announces {count} moves, and has {made}")));
    }
    Ok(record)
}
