//! A board as text. Colour only repeats what the letters say, so a pipe or NO_COLOR loses nothing.

use console::{Style, style};

use crate::game::{Game, Move, Side, Spot};

const WOOD: [u8; 2] = [180, 179];

/// The board with its labels, the last move in brackets, and a sign on each of the `marked` cells.
pub(crate) fn draw(game: &Game, marked: &[(Spot, char)]) -> String {
    let (width, height) = game.setup().extent();
    let forbidden = game.forbidden();
    let stones = game.stones();
    let last = game.moves().last().copied();
    let room = if game.setup().is_dosa() { 3 } else { 1 };
    let letters: String = (0..width).map(|x| format!(" {:^room$} ", char::from(b'a' + x as u8))).collect();
    let letters = format!("   {}", style(letters.trim_end()).dim());
    let cell = |spot: Spot| {
        let paper = Style::new().on_color256(WOOD[usize::from(room > 1 && (spot.x + spot.y) % 2 == 1)]);
        let stone = stones.iter().find(|stone| stone.spot == spot);
        let (text, ink) = match (stone, marked.iter().find(|mark| mark.0 == spot)) {
            (Some(stone), _) => face(game, stone.side, stone.number),
            (None, Some((_, sign))) => (sign.to_string(), paper.clone().color256(19).bold()),
            _ if forbidden.contains(&spot) => ("#".into(), paper.clone().color256(160).bold()),
            _ => (".".into(), paper.clone().color256(94)),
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
            (0..width).map(|x| cell(Spot { x, y })).collect::<String>(),
            style(height - y).dim()
        )
    };
    format!("{letters}\n{}{letters}", (0..height).map(row).collect::<String>())
}

fn face(game: &Game, side: Side, number: Option<usize>) -> (String, Style) {
    let bold = Style::new().bold();
    let disc = |letter: &str| if console::colors_enabled() { "●" } else { letter }.to_owned();
    match (number.filter(|_| game.setup().is_dosa()), side) {
        (None, Side::First) => (disc("X"), bold.color256(16).on_color256(WOOD[0])),
        (None, Side::Second) => (disc("O"), bold.color256(231).on_color256(WOOD[0])),
        (Some(number), Side::First) => (format!("R{number}"), bold.color256(231).on_color256(160)),
        (Some(number), Side::Second) => (format!("W{number}"), bold.color256(16).on_color256(231)),
    }
}

/// The rule, the board and the side to move, which every result shows.
pub(super) fn heading(game: &Game, rule_assumed: bool) -> String {
    let assumed = if rule_assumed { " (the rule is assumed; --rule names it)" } else { "" };
    let position = game.notation().map(|notation| format!("\nPosition: {notation}")).unwrap_or_default();
    format!("{}, {} to move{assumed}{position}", game.setup().title(), game.mover_name())
}
