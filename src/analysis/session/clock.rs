//! The players' clocks.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_with::{DurationMilliSeconds, serde_as};

use crate::analysis::Error;
use crate::analysis::effort::LONGEST_TIME;
use crate::game::{BySide, Side};

/// What a player whose flag had fallen in a resumed game gets back by undo.
const TIME_AFTER_FLAG: Duration = Duration::from_secs(10);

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
    /// For each action of the session.
    #[serde(rename = "spent_ms")]
    #[serde_as(as = "Vec<DurationMilliSeconds<u64>>")]
    #[cfg_attr(test, ts(as = "Vec<u64>"))]
    pub spent: Vec<Duration>,
    /// Since the last action.
    #[serde(rename = "running_ms")]
    #[serde_as(as = "DurationMilliSeconds<u64>")]
    #[cfg_attr(test, ts(as = "u64"))]
    pub running: Duration,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    resumed: Option<Resumed>,
}

/// The clocks of a game that began elsewhere.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Resumed {
    /// So many of the first actions have no known time.
    steps: usize,
    /// Each player's time after them.
    left_ms: BySide<u64>,
}

impl Clock {
    pub fn new(control: TimeControl) -> Result<Self, Error> {
        let clock = Self { control, spent: Vec::new(), running: Duration::ZERO, resumed: None };
        clock.check(0)?;
        Ok(clock)
    }

    /// Goes on from `left_ms`, or else from the whole time, whatever the actions so far took.
    pub fn resume(&mut self, left_ms: Option<BySide<u64>>) -> Result<(), Error> {
        let left_ms = left_ms.unwrap_or(BySide([self.control.base.as_millis() as u64; 2]));
        self.resumed = Some(Resumed { steps: self.spent.len(), left_ms });
        self.check(self.spent.len())
    }

    /// Forgets all but the first `kept` actions.
    pub fn rewind(&mut self, kept: usize) {
        self.spent.truncate(kept);
        self.running = Duration::ZERO;
        if let Some(resumed) = &mut self.resumed {
            resumed.steps = resumed.steps.min(kept);
            for left in resumed.left_ms.0.iter_mut().filter(|left| **left == 0) {
                *left = TIME_AFTER_FLAG.min(self.control.base).as_millis() as u64;
            }
        }
    }

    /// The time of each action, if all are known.
    pub fn times(&self) -> Option<&[Duration]> {
        self.resumed.is_none_or(|resumed| resumed.steps == 0).then_some(&self.spent)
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
        if let Some(Resumed { steps, left_ms }) = self.resumed {
            if steps > actions {
                return Err(Error::Invalid(format!(
                    "the clock resumes after {steps} of {actions} moves and decisions"
                )));
            }
            if left_ms.0.iter().any(|&left| Duration::from_millis(left) > LONGEST_TIME) {
                return Err(Error::invalid("at most 24 days can be left on a clock"));
            }
        }
        Ok(())
    }

    /// Each player's time. `actors` has the player of each action, and `next` is to act now.
    pub fn left(&self, actors: &[Side], next: Side) -> BySide<Duration> {
        let (untimed, mut left) = match self.resumed {
            Some(resumed) => (resumed.steps, BySide(resumed.left_ms.0.map(Duration::from_millis))),
            None => (0, BySide([self.control.base; 2])),
        };
        for (number, (&actor, &spent)) in actors.iter().zip(&self.spent).enumerate().skip(untimed) {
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
