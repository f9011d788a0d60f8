//! Asks "is there a win in n moves?" for n = 1, 2 and so on. Only what cannot win in time is pruned.

#[cfg(feature = "analysis")]
mod questions;

use fxhash::FxHashMap;
use smallvec::SmallVec;

use crate::dosa::board::{Board, MAX_MOVES, Step};
use crate::dosa::cell::LINES;
use crate::dosa::position::repeated_keys;
use crate::dosa::race::Race;
use crate::dosa::small::pack_board;
use crate::dosa::solved::Solved;
use crate::dosa::{Color, Position};
use crate::engine::{Budget, Exhausted, has_room, scramble};

/// With the map's spare room.
const BYTES_PER_ENTRY: usize = 40;
/// The moves that an enemy stone on a line is taken to cost, in ordering moves.
const BLOCKER_COST: u8 = 2;

type Ranked = SmallVec<[(i32, Step); 32]>;

/// What is known about the attacker's chances in one position.
#[derive(Clone, Copy)]
struct Known {
    /// There is no win in this many moves.
    fails: u8,
    /// There is one in this many.
    wins: u8,
    /// The move that won, or that refuted.
    best: Step,
}

impl Known {
    const NOTHING: Self = Self { fails: 0, wins: u8::MAX, best: Step(0) };

    fn verdict(self, moves: u8) -> Option<bool> {
        (moves <= self.fails || moves >= self.wins).then_some(moves >= self.wins)
    }
}

pub(crate) struct Prover<'a> {
    pub budget: Budget<'a>,
    board: Board,
    attacker: Color,
    /// Positions that the game has seen twice, so that reaching one is a draw.
    twice_seen: Vec<u64>,
    plies_left: usize,
    race: Race,
    tables: Option<Solved>,
    known: FxHashMap<u64, Known>,
    /// Forgetting only costs time.
    max_known: usize,
}

impl<'a> Prover<'a> {
    /// The most moves of a win.
    pub const LONGEST: usize = 250;

    /// `tables` allows the solved boards' tables.
    pub fn new(position: &Position, budget: Budget<'a>, bytes: usize, tables: bool) -> Self {
        let mut prover = Self {
            budget,
            board: position.board.clone(),
            attacker: position.to_move(),
            twice_seen: Vec::new(),
            plies_left: 0,
            race: Race::exact(position.size()),
            tables: Solved::of(position.size()).filter(|_| tables),
            known: FxHashMap::default(),
            max_known: bytes / BYTES_PER_ENTRY,
        };
        prover.turn_to(position);
        prover
    }

    /// Takes another unfinished position on the same board. After `Exhausted`, this must come first.
    pub fn turn_to(&mut self, position: &Position) {
        let twice_seen = repeated_keys(position.earlier_keys().chain([position.board.key()]));
        if twice_seen != self.twice_seen {
            self.known.clear();
        }
        self.twice_seen = twice_seen;
        self.board = position.board.clone();
        self.attacker = position.to_move();
        self.plies_left = position.plies_left().unwrap_or(usize::MAX);
    }

    /// The moves that the side to move has before the game's limit.
    pub fn moves_left(&self) -> usize {
        self.plies_left.div_ceil(2)
    }

    /// Whether the side to move wins in at most `moves`.
    pub fn wins_in(&mut self, moves: usize) -> Result<bool, Exhausted> {
        self.attacker = self.board.to_move;
        self.attack(moves.min(self.moves_left()).min(Self::LONGEST) as u8)
    }

    /// The fewest moves in which the side to move wins, if they are at most `most`.
    pub fn shortest(&mut self, most: usize) -> Result<Option<usize>, Exhausted> {
        for moves in 1..=most {
            if self.wins_in(moves)? {
                return Ok(Some(moves));
            }
        }
        Ok(None)
    }

    /// Both sides' moves against the longest defence, where the shortest win takes `moves`.
    pub(in crate::dosa) fn steps(&mut self, moves: usize) -> Result<Vec<Step>, Exhausted> {
        self.attacker = self.board.to_move;
        let start = self.board.clone();
        let mut line = Vec::new();
        for left in (1..=moves as u8).rev() {
            let attack = self.winning_step(left)?;
            line.push(attack);
            self.board.play(attack);
            if left == 1 {
                break;
            }
            for (_, reply) in self.defences(Known::NOTHING.best, None) {
                if !self.after(reply, |prover| prover.attack(left - 2))? {
                    line.push(reply);
                    self.board.play(reply);
                    break;
                }
            }
        }
        self.board = start;
        Ok(line)
    }

    fn winning_step(&mut self, moves: u8) -> Result<Step, Exhausted> {
        if let Some(step) = self.board.finish(self.attacker) {
            return Ok(step);
        }
        let step = self.try_attacks(moves, self.recall().best)?;
        Ok(step.expect("the position is won"))
    }

    #[inline(always)]
    fn after<T>(&mut self, step: Step, look: impl FnOnce(&mut Self) -> T) -> T {
        let from = self.board.play(step);
        let result = look(self);
        self.board.undo(step, from);
        result
    }

