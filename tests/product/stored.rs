//! Every stored format still opens whole.
//!
//! The programs of each format version wrote the files in `stored`, and those files never change.

use std::io::Read;
use std::path::Path;

use serde_json::{Value, json};

use crate::support::*;

fn stored(name: &str) -> Vec<u8> {
    std::fs::read(Path::new("tests/product/stored").join(name)).unwrap()
}

fn stored_json(name: &str) -> Value {
    serde_json::from_slice(&stored(name)).unwrap()
}

pub fn desk_with(names: &[&str]) -> Desk {
    let desk = Desk::new();
    for name in names {
        let mut bytes = stored(name);
        if name.ends_with(".gz") {
            let packed = std::mem::take(&mut bytes);
            flate2::read::GzDecoder::new(&packed[..]).read_to_end(&mut bytes).unwrap();
        }
        desk.write(name.trim_end_matches(".gz"), bytes);
    }
    desk
}

/// Each folder, the options that made it, and its first engine's wins.
pub const MATCHES: [(&str, &str, u64); 5] = [
    ("v1/renju", "--nodes 300", 2),
    ("v1/swap2", "--nodes 300 --rule exact --opening-rule swap2", 2),
    (
        "v1/dosa",
        "--nodes 300 --game dosa --size 6 --max-plies 40 --engine stoneline --engine 'stoneline --player random'",
        4,
    ),
    ("v2/built-in-2", "--nodes 300", 2),
    ("v2/soosyrv8", "--nodes 300 --opening-rule soosyrv8", 2),
];

/// The stored match in `folder`, as if this build had been its engine.
pub fn adopted_match(folder: &str, options: &str) -> Desk {
    let desk = desk_with(&[&format!("{folder}/games.jsonl")]);
    desk.run(&format!("match {options} --games 1 --out fresh")).text();
    let fresh: Value = desk.read("fresh/match.json").parse().unwrap();
    let mut plan = stored_json(&format!("{folder}/match.json"));
    for at in 0..2 {
        for field in ["path", "dir", "checksum"] {
            plan["engines"][at]["file"][field] = fresh["engines"][at]["file"][field].clone();
        }
    }
    desk.write(&format!("{folder}/match.json"), plan.to_string());
    desk
}

#[test]
fn matches_merge_and_review_whole() {
    for (folder, _, wins) in MATCHES {
        let desk = desk_with(&[&format!("{folder}/games.jsonl"), &format!("{folder}/match.json")]);
        let summary = desk.run(&format!("merge {folder} --out all --json")).json();
        assert_eq!([&summary["games"], &summary["pairings"][0]["wins"]], [&json!(4), &json!(wins)]);
        assert_eq!(desk.games("all"), desk.games(folder));
        let reviews = desk.run(&format!("review {folder} --depth 1 --json")).text();
        assert_eq!(reviews.lines().count(), 4);
        for (review, game) in reviews.lines().zip(desk.games(folder)) {
            let review: Value = review.parse().unwrap();
            let moves: Value =
                review["moves"].as_array().unwrap().iter().map(|judged| judged["move"].clone()).collect();
            assert_eq!([&moves, &review["players"]], [&game["moves"], &game["players"]]);
        }
    }
}

#[test]
fn matches_go_on_from_their_first_games() {
    for (folder, options, _) in MATCHES {
        let desk = adopted_match(folder, options);
        let before = desk.games(folder);
        let journal = format!("{folder}/games.jsonl");
        desk.write(&journal, desk.read(&journal).split_inclusive('\n').take(3).collect::<String>());
        desk.run(&format!("match {options} --games 4 --out {folder}")).text();
        let after = desk.games(folder);
        assert_eq!(after[..3], before[..3]);
        assert_eq!(after.len(), 4);
        if !options.contains("--opening-rule") {
            let opening = |game: &Value| {
                game["moves"].as_array().unwrap()[..game["opening"].as_u64().unwrap() as usize].to_vec()
            };
            assert_eq!(opening(&after[3]), opening(&before[3]));
        }
    }
}

