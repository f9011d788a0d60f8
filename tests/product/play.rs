//! `stoneline play` through a pipe, the `session` op, and the catalogue of texts.

use std::collections::{BTreeMap, BTreeSet};

use rand::Rng;
use rand::seq::IndexedRandom;
use serde_json::{Value, json};

use crate::support::*;

#[test]
fn two_people_are_told_of_slips_fouls_and_the_end() {
    let moves = "f8\na1\ng8\na3\nh6\na5\nh7\no1\nh8\nzz\nf8\nq9\nE8\no3\nundo\no5\nd8\no7\nc8\nh1\n";
    let text = Desk::new().feed("play --two-players", moves).text();
    let slips = [
        "h8 is forbidden to Black: double three (",
        "\"zz\" is not a move",
        "f8 is occupied",
        "\"q9\" is not a move on the 15x15 board",
    ];
    assert_has(&text, &slips);
    assert_has(
        &text,
        &[
            "Forbidden to black (#): h8",
            "[X]",
            "Taken back.",
            "Game over. Black wins: five in a row.",
            "Try again: The game is over",
        ],
    );
    assert!(!text.contains('\x1b'));
}

#[test]
fn a_game_against_the_engine_is_saved_resumed_and_reviewed() {
    let desk = Desk::new();
    desk.write("precious.txt", "keep");
    let text = desk
        .feed(
            "play --level 2 --seed 5 --color white --time 50ms",
            "hint\na1\nsave precious.txt\nsave my game.json\no1\nundo\nquit\n",
        )
        .text();
    assert_has(&text, &["(level 2, black) plays h8.", "Hint: ", "precious.txt exists already", "Saved"]);
    assert_eq!(desk.read("precious.txt"), "keep");
    assert_has(
        &desk.feed("play --resume 'my game.json'", "a1\no1\n").text(),
        &["a1 is occupied", "(level 2, black) plays"],
    );
    assert_has(&desk.run("review 'my game.json' --nodes 500").text(), &["Stoneline - person", "5 moves"]);
    desk.run("play --resume precious.txt").fails(1, "precious.txt is not a saved game");
}

#[test]
fn two_games_from_one_file_are_both_kept() {
    let desk = Desk::new();
    desk.feed("play --two-players --save club.json", "h8\n").text();
    desk.write("club-2.json", "keep");
    let mut slower = Brain::spawn(&mut desk.command("play --resume club.json"));
    while !slower.line().contains("[X]") {}
    desk.feed("play --resume club.json", "c3\n").text();
    slower.send("save club.json\nm12\nm13");
    assert_has(
        &slower.finish().join("\n"),
        &["club.json exists already", "has changed club.json", "saved as club-3.json"],
    );
    let moves = |name: &str| desk.read(name).parse::<Value>().unwrap()["moves"].take();
    assert_eq!(
        [moves("club.json"), moves("club-3.json")],
        [json!(["h8", "c3"]), json!(["h8", "m12", "m13"])]
    );
    assert_eq!(desk.read("club-2.json"), "keep");
}

#[test]
fn a_refusal_names_what_the_refused_step_needs() {
    for (input, demand) in [
        ("h8 h9 i9\nstay\nf6 9\n", "from 1 to 8"),
        ("h8 h9 i9\nf6 0\n", "from 1 to 8"),
        ("h8 h9 i9\nf6 4000\n", "from 1 to 8"),
        ("h8 h9 b2\n", "central 5×5"),
    ] {
        let text = Desk::new().feed("play --two-players --opening-rule soosyrv8", input).text();
        let refusal = text.lines().find(|line| line.contains("Try again")).unwrap();
        assert_has(refusal, &["type the whole line again", demand]);
    }
}

