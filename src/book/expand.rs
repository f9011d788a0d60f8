//! Analyses on from a position, the most critical line first.

use anyhow::ensure;

use super::file::Writer;
use super::key::Stones;
use crate::analysis::book::{Forced, Value};
use crate::analysis::{Analyst, Error, Observer};
use crate::engine::{Limits, Report};
use crate::game::{Game, Move, OpeningRule};

pub(crate) struct Expansion {
    /// With the opening rule, if any, and the number that was declared.
    pub start: Game,
    pub limits: Limits,
    /// How many moves each search adds.
    pub width: usize,
}

/// A search that is on the disk.
pub(crate) struct Step {
    /// From the start.
    pub moves: Vec<Move>,
    /// Of that position, for its side to move.
    pub value: Option<Value>,
}

impl Expansion {
    /// Searches until `saved` returns false, the observer stops it or nothing is left. Tells whether nothing is.
    pub fn run(
        &self,
        writer: &Writer,
        analyst: &mut Analyst,
        observer: &mut dyn Observer,
        mut saved: impl FnMut(Step) -> anyhow::Result<bool>,
    ) -> anyhow::Result<bool> {
        ensure!(self.start.ending().is_none(), "the game is over");
        self.start.ensure_in_zones()?;
        let is_swap2 = self.start.setup().opening_rule == Some(OpeningRule::Swap2);
        ensure!(
            !is_swap2 || self.start.stones().len() >= 3,
            "Swap2 allows any three stones: give them as the position"
        );
        loop {
            let searches = writer.book.read(|book| book.searches(&self.start, self.width))?;
            if searches.is_empty() {
                return Ok(true);
            }
            for (moves, width) in searches {
                let Some(step) = self.search(writer, analyst, observer, moves, width)? else {
                    return Ok(false);
                };
                if !saved(step)? {
                    return Ok(false);
                }
            }
        }
    }

    /// Nothing if the search was stopped.
    fn search(
        &self,
        writer: &Writer,
        analyst: &mut Analyst,
        observer: &mut dyn Observer,
        moves: Vec<Move>,
        width: usize,
    ) -> anyhow::Result<Option<Step>> {
        let mut game = self.start.clone();
        for &mv in &moves {
            game.play(mv)?;
        }
        let limit = Stones::of(&self.start)?.limit;
        let stones = Stones::of(&game)?.under(limit);
        // A position that has been searched needs new moves.
        let excluded: Vec<Move> = writer.book.read(|book| {
            let values = book.find(&stones)?.1.and_then(|entry| entry.values(limit).cloned());
            let is_searched = values.is_some_and(|values| values.rest.is_some() || values.is_won());
            let known = book.look_up(&stones)?.moves.into_iter();
            Ok(known.filter(|known| is_searched && known.value().is_some()).map(|known| known.mv).collect())
        })?;
        let at_limit = (stones.count() >= limit.into()).then_some(Forced::Draw);
        let ending = game.ending().map(|ending| Forced::of(ending, game.to_move())).or(at_limit);
        let report = match analyst.best_lines(&game, excluded.clone(), self.limits.lines(width), observer) {
            _ if observer.should_stop() => return Ok(None),
            Ok(report) => {
                ensure!(report.depth > 0, "the limit is too small to finish a search");
                report
            }
            // No move is left.
            Err(Error::Over(_) | Error::NoAnswer(_)) => Report::empty(),
            Err(error) => return Err(error.into()),
        };
        writer.write(|book| {
            match ending {
                Some(result) => book.remember_ending(&stones, result)?,
                None => book.remember(&game, &report, width, &excluded)?,
            }
            book.settle()?;
            let value = book.find(&stones)?.1.and_then(|entry| entry.value(limit));
            Ok(Some(Step { moves, value }))
        })
    }
}
