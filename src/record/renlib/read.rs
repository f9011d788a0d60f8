//! From a library to a record.

use std::ops::Range;

use fxhash::FxHashMap;

use super::layout::*;
use crate::game::{Action, ErrorReason, Move, Side, Spot, spot_of_point};
use crate::record::{
    Decoding, Encoding, Error, GameRecord, MAX_DEPTH, MAX_FIELD_BYTES, MAX_NOTE_BYTES, MAX_NOTES, NodeId,
    Note,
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
    fn fault(&self, cause: impl Into<Error>) -> Error {
        cause.into().in_part(&format!("byte {}", self.at))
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

    fn text(&mut self, is_old: bool) -> Result<Vec<u8>, Error> {
        let is_last = |byte: &u8| if is_old { !byte.is_ascii() } else { *byte == 0 };
        let mut text = Vec::new();
        for _ in 0..MAX_FIELD_BYTES / 2 {
            let pair = self.pair()?;
            let last = pair.iter().position(is_last);
            let letters = pair[..last.map_or(2, |last| last + 1)].iter();
            text.extend(
                letters.map(|&byte| if is_old { byte & 0x7F } else { byte }).filter(|&byte| byte != 0),
            );
            if last.is_some() {
                return Ok(text);
            }
        }
        Err(self.fault(Error::too_large(format!("a comment is longer than {} MiB", MAX_FIELD_BYTES >> 20))))
    }

    fn node(&mut self) -> Result<Stored, Error> {
        let [place, flags] = self.pair()?;
        let has_label = flags & IS_EXTENDED != 0 && self.pair()?[1] & HAS_LABEL != 0;
        let mut node = Stored { spot: None, flags, comment: None, label: None };
        if let Some(at) = place.checked_sub(1) {
            let point = Size::STANDARD.point(usize::from(at % 16), usize::from(at / 16));
            node.spot =
                Some(spot_of_point(point.ok_or_else(|| {
                    self.fault(Error::new(ErrorReason::OffBoard, "a move is off the board"))
                })?));
        }
        if flags & (HAS_COMMENT | HAS_OLD_COMMENT) != 0 {
            node.comment = Some(self.text(flags & HAS_OLD_COMMENT != 0)?);
        }
        if has_label {
            node.label = Some(self.text(false)?);
        }
        Ok(node)
    }

    /// Goes to the end of the tree, and gives its comments and labels, one a line.
    fn all_texts(&mut self) -> Result<Vec<u8>, Error> {
        let mut texts = Vec::new();
        let mut pending = 1;
        let mut has_leaf = false;
        // A saved position is one line of a tree, and just stops.
        while pending > 0 && (has_leaf || self.pairs_left() > 0) {
            let Stored { flags, comment, label, .. } = self.node()?;
            for text in [comment, label].into_iter().flatten() {
                texts.extend(text);
                texts.push(b'\n');
            }
            pending = pending + usize::from(flags & HAS_SIBLING != 0) - usize::from(flags & IS_LEAF != 0);
            has_leaf |= flags & IS_LEAF != 0;
            if texts.len() > MAX_NOTE_BYTES || pending > MAX_NOTES {
                let most = MAX_NOTE_BYTES >> 20;
                return Err(self.fault(Error::too_large(format!(
                    "there are more than {MAX_NOTES} open variations, or {most} MiB of comments and labels"
                ))));
            }
        }
        Ok(texts)
    }
}

fn text(encoding: Encoding, bytes: &[u8]) -> String {
    encoding.read(bytes).replace(TITLE_END, "\n")
}

/// A node as the file has it.
struct Stored {
    spot: Option<Spot>,
    flags: u8,
    comment: Option<Vec<u8>>,
    label: Option<Vec<u8>>,
}

/// A file whose tree is known to be whole.
pub(in crate::record) struct Library {
    bytes: Vec<u8>,
    tree: Range<usize>,
    pub decoding: Decoding,
}

impl Library {
    pub fn new(bytes: Vec<u8>, encoding: Option<Encoding>) -> Result<Self, Error> {
        let start = if bytes.starts_with(MAGIC) { HEADER_BYTES } else { 0 };
        if start > bytes.len() {
            return Err(Error::whole("the file ends inside its header"));
        }
        let mut cursor = Cursor { bytes: &bytes, at: start };
        let decoding = Decoding::of_texts(&cursor.all_texts()?, encoding);
        Ok(Self { tree: start..cursor.at, bytes, decoding })
    }

    /// Whether more than padding follows the tree.
    pub fn has_unread_bytes(&self) -> bool {
        let rest = &self.bytes[self.tree.end..];
        rest.len() > 1 && rest.iter().any(|&byte| byte != 0)
    }

    /// Its comments and labels as a record has them, each with its bytes.
    pub fn texts(&self) -> Result<Texts, Error> {
        let mut texts = Texts::default();
        let mut cursor = Cursor { bytes: &self.bytes[..self.tree.end], at: self.tree.start };
        while cursor.pairs_left() > 0 {
            let Stored { comment, label, .. } = cursor.node()?;
            for (kind, bytes) in [(TextKind::Comment, comment), (TextKind::Label, label)] {
                let Some(bytes) = bytes else { continue };
                texts.add((kind, text(self.decoding.encoding, &bytes).trim().to_owned()), bytes);
            }
        }
        Ok(texts)
    }

    /// The tree, in pieces of about `size` nodes.
    pub fn pieces(&self, size: usize) -> Pieces<'_> {
        let (tree, rest) = self.bytes.split_at(self.tree.end);
        let mut record = GameRecord::with_usual_rule(Size::STANDARD);
        if self.has_unread_bytes() {
            record.cautions.push(format!("{} bytes after the end of its tree are left out", rest.len()));
        }
        Pieces {
            cursor: Cursor { bytes: tree, at: self.tree.start },
            encoding: self.decoding.encoding,
            size,
            record,
            pending: vec![(NodeId::ROOT, Side::First)],
            has_root: false,
        }
    }
}

