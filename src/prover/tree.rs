//! The positions that are still open, and which of them to work on.
//!
//! As in a proof-number search, each has an estimate of the work that is left: that of its cheapest move, which
//! is the sum over that move's open replies. The hardest reply comes first, so that a bad move shows early.

use std::sync::Arc;

use fxhash::FxHashMap;

use super::journal::{Journal, Plan};
use crate::engine::Score;
use crate::proof::{Attack, Claim, Key, Reply};
use crate::renju::{Point, Position};

const BYTES_PER_NODE: usize = 400;
const BYTES_PER_ATTACK: usize = 80;

/// Work is counted in moves whose replies must all be tried. These figures are fitted to finished proofs.
/// A win that the search has found takes so many times the work for each ply beyond the shortest ones.
const WORK_PER_PLY: f32 = 1.07;
const SHORT_WIN_PLIES: i32 = 9;
/// Without one, a score that is as good as any takes this much, and e times that for each step by which it falls short.
const SURE_SCORE: i32 = 2500;
const SURE_WORK: f32 = 25.0;
const SCORE_STEP: f32 = 450.0;
/// Another move is looked for when the work has grown to so many times what was expected.
const PATIENCE: f32 = 10.0;
/// A later move must look so many times cheaper, since work always grows as it is begun.
const LATER_MOVE_DOUBT: f32 = 2.0;

pub(super) type NodeId = usize;

/// Whether a reply to the first move, known by a digest, is this run's to work on.
pub(crate) type Share = Arc<dyn Fn(u64) -> bool + Send + Sync>;

/// The work that a position with this score is expected to take.
pub(super) fn expected_work(score: Score) -> f32 {
    match (score.win_in(), score.loss_in()) {
        (Some(plies), _) => WORK_PER_PLY.powi(plies as i32 - SHORT_WIN_PLIES),
        (_, Some(_)) => f32::INFINITY,
        _ => SURE_WORK * ((SURE_SCORE - score.points()).max(0) as f32 / SCORE_STEP).exp(),
    }
}

/// What is left of a move once its replies have been tried.
pub(super) struct Swept {
    /// The move's lemma.
    pub attacks: Vec<Attack>,
    /// The replies that have no lemma yet, with their keys.
    pub open: Vec<(Reply, Vec<u8>)>,
}

/// One of the winner's moves.
struct Try {
    point: Option<Point>,
    work: f32,
    /// Both are empty until its replies have been tried.
    attacks: Vec<Attack>,
    open: Vec<(Reply, NodeId)>,
}

#[derive(Default)]
struct Node {
    key: Vec<u8>,
    /// Of its first search, if it has had one.
    score: Option<Score>,
    tries: Vec<Try>,
    /// The work at which another move is looked for.
    patience: f32,
    work: f32,
    is_proved: bool,
    is_busy: bool,
}

pub(super) enum Task {
    /// Find the best move other than these. So much work is at stake.
    Search { tried: Vec<Point>, stake: f32 },
    /// Try every reply to this move.
    Sweep(Option<Point>),
}

pub(super) struct Job {
    /// From the root to its node.
    path: Vec<NodeId>,
    /// In the orientation of its key.
    pub position: Position,
    pub task: Task,
}

pub(super) enum Outcome {
    /// No plan means that no move is left.
    Searched(Option<Plan>),
    /// Nothing if the move fails at once.
    Swept(Option<Point>, Option<Swept>),
    Proved(Vec<Attack>),
}

/// A reply to the first move that still holds.
pub(crate) struct OpenDefence {
    pub reply: Reply,
    /// For the winner, if it has been searched.
    pub score: Option<Score>,
    pub work: f32,
}

pub(super) struct Tree {
    claim: Claim,
    share: Option<Share>,
    nodes: Vec<Node>,
    by_key: FxHashMap<Vec<u8>, NodeId>,
    attacks_held: usize,
    /// How often an estimate has changed.
    changes: u64,
}

const ROOT: NodeId = 0;

