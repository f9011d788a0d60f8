//! Depth-first proof-number search for a win by continuous threats.
//!
//! Each node has two estimates for its side to move: the work to win, which is that of its best
//! move, and the work to lose, which is the sum over its moves. The network supplies the first
//! guesses and a toll on each unlikely move, so it steers the order of the search, never its result.

use fxhash::FxHashMap;

use super::fours::{Fours, Line, Reach, UNLIMITED};
use super::proof::{Attack, Proof};
use super::zone::zone;
use crate::engine::{Exhausted, has_room, scramble};
use crate::renju::board::Board;
use crate::renju::eval::{BIT, Evaluator, Network};
use crate::renju::point_set::PointSet;
use crate::renju::tactics::{Menace, Verdict};
use crate::renju::{Color, Point};

const NEVER: u32 = 1 << 30;
/// With its edges and the map's spare room.
const BYTES_PER_NODE: usize = 200;
/// The attacker's moves are listed a few at a time, since most are never tried.
const FIRST_BATCH: usize = 6;

/// The work first expected of a move.
const UNIT: u32 = 16;
/// An attack's toll for each halving of its likelihood, and for the square of their number.
const TOLL: [u32; 2] = [40, 2];
/// Attacks cost one more for each of these steps by which the evaluation falls short of sure.
const DOUBT_STEP: i32 = 12;
const SURE: i32 = 600;
/// The least work to refute a defence.
const LEAST_REFUTATION: u32 = 3;
/// The longest quick run of fours: as a win or a threat, and as the defender's way out.
const QUICK_FOURS: u8 = 6;
const COUNTER_FOURS: u8 = 3;

#[derive(Clone, Copy)]
struct Work {
    win: u32,
    lose: u32,
}

const WON: Work = Work { win: 0, lose: NEVER };
const LOST: Work = Work { win: NEVER, lose: 0 };

/// A move, with its work as the side that makes it sees it.
#[derive(Clone, Copy)]
struct Edge {
    point: Point,
    toll: u16,
    /// The toll is included.
    work: Work,
}

#[derive(Default)]
struct Node {
    edges: Vec<Edge>,
    /// The work to win by the likeliest move not yet listed; `NEVER` if all are.
    unlisted: u32,
    won: bool,
    /// The attacker's win by fours: now, or at a defender's node after a pass.
    fours: Line,
}

impl Node {
    fn settled(won: bool, fours: Line) -> Self {
        Self { edges: Vec::new(), unlisted: NEVER, won, fours }
    }

    fn forced(point: Point) -> Self {
        Self {
            edges: vec![Edge { point, toll: 0, work: Work { win: 1, lose: 1 } }],
            ..Self::settled(false, Line::new())
        }
    }

    /// Its work, its best edge, and the work to win by anything else.
    fn survey(&self) -> (Work, Option<usize>, u32) {
        let (mut win, mut second, mut best, mut lose) =
            (self.unlisted, NEVER, None, u32::from(self.unlisted < NEVER));
        for (at, edge) in self.edges.iter().enumerate() {
            lose = (lose + edge.work.lose).min(NEVER - 1);
            if edge.work.win < win {
                (second, win, best) = (win, edge.work.win, Some(at));
            } else {
                second = second.min(edge.work.win);
            }
        }
        (if self.won || win == 0 { WON } else { Work { win, lose } }, best, second)
    }
}

pub(super) struct Threats<'a, 'b> {
    board: Board,
    evaluator: Evaluator,
    fours: &'a mut Fours<'b>,
    /// With `Connected`, a threat must be a short and connected run of fours.
    reach: Reach,
    attacker: Color,
    nodes: FxHashMap<u64, Node>,
    /// Beyond this many nodes, those that prove nothing are dropped.
    max_nodes: usize,
}

impl<'a, 'b> Threats<'a, 'b> {
    pub fn new(
        board: Board,
        network: &Network,
        fours: &'a mut Fours<'b>,
        reach: Reach,
        bytes: usize,
    ) -> Self {
        Self {
            evaluator: Evaluator::new(network, &board, board.size().area()),
            attacker: board.to_move(),
            nodes: FxHashMap::default(),
            max_nodes: bytes / BYTES_PER_NODE,
            board,
            fours,
            reach,
        }
    }

    /// A win in at most `moves` of the attacker's.
    pub fn prove(mut self, moves: u8) -> Result<Option<Proof>, Exhausted> {
        if self.search(moves, Work { win: NEVER, lose: NEVER })?.win > 0 {
            return Ok(None);
        }
        let mut proof = Proof::default();
        self.extract(moves, &mut proof, &mut FxHashMap::default());
        Ok(Some(proof))
    }

