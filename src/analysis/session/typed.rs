//! A turn as a player types it: the words of a position, and some shorter forms.

use super::outcome::Refusal;
use super::state::Session;
use crate::game::{Action, Game, Spot, Stone};
use crate::text::excerpt;

impl Session {
    /// The mover's DOSA stone, if `text` is only its number or its cell.
    ///
    /// # Errors
    /// If the mover has no such stone.
    pub fn named_stone(&self, text: &str) -> Result<Option<Stone>, Refusal> {
        let game = &self.game;
        if !game.setup().is_dosa() || self.ending().is_some() {
            return Ok(None);
        }
        let Ok(&[spot]) = game.setup().parse_spots(&with_cell_for_number(game, text)?).as_deref() else {
            return Ok(None);
        };
        let stone = own_stones(game).find(|stone| stone.spot == spot);
        stone.map(Some).ok_or(Refusal::NoStone { point: game.named(spot) })
    }
}

/// The actions that `text` names, which are at least one.
pub(super) fn parse(game: &Game, text: &str) -> Result<Vec<Action>, Refusal> {
    let actions = if game.setup().is_dosa() {
        game.setup().parse_actions(&with_cell_for_number(game, text)?).ok()
    } else {
        renju_actions(game, text)
    };
    actions.filter(|actions| !actions.is_empty()).ok_or_else(|| Refusal::NoMove { text: excerpt(text, 40) })
}

/// In an opening, a number declares, and the points after `offer` are offered.
fn renju_actions(game: &Game, text: &str) -> Option<Vec<Action>> {
    if game.due().is_none() {
        return game.setup().parse_actions(text).ok();
    }
    let mut actions = Vec::new();
    let mut is_offering = false;
    for word in text.to_ascii_lowercase().split([' ', '\t', '\n', ':', ',']) {
        match word {
            "offer" => is_offering = true,
            "" | "declare" | "choose" | "keep" => {}
            _ if word.bytes().all(|byte| byte.is_ascii_digit()) => {
                // No rule allows so many, and its refusal names the limit.
                actions.push(Action::Declare(word.parse().unwrap_or(u8::MAX)));
            }
            _ if is_offering => {
                let spots: Vec<Spot> = game.setup().parse_spots(word).ok()?;
                actions.extend(spots.into_iter().map(Action::Offer));
            }
            _ => actions.extend(game.setup().parse_actions(word).ok()?),
        }
    }
    Some(actions)
}

/// In DOSA, a leading number stands for the cell of the mover's stone.
fn with_cell_for_number(game: &Game, text: &str) -> Result<String, Refusal> {
    let text = text.trim();
    let rest = text.trim_start_matches(|letter: char| letter.is_ascii_digit());
    let digits = &text[..text.len() - rest.len()];
    if digits.is_empty() {
        return Ok(text.to_owned());
    }
    match own_stones(game).find(|stone| stone.number == digits.parse().ok()) {
        Some(stone) => Ok(format!("{} {rest}", game.named(stone.spot))),
        None => Err(Refusal::NoNumber { last: game.setup().extent().0 }),
    }
}

fn own_stones(game: &Game) -> impl Iterator<Item = Stone> {
    game.stones().into_iter().filter(|stone| stone.side == game.to_move())
}
