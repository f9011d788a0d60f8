//! Every stored format, in files that the release wrote.

use std::io::Read;

use serde_json::{Value, json};

use super::{stored, stored_text};
use crate::support::*;

fn desk_with(names: &[&str]) -> Desk {
    let desk = Desk::new();
    for name in names {
        let mut bytes = std::fs::read(stored(name)).unwrap();
        if name.ends_with(".gz") {
            let packed = std::mem::take(&mut bytes);
            flate2::read::GzDecoder::new(&packed[..]).read_to_end(&mut bytes).unwrap();
        }
        desk.write(name.trim_end_matches(".gz"), bytes);
    }
    desk
}

/// Each folder, the options that made it, and its first engine's wins.
pub const MATCHES: [(&str, &str, u64); 3] = [
    ("renju", "--nodes 300", 2),
    ("swap2", "--nodes 300 --rule exact --opening-rule swap2", 2),
    (
        "dosa",
        "--nodes 300 --game dosa --size 6 --max-plies 40 --engine stoneline --engine 'stoneline --player random'",
        4,
    ),
];

/// The stored match in `folder`, as if this build had been its engine.
pub fn adopted_match(folder: &str, options: &str) -> Desk {
    let desk = desk_with(&[&format!("{folder}/games.jsonl")]);
    desk.run(&format!("match {options} --games 1 --out fresh")).text();
    let fresh: Value = desk.read("fresh/match.json").parse().unwrap();
    let mut plan: Value = stored_text(&format!("{folder}/match.json")).parse().unwrap();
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
        if folder != "swap2" {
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
    let first_set: Vec<&str> = include_str!("../../../src/arena/openings/1/renju-15.txt").lines().collect();
    let openings = plan(folder)["opening-moves"].as_array().unwrap().clone();
    assert!(openings.len() == 4 && openings.iter().all(|moves| first_set.contains(&moves.as_str().unwrap())));
}

#[test]
fn saved_games_of_both_kinds_resume() {
    let desk = desk_with(&["saved-renju.json", "saved-dosa.json"]);
    let text = desk.feed("play --resume saved-renju.json", "g9\na1\n").text();
    assert_has(&text, &["g9 is occupied", "(level 3, white) plays"]);
    assert_has(&desk.read("saved-renju.json"), &[r#""moves":["h8","g9","g7","f6","a1","#, r#""seed":3"#]);
    desk.feed("play --resume saved-dosa.json", "1 a4\n").text();
    assert_has(&desk.read("saved-dosa.json"), &[r#""moves":["a6-a5","a1-a2","a5-a4","#]);
}

#[test]
fn self_play_games_train_and_a_checkpoint_resumes() {
    let desk = desk_with(&["selfplay.games", "stopped.net.checkpoint.gz"]);
    let epochs = desk.run("train selfplay.games --shapes-only --epochs 6 --out stopped.net --json").text();
    let epochs: Vec<Value> = epochs.lines().map(|line| line.parse().unwrap()).collect();
    assert_eq!((&epochs[0]["epoch"], epochs.len()), (&json!(3), 4));
    // The release printed 2.382 here.
    assert!((2.37..2.39).contains(&epochs[0]["training"]["policy"].as_f64().unwrap()), "{epochs:?}");
}

#[test]
fn self_play_goes_on_with_this_programs_network() {
    let desk = desk_with(&["selfplay.games"]);
    let before = std::fs::read(desk.path("selfplay.games")).unwrap();
    let run = desk.run("selfplay --nodes 100 --games 14 --out selfplay.games");
    assert_has(&run.fails(0, "was begun with another network").out, &["14 games"]);
    assert!(std::fs::read(desk.path("selfplay.games")).unwrap().starts_with(&before));
}

/// `renju::eval` tests this network's outputs.
#[test]
fn a_network_plays() {
    let desk = desk_with(&["small.net.gz"]);
    let score =
        |net: &str| desk.run(&format!("analyze h8 i9 j8 --depth 2 --json {net}")).json()["lines"].clone();
    assert_ne!(score("--net small.net"), score(""));
    assert!(score("--net small.net")[0]["draw"].is_null());
}

#[test]
fn tuning_goes_on_from_its_state() {
    let desk = desk_with(&["tuner.json"]);
    let state = desk.run("tune --pairs 2 --nodes 300 --out tuner.json --json").json();
    let stored: Value = stored_text("tuner.json").parse().unwrap();
    for (name, value) in stored["values"].as_object().unwrap() {
        assert_eq!(&state["values"][name], value, "{name}");
    }
    assert_eq!(desk.run("tune --pairs 3 --nodes 300 --out tuner.json --json").json()["pairs_done"], 3);
}