    fn key(&self, moves: u8) -> u64 {
        self.board.key() ^ scramble(!u64::from(moves))
    }

    /// Makes a move, and returns the attacker's moves left after it.
    fn play(&mut self, point: Point, moves: u8) -> u8 {
        let spent = self.board.to_move() == self.attacker && moves != UNLIMITED;
        self.board.play(point);
        moves - u8::from(spent)
    }

    fn undo(&mut self) {
        self.board.undo();
        self.evaluator.retreat(&self.board);
    }

    /// Works on this node until one of its estimates reaches `limit`.
    fn search(&mut self, moves: u8, limit: Work) -> Result<Work, Exhausted> {
        self.fours.budget.tick()?;
        let key = self.key(moves);
        // No position recurs below itself, so the node can be held while its children are searched.
        let mut node = match self.nodes.remove(&key) {
            Some(node) => node,
            None if self.board.to_move() == self.attacker => self.expand_attack(moves)?,
            None => self.expand_defence(moves)?,
        };
        let work = loop {
            let (work, best, second) = node.survey();
            if work.win >= limit.win || work.lose >= limit.lose {
                break work;
            }
            let Some(best) = best else {
                self.list_attacks(&mut node);
                continue;
            };
            let edge = &mut node.edges[best];
            // Some slack spares switching back and forth between two moves.
            let win = limit.win.min(second + second / 4 + 1);
            let toll = u32::from(edge.toll);
            let below = Work {
                win: (limit.lose - work.lose + edge.work.lose).min(NEVER),
                lose: if win >= NEVER { NEVER } else { win.saturating_sub(toll).max(1) },
            };
            let moves = self.play(edge.point, moves);
            let reply = self.search(moves, below)?;
            self.undo();
            edge.work = match reply {
                Work { lose: 0, .. } => WON,
                Work { win: 0, .. } => LOST,
                Work { win, lose } => Work { win: (lose + toll).min(NEVER - 1), lose: win },
            };
        };
        let attacker_wins = [work.lose, work.win][usize::from(self.board.to_move() == self.attacker)] == 0;
        if (work.win == 0 || work.lose == 0) && !attacker_wins {
            node = Node::settled(work.win == 0, Line::new());
        }
        if !has_room(&mut self.nodes, self.max_nodes) {
            self.sweep()?;
        }
        self.nodes.insert(key, node);
        Ok(work)
    }

    /// Keeps only what a proof may need, and gives up if that leaves too little room to go on.
    fn sweep(&mut self) -> Result<(), Exhausted> {
        let decided = |work: Work| work.win == 0 || work.lose == 0;
        let full = self.nodes.len();
        self.nodes
            .retain(|_, node| !(node.edges.is_empty() && node.fours.is_empty()) && decided(node.survey().0));
        if has_room(&mut self.nodes, full / 4 * 3) { Ok(()) } else { Err(Exhausted) }
    }

    fn expand_attack(&mut self, moves: u8) -> Result<Node, Exhausted> {
        if let Some(line) = self.fours.find(&mut self.board, moves.min(QUICK_FOURS), Reach::Connected)? {
            return Ok(Node::settled(true, line));
        }
        Ok(match self.board.short_verdict() {
            Verdict::Forced(block) if moves > 1 && self.fours.barred_on(&self.board) != Some(block) => {
                Node::forced(block)
            }
            Verdict::Open if moves > 1 => {
                let mut node = Node::default();
                self.list_attacks(&mut node);
                node
            }
            _ => Node::settled(false, Line::new()),
        })
    }

    /// The legal ones of `points`, likeliest first, each with how much less likely it is than the first.
    fn rank(&mut self, menace: Menace, points: PointSet) -> Vec<(u32, Point)> {
        /// The policy has never seen moves that ignore a threat or stand far from the stones.
        const STRAY: i32 = 8 * BIT;
        let sensible = self.board.replies(menace);
        let legal = points.iter().filter(|&point| !self.board.is_foul(point, self.board.to_move()));
        let rated = self.evaluator.rated(&self.board, menace, legal);
        let best =
            rated.iter().filter(|rated| sensible.contains(rated.0)).map(|rated| rated.1).max().unwrap_or(0);
        let gap = |policy: i32, point: Point| {
            (best - policy).clamp(if sensible.contains(point) { 0 } else { STRAY }, 30 * BIT) as u32
        };
        rated.into_iter().map(|(point, policy)| (gap(policy, point), point)).collect()
    }

