//! Judges the moves and the swaps of an opening by its rule.

use super::{Freedom, Review, ReviewRequest, Tilt};
use crate::analysis::observer::Relay;
use crate::analysis::{Analyst, Observer};
use crate::engine::{Limits, Score};
use crate::game::opener::{Fourth, Thinker};
use crate::game::{Action, Game, OpeningRule, Side};

/// A table is many searches, and gets the thought of so many moves.
const TABLE_THOUGHT: u32 = 8;

impl Analyst {
    pub(super) fn judge_opening(
        &mut self,
        review: &mut Review,
        request: &ReviewRequest,
        observer: &mut dyn Observer,
    ) {
        let Some(rule) = review.end().setup().opening_rule.filter(|&rule| rule != OpeningRule::Free) else {
            return;
        };
        let limits = Limits {
            time: request.limits.time.map(|time| time.saturating_mul(TABLE_THOUGHT)),
            nodes: request.limits.nodes.map(|nodes| nodes.saturating_mul(TABLE_THOUGHT.into())),
            ..request.limits
        };
        for made in 3..=review.moves.len().min(5) {
            let game = as_declared(review, made);
            let judged = &review.moves[made - 1];
            let is_ruled = judged.freedom == Freedom::BeforeSwap && game.is_preparable();
            if !is_ruled || rule.ensure_fits(game.setup()).is_err() {
                continue;
            }
            let relay = &mut Relay::quiet(observer);
            let mut advice = || {
                let table = Thinker::new(&mut self.player, limits, relay).table(&game, 1, 1.0)?;
                table.advice().map(|(advice, row)| (advice, row.clone()))
            };
            let for_black = match (rule, made) {
                (OpeningRule::Swap2, 3) if review.end().actions().contains(&Action::Defer) => None,
                (OpeningRule::Swap2, _) | (_, 5) => Some(judged.score),
                // The fourth move can still level these.
                (OpeningRule::Soosyrv8 | OpeningRule::Taraguchi10, 3) => None,
                _ => advice().map(|(advice, row)| {
                    if made == 3 {
                        measure_fourth(review, &row, advice.number, request.threshold);
                    }
                    advice.score
                }),
            };
            let decision = decision_after(review.end(), made);
            review.moves[made - 1].tilt =
                for_black.map(|score| tilt(&game, score, made, decision, request.threshold));
        }
    }
}

/// The game after `made` moves, with the number that was declared at any time.
fn as_declared(review: &Review, made: usize) -> Game {
    let moves = review.end().moves();
    let start = &review.games[0];
    let mut game = start.after(&moves[..made]).unwrap_or_else(|| start.clone());
    let offered = review.moves.get(4).and_then(|fifth| match fifth.freedom {
        Freedom::Offered(number) if !review.end().offers().is_empty() => Some(number),
        _ => None,
    });
    if let Some(number) = review.end().declared().or(offered) {
        let _ = game.act(Action::Declare(number as u8));
    }
    game
}

/// The fourth move is measured against the one that is best for that number of offers.
fn measure_fourth(review: &mut Review, best: &Fourth, number: usize, threshold: f64) {
    let is_alike = |review: &Review| review.games[3].are_alike(best.mv, review.moves[3].played.value);
    // Without a fifth move, the fourth's own score does not rest on the offers.
    if review.moves.len() < 5 || review.moves[4].freedom != Freedom::Offered(number) || is_alike(review) {
        return;
    }
    let judged = &mut review.moves[3];
    let kept = &best.fifths[number - 1].line;
    let score = -kept.score;
    if score > judged.score {
        judged.set_best(score, review.games[3].all_named(&[&[best.mv], &kept.moves[..]].concat()));
    } else {
        judged.set_best(judged.score, vec![judged.played]);
    }
    judged.blunder = judged.is_chosen() && judged.cost() >= threshold;
}

/// Whether the players swapped after `made` moves, if the record tells.
fn decision_after(game: &Game, made: usize) -> Option<bool> {
    let mut stones = 0;
    let mut decision = None;
    for &action in game.actions() {
        stones += usize::from(action.as_move().is_some());
        if stones == made && matches!(action, Action::Swap | Action::Stay) {
            decision = Some(action == Action::Swap);
        }
    }
    decision
}

fn tilt(game: &Game, score: Score, made: usize, swapped: Option<bool>, threshold: f64) -> Tilt {
    let edge = score.rounded_chance() - 0.5;
    let taken = swapped.map(|swapped| if swapped { !Side::after(made) } else { Side::after(made) });
    let loss = |side: Side| if side == Side::First { -2.0 * edge } else { 2.0 * edge };
    Tilt {
        score,
        lopsided: edge.abs() >= threshold,
        wrong_colour: taken.filter(|&side| loss(side) >= threshold).map(|side| game.named(side)),
    }
}
