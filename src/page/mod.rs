//! Self-contained HTML pages. The data travels as JSON, and the scripts show all of it as text.

use serde_json::{Value, json};

use crate::dosa;
use crate::game::Game;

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

/// What the viewer needs to draw `game` before any of the moves that it is given.
pub(crate) fn board(game: &Game) -> Value {
    let name = |x: usize, y: usize| game.spot_name((x as u32, y as u32));
    let stones: Vec<Value> = match game {
        Game::Renju(position) => {
            let stone =
                |&point| Some(json!([position.size().name(point), position.stone(point)? as usize, ""]));
            position.stones().iter().filter_map(stone).collect()
        }
        Game::Dosa(position) => {
            let side = |color: dosa::Color| {
                position
                    .stones(color)
                    .iter()
                    .zip(1..)
                    .map(move |(cell, number)| json!([name(cell.x(), cell.y()), color as usize, number]))
            };
            dosa::Color::BOTH.into_iter().flat_map(side).collect()
        }
    };
    let (width, height) = game.extent();
    json!({ "width": width, "height": height, "sides": [game.side_name(0), game.side_name(1)], "cells": matches!(game, Game::Dosa(_)), "stones": stones })
}
