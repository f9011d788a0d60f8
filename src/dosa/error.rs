//! Why a board, a name or a move was refused.

use super::{Cell, Color};

/// A refused size, setting, arrangement or move.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The board would be too small or too large.
    #[error("a DOSA board of size {0} is not supported: it must be from 3 to 20")]
    Size(usize),
    /// No colour has this name.
    #[error("the colour must be red or white")]
    Color,
    /// No layout has this name.
    #[error("the layout must be mirrored or rotated")]
    Layout,
    /// The two sides were given different numbers of stones.
    #[error("both sides need the same number of stones")]
    Uneven,
    /// The cell lies beyond the edge.
    #[error("{0:?} is off the board")]
    OffBoard(Cell),
    /// The cell already has a stone.
    #[error("{0:?} is occupied")]
    Occupied(Cell),
    /// The cell has no stone to move.
    #[error("there is no stone on {0:?}")]
    Vacant(Cell),
    /// The stone on the cell is not that of the side to move, which is given.
    #[error("the stone on {0:?} is not {1}'s")]
    Foreign(Cell, Color),
    /// The stone with the first number was moved as far as the second.
    #[error("wrong distance: stone {0} moves exactly {0}, not {1}")]
    Distance(usize, usize),
    /// A side with a legal move tried to pass.
    #[error("passing is allowed only when no stone can move")]
    Pass,
    /// This side has already won.
    #[error("the game is over: {0} has completed a line")]
    Won(Color),
}

impl Error {
    /// The message, with cells as `name` writes them.
    pub(crate) fn explain(&self, name: impl Fn(Cell) -> String) -> String {
        match *self {
            Self::OffBoard(cell) => format!("{} is off the board", name(cell)),
            Self::Occupied(cell) => format!("{} is occupied", name(cell)),
            Self::Vacant(cell) => format!("there is no stone on {}", name(cell)),
            Self::Foreign(cell, color) => format!("the stone on {} is not {color}'s", name(cell)),
            _ => self.to_string(),
        }
    }
}
