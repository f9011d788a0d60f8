//! Self-contained HTML pages. The data travels as JSON, and the scripts show all of it as text.

use serde_json::{Value, json};

use crate::game::{Game, Side};

const STYLE: &str = include_str!("style.css");
const VIEWER: &str = include_str!("viewer.js");

fn page(title: &str, script: &str, json: &str) -> String {
    // In JSON these occur only inside strings, where an escape means the same.
    let data = json.replace('<', "\\u003c").replace('>', "\\u003e").replace('&', "\\u0026");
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
<script type="application/json" id="data">{data}</script>
<script>
{VIEWER}
{script}</script>
</html>
"#
    )
}

pub(crate) fn match_report(json: &str) -> String {
    page("Stoneline match", include_str!("match.js"), json)
}

pub(crate) fn review(json: &str) -> String {
    page("Stoneline review", include_str!("review.js"), json)
}

/// Each stone's name, side and number, as the viewer takes them.
pub(crate) fn stones(game: &Game) -> Vec<Value> {
    let stone = |(spot, side, number): (_, Side, Option<usize>)| {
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
