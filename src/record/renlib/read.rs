//! From a library to a record.

use super::*;
use crate::game::{Action, Move, Side, Spot, spot_of_point};
use crate::record::{
    Encoding, Error, GameRecord, MAX_FIELD_BYTES, MAX_NOTE_BYTES, MAX_NOTES, NodeId, Note, decode,
};
use crate::renju::Size;

/// The oldest libraries have no header, and start with this move.
const CENTRE: u8 = 0x78;

pub(in crate::record) fn is_library(bytes: &[u8]) -> bool {
    // That move is also the letter x, but no text goes on as flags do.
    let is_flags = |flags: &u8| !(b'!'..=b'~').contains(flags) || *flags == IS_LEAF;
    let is_headless = bytes.first() == Some(&CENTRE)
        && bytes.get(1).is_some_and(is_flags)
        && (bytes.contains(&0) || bytes.len() == 2);
    bytes.starts_with(MAGIC) || is_headless
}

struct Cursor<'a> {
    bytes: &'a [u8],
    at: usize,
}

impl Cursor<'_> {
    fn fault(&self, cause: &str) -> Error {
        Error::whole(format!("byte {}: {cause}", self.at))
    }

    fn pairs_left(&self) -> usize {
        (self.bytes.len() - self.at) / 2
    }

    fn pair(&mut self) -> Result<[u8; 2], Error> {
        let pair = *self.bytes[self.at..]
            .first_chunk()
            .ok_or_else(|| self.fault("the file ends inside the tree"))?;
        self.at += 2;
        Ok(pair)
    }

    /// Adds a text to `texts`, and a zero after it.
    fn text(&mut self, is_old: bool, texts: &mut Vec<u8>) -> Result<(), Error> {
        let is_last = |byte: &u8| if is_old { !byte.is_ascii() } else { *byte == 0 };
        for _ in 0..MAX_FIELD_BYTES / 2 {
            let pair = self.pair()?;
            let last = pair.iter().position(is_last);
            let letters = pair[..last.map_or(2, |last| last + 1)].iter();
            texts.extend(
                letters.map(|&byte| if is_old { byte & 0x7F } else { byte }).filter(|&byte| byte != 0),
            );
            if last.is_some() {
                texts.push(0);
                return Ok(());
            }
        }
        Err(self.fault(&format!("a comment is longer than {} MiB", MAX_FIELD_BYTES >> 20)))
    }
}

struct Builder {
    record: GameRecord,
    /// Decoded together, since short texts alone do not show their encoding.
    texts: Vec<u8>,
    /// Each text's node, and its point if it is a label.
    owners: Vec<(NodeId, Option<Spot>)>,
    /// The parent and the side of each node that is still to come; the last is next.
    pending: Vec<(NodeId, Side)>,
    has_root: bool,
    has_leaf: bool,
}

pub(in crate::record) fn read(bytes: &[u8], encoding: Option<Encoding>) -> Result<GameRecord, Error> {
    let mut cursor = Cursor { bytes, at: if bytes.starts_with(MAGIC) { HEADER_BYTES } else { 0 } };
    if cursor.at > bytes.len() {
        return Err(Error::whole("the file ends inside its header"));
    }
    let mut builder = Builder {
        record: GameRecord::with_usual_rule(Size::STANDARD),
        // Texts that began the stream could pass for a byte order mark.
        texts: vec![0],
        owners: Vec::new(),
        pending: vec![(NodeId::ROOT, Side::First)],
        has_root: false,
        has_leaf: false,
    };
    while let Some((parent, side)) = builder.pending.pop() {
        if cursor.pairs_left() == 0 {
            // A saved position is one line of a tree, and just stops.
            if builder.has_leaf {
                return Err(cursor.fault("the file ends inside the tree"));
            }
            break;
        }
        builder.add_node(&mut cursor, parent, side)?;
    }
    let mut record = builder.record;
    if cursor.pairs_left() > 0 && bytes[cursor.at..].iter().any(|&byte| byte != 0) {
        record
            .cautions
            .push(format!("{} bytes after the end of its tree are left out", bytes.len() - cursor.at));
    }

    let decoded = decode(builder.texts, encoding)?;
    record.cautions.extend(decoded.doubt);
    for ((node, label), text) in builder.owners.into_iter().zip(decoded.text.split('\0').skip(1)) {
        let text = text.replace(TITLE_END, "\n");
        record.add_note(
            node,
            match label {
                Some(spot) => Note::Label(spot, text),
                None => Note::Comment(text),
            },
        );
        record.ensure_room().map_err(Error::whole)?;
    }
    Ok(record)
}

impl Builder {
    fn add_node(&mut self, cursor: &mut Cursor, parent: NodeId, side: Side) -> Result<(), Error> {
        let [place, flags] = cursor.pair()?;
        let extra = if flags & IS_EXTENDED == 0 { 0 } else { cursor.pair()?[1] };
        let spot = match place.checked_sub(1) {
            Some(at) => {
                let point = Size::STANDARD.point(usize::from(at % 16), usize::from(at / 16));
                Some(spot_of_point(point.ok_or_else(|| cursor.fault("a move is off the board"))?))
            }
            None => None,
        };
        let is_root =
            spot.is_none() && parent == NodeId::ROOT && !std::mem::replace(&mut self.has_root, true);
        let (node, next) = if is_root || flags & HAS_NO_MOVE != 0 {
            (parent, side)
        } else {
            let turn = spot.map_or(Move::Pass, Move::Place);
            (self.record.add(parent, side, Some(Action::Move(turn))), !side)
        };

        if flags & (HAS_COMMENT | HAS_OLD_COMMENT) != 0 {
            cursor.text(flags & HAS_OLD_COMMENT != 0, &mut self.texts)?;
            self.owners.push((node, None));
        }
        if extra & HAS_LABEL != 0 {
            cursor.text(false, &mut self.texts)?;
            self.owners.push(if spot.is_some() { (parent, spot) } else { (node, None) });
        }
        for (flag, name) in MARKS {
            let mark = || Note::Property(name.into(), "1".into());
            if flags & flag != 0 && !self.record.notes(node).contains(&mark()) {
                self.record.add_note(node, mark());
            }
        }
        if flags & HAS_SIBLING != 0 {
            self.pending.push((parent, side));
        }
        if flags & IS_LEAF == 0 {
            self.pending.push((node, next));
        }
        self.has_leaf |= flags & IS_LEAF != 0;

        if self.owners.len() > MAX_NOTES
            || self.texts.len() > MAX_NOTE_BYTES
            || self.pending.len() > MAX_NOTES
        {
            return Err(cursor.fault(&format!(
                "there are more than {MAX_NOTES} comments and labels, or {} MiB of them",
                MAX_NOTE_BYTES >> 20
            )));
        }
        self.record.ensure_room().map_err(|cause| cursor.fault(&cause))
    }
}
