//! The decisions of the rules with offered fifth moves.

use rand::Rng;
use rand::seq::{IndexedRandom, SliceRandom};

use super::table::Cell;
use super::thinker::{LEVEL, Thinker};
use crate::game::{Action, Choices, Due, Game, Move, OpeningRule};

const LEAST_NODES_PER_OPENING: u64 = 15_000;
/// Of the thought for an opening, this much looks at each one without its rule.
const GLANCE: f64 = 0.2;

fn offers(fifths: &[Cell]) -> Vec<Action> {
    fifths.iter().filter_map(|cell| cell.fifth().spot()).map(Action::Offer).collect()
}

impl Thinker<'_> {
    pub(super) fn decide_renju(&mut self, game: &Game, rule: OpeningRule, due: Due) -> Option<Vec<Action>> {
        let is_taraguchi = rule == OpeningRule::Taraguchi10;
        match game.moves().len() {
            _ if due.choose => self.keep_one(game),
            // Two more swaps follow, so any first moves are level.
            0 | 1 if is_taraguchi => Some(vec![*game.due_points().choose(&mut self.random(game))?]),
            0..3 => self.lay_opening(game, rule),
            4 if due.offers > 0 && !due.swap && !due.stone => {
                Some(offers(&self.fifths(game, due.offers, 1.0)?))
            }
            3 | 4 => self.follow_advice(game, rule, due),
            _ => {
                let score = self.search(game, &Choices::ALL, 1, 1.0).score()?;
                Some(vec![if score.points() < 0 { Action::Swap } else { Action::Stay }])
            }
        }
    }

    /// An opening that leaves the opponent no better colour to take.
    fn lay_opening(&mut self, game: &Game, rule: OpeningRule) -> Option<Vec<Action>> {
        let made = game.moves().len();
        let random = &mut self.random(game);
        // Openings that are about as level take turns.
        let with_whim = |(_, moves): (_, [Move; 3])| (moves[made..].to_vec(), random.random_range(0..LEVEL));
        let mut openings: Vec<(Vec<Move>, i32)> =
            game.possible_openings().into_iter().map(with_whim).collect();
        openings.shuffle(random);
        // Under the other rules, the number of fifth moves can level almost any opening.
        let glance = if rule == OpeningRule::Rif { GLANCE } else { 0.0 };
        if glance > 0.0 {
            let glanced = self.sift(openings, (usize::MAX, 500), glance, |thinker, (moves, whim), share| {
                let score = thinker.search(&game.after(moves)?, &Choices::ALL, 1, share).score()?;
                Some(((), score.points().abs() + whim))
            });
            openings = glanced.into_iter().map(|glanced| glanced.0).collect();
        }
        let judged = self.sift(
            openings,
            (1, LEAST_NODES_PER_OPENING),
            1.0 - glance,
            |thinker, (moves, whim), share| {
                let (advice, _) = thinker.table(&game.after(moves)?, 1, share)?.advice()?;
                Some((advice.number, advice.score.points().abs() + whim))
            },
        );
        let ((moves, _), number) = judged.into_iter().next()?;
        let declared = (rule == OpeningRule::Yamaguchi).then_some(Action::Declare(number as u8));
        Some(moves.into_iter().map(Action::Move).chain(declared).collect())
    }

    fn follow_advice(&mut self, game: &Game, rule: OpeningRule, due: Due) -> Option<Vec<Action>> {
        let table = self.table(game, 1, 1.0)?;
        let (advice, row) = table.advice()?;
        let declare = Action::Declare(advice.number as u8);
        Some(match rule {
            _ if due.swap && advice.swap == Some(true) => vec![Action::Swap],
            _ if due.declare.is_some() => vec![declare],
            _ if due.offers == advice.number => offers(&row.fifths[..due.offers]),
            _ if game.moves().len() == 4 => vec![Action::Move(advice.fifth)],
            OpeningRule::Soosyrv8 => vec![Action::Move(advice.fourth), declare],
            _ => vec![Action::Move(advice.fourth)],
        })
    }

    /// The offer that is worst for black.
    fn keep_one(&mut self, game: &Game) -> Option<Vec<Action>> {
        let kept = self.sift(game.offers(), (1, 0), 1.0, |thinker, &offer, share| {
            let score =
                thinker.search(&game.after(&[Move::Place(offer)])?, &Choices::ALL, 1, share).score()?;
            Some(((), -score.points()))
        });
        let spot = kept.first().map(|kept| kept.0).or(game.offers().first().copied())?;
        Some(vec![Action::Choose(spot)])
    }
}
