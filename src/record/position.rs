//! The one grammar of positions. docs/positions.md describes it.

use super::replay::Change;
use super::{Error, GameRecord, NodeId, Note};
use crate::game::{self, Game, GameKind, Setup, SetupSpec, Side};
use crate::renju::Color;

/// Far above the longest game.
const MAX_BYTES: usize = 1 << 20;

/// The end of a line that is being written.
#[derive(Clone, Copy)]
pub(crate) struct Cursor {
    pub node: NodeId,
    /// The side to move there, unless the numbers of set-up stones decide it.
    side: Option<Side>,
    /// Set-up stones go on this node itself, and not on a new one.
    takes_stones: bool,
}

impl Cursor {
    pub fn root(record: &GameRecord) -> Self {
        Self { node: NodeId::ROOT, side: Some(record.setup.first_side()), takes_stones: true }
    }

    /// The same place as the start of a variation, which changes nothing on its parent.
    pub fn fork(self) -> Self {
        Self { takes_stones: false, ..self }
    }
}

/// Why a text is no position.
#[derive(Debug, thiserror::Error)]
pub(crate) enum PositionError {
    #[error(transparent)]
    Setup(#[from] game::Error),
    #[error(transparent)]
    Steps(#[from] Error),
}

impl From<PositionError> for Error {
    fn from(error: PositionError) -> Self {
        match error {
            PositionError::Setup(error) => error.into(),
            PositionError::Steps(error) => error,
        }
    }
}

/// What `text` adds to `spec` by being DOSA's, and the steps that are left of it.
pub(crate) fn with_game_of<'a>(text: &'a str, spec: &SetupSpec) -> (SetupSpec, &'a str) {
    let mut spec = spec.clone();
    if let Some((_, steps)) = Setup::from_notation(text) {
        spec.start = Some(text[..text.len() - steps.len()].to_owned());
        return (spec, steps);
    }
    if may_be_dosa(text, &spec) {
        let dosa = SetupSpec { game: Some(GameKind::Dosa), ..spec.clone() };
        let record = GameRecord::from_spec(&dosa).map_err(Error::whole).and_then(|mut record| {
            record.add_steps(Cursor::root(&record), text)?;
            record.replay(record.end())
        });
        if record.is_ok() {
            return (dosa, text);
        }
    }
    (spec, text)
}

/// Whether nothing names the game, and every move is written like `a6-a5`.
pub(crate) fn may_be_dosa(text: &str, spec: &SetupSpec) -> bool {
    let is_step = |word: &str| word.split('-').filter(|cell| !cell.is_empty()).count() == 2;
    let mut moves = text
        .split(|letter: char| letter.is_whitespace() || letter == ',')
        .filter(|word| word.contains(|letter: char| letter.is_ascii_alphabetic()));
    spec.game.is_none()
        && spec.rule.is_none()
        && spec.start.is_none()
        && text.contains('-')
        && moves.all(|word| is_step(word) || word == "pass")
}

/// The words that set up `game`'s position without its history.
pub(crate) fn words_of(game: &Game) -> String {
    if let Some(notation) = game.notation() {
        return notation;
    }
    let stones = game.stones();
    let [black, white] = Side::BOTH.map(|side| {
        let own = stones.iter().filter(|stone| stone.side == side);
        own.map(|stone| game.spot_name(stone.spot)).collect::<Vec<_>>().join(",")
    });
    format!("black:{black} white:{white} turn:{}", game.mover_name())
}

/// The notes of a word such as `black:h8,i9` or `turn:white`, if it is one.
fn setup_notes(setup: &Setup, word: &str) -> Result<Option<Vec<Note>>, Error> {
    let Some((key, value)) = word.split_once(':') else { return Ok(None) };
    let stone = match key.to_ascii_lowercase().as_str() {
        "black" => Some(Side::First),
        "white" => Some(Side::Second),
        "empty" => None,
        "turn" if setup.is_dosa() => {
            return Err(Error::whole("in DOSA, a position in one word says who is to move"));
        }
        "turn" => {
            let color: Color = value.parse().map_err(|_| Error::whole("write turn:black or turn:white"))?;
            return Ok(Some(vec![Note::ToMove(color.into())]));
        }
        _ => return Ok(None),
    };
    let spots = setup.parse_spots(value)?;
    Ok(Some(spots.into_iter().map(|spot| Note::Stone(spot, stone)).collect()))
}

impl GameRecord {
    /// A record with no move yet.
    pub(crate) fn from_spec(spec: &SetupSpec) -> Result<Self, game::Error> {
        let mut record = Self::new(spec.setup()?);
        record.rule_assumed = spec.rule.is_none() && !record.setup.is_dosa();
        Ok(record)
    }

