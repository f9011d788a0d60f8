//! Scores: the public type, and the arithmetic that searches do on plain integers.

use std::fmt;

/// Search values, seen from the side to move. Wins count plies from the root.
pub(crate) mod value {
    pub const WIN: i32 = 30_000;
    pub const INFINITE: i32 = WIN + 1;
    /// Values from here up are proven wins.
    pub const PROVEN: i32 = WIN - 1000;
    /// No evaluation is larger.
    pub const MAX_EVAL: i32 = 6000;
    /// Points per unit of log-odds of winning.
    pub const SCALE: f32 = 200.0;

    pub const fn win_at(ply: usize) -> i32 {
        WIN - ply as i32
    }

    pub const fn loss_at(ply: usize) -> i32 {
        -win_at(ply)
    }

    pub const fn is_decided(value: i32) -> bool {
        value.abs() >= PROVEN
    }

    /// The same result, `plies` later.
    pub const fn deepen(value: i32, plies: i32) -> i32 {
        if is_decided(value) { value - value.signum() * plies } else { value }
    }
}

/// The worth of a position to the side to move. Greater is better.
///
/// It prints as points, such as `-35`, or as a forced result in plies, such as `+M7`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Score(pub(crate) i32);

impl Score {
    /// Points: 200 are a factor of e in the odds of winning. Forced results lie beyond ±29,000.
    pub fn points(self) -> i32 {
        self.0
    }

    /// The plies to a forced win, if one was found.
    pub fn win_in(self) -> Option<u32> {
        (self.0 >= value::PROVEN).then(|| (value::WIN - self.0) as u32)
    }

    /// The plies to a forced loss, if one was found.
    pub fn loss_in(self) -> Option<u32> {
        (-self).win_in()
    }

    /// The expected result from 0 to 1, a draw counting half.
    pub fn win_chance(self) -> f32 {
        1.0 / (1.0 + (-self.0 as f32 / value::SCALE).exp())
    }

    /// The score that stands for `chance`, if that is above 0 and below 1.
    #[cfg(feature = "analysis")]
    pub(crate) fn of_chance(chance: f32) -> Option<Self> {
        let points = (chance / (1.0 - chance)).ln() * value::SCALE;
        (chance > 0.0 && chance < 1.0)
            .then(|| Self((points.round() as i32).clamp(-value::MAX_EVAL, value::MAX_EVAL)))
    }

    /// To three places, and 0 or 1 only for a forced result.
    #[cfg(feature = "analysis")]
    pub(crate) fn rounded_chance(self) -> f64 {
        let margin = if value::is_decided(self.0) { 0.0 } else { 1.0 };
        (f64::from(self.win_chance()) * 1000.0).round().clamp(margin, 1000.0 - margin) / 1000.0
    }
}

impl std::ops::Neg for Score {
    type Output = Self;

    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl fmt::Display for Score {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&match (self.win_in(), self.loss_in()) {
            (Some(plies), _) => format!("+M{plies}"),
            (_, Some(plies)) => format!("-M{plies}"),
            _ => self.0.to_string(),
        })
    }
}
