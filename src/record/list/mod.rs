//! Typed move lists, with one game or many.

mod header;

use std::iter::Peekable;

use header::Header;
use serde::Deserialize;

use super::plain::plain_main_line;
use super::position::{Cursor, may_be_dosa, with_game_of};
use super::{
    Error, Format, GameRecord, MAX_DEPTH, MAX_FIELD_BYTES, NodeId, Note, ReadOptions, ensure_short,
    filled_lines, plain_dashes,
};
use crate::game::{BoardSize, Ending, Move, ResultCode, Setup, SetupSpec};
use crate::renju::{Rule, Size};

/// A line of this many moves may be a game of its own.
const LONG_LINE: usize = 3;

/// One game, as its lines come.
struct Draft {
    record: GameRecord,
    last: Cursor,
    moves: usize,
    first_move: Option<Move>,
    /// Lines that do not show whether they go on from the one before.
    loose_lines: usize,
    has_steps: bool,
}

struct Games<L: Iterator> {
    lines: Peekable<L>,
    options: ReadOptions,
    /// It holds until the next one.
    header: Header,
}

/// Moves over any number of lines. A game ends where a header or a DOSA position comes, where the numbers start again
/// at 1, or where a line starts with the game's own first move.
pub(super) fn read(text: &str, options: ReadOptions) -> impl Iterator<Item = Result<GameRecord, Error>> + '_ {
    Games { lines: filled_lines(text).peekable(), options, header: Header::default() }
}

impl<'a, L: Iterator<Item = (usize, &'a str)>> Iterator for Games<L> {
    type Item = Result<GameRecord, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        self.lines.peek()?;
        let game = self.read_game().transpose()?;
        if game.is_err() {
            // Only a header or a position shows for sure where the next game starts. A broken header
            // spoils every game under it.
            let is_sound = self.header.record(self.options.size).is_ok();
            let starts_game =
                |line: &str| header_of(line).is_some() || (is_sound && starts_with_position(line));
            while self.lines.next_if(|(_, line)| !starts_game(line)).is_some() {}
        }
        Some(game)
    }
}

/// Whether `text` starts as a list does, though it may not be readable. Prose under a heading does not.
pub(super) fn is_meant(text: &str) -> bool {
    let mut is_headed = false;
    for (_, line) in filled_lines(text) {
        if let Some(header) = header_of(line) {
            if header.names_players() {
                return true;
            }
            is_headed = true;
        } else if !line.starts_with('#') {
            let steps = line.split('#').next().unwrap_or_default();
            let words = steps.split(|letter: char| !letter.is_alphanumeric());
            let words = words.filter(|word| word.contains(char::is_alphabetic));
            let is_point =
                |word: &&str| matches!(word.as_bytes(), [b'a'..=b'v' | b'A'..=b'V', b'1'..=b'9', ..]);
            let points = words.clone().filter(is_point).count();
            return if is_headed { points > 0 } else { points > 1 && 2 * points > words.count() };
        }
    }
    false
}

/// The steps of a line, and the result that it may end with.
fn split_result(text: &str) -> (&str, Option<Ending>) {
    let last_word = text.split_whitespace().next_back().unwrap_or_default();
    match plain_dashes(last_word).parse::<ResultCode>() {
        Ok(result) => (&text[..text.trim_end().len() - last_word.len()], Some(result.into())),
        Err(_) => (text, None),
    }
}

fn starts_with_position(line: &str) -> bool {
    ensure_short(line, "a line").is_ok() && Setup::from_notation(line).is_some()
}

fn header_of(line: &str) -> Option<Header> {
    ensure_short(line, "a line").ok()?;
    Header::whole(line.strip_prefix('#')?).filter(Header::is_plausible)
}

impl<'a, L: Iterator<Item = (usize, &'a str)>> Games<L> {
    fn read_game(&mut self) -> Result<Option<GameRecord>, Error> {
        let (mut is_headed, record) = self.read_top()?;
        let mut draft = Draft {
            last: Cursor::root(&record),
            record,
            moves: 0,
            first_move: None,
            loose_lines: 0,
            has_steps: false,
        };
        if let Some((number, line)) = self.lines.next_if(|(_, line)| starts_with_position(line)) {
            draft.start_at(number, line).map_err(|cause| Error::at(number, cause))?;
            is_headed = true;
        } else {
            self.tell_game(&mut draft);
        }
        while let Some(&(number, line)) = self.lines.peek() {
            if header_of(line).is_some() || starts_with_position(line) || draft.ends_before(line) {
                break;
            }
            self.lines.next();
            draft.add(number, line).map_err(|cause| Error::at(number, cause))?;
        }
        if draft.loose_lines > 1 {
            let advice = "a line such as \"# renju\" starts another";
            draft
                .record
                .cautions
                .push(format!("{} lines of moves were read as one game; {advice}", draft.loose_lines));
        }
        Ok((is_headed || draft.has_steps).then_some(draft.record))
    }

