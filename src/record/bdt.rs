//! RenLib's .bdt: a database of games on the 15×15 board.

use super::opening_actions::opening_actions;
use super::{Error, GameRecord, NodeId, Note, ensure_short, filled_lines};
use crate::game::{BySide, Ending, Move, Side, Spot};
use crate::renju::Size;
use crate::text::excerpt;

const SIDE: u32 = 15;

/// A .bdt has a game a line: `event=[black,white,result,moves,offered fifth move,swap,comment]`.
pub(super) fn is_bdt(text: &str) -> bool {
    let fields = |line: &str| Some(line.split_once("=[")?.1.matches(',').count() + 1);
    filled_lines(text)
        .next()
        .is_some_and(|(_, line)| !line.starts_with(['(', '#']) && fields(line) >= Some(7))
}

pub(super) fn read(text: &str) -> impl Iterator<Item = Result<GameRecord, Error>> + '_ {
    filled_lines(text).map(|(number, line)| {
        let mut record = read_game(line).map_err(|cause| Error::at(number, cause))?;
        record.set_line_after(NodeId::ROOT, number);
        Ok(record)
    })
}

fn read_game(line: &str) -> Result<GameRecord, Error> {
    ensure_short(line, "a line")?;
    let malformed = || Error::whole("a .bdt game reads event=[black,white,result,moves,5A,swap,comment]");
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
        _ => return Err(format!("the result {:?} is not +, - or =", excerpt(result, 20)).into()),
    };
    let moves = moves.as_bytes().chunks(2).map(read_move).collect::<Result<Vec<_>, _>>()?;
    let offers = match offer.trim_matches(['?', '-']).to_ascii_lowercase().as_bytes() {
        [] => Vec::new(),
        // Its columns leave out the letter i.
        [column, row @ ..] => {
            let name = [&[column - u8::from(*column > b'i')], row].concat();
            record
                .setup
                .parse_spots(&String::from_utf8_lossy(&name))
                .map_err(|error| Error::from(error).in_part("5A"))?
        }
    };
    let actions = opening_actions(&moves, swap.trim_matches('?'), &offers);
    let actions = actions.map_err(|_| format!("the swap {:?} is not R or -", excerpt(swap, 20)))?;
    record.add_actions(NodeId::ROOT, Side::First, actions.into_iter());
    record.add_note(NodeId::ROOT, Note::Comment(comment.into()));
    Ok(record)
}

/// The column and the row from the bottom, as hexadecimal digits from 1.
fn read_move(digits: &[u8]) -> Result<Move, String> {
    match digits.iter().map(|&digit| char::from(digit).to_digit(16)).collect::<Vec<_>>()[..] {
        [Some(0), Some(0)] => Ok(Move::Pass),
        [Some(x @ 1..), Some(y @ 1..)] => Ok(Move::Place(Spot { x: x - 1, y: SIDE - y })),
        _ => Err(format!("{:?} is not a move such as 88", String::from_utf8_lossy(digits))),
    }
}
