//! The board's server, and self-contained HTML pages. Their data travels as JSON, and the scripts show
//! all of it as text.

pub(crate) mod server;
pub(crate) mod worksheet;

use serde::Serialize;
use serde_json::{Value, json};

use crate::game::{Game, Side, Stone};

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

pub(crate) fn review(games: &[Value]) -> serde_json::Result<String> {
    Ok(REVIEW_PAGE.opening() + &data_block("data", &games)? + &REVIEW_PAGE.script())
}

/// Each stone's name, side and number, as the viewer takes them.
pub(crate) fn stones(game: &Game) -> Vec<Value> {
    let stone = |Stone { spot, side, number }| {
        json!([game.spot_name(spot), side as usize, number.map_or(json!(""), |number| json!(number))])
    };
    game.stones().into_iter().map(stone).collect()
}

/// What the viewer needs to draw `game` before any of the moves that it is given.
pub(crate) fn board(game: &Game) -> Value {
    let setup = game.setup();
    let (width, height) = setup.extent();
    let sides = Side::BOTH.map(|side| setup.side_name(side));
    json!({ "width": width, "height": height, "sides": sides, "cells": setup.is_dosa(), "stones": stones(game) })
}
