//! Iterative deepening over the moves at the root.

use std::cmp::Reverse;

use super::eval::PROGRESS;
use super::forced::{SHARE, SHARE_IN_ATTACK, forced_win};
use super::node::{DRAW, MAX_PLY, Searcher};
use super::threats::{Attack, allowance};
use super::traps::{NODES_FOR_ALL_TRAPS, short_trap};
use crate::dosa::board::{MAX_MOVES, Step};
use crate::dosa::race::Goal;
use crate::dosa::{Move, Outcome};
use crate::engine::{Line, Report, Score, value};

/// For the first move of an attack to which no defence was found. It outweighs any siege.
const ATTACK_BONUS: i32 = 2000;
/// A move that allows such an attack scores this plus the attack's moves: below a draw, above a proven loss.
const LIKELY_LOSS: i32 = DRAW - 100;
/// What is reported for it.
pub(crate) const LIKELY_LOSS_POINTS: i32 = -400;
/// Reported scores are this many times smaller: a lead in the race seldom wins.
const MODESTY: i32 = 6;
/// Points for each unit of a siege's flaw, and the most of them.
const SIEGE_WEIGHT: i32 = 40;
const MAX_HANDICAP: i32 = 1500;

struct RootMove {
    /// Starts with the move.
    line: Vec<Step>,
    /// The engine's best line after it.
    goal: Goal,
    /// The search expects the best defence, under which most moves come to the same. This favours
    /// those that ask a question now.
    bonus: i32,
    /// What a siege has taken from the bonus.
    handicap: i32,
    /// With the bonus, unless the result is forced.
    score: i32,
    /// The opponent's attack after this move, once it has been looked for.
    allows: Option<Option<Attack>>,
    /// No move wins sooner, so its score and its line are final.
    is_shortest_win: bool,
}

impl RootMove {
    /// The most that the move scores, short of a proven win.
    fn ceiling(&self) -> i32 {
        self.allows.flatten().map_or(value::INFINITE, |attack| LIKELY_LOSS + i32::from(attack.moves))
    }
}

/// What reported scores are measured against.
#[derive(Clone, Copy)]
struct Outlook {
    /// The evaluation at the root.
    level: i32,
    /// The opponent is nearer to a line. Catching up is progress, and yet no advantage.
    is_behind: bool,
}

fn is_forced(score: i32) -> bool {
    score.abs() >= -DRAW
}

impl Searcher<'_, '_> {
    pub fn run(mut self, steps: &[Step]) -> Report<Move> {
        let (level, [own, rival]) = self.judge();
        let outlook = Outlook { level, is_behind: rival.effort < own.effort };
        let mut moves: Vec<RootMove> = steps.iter().map(|&step| self.first_look(step, own.effort)).collect();
        self.favor_siege(&mut moves);
        let is_attacking = self.favor_attack(&mut moves);
        if self.control.thread() == 0 {
            self.take_forced_win(&mut moves, if is_attacking { SHARE_IN_ATTACK } else { SHARE });
        }
        moves.sort_by_key(|root| -root.score);
        let wanted = moves.len().min(self.control.limits().extra_lines + 1);
        for rank in 0..wanted {
            self.lead_with_safe_move(&mut moves[rank..]);
        }
        if !is_attacking && self.siege.is_none() {
            self.favor_traps(&mut moves);
        }
        for depth in 1 + self.control.thread() as u32 % 2.. {
            for rank in 0..wanted {
                self.search_root(&mut moves[rank..], depth as i32);
            }
            moves[..wanted].sort_by_key(|root| -root.score);
            if self.control.stopped() {
                return self.report(&moves[..wanted], outlook, depth - 1);
            }
            let report = self.report(&moves[..wanted], outlook, depth);
            if !self.control.finish_depth(&report, moves.len()) || depth as usize >= MAX_PLY {
                return report;
            }
        }
        unreachable!("the depth is limited")
    }

    fn first_look(&mut self, step: Step, effort_before: u8) -> RootMove {
        let us = self.board.to_move;
        let from = self.board.play(step);
        let (eval, [_, goal]) = self.judge();
        let progress = (i32::from(effort_before) - i32::from(goal.effort.max(2))).clamp(-2, 1);
        let bonus = progress * PROGRESS[0] / 2 + short_trap(&self.board, goal);
        let score = match (self.board.has_line(us), self.board.finish(!us)) {
            (true, _) => value::win_at(1),
            (_, Some(_)) => value::loss_at(2),
            _ => bonus - eval,
        };
        self.board.undo(step, from);
        let is_shortest_win = score == value::win_at(1);
        RootMove { line: vec![step], goal, bonus, handicap: 0, score, allows: None, is_shortest_win }
    }

    /// Lets only a forced result outweigh the moves that a siege calls for.
    fn favor_siege(&mut self, moves: &mut [RootMove]) {
        let Some(siege) = &mut self.siege else { return };
        let flaws: Vec<i32> = moves.iter().map(|root| siege.flaw_after(&self.board, root.line[0])).collect();
        let least = flaws.iter().copied().min().unwrap_or(0);
        for (root, flaw) in moves.iter_mut().zip(flaws).filter(|(root, _)| !is_forced(root.score)) {
            root.handicap = ((flaw - least) * SIEGE_WEIGHT).min(MAX_HANDICAP);
            root.bonus -= root.handicap;
            root.score -= root.handicap;
        }
    }