    /// If nothing names the game, its first line of moves may show that it is DOSA.
    fn tell_game(&mut self, draft: &mut Draft) {
        let Some(&(_, line)) = self.lines.peek().filter(|_| !self.header.names_game()) else { return };
        let (steps, _) = split_result(line.split('#').next().unwrap_or_default());
        let sides = self.header.sides.or(self.options.size.map(|size| (size.width(), size.height())));
        let size = sides.map(|(width, height)| BoardSize { width, height });
        let (spec, _) =
            with_game_of(steps, &SetupSpec { rule: self.options.rule, size, ..SetupSpec::default() });
        if spec.game.is_some()
            && let Ok(setup) = spec.setup()
        {
            draft.start_from(setup);
        } else if may_be_dosa(steps, &spec) {
            let advice = "if they are DOSA's, put a line such as \"# dosa 6x6\" above them";
            draft.record.cautions.push(format!("the moves are read as single stones; {advice}"));
        }
    }

    /// The comments above a game's moves, and whether any of them is a header.
    fn read_top(&mut self) -> Result<(bool, GameRecord), Error> {
        let mut header: Option<Header> = None;
        let mut title = String::new();
        let mut last_line = 0;
        while let Some(&(number, line)) = self.lines.peek().filter(|(_, line)| line.starts_with('#')) {
            match (header_of(line), &mut header) {
                (Some(found), None) => header = Some(found),
                (Some(found), Some(header)) => {
                    if header.join(found).is_err() {
                        break;
                    }
                }
                (None, _) => title.extend([excerpt_of_comment(line), "\n"]),
            }
            self.lines.next();
            last_line = number;
            ensure_short(&title, "a comment").map_err(|cause| Error::at(number, cause))?;
        }
        let is_headed = header.is_some();
        let mentioned = Header::mentioned(&title.replace('\n', " "));
        match header {
            Some(header) => self.header = header,
            None => drop(self.header.join(mentioned)),
        }
        let mut record =
            self.header.record(self.options.size).map_err(|cause| Error::at(last_line, cause))?;
        record.add_note(NodeId::ROOT, Note::Comment(title));
        Ok((is_headed, record))
    }
}

/// Enough of a comment line to show that it is too long.
fn excerpt_of_comment(line: &str) -> &str {
    let end = (0..=line.len().min(MAX_FIELD_BYTES + 8)).rfind(|&end| line.is_char_boundary(end)).unwrap_or(0);
    line[..end].trim_start_matches('#').trim()
}

impl Draft {
    /// `line` is a DOSA position, and any moves from it.
    fn start_at(&mut self, number: usize, line: &str) -> Result<(), Error> {
        let Some((setup, moves)) = Setup::from_notation(line) else { return Ok(()) };
        let mut setup = setup?;
        if self.record.setup.is_dosa() {
            setup.limit = self.record.setup.limit;
        }
        self.start_from(setup);
        self.record.size_assumed = false;
        self.add(number, moves.trim_start())
    }

    fn start_from(&mut self, setup: Setup) {
        self.record.setup = setup;
        self.record.rule_assumed = false;
        self.last = Cursor::root(&self.record);
    }

    fn ends_before(&self, line: &str) -> bool {
        if self.moves < 2 || ensure_short(line, "a line").is_err() {
            return false;
        }
        let moves = line.split('#').next().unwrap_or_default();
        let is_numbered = moves.starts_with(|letter: char| letter.is_ascii_digit());
        let restarts = moves.strip_prefix('1').is_some_and(|rest| rest.starts_with(['.', ')']));
        let repeats_first = || {
            let start: Vec<&str> = moves.split_whitespace().take(3).collect();
            let moves = self.record.setup.parse_actions(&start.join(" ")).unwrap_or_default();
            moves.len() > 1 && self.first_move.is_some() && moves[0].as_move() == self.first_move
        };
        restarts
            || self.record.result.is_some() && !moves.is_empty()
            || (!is_numbered && !self.record.setup.is_dosa() && repeats_first())
    }

