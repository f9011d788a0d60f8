//! A threat-space search for attacks that keep the defender off one line until it is complete.
//!
//! One enemy stone spoils a line, so each of the attacker's moves must leave no gap within the
//! defender's reach, and a defence must bring one within reach. Few moves do either. Quiet defences
//! are tried only with nodes to spare, so an attack that is found is likely to win and is no proof.

use smallvec::SmallVec;

use crate::dosa::Move;
use crate::dosa::board::{Board, Step, reach};
use crate::dosa::race::cost_within;
use crate::dosa::routes::Routes;
use crate::engine::{Control, Limits};

/// The most moves of an attack.
const LONGEST: usize = 8;
/// The most moves that an attack may spend on shifting its gaps.
const SPARE_MOVES: u8 = 3;
/// One position gets this part of a move's nodes, within these bounds.
const SHARE: u64 = 16;
const LEAST_NODES: u32 = 400;
const MOST_NODES: u32 = 50_000;

type Steps = SmallVec<[Step; 32]>;

/// An attack to which no defence was found.
#[derive(Clone, Copy)]
pub(super) struct Attack {
    pub line: usize,
    pub first: Step,
    /// With the move that completes the line.
    pub moves: u8,
}

impl Attack {
    /// The attack that `steps` make from `board`. They are both sides' moves, and the last completes a line.
    pub fn along(board: &Board, steps: &[Step]) -> Option<Self> {
        let mut end = board.clone();
        for &step in steps {
            end.play(step);
        }
        let line = end.lines().max_by_key(|&line| end.army(board.to_move).counts[line])?;
        Some(Self { line, first: *steps.first()?, moves: steps.len().div_ceil(2) as u8 })
    }
}

/// The nodes for finding or refuting an attack in one position. A node takes about a microsecond.
pub(super) fn allowance(limits: &Limits) -> u32 {
    let by_time = limits.target_time.or(limits.time).and_then(|time| time.as_micros().try_into().ok());
    let nodes = limits.nodes.or(by_time).unwrap_or(u64::MAX);
    (nodes / SHARE).clamp(LEAST_NODES.into(), MOST_NODES.into()) as u32
}

/// The shortest attack for the side to move that ends within `plies`. Reaching a position in the
/// sorted `drawn` ends an attack. It spends from `nodes`, and an attack that outlasts them counts as
/// unrefuted. The answer means nothing once `control` has stopped.
pub(super) fn find_attack(
    board: &Board,
    plies: usize,
    drawn: &[u64],
    nodes: &mut u32,
    control: &mut Control<'_, Move>,
) -> Option<Attack> {
    let (attacker, routes) = (board.to_move, Routes::of(board.size()));
    let most = plies.div_ceil(2).min(LONGEST) as u8;
    if drawn.binary_search(&board.key()).is_ok() {
        return None;
    }
    // One move fills one gap, so a defender that reaches two gets in.
    let is_open = |&line: &usize| {
        board.army(!attacker).counts[line] == 0 && board.entries(!attacker, line).count_ones() < 2
    };
    let mut shortest: Option<Attack> = None;
    for line in board.lines().filter(is_open) {
        let Some(cost) = cost_within(routes, board.stones(attacker), line, most) else { continue };
        let mut search = LineSearch {
            board: board.clone(),
            line,
            routes,
            drawn,
            control,
            nodes_left: nodes,
            is_thorough: false,
        };
        let longest = shortest.map_or(most, |attack| attack.moves.saturating_sub(1)).min(cost + SPARE_MOVES);
        let found =
            (cost..=longest).find_map(|moves| Some(Attack { line, first: search.attack(moves)?, moves }));
        // Without nodes no defence is tried, so what is found then must not displace an earlier attack.
        if found.is_some() && (*nodes > 0 || shortest.is_none()) {
            shortest = found;
        }
    }
    shortest
}

struct LineSearch<'a, 'c> {
    board: Board,
    line: usize,
    routes: &'static Routes,
    drawn: &'a [u64],
    control: &'a mut Control<'c, Move>,
    nodes_left: &'a mut u32,
    /// Quiet defences are tried too.
    is_thorough: bool,
}

impl LineSearch<'_, '_> {
    fn after<T>(&mut self, step: Step, look: impl FnOnce(&mut Self) -> T) -> T {
        self.control.tick();
        *self.nodes_left = self.nodes_left.saturating_sub(1);
        let from = self.board.play(step);
        let result = look(self);
        self.board.undo(step, from);
        result
    }

