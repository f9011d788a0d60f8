//! The board's server, and self-contained HTML pages. Their data travels as JSON, and the scripts show
//! all of it as text.

pub(crate) mod server;
pub(crate) mod worksheet;

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};

use crate::analysis::Review;
use crate::game::{Game, Named, Side, Spot, Stone};

const STYLE: &str = include_str!("style.css");
/// The one component that draws a board, in every page.
const BOARD: &str = include_str!("board.js");
const VIEWER: &str = include_str!("viewer.js");

/// A kind of page. It is its opening, then its data and its script, and it needs no closing.
pub(crate) struct Page {
    title: &'static str,
    scripts: &'static [&'static str],
}

pub(crate) const MATCH_PAGE: Page =
    Page { title: "Stoneline match", scripts: &[include_str!("games.js"), include_str!("match.js")] };
const REVIEW_PAGE: Page = Page { title: "Stoneline review", scripts: &[include_str!("review.js")] };

impl Page {
    pub fn opening(&self) -> String {
        let title = self.title;
        format!(
            r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<title>{title}</title>
<style>
{STYLE}</style>
<main><noscript>This page needs JavaScript.</noscript></main>
"#
        )
    }

    /// It needs the block `data` before it.
    pub fn script(&self) -> String {
        format!("<script>\n{BOARD}\n{VIEWER}\n{}</script>\n", self.scripts.join("\n"))
    }
}

/// `value` as an element that a script can find by its `id`.
pub(crate) fn data_block(id: &str, value: &impl Serialize) -> serde_json::Result<String> {
    // In JSON this occurs only inside strings, where an escape means the same.
    let data = serde_json::to_string(value)?.replace('<', "\\u003c");
    Ok(format!("<script type=\"application/json\" id=\"{id}\">{data}</script>\n"))
}

/// One game of the review page.
#[derive(Serialize)]
pub(crate) struct ReviewedGame {
    board: Board,
    /// As `review --json` prints it.
    review: Box<RawValue>,
    /// The stones before each move, by its number, where set-up stones have changed them.
    resets: BTreeMap<usize, Vec<ShownStone>>,
}

impl ReviewedGame {
    /// `result` is the JSON form of `review`.
    pub fn new(review: &Review, result: &impl Serialize) -> serde_json::Result<Self> {
        let mut resets = BTreeMap::new();
        for (pair, judged) in review.games.windows(2).zip(&review.moves) {
            let mut expected = pair[0].clone();
            if expected.play(judged.played.value).is_ok() && expected.stones() != pair[1].stones() {
                resets.insert(judged.number + 1, stones(&pair[1]));
            }
        }
        Ok(Self { board: board(&review.games[0]), review: to_raw_value(result)?, resets })
    }
}

pub(crate) fn review(games: &[ReviewedGame]) -> serde_json::Result<String> {
    Ok(REVIEW_PAGE.opening() + &data_block("data", &games)? + &REVIEW_PAGE.script())
}

/// A stone's point, side and text, as the viewer takes them.
#[derive(Serialize)]
pub(crate) struct ShownStone(Named<Spot>, usize, String);

pub(crate) fn stones(game: &Game) -> Vec<ShownStone> {
    let shown = |Stone { spot, side, number }| {
        ShownStone(
            game.named(spot),
            side as usize,
            number.map(|number| number.to_string()).unwrap_or_default(),
        )
    };
    game.stones().into_iter().map(shown).collect()
}

/// What the viewer needs to draw a game before any of the moves that it is given.
#[derive(Serialize)]
pub(crate) struct Board {
    width: u32,
    height: u32,
    sides: [Named<Side>; 2],
    /// The stones stand in cells, and not on crossings.
    cells: bool,
    stones: Vec<ShownStone>,
}

pub(crate) fn board(game: &Game) -> Board {
    let (width, height) = game.setup().extent();
    let sides = Side::BOTH.map(|side| game.named(side));
    Board { width, height, sides, cells: game.setup().is_dosa(), stones: stones(game) }
}
