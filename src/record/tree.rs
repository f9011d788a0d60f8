//! A record, whatever its format: a tree of actions with notes.

use super::{Error, MAX_NODES, MAX_NOTE_BYTES, MAX_NOTES, MAX_NOTES_PER_NODE};
use crate::game::{Action, BySide, Ending, Game, Move, Setup, Side, Spot, Variant, spot_of_point};
use crate::renju::{Rule, Size};

/// A node of one record's tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NodeId(u32);

impl NodeId {
    /// The start, which has no action.
    pub const ROOT: Self = Self(0);
}

/// What a node holds beside its action.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Note {
    /// Text about the node. A node has at most one.
    Comment(String),
    /// Text on the board.
    Label(Spot, String),
    /// Sets a stone, or with `None` clears the point, before the node's action.
    Stone(Spot, Option<Side>),
    /// Gives this side the move.
    ToMove(Side),
    /// An SGF property that is only carried along: its name and one value.
    Property(String, String),
}

/// Where a game was played. What a record does not state is empty.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Event {
    /// The tournament.
    pub name: String,
    /// The round.
    pub round: String,
    /// The date, as the record writes it.
    pub date: String,
    /// The game's own name.
    pub title: String,
    /// A remark on the whole game.
    pub remark: String,
}

/// Links in place of lists of children, since libraries have millions of nodes.
#[derive(Clone, Debug)]
struct Node {
    action: Option<Action>,
    /// Who makes the action's move.
    side: Side,
    notes: Vec<Note>,
    parent: NodeId,
    /// The root is nobody's child or sibling, so it stands for none.
    first_child: NodeId,
    last_child: NodeId,
    next_sibling: NodeId,
    /// Where the file has it; 0 if that means nothing.
    line: u32,
}

impl Node {
    fn new(parent: NodeId, action: Option<Action>, side: Side) -> Self {
        let none = NodeId::ROOT;
        Self {
            action,
            side,
            parent,
            notes: Vec::new(),
            first_child: none,
            last_child: none,
            next_sibling: none,
            line: 0,
        }
    }
}

/// One game or study of either game. Each node's first child is its main line.
///
/// A method that takes a [`NodeId`] of another record may panic.
#[derive(Clone, Debug)]
pub struct GameRecord {
    /// The board and the rules.
    pub setup: Setup,
    /// The file names no rule, so that of `setup` is only the usual one for its board.
    pub rule_assumed: bool,
    /// By the colours that they held after any swap; empty if the file has no names.
    pub players: BySide<String>,
    /// The result as recorded, which the moves need not show.
    pub result: Option<Ending>,
    /// How the game was won, in the record's own words, such as `R` or `Time`.
    pub result_note: String,
    /// Where it was played.
    pub event: Event,
    /// How many of the first moves were laid down for the players.
    pub imposed: usize,
    /// The milliseconds of each move of the main line, or nothing.
    pub times: Vec<u32>,
    /// A last move on an occupied point and its milliseconds, with which tournaments record a forfeit.
    pub(super) illegal_move: Option<(Spot, u32)>,
    /// Neither the file nor its reader named the board.
    pub(crate) size_assumed: bool,
    pub(super) cautions: Vec<String>,
    nodes: Vec<Node>,
    notes_added: usize,
    note_bytes: usize,
    most_notes: usize,
}

impl GameRecord {
    /// A record with no move yet.
    pub fn new(setup: Setup) -> Self {
        Self {
            setup,
            rule_assumed: false,
            players: BySide::default(),
            result: None,
            result_note: String::new(),
            event: Event::default(),
            imposed: 0,
            times: Vec::new(),
            illegal_move: None,
            size_assumed: false,
            cautions: Vec::new(),
            nodes: vec![Node::new(NodeId::ROOT, None, Side::First)],
            notes_added: 0,
            note_bytes: 0,
            most_notes: 0,
        }
    }

    /// For a file that names no rule: renju on its own board, and freestyle on others.
    pub(crate) fn with_usual_rule(size: Size) -> Self {
        let rule = if size == Size::STANDARD { Rule::Renju } else { Rule::Freestyle };
        Self { rule_assumed: true, ..Self::new(Setup::renju(rule, size)) }
    }

