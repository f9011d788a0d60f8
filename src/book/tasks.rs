//! Which positions an expansion searches next. All of that follows from the book, so a stopped run needs no
//! other state.
//!
//! In free play, a line costs what its moves give up against the best ones, and a little for each ply. The
//! cheapest line's end is searched. Under an opening rule, the opening's table says what is most useful.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use anyhow::Context;
use fxhash::FxHashSet;

use super::key::Stones;
use super::reading::Reading;
use crate::analysis::book::{Mark, Value};
use crate::game::opener::{Table, Task};
use crate::game::{Game, Move};

/// In points of score.
const PLY_COST: i32 = 12;
const WIDENING_COST: i32 = 2 * PLY_COST;
/// A large book is walked once for several searches: one more for so many positions seen.
const WALKED_PER_SEARCH: usize = 200;
/// The first search of three stones finds so many fourth moves, whose rows then come first.
const FIRST_FOURTHS: usize = 12;
/// An opening that is so many points from level gets a quarter of the thought.
const TILT_POINTS: f64 = 200.0;

/// A position to search, by its moves from the start, and how many more moves it needs.
pub(super) type Search = (Vec<Move>, usize);

impl Reading {
    /// The next searches from `start`, each for `width` moves unless a table needs more. There are none if every
    /// line has a forced result.
    pub(super) fn searches(&self, start: &Game, width: usize) -> anyhow::Result<Vec<Search>> {
        let has_offers = start.setup().opening_rule.is_some_and(|rule| rule.has_offers());
        let made = start.moves().len();
        if !has_offers || !start.is_preparable() || made > 4 {
            return self.cheapest(&Stones::of(start)?, &[], width);
        }
        let mut openings: Vec<Vec<Move>> = vec![Vec::new()];
        if made < 3 {
            openings =
                start.possible_openings().into_iter().map(|(_, moves)| moves[made..].to_vec()).collect();
        }
        let mut tables = Vec::new();
        for moves in openings {
            let game = start.after(&moves).context("the opening cannot be played")?;
            tables.extend(self.table(&game)?.map(|table| (thought(&table), moves, game, table)));
        }
        tables.sort_by(|one, other| one.0.total_cmp(&other.0));
        for (_, moves, game, table) in tables {
            let searches = self.for_table(&game, &table, width)?;
            if !searches.is_empty() {
                return Ok(searches
                    .into_iter()
                    .map(|(more, width)| ([&moves[..], &more].concat(), width))
                    .collect());
            }
        }
        Ok(Vec::new())
    }

    fn for_table(&self, game: &Game, table: &Table, width: usize) -> anyhow::Result<Vec<Search>> {
        let start = Stones::of(game)?;
        let is_before_fourth = game.moves().len() == 3;
        let values = self.find(&start)?.1.and_then(|entry| entry.values(start.limit).cloned());
        if is_before_fourth && values.is_none_or(|values| values.rest.is_none() && !values.is_won()) {
            return Ok(vec![(Vec::new(), FIRST_FOURTHS)]);
        }
        let to_row = |fourth: Move| Vec::from_iter(is_before_fourth.then_some(fourth));
        for task in table.gap().into_iter().chain(table.tasks(1, true)) {
            let search = match task {
                Task::Widen(fourth, count) => Some((to_row(fourth), count.max(width))),
                Task::Deepen(fourth, fifth) => {
                    self.cheapest(&start, &[to_row(fourth), vec![fifth]].concat(), width)?.into_iter().next()
                }
            };
            if search.is_some() {
                return Ok(Vec::from_iter(search));
            }
        }
        Ok(Vec::new())
    }

    /// The searches at the ends of the cheapest lines that begin with `first`.
    fn cheapest(&self, start: &Stones, first: &[Move], width: usize) -> anyhow::Result<Vec<Search>> {
        // A line, and whether it is to be searched or its moves are to be looked at.
        let mut lines: Vec<(Vec<Move>, bool)> = vec![(first.to_vec(), false)];
        let mut cheapest = BinaryHeap::from([Reverse((0, 0))]);
        let mut seen = FxHashSet::default();
        let mut searches = Vec::new();
        while let Some(Reverse((cost, at))) =
            cheapest.pop().filter(|_| searches.len() <= seen.len() / WALKED_PER_SEARCH)
        {
            let (moves, is_search) = std::mem::take(&mut lines[at]);
            if is_search {
                searches.push((moves, width));
                continue;
            }
            let stones = moves.iter().try_fold(start.clone(), |stones, &mv| stones.after(mv));
            let Some(stones) = stones.filter(|stones| seen.insert(stones.key().digest())) else { continue };
            for (loss, mv) in self.options(&stones)? {
                cheapest.push(Reverse((cost + loss, lines.len())));
                lines.push((moves.iter().copied().chain(mv).collect(), mv.is_none()));
            }
        }
        Ok(searches)
    }

    /// The cost of going on with each move, and with `None` that of searching the position itself.
    fn options(&self, stones: &Stones) -> anyhow::Result<Vec<(i32, Option<Move>)>> {
        let (key, entry) = self.find(stones)?;
        let entry = entry.unwrap_or_default();
        let values = entry.values(stones.limit);
        if entry.value(stones.limit).and_then(Value::forced).is_some() {
            return Ok(Vec::new());
        }
        let Some((best, rest)) = values.and_then(|values| values.backed.zip(values.rest.as_ref())) else {
            return Ok(vec![(0, None)]);
        };
        let loss = |value: Value| {
            value.forced().is_none().then(|| (best.score().points() - value.score().points()).max(0))
        };
        let mut options = Vec::from_iter(loss(rest.claim.value).map(|loss| (loss + WIDENING_COST, None)));
        for (mv, _, next) in self.listed(stones, &key, &entry)? {
            let is_open = mv != Move::Pass && next.mark != Some(Mark::Avoid) && !stones.is_foul(mv);
            let value = next.value(stones.limit).filter(|_| is_open);
            options.extend(
                value.and_then(|value| loss(value.turned(1))).map(|loss| (loss + PLY_COST, Some(mv))),
            );
        }
        Ok(options)
    }
}

/// The nodes that a table has had, weighed by how unlikely its opening is to be chosen.
fn thought(table: &Table) -> f64 {
    let nodes: f64 = table.rows.iter().flat_map(|row| &row.fifths).map(|cell| cell.nodes as f64).sum();
    let tilt =
        table.advice().filter(|_| table.gap().is_none()).map_or(0, |(advice, _)| advice.score.points().abs());
    nodes * (1.0 + f64::from(tilt) / TILT_POINTS).powi(2)
}
