//! RenjuNet's database: XML tables of players, rules, tournaments and games.

use fxhash::FxHashMap;
use quick_xml::events::{BytesStart, Event};

use super::opening_actions::opening_actions;
use super::rule_title::RuleTitle;
use super::{Encoding, Error, GameRecord, MAX_DEPTH, MAX_GAMES, NodeId, Note, ensure_short};
use crate::game::{BySide, Ending, Side};
use crate::renju::{Rule, Size};

const MAX_ATTRIBUTES: usize = 100;

type Attributes = Vec<(String, String)>;

/// What the XML declaration says.
pub(super) fn declared_encoding(bytes: &[u8]) -> Option<Encoding> {
    let head = &bytes[..bytes.len().min(256)];
    let Ok(Event::Decl(declaration)) = quick_xml::Reader::from_reader(head.trim_ascii_start()).read_event()
    else {
        return None;
    };
    std::str::from_utf8(&declaration.encoding()?.ok()?).ok()?.parse().ok()
}

/// A tag or a text. An empty element opens and closes.
enum Token {
    Open(String, Attributes),
    Text(String),
    Close(String),
}

struct Tokens<'a> {
    text: &'a str,
    reader: quick_xml::Reader<&'a [u8]>,
    line: usize,
    /// The lines before this byte are counted.
    counted: usize,
    depth: usize,
    ended: bool,
}

impl<'a> Tokens<'a> {
    fn new(text: &'a str) -> Self {
        let mut reader = quick_xml::Reader::from_str(text);
        reader.config_mut().expand_empty_elements = true;
        Self { text, reader, line: 1, counted: 0, depth: 0, ended: false }
    }

    /// A fault is the last token.
    fn next(&mut self) -> Option<Result<Token, Error>> {
        while !self.ended {
            match self.read() {
                Ok(None) => {}
                Ok(Some(token)) => return Some(Ok(token)),
                Err(cause) => {
                    self.ended = true;
                    return Some(Err(Error::at(self.line, cause)));
                }
            }
        }
        None
    }

    fn read(&mut self) -> Result<Option<Token>, Error> {
        let event = self.reader.read_event();
        let reached = (self.reader.buffer_position() as usize).clamp(self.counted, self.text.len());
        let passed = &self.text.as_bytes()[self.counted..reached];
        self.line += passed.iter().filter(|&&byte| byte == b'\n').count();
        self.counted = reached;
        ensure_short(&String::from_utf8_lossy(passed), "a tag or a text")?;
        let name = |bytes: &[u8]| String::from_utf8_lossy(bytes).to_lowercase();
        Ok(match event.map_err(|error| error.to_string())? {
            Event::Start(_) if self.depth == MAX_DEPTH => {
                return Err(Error::too_large(format!("elements nest deeper than {MAX_DEPTH}")));
            }
            Event::Start(tag) => {
                self.depth += 1;
                Some(Token::Open(name(tag.name().as_ref()), attributes(&tag)?))
            }
            Event::End(tag) => {
                self.depth = self.depth.saturating_sub(1);
                Some(Token::Close(name(tag.name().as_ref())))
            }
            Event::Text(text) => Some(Token::Text(unescaped(&text))),
            Event::CData(text) => Some(Token::Text(String::from_utf8_lossy(&text).into_owned())),
            Event::Eof if self.depth > 0 => return Err("the file ends inside an element".into()),
            Event::Eof => {
                self.ended = true;
                None
            }
            _ => None,
        })
    }
}

/// Names with a bare & are common, and stay as they are.
fn unescaped(raw: &[u8]) -> String {
    let text = String::from_utf8_lossy(raw);
    quick_xml::escape::unescape(&text).map_or_else(|_| text.to_string(), String::from)
}

fn attributes(tag: &BytesStart) -> Result<Attributes, Error> {
    let mut pairs = Attributes::new();
    for attribute in tag.attributes().with_checks(false) {
        let attribute = attribute.map_err(|error| error.to_string())?;
        if pairs.len() == MAX_ATTRIBUTES {
            return Err(Error::too_large(format!("a tag has more than {MAX_ATTRIBUTES} attributes")));
        }
        let key = String::from_utf8_lossy(attribute.key.as_ref()).to_lowercase();
        pairs.push((key, unescaped(&attribute.value).trim().to_owned()));
    }
    Ok(pairs)
}

/// Removes the value of `key`, which is empty if there is none.
fn take(attributes: &mut Attributes, key: &str) -> String {
    let place = attributes.iter().position(|attribute| attribute.0 == key);
    place.map(|place| attributes.remove(place).1).unwrap_or_default()
}

#[derive(Default)]
struct Tables {
    players: FxHashMap<String, String>,
    /// The name and the first day.
    tournaments: FxHashMap<String, (String, String)>,
    rules: FxHashMap<String, RuleTitle>,
}

