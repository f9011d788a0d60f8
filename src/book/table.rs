//! An opening's table, from the values that the book has.

use std::cmp::Reverse;

use super::key::Stones;
use super::transaction::Reading;
use crate::engine::Line;
use crate::game::opener::{Advice, Fourth};
use crate::game::{Game, Move, OpeningRule};

impl Reading {
    /// The last move of `game`, which has four stones, with its valued fifth moves.
    pub(super) fn fourth(&self, game: &Game) -> anyhow::Result<Fourth> {
        let stones = Stones::of(game)?;
        let (key, entry) = self.find(&stones)?;
        let listed = self.listed(&stones, &key, &entry.unwrap_or_default())?.into_iter();
        let line = |(mv, _, next): (Move, Stones, super::entry::Entry)| {
            Some(Line { score: next.value()?.turned(1).score(), moves: vec![mv] })
        };
        let mut fifths: Vec<Line<Move>> = listed.filter_map(line).collect();
        fifths.sort_by_key(|line| Reverse(line.score));
        let mut taken = Vec::new();
        fifths.retain(|line| {
            let spot = line.moves[0].spot().filter(|spot| !taken.contains(spot));
            taken.extend(spot.map(|spot| game.twins(spot)).unwrap_or_default());
            spot.is_some()
        });
        Ok(Fourth { mv: game.moves()[3], fifths })
    }

    /// The opening's table, as far as the book has all the fifth moves of a row.
    pub fn table(&self, game: &Game) -> anyhow::Result<Option<(Vec<Fourth>, Advice)>> {
        let made = game.moves().len();
        let is_tabled =
            |rule: &OpeningRule| rule.has_offers() && game.is_preparable() && (3..=4).contains(&made);
        let Some(rule) = game.setup().opening_rule.filter(is_tabled) else { return Ok(None) };
        let stones = Stones::of(game)?;
        let (key, entry) = self.find(&stones)?;
        let turns = entry.iter().flat_map(|entry| &entry.moves).map(|&stored| key.shown_move(stored));
        let games =
            if made == 4 { vec![game.clone()] } else { turns.filter_map(|mv| game.after(&[mv])).collect() };
        let mut table = Vec::new();
        for game in games.iter().filter(|game| game.ensure_in_zones().is_ok()) {
            table.push(self.fourth(game)?);
        }
        let wanted = *rule.numbers(game.declared()).end();
        table.retain(|row| row.fifths.len() >= wanted);
        table.iter_mut().for_each(|row| row.fifths.truncate(wanted));
        table.sort_by_key(|row| row.cost(rule, game.declared()));
        Ok(Advice::of(&table, rule, game.declared(), made).map(|advice| (table, advice)))
    }
}
