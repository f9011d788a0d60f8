//! Yixin-Board's .sav.

use super::{Error, GameRecord, NodeId, filled_lines};
use crate::game::{Move, Side, spot_of_point};
use crate::renju::Size;
use crate::text::excerpt;

/// A .sav has the rows, the columns and the number of moves on a line each, then each move's row and column.
pub(super) fn is_sav(text: &str) -> bool {
    filled_lines(text).take(3).filter(|(_, line)| line.parse::<usize>().is_ok()).count() == 3
}

pub(super) fn read(text: &str) -> Result<GameRecord, Error> {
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
