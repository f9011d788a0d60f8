//! The Smart Game Format. Trees are walked without recursion, so depth cannot overflow the stack.

use std::fmt::Write;
use std::iter::Peekable;
use std::str::Chars;

use super::{Error, MAX_NODES, Node, Record, Turn, Verdict};
use crate::protocol::lines::excerpt;
use crate::renju::{Color, Point, Rule, Size};

/// Variations inside variations. A game has at most 484 moves.
const MAX_NESTING: usize = 2000;

type Properties = Vec<(String, String)>;

/// Where the first game starts. Mail and web pages put text before it.
fn start(text: &str) -> Option<usize> {
    text.match_indices('(').map(|(at, _)| at).find(|&at| text[at + 1..].trim_start().starts_with(';'))
}

/// A move list starts with `#` if it names its players, whose names may look like anything.
pub(super) fn is_sgf(text: &str) -> bool {
    !text.trim_start().starts_with('#') && start(text).is_some()
}

struct Scanner<'a> {
    letters: Peekable<Chars<'a>>,
    line: usize,
}

impl Scanner<'_> {
    fn next(&mut self) -> Option<char> {
        self.letters.next().inspect(|&letter| self.line += usize::from(letter == '\n'))
    }

    /// The next letter that is not a space.
    fn peek(&mut self) -> Option<char> {
        while self.letters.peek()?.is_whitespace() {
            self.next();
        }
        self.letters.peek().copied()
    }

    fn properties(&mut self) -> Result<Properties, Error> {
        let mut properties = Vec::new();
        while self.peek().is_some_and(|letter| letter.is_ascii_alphabetic()) {
            let mut name: String =
                std::iter::from_fn(|| self.letters.next_if(char::is_ascii_alphanumeric)).take(64).collect();
            // Old files spell names out, as in `AddBlack`; only the capitals count.
            if name.len() > 2 && name.contains(|letter: char| letter.is_ascii_uppercase()) {
                name.retain(|letter| !letter.is_ascii_lowercase());
            }
            if self.peek() != Some('[') {
                return Err(Error::at(self.line, format!("the property {name} has no value")));
            }
            while self.peek() == Some('[') {
                if properties.len() == MAX_NODES / 100 {
                    return Err(Error::at(
                        self.line,
                        format!("a node has more than {} values", MAX_NODES / 100),
                    ));
                }
                properties.push((name.to_ascii_uppercase(), self.value()?));
            }
        }
        Ok(properties)
    }

    fn value(&mut self) -> Result<String, Error> {
        let (line, mut value) = (self.line, String::new());
        self.next();
        loop {
            match self.next().ok_or_else(|| Error::at(line, "a [ is never closed"))? {
                ']' => return Ok(value),
                '\\' => value.extend(self.next().filter(|&letter| letter != '\n')),
                letter => value.push(letter),
            }
        }
    }
}

pub(super) fn read(text: &str) -> Result<Vec<Record>, Error> {
    let start = start(text).unwrap_or(0);
    let mut scanner =
        Scanner { letters: text[start..].chars().peekable(), line: 1 + text[..start].matches('\n').count() };
    let (mut games, mut nodes) = (Vec::new(), 0);
    while let Some(letter) = scanner.next() {
        if letter == '(' && scanner.peek() == Some(';') {
            games.push(read_game(&mut scanner, MAX_NODES - nodes)?);
            nodes += games[games.len() - 1].nodes.len();
        }
    }
    Ok(games)
}

