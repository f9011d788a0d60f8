//! What a renju opening is worth under a rule: its fourth moves, and their best fifth moves.

use std::ops::RangeInclusive;

use super::thinker::{LEVEL, Thinker};
use crate::engine::{Line, Score};
use crate::game::{Choices, Game, Move, OpeningRule};

/// Yamaguchi allows more, but nobody declares them.
pub(super) const USUAL_MOST: usize = 8;
const LEAST_NODES_PER_FIFTH: u64 = 1000;
/// Of a table's thought, this much puts the fourth moves in a first order.
const FIRST_LOOK: f64 = 0.1;

/// A fourth move and what black has after it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fourth {
    /// White's move.
    pub mv: Move,
    /// The best first, and no two alike. With N to be offered, white keeps the Nth. Scores are black's.
    pub fifths: Vec<Line<Move>>,
}

/// Best play from an opening's table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Advice {
    /// The fourth move.
    pub fourth: Move,
    /// The number of fifth moves.
    pub number: usize,
    /// For black, with that many offered.
    pub score: Score,
    /// Whether the player who may swap now should; `None` if nobody may.
    pub swap: Option<bool>,
}

impl OpeningRule {
    /// The numbers of fifth moves that may come about.
    pub(crate) fn numbers(self, declared: Option<usize>) -> RangeInclusive<usize> {
        self.fixed_offers().or(declared).map_or(1..=USUAL_MOST, |number| number..=number)
    }
}

impl Fourth {
    /// Black's score with `number` fifth moves offered.
    pub fn value(&self, number: usize) -> Score {
        self.fifths.iter().take(number).next_back().map_or_else(Score::default, |line| line.score)
    }

    fn most_level_number(&self, numbers: RangeInclusive<usize>) -> usize {
        numbers.min_by_key(|&number| self.value(number).points().abs()).unwrap_or(1)
    }

    /// What the player who makes this move gives away, in points.
    pub(crate) fn cost(&self, rule: OpeningRule, declared: Option<usize>) -> i32 {
        let numbers = rule.numbers(declared);
        let points = |number: usize| self.value(number).points();
        match rule {
            OpeningRule::Soosyrv8 => points(self.most_level_number(numbers)).abs(),
            // The opponent offers ten if all are good, and takes white if none is.
            OpeningRule::Taraguchi10 => points(*numbers.end()).max(-points(1)),
            _ => numbers.clone().map(points).sum::<i32>() / numbers.count() as i32,
        }
    }
}

impl Advice {
    /// From a `table` whose best row is first, in a game that has 3 or 4 `stones`.
    pub(crate) fn of(
        table: &[Fourth],
        rule: OpeningRule,
        declared: Option<usize>,
        stones: usize,
    ) -> Option<Self> {
        let numbers = rule.numbers(declared);
        let (fourth, number) = if rule == OpeningRule::Yamaguchi {
            let answer = |number: usize| Some((table.iter().min_by_key(|row| row.value(number))?, number));
            numbers.filter_map(answer).min_by_key(|(row, number)| row.value(*number).points().abs())?
        } else {
            (table.first()?, table[0].most_level_number(numbers))
        };
        let score = fourth.value(number);
        let swap = match (rule, stones) {
            (OpeningRule::Soosyrv8 | OpeningRule::Taraguchi10, 3) => {
                Some(fourth.cost(rule, declared) > LEVEL)
            }
            (_, 3) => Some(score.points() > 0),
            (OpeningRule::Soosyrv8, _) => Some(score.points() < 0),
            (OpeningRule::Taraguchi10, _) => Some(fourth.value(1).points() < -LEVEL),
            _ => None,
        };
        Some(Self { fourth: fourth.mv, number, score, swap })
    }
}

impl Thinker<'_> {
    /// The `count` best moves that could still be offered in `game`, which has four stones.
    pub fn fifths(&mut self, game: &Game, count: usize, share: f64) -> Vec<Line<Move>> {
        let taken: Vec<_> = game.offers().into_iter().flat_map(|offer| game.twins(offer)).collect();
        let mut spots = game.points_near(u32::MAX);
        spots.retain(|spot| !taken.contains(spot) && !game.has_better_twin(*spot));
        // Far points only cost time, but enough must be left.
        spots.truncate(game.points_near(3).iter().filter(|spot| spots.contains(spot)).count().max(2 * count));
        let choices = Choices { only: spots.into_iter().map(Move::Place).collect(), ..Choices::ALL };
        self.search(game, &choices, count, share).lines
    }

    /// The `keep` best fourth moves of `game`, which has three stones, or else the one that it has.
    pub fn table(&mut self, game: &Game, rule: OpeningRule, keep: usize, share: f64) -> Vec<Fourth> {
        let declared = game.declared();
        let count = *rule.numbers(declared).end();
        if let Some(&mv) = game.moves().get(3) {
            return vec![Fourth { mv, fifths: self.fifths(game, count, share) }];
        }
        let reach = if rule == OpeningRule::Taraguchi10 { 3 } else { u32::MAX };
        let spots = game.points_near(2).into_iter().filter(|&spot| game.setup().off_centre(spot) <= reach);
        let choices = Choices { only: spots.map(Move::Place).collect(), ..Choices::ALL };
        let likeliest = self.search(game, &choices, choices.only.len(), share * FIRST_LOOK).lines;
        let turns = likeliest.into_iter().map(|line| line.moves[0]).collect();
        let least_nodes = LEAST_NODES_PER_FIFTH * count as u64;
        let rows =
            self.sift(turns, (keep, least_nodes), share * (1.0 - FIRST_LOOK), |thinker, &mv, share| {
                let row = Fourth { mv, fifths: thinker.fifths(&game.after(&[mv])?, count, share) };
                let cost = row.cost(rule, declared);
                Some((row, cost))
            });
        rows.into_iter().map(|row| row.1).take(keep).collect()
    }

    /// Best play in `game`, which has three or four stones, and the row of its fourth move.
    pub fn advice(&mut self, game: &Game, rule: OpeningRule, share: f64) -> Option<(Advice, Fourth)> {
        // The best fourth move depends on the number, if that is still to be declared.
        let keep = if rule == OpeningRule::Yamaguchi && game.declared().is_none() { 4 } else { 1 };
        let table = self.table(game, rule, keep, share);
        let advice = Advice::of(&table, rule, game.declared(), game.moves().len())?;
        Some((advice, table.into_iter().find(|row| row.mv == advice.fourth)?))
    }
}
