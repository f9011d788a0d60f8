//! From SGF's nodes to a record.

use std::ops::Range;

use smallvec::SmallVec;

use super::names::{DECLARE, IMPOSED, MOVE_LIMIT, OFFER, POSITION, SWAP, TIMES};
use super::scanner::{Properties, Scanner};
use super::{dosa, result};
use crate::game::{Action, BoardSize, ErrorReason, Move, MoveLimit, Side, Spot, spot_of_point};
use crate::record::rule_title::{OPENING_RULE, RULE, RuleTitle, keep_unknown};
use crate::record::{Error, GameRecord, MAX_DEPTH, NodeId, Note};
use crate::renju::Size;
use crate::text::excerpt;

/// c-gomoku-cli's comment on each imposed stone.
const OPENING_MOVE: &str = "opening move";
const CROWDED_NODE: &str = "a node holds several moves, which are read in their order";

/// Each game with its place in `text`. A broken game spares those after it. `size` is for games that name no board.
pub(in crate::record) fn read(
    text: &str,
    size: Option<Size>,
) -> impl Iterator<Item = (Range<usize>, Result<GameRecord, Error>)> + '_ {
    let mut scanner = Scanner::new(text);
    let mut follows_whole_game = false;
    std::iter::from_fn(move || {
        scanner.peek();
        let line = scanner.line;
        let between = scanner.skip_to_game();
        let start = text.len() - scanner.bytes_left();
        if std::mem::take(&mut follows_whole_game) && (between.contains("B[") || between.contains("W[")) {
            let error = Error::at(line, "there are moves outside any game: a bracket is missing or too many");
            return Some((start - between.len()..start, Err(error)));
        }
        scanner.next()?;
        let game = read_game(&mut scanner, size);
        follows_whole_game = game.is_ok();
        Some((start..text.len() - scanner.bytes_left(), game))
    })
}

/// Reads from just after a game's first bracket to its last, even past a fault.
fn read_game(scanner: &mut Scanner, size: Option<Size>) -> Result<GameRecord, Error> {
    let opened = scanner.line;
    let never_closed =
        |line: usize| Error::at(line, format!("the game that starts on line {opened} is never closed"));
    let mut builder = Builder::new(size);
    let mut fault = None;
    let mut forks = vec![NodeId::ROOT];
    while !forks.is_empty() {
        let letter = scanner.peek();
        let before = scanner.clone();
        let line = scanner.line;
        let is_bare_root = builder.is_at_root && letter.is_some_and(|letter| letter.is_ascii_alphabetic());
        match if is_bare_root { Some(';') } else { scanner.next() } {
            None => return Err(fault.unwrap_or_else(|| never_closed(line))),
            Some('(') if forks.len() == MAX_DEPTH => {
                scanner.abandon();
                return Err(
                    Error::too_large(format!("variations nest deeper than {MAX_DEPTH}")).on_line(line)
                );
            }
            Some('(') if !builder.is_at_root && starts_another_game(scanner.clone()) => {
                *scanner = before;
                return Err(fault.unwrap_or_else(|| never_closed(line)));
            }
            Some('(') => forks.push(builder.current),
            Some(')') => {
                builder.end_main_line();
                builder.current = forks.pop().unwrap_or(NodeId::ROOT);
            }
            Some(';') => {
                let added = scanner.properties().and_then(|properties| match fault {
                    None => builder
                        .add(properties, forks.len() == 1, line)
                        .map_err(|cause| Error::at(line, cause)),
                    Some(_) => Ok(()),
                });
                builder.is_at_root = false;
                fault = fault.or(added.err());
            }
            Some(other) => {
                fault.get_or_insert_with(|| Error::at(line, format!("{other:?} is out of place")));
            }
        }
    }
    fault.map_or(Ok(builder.record), Err)
}

/// Whether a variation starts as only a game's root does.
fn starts_another_game(mut scanner: Scanner) -> bool {
    let is_node = scanner.next() == Some(';');
    let is_move = matches!(scanner.peek(), Some('B' | 'W'));
    let names_format =
        |properties: Properties| properties.iter().any(|(name, _)| name == "FF" || name == "GM");
    is_node && !is_move && scanner.properties().is_ok_and(names_format)
}

struct Builder {
    record: GameRecord,
    size: Size,
    current: NodeId,
    is_at_root: bool,
    /// No stone has come yet, so a node may still hold the header.
    is_blank: bool,
    /// The moves so far, while the main line lasts.
    main_moves: Option<usize>,
    /// From the root, for their place before the fifth move.
    offers: Vec<Spot>,
}

impl Builder {
    fn new(size: Option<Size>) -> Self {
        Self {
            record: GameRecord::on_board(size),
            size: size.unwrap_or(Size::STANDARD),
            current: NodeId::ROOT,
            is_at_root: true,
            is_blank: true,
            main_moves: Some(0),
            offers: Vec::new(),
        }
    }

