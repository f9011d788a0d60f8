//! One node of the alpha-beta search.

use super::eval::Evaluator;
use super::siege::Siege;
use super::threats::{Attack, find_attack};
use crate::dosa::board::{Board, MAX_MOVES, Step};
use crate::dosa::position::repeated_keys;
use crate::dosa::race::Goal;
use crate::dosa::{Cell, Color, Move, Position};
use crate::engine::{Bound, Control, Entry, Isa, Table, scramble, value};

pub(super) const MAX_PLY: usize = 64;
/// A draw ends the opponent's chances to go wrong, so only a looming loss is worse.
pub(super) const DRAW: i32 = -value::MAX_EVAL;
/// About the most that one move changes the evaluation, short of a line's last moves.
const FUTILITY_PER_PLY: i32 = 110;
/// A rival line that needs no more moves than this is worth blocking.
const URGENT: u8 = 6;
/// The rank of a move that neither builds nor blocks stays below this.
const PURPOSEFUL: i32 = 40;
const THREAT_RANK: i32 = 200;

pub(super) struct Searcher<'a, 'c> {
    /// The root, with the game that led to it.
    pub position: &'a Position,
    pub board: Board,
    pub evaluator: Evaluator,
    /// Only in play, since it is a plan against this opponent and no judgement of the position.
    pub siege: Option<Siege>,
    pub control: Control<'c, Move>,
    table: &'a Table,
    isa: Isa,
    engine: Color,
    /// Scores depend on the game so far, so each game state has its own table entries.
    salt: u64,
    /// Positions that the game has seen twice, sorted.
    twice_seen: Vec<u64>,
    plies_left: usize,
    /// The keys from the root to this node's parent.
    path: Vec<u64>,
    /// By ply: a rank in the high half, and a step in the low one.
    ranked: Vec<[i32; MAX_MOVES]>,
    killers: [Step; MAX_PLY + 1],
    /// By ply: the best play found from there.
    pub lines: Vec<Vec<Step>>,
}

impl<'a, 'c> Searcher<'a, 'c> {
    pub fn new(position: &'a Position, table: &'a Table, control: Control<'c, Move>) -> Self {
        let twice_seen = repeated_keys(position.earlier_keys());
        let evaluator = Evaluator::new(position);
        Self {
            position,
            board: position.board.clone(),
            siege: control.limits().playing.then(|| Siege::of(position)).flatten(),
            isa: Isa::detect(),
            engine: position.to_move(),
            salt: position
                .earlier_keys()
                .chain([position.board.key()])
                .fold(0, |salt, key| scramble(salt ^ key)),
            plies_left: position.plies_left().unwrap_or(usize::MAX),
            path: Vec::with_capacity(MAX_PLY + 1),
            ranked: vec![[0; MAX_MOVES]; MAX_PLY],
            killers: [Step::PASS; MAX_PLY + 1],
            lines: vec![Vec::new(); MAX_PLY + 2],
            evaluator,
            control,
            table,
            twice_seen,
        }
    }

    /// The score of playing `step` and searching what follows to `depth`.
    #[inline(always)]
    pub fn child(&mut self, step: Step, alpha: i32, beta: i32, depth: i32) -> i32 {
        self.control.tick();
        self.path.push(self.board.key());
        let from = self.board.play(step);
        let score = -self.search(-beta, -alpha, depth);
        self.board.undo(step, from);
        self.path.pop();
        score
    }

    pub fn judge(&mut self) -> (i32, [Goal; 2]) {
        self.isa.run(
            #[inline(always)]
            || self.evaluator.judge(&self.board),
        )
    }

    /// The plies that any look ahead may cover. The weaker levels rely on a limit of depth.
    pub fn plies_in_view(&self) -> usize {
        self.control.limits().depth.map_or(usize::MAX, |depth| depth as usize).min(self.plies_left)
    }

    /// An attack for the side to move on `board`, which is `ply` plies from the root.
    pub fn attack_on(&mut self, board: &Board, ply: usize, nodes: &mut u32) -> Option<Attack> {
        find_attack(
            board,
            self.plies_in_view().saturating_sub(ply),
            &self.twice_seen,
            nodes,
            &mut self.control,
        )
    }

    fn search(&mut self, alpha: i32, beta: i32, depth: i32) -> i32 {
        let (us, ply, key) = (self.board.to_move, self.path.len(), self.board.key());
        self.lines[ply].clear();
        // What can be repeated once can be repeated again.
        if ply >= self.plies_left || self.path.contains(&key) || self.twice_seen.binary_search(&key).is_ok() {
            return if us == self.engine { DRAW } else { -DRAW };
        }
        if let Some(step) = self.board.finish(us) {
            self.lines[ply].push(step);
            return value::win_at(ply + 1);
        }
        let (alpha, beta) = (alpha.max(value::loss_at(ply + 2)), beta.min(value::win_at(ply + 3)));
        if alpha >= beta || self.control.stopped() {
            return alpha;
        }
        // On the last ply before the limit, a threat comes too late.
        let threat = self.board.finish(!us).filter(|_| ply + 1 < self.plies_left);
        let (eval, goals) = self.judge();
        // A plan shows one way to finish, and the way that cannot be blocked may be another.
        let threats = if goals[0].effort <= 2 { self.board.threats() } else { Default::default() };
        let decisive = threats.iter().find(|&&(_, stoppable)| !stoppable).map(|&(step, _)| step);
        if ply == MAX_PLY || (depth <= 0 && threat.is_none() && decisive.is_none()) || depth < -4 {
            return eval;
        }

        let key = key ^ self.salt ^ scramble((self.plies_left - ply).min(MAX_PLY) as u64);
        let (entry, principal) = (self.table.probe(key, ply), beta - alpha > 1);
        if let Some(entry) = entry
            && !principal
            && i32::from(entry.depth) >= depth
            && (entry.at_least(beta) || entry.at_most(alpha))
        {
            return entry.score;
        }
        let calm = goals[1].effort > 2;
        if !principal && calm && eval - FUTILITY_PER_PLY * depth >= beta && beta.abs() < -DRAW {
            return eval;
        }
        let count = self.isa.run(
            #[inline(always)]
            || {
                self.rank_moves(
                    goals,
                    threat,
                    decisive.or(entry.map(|entry| Step(entry.best))).unwrap_or(Step::PASS),
                )
            },
        );
        for ranked in self.ranked[ply][..count].iter_mut().take_while(|_| !threats.is_empty()) {
            *ranked +=
                i32::from(threats.iter().any(|&(step, _)| step.0 == *ranked as u16)) * (THREAT_RANK << 16);
        }
        let (score, best) =
            self.search_moves(count, alpha, beta, depth + i32::from(threat.is_some() && depth > 0));
        if !self.control.stopped() {
            let (best, bound) = (best.map_or(0, |step| step.0), Bound::of(score, alpha, beta));
            self.table.store(
                key,
                ply,
                Entry { best, score, eval, doubt: 0, depth: depth.max(0) as u8, bound },
            );
        }
        score
    }

