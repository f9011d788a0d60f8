//! The rules under which a whole proof holds.

use super::Error;
use crate::game::{Game, MoveLimit, OpeningRule};
use crate::renju::Position;

/// The position of `game`, unless a proof does not know its rules.
pub(super) fn ensure_provable(game: &Game) -> Result<&Position, Error> {
    let Some(position) = game.renju() else {
        return Err(Error::no_answer("proofs are for renju and gomoku; the solver proves wins in DOSA"));
    };
    if position.rule().is_caro() {
        return Err(Error::no_answer("proofs are for renju, freestyle and exact five, and not for caro"));
    }
    let setup = game.setup();
    if matches!(setup.limit, MoveLimit::At(limit) if limit < setup.usual_limit()) {
        return Err(Error::invalid("a proof knows no move limit"));
    }
    // Every opening rule leaves play free once five stones are on the board.
    if setup.opening_rule.is_some_and(|rule| rule != OpeningRule::Free) && position.stones().len() < 5 {
        return Err(Error::invalid(
            "a proof is for free play, and knows no opening rule before the sixth stone",
        ));
    }
    Ok(position)
}
