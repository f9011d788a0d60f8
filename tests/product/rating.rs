//! `rate` and its ladder.

use serde_json::{Value, json};

use crate::support::*;

fn total(rating: &Value, key: &str) -> u64 {
    rating["results"].as_array().unwrap().iter().map(|result| result[key].as_u64().unwrap()).sum()
}

#[test]
fn a_level_is_found_and_the_same_seed_finds_it_again() {
    let desk = Desk::new();
    let command = "rate stoneline info=level=1 --nodes 1000 --games 21 --seed 5 --json";
    let rating = desk.run(command).json();
    assert_eq!(rating["games"], 21);
    assert_eq!(total(&rating, "wins") + total(&rating, "draws") + total(&rating, "losses"), 21);
    assert_eq!(rating["forfeits"], json!([]));

    let results = rating["results"].as_array().unwrap();
    let twin = results.iter().find(|result| result["opponent"] == "level 1").unwrap();
    let [low, middle, high] = ["low", "rating", "high"].map(|key| rating[key].as_i64().unwrap());
    assert!(low < middle && middle < high, "{rating}");
    assert!((middle - twin["rating"].as_i64().unwrap()).abs() < 300, "{rating}");
    assert_eq!(desk.run(command).json(), rating);
}

#[test]
fn a_bot_that_forfeits_every_game_is_off_the_ladder() {
    let desk = Desk::new();
    desk.engine("bad", "DONE) echo 99,99;;");
    let rating = desk.run("rate ./bad --games 24 --concurrency 2 --json").json();
    assert_eq!(rating["forfeits"], json!([{ "cause": "off-board", "count": 24 }]));
    assert!(rating["low"].is_null() && rating["high"].as_i64().unwrap() < 0, "{rating}");
    assert_eq!(rating["results"][0]["opponent"], "random");
    assert_has(
        &desk.run("rate ./bad --games 12 --rule renju").text(),
        &[
            "below the bottom rung, random (0)",
            "open below, because the bot is off the ladder",
            "12 off-board (it played 99,99",
            "The random player is 0",
            "In renju 15x15 the rungs keep",
            "not Gomocup's",
        ],
    );
}

#[test]
fn what_cannot_be_rated_is_refused() {
    let desk = Desk::new();
    desk.run("rate stoneline --game dosa").fails(2, "DOSA has no ladder");
    desk.run("rate stoneline --games 201").fails(2, "--games");
    desk.run("rate stoneline pace=1").fails(2, "pace");
    desk.run("rate ./absent").fails(1, "no such file");
    desk.engine("broken", "START*) exit 3;;");
    desk.run("rate ./broken").fails(1, "cannot start");
    // A failed rung is no win.
    desk.run("rate stoneline --nodes 100 --ladder-brain broken")
        .fails(1, "a player of the ladder has failed");
}

#[test]
fn the_ladder_is_measured_rung_by_rung() {
    let rows = Desk::new().run("ladder measure --games 1").text();
    assert!(rows.starts_with("    (Random, 0),\n    (Novice("), "{rows}");
    assert_has(&rows, &["(Level(1), ", "(Full("]);
}
