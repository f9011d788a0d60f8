//! A record as a plain list of nodes, which a program can edit and send back.

use std::fmt::{self, Write};

use serde::{Deserialize, Serialize};

use super::Error;
use crate::game::{BySide, Cause, Ending, ErrorReason, ResultCode, SetupSpec, Side};
use crate::record::position::{Cursor, with_game_of};
use crate::record::{Event, GameRecord, NodeId, Note};
use crate::renju::Rule;

/// A page holds its whole tree. A larger library belongs in a book.
const MAX_NODES: usize = 500_000;

/// One game or study.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields = nullable))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Tree {
    /// The set-up.
    pub board: SetupSpec,
    /// Their names.
    pub players: Option<BySide<String>>,
    /// The result as recorded.
    pub result: Option<ResultCode>,
    /// Why the game ended, if the record says. It counts only beside a result.
    pub cause: Option<Cause>,
    /// How it was won, in the record's own words.
    pub how: Option<String>,
    /// How many of the first moves were laid down for the players.
    pub imposed: Option<usize>,
    /// The milliseconds that each move of the main line took.
    pub times: Option<Vec<u32>>,
    /// The tournament.
    pub event: Option<String>,
    /// The round.
    pub round: Option<String>,
    /// The date, as the record writes it.
    pub date: Option<String>,
    /// The game's own name.
    pub title: Option<String>,
    /// A remark on the whole game.
    pub remark: Option<String>,
    /// Each parent comes before its children, and a first child is the main line.
    pub nodes: Vec<TreeNode>,
}

/// A move, a decision or a change of the set-up stones, with its notes.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct TreeNode {
    /// Its place in the list. The first node has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub parent: Option<usize>,
    /// In the words of a position.
    pub steps: String,
    /// Its comment.
    #[serde(skip_serializing_if = "String::is_empty")]
    #[cfg_attr(test, ts(optional = nullable))]
    pub comment: String,
    /// Each point with its text.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(test, ts(optional = nullable))]
    pub labels: Vec<(String, String)>,
    /// SGF properties that are only carried along, each with its value.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(test, ts(optional = nullable))]
    pub properties: Vec<(String, String)>,
}

impl Tree {
    /// The tree of `record`.
    ///
    /// # Errors
    /// If it has more than 500,000 nodes.
    pub fn of(record: &GameRecord) -> Result<Self, Error> {
        if record.node_count() > MAX_NODES {
            let cause = format!("it has more than {MAX_NODES} moves; a book takes a library of any size");
            return Err(Error::NoAnswer(cause).because(ErrorReason::TooLarge));
        }
        // The nodes that lead to the present one, each with its place and the side to move after it.
        let mut path: Vec<(NodeId, usize, Option<Side>)> = Vec::new();
        let mut nodes = Vec::with_capacity(record.node_count());
        for id in record.nodes() {
            while path.pop_if(|last| Some(last.0) != record.parent(id)).is_some() {}
            let parent = path.last().copied();
            let to_move = parent.map_or(Some(record.setup.first_side()), |(_, _, to_move)| to_move);
            let (node, to_move) = node_of(record, id, to_move);
            path.push((id, nodes.len(), to_move));
            nodes.push(TreeNode { parent: parent.map(|(_, place, _)| place), ..node });
        }
        let mut board = SetupSpec::of(&record.setup);
        if record.rule_assumed && board.rule == Some(Rule::Renju) {
            board.rule = None;
        }
        let Event { name, round, date, title, remark } = record.event.clone();
        Ok(Self {
            board,
            players: Some(record.players.clone()),
            result: record.result.map(|ending| ResultCode::won_by(ending.winner())),
            cause: record.result.map(Ending::cause).filter(|&cause| cause != Cause::Unstated),
            how: record.result.map(|_| record.result_note.clone()),
            imposed: Some(record.imposed),
            times: Some(record.times.clone()),
            event: Some(name),
            round: Some(round),
            date: Some(date),
            title: Some(title),
            remark: Some(remark),
            nodes,
        })
    }