/// Reads from just after a game's first bracket to its last.
fn read_game(scanner: &mut Scanner, room: usize) -> Result<Record, Error> {
    let (mut record, opened) = (Record::new(Size::STANDARD), scanner.line);
    let (mut branches, mut current, mut is_root) = (vec![0], 0, true);
    while !branches.is_empty() {
        let letter = scanner.peek().and_then(|_| scanner.next());
        let line = scanner.line;
        match letter.ok_or_else(|| {
            Error::at(line, format!("the game that starts on line {opened} is never closed"))
        })? {
            '(' if branches.len() == MAX_NESTING => {
                return Err(Error::at(line, format!("variations nest deeper than {MAX_NESTING}")));
            }
            '(' => branches.push(current),
            ')' => current = branches.pop().unwrap_or(0),
            ';' if record.nodes.len() + 1 >= room => {
                return Err(Error::at(line, format!("there are more than {MAX_NODES} moves")));
            }
            ';' => {
                let mut properties = scanner.properties()?;
                if std::mem::take(&mut is_root) {
                    record.nodes[0].line = line;
                    read_header(&mut record, &mut properties).map_err(|cause| Error::at(line, cause))?;
                }
                current = add_node(&mut record, current, branches.len() > 1, properties, line)
                    .map_err(|cause| Error::at(line, cause))?;
            }
            other => return Err(Error::at(line, format!("{other:?} is out of place"))),
        }
    }
    Ok(record)
}

fn read_header(record: &mut Record, properties: &mut Properties) -> Result<(), String> {
    for (name, value) in properties
        .extract_if(.., |(name, _)| ["SZ", "PB", "PW", "GM", "FF", "CA", "AP"].contains(&name.as_str()))
    {
        match name.as_str() {
            "SZ" => record.size = value.parse().map_err(|error| format!("SZ: {error}"))?,
            "PB" | "PW" => record.players[usize::from(name == "PW")] = value.trim().to_owned(),
            _ => {}
        }
    }
    let value = |wanted: &str| {
        properties.iter().find(|(name, _)| name == wanted).map(|(_, value)| value.trim().to_ascii_uppercase())
    };
    record.rule =
        value("RU").and_then(|rule| if rule == "RIF" { Some(Rule::Renju) } else { rule.parse().ok() });
    record.verdict = value("RE").and_then(|result| match result.get(..2).unwrap_or(&result) {
        "B+" => Some(Verdict::Won(Color::Black)),
        "W+" => Some(Verdict::Won(Color::White)),
        "0" | "DR" => Some(Verdict::Drawn),
        _ => None,
    });
    Ok(())
}

fn point(size: Size, value: &str) -> Result<Point, String> {
    let point = match value.trim().to_ascii_lowercase().as_bytes() {
        &[x @ b'a'..=b'z', y @ b'a'..=b'z'] => size.point(usize::from(x - b'a'), usize::from(y - b'a')),
        _ => None,
    };
    point.ok_or_else(|| format!("[{}] is not a point of the {size} board", excerpt(value, 20)))
}

/// Returns the node that later ones follow. Notes and stones before the first move go to the root.
fn add_node(
    record: &mut Record,
    parent: usize,
    in_branch: bool,
    properties: Properties,
    line: usize,
) -> Result<usize, String> {
    let (mut node, size) = (Node { line, ..Node::default() }, record.size);
    let at_root = parent == 0 && record.nodes.len() == 1;
    for (name, value) in properties {
        match name.as_str() {
            "B" | "W" if node.turn.is_some() => return Err("a node has two moves".into()),
            "B" | "W" => {
                let passes = value.trim().is_empty() || (value == "tt" && size.point(19, 19).is_none());
                let (color, point) = (
                    Color::BOTH[usize::from(name == "W")],
                    (!passes).then(|| point(size, &value)).transpose()?,
                );
                node.turn = Some(Turn { color, point, milliseconds: 0 });
            }
            "AB" | "AW" if at_root => {
                let (from, to) = value.split_once(':').unwrap_or((&value, &value));
                let (from, to) = (point(size, from)?, point(size, to)?);
                let inside = |point: &Point| {
                    (from.x()..=to.x()).contains(&point.x()) && (from.y()..=to.y()).contains(&point.y())
                };
                let stones = &mut record.setup[usize::from(name == "AW")];
                let fresh: Vec<Point> =
                    size.points().filter(inside).filter(|point| !stones.contains(point)).collect();
                stones.extend(fresh);
            }
            "AB" | "AW" | "AE" if !at_root && !in_branch => {
                return Err(format!("{name} changes stones in mid-game, which is not supported"));
            }
            "PL" if at_root => {
                record.first = Some(Color::BOTH[usize::from(value.trim().eq_ignore_ascii_case("w"))])
            }
            _ => node.notes.push((name, value)),
        }
    }
    if node.turn.is_none() && (at_root || node.notes.is_empty()) {
        record.nodes[parent].notes.append(&mut node.notes);
        return Ok(parent);
    }
    if at_root {
        // A header and a first move can share a node.
        record.nodes[0].notes.extend(
            node.notes.extract_if(.., |(name, _)| ["RU", "RE", "DT", "GN", "EV"].contains(&name.as_str())),
        );
    }
    Ok(record.add(parent, node))
}

