//! An opening's table, from the values that the book has.

use std::cmp::Reverse;

use super::key::Stones;
use super::reading::Reading;
use crate::engine::{Line, value};
use crate::game::Game;
use crate::game::opener::{Cell, Fourth, Table};

/// A move that is so many points worse than the unlisted ones may be is not known to be among the best.
const BELOW_REST: i32 = 200;

impl Reading {
    /// Gives `row`, whose position is that of `game`, the fifth moves that a search has shown to be its best.
    fn fill(&self, game: &Game, row: &mut Fourth) -> anyhow::Result<()> {
        let stones = Stones::of(game)?;
        let (key, entry) = self.find(&stones)?;
        let Some((entry, rest)) = entry.zip(self.covering_rest(&stones)?) else { return Ok(()) };
        let least = rest.value.score().points().min(value::MAX_EVAL) - BELOW_REST;
        for (mv, _, next) in self.listed(&stones, &key, &entry)? {
            let Some(values) = next.values(stones.limit) else { continue };
            let Some(value) = values.value().filter(|value| value.turned(1).score().points() >= least) else {
                continue;
            };
            let line = Line { score: value.turned(1).score(), moves: vec![mv] };
            let depth = u32::from(values.effort().0) + 1;
            row.fifths.push(Cell { line, depth, nodes: values.nodes(), previous: None });
        }
        row.sort(game);
        row.rest = Some((rest.value.score(), rest.nodes));
        Ok(())
    }

    /// Nothing unless `game` has three or four stones under a rule with offers.
    pub fn table(&self, game: &Game) -> anyhow::Result<Option<Table>> {
        let Some(mut table) = Table::of(game) else { return Ok(None) };
        if game.moves().len() == 3 {
            // The book's own moves join the table, wherever they lie, and are searched first.
            let known = self.look_up(&Stones::of(game)?)?.moves;
            for known in known.iter().filter(|known| known.facts.is_some() && !known.is_twin) {
                let is_allowed = game.after(&[known.mv]).is_some_and(|next| next.ensure_in_zones().is_ok());
                if is_allowed && known.mv.spot().is_some() {
                    table.rows.retain(|row| !game.are_alike(row.mv, known.mv));
                    table.rows.push(Fourth::unsearched(known.mv));
                }
            }
            let place = |row: &Fourth| known.iter().position(|known| known.mv == row.mv).map(Reverse);
            table.rows.sort_by_key(|row| Reverse(place(row)));
        }
        for row in &mut table.rows {
            if let Some(game) = game.with_fourth(row.mv) {
                self.fill(&game, row)?;
            }
        }
        Ok(Some(table))
    }
}