#[test]
fn a_saved_game_of_version_1_resumes() {
    let desk = Desk::new();
    let board = r#"{"game":"dosa","size":4,"layout":"rotated","first":"red","limit":400}"#;
    desk.write("old.json", format!(r#"{{"version":1,"board":{board},"players":["person","person"],"moves":["a4-a3"],"level":3,"seed":1}}"#));
    assert_has(&desk.run("play --resume old.json").text(), &["[R1 ]", "white> "]);
}

#[test]
fn dosa_shows_targets_explains_slips_and_repeats_its_lot() {
    let desk = Desk::new();
    let text = desk
        .feed("play --game dosa --size 6 --first red --two-players", "1\nb6\n9\n3 c4\n1 b6\npass\n1 a5\n")
        .text();
    assert_has(
        &text,
        &[
            "Stone 1 on a6 can go to (*): a5",
            "You have no stone on b6",
            "from 1 to 6",
            "exactly this many cells: 3",
            "b6 is occupied",
            "only when",
            "white> ",
        ],
    );
    let lot = |seed: u32| desk.run(&format!("play --game dosa --seed {seed} --level 1")).text();
    assert_eq!(lot(1), lot(1));
    assert!(["red starts", "white starts"].iter().all(|start| (0..8).any(|seed| lot(seed).contains(start))));
}

#[test]
fn higher_levels_beat_lower_ones() {
    for (high, low) in [(4, 1), (8, 4)] {
        let line = format!(
            "match --engine stoneline info=level={high} --engine stoneline info=level={low} --nodes 20000 --games 16 --json"
        );
        assert!(
            Desk::new().run(&line).json()["pairings"][0]["score"].as_f64() > Some(0.65),
            "{high} against {low}"
        );
    }
}

#[test]
fn a_clock_is_shown_saved_and_refused_when_it_makes_no_sense() {
    let desk = Desk::new();
    let text = desk.feed("play --two-players --clock 90m+7s --save timed.json", "h8\n").text();
    assert_has(&text, &["Clocks: black 90:00, white 90:00", "Clocks: black 90:07, white 90:00"]);
    let mut saved: Value = desk.read("timed.json").parse().unwrap();
    assert_eq!(saved["clock"]["control"], json!({ "base_ms": 5_400_000, "increment_ms": 7000 }));
    assert_has(&desk.run("review timed.json --nodes 100").text(), &["1 move"]);

    saved["clock"]["running_ms"] = 5_400_000.into();
    desk.write("timed.json", saved.to_string());
    let text = desk.feed("play --resume timed.json", "h9\n").text();
    assert_has(&text, &["Black wins: the other clock ran out"]);
    let saved: Value = desk.read("timed.json").parse().unwrap();
    assert_eq!(
        [&saved["moves"], &saved["result"], &saved["cause"]],
        [&json!(["h8"]), &json!("1-0"), &json!("time")]
    );

    desk.run("play --clock 5+3").fails(2, "with its unit");
    desk.run("play --clock 0s+3s").fails(2, "from 1 ms");
    desk.run("play --color red").fails(2, "black, white or lot");
}

#[test]
fn a_game_without_a_clock_is_written_as_version_1() {
    let desk = Desk::new();
    desk.feed("play --two-players --opening-rule rif --seed 4 --save g.json", "h8 h9 i9\nswap\nresign\n")
        .text();
    let board = json!({ "game": "renju", "rule": "renju", "size": "15x15", "limit": 200 });
    assert_eq!(
        desk.read("g.json").parse::<Value>().unwrap(),
        json!({
            "version": 1, "board": board, "players": ["person", "person"], "moves": ["h8", "h9", "i9"],
            "opening_rule": "rif", "decisions": [{ "after": 3, "action": "swap" }],
            "result": "1-0", "cause": "resignation", "level": 3, "seed": 4,
        })
    );
}

/// A game through the `session` op.
struct Client {
    server: Brain,
    report: Value,
}

impl Client {
    fn new(options: Value) -> Self {
        let mut client =
            Self { server: Brain::spawn(&mut Desk::new().command("serve")), report: Value::Null };
        client.report = client.ask(json!({ "new": options }))["result"].take();
        client
    }

    fn ask(&mut self, mut request: Value) -> Value {
        request["op"] = "session".into();
        self.server.send(&request.to_string());
        loop {
            let message: Value = self.server.line().parse().unwrap();
            if message["progress"].is_null() {
                return message;
            }
        }
    }

    /// Returns the outcome.
    #[track_caller]
    fn send(&mut self, command: Value, spent_ms: u64) -> Value {
        let mut request = json!({ "state": self.report["state"], "command": command, "spent_ms": spent_ms });
        if ["respond", "hint", "offer-draw"].iter().any(|name| command == *name) {
            request["nodes"] = 2000.into();
        }
        let mut message = self.ask(request);
        assert_eq!(message["error"], Value::Null);
        self.report = message["result"].take();
        self.report["outcome"].clone()
    }

    #[track_caller]
    fn play(&mut self, steps: &str, spent_ms: u64) -> Value {
        self.send(json!({ "play": steps }), spent_ms)
    }
}

#[test]
fn clocks_follow_their_players_and_undo_restores_them() {
    let clock = json!({ "base_ms": 60_000, "increment_ms": 2000 });
    let mut game =
        Client::new(json!({ "board": { "opening_rule": "rif" }, "two_players": true, "clock": clock }));
    for (steps, spent_ms, clocks) in [
        ("h8", 9000, [60_000, 60_000]),
        ("h9 i9", 5000, [57_000, 60_000]),
        ("a1 a2", 1000, [57_000, 59_000]),
        ("swap", 9000, [52_000, 57_000]),
        ("g7", 3000, [52_000, 56_000]),
    ] {
        game.play(steps, spent_ms);
        assert_eq!(game.report["clocks_ms"], json!(clocks), "{steps}");
    }
    assert_eq!(game.play("a1 a2", 52_000)["kind"], "out-of-time");
    assert_eq!(game.report["end"], json!({ "cause": "time", "winner": "white" }));
    assert_eq!(game.play("a1 a2", 1000)["reason"], "over");
    for clocks in [[52_000, 56_000], [52_000, 57_000], [57_000, 60_000]] {
        game.send("undo".into(), 0);
        assert_eq!([&game.report["clocks_ms"], &game.report["end"]], [&json!(clocks), &Value::Null]);
    }
}

#[test]
fn undo_takes_back_a_declined_swap_with_the_stone() {
    for steps in ["h9", "stay h9"] {
        let mut game =
            Client::new(json!({ "board": { "opening_rule": "taraguchi10" }, "two_players": true }));
        game.play("h8", 0);
        let before = game.report["state"].clone();
        assert_eq!(game.play(steps, 0)["kind"], "played");
        game.send("undo".into(), 0);
        assert_eq!(game.report["state"], before);
        assert_eq!(game.report["position"]["due"]["swap"], true);
    }
}

#[test]
fn each_slip_is_refused_with_its_reason() {
    let mut game = Client::new(json!({ "two_players": true }));
    assert_eq!(game.send("undo".into(), 0)["reason"], "nothing-to-undo");
    for point in "c3 o1 d3 o3 e4 o5 e5 o7".split(' ') {
        game.play(point, 0);
    }
    let before = game.report["state"].clone();
    for (steps, reason) in [
        ("e03", "foul"),
        ("E3", "foul"),
        ("d3", "occupied"),
        ("a1 a2 a3", "too-many"),
        ("pass", "no-move"),
        ("", "no-move"),
        ("swap", "not-due"),
    ] {
        assert_eq!(game.play(steps, 0)["reason"], reason, "{steps}");
        assert_eq!(game.report["state"], before);
    }
    assert_eq!(game.play("e3", 0)["lines"].as_array().unwrap().len(), 2);
    // The state keeps no offer, so two people need none to agree.
    game.send("accept-draw".into(), 0);
    assert_eq!(game.report["end"]["cause"], "agreement");

    let mut game = Client::new(json!({ "color": "white" }));
    assert_eq!(game.play("h8", 0)["reason"], "not-your-turn");
    game.send("respond".into(), 0);
    assert_eq!(game.send("respond".into(), 0)["reason"], "not-your-turn");
    assert_eq!(game.send("accept-draw".into(), 0)["reason"], "not-due");
    game.play("a1", 0);
    game.send("resign".into(), 0);
    assert_eq!(game.report["end"], json!({ "cause": "resignation", "winner": "black" }));
}

#[test]
fn a_bad_session_request_names_its_cause() {
    let mut game = Client::new(json!({ "clock": { "base_ms": 1000 } }));
    let state = game.report["state"].clone();
    let changed = |field: &str, value: Value| {
        let mut state = state.clone();
        state[field] = value;
        json!({ "state": state })
    };
    for (request, cause) in [
        (json!({}), "either new or state"),
        (json!({ "new": {}, "state": state }), "either new or state"),
        (json!({ "new": { "level": 11 } }), "level must be from 1 to 10"),
        (json!({ "new": { "clock": { "base_ms": u64::MAX } } }), "24 days"),
        (json!({ "new": { "two_players": true, "color": "white" } }), "no colour"),
        (json!({ "new": { "position": "black:a1,a2,a3,a4,a5" } }), "the game is over"),
        (
            json!({ "new": { "position": "h8 a1", "board": { "opening_rule": "rif" } } }),
            "a1: the opening rule asks",
        ),
        (json!({ "new": { "position": "h8", "steps": "g7 h8" } }), "step 2: h8 is occupied"),
        (json!({ "new": { "left_ms": [5, 5] } }), "needs a clock"),
        (json!({ "new": { "left_ms": [5, 1e30], "clock": { "base_ms": 9 } } }), "24 days"),
        (json!({ "new": { "conceded": { "cause": "time", "loser": 2 } } }), "loser must be from 0 to 1"),
        (json!({ "new": {}, "command": "dance" }), "dance"),
        (json!({ "new": {}, "nodes": 5 }), "nodes"),
        (changed("version", 2.into()), "version 2"),
        (changed("moves", json!(["h8"])), "0 times for 1"),
        (changed("moves", json!(["h8", "h8"])), "occupied"),
    ] {
        let message = game.ask(request);
        assert!(message["error"].as_str().is_some_and(|error| error.contains(cause)), "{cause}: {message}");
    }
}

#[test]
fn in_seeded_games_undo_returns_to_the_last_turn_as_it_was() {
    let rules = ["rif", "yamaguchi", "soosyrv8", "taraguchi10", "swap2"];
    let boards = rules.map(|rule| json!({ "opening_rule": rule })).into_iter();
    for (seed, board) in (0..).zip(boards.chain([json!({ "game": "dosa", "size": 5 })]).cycle().take(12)) {
        let random = &mut random(seed);
        let clock = json!({ "base_ms": 3_600_000, "increment_ms": 1000 });
        let mut game =
            Client::new(json!({ "board": board, "color": "lot", "level": 1, "seed": seed, "clock": clock }));
        let mut turns = Vec::new();
        while turns.len() < 16 && game.report["end"].is_null() {
            if game.report["to_act"]["player"] == "engine" {
                assert_eq!(game.send("respond".into(), 0)["kind"], "played");
                continue;
            }
            let position = &game.report["position"];
            let due = &position["due"];
            let lists = [&position["legal"], &due["stone_at"], &due["offer_at"], &due["choose_at"]];
            let points = lists.into_iter().filter_map(Value::as_array).flatten().filter_map(Value::as_str);
            let mut steps: Vec<&str> = points.collect();
            if due["swap"] == true && random.random() {
                steps = vec!["swap", "defer"];
            }
            steps.extend(["2", "a1", "a5", "o15", "o9", "b13", "n2", "f1", "k15", "c9"]);
            let step = steps.choose(random).unwrap().to_string();
            let before = game.report.clone();
            let outcome = game.play(&step, random.random_range(0..5000));
            if outcome["kind"] == "played" {
                turns.push(before);
            } else {
                // The next try starts from the same clocks, and the walk ends if no point is left.
                game.report = before;
                if outcome["reason"] == "occupied" && game.report["position"]["moves"].as_u64() > Some(12) {
                    break;
                }
            }
        }
        assert!(turns.len() >= 3, "{seed}");
        for before in turns.iter().rev() {
            game.send("undo".into(), 0);
            for field in ["state", "clocks_ms", "players", "to_act", "can_undo", "position"] {
                assert_eq!(game.report[field], before[field], "{field} with seed {seed}");
            }
        }
    }
}

/// Each start, and steps that can follow it.
fn starts() -> [(Value, &'static str, &'static str); 7] {
    [
        (json!({}), "black:c3,d4 white:k9 turn:black", "e5 a1"),
        (json!({ "rule": "caro", "size": "9x7" }), "c3 pass d4 white:a1 turn:black", "e5 b1"),
        (json!({ "opening_rule": "taraguchi10" }), "h8 swap g9", "f8 swap e7 offer:h6 offer:a1"),
        (json!({ "opening_rule": "soosyrv8" }), "h8 h9 j10 swap g7 declare:2", "offer:a1 offer:b1 b1 c4"),
        (json!({ "opening_rule": "yamaguchi" }), "h8 h9 j10 g7", "a1 c4"),
        (json!({ "opening_rule": "swap2" }), "a1 c3 e5 defer g7", "k9 m3 o5"),
        (json!({ "game": "dosa", "size": 5 }), "", ""),
    ]
}

#[test]
fn a_session_goes_on_from_any_position_and_undo_stops_there() {
    for (board, position, steps) in starts() {
        let clock = json!({ "base_ms": 60_000 });
        let mut game =
            Client::new(json!({ "board": board, "position": position, "two_players": true, "clock": clock }));
        let first = game.report.clone();
        assert_eq!([&first["can_undo"], &first["clock_running"]], [false, false], "{position}");
        let legal = first["position"]["legal"][0].as_str();
        for step in steps.split_whitespace().chain(legal) {
            assert_eq!(game.play(step, 700)["kind"], "played", "{position}: {step}");
            let mut words = vec![json!(position)];
            words.extend(game.report["steps"].as_array().unwrap().clone());
            let mut request = game.report["board"].clone();
            request["op"] = "position".into();
            request["position"] = words.into();
            game.server.send(&request.to_string());
            let mut described = game.server.line().parse::<Value>().unwrap()["result"].take();
            described.as_object_mut().unwrap().remove("lines");
            assert_eq!(described, game.report["position"], "{position}: {step}");
        }
        let moves = |report: &Value| report["position"]["moves"].as_u64().unwrap() as usize;
        assert_eq!(game.report["times"].as_array().unwrap().len(), moves(&game.report) - moves(&first));
        while game.send("undo".into(), 0)["kind"] == "done" {}
        game.send("show".into(), 0);
        assert_eq!(game.report, first, "{position}");
    }
}

#[test]
fn the_person_acts_first_in_a_position_and_the_engine_answers() {
    for (board, position, steps) in starts() {
        let mut game = Client::new(json!({ "board": board, "position": position, "level": 1 }));
        assert_eq!(game.report["to_act"]["player"], "human", "{position}");
        let mut steps =
            steps.split_whitespace().map(Value::from).chain([game.report["position"]["legal"][0].clone()]);
        while game.report["to_act"]["player"] == "human" {
            assert_eq!(game.play(steps.next().unwrap().as_str().unwrap(), 0)["kind"], "played", "{position}");
        }
        assert_eq!(game.send("respond".into(), 0)["kind"], "played", "{position}");
    }
}

#[test]
fn a_declined_swap_is_a_step_and_its_time_goes_to_the_next_move() {
    let (board, clock) = (json!({ "opening_rule": "taraguchi10" }), json!({ "base_ms": 60_000 }));
    let mut game =
        Client::new(json!({ "board": board, "position": "h8 g9", "two_players": true, "clock": clock }));
    for (step, spent_ms) in [("f8", 900), ("swap", 200), ("e7", 30), ("offer:h6", 4)] {
        game.play(step, spent_ms);
    }
    assert_eq!(game.report["steps"], json!(["stay", "f8", "swap", "e7", "stay", "offer:h6"]));
    assert_eq!(
        [&game.report["times"], &game.report["position"]["offered"]],
        [&json!([0, 230]), &json!(["h6"])]
    );
    game.send("undo".into(), 0);
    let due = &game.report["position"]["due"];
    assert!(due["swap"] == true && due["stone_at"].as_array().unwrap().contains(&"h6".into()));
    game.send("resign".into(), 0);
    assert_eq!(game.report["result"], "0-1");
}

#[test]
fn repetitions_in_a_dosa_position_count() {
    let there_and_back = "a1-a2 a5-a4 a2-a1 a4-a5";
    let position = format!("{there_and_back} a1-a2 a5-a4 a2-a1");
    let mut game = Client::new(json!({ "board": { "size": 5 }, "position": position, "two_players": true }));
    assert_eq!(game.report["board"]["game"], "dosa");
    game.play("a4-a5", 0);
    assert_eq!([&game.report["end"]["cause"], &game.report["result"]], ["repetition", "1/2-1/2"]);
}

#[test]
fn a_game_is_resumed_from_its_steps_and_clocks() {
    let mut game = Client::new(json!({
        "board": { "opening_rule": "rif" }, "steps": ["h8", "h9", "j10", "swap", "g7"],
        "clock": { "base_ms": 300_000, "increment_ms": 3000 }, "left_ms": [41_000.5, -120.25],
        "conceded": { "cause": "time", "loser": 1 },
    }));
    assert_eq!(game.report["players"], json!(["engine", "human"]));
    assert_eq!(game.report["end"], json!({ "cause": "time", "winner": "white" }));
    assert_eq!([&game.report["clocks_ms"], &game.report["times"]], [&json!([0, 41_000]), &Value::Null]);
    game.send("undo".into(), 0);
    assert_eq!(game.report["steps"], json!(["h8", "h9", "j10", "swap"]));
    game.play("g8", 1000);
    assert_eq!(game.report["clocks_ms"], json!([10_000, 43_000]));

    let fouled = Client::new(json!({ "steps": "c3 o1 d3 o3 e4 o5 e5 o7 e3" }));
    assert_eq!(fouled.report["end"]["cause"], "double-three");
}

#[test]
fn a_game_from_a_renju_position_is_saved_resumed_and_converted() {
    let desk = Desk::new();
    let text = desk.feed("play --black c3,d4 --white k9 --two-players --save a.json", "undo\ne5\n").text();
    assert_has(&text, &["white> ", "Try again"]);
    desk.feed("play --resume a.json", "f6\n").text();
    let saved: Value = desk.read("a.json").parse().unwrap();
    assert_eq!(
        [&saved["position"], &saved["moves"]],
        [&json!("black:c3,d4 white:k9 turn:white"), &json!(["e5", "f6"])]
    );
    desk.run("convert a.json a.sgf").text();
    assert_has(&desk.read("a.sgf"), &["AB[", "AW[kg]", ";W[ek]", ";B[fj]"]);
    desk.run("play h8 a1 i8 a3 j8 a5 k8 a7 l8").fails(1, "the game is over");
}

const LANGUAGES: [&str; 4] = ["en", "tr", "cs", "zh"];

fn catalogue(language: &str) -> BTreeMap<String, String> {
    serde_json::from_str(&std::fs::read_to_string(format!("src/web/board/texts/{language}.json")).unwrap())
        .unwrap()
}

#[test]
fn every_language_has_every_text_with_the_same_blanks() {
    let blanks = |language: &str| -> Vec<(String, BTreeSet<String>)> {
        let names = |text: &str| {
            text.split('{').skip(1).map(|rest| rest.split_once('}').unwrap().0.to_owned()).collect()
        };
        catalogue(language).into_iter().map(|(key, text)| (key, names(&text))).collect()
    };
    for language in LANGUAGES {
        assert_eq!(blanks(language), blanks("en"), "{language}");
    }
}

/// The Rust and JavaScript under `folder`.
fn sources(folder: &str) -> String {
    let files = walkdir::WalkDir::new(folder).into_iter().map(|entry| entry.unwrap().into_path());
    let code = files.filter(|path| path.extension().is_some_and(|end| end == "rs" || end == "js"));
    code.map(|path| std::fs::read_to_string(path).unwrap()).collect()
}

#[test]
fn every_key_that_is_used_has_a_text_and_every_text_is_used() {
    let texts = catalogue("en");
    let code = sources("src/cli") + &sources("src/web/board");
    let families: BTreeSet<&str> = texts.keys().filter_map(|key| Some(key.split_once('.')?.0)).collect();
    let is_key_letter = |letter: char| letter.is_ascii_alphanumeric() || ".-".contains(letter);
    // A key is written out in quotes, or its start is followed by a blank, as in `side.${name}`.
    let mut written = BTreeSet::new();
    let mut starts = BTreeSet::new();
    for (at, quote) in code.match_indices(['"', '`']) {
        // That attribute only names a button for the browser's tests.
        if code[..at].ends_with(r#""data-key": "#) {
            continue;
        }
        let after = &code[at + 1..];
        let rest = after.trim_start_matches(is_key_letter);
        let word = &after[..after.len() - rest.len()];
        let is_of_family = word.split_once('.').is_some_and(|(family, _)| families.contains(family));
        let is_file = [".js", ".json", ".html", ".png", ".svg"].iter().any(|end| word.ends_with(end));
        if quote == "\""
            && rest.starts_with('"')
            && ((is_of_family && !is_file) || code[..at].ends_with(" t("))
        {
            assert!(texts.contains_key(word), "{word} has no text");
        }
        if rest.starts_with(quote) {
            written.insert(word);
        } else if is_of_family && rest.starts_with(['$', '{']) {
            starts.insert(word);
        }
    }

    // What fills such a blank is a number, or a name that the program has.
    let plain = |text: &str| text.replace('-', "").to_lowercase();
    let program = plain(&sources("src"));
    let names: BTreeSet<&str> = program.split(|letter: char| !letter.is_ascii_alphabetic()).collect();
    for key in texts.keys() {
        let mut ends = starts.iter().filter_map(|start| key.strip_prefix(start));
        let is_composed = ends.any(|end| names.contains(plain(end).trim_end_matches(char::is_numeric)));
        assert!(written.contains(key.as_str()) || is_composed, "{key} is not used");
    }
    for start in starts {
        assert!(texts.keys().any(|key| key.starts_with(start)), "no key starts with {start}");
    }
    let causes = "five line full-board move-limit repetition overline double-four double-three time resignation agreement";
    let rules = "renju freestyle exact caro caro-exact dosa";
    for (family, names) in [("cause", causes), ("about", rules), ("side", "black red white")] {
        assert!(names.split(' ').all(|name| texts.contains_key(&format!("{family}.{name}"))), "{family}");
    }
}

#[test]
fn both_games_speak_each_language_and_take_the_commands_of_any() {
    let desk = Desk::new();
    let mut meanings = BTreeMap::new();
    for (language, typist) in LANGUAGES.into_iter().zip(LANGUAGES.into_iter().cycle().skip(1)) {
        let (texts, typed) = (catalogue(language), catalogue(typist));
        for (key, spellings) in texts.iter().filter(|(key, _)| key.starts_with("command.")) {
            for spelling in spellings.split(' ') {
                assert_eq!(meanings.entry(spelling.to_owned()).or_insert(key.clone()), key, "{spelling}");
            }
        }
        let word = |name: &str| typed[&format!("command.{name}")].split(' ').next().unwrap().to_uppercase();
        let ending = ["rules", "undo", "draw", "yes", "undo", "resign", "quit"].map(word).join("\n");
        let renju =
            format!("h8 h9 i9\n{}\n{}\ng7\na1 a2\nb1\na1\na1\nf6\n{ending}\n", word("hint"), word("swap"));
        let dosa = format!("1\n{}\n1 a4\n{}\n{ending}\n", word("pass"), word("hint"));
        for (board, input, keys) in [
            ("--opening-rule rif", renju, ["about.renju", "terminal.swapped", "due.choose"]),
            ("--game dosa --size 5 --first red", dosa, ["about.dosa", "refusal.pass", "rules.dosa"]),
        ] {
            let line = format!("play {board} --two-players --time 20ms --clock 1h --language {language}");
            let text = desk.feed(&line, &input).text();
            assert_has(&text, &keys.map(|key| texts[key].as_str()));
            assert_has(
                &text,
                &["terminal.undone", "cause.agreement", "cause.resignation"].map(|key| texts[key].as_str()),
            );
            let has_english =
                text.split(|letter: char| !letter.is_alphabetic()).any(|word| ["the", "is"].contains(&word));
            assert_eq!(has_english, language == "en", "{text}");
        }
    }
}