    fn add(&mut self, mut properties: Properties, is_on_trunk: bool, line: usize) -> Result<(), Error> {
        if self.is_at_root {
            self.take_dosa_setup(&mut properties)?;
        }
        if self.is_at_root || (self.is_blank && is_on_trunk) {
            self.take_header(&mut properties)?;
        }
        let mut turns = SmallVec::<[(Side, Move); 1]>::new();
        let mut decisions = Vec::new();
        let mut notes = Vec::new();
        for (name, value) in properties {
            match (&*name, self.decision(&name, &value)) {
                (_, Some(Action::Offer(spot))) if self.is_at_root => self.offers.push(spot),
                (_, Some(decision)) => decisions.push(decision),
                ("B", _) => turns.push((Side::First, self.parse_move(&value)?)),
                ("W", _) => turns.push((Side::Second, self.parse_move(&value)?)),
                _ => notes.extend(self.notes(name.into_owned(), value.into_owned())?),
            }
        }
        if turns.len() > 1 && !self.record.cautions.iter().any(|caution| caution == CROWDED_NODE) {
            self.record.cautions.push(CROWDED_NODE.into());
        }
        self.is_blank &=
            turns.is_empty() && !notes.iter().any(|note| matches!(note, Note::Stone(..) | Note::Label(..)));

        let parent = self.current;
        if decisions.is_empty() && turns.is_empty() && !self.is_at_root {
            self.current = self.record.add(parent, Side::First, None);
        }
        self.current = self.record.add_actions(self.current, Side::First, decisions.into_iter());
        let is_imposed = notes.iter().any(|note| matches!(note, Note::Comment(text) if text == OPENING_MOVE));
        let mut first_move = None;
        for (side, mv) in turns {
            self.add_move(side, mv, is_imposed);
            first_move.get_or_insert(self.current);
        }
        self.record.set_line_after(parent, line);
        for note in notes {
            // Set-up stones come before all of the node's moves.
            let node = first_move.filter(|_| matches!(note, Note::Stone(..)));
            self.record.add_note(node.unwrap_or(self.current), note);
        }
        self.record.ensure_room()
    }

    fn add_move(&mut self, side: Side, mv: Move, is_imposed: bool) {
        if self.main_moves == Some(0) {
            self.record.setup.let_start(mv);
        }
        if self.main_moves == Some(4) {
            self.add_offers();
        }
        if is_imposed && self.main_moves == Some(self.record.imposed) {
            self.record.imposed += 1;
        }
        self.main_moves = self.main_moves.map(|moves| moves + 1);
        self.current = self.record.add(self.current, side, Some(Action::Move(mv)));
    }

    fn add_offers(&mut self) {
        self.current =
            self.record.add_actions(self.current, Side::First, self.offers.drain(..).map(Action::Offer));
    }

    fn end_main_line(&mut self) {
        self.add_offers();
        self.main_moves = None;
    }

    fn take_dosa_setup(&mut self, properties: &mut Properties) -> Result<(), Error> {
        let Some(mut spec) = dosa::take_setup(properties)? else { return Ok(()) };
        if spec.size.is_none() && spec.start.is_none() && !self.record.size_assumed {
            spec.size = Some(BoardSize { width: self.size.width(), height: self.size.height() });
        }
        self.record = GameRecord::from_spec(&spec)?;
        self.record.size_assumed = spec.size.is_none() && spec.start.is_none();
        let (width, height) = self.record.setup.extent();
        self.size = Size::unchecked(width as u8, height as u8);
        Ok(())
    }

    /// Leaves what it does not understand, which is then carried along.
    fn take_header(&mut self, properties: &mut Properties) -> Result<(), Error> {
        if let Some((_, value)) = properties.iter().find(|(name, _)| name == "SZ")
            && !self.record.setup.is_dosa()
        {
            self.record.size_assumed = false;
            self.size = value.parse().map_err(|error| format!("SZ: {error}"))?;
            let stated = self.record.setup.rule_and_size().filter(|_| !self.record.rule_assumed);
            self.record.setup.variant = GameRecord::with_usual_rule(self.size).setup.variant;
            stated.inspect(|&(rule, _)| self.record.set_rule(rule));
        }
        properties.retain(|(name, value)| set_header(&mut self.record, name, value.trim()).is_none());
        Ok(())
    }

    fn decision(&self, name: &str, value: &str) -> Option<Action> {
        if ![SWAP, DECLARE, OFFER].contains(&name) {
            return None;
        }
        match (name, value.trim().to_ascii_lowercase().as_str()) {
            (SWAP, "yes") => Some(Action::Swap),
            (SWAP, "no") => Some(Action::Stay),
            (SWAP, "defer") => Some(Action::Defer),
            (DECLARE, number) => number.parse().ok().map(Action::Declare),
            (OFFER, point) => {
                let named = || self.size.parse_point(point).ok().map(spot_of_point);
                self.spot(point).ok().or_else(named).map(Action::Offer)
            }
            _ => None,
        }
    }

