//! One player's turn under any opening rule.

use rand::Rng;
use rand::seq::IndexedRandom;

use super::Thinker;
use super::terms::USUAL_MOST;
use crate::engine::Random;
use crate::game::{Action, Game, OpeningRule};

impl Thinker<'_> {
    /// All that the player does before the opponent acts again; nothing if no decision is due.
    pub fn decide(&mut self, game: &Game) -> Option<Vec<Action>> {
        let due = game.due()?;
        let mut actions = match game.setup().opening_rule? {
            _ if self.player.opens_at_random => return at_random(game, &mut self.random(game)),
            OpeningRule::Swap2 => return self.decide_swap2(game, due),
            rule => self.decide_renju(game, rule, due)?,
        };
        if due.swap && !matches!(actions.first()?, Action::Swap | Action::Stay) {
            actions.insert(0, Action::Stay);
        }
        Some(actions)
    }
}

/// Each kind of action that is due is as likely as the others. Stones fall within two points of
/// another, so that this baseline is no mere thrower-away of moves.
fn at_random(game: &Game, random: &mut Random) -> Option<Vec<Action>> {
    let mut after = game.clone();
    while let Some(due) = after.due().filter(|_| after.player_to_act() == game.player_to_act()) {
        let near = after.points_near(2);
        let points = after.due_points();
        let mut any = |is_kind: fn(&Action) -> bool| {
            let is_near = |action: &Action| action.spot().is_some_and(|spot| near.contains(&spot));
            let kind: Vec<Action> = points.iter().copied().filter(is_kind).collect();
            let close: Vec<Action> = kind.iter().copied().filter(is_near).collect();
            close.choose(random).or(kind.choose(random)).copied()
        };
        let options = [
            any(|action| matches!(action, Action::Move(_))),
            any(|action| matches!(action, Action::Offer(_))),
            any(|action| matches!(action, Action::Choose(_))),
            due.swap.then_some(Action::Swap),
            due.defer.then_some(Action::Defer),
            due.declare.map(|most| Action::Declare(random.random_range(1..=most.min(USUAL_MOST as u8)))),
        ];
        let options: Vec<Action> = options.into_iter().flatten().collect();
        after.follow(*options.choose(random)?).ok()?;
    }
    Some(after.actions()[game.actions().len()..].to_vec())
}
