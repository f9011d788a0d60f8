//! A record, whatever its format: a tree of moves with notes.

use super::Error;
use crate::renju::{Color, Point, Position, Rule, Size};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Turn {
    pub color: Color,
    /// `None` is a pass.
    pub point: Option<Point>,
    pub milliseconds: u32,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Node {
    pub turn: Option<Turn>,
    /// SGF properties, such as `C` for a comment, each with one value.
    pub notes: Vec<(String, String)>,
    /// The first is the main line.
    pub children: Vec<usize>,
    /// Where the file has it; 0 if that means nothing.
    pub line: usize,
}

/// The result that a file states.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    Won(Color),
    Drawn,
}

/// One game or study. Its main line is known to be playable.
#[derive(Clone, Debug)]
pub struct Record {
    pub(crate) size: Size,
    pub(crate) rule: Option<Rule>,
    pub(crate) players: [String; 2],
    pub(crate) verdict: Option<Verdict>,
    /// Black's and white's stones before the first move.
    pub(crate) setup: [Vec<Point>; 2],
    /// The side to move after the setup, if the file says.
    pub(crate) first: Option<Color>,
    /// The root, which has no move, comes first.
    pub(crate) nodes: Vec<Node>,
    /// A last move on an occupied point, with which tournament records end a forfeit.
    pub(crate) illegal_move: Option<Turn>,
}

impl Record {
    pub(crate) fn new(size: Size) -> Self {
        let (players, setup, nodes) = (Default::default(), Default::default(), vec![Node::default()]);
        Self { size, rule: None, players, verdict: None, setup, first: None, nodes, illegal_move: None }
    }

    /// `position` as moves if its stones came in turn, and else as a setup.
    pub(crate) fn of(position: &Position) -> Self {
        let mut record = Self { rule: Some(position.rule()), ..Self::new(position.size()) };
        if position.is_in_turn() && position.to_move() == Color::BOTH[position.stones().len() % 2] {
            record.add_line(0, Color::Black, position.stones());
        } else {
            let stones = |color: Color| {
                position
                    .stones()
                    .iter()
                    .copied()
                    .filter(|&point| position.stone(point) == Some(color))
                    .collect()
            };
            (record.setup, record.first) = (Color::BOTH.map(stones), Some(position.to_move()));
        }
        record
    }

    /// The size of the board.
    pub fn size(&self) -> Size {
        self.size
    }

    /// The rule, if the file states one.
    pub fn rule(&self) -> Option<Rule> {
        self.rule
    }

    /// The names of black and white; empty if the file has none.
    pub fn players(&self) -> [&str; 2] {
        self.players.each_ref().map(String::as_str)
    }

    /// The stones of the main line in order, without a setup.
    pub fn moves(&self) -> Vec<Point> {
        self.main_line().filter_map(|node| self.nodes[node].turn?.point).collect()
    }

    /// The position at the end of the main line, under `rule`.
    pub fn position(&self, rule: Rule) -> Position {
        self.replay(rule, |_, _, _| {})
            .unwrap_or_else(|_| unreachable!("records are checked when they are read"))
    }

    /// The stated rule; else renju on its own board, and freestyle on others.
    pub(crate) fn likely_rule(&self) -> Rule {
        self.rule.unwrap_or(if self.size == Size::STANDARD { Rule::Renju } else { Rule::Freestyle })
    }

    /// Gives the moves, in the order in which they were added, their times in milliseconds.
    pub(crate) fn set_times(&mut self, times: &[u32]) {
        self.nodes
            .iter_mut()
            .filter_map(|node| node.turn.as_mut())
            .zip(times)
            .for_each(|(turn, &time)| turn.milliseconds = time);
    }

    /// Adds `text` to the comment of `node`.
    pub(crate) fn comment(&mut self, node: usize, text: &str) {
        let notes = &mut self.nodes[node].notes;
        match notes.iter_mut().find(|note| note.0 == "C") {
            Some((_, comment)) => *comment = format!("{comment}\n{}", text.trim()),
            None => notes.push(("C".into(), text.trim().into())),
        }
    }

    pub(crate) fn add(&mut self, parent: usize, node: Node) -> usize {
        let at = self.nodes.len();
        self.nodes[parent].children.push(at);
        self.nodes.push(node);
        at
    }

    /// Adds `points`, played in turn from `color`, and returns the last node.
    pub(crate) fn add_line(&mut self, parent: usize, color: Color, points: &[Point]) -> usize {
        points.iter().zip([color, !color].into_iter().cycle()).fold(parent, |parent, (&point, color)| {
            self.add(
                parent,
                Node { turn: Some(Turn { color, point: Some(point), milliseconds: 0 }), ..Node::default() },
            )
        })
    }

    /// The numbers of the main line's nodes, from the root.
    pub(crate) fn main_line(&self) -> impl Iterator<Item = usize> + '_ {
        std::iter::successors(Some(0), |&node| self.nodes[node].children.first().copied())
    }

    /// Gives `visit` each stone of the main line with its node and the position before it.
    pub(crate) fn replay(
        &self,
        rule: Rule,
        mut visit: impl FnMut(usize, &Position, Point),
    ) -> Result<Position, (usize, Error)> {
        let fault = |node: usize, cause: String| {
            (node, Error { line: Some(self.nodes[node].line).filter(|&line| line > 0), cause })
        };
        let [black, white] = &self.setup;
        let first = self.first.unwrap_or(Color::BOTH[usize::from(black.len() > white.len())]);
        let mut position = Position::from_stones(rule, self.size, black, white, first)
            .map_err(|error| fault(0, error.to_string()))?;
        for (number, (node, turn)) in
            (1..).zip(self.main_line().filter_map(|node| Some((node, self.nodes[node].turn?))))
        {
            position.set_to_move(turn.color);
            if let Some(point) = turn.point {
                visit(node, &position, point);
                position
                    .place(point, Some(turn.color))
                    .map_err(|error| fault(node, format!("move {number}: {error}")))?;
            }
            position.set_to_move(!turn.color);
        }
        Ok(position)
    }

    pub(super) fn checked(mut self) -> Result<Self, Error> {
        match self.replay(Rule::Renju, |_, _, _| {}) {
            Ok(_) => Ok(self),
            // Only a tournament record, which has times, ends that way.
            Err((node, _)) if node > 0 && node + 1 == self.nodes.len() && self.is_timed() => {
                self.nodes[node - 1].children.clear();
                self.illegal_move = self.nodes.pop().and_then(|node| node.turn);
                Ok(self)
            }
            Err((_, error)) => Err(error),
        }
    }

    fn is_timed(&self) -> bool {
        self.nodes.iter().any(|node| node.turn.is_some_and(|turn| turn.milliseconds > 0))
    }

    /// What a format that holds only moves made in turn cannot say.
    pub(crate) fn ensure_plain(&self, format: &str) -> anyhow::Result<()> {
        let turns = self.main_line().filter_map(|node| self.nodes[node].turn);
        let in_turn = turns
            .zip(Color::BOTH.into_iter().cycle())
            .all(|(turn, due)| turn.color == due && turn.point.is_some());
        let bare = self.setup.iter().all(Vec::is_empty);
        anyhow::ensure!(
            in_turn && bare,
            "{format} cannot hold set-up stones, passes or moves out of turn; use SGF"
        );
        Ok(())
    }
}
