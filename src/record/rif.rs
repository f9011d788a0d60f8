//! RenjuNet's database: XML tables of players, rules and games.

use fxhash::FxHashMap;
use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

use super::{Error, Record, Verdict};
use crate::renju::{Color, Rule, Size};

type Attributes = FxHashMap<String, String>;

#[derive(Default)]
struct Tables {
    players: FxHashMap<String, String>,
    /// Each rule's category: 1 is renju, and 2 gomoku.
    rules: FxHashMap<String, String>,
    /// The line, the attributes and the moves of each game.
    games: Vec<(usize, Attributes, String)>,
}

fn attributes(tag: &BytesStart) -> Result<Attributes, String> {
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    let pair = |attribute: quick_xml::events::attributes::Attribute| {
        // Names with a bare & are common.
        (
            text(attribute.key.as_ref()).to_ascii_lowercase(),
            attribute.unescape_value().map_or_else(|_| text(&attribute.value), String::from),
        )
    };
    tag.attributes()
        .with_checks(false)
        .map(|attribute| attribute.map(pair).map_err(|error| error.to_string()))
        .collect()
}

pub(super) fn read(text: &str) -> Result<Vec<Result<Record, Error>>, Error> {
    let (mut reader, mut tables) = (Reader::from_str(text), Tables::default());
    let (mut line, mut counted, mut in_moves, mut depth) = (1, 0, false, 0_usize);
    loop {
        let event = reader.read_event();
        let reached = (reader.buffer_position() as usize).clamp(counted, text.len());
        line += text.as_bytes()[counted..reached].iter().filter(|&&byte| byte == b'\n').count();
        counted = reached;
        match event.map_err(|error| Error::at(line, error))? {
            ref event @ (Event::Start(ref tag) | Event::Empty(ref tag)) => {
                let (name, opens) =
                    (tag.name().as_ref().to_ascii_lowercase(), matches!(event, Event::Start(_)));
                let mut fields = attributes(tag).map_err(|cause| Error::at(line, cause))?;
                let mut take = |key: &str| fields.remove(key).unwrap_or_default();
                match &name[..] {
                    b"player" => {
                        drop(tables.players.insert(
                            take("id"),
                            format!("{} {}", take("name"), take("surname")).trim().into(),
                        ))
                    }
                    b"rule" => drop(tables.rules.insert(take("id"), take("category"))),
                    b"game" => tables.games.push((line, fields, String::new())),
                    _ => {}
                }
                (in_moves, depth) = (opens && name == b"move", depth + usize::from(opens));
            }
            Event::Text(moves) if in_moves => {
                tables
                    .games
                    .last_mut()
                    .into_iter()
                    .for_each(|game| game.2 += &String::from_utf8_lossy(&moves));
            }
            Event::End(_) if depth <= 1 => break,
            Event::End(_) => (in_moves, depth) = (false, depth - 1),
            Event::Eof if depth > 0 => return Err(Error::at(line, "the file ends inside an element")),
            Event::Eof => break,
            _ => {}
        }
    }
    Ok(tables.games.iter().map(|(line, fields, moves)| tables.game(*line, fields, moves)).collect())
}

impl Tables {
    fn game(&self, line: usize, fields: &Attributes, moves: &str) -> Result<Record, Error> {
        let field = |key: &str| fields.get(key).map_or("", |value| value.trim());
        let mut record = Record::new(Size::STANDARD);
        record.add_line(
            0,
            Color::Black,
            &record.size.parse_points(moves).map_err(|error| Error::at(line, error))?,
        );
        record.nodes.iter_mut().for_each(|node| node.line = line);
        record.rule = Some(if self.rules.get(field("rule")).is_some_and(|category| category == "2") {
            Rule::Exact
        } else {
            Rule::Renju
        });
        record.players = ["black", "white"]
            .map(|side| self.players.get(field(side)).map_or(field(side), String::as_str).to_owned());
        record.verdict = match field("bresult") {
            "1" => Some(Verdict::Won(Color::Black)),
            "0" => Some(Verdict::Won(Color::White)),
            "0.5" => Some(Verdict::Drawn),
            _ => None,
        };
        record.nodes[0].notes.extend(fields.get("id").map(|id| ("GN".into(), format!("RenjuNet game {id}"))));
        Ok(record)
    }
}
