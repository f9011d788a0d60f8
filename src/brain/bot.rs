//! Somebody else's choice of moves, behind this brain's protocol.

use crate::engine::Limits;
use crate::game::{Game, Move};

pub(crate) type Choose = dyn FnMut(&Game, Limits) -> anyhow::Result<Move> + Send;

pub(crate) struct Bot {
    /// For ABOUT.
    pub name: String,
    pub choose: Box<Choose>,
}