    /// For a file that names no board either. It is the `given` one, or else 15×15.
    pub(super) fn on_board(given: Option<Size>) -> Self {
        Self { size_assumed: given.is_none(), ..Self::with_usual_rule(given.unwrap_or(Size::STANDARD)) }
    }

    /// `game` as its actions, or as set-up stones if those alone do not lead to its position.
    pub fn of(game: &Game) -> Self {
        let mut record = Self::new(game.setup().clone());
        let moves = game.moves();
        let Some(position) = game.renju() else {
            let first = if moves.len().is_multiple_of(2) { game.to_move() } else { !game.to_move() };
            record.add_line(NodeId::ROOT, first, &moves);
            return record;
        };
        let stones = position
            .stones()
            .iter()
            .map(|&point| (spot_of_point(point), position.stone(point).map(Side::from)));
        let played = (0..).zip(&moves).filter_map(|(at, &mv)| match mv {
            Move::Place(spot) => Some((spot, Some(Side::after(at)))),
            _ => None,
        });
        if stones.clone().eq(played) && game.to_move() == Side::after(moves.len()) {
            record.add_actions(NodeId::ROOT, Side::First, game.actions().iter().copied());
        } else {
            for (spot, side) in stones {
                record.add_note(NodeId::ROOT, Note::Stone(spot, side));
            }
            record.add_note(NodeId::ROOT, Note::ToMove(game.to_move()));
        }
        record
    }

    /// States the rule of a renju or gomoku record.
    pub fn set_rule(&mut self, stated: Rule) {
        if let Variant::Renju { rule, .. } = &mut self.setup.variant {
            *rule = stated;
            self.rule_assumed = false;
        }
    }

    /// What its reader had to guess or leave out.
    pub fn cautions(&self) -> &[String] {
        &self.cautions
    }

    fn node(&self, node: NodeId) -> &Node {
        &self.nodes[node.0 as usize]
    }

    fn node_mut(&mut self, node: NodeId) -> &mut Node {
        &mut self.nodes[node.0 as usize]
    }

    /// What is done at `node`. The root, and a node that only holds notes, do nothing.
    pub fn action(&self, node: NodeId) -> Option<Action> {
        self.node(node).action
    }

    /// The move made at `node`, and its side.
    pub fn move_at(&self, node: NodeId) -> Option<(Side, Move)> {
        Some((self.node(node).side, self.action(node)?.as_move()?))
    }

    /// The notes of `node`.
    pub fn notes(&self, node: NodeId) -> &[Note] {
        &self.node(node).notes
    }

    /// The comment of `node`.
    pub fn comment(&self, node: NodeId) -> Option<&str> {
        self.notes(node).iter().find_map(|note| match note {
            Note::Comment(text) => Some(text.as_str()),
            _ => None,
        })
    }

    /// The node before `node`, unless that is the root.
    pub fn parent(&self, node: NodeId) -> Option<NodeId> {
        (node != NodeId::ROOT).then(|| self.node(node).parent)
    }