    /// Lists the next of the attacker's moves. One that threatens nothing fails when it is tried.
    fn list_attacks(&mut self, node: &mut Node) {
        let menace = self.board.menace();
        let mut ranked = self.rank(
            menace,
            if menace == Menace::OpenFour { self.board.replies(menace) } else { self.board.empty_points() },
        );
        if let Some(barred) = self.fours.barred_on(&self.board) {
            ranked.retain(|attack| attack.1 != barred);
        }
        let (listed, wanted) = (node.edges.len(), 2 * node.edges.len() + FIRST_BATCH);
        if wanted < ranked.len() {
            ranked.select_nth_unstable(wanted);
            ranked.truncate(wanted + 1);
        }
        ranked.sort_unstable();
        let doubt = ((SURE - self.evaluator.value(&self.board)).clamp(0, 3 * SURE) / DOUBT_STEP) as u32;
        let edge = |&(gap, point): &(u32, Point)| {
            let toll = (gap * TOLL[0] + gap * gap / BIT as u32 * TOLL[1]) / BIT as u32;
            Edge {
                point,
                toll: toll as u16,
                work: Work { win: UNIT + doubt + toll, lose: 1 + (UNIT >> (gap / BIT as u32)) },
            }
        };
        node.edges.extend(ranked.iter().take(wanted).skip(listed).map(edge));
        node.unlisted = ranked.get(wanted).map_or(NEVER, |next| edge(next).work.win);
    }

    fn expand_defence(&mut self, moves: u8) -> Result<Node, Exhausted> {
        match self.board.short_verdict() {
            Verdict::Win { .. } => return Ok(Node::settled(true, Line::new())),
            Verdict::Loss { .. } => return Ok(Node::settled(false, Line::new())),
            Verdict::Forced(block) => return Ok(Node::forced(block)),
            Verdict::Open => {}
        }
        self.board.pass();
        // Short threats have small zones.
        let mut threat = self.fours.find(&mut self.board, moves.min(2), Reach::Connected)?;
        if threat.is_none() {
            let longest = if self.reach == Reach::All { moves } else { moves.min(QUICK_FOURS) };
            threat = self.fours.find(&mut self.board, longest, self.reach)?;
        }
        let defences = threat.as_ref().map(|line| zone(&mut self.board, line));
        self.undo();
        let (Some(threat), Some(defences)) = (threat, defences) else {
            return Ok(Node::settled(true, Line::new()));
        };
        if self.fours.find(&mut self.board, COUNTER_FOURS, Reach::Connected)?.is_some() {
            return Ok(Node::settled(true, Line::new()));
        }
        let edge = |(gap, point): (u32, Point)| Edge {
            point,
            toll: 0,
            work: Work { win: UNIT, lose: LEAST_REFUTATION + (UNIT >> (gap / BIT as u32 / 2)) },
        };
        let mut ranked = self.rank(self.board.menace(), defences);
        ranked.sort_unstable();
        Ok(Node { edges: ranked.into_iter().map(edge).collect(), ..Node::settled(false, threat) })
    }

    /// Copies the win from this attacker's node into `proof`, and returns its number there.
    fn extract(&mut self, moves: u8, proof: &mut Proof, known: &mut FxHashMap<u64, usize>) -> usize {
        let key = self.key(moves);
        if let Some(&attack) = known.get(&key) {
            return attack;
        }
        let node = &self.nodes[&key];
        let Some(point) = node.edges.iter().find(|edge| edge.work.win == 0).map(|edge| edge.point) else {
            return *known.entry(key).or_insert(proof.add_fours(&node.fours));
        };
        let moves = self.play(point, moves);
        let mut attack = Attack { point, replies: Vec::new(), otherwise: None };
        if !matches!(self.board.short_verdict(), Verdict::Loss { .. }) {
            let node = &self.nodes[&self.key(moves)];
            attack.otherwise = (!node.fours.is_empty()).then(|| proof.add_fours(&node.fours));
            for reply in node.edges.iter().map(|edge| edge.point).collect::<Vec<_>>() {
                self.board.play(reply);
                attack.replies.push((reply, self.extract(moves, proof, known)));
                self.undo();
            }
            if attack.replies.is_empty() {
                // Every defence is forbidden, and the main line still needs a move to show.
                let idle =
                    self.board.empty_points().iter().find(|&idle| !self.board.is_foul(idle, !self.attacker));
                attack.replies.extend(idle.zip(attack.otherwise));
            }
        }
        self.undo();
        *known.entry(key).or_insert(proof.add(attack))
    }
}