    /// The record that this describes.
    ///
    /// # Errors
    /// Names the first node that cannot be read.
    pub fn into_record(self) -> Result<GameRecord, Error> {
        let first_steps = self.nodes.iter().map(|node| node.steps.as_str()).find(|steps| !steps.is_empty());
        let game = with_game_of(first_steps.unwrap_or_default(), &self.board).0.game;
        let mut record = GameRecord::from_spec(&SetupSpec { game, ..self.board }).map_err(Error::invalid)?;
        record.players = self.players.unwrap_or_default();
        record.result =
            self.result.map(|code| Ending::new(code.winner(), self.cause.unwrap_or(Cause::Unstated)));
        record.result_note = self.how.unwrap_or_default();
        record.imposed = self.imposed.unwrap_or_default();
        record.times = self.times.unwrap_or_default();
        let [name, round, date, title, remark] =
            [self.event, self.round, self.date, self.title, self.remark].map(Option::unwrap_or_default);
        record.event = Event { name, round, date, title, remark };

        let mut ends = Vec::new();
        for (place, node) in self.nodes.into_iter().enumerate() {
            let end = add_node(&mut record, &ends, node);
            ends.push(end.map_err(|error| {
                Error::Detailed(Box::new(Error::Invalid(format!("node {place}: {error}"))), error.details())
            })?);
            // A tree that was read may have grown since.
            if record.node_count() > 2 * MAX_NODES {
                let cause = format!("the record has more than {} nodes", 2 * MAX_NODES);
                return Err(Error::Invalid(cause).because(ErrorReason::TooLarge));
            }
        }
        Ok(record)
    }
}

/// `node` without its parent, and who is to move after it if that is plain. `to_move` is the same before it.
fn node_of(record: &GameRecord, node: NodeId, mut to_move: Option<Side>) -> (TreeNode, Option<Side>) {
    let setup = &record.setup;
    let mut written = TreeNode::default();
    let mut steps = String::new();
    let mut add_word = |word: fmt::Arguments| {
        let gap = if steps.is_empty() { "" } else { " " };
        write!(steps, "{gap}{word}").expect("a string takes any text");
    };
    let mut stated = None;
    for note in record.notes(node) {
        match note {
            Note::Comment(text) => written.comment.clone_from(text),
            Note::Label(spot, text) => written.labels.push((setup.spot_name(*spot), text.clone())),
            Note::Property(name, value) => written.properties.push((name.clone(), value.clone())),
            Note::ToMove(side) => stated = Some(*side),
            Note::Stone(spot, stone) => {
                let content = stone.map_or("empty", |side| setup.side_name(side));
                add_word(format_args!("{content}:{}", setup.named(*spot)));
                to_move = None;
            }
        }
    }
    if let Some((side, _)) = record.move_at(node) {
        if to_move != Some(side) && !setup.is_dosa() {
            add_word(format_args!("turn:{}", setup.named(side)));
        }
        to_move = Some(!side);
    }
    if let Some(action) = record.action(node) {
        add_word(format_args!("{}", setup.named(action)));
    }
    if let Some(side) = stated.filter(|&side| to_move != Some(side)) {
        add_word(format_args!("turn:{}", setup.named(side)));
    }
    written.steps = steps;
    (written, stated.or(to_move))
}

/// `ends` has where each earlier node of the list ends. Returns the same for `node`.
fn add_node(record: &mut GameRecord, ends: &[Cursor], node: TreeNode) -> Result<Cursor, Error> {
    let start = match node.parent {
        None if ends.is_empty() => Cursor::root(record),
        parent => {
            let start = parent.and_then(|parent| ends.get(parent));
            start.ok_or_else(|| Error::invalid("its parent must come before it"))?.fork()
        }
    };
    let is_blank = !ends.is_empty() && node.steps.trim().is_empty();
    let end = if is_blank { record.add_blank(start) } else { record.add_steps(start, &node.steps)? };
    record.add_note(end.node, Note::Comment(node.comment));
    for (point, text) in node.labels {
        let [spot] = record.setup.parse_spots(&point)?[..] else {
            return Err(Error::invalid("a label needs one point"));
        };
        record.add_note(end.node, Note::Label(spot, text));
    }
    for (name, value) in node.properties {
        if name.is_empty() || !name.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
            return Err(Error::invalid("a property's name is letters"));
        }
        record.add_note(end.node, Note::Property(name, value));
        record.ensure_room()?;
    }
    Ok(end)
}
