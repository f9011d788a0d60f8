//! Why a board, a name or a move was refused.

/// A refused name, board size, move or position.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A side is too short or too long.
    #[error("a board of {width}x{height} is not supported: each side must be from 5 to 22")]
    Size {
        /// The width asked for.
        width: usize,
        /// The height asked for.
        height: usize,
    },
    /// The text is not a board size.
    #[error("{0:?} is not a size such as 15 or 20x15")]
    SizeName(String),
    /// No colour has this name.
    #[error("the colour must be black or white")]
    Color,
    /// The solver cannot take this position, for the given reason.
    #[error("{0}")]
    Unsolvable(&'static str),
    /// No rule has this name.
    #[error("unknown rule {0:?}: use renju, freestyle, exact, caro or caro-exact")]
    Rule(String),
    /// The text is not a point name.
    #[error("{0:?} is not a point such as h8")]
    Name(String),
    /// The named point lies beyond the edge of the board with this size.
    #[error("{0} is off the {1} board")]
    OffBoard(String, String),
    /// The named point already has a stone.
    #[error("{0} is occupied")]
    Occupied(String),
    /// The bytes are no usable network, for the given reason.
    #[error("{0}")]
    Network(String),
}
