//! The two sides of either game, and a value for each.

use std::ops::{Index, IndexMut, Not};

use crate::{dosa, renju};

/// A side of either game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    /// Black, or in DOSA red, who need not move first there.
    First,
    /// White.
    Second,
}

impl Side {
    /// Both, in order.
    pub const BOTH: [Self; 2] = [Self::First, Self::Second];

    /// Who is to move after `plies` moves in turn from the first side.
    pub(crate) fn after(plies: usize) -> Self {
        Self::BOTH[plies % 2]
    }
}

impl std::str::FromStr for Side {
    type Err = &'static str;

    /// Reads the colour of either game.
    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let side =
            name.parse::<renju::Color>().map(Self::from).or(name.parse::<dosa::Color>().map(Self::from));
        side.map_err(|_| "the colour must be black, red or white")
    }
}

impl Not for Side {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::First => Self::Second,
            Self::Second => Self::First,
        }
    }
}

macro_rules! same_as {
    ($game:ident, $first:ident) => {
        impl From<$game::Color> for Side {
            fn from(color: $game::Color) -> Self {
                match color {
                    $game::Color::$first => Self::First,
                    $game::Color::White => Self::Second,
                }
            }
        }

        impl From<Side> for $game::Color {
            fn from(side: Side) -> Self {
                match side {
                    Side::First => Self::$first,
                    Side::Second => Self::White,
                }
            }
        }
    };
}
same_as!(renju, Black);
same_as!(dosa, Red);

/// A value for each side. In JSON it is a list of two.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "analysis", derive(serde::Serialize, serde::Deserialize))]
pub struct BySide<T>(pub [T; 2]);

impl<T> BySide<T> {
    /// The values that `value` gives for the sides.
    pub fn from_fn(value: impl FnMut(Side) -> T) -> Self {
        Self(Side::BOTH.map(value))
    }

    /// Gives each side the other's value.
    pub fn swap(&mut self) {
        self.0.swap(0, 1);
    }
}

impl<T> Index<Side> for BySide<T> {
    type Output = T;

    fn index(&self, side: Side) -> &T {
        &self.0[side as usize]
    }
}

impl<T> IndexMut<Side> for BySide<T> {
    fn index_mut(&mut self, side: Side) -> &mut T {
        &mut self.0[side as usize]
    }
}