/// A library as one record, or as several that each start with the line that leads to their part.
pub(in crate::record) struct Pieces<'a> {
    /// It ends with the tree.
    cursor: Cursor<'a>,
    encoding: Encoding,
    /// A piece ends after so many nodes.
    size: usize,
    record: GameRecord,
    /// The parent and the side of each node that is still to come; the last is next.
    pending: Vec<(NodeId, Side)>,
    has_root: bool,
}

impl Pieces<'_> {
    fn add_node(&mut self, parent: NodeId, side: Side) -> Result<(), Error> {
        let Stored { spot, flags, comment, label } = self.cursor.node()?;
        let is_root =
            spot.is_none() && parent == NodeId::ROOT && !std::mem::replace(&mut self.has_root, true);
        let (node, next) = if is_root || flags & HAS_NO_MOVE != 0 {
            (parent, side)
        } else {
            let mv = spot.map_or(Move::Pass, Move::Place);
            (self.record.add(parent, side, Some(Action::Move(mv))), !side)
        };
        for (flag, name) in MARKS {
            let mark = || Note::Property(name.into(), "1".into());
            if flags & flag != 0 && !self.record.notes(node).contains(&mark()) {
                self.record.add_note(node, mark());
            }
        }
        if let Some(comment) = comment {
            let text = text(self.encoding, &comment);
            self.record.add_note(node, Note::Comment(text));
        }
        if let Some(label) = label {
            let text = text(self.encoding, &label);
            match spot {
                Some(spot) => self.record.add_note(parent, Note::Label(spot, text)),
                None => self.record.add_note(node, Note::Comment(text)),
            }
        }
        if flags & HAS_SIBLING != 0 {
            self.pending.push((parent, side));
        }
        if flags & IS_LEAF == 0 {
            self.pending.push((node, next));
        }
        self.record.ensure_room().map_err(|cause| self.cursor.fault(cause))
    }

    /// Gives up the record so far. All that is pending hangs from one line, with which the next one starts.
    fn cut(&mut self) -> Result<GameRecord, Error> {
        let piece = std::mem::replace(&mut self.record, GameRecord::with_usual_rule(Size::STANDARD));
        let line = piece.path(self.pending.last().map_or(NodeId::ROOT, |last| last.0));
        let mut copies = FxHashMap::from_iter([(NodeId::ROOT, NodeId::ROOT)]);
        if line.len() > MAX_DEPTH && self.cursor.pairs_left() > 0 {
            return Err(self
                .cursor
                .fault(Error::too_large(format!("a line of play has more than {MAX_DEPTH} moves"))));
        }
        for pair in line.windows(2) {
            let side = piece.move_at(pair[1]).map_or(Side::First, |(side, _)| side);
            copies.insert(pair[1], self.record.add(copies[&pair[0]], side, piece.action(pair[1])));
        }
        self.pending.iter_mut().for_each(|pending| pending.0 = copies[&pending.0]);
        Ok(piece)
    }
}

impl Iterator for Pieces<'_> {
    type Item = Result<GameRecord, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        self.pending.first()?;
        let mut fill = || {
            // A last piece of one short line would pass for a game.
            while self.cursor.pairs_left() > 0
                && (self.record.node_count() < self.size || self.cursor.pairs_left() < MAX_DEPTH)
            {
                let Some((parent, side)) = self.pending.pop() else { break };
                self.add_node(parent, side)?;
            }
            self.cut()
        };
        let piece = fill();
        if piece.is_err() || self.cursor.pairs_left() == 0 {
            self.pending.clear();
        }
        Some(piece)
    }
}
