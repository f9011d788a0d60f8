//! Analyses on from a position, the most critical line first.
//!
//! A line costs what its moves give up against the best ones, and a little for each ply. The cheapest
//! line's end is searched. All of that follows from the book, so a stopped run needs no other state.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use anyhow::ensure;
use fxhash::FxHashSet;

use super::Writer;
use super::key::Stones;
use super::transaction::Reading;
use super::values::{NO_MORE, Searched};
use crate::analysis::book::{AVOID, Value};
use crate::analysis::{Analyst, Error, Observer};
use crate::engine::Limits;
use crate::game::opener::Fourth;
use crate::game::{Game, Move, OpeningRule};

/// In points of score.
const PLY_COST: i32 = 12;
const WIDENING_COST: i32 = 2 * PLY_COST;
/// A large book is walked once for several searches: one more for so many positions seen.
const WALKED_PER_SEARCH: usize = 200;

/// A position to search, and how many more moves it needs.
type Task = (Vec<Move>, usize);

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

/// What can be done at one position, and at what cost.
#[derive(Default)]
struct Options {
    search: Option<(i32, usize)>,
    onward: Vec<(i32, Vec<Move>)>,
}

impl Expansion {
    fn rule(&self) -> Option<OpeningRule> {
        self.start.setup().opening_rule.filter(|rule| rule.has_offers())
    }

    fn plain_options(&self, transaction: &Reading, stones: &Stones) -> anyhow::Result<Options> {
        let (key, entry) = transaction.find(stones)?;
        let entry = entry.unwrap_or_default();
        let (best, rest) = match (entry.value(), entry.rest) {
            (Some(Value::Proved(_)), _) => return Ok(Options::default()),
            (Some(best), Some(rest)) => (best.score().points(), rest),
            _ => return Ok(Options { search: Some((0, self.width)), onward: Vec::new() }),
        };
        let loss = |value: Value| value.proved().is_none().then(|| (best - value.score().points()).max(0));
        let mut options =
            Options { search: loss(rest).map(|loss| (loss + WIDENING_COST, self.width)), onward: Vec::new() };
        for (mv, _, next) in transaction.listed(stones, &key, &entry)? {
            let value = next.value().filter(|_| mv != Move::Pass && next.mark != Some(AVOID));
            options.onward.extend(value.and_then(|value| loss(value.turned(1))).map(|loss| (loss, vec![mv])));
        }
        Ok(options)
    }

    /// Before the fifth move, what is critical is not what is best in free play.
    fn ruled_options(
        &self,
        transaction: &Reading,
        game: &Game,
        rule: OpeningRule,
    ) -> anyhow::Result<Options> {
        let made = game.moves().len();
        if made < 3 {
            let mut onward = Vec::new();
            for (_, moves) in game.possible_openings() {
                let table = game
                    .after(&moves[made..])
                    .map(|opened| transaction.table(&opened))
                    .transpose()?
                    .flatten();
                onward.push((
                    table.map_or(0, |(_, advice)| advice.score.points().abs() / 2),
                    moves[made..].to_vec(),
                ));
            }
            return Ok(Options { search: None, onward });
        }
        let stones = Stones::of(game)?;
        let mut options = self.plain_options(transaction, &stones)?;
        let table = transaction.table(game)?;
        if made == 3 {
            let cost = |row: &Fourth| row.cost(rule, game.declared());
            let rows = table.map(|table| table.0).unwrap_or_default();
            options.search = options.search.map(|(cost, width)| (cost / 4, 2 * width));
            options
                .onward
                .retain(|(_, moves)| game.after(moves).is_some_and(|next| next.ensure_in_zones().is_ok()));
            for (loss, moves) in &mut options.onward {
                *loss = rows
                    .iter()
                    .find(|row| row.mv == moves[0])
                    .map_or(-PLY_COST, |row| cost(row) - cost(&rows[0]));
            }
            return Ok(options);
        }
        let fifths = transaction.fourth(game)?.fifths;
        let rest = transaction.find(&stones)?.1.and_then(|entry| entry.rest);
        let Some((_, advice)) = table else {
            let missing = rule.numbers(game.declared()).end().saturating_sub(fifths.len());
            return Ok(Options {
                search: (rest != Some(NO_MORE)).then_some((0, missing + 1)),
                onward: Vec::new(),
            });
        };
        // The offers near the last one decide the value.
        let gap =
            |value: Value| value.proved().is_none().then(|| advice.score.points() - value.score().points());
        let onward =
            fifths.into_iter().filter_map(|line| Some((gap(Value::of(line.score))?.abs(), line.moves)));
        let search = rest.map_or(Some(0), gap).map(|gap| (gap.max(0) + WIDENING_COST, self.width));
        Ok(Options { search, onward: onward.collect() })
    }