    fn is_drawn(&self) -> bool {
        self.twice_seen.contains(&self.board.key())
    }

    fn key(&self) -> u64 {
        self.board.key() ^ (self.attacker as u64 * scramble(1))
    }

    fn recall(&self) -> Known {
        self.known.get(&self.key()).copied().unwrap_or(Known::NOTHING)
    }

    fn note(&mut self, mut known: Known, moves: u8, wins: bool, best: Option<Step>) -> bool {
        *(if wins { &mut known.wins } else { &mut known.fails }) = moves;
        known.best = best.unwrap_or(known.best);
        if !has_room(&mut self.known, self.max_known) {
            self.known.clear();
        }
        self.known.insert(self.key(), known);
        wins
    }

    /// Whether the attacker, who is to move, wins in at most `moves`.
    fn attack(&mut self, moves: u8) -> Result<bool, Exhausted> {
        self.budget.tick()?;
        let can_finish = self.board.finish(self.attacker).is_some();
        if can_finish || moves <= 1 {
            return Ok(can_finish && moves > 0);
        }
        let known = self.recall();
        if let Some(wins) = known.verdict(moves) {
            return Ok(wins);
        }
        if let Some(tables) = &self.tables {
            let wins =
                tables.win(pack_board(&self.board)).is_some_and(|plies| plies < 2 * usize::from(moves));
            // The tables know nothing of this game's repetitions.
            if !wins || self.twice_seen.is_empty() {
                return Ok(self.note(known, moves, wins, None));
            }
        }
        let best = self.try_attacks(moves, known.best)?;
        Ok(self.note(known, moves, best.is_some(), best))
    }

    fn try_attacks(&mut self, moves: u8, remembered: Step) -> Result<Option<Step>, Exhausted> {
        let threat = self.board.finish(!self.attacker);
        let mut ranked = Ranked::new();
        for &step in self.board.clone().generate(&mut [Step::PASS; MAX_MOVES]) {
            if threat.is_none_or(|threat| step.to() == threat.to()) {
                let effort =
                    self.after(step, |prover| prover.can_finish_in(moves - 1).then(|| prover.effort()));
                ranked.extend(effort.map(|effort| (if step == remembered { -1 } else { effort }, step)));
            }
        }
        ranked.sort_unstable_by_key(|ranked| ranked.0);
        for (_, step) in ranked {
            if self.after(step, |prover| prover.defend(moves - 1))? {
                return Ok(Some(step));
            }
        }
        Ok(None)
    }

    /// Whether the attacker could complete a line in `moves` on a board of its own.
    fn can_finish_in(&mut self, moves: u8) -> bool {
        self.board.size() - self.board.army(self.attacker).longest() <= usize::from(moves)
            && self.race.best(&self.board, self.attacker, &[0; LINES]).moves <= moves
    }

    /// A guess at the moves that the attacker needs.
    fn effort(&mut self) -> i32 {
        let penalties = self.board.army(!self.attacker).counts.map(|blockers| blockers * BLOCKER_COST);
        self.race.best(&self.board, self.attacker, &penalties).effort.into()
    }

    /// Whether the attacker wins in at most `moves` after every move of the defender.
    fn defend(&mut self, moves: u8) -> Result<bool, Exhausted> {
        self.budget.tick()?;
        if moves == 0 || self.is_drawn() || self.board.finish(!self.attacker).is_some() {
            return Ok(false);
        }
        let known = self.recall();
        if let Some(wins) = known.verdict(moves) {
            return Ok(wins);
        }
        // Only a block answers a threat, unless a repetition could.
        let threat = self.board.finish(self.attacker).filter(|_| self.twice_seen.is_empty());
        for (_, step) in self.defences(known.best, threat) {
            if self.after(step, |prover| Ok(prover.is_drawn() || !prover.attack(moves)?))? {
                return Ok(self.note(known, moves, false, Some(step)));
            }
        }
        Ok(self.note(known, moves, true, None))
    }

    /// The defender's moves, those that block the attacker's best line first.
    fn defences(&mut self, remembered: Step, threat: Option<Step>) -> Ranked {
        let board = &self.board;
        let line = self.race.best(board, self.attacker, &[0; LINES]).line;
        let defenders = board.army(!self.attacker);
        let rank = |step: Step| {
            let Some(stone) = step.stone() else { return 0 };
            let leaves = defenders.cells[stone].lines().contains(&line) && defenders.counts[line] == 1;
            let enters = step.to().lines().contains(&line);
            // Keeping to the same stones brings the search back to positions that it knows.
            64 * (i32::from(leaves) - i32::from(enters)) - 256 * i32::from(step == remembered) - stone as i32
        };
        let mut room = [Step::PASS; MAX_MOVES];
        let steps = board
            .generate(&mut room)
            .iter()
            .filter(|step| threat.is_none_or(|threat| step.to() == threat.to()));
        let mut ranked: Ranked = steps.map(|&step| (rank(step), step)).collect();
        ranked.sort_unstable_by_key(|ranked| ranked.0);
        ranked
    }
}
