//! RenLib's .lib: a binary move tree.

use super::{Error, MAX_NODES, Node, Record, Turn, sgf, text};
use crate::renju::{Color, Size};

pub(super) const MAGIC: &[u8] = b"\xffRenLib\xff";
const HEADER: usize = 20;
const HAS_SIBLING: u8 = 0x80;
const IS_LEAF: u8 = 0x40;
/// Older files mark a comment with the higher bit.
const HAS_COMMENT: u8 = 0x08 | 0x20;
const HAS_NO_MOVE: u8 = 0x02;
const IS_EXTENDED: u8 = 0x01;
/// In the second of the two extra bytes.
const HAS_LABEL: u8 = 0x01;

struct Cursor<'a> {
    pairs: &'a [[u8; 2]],
    at: usize,
}

impl Cursor<'_> {
    fn fault(&self, cause: &str) -> Error {
        Error::whole(format!("byte {}: {cause}", HEADER + 2 * self.at))
    }

    fn pair(&mut self) -> Result<[u8; 2], Error> {
        let pair = *self.pairs.get(self.at).ok_or_else(|| self.fault("the file ends inside the tree"))?;
        self.at += 1;
        Ok(pair)
    }

    /// Zero ends a text, and pads it to whole pairs.
    fn text(&mut self) -> Result<Vec<u8>, Error> {
        let mut bytes = Vec::new();
        loop {
            let pair = self.pair()?;
            bytes.extend(pair.into_iter().take_while(|&byte| byte != 0));
            if pair.contains(&0) {
                return Ok(bytes);
            }
        }
    }
}

pub(super) fn read(bytes: &[u8]) -> Result<Record, Error> {
    let body = bytes.get(HEADER..).ok_or_else(|| Error::whole("the file ends inside its header"))?;
    let (mut cursor, mut record) = (Cursor { pairs: body.as_chunks().0, at: 0 }, Record::new(Size::STANDARD));
    // The parent and the colour of each node that is still to come; the last is next.
    let mut pending = vec![(0, Color::Black)];
    // Decoded together, since short texts alone do not show their encoding.
    let (mut texts, mut owners) = (b"..".to_vec(), Vec::new());
    while let Some((parent, color)) = pending.pop().filter(|_| !cursor.pairs.is_empty()) {
        let [place, flags] = cursor.pair()?;
        let extra = if flags & IS_EXTENDED == 0 { 0 } else { cursor.pair()?[1] };
        let point = place
            .checked_sub(1)
            .filter(|_| flags & HAS_NO_MOVE == 0)
            .map(|at| record.size.point(usize::from(at % 16), usize::from(at / 16)));
        let point =
            point.map(|point| point.ok_or_else(|| cursor.fault("a move is off the board"))).transpose()?;
        if record.nodes.len() == MAX_NODES {
            return Err(cursor.fault(&format!("there are more than {MAX_NODES} moves")));
        }
        let (node, next) = match point {
            None if parent == 0 || flags & HAS_NO_MOVE != 0 => (parent, color),
            _ => (
                record.add(
                    parent,
                    Node { turn: Some(Turn { color, point, milliseconds: 0 }), ..Node::default() },
                ),
                !color,
            ),
        };
        for (present, label) in [(flags & HAS_COMMENT != 0, None), (extra & HAS_LABEL != 0, Some(point))] {
            if present {
                texts.push(0);
                texts.extend(cursor.text()?);
                owners.push(label.flatten().map_or((node, "C", String::new()), |point| {
                    (parent, "LB", sgf::coordinates(point) + ":")
                }));
            }
        }
        pending.extend((flags & HAS_SIBLING != 0).then_some((parent, color)));
        pending.extend((flags & IS_LEAF == 0).then_some((node, next)));
    }
    for ((node, name, prefix), text) in owners.into_iter().zip(text::decode(&texts).split('\0').skip(1)) {
        // A backspace parts a comment's title from its body.
        record.nodes[node].notes.push((name.into(), prefix + text.replace('\x08', "\n").trim()));
    }
    Ok(record)
}