    fn parse_move(&self, value: &str) -> Result<Move, Error> {
        let is_old_pass = value.eq_ignore_ascii_case("tt") && self.size.point(19, 19).is_none();
        if value.trim_start().is_empty() || is_old_pass {
            Ok(Move::Pass)
        } else if self.record.setup.is_dosa() {
            let (from, to) = value.split_once(':').ok_or("a DOSA move has two cells, such as [aa:ab]")?;
            Ok(Move::Step(self.spot(from)?, self.spot(to)?))
        } else {
            self.spot(value).map(Move::Place)
        }
    }

    fn spot(&self, value: &str) -> Result<Spot, Error> {
        let index = |letter: u8| usize::from(letter.to_ascii_lowercase() - b'a');
        let fault = |reason: ErrorReason| {
            Error::new(reason, format!("[{}] is not a point of the {} board", excerpt(value, 20), self.size))
        };
        match *value.trim().as_bytes() {
            [x, y] if x.is_ascii_alphabetic() && y.is_ascii_alphabetic() => {
                match self.size.point(index(x), index(y)) {
                    Some(point) => Ok(spot_of_point(point)),
                    None => Err(fault(ErrorReason::OffBoard).on_point(format!("[{}]", value.trim()))),
                }
            }
            _ => Err(fault(ErrorReason::Malformed)),
        }
    }

    fn notes(&self, name: String, value: String) -> Result<Vec<Note>, Error> {
        let note = match name.as_str() {
            "AB" | "AW" | "AE" | "PL" if self.record.setup.is_dosa() => {
                return Err(format!("DOSA has no {name}; the root's {POSITION} sets up a position").into());
            }
            "AB" => return self.stones(&value, Some(Side::First)),
            "AW" => return self.stones(&value, Some(Side::Second)),
            "AE" => return self.stones(&value, None),
            "PL" => match value.trim().to_ascii_uppercase().as_str() {
                "B" | "1" | "BLACK" => Note::ToMove(Side::First),
                "W" | "2" | "WHITE" => Note::ToMove(Side::Second),
                _ => return Err(format!("PL[{}] names no side", excerpt(&value, 20)).into()),
            },
            "C" => Note::Comment(value),
            "LB" => match value.split_once(':').map(|(point, text)| (self.spot(point), text)) {
                Some((Ok(spot), text)) => Note::Label(spot, text.to_owned()),
                _ => Note::Property(name, value),
            },
            _ => Note::Property(name, value),
        };
        Ok(vec![note])
    }

    /// One point, or a rectangle between two corners.
    fn stones(&self, value: &str, stone: Option<Side>) -> Result<Vec<Note>, Error> {
        if value.trim().is_empty() {
            return Ok(Vec::new());
        }
        let (one, other) = value.split_once(':').unwrap_or((value, value));
        let one = self.spot(one)?;
        let other = self.spot(other)?;
        let mut stones = Vec::new();
        for y in one.y.min(other.y)..=one.y.max(other.y) {
            stones
                .extend((one.x.min(other.x)..=one.x.max(other.x)).map(|x| Note::Stone(Spot { x, y }, stone)));
        }
        Ok(stones)
    }
}

/// Nothing, if this is no header property with a value that means something here.
fn set_header(record: &mut GameRecord, name: &str, value: &str) -> Option<()> {
    match name {
        "SZ" | "GM" | "FF" | "CA" | "AP" => {}
        "PB" => record.players[Side::First] = value.into(),
        "PW" => record.players[Side::Second] = value.into(),
        "EV" => record.event.name = value.into(),
        "RO" => record.event.round = value.into(),
        "DT" => record.event.date = value.into(),
        "GN" => record.event.title = value.into(),
        "GC" => record.event.remark = value.into(),
        "RE" => {
            let (ending, note) = result::read(value)?;
            record.result = Some(ending);
            record.result_note = note.to_owned();
        }
        RULE => RuleTitle::parse(value).apply(record),
        OPENING_RULE => match value.parse() {
            Ok(opening_rule) => record.setup.opening_rule = Some(opening_rule),
            Err(_) if value.is_empty() => {}
            Err(_) => keep_unknown(record, OPENING_RULE, value),
        },
        MOVE_LIMIT => record.setup.limit = MoveLimit::of(value.parse().ok()?),
        IMPOSED => record.imposed = value.parse().ok()?,
        TIMES => {
            record.times = value.split_whitespace().map(|time| time.parse().ok()).collect::<Option<_>>()?
        }
        _ => return None,
    }
    Some(())
}