#[test]
fn a_match_grows_within_its_own_set_of_openings() {
    let (folder, options, _) = MATCHES[0];
    let desk = adopted_match(folder, options);
    desk.run(&format!("match {options} --games 8 --out {folder}")).text();
    let plan = |folder: &str| desk.read(&format!("{folder}/match.json")).parse::<Value>().unwrap();
    assert_eq!([&plan(folder)["openings"], &plan("fresh")["openings"]], ["built-in", "built-in 2"]);
    let first_set: Vec<&str> = include_str!("../../src/arena/openings/1/renju-15.txt").lines().collect();
    let openings = plan(folder)["opening-moves"].as_array().unwrap().clone();
    assert!(openings.len() == 4 && openings.iter().all(|moves| first_set.contains(&moves.as_str().unwrap())));
}

#[test]
fn a_match_grows_within_the_second_set_of_openings() {
    let desk = adopted_match("v2/built-in-2", "--nodes 300");
    desk.run("match --nodes 300 --games 8 --out v2/built-in-2").text();
    // The release began a match of eight games with these.
    let openings = ["j9 j11 i13 j10 g13 f12 h10", "m2 n3 l1 k1", "i11 h8 b9 j4", "n6 m9 j8"];
    let games = desk.games("v2/built-in-2");
    assert_eq!(games.len(), 8);
    for (at, game) in games.iter().enumerate() {
        let opening: Vec<&str> = openings[at / 2].split(' ').collect();
        assert_eq!(game["opening"], opening.len());
        assert_eq!(game["moves"].as_array().unwrap()[..opening.len()], opening);
    }
}

#[test]
fn a_match_keeps_its_swaps_and_offers() {
    let desk = desk_with(&["v2/soosyrv8/games.jsonl", "v2/soosyrv8/match.json"]);
    let sgf = desk.run("convert v2/soosyrv8 - --to sgf --number 1").text();
    let opening = ";B[hh];W[hg];B[jf];SWAP[yes];W[ig];DECLARE[4];SWAP[yes];5A[jg];5A[jh];5A[ie];5A[gg];B[jg]";
    assert_has(&sgf, &["OPENING[soosyrv8]", opening]);
}

