//! A diagram of a game's last position, with numbered stones.

use std::fmt::Write;

use super::{Error, GameRecord};
use crate::game::{Game, Move, Side, Spot, Stone};
use crate::text::one_line;

const STEP: u32 = 36;
const MARGIN: u32 = 44;
const INK: &str = "#5c4420";

fn at(index: u32) -> u32 {
    MARGIN + STEP * index
}

pub(super) fn write(record: &GameRecord) -> Result<String, Error> {
    let game = record.replay(record.end())?.game;
    let is_named = record.players.0.iter().any(|name| !name.is_empty());
    let title = if is_named { one_line(&record.players.0.join(" - ")) } else { game.setup().title() };
    let mut svg = String::new();
    draw(&mut svg, &game, &title, true).map_err(Error::whole)?;
    Ok(svg)
}

pub(crate) fn draw(svg: &mut String, game: &Game, title: &str, shows_fouls: bool) -> std::fmt::Result {
    let (columns, rows) = game.setup().extent();
    let width = at(columns - 1) + MARGIN;
    let height = at(rows - 1) + MARGIN;
    writeln!(
        svg,
        r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" height="{height}" font-family="sans-serif" font-size="15" text-anchor="middle">"#
    )?;
    writeln!(
        svg,
        "<title>{}</title>",
        quick_xml::escape::escape(title.replace(['\u{fffe}', '\u{ffff}'], ""))
    )?;
    writeln!(svg, r##"<rect width="{width}" height="{height}" rx="8" fill="#e6bf7a"/><g fill="{INK}">"##)?;
    for x in 0..columns {
        writeln!(svg, r#"<text x="{}" y="{}">{}</text>"#, at(x), height - 10, char::from(b'a' + x as u8))?;
    }
    for y in 0..rows {
        writeln!(svg, r#"<text x="14" y="{}">{}</text>"#, at(y) + 5, rows - y)?;
    }
    writeln!(svg, "</g>")?;
    if game.setup().is_dosa() { draw_cells(svg, columns) } else { draw_lines(svg, columns, rows) }?;
    draw_stones(svg, game)?;
    for Spot { x, y } in game.forbidden().into_iter().filter(|_| shows_fouls) {
        let corner = format!("{} {}", at(x) - 7, at(y) - 7);
        writeln!(svg, r##"<path d="M{corner}l14 14m0 -14l-14 14" stroke="#c21807" stroke-width="3"/>"##)?;
    }
    writeln!(svg, "</svg>")
}

fn draw_lines(svg: &mut String, columns: u32, rows: u32) -> std::fmt::Result {
    let mut path = String::new();
    (0..columns).try_for_each(|x| write!(path, "M{} {MARGIN}V{}", at(x), at(rows - 1)))?;
    (0..rows).try_for_each(|y| write!(path, "M{MARGIN} {}H{}", at(y), at(columns - 1)))?;
    writeln!(svg, r#"<path d="{path}" stroke="{INK}" stroke-linecap="square"/>"#)
}

fn draw_cells(svg: &mut String, size: u32) -> std::fmt::Result {
    let mut shaded = String::new();
    for y in 0..size {
        for x in (y % 2..size).step_by(2) {
            write!(shaded, "M{} {}h{STEP}v{STEP}h-{STEP}z", at(x) - STEP / 2, at(y) - STEP / 2)?;
        }
    }
    let corner = MARGIN - STEP / 2;
    let side = STEP * size;
    writeln!(svg, r##"<path d="{shaded}" fill="#d3a558"/>"##)?;
    writeln!(
        svg,
        r#"<rect x="{corner}" y="{corner}" width="{side}" height="{side}" fill="none" stroke="{INK}"/>"#
    )
}

fn draw_stones(svg: &mut String, game: &Game) -> std::fmt::Result {
    let last = match game.moves().last() {
        Some(&(Move::Place(spot) | Move::Step(_, spot))) => Some(spot),
        _ => None,
    };
    for Stone { spot, side, number } in game.stones() {
        let (fill, ink) = match (side, last == Some(spot)) {
            (Side::First, true) if game.setup().is_dosa() => ("#c2321d", "#ffe680"),
            (Side::First, false) if game.setup().is_dosa() => ("#c2321d", "#fff"),
            (Side::First, true) => ("#222", "#ff9b8a"),
            (Side::First, false) => ("#222", "#fff"),
            (Side::Second, true) => ("#fff", "#c21807"),
            (Side::Second, false) => ("#fff", "#222"),
        };
        let x = at(spot.x);
        let y = at(spot.y);
        writeln!(svg, r##"<circle cx="{x}" cy="{y}" r="16.5" fill="{fill}" stroke="#222"/>"##)?;
        if let Some(number) = number {
            writeln!(svg, r#"<text x="{x}" y="{}" fill="{ink}">{number}</text>"#, y + 5)?;
        }
    }
    Ok(())
}
