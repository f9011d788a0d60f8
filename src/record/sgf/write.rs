//! From a record to SGF.

use smallvec::SmallVec;

use super::names::{DECLARE, DOSA, IMPOSED, MOVE_LIMIT, OFFER, SWAP, TIMES};
use super::{dosa, result};
use crate::game::{Action, Move, MoveLimit, Side, Spot};
use crate::record::rule_title::{OPENING_RULE, RULE};
use crate::record::{GameRecord, NodeId, Note};

/// Room for a usual header.
const HEADER_BYTES: usize = 128;

type Property<'a> = (&'a str, String);

fn coordinate_letters(Spot { x, y }: Spot) -> [char; 2] {
    [x, y].map(|at| char::from(b'a' + at.min(25) as u8))
}

fn coordinates(spot: Spot) -> String {
    String::from_iter(coordinate_letters(spot))
}

fn letter(side: Side) -> &'static str {
    match side {
        Side::First => "B",
        Side::Second => "W",
    }
}

/// The whole tree, with its notes.
pub(in crate::record) fn write(record: &GameRecord) -> String {
    enum Next {
        Node(NodeId),
        Open,
        Close,
    }
    let mut text = String::with_capacity(HEADER_BYTES + ";B[hh]".len() * record.node_count());
    text.push('(');
    let mut pending = vec![Next::Close, Next::Node(NodeId::ROOT)];
    while let Some(next) = pending.pop() {
        match next {
            Next::Open if text.ends_with('\n') => text.push('('),
            Next::Open => text += "\n(",
            Next::Close => text.push(')'),
            Next::Node(node) => {
                write_node(&mut text, record, node);
                match record.children(node).collect::<SmallVec<[NodeId; 4]>>()[..] {
                    [only] => pending.push(Next::Node(only)),
                    ref several => {
                        for &child in several.iter().rev() {
                            pending.extend([Next::Close, Next::Node(child), Next::Open]);
                        }
                    }
                }
            }
        }
    }
    text + "\n"
}

fn write_node(text: &mut String, record: &GameRecord, node: NodeId) {
    // Nearly every node is a bare move, which needs no list of properties.
    if let (Some((side, Move::Place(spot))), []) = (record.move_at(node), record.notes(node)) {
        let [x, y] = coordinate_letters(spot);
        text.extend([";", letter(side)]);
        text.extend(['[', x, y, ']']);
        return;
    }
    let mut properties =
        if node == NodeId::ROOT { header(record) } else { Vec::from_iter(action(record, node)) };
    let mut notes: Vec<Property> = record.notes(node).iter().map(note).collect();
    // A property may stand in a node only once, and the header's own values outrank carried ones.
    notes.retain(|note| properties.iter().all(|own| own.0 != note.0));
    notes.sort_by_key(|note| note.0);
    properties.extend(notes);

    text.push(';');
    let mut last_name = "";
    for (name, value) in properties {
        if name != last_name {
            *text += name;
        }
        last_name = name;
        text.extend(["[", &value.replace('\\', "\\\\").replace(']', "\\]"), "]"]);
    }
    if node == NodeId::ROOT {
        text.push('\n');
    }
}

fn action(record: &GameRecord, node: NodeId) -> Option<Property<'static>> {
    Some(match record.action(node)? {
        Action::Swap => (SWAP, "yes".into()),
        Action::Stay => (SWAP, "no".into()),
        Action::Defer => (SWAP, "defer".into()),
        Action::Declare(number) => (DECLARE, number.to_string()),
        Action::Offer(spot) => (OFFER, coordinates(spot)),
        Action::Move(_) | Action::Choose(_) => match record.move_at(node)? {
            (side, Move::Place(spot)) => (letter(side), coordinates(spot)),
            (side, Move::Step(from, to)) => {
                (letter(side), format!("{}:{}", coordinates(from), coordinates(to)))
            }
            (side, Move::Pass) => (letter(side), String::new()),
        },
    })
}

fn note(note: &Note) -> Property<'_> {
    match note {
        Note::Comment(text) => ("C", text.clone()),
        Note::Label(spot, text) => ("LB", format!("{}:{text}", coordinates(*spot))),
        Note::Stone(spot, Some(Side::First)) => ("AB", coordinates(*spot)),
        Note::Stone(spot, Some(Side::Second)) => ("AW", coordinates(*spot)),
        Note::Stone(spot, None) => ("AE", coordinates(*spot)),
        Note::ToMove(side) => ("PL", letter(*side).into()),
        Note::Property(name, value) => (name, value.clone()),
    }
}

fn header(record: &GameRecord) -> Vec<Property<'static>> {
    let GameRecord { setup, players, event, .. } = record;
    let (width, height) = setup.extent();
    let rule = match setup.rule_and_size() {
        None => DOSA.to_owned(),
        Some(_) if record.rule_assumed => String::new(),
        Some((rule, _)) => rule.code().to_string(),
    };
    let result = record.result.map(|ending| result::write(ending, &record.result_note));
    let limit = (setup.limit != MoveLimit::Unstated).then(|| setup.planned_limit().to_string());
    let times: Vec<String> = record.times.iter().map(u32::to_string).collect();
    let mut header = vec![
        ("FF", "4".into()),
        // SGF has no number for DOSA.
        ("GM", if setup.is_dosa() { String::new() } else { "4".into() }),
        ("CA", "UTF-8".into()),
        ("SZ", if width == height { width.to_string() } else { format!("{width}:{height}") }),
        (RULE, rule),
        ("PB", players[Side::First].clone()),
        ("PW", players[Side::Second].clone()),
        ("RE", result.unwrap_or_default()),
        ("EV", event.name.clone()),
        ("RO", event.round.clone()),
        ("DT", event.date.clone()),
        ("GN", event.title.clone()),
        ("GC", event.remark.clone()),
        (OPENING_RULE, setup.opening_rule.map(|rule| rule.to_string()).unwrap_or_default()),
        (MOVE_LIMIT, limit.unwrap_or_default()),
        (IMPOSED, if record.imposed > 0 { record.imposed.to_string() } else { String::new() }),
        (TIMES, times.join(" ")),
    ];
    header.extend(dosa::start(setup));
    header.retain(|(_, value)| !value.is_empty());
    header
}