    /// Lists this ply's moves by what they do for the two `goals`. Only a block answers a `threat`.
    #[inline(always)]
    fn rank_moves(&mut self, [own, rival]: [Goal; 2], threat: Option<Step>, remembered: Step) -> usize {
        let (board, ply) = (&self.board, self.path.len());
        let (army, routes) = (board.army(board.to_move), self.evaluator.race.routes);
        let plan = self.evaluator.race.plan(board, board.to_move, own);
        let block_worth = if rival.moves <= URGENT { 40 * i32::from(URGENT + 2 - rival.moves) } else { 10 };
        let (ranked, killer, mut count) = (&mut self.ranked[ply], self.killers[ply], 0);
        let on = |cell: Cell, goal: Goal| {
            i32::from((cell.lines()[0] == goal.line) | (cell.lines()[1] == goal.line))
        };
        for (stone, &from) in board.stones(board.to_move).iter().enumerate() {
            // A block counts only if no other stone stands on that line.
            let block_worth = block_worth * i32::from(i32::from(army.counts[rival.line]) == on(from, rival));
            let away = routes.from(stone, plan[stone]);
            let worth = |cell: Cell| {
                60 * on(cell, own) + block_worth * on(cell, rival)
                    - 100 * i32::from(away[board.geometry.place(cell)])
            };
            let before = worth(from);
            for &to in board.geometry.ring(stone, from) {
                let step = Step::new(stone, to);
                let rank = worth(to) - before
                    + 10_000 * i32::from(step == remembered)
                    + 150 * i32::from(step == killer);
                ranked[count % MAX_MOVES] = rank << 16 | i32::from(step.0);
                count += usize::from(board.is_empty(to) & threat.is_none_or(|threat| to == threat.to()));
            }
        }
        if count == 0 && threat.is_none() {
            (ranked[0], count) = (Step::PASS.0.into(), 1);
        }
        count
    }

    fn search_moves(&mut self, count: usize, mut alpha: i32, beta: i32, depth: i32) -> (i32, Option<Step>) {
        let ply = self.path.len();
        let (mut best_score, mut best) = (value::loss_at(ply + 2), None);
        // On small boards waiting moves decide games; on large ones they are all alike.
        let idle_moves = if self.board.size() <= 6 { 2 + 3 * depth } else { 1 + depth / 3 };
        for tried in 0..count {
            let ranked = &mut self.ranked[ply][tried..count];
            let top = self.isa.run(
                #[inline(always)]
                || ranked.iter().copied().fold(i32::MIN, i32::max),
            );
            let (step, idle) = (Step(top as u16), top >> 16 < PURPOSEFUL);
            // A loss or a draw is accepted only after every move has been tried.
            if best_score > DRAW && tried as i32 >= if idle { idle_moves } else { idle_moves + 3 + 2 * depth }
            {
                break;
            }
            ranked.swap(0, ranked.iter().position(|&other| other == top).unwrap_or(0));
            let reduction = if tried < 3 {
                0
            } else {
                (1 + i32::from(idle) + i32::from(tried > 8)).min(depth - 2).max(0)
            };
            let score = self.later_child(step, alpha, beta, depth - 1, (tried > 0).then_some(reduction));
            if self.control.stopped() {
                break;
            }
            best_score = best_score.max(score);
            if score > alpha {
                (alpha, best) = (score, Some(step));
                if score >= beta {
                    self.killers[ply] = step;
                    break;
                }
                self.extend_line(ply, step);
            }
        }
        (best_score, best)
    }

    /// As `child`, but with a `reduction` first asks cheaply whether the move can pass alpha.
    pub fn later_child(
        &mut self,
        step: Step,
        alpha: i32,
        beta: i32,
        depth: i32,
        reduction: Option<i32>,
    ) -> i32 {
        if let Some(reduction) = reduction {
            let score = self.child(step, alpha, alpha + 1, depth - reduction);
            if score <= alpha || (reduction == 0 && beta == alpha + 1) {
                return score;
            }
        }
        self.child(step, alpha, beta, depth)
    }

    pub fn extend_line(&mut self, ply: usize, step: Step) {
        if let [here, next, ..] = &mut self.lines[ply..] {
            here.clear();
            here.push(step);
            here.extend_from_slice(next);
        }
    }
}