    /// The cheapest searches. There are none if every line has a proved result.
    fn tasks(&self, transaction: &Reading) -> anyhow::Result<Vec<Task>> {
        let start = Stones::of(&self.start)?;
        // A line, and the width of its search or else `None` to look at its moves.
        let mut lines: Vec<(Vec<Move>, Option<usize>)> = vec![(Vec::new(), None)];
        let mut cheapest = BinaryHeap::from([Reverse((0, 0))]);
        let mut seen = FxHashSet::default();
        let mut tasks = Vec::new();
        while let Some(Reverse((cost, at))) =
            cheapest.pop().filter(|_| tasks.len() <= seen.len() / WALKED_PER_SEARCH)
        {
            let (moves, width) = std::mem::take(&mut lines[at]);
            if let Some(width) = width {
                tasks.push((moves, width));
                continue;
            }
            let stones = moves.iter().try_fold(start.clone(), |stones, &mv| stones.after(mv));
            let Some(stones) = stones.filter(|stones| seen.insert(stones.key().digest())) else { continue };
            let opening = self
                .rule()
                .filter(|_| stones.count() < 5)
                .and_then(|rule| Some((self.start.after(&moves)?, rule)));
            let options = match opening.filter(|(game, _)| game.is_preparable()) {
                Some((game, rule)) => self.ruled_options(transaction, &game, rule)?,
                None => self.plain_options(transaction, &stones)?,
            };
            let search = options.search.map(|(loss, width)| (loss, (moves.clone(), Some(width))));
            let onward = options
                .onward
                .into_iter()
                .map(|(loss, more)| (loss + PLY_COST, ([&moves[..], &more].concat(), None)));
            for (loss, line) in search.into_iter().chain(onward) {
                cheapest.push(Reverse((cost + loss, lines.len())));
                lines.push(line);
            }
        }
        Ok(tasks)
    }

    /// Searches until `saved` returns false, the observer stops it or all is proved. Tells whether it is.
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
            let tasks = writer.book.read(|transaction| self.tasks(transaction))?;
            if tasks.is_empty() {
                return Ok(true);
            }
            for (moves, width) in tasks {
                let Some(value) = self.search(writer, analyst, observer, &moves, width)? else {
                    return Ok(false);
                };
                if !saved(Step { moves, value })? {
                    return Ok(false);
                }
            }
        }
    }

    /// The position's new value; nothing if the search was stopped.
    fn search(
        &self,
        writer: &Writer,
        analyst: &mut Analyst,
        observer: &mut dyn Observer,
        moves: &[Move],
        width: usize,
    ) -> anyhow::Result<Option<Option<Value>>> {
        let mut game = self.start.clone();
        for &mv in moves {
            game.play(mv)?;
        }
        let stones = Stones::of(&game)?;
        let (position, is_widening) = writer.book.read(|transaction| {
            Ok((
                transaction.look_up(&stones)?,
                transaction.find(&stones)?.1.is_some_and(|entry| entry.rest.is_some()),
            ))
        })?;
        let valued: Vec<Move> =
            position.moves.iter().filter(|known| known.value().is_some()).map(|known| known.mv).collect();
        let exclude = if is_widening { valued.clone() } else { Vec::new() };
        let found = analyst.best_lines(&game, exclude, self.limits.lines(width), observer);
        if observer.should_stop() {
            return Ok(None);
        }
        ensure!(
            !found.as_ref().is_ok_and(|report| report.depth == 0),
            "the limit is too small to finish a search"
        );
        writer.write(|transaction| {
            // Other orders of moves may have given these their values.
            transaction
                .update(&stones, |key, entry| valued.iter().for_each(|&mv| entry.add_move(key, mv)))?;
            match found {
                Ok(report) => transaction.remember(
                    &game,
                    &report,
                    width,
                    if is_widening { Searched::NewMoves } else { Searched::AllMoves },
                )?,
                Err(Error::Over(ending)) => {
                    let result = crate::analysis::book::Proved::of(ending, game.to_move());
                    transaction.change(&game, super::Change::Value(Some(Value::Proved(result))))?;
                }
                // No move is left.
                Err(_) => {
                    transaction.update(&stones, |_, entry| entry.rest = Some(NO_MORE))?;
                    transaction.back_up_from(&stones)?;
                }
            }
            Ok(Some(transaction.find(&stones)?.1.and_then(|entry| entry.value())))
        })
    }
}