pub(crate) fn coordinates(point: Point) -> String {
    [point.x(), point.y()].map(|at| char::from(b'a' + at as u8)).into_iter().collect()
}

fn write_properties<'a>(text: &mut String, properties: impl Iterator<Item = (&'a str, &'a str)>) {
    let mut last = "";
    for (name, value) in properties {
        let value = value.replace('\\', "\\\\").replace(']', "\\]");
        let _ =
            write!(text, "{}[{value}]", if name == std::mem::replace(&mut last, name) { "" } else { name });
    }
}

fn write_header(text: &mut String, record: &Record) {
    let (size, notes) = (record.size, &record.nodes[0].notes);
    let mut header = vec![("FF", "4".to_owned()), ("GM", "4".into()), ("CA", "UTF-8".into())];
    header.push((
        "SZ",
        if size.width() == size.height() {
            size.width().to_string()
        } else {
            size.to_string().replace('x', ":")
        },
    ));
    header.extend(record.rule.map(|rule| ("RU", rule.code().to_string())));
    header.extend(["PB", "PW"].into_iter().zip(record.players.clone()).filter(|(_, name)| !name.is_empty()));
    let result = record.verdict.filter(|_| notes.iter().all(|(name, _)| name != "RE"));
    header.extend(result.map(|verdict| {
        ("RE", if let Verdict::Won(color) = verdict { ["B+", "W+"][color as usize] } else { "0" }.into())
    }));
    for (name, stones) in ["AB", "AW"].into_iter().zip(&record.setup) {
        header.extend(stones.iter().map(|&point| (name, coordinates(point))));
    }
    header.extend(record.first.map(|color| ("PL", ["B", "W"][color as usize].into())));
    let kept = notes
        .iter()
        .filter(|(name, _)| name != "RU" || record.rule.is_none())
        .map(|(name, value)| (name.as_str(), value.as_str()));
    write_properties(text, header.iter().map(|(name, value)| (*name, value.as_str())).chain(kept));
}

/// The whole tree, with its notes.
pub(crate) fn write(record: &Record) -> String {
    let mut text = String::new();
    // A node, and whether it opens a variation; `None` closes one.
    let mut pending = vec![None, Some((0, true))];
    while let Some(next) = pending.pop() {
        let Some((at, opens)) = next else {
            text.push(')');
            continue;
        };
        let node = &record.nodes[at];
        text += if at == 0 {
            "(;"
        } else if opens {
            "\n(;"
        } else {
            ";"
        };
        if at == 0 {
            write_header(&mut text, record);
            text.push('\n');
        } else {
            let turn = node.turn.map(|turn| {
                (["B", "W"][turn.color as usize], turn.point.map(coordinates).unwrap_or_default())
            });
            let notes = node.notes.iter().map(|(name, value)| (name.as_str(), value.as_str()));
            write_properties(
                &mut text,
                turn.iter().map(|(name, point)| (*name, point.as_str())).chain(notes),
            );
        }
        match node.children[..] {
            [only] => pending.push(Some((only, false))),
            _ => pending.extend(node.children.iter().rev().flat_map(|&child| [None, Some((child, true))])),
        }
    }
    text + "\n"
}