impl Tables {
    /// Tables may follow the games, so they take a pass of their own. The games' pass names any fault.
    fn of(text: &str) -> Result<Self, Error> {
        let mut tables = Self::default();
        let mut tokens = Tokens::new(text);
        while let Some(Ok(token)) = tokens.next() {
            let Token::Open(name, mut attributes) = token else { continue };
            let mut field = |key: &str| take(&mut attributes, key);
            let id = field("id");
            match name.as_str() {
                "player" => {
                    tables
                        .players
                        .insert(id, format!("{} {}", field("name"), field("surname")).trim().into());
                }
                "tournament" => {
                    tables.tournaments.insert(id, (field("name"), field("start")));
                }
                "rule" => {
                    let mut title = RuleTitle::parse(&field("name"));
                    match field("category").as_str() {
                        "1" => title.rule = Some(Rule::Renju),
                        "2" => title.rule = Some(Rule::Exact),
                        _ => {}
                    }
                    tables.rules.insert(id, title);
                }
                _ => {}
            }
            if tables.players.len() + tables.tournaments.len() + tables.rules.len() > MAX_GAMES {
                return Err(Error::too_large(format!("its tables have more than {MAX_GAMES} rows"))
                    .on_line(tokens.line));
            }
        }
        Ok(tables)
    }

    fn game(&self, mut attributes: Attributes, moves: &str, info: String) -> Result<GameRecord, Error> {
        let mut record = GameRecord::with_usual_rule(Size::STANDARD);
        let mut field = |key: &str| take(&mut attributes, key);
        let mut carried = Attributes::new();

        let rule = field("rule");
        match self.rules.get(&rule) {
            Some(title) => title.apply(&mut record),
            None => carried.push(("rule".into(), rule)),
        }
        let names = BySide([field("black"), field("white")]);
        record.players =
            BySide::from_fn(|side| self.players.get(&names[side]).unwrap_or(&names[side]).clone());
        let tournament = field("tournament");
        (record.event.name, record.event.date) =
            self.tournaments.get(&tournament).cloned().unwrap_or((tournament, String::new()));
        record.event.round = field("round");
        let id = field("id");
        if !id.is_empty() {
            record.event.title = format!("RenjuNet game {id}");
        }
        match field("bresult").as_str() {
            "1" => record.result = Some(Ending::unstated(Some(Side::First))),
            "0" => record.result = Some(Ending::unstated(Some(Side::Second))),
            "0.5" | "0,5" => record.result = Some(Ending::unstated(None)),
            other => carried.push(("bresult".into(), other.into())),
        }

        let moves = record.setup.parse_moves(moves)?;
        let alt = field("alt");
        let offers = record.setup.parse_spots(&alt).unwrap_or_else(|_| {
            carried.push(("alt".into(), alt));
            Vec::new()
        });
        let swap = field("swap");
        let actions = opening_actions(&moves, &swap, &offers).unwrap_or_else(|actions| {
            carried.push(("swap".into(), swap));
            actions
        });
        record.add_actions(NodeId::ROOT, Side::First, actions.into_iter());
        record.add_note(NodeId::ROOT, Note::Comment(info));
        for (key, value) in carried.into_iter().chain(attributes).filter(|(_, value)| !value.is_empty()) {
            record.add_note(NodeId::ROOT, Note::Property("RENJUNET".into(), format!("{key}={value}")));
        }
        Ok(record)
    }

    /// Reads the rest of the `game` element that has just opened.
    fn read_game(&self, tokens: &mut Tokens, attributes: Attributes) -> Result<GameRecord, Error> {
        let line = tokens.line;
        let mut moves = String::new();
        let mut info = String::new();
        let mut is_in_moves = false;
        while let Some(token) = tokens.next() {
            match token? {
                Token::Close(name) if name == "game" => break,
                Token::Open(name, _) if name == "game" => {
                    return Err(Error::at(line, "the game is never closed"));
                }
                Token::Open(name, _) => is_in_moves = name == "move",
                Token::Close(_) => is_in_moves = false,
                Token::Text(text) if is_in_moves => moves.extend([" ", &text]),
                Token::Text(text) => info += &text,
            }
            ensure_short(&moves, "a list of moves")
                .and(ensure_short(&info, "a comment"))
                .map_err(|cause| Error::at(line, cause))?;
        }
        let mut record = self.game(attributes, &moves, info).map_err(|cause| Error::at(line, cause))?;
        record.set_line_after(NodeId::ROOT, line);
        Ok(record)
    }
}

pub(super) fn read(text: &str) -> Box<dyn Iterator<Item = Result<GameRecord, Error>> + '_> {
    let tables = match Tables::of(text) {
        Ok(tables) => tables,
        Err(error) => return Box::new(std::iter::once(Err(error))),
    };
    let mut tokens = Tokens::new(text);
    Box::new(std::iter::from_fn(move || {
        loop {
            match tokens.next()? {
                Ok(Token::Open(name, attributes)) if name == "game" => {
                    return Some(tables.read_game(&mut tokens, attributes));
                }
                Ok(_) => {}
                Err(error) => return Some(Err(error)),
            }
        }
    }))
}
