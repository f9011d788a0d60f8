//! Yixin-Board's dialogues for Swap2 and Soosyrv. Each step is answered by messages alone.

use std::time::Duration;

use anyhow::{Context, ensure};

use super::Request;
use crate::game::{Action, Game, Move, OpeningRule, Setup};
use crate::protocol::brain::{Brain, renju_position, spots};
use crate::protocol::seat::Seat;
use crate::protocol::swap2;

/// The board's usual limits are endless, and it has no button that ends a dialogue's step.
const LONGEST: Duration = Duration::from_secs(10);

fn points(actions: &[Action]) -> impl Iterator<Item = String> {
    actions.iter().filter_map(|action| action.spot()).map(|(x, y)| format!("{x} {y}"))
}

fn yes_or_no(actions: &[Action]) -> &'static str {
    if actions == [Action::Swap] { "YES" } else { "NO" }
}

impl<S: Seat> Brain<S> {
    /// A person should not meet the same opening every time.
    fn decide_for_a_person(&mut self, seat: &mut S, game: &Game) -> anyhow::Result<Vec<Action>> {
        let seed = self.player.seed;
        self.player.seed = if seed == 0 { crate::engine::lot() } else { seed };
        let actions = self.decide(seat, game, Some(LONGEST));
        self.player.seed = seed;
        actions
    }

    fn say_stones(&mut self, rule: &str, first_number: usize, actions: &[Action]) {
        for (point, number) in points(actions).zip(first_number..) {
            self.wire.say(format!("{rule} MOVE{number} {point}"));
        }
    }

    pub(super) fn swap2_step(&mut self, seat: &mut S, step: u8) -> anyhow::Result<()> {
        renju_position(seat)?;
        let shown = seat.game()?;
        let stones = if step == 1 { Vec::new() } else { shown.position().history() };
        let actions = self.decide_for_a_person(seat, &swap2::game_after(shown.setup(), &stones)?)?;
        match (stones.len(), actions[0]) {
            (0, _) => self.say_stones("SWAP2", 1, &actions),
            (3, Action::Defer) => self.say_stones("SWAP2", 4, &actions),
            (3, _) => self.wire.say(format!("SWAP2 SWAP1 {}", yes_or_no(&actions))),
            _ => self.wire.say(format!("SWAP2 SWAP2 {}", yes_or_no(&actions))),
        }
        Ok(())
    }

    pub(super) fn soosyrv_step(&mut self, seat: &mut S, step: u8, request: &Request) -> anyhow::Result<()> {
        renju_position(seat)?;
        let stones = spots(&request.rows)?;
        let laid = [0, 3, 3, 4, 4, 4][usize::from(step) - 1];
        let offers = stones.get(laid..).filter(|offers| offers.is_empty() != (step == 6));
        let offers =
            offers.with_context(|| format!("{} does not fit {} stones", request.name(), stones.len()))?;
        let mut actions: Vec<Action> = stones[..laid].iter().copied().map(Action::Move).collect();
        if step >= 4 {
            let number = if step == 6 { Some(offers.len()) } else { request.text.parse().ok() };
            let number = number
                .filter(|number| (1..=8).contains(number))
                .context("there are from 1 to 8 fifth moves")?;
            actions.push(Action::Declare(number as u8));
        }
        actions.extend([3, 5].contains(&step).then_some(Action::Stay));
        actions.extend(offers.iter().filter_map(|offer| offer.spot()).map(Action::Offer));

        let mut game =
            Game::new(Setup { opening_rule: Some(OpeningRule::Soosyrv8), ..seat.game()?.setup().clone() })?;
        OpeningRule::Soosyrv8.ensure_fits(game.setup())?;
        for action in actions {
            // The board lets a person offer mirror images, and waits for an answer all the same.
            ensure!(
                action
                    .spot()
                    .is_none_or(|spot| game.legal_moves().iter().any(|turn| turn.spot() == Some(spot))),
                "a stone is off the board or given twice"
            );
            game.try_act(action)?;
        }
        let actions = self.decide_for_a_person(seat, &game)?;
        let point = points(&actions).next().unwrap_or_default();
        match (step, &actions[..]) {
            // With its rows first, the board then shows the opening the way that books do.
            (1, _) => {
                let turned = actions
                    .iter()
                    .filter_map(|action| action.spot())
                    .map(|(x, y)| Action::Move(Move::Place((y, x))));
                self.say_stones("SOOSORV", 1, &turned.collect::<Vec<_>>());
            }
            (2 | 4, _) => self.wire.say(format!("SOOSORV SWAP{} {}", step / 2, yes_or_no(&actions))),
            (3, [_, Action::Declare(number)]) => self.wire.say(format!("SOOSORV MOVE4 {point} {number}")),
            (5, _) => {
                self.wire.say("SOOSORV MOVE5 REFRESH".into());
                points(&actions).for_each(|point| self.wire.say(format!("SOOSORV MOVE5 {point}")));
                self.wire.say("SOOSORV MOVE5 DONE".into());
            }
            _ => self.wire.say(format!("SOOSORV MOVE5C {point}")),
        }
        Ok(())
    }
}
