//! What a rule leaves to decide after three or four stones, and what each choice is worth under it.

use std::ops::RangeInclusive;

use crate::engine::{Score, value};
use crate::game::{Action, Game, Move, OpeningRule, Setup, Spot};

/// Yamaguchi allows more, but nobody declares them.
pub(super) const USUAL_MOST: usize = 8;
/// Taraguchi's one fifth move lies within so many points of the centre.
const FIFTH_REACH: u32 = 4;

/// What the choice of a fourth move and of a number aims at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Goal {
    /// The colours are settled, and white wants the worst position for black.
    Lowest,
    /// The opponent then takes the better colour.
    Level,
    /// Yamaguchi's opener declares the number at which white's best fourth move leaves the game level.
    Declaration,
    /// Taraguchi's black offers ten fifth moves if all are good, and else swaps, so that one is played.
    TenOrOne,
    /// Taraguchi's one fifth move, after which the opponent takes the better colour.
    One,
}

#[derive(Clone, Debug)]
pub(super) struct Terms {
    pub goal: Goal,
    /// The numbers of fifth moves that may come about.
    pub numbers: RangeInclusive<usize>,
    /// Fifth moves that are left out, since they have been offered.
    pub offered: Vec<Spot>,
    rule: OpeningRule,
    setup: Setup,
    stones: usize,
    /// Nobody has swapped, stayed or offered since the last stone.
    may_swap: bool,
}

/// A score in which all forced results are alike.
pub(super) fn points(score: Score) -> i32 {
    score.points().clamp(-value::MAX_EVAL - 1, value::MAX_EVAL + 1)
}

impl Terms {
    /// Nothing unless `game` has three or four stones, under a rule with offers.
    pub fn of(game: &Game) -> Option<Self> {
        let stones = game.moves().len();
        let rule = game.setup().opening_rule.filter(|rule| rule.has_offers() && (3..=4).contains(&stones))?;
        let mut since_stone = game.actions().iter().rev().take_while(|action| action.as_move().is_none());
        let decision = since_stone.find(|action| matches!(action, Action::Swap | Action::Stay));
        let number = rule.fixed_offers().or(game.declared());
        let is_offering = !game.offers().is_empty();
        let goal = match rule {
            _ if is_offering && number.is_some() => Goal::Lowest,
            OpeningRule::Taraguchi10 if stones == 4 && decision == Some(&Action::Swap) => Goal::One,
            OpeningRule::Taraguchi10 => Goal::TenOrOne,
            OpeningRule::Yamaguchi if number.is_none() => Goal::Declaration,
            OpeningRule::Soosyrv8 if stones == 3 || number.is_none() => Goal::Level,
            _ => Goal::Lowest,
        };
        let numbers = number.map_or(1..=USUAL_MOST, |number| number..=number);
        let may_swap = decision.is_none() && !is_offering;
        Some(Self { goal, numbers, offered: Vec::new(), rule, setup: game.setup().clone(), stones, may_swap })
    }

    /// Only the `count` best fifth moves beside the `offered` ones are wanted.
    pub fn offering(self, count: usize, offered: Vec<Spot>) -> Self {
        Self { goal: Goal::Lowest, offered, numbers: count..=count, ..self }
    }

    /// How many fifth moves a row needs.
    pub fn count(&self) -> usize {
        *self.numbers.end()
    }

    /// The places among `fifths`, which are black's moves with the best first, of those that play may come to.
    pub fn ranks(&self, fifths: &[(Move, Score)]) -> Vec<usize> {
        let Some(&(_, last)) = fifths.get(self.count() - 1) else { return Vec::new() };
        let is_central = |&rank: &usize| {
            fifths[rank].0.spot().is_some_and(|spot| self.setup.off_centre(spot) <= FIFTH_REACH)
        };
        match self.goal {
            Goal::TenOrOne if last.points() <= 0 => (0..self.count()).filter(is_central).collect(),
            Goal::One => (0..fifths.len()).filter(is_central).collect(),
            _ => self.numbers.clone().map(|number| number - 1).collect(),
        }
    }

    /// How many fifth moves black makes if play comes to the one at `rank`, which has `score`.
    pub fn number(&self, rank: usize, score: Score) -> usize {
        match self.goal {
            Goal::TenOrOne if rank + 1 == self.count() && score.points() > 0 => self.count(),
            Goal::TenOrOne | Goal::One => 1,
            _ => rank + 1,
        }
    }

    /// For the player who makes the fourth move, if play comes to a position in which black has `score`.
    pub fn for_fourth_mover(&self, score: Score) -> Score {
        match self.rule {
            OpeningRule::Soosyrv8 | OpeningRule::Taraguchi10 => score.min(-score),
            _ => -score,
        }
    }

    /// Whether the player who may swap should, and the value for the player who acts next. Best play
    /// comes to `number` fifth moves and a position in which black has `score`.
    pub fn decision(&self, number: usize, score: Score) -> (Option<bool>, Score) {
        let better = score.max(-score);
        // Whoever must level the game can at best succeed, so the least tilt is worth leaving to the opponent.
        let is_tilted = better.points() > 0;
        // Whether a swap gains, and the value without one.
        let (swap, staying) = match (self.rule, self.stones) {
            (OpeningRule::Soosyrv8 | OpeningRule::Taraguchi10, 3) => (Some(is_tilted), -better),
            (_, 3) => (Some(score.points() > 0), -score),
            (OpeningRule::Soosyrv8, _) => (Some(score.points() < 0), score),
            (OpeningRule::Taraguchi10, _) if number == 1 => (Some(is_tilted), -better),
            (OpeningRule::Taraguchi10, _) => (Some(false), score),
            _ => (None, score),
        };
        let swap = swap.filter(|_| self.may_swap);
        let value = match (self.goal, self.stones) {
            // A declaration comes first, and the swap is the opponent's.
            (Goal::Declaration, 3) | (Goal::Level, 4) => -better,
            _ if swap == Some(true) => -staying,
            _ => staying,
        };
        (swap, value)
    }
}