impl Try {
    fn new(point: Option<Point>, work: f32) -> Self {
        Self { point, work, attacks: Vec::new(), open: Vec::new() }
    }
}

impl Tree {
    pub fn new(claim: &Claim, share: Option<Share>, journal: &Journal) -> Self {
        let mut tree = Self {
            claim: claim.clone(),
            share,
            nodes: Vec::new(),
            by_key: FxHashMap::default(),
            attacks_held: 0,
            changes: 0,
        };
        tree.node(Key::of(&claim.position).bytes, journal);
        if claim.position.to_move() != claim.winner {
            tree.nodes[ROOT].tries.push(Try::new(None, 1.0));
            tree.nodes[ROOT].patience = f32::INFINITY;
        }
        tree
    }

    fn node(&mut self, key: Vec<u8>, journal: &Journal) -> NodeId {
        if let Some(&id) = self.by_key.get(&key) {
            return id;
        }
        let id = self.nodes.len();
        let work = 1.0;
        self.nodes.push(Node {
            key: key.clone(),
            work,
            patience: work,
            is_proved: journal.has(&key),
            ..Node::default()
        });
        for &plan in journal.plans(&key) {
            self.add_try(id, plan);
        }
        self.by_key.insert(key, id);
        id
    }

    fn add_try(&mut self, id: NodeId, (point, score): Plan) {
        let node = &mut self.nodes[id];
        let work = expected_work(Score(score));
        node.score.get_or_insert(Score(score));
        let bias = if node.tries.is_empty() { 1.0 } else { LATER_MOVE_DOUBT };
        node.patience = work.max(node.patience).max(1.0) * PATIENCE;
        node.tries.push(Try::new(Some(point), work * bias));
        // All shards must keep to one first move.
        if id == ROOT && self.share.is_some() {
            node.patience = f32::INFINITY;
        }
    }

    pub fn is_proved(&self) -> bool {
        self.nodes[ROOT].is_proved
    }

    /// Infinite if every first move has failed.
    pub fn work_left(&self) -> f32 {
        self.nodes[ROOT].work
    }

    pub fn bytes_in_memory(&self) -> usize {
        self.nodes.len() * BYTES_PER_NODE + self.attacks_held * BYTES_PER_ATTACK
    }

    fn position(&self, id: NodeId) -> Position {
        self.claim.position_of(&self.nodes[id].key).expect("it is a position's key")
    }

    fn prove(&mut self, id: NodeId, attacks: &[Attack], journal: &mut Journal) {
        journal.add_lemma(&Key::of(&self.position(id)), attacks);
        let node = &mut self.nodes[id];
        self.attacks_held -= node.tries.iter().map(|tried| tried.attacks.len()).sum::<usize>();
        *node = Node { is_proved: true, ..Node::default() };
    }

    /// Works out a node from its replies as they stand.
    fn refresh(&mut self, id: NodeId, journal: &mut Journal) {
        if self.nodes[id].is_proved {
            return;
        }
        let mut tries = std::mem::take(&mut self.nodes[id].tries);
        for tried in tries.iter_mut().filter(|tried| !tried.attacks.is_empty()) {
            tried.open.retain(|&(_, next)| !self.nodes[next].is_proved);
            tried.open.sort_by(|one, other| self.nodes[other.1].work.total_cmp(&self.nodes[one.1].work));
            tried.work = tried.open.iter().map(|&(_, next)| self.nodes[next].work).sum();
        }
        let whole = tries.iter().find(|tried| !tried.attacks.is_empty() && tried.open.is_empty());
        let attacks = whole.map(|tried| tried.attacks.clone());
        let node = &mut self.nodes[id];
        let work = tries.iter().map(|tried| tried.work).fold(node.patience, f32::min);
        self.changes += u64::from(work != node.work || attacks.is_some());
        node.work = work;
        node.tries = tries;
        if let Some(attacks) = attacks {
            self.prove(id, &attacks, journal);
        }
    }

    fn best_try(&self, id: NodeId) -> Option<&Try> {
        self.nodes[id].tries.iter().min_by(|one, other| one.work.total_cmp(&other.work))
    }