    fn is_drawn(&self) -> bool {
        self.drawn.binary_search(&self.board.key()).is_ok()
    }

    /// The first move of an attack in at most `moves`.
    fn attack(&mut self, moves: u8) -> Option<Step> {
        self.board.finish(self.board.to_move).or_else(|| {
            self.attacks(moves).into_iter().find(|&step| {
                self.wins_by(step, moves) && (*self.nodes_left <= LEAST_NODES || self.confirms(step, moves))
            })
        })
    }

    fn confirms(&mut self, step: Step, moves: u8) -> bool {
        self.is_thorough = true;
        let wins = self.wins_by(step, moves);
        self.is_thorough = false;
        wins
    }

    fn wins_by(&mut self, step: Step, moves: u8) -> bool {
        !self.after(step, |search| search.holds(moves - 1))
    }

    /// The moves that leave no gap within reach and the line complete in time, the quickest first.
    fn attacks(&self, moves: u8) -> Steps {
        let (board, line) = (&self.board, self.line);
        let (attacker, cover) = (board.to_move, board.cover(!board.to_move, line));
        let (exposed, threat) = (cover & board.gaps(line), board.finish(!attacker));
        let mut cells = board.army(attacker).cells;
        let mut ranked = SmallVec::<[(u8, Step); 32]>::new();
        for (stone, &from) in board.stones(attacker).iter().enumerate() {
            let left = from.bit_on(line);
            // Leaving would uncover a gap, or the stone cannot fill the one that is exposed.
            if left & cover != 0 || exposed & !reach(stone, from, line) != 0 {
                continue;
            }
            let way = self.routes.to_lines(stone, from)[line];
            for &to in board.geometry.ring(stone, from) {
                let filled = to.bit_on(line);
                let is_useful = match threat {
                    Some(threat) => to == threat.to(),
                    None => filled != 0 || (left == 0 && self.routes.to_lines(stone, to)[line] <= way),
                };
                if is_useful && exposed & !filled == 0 && board.is_empty(to) {
                    cells[stone] = to;
                    let cost = cost_within(self.routes, &cells[..board.size()], line, moves - 1);
                    ranked.extend(cost.map(|cost| (cost, Step::new(stone, to))));
                }
            }
            cells[stone] = from;
        }
        ranked.sort_by_key(|&(cost, _)| cost);
        ranked.into_iter().map(|(_, step)| step).collect()
    }

    /// Whether the defender, who is to move and reaches no gap, survives the attacker's next `moves`.
    fn holds(&mut self, moves: u8) -> bool {
        let defender = self.board.to_move;
        if self.control.stopped() || self.is_drawn() || self.board.finish(defender).is_some() {
            return true;
        }
        if self.board.finish(!defender).is_some() {
            return false;
        }
        let Some(defences) = self.defences() else { return true };
        if *self.nodes_left == 0 {
            return false;
        }
        // Most attacks fail to a defence that has no answer at all, so nothing goes deeper before that is ruled out.
        let mut answered = Vec::new();
        for step in defences {
            let answers = self
                .after(step, |search| if search.is_drawn() { Steps::new() } else { search.attacks(moves) });
            if answers.is_empty() {
                return true;
            }
            answered.push((step, answers));
        }
        answered.sort_by_key(|(_, answers)| answers.len());
        answered.iter().any(|(step, answers)| {
            self.after(*step, |search| !answers.iter().any(|&answer| search.wins_by(answer, moves)))
        })
    }

    /// The moves that bring a gap within reach or threaten to win, or else a null move. `None` if
    /// one reaches two gaps, which ends the attack.
    fn defences(&mut self) -> Option<Steps> {
        let (board, gaps) = (&self.board, self.board.gaps(self.line));
        let mut defences = Steps::new();
        for (stone, &from) in board.stones(board.to_move).iter().enumerate() {
            for &to in board.geometry.ring(stone, from) {
                let reached = reach(stone, to, self.line) & gaps;
                if (reached != 0 || self.is_thorough) && board.is_empty(to) {
                    if reached.count_ones() > 1 {
                        return None;
                    }
                    defences.push(Step::new(stone, to));
                }
            }
        }
        defences.extend(self.board.threats().into_iter().map(|(step, _)| step));
        if defences.is_empty() {
            defences.push(Step::PASS);
        }
        Some(defences)
    }
}
