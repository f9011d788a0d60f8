//! What analysis asks of the search, beyond the shortest win that the engine needs.

use super::{Known, Prover};
use crate::dosa::Move;
use crate::dosa::small::pack_board;
use crate::dosa::solve::Strategy;
use crate::engine::Exhausted;

impl Prover<'_> {
    /// Whether the tables say that the side to move can never force a win.
    pub fn is_known_to_fail(&self) -> bool {
        self.tables.as_ref().is_some_and(|tables| tables.win(pack_board(&self.board)).is_none())
    }

    /// Whether the opponent wins in at most `moves`, whatever the side to move does.
    pub fn loses_in(&mut self, moves: usize) -> Result<bool, Exhausted> {
        self.attacker = !self.board.to_move;
        self.defend(moves.min(self.plies_left / 2).min(Self::LONGEST) as u8)
    }

    /// The first moves of all wins in at most `moves`.
    pub fn winning_moves(&mut self, moves: usize) -> Result<Vec<Move>, Exhausted> {
        self.attacker = self.board.to_move;
        let mut winning = Vec::new();
        for step in self.board.steps() {
            let wins = |prover: &mut Self| {
                Ok(prover.board.has_line(prover.attacker) || prover.defend(moves as u8 - 1)?)
            };
            if self.after(step, wins)? {
                winning.push(self.board.describe(step));
            }
        }
        Ok(winning)
    }

    /// The moves after which the opponent has no win in at most `moves`, the likeliest first. It stops
    /// once it has `enough`.
    pub fn holding_moves(&mut self, moves: usize, enough: usize) -> Result<Vec<Move>, Exhausted> {
        self.attacker = !self.board.to_move;
        let moves = moves.min(self.plies_left / 2).min(Self::LONGEST) as u8;
        let mut holding = Vec::new();
        for (_, step) in self.defences(Known::NOTHING.best, None) {
            let holds = |prover: &mut Self| {
                Ok(prover.board.has_line(!prover.attacker) || prover.is_drawn() || !prover.attack(moves)?)
            };
            if holding.len() < enough && self.after(step, holds)? {
                holding.push(self.board.describe(step));
            }
        }
        Ok(holding)
    }

    /// As [`Self::steps`], with the moves as they are written.
    pub fn line(&mut self, moves: usize) -> Result<Vec<Move>, Exhausted> {
        self.steps(moves).map(|steps| self.board.describe_line(&steps))
    }

    /// The whole of a win that takes at most `moves`.
    pub fn strategy(&mut self, moves: usize) -> Result<Strategy, Exhausted> {
        self.attacker = self.board.to_move;
        let mut strategy = Strategy::default();
        self.extend(&mut strategy, moves as u8).map(|()| strategy)
    }

    fn extend(&mut self, strategy: &mut Strategy, most: u8) -> Result<(), Exhausted> {
        if self.board.finish(self.attacker).is_some() {
            return Ok(());
        }
        let stones = [self.board.stones(self.attacker), self.board.stones(!self.attacker)].concat();
        if strategy.contains_key(&stones[..]) {
            return Ok(());
        }
        if strategy.len() > self.max_known / 2 {
            return Err(Exhausted);
        }
        // Only the shortest wins are sure never to come back to a position.
        let mut moves = most;
        while self.attack(moves - 1)? {
            moves -= 1;
        }
        let attack = self.winning_step(moves)?;
        strategy.insert(stones.into(), self.board.describe(attack));
        self.after(attack, |prover| {
            let replies = prover.board.steps();
            replies
                .into_iter()
                .try_for_each(|reply| prover.after(reply, |prover| prover.extend(strategy, moves - 1)))
        })
    }
}