    /// The variations after `node`, the main one first.
    pub fn children(&self, node: NodeId) -> impl Iterator<Item = NodeId> + '_ {
        let linked = |link: NodeId| (link != NodeId::ROOT).then_some(link);
        std::iter::successors(linked(self.node(node).first_child), move |&child| {
            linked(self.node(child).next_sibling)
        })
    }

    /// Every node, each before its children and those before its later siblings.
    pub fn nodes(&self) -> impl Iterator<Item = NodeId> + '_ {
        std::iter::successors(Some(NodeId::ROOT), |&node| {
            let mut ancestors = std::iter::successors(Some(node), |&node| self.parent(node));
            let later =
                |node: NodeId| Some(self.node(node).next_sibling).filter(|&next| next != NodeId::ROOT);
            self.children(node).next().or_else(|| ancestors.find_map(later))
        })
    }

    /// The last node of each branch. The first is that of the main line.
    pub fn branches(&self) -> impl Iterator<Item = NodeId> + '_ {
        self.nodes().filter(|&node| self.children(node).next().is_none())
    }

    /// The nodes of the main line, from the root.
    pub fn main_line(&self) -> impl Iterator<Item = NodeId> + '_ {
        std::iter::successors(Some(NodeId::ROOT), |&node| self.children(node).next())
    }

    /// The last node of the main line.
    pub fn end(&self) -> NodeId {
        self.main_line().last().unwrap_or(NodeId::ROOT)
    }

    /// The nodes from the root to `node`.
    pub fn path(&self, node: NodeId) -> Vec<NodeId> {
        let mut path: Vec<NodeId> = std::iter::successors(Some(node), |&node| self.parent(node)).collect();
        path.reverse();
        path
    }

    /// The moves and passes from the root to `node`.
    pub fn moves_to(&self, node: NodeId) -> Vec<Move> {
        self.path(node).into_iter().filter_map(|node| Some(self.move_at(node)?.1)).collect()
    }

    /// Adds a last variation after `parent`. `side` makes the action's move, if it has one. A stone
    /// that follows offered moves is the chosen one.
    pub fn add(&mut self, parent: NodeId, side: Side, action: Option<Action>) -> NodeId {
        let action = match (action, self.action(parent)) {
            (Some(Action::Move(Move::Place(spot))), Some(Action::Offer(_))) => Some(Action::Choose(spot)),
            _ => action,
        };
        let node = NodeId(self.nodes.len() as u32);
        self.nodes.push(Node::new(parent, action, side));
        match std::mem::replace(&mut self.node_mut(parent).last_child, node) {
            NodeId::ROOT => self.node_mut(parent).first_child = node,
            elder => self.node_mut(elder).next_sibling = node,
        }
        node
    }

    /// Adds `moves`, played in turn from `side`, and returns the last node.
    pub fn add_line(&mut self, parent: NodeId, side: Side, moves: &[Move]) -> NodeId {
        self.add_actions(parent, side, moves.iter().copied().map(Action::Move))
    }

    pub(crate) fn add_actions(
        &mut self,
        parent: NodeId,
        mut side: Side,
        actions: impl Iterator<Item = Action>,
    ) -> NodeId {
        let mut node = parent;
        for action in actions {
            node = self.add(node, side, Some(action));
            if action.as_move().is_some() {
                side = !side;
            }
        }
        node
    }

    /// Adds a note to `node`. A comment joins the one that is there, a stone or a side to move
    /// replaces an earlier one, and a blank comment or label is none.
    pub fn add_note(&mut self, node: NodeId, mut note: Note) {
        self.notes_added += 1;
        match &mut note {
            Note::Comment(text) | Note::Label(_, text) if text.trim().is_empty() => return,
            Note::Comment(text) | Note::Label(_, text) => {
                *text = text.trim().to_owned();
                self.note_bytes += text.len();
            }
            Note::Property(name, value) => self.note_bytes += name.len() + value.len(),
            Note::Stone(..) | Note::ToMove(_) => {}
        }
        let notes = &mut self.node_mut(node).notes;
        let earlier = notes.iter_mut().find(|earlier| match (&**earlier, &note) {
            (Note::Comment(_), Note::Comment(_)) | (Note::ToMove(_), Note::ToMove(_)) => true,
            (Note::Stone(one, _), Note::Stone(other, _)) => one == other,
            _ => false,
        });
        match (earlier, note) {
            (Some(Note::Comment(comment)), Note::Comment(more)) => comment.extend(["\n", &more]),
            (Some(earlier), note) => *earlier = note,
            (None, note) => {
                // Most nodes have one note at most, and a first push would make room for four.
                notes.reserve_exact(usize::from(notes.is_empty()));
                notes.push(note);
            }
        }
        self.most_notes = self.most_notes.max(self.notes(node).len());
    }

    /// Adds `other`'s variations and notes. Lines that the two share become one.
    ///
    /// # Errors
    /// If the boards differ, or the tree would outgrow the limits of a record.
    pub fn merge(&mut self, other: &Self) -> Result<(), Error> {
        if self.setup.extent() != other.setup.extent() || self.setup.is_dosa() != other.setup.is_dosa() {
            return Err(Error::wrong_game("one tree cannot hold games on different boards"));
        }
        let mut pending = vec![(NodeId::ROOT, NodeId::ROOT)];
        while let Some((ours, theirs)) = pending.pop() {
            for note in other.notes(theirs) {
                if !self.notes(ours).contains(note) {
                    self.add_note(ours, note.clone());
                }
            }
            for child in other.children(theirs) {
                let action = other.action(child);
                let is_same = |&own: &NodeId| {
                    action.is_some()
                        && self.action(own) == action
                        && self.move_at(own) == other.move_at(child)
                };
                let shared = self.children(ours).find(is_same);
                pending
                    .push((shared.unwrap_or_else(|| self.add(ours, other.node(child).side, action)), child));
            }
            self.ensure_room()?;
        }
        Ok(())
    }

    /// The branch that ends at `node` as a record of its own. Only the main line has the result and the times.
    pub fn branch(&self, node: NodeId) -> Self {
        let mut branch = Self {
            rule_assumed: self.rule_assumed,
            players: self.players.clone(),
            event: self.event.clone(),
            imposed: self.imposed,
            cautions: self.cautions.clone(),
            ..Self::new(self.setup.clone())
        };
        if node == self.end() {
            branch.result = self.result;
            branch.result_note.clone_from(&self.result_note);
            branch.times.clone_from(&self.times);
            branch.illegal_move = self.illegal_move;
        }
        let mut last = NodeId::ROOT;
        for step in self.path(node) {
            if step != NodeId::ROOT {
                last = branch.add(last, self.node(step).side, self.action(step));
            }
            branch.node_mut(last).notes = self.notes(step).to_vec();
        }
        branch
    }

    pub(super) fn line_in_file(&self, node: NodeId) -> usize {
        self.node(node).line as usize
    }

    /// Notes that the nodes added after `parent` stand on this `line` of their file.
    pub(super) fn set_line_after(&mut self, parent: NodeId, line: usize) {
        let added = self.nodes.iter_mut().skip(parent.0 as usize + 1).rev();
        added.take_while(|node| node.line == 0).for_each(|node| node.line = line as u32);
    }

    pub(crate) fn node_count(&self) -> usize {
        self.nodes.len()
    }

    /// Readers ask this as they go, so that no file can take more memory than the limits allow.
    pub(crate) fn ensure_room(&self) -> Result<(), Error> {
        if self.nodes.len() > MAX_NODES {
            Err(Error::too_large(format!("a game has more than {MAX_NODES} moves")))
        } else if self.notes_added > MAX_NOTES {
            Err(Error::too_large(format!(
                "a game has more than {MAX_NOTES} comments, labels and set-up stones"
            )))
        } else if self.most_notes > MAX_NOTES_PER_NODE {
            Err(Error::too_large(format!("a node has more than {MAX_NOTES_PER_NODE} labels and properties")))
        } else if self.note_bytes > MAX_NOTE_BYTES {
            Err(Error::too_large(format!("a game has more than {} MiB of comments", MAX_NOTE_BYTES >> 20)))
        } else {
            Ok(())
        }
    }

    /// Whether both have the same actions and notes in the same places.
    pub fn has_same_tree(&self, other: &Self) -> bool {
        let is_alike = |(ours, theirs): (NodeId, NodeId)| {
            self.action(ours) == other.action(theirs)
                && self.move_at(ours) == other.move_at(theirs)
                && self.children(ours).count() == other.children(theirs).count()
                && self.notes(ours).len() == other.notes(theirs).len()
                && self.notes(ours).iter().all(|note| other.notes(theirs).contains(note))
        };
        self.nodes().zip(other.nodes()).all(is_alike)
    }
}

impl PartialEq for GameRecord {
    fn eq(&self, other: &Self) -> bool {
        self.setup == other.setup
            && self.rule_assumed == other.rule_assumed
            && self.players == other.players
            && self.result.map(Ending::winner) == other.result.map(Ending::winner)
            && self.result_note == other.result_note
            && self.event == other.event
            && self.imposed == other.imposed
            && self.times == other.times
            && self.illegal_move == other.illegal_move
            && self.has_same_tree(other)
    }
}
