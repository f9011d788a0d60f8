//! From a record to a library.

use std::collections::BTreeSet;

use super::layout::*;
use crate::game::{Move, Side, Spot};
use crate::record::plain::{plain_main_line, plain_move};
use crate::record::{Encoding, Error, Format, GameRecord, Loss, NodeId, Note};
use crate::renju::Size;

/// The first version with labels and a root of its own.
const VERSION: [u8; 2] = [3, 4];

pub(in crate::record) fn drops_properties(record: &GameRecord) -> bool {
    let is_dropped =
        |note: &Note| matches!(note, Note::Property(name, _) if MARKS.iter().all(|mark| mark.1 != name));
    record.nodes().any(|node| record.notes(node).iter().any(is_dropped))
}

/// One node of the library.
struct Entry<'a> {
    /// `None` for a label on an empty point.
    node: Option<NodeId>,
    spot: Option<Spot>,
    label: Option<&'a str>,
    /// The side to move after it.
    next: Side,
    has_sibling: bool,
}

struct Writer<'a> {
    record: &'a GameRecord,
    encoding: Encoding,
    known: Texts,
    losses: &'a mut BTreeSet<Loss>,
    bytes: Vec<u8>,
}

/// Fails unless a library can hold the board and the main line.
pub(in crate::record) fn ensure_fits(record: &GameRecord) -> Result<(), Error> {
    if record.setup.rule_and_size().is_none_or(|(_, size)| size != Size::STANDARD) {
        return Err(Error::wrong_game(".lib cannot hold a board other than 15x15; use SGF"));
    }
    plain_main_line(record, Format::Library).map(drop)
}

/// A text that is `known` keeps its bytes.
pub(in crate::record) fn write(
    record: &GameRecord,
    encoding: Encoding,
    known: Texts,
    losses: &mut BTreeSet<Loss>,
) -> Result<Vec<u8>, Error> {
    ensure_fits(record)?;
    let mut bytes = [MAGIC, &VERSION].concat();
    bytes.resize(HEADER_BYTES, 0xFF);
    let mut writer = Writer { record, encoding, known, losses, bytes };
    let mut pending = vec![Entry {
        node: Some(NodeId::ROOT),
        spot: None,
        label: None,
        next: Side::First,
        has_sibling: false,
    }];
    while let Some(entry) = pending.pop() {
        let (notes, children) = match entry.node {
            Some(node) => writer.gather(node, entry.next),
            None => (Vec::new(), Vec::new()),
        };
        writer.write_entry(&entry, &notes, children.is_empty());
        pending.extend(children.into_iter().rev());
    }
    Ok(writer.bytes)
}

impl<'a> Writer<'a> {
    /// The notes of `node` and the entries after it. Nodes without a move melt into it.
    fn gather(&mut self, node: NodeId, side: Side) -> (Vec<&'a Note>, Vec<Entry<'a>>) {
        let record = self.record;
        let later = |node: NodeId| record.children(node).collect::<Vec<_>>().into_iter().rev();
        let mut notes: Vec<&Note> = record.notes(node).iter().collect();
        let mut entries = Vec::new();
        let mut unseen: Vec<NodeId> = later(node).collect();
        while let Some(child) = unseen.pop() {
            let Ok(mv) = plain_move(record, child, side, Format::Library) else {
                self.losses.insert(Loss::VariationsOutOfTurn);
                continue;
            };
            if let Some(mv) = mv {
                let spot = if let Move::Place(spot) = mv { Some(spot) } else { None };
                entries.push(Entry { node: Some(child), spot, label: None, next: !side, has_sibling: true });
                continue;
            }
            let is_alone = entries.is_empty() && unseen.is_empty();
            if record.children(child).next().is_none() && !is_alone {
                self.losses.insert(Loss::EmptyVariations);
            }
            notes.extend(record.notes(child));
            unseen.extend(later(child));
        }
        for note in &notes {
            let Note::Label(spot, text) = note else { continue };
            match entries.iter_mut().find(|entry| entry.spot == Some(*spot) && entry.label.is_none()) {
                Some(entry) => entry.label = Some(text),
                None => entries.push(Entry {
                    node: None,
                    spot: Some(*spot),
                    label: Some(text),
                    next: side,
                    has_sibling: true,
                }),
            }
        }
        if let Some(last) = entries.last_mut() {
            last.has_sibling = false;
        }
        (notes, entries)
    }

    fn write_entry(&mut self, entry: &Entry, notes: &[&Note], is_leaf: bool) {
        let mut comments = Vec::new();
        let mut flags = 0;
        for note in notes {
            match note {
                Note::Comment(text) => comments.push(text.as_str()),
                Note::Property(name, _) => {
                    flags |= MARKS.iter().find(|mark| mark.1 == name).map_or(0, |mark| mark.0)
                }
                _ => {}
            }
        }
        let wanted = [
            (HAS_SIBLING, entry.has_sibling),
            (IS_LEAF, is_leaf),
            (HAS_COMMENT, !comments.is_empty()),
            (HAS_NO_MOVE, entry.node.is_none()),
            (IS_EXTENDED, entry.label.is_some()),
        ];
        flags |= wanted.into_iter().filter(|flag| flag.1).map(|flag| flag.0).sum::<u8>();
        self.bytes.extend([entry.spot.map_or(0, |Spot { x, y }| (16 * y + x + 1) as u8), flags]);
        if entry.label.is_some() {
            self.bytes.extend([0, HAS_LABEL]);
        }
        if !comments.is_empty() {
            self.write_text(TextKind::Comment, comments.join("\n"));
        }
        if let Some(label) = entry.label {
            self.write_text(TextKind::Label, label.to_owned());
        }
    }

    fn write_text(&mut self, kind: TextKind, text: String) {
        let key = (kind, text);
        let bytes = self.known.take(&key).unwrap_or_else(|| self.encode(kind, &key.1));
        self.bytes.extend(bytes);
        self.bytes.resize((self.bytes.len() + 1).next_multiple_of(2), 0);
    }

    fn encode(&mut self, kind: TextKind, text: &str) -> Vec<u8> {
        let mut text = text.replace('\0', " ");
        if kind == TextKind::Comment {
            text = text.replacen('\n', &TITLE_END.to_string(), 1).replace('\n', "\r\n");
        }
        self.encoding.write(&text, self.losses)
    }
}
