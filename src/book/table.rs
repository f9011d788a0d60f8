//! An opening's table, from the values that the book has.

use std::cmp::Reverse;

use super::key::Stones;
use super::reading::Reading;
use crate::engine::Line;
use crate::game::Game;
use crate::game::opener::{Cell, Fourth, Table};

impl Reading {
    /// Gives `row`, whose position is that of `game`, its fifth moves that have values.
    fn fill(&self, game: &Game, row: &mut Fourth) -> anyhow::Result<()> {
        let stones = Stones::of(game)?;
        let (key, Some(entry)) = self.find(&stones)? else { return Ok(()) };
        for (mv, _, next) in self.listed(&stones, &key, &entry)? {
            let Some(values) = next.values(stones.limit) else { continue };
            let Some(value) = values.value() else { continue };
            let line = Line { score: value.turned(1).score(), moves: vec![mv] };
            let depth = u32::from(values.effort().0) + 1;
            row.fifths.push(Cell { line, depth, nodes: values.nodes(), previous: None });
        }
        row.sort(game);
        if let Some(rest) = entry.values(stones.limit).and_then(|values| values.rest.as_ref()) {
            row.rest = Some((rest.claim.value.score(), rest.claim.nodes));
        }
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
