//! A board as text. Colour only repeats what the letters say, so a pipe or NO_COLOR loses nothing.

use console::{Style, style};

use crate::game::{self, Game, Move, Spot};
use crate::{dosa, renju};

const WOOD: [u8; 2] = [180, 179];

/// The board with its labels, the last move in brackets, and `marked` cells starred.
pub(super) fn draw(game: &Game, marked: &[Spot]) -> String {
    let ((width, height), forbidden) = (game.extent(), game.forbidden());
    let last = game.moves().last().copied().filter(|_| game.has_history());
    let room = if matches!(game, Game::Dosa(_)) { 3 } else { 1 };
    let letters: String = (0..width).map(|x| format!(" {:^room$} ", char::from(b'a' + x as u8))).collect();
    let letters = format!("   {}", style(letters.trim_end()).dim());
    let cell = |spot: Spot| {
        let paper = Style::new().on_color256(WOOD[usize::from(room > 1 && (spot.0 + spot.1) % 2 == 1)]);
        let (text, ink) = match stone(game, spot) {
            Some((text, ink)) => (text, ink),
            None if marked.contains(&spot) => ("*".into(), paper.clone().color256(19).bold()),
            None if forbidden.contains(&spot) => ("#".into(), paper.clone().color256(160).bold()),
            None => (".".into(), paper.clone().color256(94)),
        };
        let brackets = match last {
            Some(Move::Place(to) | Move::Step(_, to)) if to == spot => ['[', ']'],
            Some(Move::Step(from, _)) if from == spot => ['(', ')'],
            _ => [' ', ' '],
        };
        let [open, close] = brackets.map(|bracket| paper.clone().color256(19).bold().apply_to(bracket));
        format!("{open}{}{close}", ink.apply_to(format!("{text:^room$}")))
    };
    let row = |y: u32| {
        format!(
            "{:>2} {} {}\n",
            style(height - y).dim(),
            (0..width).map(|x| cell((x, y))).collect::<String>(),
            style(height - y).dim()
        )
    };
    format!("{letters}\n{}{letters}", (0..height).map(row).collect::<String>())
}

fn stone(game: &Game, spot: Spot) -> Option<(String, Style)> {
    let (plain, white) = (Style::new().bold(), Style::new().bold().color256(16).on_color256(231));
    Some(match game {
        Game::Renju(position) => {
            let (black, white) = if console::colors_enabled() { ("●", "●") } else { ("X", "O") };
            match position.stone(Move::Place(spot).point(position.size()).ok()?)? {
                renju::Color::Black => (black.into(), plain.color256(16).on_color256(WOOD[0])),
                renju::Color::White => (white.into(), plain.color256(231).on_color256(WOOD[0])),
            }
        }
        Game::Dosa(position) => match position.stone(game::cell(spot).ok()?)? {
            (dosa::Color::Red, number) => (format!("R{number}"), plain.color256(231).on_color256(160)),
            (dosa::Color::White, number) => (format!("W{number}"), white),
        },
    })
}

/// The rule, the board and the side to move, which every result shows.
pub(super) fn heading(game: &Game) -> String {
    format!("{}, {} to move", game.title(), game.side_name(game.side()))
}