    /// The most useful job that no other thread has. There is none if all are taken, or nothing can be done.
    pub fn next_job(&mut self, journal: &mut Journal) -> Option<Job> {
        let mut path = Vec::new();
        // A look that finds nothing may have brought estimates up to date, and so have opened another way.
        let task = loop {
            let changes = self.changes;
            match self.descend(ROOT, &mut path, journal) {
                Some(task) => break task,
                None if self.changes == changes => return None,
                None => {}
            }
        };
        let id = *path.last()?;
        self.nodes[id].is_busy = true;
        Some(Job { position: self.position(id), path, task })
    }

    fn descend(&mut self, id: NodeId, path: &mut Vec<NodeId>, journal: &mut Journal) -> Option<Task> {
        self.refresh(id, journal);
        let node = &self.nodes[id];
        if node.is_proved || node.is_busy || node.work.is_infinite() {
            return None;
        }
        path.push(id);
        let Some(best) = self.best_try(id).filter(|best| best.work <= node.patience) else {
            let tried: Vec<Point> = node.tries.iter().filter_map(|tried| tried.point).collect();
            return Some(Task::Search { stake: if tried.is_empty() { 0.0 } else { node.patience }, tried });
        };
        if best.attacks.is_empty() {
            return Some(Task::Sweep(best.point));
        }
        let is_ours = |&next: &NodeId| {
            id != ROOT
                || self
                    .share
                    .as_ref()
                    .is_none_or(|holds| holds(xxhash_rust::xxh3::xxh3_64(&self.nodes[next].key)))
        };
        let mut open: Vec<NodeId> = best.open.iter().map(|&(_, next)| next).filter(is_ours).collect();
        // Nothing is known of a reply before its first search.
        open.sort_by_key(|&next| self.nodes[next].score.is_some());
        for next in open {
            if let Some(task) = self.descend(next, path, journal) {
                return Some(task);
            }
        }
        path.pop();
        // Its replies may have been proved by way of other lines.
        self.refresh(id, journal);
        None
    }

    /// Takes what came of `job`; nothing if it was stopped.
    pub fn finish(&mut self, job: &Job, outcome: Option<Outcome>, journal: &mut Journal) {
        let id = job.path[job.path.len() - 1];
        self.nodes[id].is_busy = false;
        match outcome.filter(|_| !self.nodes[id].is_proved) {
            None => {}
            Some(Outcome::Proved(attacks)) => self.prove(id, &attacks, journal),
            Some(Outcome::Searched(Some(plan))) => {
                journal.add_plan(&self.nodes[id].key, plan);
                self.add_try(id, plan);
            }
            Some(Outcome::Searched(None)) => self.nodes[id].patience = f32::INFINITY,
            Some(Outcome::Swept(point, swept)) => {
                let mut tried = Try::new(point, f32::INFINITY);
                if let Some(Swept { attacks, open }) = swept {
                    self.attacks_held += attacks.len();
                    tried.attacks = attacks;
                    tried.open =
                        open.into_iter().map(|(reply, key)| (reply, self.node(key, journal))).collect();
                }
                if let Some(place) = self.nodes[id].tries.iter_mut().find(|other| other.point == point) {
                    *place = tried;
                }
            }
        }
        for &id in job.path.iter().rev() {
            self.refresh(id, journal);
        }
    }

    /// The most promising first move, and the replies that still hold against it, the hardest first.
    pub fn open_defences(&self) -> (Option<Point>, Vec<OpenDefence>) {
        let Some(best) = self.best_try(ROOT) else { return (None, Vec::new()) };
        let key = Key::of(&self.claim.position);
        let defence = |&(reply, next): &(Reply, NodeId)| {
            let Node { score, work, .. } = self.nodes[next];
            OpenDefence { reply: reply.map(|point| key.shown(point)), score, work }
        };
        (best.point.map(|point| key.shown(point)), best.open.iter().map(defence).collect())
    }
}