#[test]
fn saved_games_of_both_kinds_resume() {
    let desk = desk_with(&["v1/saved-renju.json", "v1/saved-dosa.json"]);
    let text = desk.feed("play --resume v1/saved-renju.json", "g9\na1\n").text();
    assert_has(&text, &["g9 is occupied", "(level 3, white) plays"]);
    assert_has(&desk.read("v1/saved-renju.json"), &[r#""moves":["h8","g9","g7","f6","a1","#, r#""seed":3"#]);
    desk.feed("play --resume v1/saved-dosa.json", "1 a4\n").text();
    assert_has(&desk.read("v1/saved-dosa.json"), &[r#""moves":["a6-a5","a1-a2","a5-a4","#]);
}

#[test]
fn self_play_games_train_and_a_checkpoint_resumes() {
    let desk = desk_with(&["v1/selfplay.games", "v1/stopped.net.checkpoint.gz"]);
    let epochs =
        desk.run("train v1/selfplay.games --shapes-only --epochs 6 --out v1/stopped.net --json").text();
    let epochs: Vec<Value> = epochs.lines().map(|line| line.parse().unwrap()).collect();
    assert_eq!((&epochs[0]["epoch"], epochs.len()), (&json!(3), 4));
    // The release printed 2.382 here.
    assert!((2.37..2.39).contains(&epochs[0]["training"]["policy"].as_f64().unwrap()), "{epochs:?}");
}

#[test]
fn self_play_goes_on_with_this_programs_network() {
    let desk = desk_with(&["v1/selfplay.games"]);
    let before = std::fs::read(desk.path("v1/selfplay.games")).unwrap();
    let run = desk.run("selfplay --nodes 100 --games 14 --out v1/selfplay.games");
    assert_has(&run.fails(0, "was begun with another network").out, &["14 games"]);
    assert!(std::fs::read(desk.path("v1/selfplay.games")).unwrap().starts_with(&before));
}

/// `renju::eval` tests this network's outputs.
#[test]
fn a_network_plays() {
    let desk = desk_with(&["v1/small.net.gz"]);
    let score =
        |net: &str| desk.run(&format!("analyze h8 i9 j8 --depth 2 --json {net}")).json()["lines"].clone();
    assert_ne!(score("--net v1/small.net"), score(""));
    assert!(score("--net v1/small.net")[0]["draw"].is_null());
}

#[test]
fn tuning_goes_on_from_its_state() {
    let desk = desk_with(&["v1/tuner.json"]);
    let state = desk.run("tune --pairs 2 --nodes 300 --out v1/tuner.json --json").json();
    let stored = stored_json("v1/tuner.json");
    for (name, value) in stored["values"].as_object().unwrap() {
        assert_eq!(&state["values"][name], value, "{name}");
    }
    assert_eq!(desk.run("tune --pairs 3 --nodes 300 --out v1/tuner.json --json").json()["pairs_done"], 3);
    let names = |state: &str| -> Vec<String> {
        let words = desk.run(&format!("tune --pairs 3 --nodes 300 --out {state}")).text();
        words.lines().map(|word| word.rsplit_once('=').unwrap().0.into()).collect()
    };
    assert_eq!(names("v1/tuner.json"), names("fresh.json"));
}

/// Runs `line`, whose first epoch is one step. Its losses show the weights, and must be those that the release printed.
#[track_caller]
fn assert_first_losses(desk: &Desk, line: &str, (number, value, policy): (u64, f64, f64)) -> Vec<Value> {
    let printed = desk.run(&format!("{line} --concurrency 1 --json")).text();
    let epochs: Vec<Value> = printed.lines().map(|epoch| epoch.parse().unwrap()).collect();
    let is_near = |loss: &str, to: f64| (epochs[0]["training"][loss].as_f64().unwrap() - to).abs() < 5e-4;
    assert!(
        epochs[0]["epoch"] == number && is_near("value", value) && is_near("policy", policy),
        "{printed}"
    );
    epochs
}

#[test]
fn a_checkpoint_of_version_2_resumes() {
    let desk = desk_with(&["v2/selfplay.games", "v2/stopped.net.checkpoint.gz"]);
    let line = "train v2/selfplay.games --shapes-only --epochs 12 --rate 0.05 --out v2/stopped.net";
    let epochs = assert_first_losses(&desk, line, (9, 0.3994, 2.1727));
    let policy = |at: usize| epochs[at]["training"]["policy"].as_f64().unwrap();
    assert!(epochs.len() == 4 && policy(3) < policy(0), "{epochs:?}");
}

#[test]
fn a_network_of_version_2_plays_and_trains_on() {
    let desk = desk_with(&["v2/selfplay.games", "v2/small.net.gz"]);
    // Without smoothing, the score at depth 1 is the network's own.
    let session =
        "START 15\nINFO rule 4\nINFO max_depth 1\nINFO param_smoothing 0\nBOARD\n7,7,2\n8,6,1\n9,7,2\nDONE\n";
    assert_has(&desk.feed("brain --net v2/small.net", session).text(), &[" score 75 ", "\n10,7\n"]);
    let analysis = desk.run("analyze h8 i9 j8 --depth 1 --lines 1 --net v2/small.net --json").json();
    let [chance, draw] = ["chance", "draw"].map(|name| analysis["lines"][0][name].as_f64().unwrap());
    // The odds of a draw in a level position are the network's own too.
    let level_draws = draw / (2.0 * chance.min(1.0 - chance));
    assert!((level_draws - 0.613).abs() < 0.002, "{analysis}");
    let line = "train v2/selfplay.games --from v2/small.net --epochs 1 --out next.net";
    assert_first_losses(&desk, line, (1, 0.3558, 2.0653));
}

#[track_caller]
fn assert_fields(actual: &Value, expected: Value) {
    for (name, value) in expected.as_object().unwrap() {
        assert_eq!(actual.get(name), Some(value), "{name} in {actual}");
    }
}

/// What the stored book says of a position.
fn book_at(desk: &Desk, position: &str) -> Value {
    desk.run(&format!("book show --book v2/all.book {position} --json")).json()["book"].take()
}

#[test]
fn a_book_keeps_its_values_marks_and_texts() {
    let desk = desk_with(&["v2/all.book.gz"]);
    assert_fields(&desk.run("book check --book v2/all.book --json").json(), json!({"positions": 32}));
    let moves = [
        (
            "h8 h9",
            "j10",
            json!({"result": "win", "basis": "asserted", "plies": null, "label": "iki", "mark": null}),
        ),
        ("h8 h9", "i9", json!({"result": "loss", "basis": "asserted", "plies": null, "label": "A"})),
        ("h8 h9", "h10", json!({"result": "draw", "label": ""})),
        ("h8 h9", "i8", json!({"result": null, "score": 40, "mark": "best"})),
        ("h8 h9", "i7", json!({"result": null, "score": -75, "mark": "avoid"})),
        (
            "h8",
            "h9",
            json!({"result": "loss", "basis": "asserted", "backed_up": true, "comment": "直接 opening\nSecond line"}),
        ),
        ("h8", "j10", json!({"score": -925, "backed_up": true, "depth": 7, "nodes": 3075})),
        ("h8 j10", "h7", json!({"score": 774, "backed_up": false, "depth": 6, "nodes": 1537})),
        ("h8 a1 i8 a3 j8 a5", "g8", json!({"result": "win", "basis": "found", "plies": 3})),
        ("h8 a1 i8 a3 j8 a5 g8", "k8", json!({"result": "loss", "basis": "found", "plies": 2})),
        ("--rule exact", "h8", json!({"score": 11, "depth": 9, "nodes": 0})),
        ("--rule caro", "h8", json!({"score": -34})),
        ("--rule freestyle --size 20", "t20", json!({"score": -12})),
    ];
    let read_all = || {
        for (position, point, fields) in &moves {
            let book = book_at(&desk, position);
            let known = book["moves"].as_array().unwrap().iter().find(|known| known["move"] == *point);
            assert_fields(known.unwrap_or_else(|| panic!("no {point} after {position}")), fields.clone());
        }
    };
    // Reading leaves the file as it is, and the first change upgrades it.
    let old = std::fs::read(desk.path("v2/all.book")).unwrap();
    read_all();
    desk.run("book delete --book v2/all.book a1 b2").fails(1, "does not have");
    desk.run("book import --book v2/all.book missing.sgf").fails(1, "missing.sgf");
    assert!(std::fs::read(desk.path("v2/all.book")).unwrap() == old);
    assert_has(&desk.run("book set --book v2/all.book h8 --label a1=").err, &["upgraded to version 2"]);
    assert!(std::fs::read(desk.path("v2/all.book.v1")).unwrap() == old);
    read_all();

    // Once both of its moves lose, a position has the value that its search gave to the other moves.
    for point in ["h6", "h7"] {
        desk.run(&format!("book set --book v2/all.book h8 j10 {point} --proved win")).text();
    }
    assert_fields(&book_at(&desk, "h8 j10")["position"], json!({"result": null, "score": 774}));
}

#[test]
fn a_book_keeps_its_games_and_counts_none_twice() {
    let desk = desk_with(&["v2/all.book.gz"]);
    desk.write("known.sgf", "(;GM[4]FF[4]SZ[15]RU[renju]PB[B5]PW[W]RE[W+R];B[hh];W[ig])");
    let games = |filter: &str| {
        desk.run(&format!("book games --book v2/all.book h8 i9 {filter} --json")).json()["total"].take()
    };
    assert_eq!([games(""), games("--player B5")], [6, 0]);
    let imported: Value = desk.run("book import --book v2/all.book known.sgf --json").out.parse().unwrap();
    assert_eq!(imported["new_games"], 0);
    // The game has brought the names that version 1 did not keep.
    assert_eq!([games(""), games("--player B5")], [6, 1]);

    // A merge counts the games anew, from the table of games.
    let merged = Desk::new();
    merged.write("old.book", std::fs::read(desk.path("v2/all.book")).unwrap());
    std::fs::create_dir(merged.path("v2")).unwrap();
    merged.run("book merge --book v2/all.book old.book --json").json();
    for desk in [desk, merged] {
        let book = book_at(&desk, "h8 i9");
        assert_eq!(book["position"]["games"], json!({"black": 3, "drawn": 2, "white": 1}));
        assert_fields(
            &book["moves"][0],
            json!({"move": "j8", "games": {"black": 3, "drawn": 0, "white": 0}}),
        );
        assert_fields(
            &book["moves"][1],
            json!({"move": "pass", "games": {"black": 0, "drawn": 2, "white": 0}}),
        );
    }
}

/// Only Rapfi's format shows a score that is a bound.
#[test]
fn a_book_keeps_its_bounds() {
    let desk = desk_with(&["v2/all.book.gz"]);
    assert_eq!(desk.run("book export --book v2/all.book all.db").code, Some(0));
    let mut database = Vec::new();
    let file = std::fs::File::open(desk.path("all.db")).unwrap();
    lz4_flex::frame::FrameDecoder::new(file).read_to_end(&mut database).unwrap();
    // Each position has one stone, on the diagonal. A bound is 1 for at most, 2 for at least and 3 for exact.
    for (place, score, depth, bound) in [(7, -11_i16, 9, 3), (6, -22, 10, 1), (5, -33, 11, 2)] {
        let [low, high] = score.to_le_bytes();
        let row = [5, 0, 1, 15, 15, place, place, 5, 0, 0xff, low, high, 4 * depth + bound, 0];
        assert!(database.windows(row.len()).any(|bytes| bytes == row), "no score of {score}");
    }
}

#[test]
fn a_book_of_version_2_keeps_its_bases_limits_long_texts_and_games() {
    let desk = desk_with(&["v3/all.book.gz"]);
    let ask = |command: &str| desk.run(&format!("book {command} --book v3/all.book --json")).json();
    assert_eq!(ask("check")["games"], 7);
    let entries = [
        ("h8 h9 j10", json!({"result": "loss", "basis": "asserted"})),
        ("h8 a1 i8 a3 j8 a5", json!({"result": "win", "basis": "found", "plies": 3, "backed_up": true})),
        ("h8 i9 i7 k11", json!({"result": "win", "basis": "proved"})),
        ("h8 h9 i7", json!({"score": 75, "mark": "avoid"})),
        ("h8 --max-plies 50", json!({"score": 7, "comment": "long".repeat(600)})),
    ];
    for (position, fields) in entries {
        assert_fields(&ask(&format!("show {position}"))["book"]["position"], fields);
    }
    let games = ask("games h8 h9 --player sööt --event cup --since 2024-05 --ending time --opening D4");
    assert_fields(&games["games"][0], json!({"white": "Bo", "result": "1-0", "next": "i9"}));
}

#[test]
fn a_proof_still_passes() {
    let verified = desk_with(&["v3/small.proof"]).run("verify v3/small.proof --json").json();
    assert_fields(
        &verified,
        json!({"result": "proved", "winner": "black", "white": ["i9", "k11"], "lemmas": 19}),
    );
}