    /// The line of play that `text` gives, under what `spec` says of its set-up.
    pub(crate) fn from_position(text: &str, spec: &SetupSpec) -> Result<Self, PositionError> {
        let (full_spec, steps) = with_game_of(text, spec);
        let mut record = Self::from_spec(&full_spec)?;
        let is_in_one_word = steps.len() < text.len();
        if is_in_one_word && spec.first.is_some_and(|first| record.setup.first_side() != first.into()) {
            return Err(game::Error::new("the position gives the move to another side than the first").into());
        }
        if may_be_dosa(steps, &full_spec) {
            record
                .cautions
                .push("these moves are read as single stones; if they are DOSA's, name that game".into());
        }
        record.add_steps(Cursor::root(&record), steps)?;
        Ok(record)
    }

    /// Adds the moves, decisions and set-up words of `text` after `at`.
    pub(crate) fn add_steps(&mut self, mut at: Cursor, text: &str) -> Result<Cursor, Error> {
        if text.len() > MAX_BYTES {
            return Err(Error::too_large(format!("a position may have at most {} MiB", MAX_BYTES >> 20)));
        }
        // Every set-up word has a colon, and most lines of a large file have none.
        if !text.contains(':') {
            at = self.add_action_words(at, text.trim())?;
            return self.ensure_room().map(|()| at);
        }
        let mut actions = String::new();
        let mut notes = None;
        let mut is_list_open = false;
        for word in text.split_whitespace() {
            if let Some(more) = setup_notes(&self.setup, word)? {
                at = self.add_action_words(at, &std::mem::take(&mut actions))?;
                notes.get_or_insert_with(Vec::new).extend(more);
                is_list_open = word.ends_with([':', ',']);
            } else if is_list_open {
                // Read as moves, these stones would get alternating colours.
                return Err(Error::whole("write set-up stones without spaces, as in black:h8,i9"));
            } else {
                at = self.add_setup(at, notes.take())?;
                actions.extend([word, " "]);
            }
        }
        at = self.add_setup(at, notes)?;
        at = self.add_action_words(at, &actions)?;
        self.ensure_room()?;
        Ok(at)
    }

    /// Adds a node with no step, which can hold a comment.
    pub(crate) fn add_blank(&mut self, at: Cursor) -> Cursor {
        Cursor { node: self.add(at.node, at.side.unwrap_or(Side::First), None), ..at.fork() }
    }

    fn add_action_words(&mut self, mut at: Cursor, text: &str) -> Result<Cursor, Error> {
        if text.is_empty() {
            return Ok(at);
        }
        let mut side = match at.side {
            Some(side) => side,
            None => self.replay(at.node)?.game.to_move(),
        };
        for action in self.setup.parse_actions(text)? {
            let played = action.as_move();
            if let Some(first) = played.filter(|_| self.setup.is_dosa() && self.node_count() == 1) {
                self.setup.let_start(first);
                side = self.setup.first_side();
            }
            let node = self.add(at.node, side, Some(action));
            if played.is_some() {
                side = !side;
            }
            at = Cursor { node, side: Some(side), takes_stones: false };
        }
        Ok(at)
    }

    fn add_setup(&mut self, mut at: Cursor, notes: Option<Vec<Note>>) -> Result<Cursor, Error> {
        let Some(notes) = notes else { return Ok(at) };
        if self.setup.is_dosa() {
            return Err(Error::whole("DOSA has no set-up stones"));
        }
        if !at.takes_stones {
            at = self.add_blank(at);
        }
        for note in notes {
            self.add_note(at.node, note);
        }
        for change in self.changes(at.node) {
            match change {
                Change::ToMoveByCount => at.side = None,
                Change::ToMove(side) => at.side = Some(side),
                Change::Stone(..) | Change::Act(_) => {}
            }
        }
        Ok(at)
    }
}
