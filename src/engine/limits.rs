//! How long a search may run, and how a clock turns into a budget for one move.

use std::time::Duration;

/// When a search stops: at the first limit that it reaches. The default has no limit.
///
/// ```
/// use std::time::Duration;
/// let limits = stoneline::Limits::default().time(Duration::from_millis(200)).depth(20);
/// assert_ne!(limits, stoneline::Limits::default());
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Limits {
    pub(crate) time: Option<Duration>,
    /// The time to aim for, when what is saved can be used on later moves.
    pub(crate) target_time: Option<Duration>,
    pub(crate) nodes: Option<u64>,
    /// No new depth starts after this many nodes, or after a forced result.
    pub(crate) target_nodes: Option<u64>,
    pub(crate) depth: Option<u32>,
    /// How many lines to search beside the best one.
    pub(crate) extra_lines: usize,
    /// A move is wanted rather than a score, so an only move needs little thought.
    pub(crate) playing: bool,
}

/// Covers pipes, the manager, and a time slice or two lost to another process.
const TURN_RESERVE: Duration = Duration::from_millis(15);
/// Never spent: even instant moves cost the match clock something.
const CLOCK_RESERVE: Duration = Duration::from_millis(60);
const CLOCK_RESERVE_PER_MOVE: Duration = Duration::from_millis(4);
/// Games are decided early or drawn late, so time is spread as if this many moves remained.
const PLANNED_MOVES: u32 = 18;
const LONGEST_OVER_TARGET: u32 = 4;

impl Limits {
    /// Stops after `time`.
    #[must_use]
    pub fn time(self, time: Duration) -> Self {
        Self { time: Some(self.time.map_or(time, |other| other.min(time))), ..self }
    }

    /// Stops after about `nodes` positions. With one thread the result is the same on every machine.
    #[must_use]
    pub fn nodes(self, nodes: u64) -> Self {
        Self { nodes: Some(self.nodes.map_or(nodes, |other| other.min(nodes))), ..self }
    }

    /// Stops after searching to `depth`.
    #[must_use]
    pub fn depth(self, depth: u32) -> Self {
        Self { depth: Some(self.depth.map_or(depth, |other| other.min(depth))), ..self }
    }

    /// Searches the best `lines` moves, not just the best one.
    #[must_use]
    pub fn lines(self, lines: usize) -> Self {
        Self { extra_lines: lines.saturating_sub(1), ..self }
    }

    /// Stays safely inside a limit of `turn` for this move.
    pub(crate) fn within_turn(self, turn: Duration) -> Self {
        let reserve = (TURN_RESERVE + turn / 50).min(turn * 2 / 3).min(Duration::from_millis(400));
        self.time(turn - reserve)
    }

    /// Takes a safe share of the `left` time that must last for up to `moves` more moves.
    pub(crate) fn within_clock(self, left: Duration, increment: Duration, moves: u32) -> Self {
        let usable = left.saturating_sub(CLOCK_RESERVE + CLOCK_RESERVE_PER_MOVE * moves.min(250));
        let target = usable / moves.clamp(2, PLANNED_MOVES) + increment * 3 / 4;
        let longest = (target * LONGEST_OVER_TARGET).min((usable / 3).max(increment.min(left) / 2));
        Self { target_time: Some(target), ..self.time(longest) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_turn_keeps_a_reserve_and_uses_most_of_the_rest() {
        for (turn, least, most) in [(1, 0, 1), (50, 30, 35), (200, 175, 185), (300_000, 299_000, 299_700)] {
            let time = Limits::default().within_turn(Duration::from_millis(turn)).time.unwrap();
            assert!((least..=most).contains(&time.as_millis()), "{turn}: {time:?}");
        }
    }

    #[test]
    fn a_clock_lasts_the_longest_game_even_if_every_move_runs_long() {
        for total in [1000, 10_000, 120_000, 1_000_000] {
            let mut left = Duration::from_millis(total);
            for moves in (1..=200).rev() {
                let time = Limits::default().within_clock(left, Duration::ZERO, moves).time.unwrap();
                left = left.checked_sub(time + Duration::from_millis(3)).expect("lost on time");
            }
            assert!(left < Duration::from_millis(900), "{left:?} of {total} ms unused");
        }
    }
}
