//! A session's own steps and times, as a record takes them.

use std::time::Duration;

use super::state::Session;
use crate::game::{Action, Named};

impl Session {
    /// The steps since the start. Where a stone or an offer has declined a swap, `stay` comes before it.
    pub fn steps(&self) -> Vec<Named<Action>> {
        let mut game = self.start.game.clone();
        let mut steps = Vec::new();
        for &action in self.own_actions() {
            if let Some(due) = game.due() {
                if due.swap && action.spot().is_some() {
                    steps.push(Action::Stay);
                }
                game.act(action).expect("the game has gone so");
            }
            steps.push(action);
        }
        self.game.all_named(&steps)
    }

    /// The milliseconds of each move since the start, with those of the decisions before it. Nothing
    /// unless the clock has seen them all.
    pub fn times(&self) -> Option<Vec<u32>> {
        let mut times = Vec::new();
        let mut time = Duration::ZERO;
        for (action, &spent) in self.own_actions().iter().zip(self.clock.as_ref()?.times()?) {
            time = time.saturating_add(spent);
            if action.as_move().is_some() {
                times.push(u32::try_from(time.as_millis()).unwrap_or(u32::MAX));
                time = Duration::ZERO;
            }
        }
        Some(times)
    }
}
