//! The actions of an opening as OPENINGBOARD and its answer write them.

use super::words::{numbers, split_word};
use crate::game::{Action, Move, Spot};

pub(super) fn write(action: Action) -> String {
    match action {
        Action::Move(mv) => mv.to_string(),
        Action::Swap => "SWAP".into(),
        Action::Stay => "STAY".into(),
        Action::Defer => "DEFER".into(),
        Action::Declare(number) => format!("DECLARE {number}"),
        Action::Offer(Spot { x, y }) => format!("OFFER {x},{y}"),
        Action::Choose(Spot { x, y }) => format!("CHOOSE {x},{y}"),
    }
}

pub(crate) fn parse(text: &str) -> Option<Action> {
    if let Some(&[x, y]) = numbers(text).as_deref() {
        return Some(Action::Move(Move::Place(Spot { x, y })));
    }
    let (word, rest) = split_word(text);
    Some(match (word.as_str(), numbers(rest).as_deref()) {
        ("SWAP", _) if rest.is_empty() => Action::Swap,
        ("STAY", _) if rest.is_empty() => Action::Stay,
        ("DEFER", _) if rest.is_empty() => Action::Defer,
        ("DECLARE", Some(&[number])) => Action::Declare(number.try_into().ok()?),
        ("OFFER", Some(&[x, y])) => Action::Offer(Spot { x, y }),
        ("CHOOSE", Some(&[x, y])) => Action::Choose(Spot { x, y }),
        _ => return None,
    })
}

/// One or more actions on a line.
#[cfg(feature = "cli")]
pub(super) fn parse_all(text: &str) -> Option<Vec<Action>> {
    let mut words = text.split_whitespace();
    let mut actions = Vec::new();
    while let Some(word) = words.next() {
        actions.push(parse(word).or_else(|| parse(&format!("{word} {}", words.next()?)))?);
    }
    Some(actions).filter(|actions| !actions.is_empty())
}