    fn add(&mut self, number: usize, line: &str) -> Result<(), Error> {
        ensure_short(line, "a line")?;
        let (text, comment) = line.split_once('#').unwrap_or((line, ""));
        let (text, result) = split_result(text);
        let parent = self.last.node;
        let notes = self.record.notes(parent).len();
        self.last = self.record.add_steps(self.last, text)?;
        self.has_steps |= self.last.node != parent || self.record.notes(parent).len() > notes;
        self.record.set_line_after(parent, number);
        self.record.add_note(self.last.node, Note::Comment(comment.into()));
        self.record.result = result.or(self.record.result);

        let added = std::iter::successors(self.record.children(parent).next(), |&node| {
            self.record.children(node).next()
        });
        let mut moves = 0;
        for (_, mv) in added.filter_map(|node| self.record.move_at(node)) {
            self.first_move.get_or_insert(mv);
            moves += 1;
        }
        self.moves += moves;
        if moves >= LONG_LINE && !text.starts_with(|letter: char| letter.is_ascii_digit()) {
            self.loose_lines += 1;
        }
        if self.moves > MAX_DEPTH && !self.record.setup.is_dosa() {
            return Err(Error::too_large(format!("a line of play has more than {MAX_DEPTH} moves")));
        }
        self.record.ensure_room()
    }
}

/// A JSON list of games, each one text or a list of moves.
pub(super) fn is_json(text: &str) -> bool {
    text.trim_start().strip_prefix('[').is_some_and(|rest| rest.trim_start().starts_with(['"', '[']))
}

pub(super) fn read_json(
    text: &str,
    size: Option<Size>,
) -> impl Iterator<Item = Result<GameRecord, Error>> + '_ {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "a game must be a text or a list of moves")]
    enum Item {
        Text(String),
        Moves(Vec<String>),
    }
    let board = size.unwrap_or(Size::STANDARD);
    // A list of single moves is one game.
    let whole =
        ensure_short(text, "a list").ok().and_then(|()| serde_json::from_str::<Vec<String>>(text).ok());
    let single = whole.filter(|items| items.iter().all(|item| board.parse_point(item).is_ok()));
    let mut rest = &text.trim_start().as_bytes()[usize::from(single.is_none())..];
    let mut number = 0;
    std::iter::from_fn(move || {
        rest = rest.trim_ascii();
        rest = rest.strip_prefix(b",").unwrap_or(rest);
        if rest.is_empty() || rest.trim_ascii_start() == b"]" {
            return None;
        }
        number += 1;
        let mut items =
            serde_json::Deserializer::from_slice(&rest[..rest.len().min(MAX_FIELD_BYTES)]).into_iter();
        let item = items.next()?;
        rest = if item.is_ok() { &rest[items.byte_offset()..] } else { &[] };
        let fault = |error: Error| error.in_part(&format!("game {number}"));
        let game = item.map_err(Error::whole).and_then(|item| {
            let text = match item {
                Item::Text(text) => text,
                Item::Moves(moves) => moves.join(" "),
            };
            let mut record = GameRecord::on_board(size);
            record.add_steps(Cursor::root(&record), &text)?;
            record.check()?;
            Ok(record)
        });
        Some(game.map_err(fault))
    })
}

/// A list needs no header if it is alone, has a move, and reads back as the same game.
pub(super) fn is_headed(record: &GameRecord, among_others: bool) -> bool {
    let setup = &record.setup;
    let is_usual = setup.rule_and_size() == Some((Rule::Renju, Size::STANDARD))
        && setup.planned_limit() == setup.usual_limit();
    among_others || !is_usual || record.moves_to(record.end()).is_empty()
}

/// The moves of the main line and nothing else, since other programs and scripts read these lines.
pub(super) fn write(record: &GameRecord, among_others: bool) -> Result<String, Error> {
    let names: Vec<String> =
        plain_main_line(record, Format::List)?.into_iter().map(|mv| record.setup.name(mv)).collect();
    let header = if is_headed(record, among_others) { header::write(record) + "\n" } else { String::new() };
    let setup = &record.setup;
    let start = setup.arrangement().map(|stones| format!("{stones}/{}", setup.side_name(setup.first_side())));
    Ok(format!("{header}{}\n", start.into_iter().chain(names).collect::<Vec<_>>().join(" ")))
}