    /// The main search prunes too much to be sure of finding a win, so the solver is asked.
    fn take_forced_win(&mut self, moves: &mut [RootMove], share: u32) {
        if let Some(line) = forced_win(self.position, self.plies_in_view(), share, &mut self.control)
            && let Some(root) = moves.iter_mut().find(|root| root.line[0] == line[0])
        {
            (root.score, root.line, root.is_shortest_win) = (value::win_at(line.len()), line, true);
        }
    }

    /// Tells whether one of `moves` starts an attack.
    fn favor_attack(&mut self, moves: &mut [RootMove]) -> bool {
        let first = self
            .attack_on(&self.board.clone(), 0, &mut allowance(self.control.limits()))
            .map(|attack| attack.first);
        let Some(root) = moves.iter_mut().find(|root| Some(root.line[0]) == first) else { return false };
        if !is_forced(root.score) {
            let gain = ATTACK_BONUS + std::mem::take(&mut root.handicap);
            root.bonus += gain;
            root.score += gain;
        }
        true
    }

    /// The attack that `root` allows. Only moves that would otherwise be chosen are worth asking about.
    fn attack_after(&mut self, root: &mut RootMove) -> Option<Attack> {
        if root.allows.is_none() && !root.is_shortest_win {
            let mut after = self.position.clone();
            // A game may outlast its move limit. One that is in force leaves no plies in view.
            let goes_on =
                matches!(after.play(self.board.describe(root.line[0])), Ok(None | Some(Outcome::MoveLimit)));
            let mut attack = self.attack_on(&after.board, 1, &mut allowance(self.control.limits()));
            // The solver also sees wins that are no run of attacks, such as those in which a stone first leaves the line.
            if attack.is_none() && goes_on && !self.control.stopped() {
                // Each line asks for itself, and together they must leave the main search its part.
                let share = SHARE * (1 + self.control.limits().extra_lines.min(MAX_MOVES) as u32);
                attack = forced_win(&after, self.plies_in_view().saturating_sub(1), share, &mut self.control)
                    .and_then(|steps| Attack::along(&after.board, &steps));
            }
            // A stop can hide an attack, but it cannot make one up.
            root.allows = (attack.is_some() || !self.control.stopped()).then_some(attack);
            root.score = root.score.min(root.ceiling());
        }
        root.allows.flatten()
    }

    /// If the first of `moves` allows an attack, puts one first that does not, so that even a search
    /// that is stopped early has a defence.
    fn lead_with_safe_move(&mut self, moves: &mut [RootMove]) {
        let Some(Attack { line, .. }) = self.attack_after(&mut moves[0]) else { return };
        let us = self.board.to_move;
        // After a stop any move passes for safe, so those that lose at once are left out.
        let mut order: Vec<usize> =
            (1..moves.len()).filter(|&at| moves[at].score != value::loss_at(2)).collect();
        order.sort_by_cached_key(|&at| {
            let mut board = self.board.clone();
            board.play(moves[at].line[0]);
            Reverse((board.army(us).counts[line] > 0, board.entries(us, line).count_ones()))
        });
        if let Some(at) = order.into_iter().find(|&at| self.attack_after(&mut moves[at]).is_none()) {
            moves[..=at].rotate_right(1);
        }
    }

    fn favor_traps(&mut self, moves: &mut [RootMove]) {
        let mut nodes = NODES_FOR_ALL_TRAPS;
        for root in moves.iter_mut().filter(|root| !is_forced(root.score)) {
            root.bonus += self.long_trap(root.line[0], root.goal, &mut nodes);
        }
    }

    /// Brings the best of `moves` to the front.
    fn search_root(&mut self, moves: &mut [RootMove], depth: i32) {
        let mut best = -value::INFINITE;
        for at in 0..moves.len() {
            let (step, bonus) = (moves[at].line[0], moves[at].bonus);
            if moves[at].is_shortest_win {
                return;
            }
            let alpha = match best {
                // Only a proven win redeems such a move.
                _ if moves[at].ceiling() <= best => best.max(value::PROVEN),
                _ if is_forced(best) => best,
                _ => best - bonus,
            };
            let reduction = (at > 0).then(|| ((at as i32 + 4).ilog2() as i32 - 2).min(depth - 3).max(0));
            let score = self.later_child(step, alpha, value::INFINITE, depth - 1, reduction);
            if self.control.stopped() {
                return;
            }
            if score <= alpha {
                continue;
            }
            let mut score = if is_forced(score) { score } else { score + bonus };
            if !value::is_decided(score) {
                self.attack_after(&mut moves[at]);
                score = score.min(moves[at].ceiling());
            }
            if score > best && !self.control.stopped() {
                best = score;
                self.extend_line(0, step);
                moves[at].line.clone_from(&self.lines[0]);
                moves[at].score = best;
                moves[..=at].rotate_right(1);
            }
        }
    }

    fn report(&self, moves: &[RootMove], outlook: Outlook, depth: u32) -> Report<Move> {
        let line = |root: &RootMove| {
            let gain = (root.score + root.handicap - outlook.level) / MODESTY;
            let score = match root.score {
                score if value::is_decided(score) => score,
                score if score < DRAW => LIKELY_LOSS_POINTS,
                score if is_forced(score) => 0,
                _ if outlook.is_behind => gain.min(0),
                _ => gain,
            };
            Line { score: Score(score), moves: self.board.describe_line(&root.line) }
        };
        self.control.report(depth, moves.iter().map(line).collect())
    }
}
