//! The words, numbers and moves of a line.

use anyhow::Context;

use crate::game::{Move, Spot};
use crate::text::excerpt;

/// The first word in upper case, and the rest.
pub(crate) fn split_word(text: &str) -> (String, &str) {
    let (word, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    (word.to_ascii_uppercase(), rest.trim())
}

/// Says that the command `word` needs `what` in place of `rest`.
pub(crate) fn wants(word: &str, what: &str, rest: &str) -> String {
    format!("{word} wants {what}, not \"{}\"", excerpt(rest, 40))
}

/// A whole number; one too large to hold counts as the largest.
pub(crate) fn number(text: &str) -> anyhow::Result<i64> {
    if let Ok(number) = text.parse() {
        return Ok(number);
    }
    let huge = text.parse::<f64>().ok().filter(|number| number.fract() == 0.0);
    Ok(huge.context("it must be a whole number")? as i64)
}

/// Whole numbers from 0 up, separated by commas or spaces.
pub(crate) fn numbers(text: &str) -> Option<Vec<u32>> {
    let mut numbers = Vec::new();
    for field in text.split(',') {
        if field.trim().is_empty() {
            return None;
        }
        for word in field.split_whitespace() {
            numbers.push(word.parse().ok()?);
        }
    }
    Some(numbers)
}

pub(crate) fn parse_move(text: &str) -> Option<Move> {
    match numbers(text).as_deref() {
        Some(&[x, y]) => Some(Move::Place(Spot { x, y })),
        Some(&[x, y, to_x, to_y]) => Some(Move::Step(Spot { x, y }, Spot { x: to_x, y: to_y })),
        _ => text.eq_ignore_ascii_case("pass").then_some(Move::Pass),
    }
}
