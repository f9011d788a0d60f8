//! The position or the game that a question is about.

use super::{Error, Summary};
use crate::game::{Action, BoardSize, Game, SetupSpec, Side};
use crate::record::{self, GameRecord, NodeId, ReadOptions, Reader};

/// A position, the record that it comes from, and what its user should know about how it was read.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Subject {
    /// The game up to the position.
    pub game: Game,
    /// The record, of which a review takes one branch.
    pub record: GameRecord,
    /// The last node of that branch.
    pub branch: NodeId,
    /// What was assumed or left out.
    pub notes: Vec<String>,
}

impl Subject {
    /// Reads moves, set-up words, a DOSA position or a link.
    ///
    /// # Errors
    /// If `text` is none of these, a move cannot be made, or `spec` does not fit the position.
    pub fn parse(text: &str, spec: &SetupSpec) -> Result<Self, Error> {
        Self::parse_until(text, spec, None)
    }

    /// As [`Self::parse`], but only up to so many `moves` if they are given.
    pub(crate) fn parse_until(text: &str, spec: &SetupSpec, moves: Option<usize>) -> Result<Self, Error> {
        let record = if let Some(position) = record::own_position(text) {
            let (own, steps) = position?;
            GameRecord::from_position(&steps, &spec.clone().or(own))?
        } else if record::is_link(text) {
            read_link(text, spec)?
        } else {
            GameRecord::from_position(text, spec)?
        };
        let notes = record.cautions().to_vec();
        let end = record.end();
        let mut subject = Self::of_branch(record, end, moves)?;
        subject.notes.splice(..0, notes);
        subject.ensure_declaration_fits()?;
        Ok(subject)
    }

    /// The position at the end of `record`'s `branch`, or after so many of its `moves`.
    ///
    /// # Errors
    /// If a move cannot be made, or the branch has fewer moves.
    pub fn of_branch(record: GameRecord, branch: NodeId, moves: Option<usize>) -> Result<Self, Error> {
        let mut earlier = None;
        let mut made = 0;
        let replay = record.replay_with(branch, |_, game, _| {
            if moves == Some(made) {
                earlier = Some(game.clone());
            }
            made += 1;
        })?;
        if moves.is_some_and(|moves| moves > made) {
            return Err(Error::Invalid(format!("the game has only {made} moves")));
        }
        let (game, mut notes) = match earlier {
            Some(game) => (game, Vec::new()),
            None => (replay.game.clone(), Vec::from_iter(replay.caution())),
        };
        notes.extend(game.ensure_in_zones().err().map(|breach| breach.to_string()));
        Ok(Self { game, record, branch, notes })
    }

    /// The position of `game`.
    pub fn of_game(game: Game) -> Self {
        let record = GameRecord::of(&game);
        Self { game, branch: record.end(), record, notes: Vec::new() }
    }

    /// What every result says of the position.
    pub fn summary(&self) -> Summary {
        Summary::of(&self.game, self.record.rule_assumed, self.notes.clone())
    }

    /// Gives the move to `side`.
    ///
    /// # Errors
    /// In DOSA, if the other side is to move: there the turn is part of the history.
    pub fn give_move(&mut self, side: Side) -> Result<(), Error> {
        self.game.set_to_move(side);
        if self.game.to_move() != side {
            return Err(Error::invalid("in DOSA, the position or the side that starts says who is to move"));
        }
        Ok(())
    }

    /// Declares the `number` of fifth moves, unless the game has done so.
    ///
    /// # Errors
    /// If the game has declared another number, the opening rule does not allow it, or the game is over.
    pub fn declare(&mut self, number: u8) -> Result<(), Error> {
        match self.game.declared() {
            None => {
                _ = self.game.act(Action::Declare(number)).map_err(|illegal| self.game.explain(&illegal))?
            }
            Some(own) if own == usize::from(number) => {}
            Some(own) => {
                return Err(Error::Invalid(format!(
                    "the game has declared {own} fifth moves, and not {number}"
                )));
            }
        }
        self.ensure_declaration_fits()
    }

    /// Fails if the opening rule does not allow the number of fifth moves that was declared.
    pub(crate) fn ensure_declaration_fits(&self) -> Result<(), Error> {
        let Some((rule, number)) = self.game.setup().opening_rule.zip(self.game.declared()) else {
            return Ok(());
        };
        rule.ensure_declarable(number).map_err(Error::invalid)
    }
}

fn read_link(link: &str, spec: &SetupSpec) -> Result<GameRecord, Error> {
    let reader = Reader::new(link.into(), &read_options(spec))?;
    let mut record = reader.games().next().ok_or_else(|| Error::invalid("the link holds no game"))??;
    spec.apply(&mut record.setup).map_err(Error::invalid)?;
    Ok(record)
}

/// What `spec` says about a record that leaves it unsaid.
pub(crate) fn read_options(spec: &SetupSpec) -> ReadOptions {
    let size = spec.size.map(BoardSize::renju).and_then(Result::ok);
    ReadOptions { size, rule: spec.rule, ..ReadOptions::default() }
}
