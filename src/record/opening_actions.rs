//! The opening decisions of a game, as .rif and .bdt files hold them.

use crate::game::{Action, Move, Spot};

/// `moves` with the decisions that renju databases keep apart from them. `swaps` has a letter for
/// each chance to swap: one or two from move 3 on, or more from move 1 on. If it has another form,
/// the error holds the actions without it.
pub(super) fn opening_actions(
    moves: &[Move],
    swaps: &str,
    offers: &[Spot],
) -> Result<Vec<Action>, Vec<Action>> {
    let decision = |letter: char| match letter {
        'R' | 'r' | '+' => Some(Action::Swap),
        '-' => Some(Action::Stay),
        _ => None,
    };
    let decisions =
        swaps.chars().map(decision).collect::<Option<Vec<_>>>().filter(|decisions| decisions.len() <= 5);
    let known = decisions.as_deref().unwrap_or_default();
    let first_chance = if known.len() <= 2 { 3 } else { 1 };
    let mut actions = Vec::new();
    for made in 0..=moves.len().max(5) {
        actions.extend(made.checked_sub(first_chance).and_then(|chance| known.get(chance)));
        if made == 4 {
            actions.extend(offers.iter().copied().map(Action::Offer));
        }
        actions.extend(moves.get(made).copied().map(Action::Move));
    }
    if decisions.is_some() { Ok(actions) } else { Err(actions) }
}
