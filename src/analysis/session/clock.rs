//! The players' clocks.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_with::{DurationMilliSeconds, serde_as};

use crate::analysis::Error;
use crate::analysis::effort::LONGEST_TIME;
use crate::game::{BySide, Side};

/// The time that each player has.
#[serde_as]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct TimeControl {
    /// For the whole game.
    #[serde(rename = "base_ms")]
    #[serde_as(as = "DurationMilliSeconds<u64>")]
    #[cfg_attr(test, ts(as = "u64"))]
    pub base: Duration,
    /// Added after each turn.
    #[serde(rename = "increment_ms", default)]
    #[serde_as(as = "DurationMilliSeconds<u64>")]
    #[cfg_attr(test, ts(as = "u64", optional = nullable))]
    pub increment: Duration,
}

/// The time that each action took. What is left follows from that, so undo needs only to forget it.
#[serde_as]
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Clock {
    pub control: TimeControl,
    /// For each action of the game.
    #[serde(rename = "spent_ms")]
    #[serde_as(as = "Vec<DurationMilliSeconds<u64>>")]
    #[cfg_attr(test, ts(as = "Vec<u64>"))]
    pub spent: Vec<Duration>,
    /// Since the last action.
    #[serde(rename = "running_ms")]
    #[serde_as(as = "DurationMilliSeconds<u64>")]
    #[cfg_attr(test, ts(as = "u64"))]
    pub running: Duration,
}

impl Clock {
    pub fn new(control: TimeControl) -> Result<Self, Error> {
        let clock = Self { control, spent: Vec::new(), running: Duration::ZERO };
        clock.check(0)?;
        Ok(clock)
    }

    /// Fails unless this can be the clock of a game with so many `actions`.
    pub fn check(&self, actions: usize) -> Result<(), Error> {
        let TimeControl { base, increment } = self.control;
        if base < Duration::from_millis(1) || base > LONGEST_TIME || increment > LONGEST_TIME {
            return Err(Error::invalid("a clock must have from 1 ms to 24 days, and add at most 24 days"));
        }
        if self.spent.len() != actions {
            let cause = format!("the clock has {} times for {actions} moves and decisions", self.spent.len());
            return Err(Error::Invalid(cause));
        }
        Ok(())
    }

    /// Each player's time. `actors` has the player of each action, and `next` is to act now.
    pub fn left(&self, actors: &[Side], next: Side) -> BySide<Duration> {
        let mut left = BySide([self.control.base; 2]);
        for (number, (&actor, &spent)) in actors.iter().zip(&self.spent).enumerate() {
            left[actor] = left[actor].saturating_sub(spent);
            // A turn under an opening rule may have many actions, and earns one increment.
            if *actors.get(number + 1).unwrap_or(&next) != actor {
                left[actor] += self.control.increment;
            }
        }
        left[next] = left[next].saturating_sub(self.running);
        left
    }
}
