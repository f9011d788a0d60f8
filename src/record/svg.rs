//! A diagram of a game's last position, with numbered stones.

use std::fmt::Write;

use super::Record;
use super::text::one_line;
use crate::renju::{Color, Point, Rule};

const STEP: usize = 36;
const MARGIN: usize = 44;

pub(crate) fn write(record: &Record, rule: Rule) -> anyhow::Result<String> {
    let (position, moves, size) = (record.position(rule), record.moves(), record.size);
    let at = |index: usize| MARGIN + STEP * index;
    let (right, bottom) = (at(size.width() - 1), at(size.height() - 1));
    let (width, height) = (right + MARGIN, bottom + MARGIN);
    let title = if record.players() == ["", ""] {
        format!("{rule} {size}")
    } else {
        one_line(&record.players.join(" - "))
    };
    let mut svg = String::new();
    writeln!(
        svg,
        r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" height="{height}" font-family="sans-serif" font-size="15" text-anchor="middle">"#
    )?;
    writeln!(
        svg,
        "<title>{}</title>",
        quick_xml::escape::escape(title.replace(['\u{fffe}', '\u{ffff}'], ""))
    )?;
    writeln!(svg, r##"<rect width="{width}" height="{height}" rx="8" fill="#e6bf7a"/><g fill="#5c4420">"##)?;
    let mut grid = String::new();
    for x in 0..size.width() {
        write!(grid, "M{} {MARGIN}V{bottom}", at(x))?;
        writeln!(svg, r#"<text x="{}" y="{}">{}</text>"#, at(x), height - 10, char::from(b'a' + x as u8))?;
    }
    for y in 0..size.height() {
        write!(grid, "M{MARGIN} {}H{right}", at(y))?;
        writeln!(svg, r#"<text x="15" y="{}">{}</text>"#, at(y) + 5, size.height() - y)?;
    }
    writeln!(svg, r##"</g><path d="{grid}" stroke="#5c4420" stroke-linecap="square"/>"##)?;
    let centre = |point: Point| (at(point.x()), at(point.y()));
    for &point in position.stones() {
        let ((x, y), black) = (centre(point), position.stone(point) == Some(Color::Black));
        writeln!(
            svg,
            r##"<circle cx="{x}" cy="{y}" r="16.5" fill="{}" stroke="#222"/>"##,
            if black { "#222" } else { "#fff" }
        )?;
        if let Some(number) = moves.iter().position(|&other| other == point) {
            let ink = [["#222", "#fff"], ["#c21807", "#ff9b8a"]][usize::from(number + 1 == moves.len())]
                [usize::from(black)];
            writeln!(svg, r#"<text x="{x}" y="{}" fill="{ink}">{}</text>"#, y + 5, number + 1)?;
        }
    }
    for (x, y) in position.fouls().into_iter().map(|(point, _)| centre(point)) {
        writeln!(
            svg,
            r##"<path d="M{} {}l14 14m0 -14l-14 14" stroke="#c21807" stroke-width="3"/>"##,
            x - 7,
            y - 7
        )?;
    }
    Ok(svg + "</svg>\n")
}
