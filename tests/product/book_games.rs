//! The games of a book.

use serde_json::{Value, json};

use crate::book::{moves, show};
use crate::support::*;

/// The first three reach one position: the second by another order of moves, and the third in a mirror.
const GAMES: &str = "\
(;SZ[15]PB[Ando Meritee]PW[Ada Sööt]RE[B+R]DT[2019-08-05]EV[World Championship]RO[3]C[A fine game];B[hh];W[hg];B[ig];W[gi];B[ih];W[gg];B[jh])
(;SZ[15]PB[Ada Sööt]PW[Adam Li]RE[W+T]DT[2021.03.01 12:00]EV[Tallinn Open];B[hh];W[hg];B[ih];W[gg];B[ig];W[gi];B[if])
(;SZ[15]PB[Adam Li]PW[Ando Meritee]RE[0]DT[2019]EV[World Cup];B[hh];W[hg];B[gg];W[ii];B[gh];W[ig];B[fh])
(;SZ[15]PB[Ada Sööt]PW[=1+1];B[hh];W[ig];B[ii])
(;SZ[20]RU[freestyle]PB[Adam Li]PW[Bo]RE[B+R]DT[2020-01-01];B[jj];W[jk])
(;SZ[15];B[hh];W[hg];B[aa])";
const POSITION: &str = "h8 h9 i9 g7 i8 g9";

fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("games.sgf", GAMES);
    desk.run("book import --book b games.sgf").text();
    desk
}

fn listed(desk: &Desk, options: &str) -> Vec<Value> {
    let found = desk.run(&format!("book games --book b {options} --json")).json();
    found["games"].as_array().unwrap().clone()
}

fn numbers(desk: &Desk, options: &str) -> Vec<u64> {
    listed(desk, options).iter().map(|game| game["number"].as_u64().unwrap()).collect()
}

#[test]
fn a_position_finds_its_games_in_any_order_and_mirror_image() {
    let desk = desk();
    let games = listed(&desk, POSITION);
    let column = |field: &str| Value::from_iter(games.iter().map(|game| game[field].clone()));
    assert_eq!(column("number"), json!([2, 1, 3]));
    assert_eq!(column("next"), json!(["i10", "j8", "j8"]));
    assert_eq!(column("reached"), json!([6, 6, 6]));
    assert_eq!(column("result"), json!(["0-1", "1-0", "1/2-1/2"]));
    assert_eq!(games[2]["moves"][6], "f8");
    let text = desk.run(&format!("book games --book b {POSITION}")).text();
    assert_has(
        &text,
        &["2019-08-05", "Ando Meritee", "World Championship", "3 games: black won 1, white won 1"],
    );
    assert_has(&desk.run("book games --book b a1").text(), &["no such game"]);
}

#[test]
fn each_filter_chooses_its_games() {
    let desk = desk();
    let filters: [(&str, &[u64]); 18] = [
        ("", &[2, 5, 1, 3, 4]),
        ("--rule renju", &[2, 1, 3, 4]),
        ("--size 20 --rule freestyle", &[5]),
        ("--player ada", &[2, 5, 1, 3, 4]),
        ("--player 'SÖÖ ada'", &[2, 1, 4]),
        ("--engine ada", &[]),
        ("--engine 'adam  li' --color white", &[2]),
        ("--player sööt --opponent meritee", &[1]),
        ("--player sööt --result loss", &[2, 1]),
        ("--color black --result win", &[5, 1]),
        ("--result draw", &[3]),
        ("--ending time", &[2]),
        ("--since 2019-09", &[2, 5, 3]),
        ("--since 2019-08-05 --until 2020", &[5, 1, 3]),
        ("--event world", &[1, 3]),
        ("--opening kagetsu", &[1, 3]),
        ("--opening I7", &[4]),
        ("--skip 1 --limit 2", &[5, 1]),
    ];
    for (filter, expected) in filters {
        assert_eq!(numbers(&desk, filter), expected, "{filter}");
    }
    desk.run("book games --book b --since 5.8.2019").fails(2, "write a date as");
    desk.run("book games --book b --opening D14").fails(2, "D1 to D13");
    desk.run("book games --book b --result win").fails(2, "--player");
}

#[test]
fn show_counts_only_the_games_of_its_filter() {
    let desk = desk();
    let page = show(&desk, "b", &format!("{POSITION} --player meritee"));
    assert_eq!(moves(&page), ["j8"]);
    let counts = json!({ "black": 1, "drawn": 1, "white": 0 });
    assert_eq!([&page["position"]["games"], &page["moves"][0]["games"]], [&counts; 2]);
    assert_eq!(moves(&show(&desk, "b", POSITION)), ["j8", "i10"]);
}

#[test]
fn a_selection_is_written_as_sgf_and_games_survive_a_merge() {
    let desk = desk();
    assert_has(&desk.run("book games --book b --event world --out world.sgf").err, &["wrote 2 games"]);
    let written = stoneline::record::read(desk.read("world.sgf").as_bytes()).unwrap();
    let originals = stoneline::record::read(GAMES.as_bytes()).unwrap();
    for (written, original) in written.iter().zip([&originals[0], &originals[2]]) {
        assert!(written.has_same_tree(original) && written.event == original.event);
        assert_eq!((&written.players, written.result), (&original.players, original.result));
    }
    assert_eq!(desk.run("book import --book b world.sgf --json").json()["new_games"], 0);
    desk.run("book games --book b --event none --out none.sgf").fails(1, "no game is selected");

    let before = listed(&desk, "--player ada");
    std::fs::rename(desk.path("b"), desk.path("first")).unwrap();
    desk.run("book merge --book b first").text();
    assert_eq!(listed(&desk, "--player ada"), before);
}

#[test]
fn a_deleted_position_gets_its_games_back_with_them() {
    let desk = desk();
    let before = show(&desk, "b", "h8 h9");
    desk.run(&format!("book delete --book b {POSITION}")).text();
    assert!(numbers(&desk, POSITION).is_empty());
    assert_eq!(desk.run("book import --book b games.sgf --json").json()["new_games"], 0);
    assert_eq!(numbers(&desk, POSITION), [2, 1, 3]);
    assert_eq!(show(&desk, "b", "h8 h9"), before);
}

#[test]
fn serve_gives_the_same_games() {
    let desk = desk();
    let ask = |request: Value| desk.feed("serve --book b", &request.to_string()).json();
    let filter = json!({ "player": "li", "color": "white", "since": "2020" });
    for (op, command) in [("games", "games"), ("book", "show")] {
        let line =
            format!("book {command} --book b {POSITION} --player li --color white --since 2020 --json");
        assert_eq!(
            ask(json!({ "op": op, "position": POSITION, "filter": filter }))["result"],
            desk.run(&line).json()
        );
    }
    let whole = ask(json!({ "op": "games", "filter": { "event": "championship" }, "sgf": true }));
    assert_has(whole["result"]["games"][0]["sgf"].as_str().unwrap(), &["C[A fine game]"]);
    for (filter, cause) in
        [(json!({ "result": "win" }), "needs a player"), (json!({ "name": "x" }), "unknown field")]
    {
        assert_has(&ask(json!({ "op": "games", "filter": filter }))["error"].to_string(), &[cause]);
    }
}
