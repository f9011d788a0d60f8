//! The command line and `serve` give one answer to one question.

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;
use serde_json::{Value, json};
use stoneline::analysis::{Analyst, Effort, ErrorKind, Observer, Progress, Question, Subject};
use stoneline::game::{Game, Move, SetupSpec, Spot};

use crate::serve::answers;
use crate::support::*;

/// One question in both forms.
struct Case {
    line: String,
    request: Value,
}

impl Case {
    fn new(command: &str, op: &str) -> Self {
        Self { line: format!("{command} --json"), request: json!({ "op": op }) }
    }

    fn set(&mut self, field: &str, value: impl Into<Value>) {
        let value = value.into();
        let text = value.as_str().map_or(value.to_string(), String::from);
        self.set_as(field, value, &format!("--{} '{text}'", field.replace('_', "-")));
    }

    fn set_as(&mut self, field: &str, value: impl Into<Value>, words: &str) {
        self.request[field] = value.into();
        self.line += &format!(" {words}");
    }
}

/// Random moves; in renju near the centre, so that threats arise.
fn random_moves(spec: &SetupSpec, count: usize, random: &mut Pcg64) -> Vec<String> {
    let mut game = Game::new(spec.setup().unwrap()).unwrap();
    let is_central = |played: &Move| played.spot().is_none_or(|spot| spot.distance(Spot { x: 7, y: 7 }) < 3);
    for _ in 0..count {
        let moves: Vec<Move> = game.legal_moves().into_iter().filter(is_central).collect();
        let Some(&played) = moves.choose(random) else { break };
        game.play(played).unwrap();
    }
    game.names(&game.moves())
}

fn random_case(desk: &Desk, number: usize, random: &mut Pcg64) -> Case {
    let op = ["lines", "defences", "solve", "balance", "opening", "review"][number % 6];
    let mut case = Case::new(if ["solve", "review"].contains(&op) { op } else { "analyze" }, op);
    let is_dosa = (number / 6).is_multiple_of(3);
    let board = if is_dosa {
        json!({ "game": "dosa", "size": random.random_range(4..=6) })
    } else {
        json!({ "rule": (["renju", "renju", "freestyle", "exact", "caro"].choose(random)) })
    };
    let spec: SetupSpec = serde_json::from_value(board.clone()).unwrap();
    let mut moves = random_moves(&spec, random.random_range(3..if op == "review" { 8 } else { 22 }), random);
    let next = moves.pop().unwrap();
    if random.random_ratio(1, 10) && op != "review" {
        moves.push(["h8 h8", "z99", "declare:12", "turn:green"].choose(random).unwrap().to_string());
    }
    case.set("nodes", *[0, 300, 300, 1000, 1000, 3000, 3000, 3000].choose(random).unwrap());
    match op {
        "lines" => {
            case.set("lines", random.random_range(0..5));
            let field = *["move", "exclude"].choose(random).unwrap();
            case.set(field, next);
        }
        "defences" if random.random() => case.set_as("method", "vcf", "--defences --vcf"),
        "defences" => case.line += " --defences",
        "solve" => {
            case.set_as("verify", true, "--verify");
            case.set("within", random.random_range(0..8));
        }
        "balance" => case.set_as("moves", 1, "--balance 1"),
        "opening" => {
            moves = ["h8", "h9", "i9", "g7"].map(String::from)[..random.random_range(3..=4)].to_vec();
            case.set("opening_rule", *["rif", "soosyrv8", "swap2"].choose(random).unwrap());
            case.set("fourths", 2);
        }
        _ => case.set("threshold", random.random_range(1..=100)),
    }
    let position = moves.join(" ");
    case.request["position"] = position.clone().into();
    case.request.as_object_mut().unwrap().extend(board.as_object().unwrap().clone());
    if op == "review" {
        let header = if is_dosa {
            format!("dosa {0}x{0}", board["size"])
        } else {
            board["rule"].as_str().unwrap().into()
        };
        desk.write(&format!("{number}.txt"), format!("# {header}\n{position}"));
        case.line += &format!(" {number}.txt");
    } else {
        board.as_object().unwrap().iter().for_each(|(field, value)| case.set(field, value.clone()));
        case.line += &format!(" '{position}'");
    }
    case
}

#[test]
fn random_questions_get_the_same_answer_or_the_same_error_through_both() {
    let desk = Desk::new();
    let random = &mut Pcg64::seed_from_u64(1);
    let count = std::env::var("STONELINE_TEST_CASES").map_or(90, |count| count.parse().unwrap());
    let cases: Vec<Case> = (0..count).map(|number| random_case(&desk, number, random)).collect();
    let requests: Vec<Value> = cases.iter().map(|case| case.request.clone()).collect();
    let mut answered = std::collections::BTreeSet::new();
    let mut refusals = 0;
    for (case, served) in cases.iter().zip(answers(&desk, &requests)) {
        let run = desk.run(&case.line);
        if let Some(error) = served["error"].as_str() {
            refusals += 1;
            run.fails(if served["kind"] == "invalid" { 2 } else { 1 }, error);
            continue;
        }
        let mut printed = run.json();
        for source in ["file", "number", "branches"] {
            printed.as_object_mut().unwrap().remove(source);
        }
        assert_eq!(printed, served["result"], "{}", case.line);
        answered.insert((case.request["op"].to_string(), printed["rule"] == "dosa"));
    }
    // DOSA has no balance search and no opening rule.
    assert_eq!(answered.len(), 10, "{answered:?}");
    assert!(refusals > count / 10);
}

#[test]
fn a_position_has_one_meaning() {
    let desk = Desk::new();
    let link =
        "https://example.org/board/#game=renju&rule=exact&size=13&moves=g7+black%3Aa1%2Cb2+turn%3Ablack";
    let start = "#game=dosa&size=12&start=a3b1c3%2Fa1b3c1%2Fwhite&moves=";
    let meanings = [
        ("b12-b10", "dosa", "12x12", None),
        ("h8-i9", "renju", "15x15", Some("black")),
        ("black:g7,a2 white:c3 turn:black", "renju", "15x15", Some("black")),
        ("#moves=b12-b10", "dosa", "12x12", None),
        (link, "exact", "13x13", Some("black")),
        (start, "dosa", "3x3", Some("white")),
    ];
    let requests = meanings.map(|(position, ..)| json!({ "op": "lines", "position": position, "depth": 1 }));
    for ((position, rule, size, to_move), served) in meanings.into_iter().zip(answers(&desk, &requests)) {
        let printed = desk.run(&format!("analyze '{position}' --depth 1 --json")).json();
        assert_eq!(printed, served["result"]);
        assert_eq!([&printed["rule"], &printed["size"]], [rule, size], "{position}");
        assert!(to_move.is_none_or(|side| printed["to_move"] == side), "{position}");
    }
    let request =
        json!({ "op": "position", "position": "h8 h9 i9 g7 declare:9", "opening_rule": "soosyrv8" });
    let refusal = "9 fifth moves cannot be declared under soosyrv8";
    assert_eq!(answers(&desk, &[request])[0]["error"], refusal);
    desk.run("analyze h8 h9 i9 g7 declare:9 --opening-rule soosyrv8").fails(2, refusal);
    desk.run("analyze Black: h8 i8 White: a1").fails(1, "without spaces");
    desk.run("analyze a3b1c3/a1b3c1/red --first white").fails(2, "another side");
    assert_eq!(desk.run("analyze '#size=20&moves=h8' --size 13 --depth 1 --json").json()["size"], "13x13");
    let astray = answers(&desk, &[json!({ "op": "position", "position": "h8 a1", "opening_rule": "rif" })]);
    assert_has(&astray[0]["result"]["notes"].to_string(), &["move 2 in the central 3x3"]);
    assert_eq!(astray[0]["result"]["preparable"], false);
    desk.run("analyze h8 --engine Ada").fails(2, "only from a file");
}

#[test]
fn a_link_of_playok_may_hold_the_whole_game() {
    use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};

    let game = "[Black \"Ada\"]\n[White \"Bo\"]\n[GameType \"61,15\"]\n\n1. g7 h9 2. f5 *\n";
    let link = format!("https://www.playok.com/p/?g=gm.{}#2", BASE64_URL_SAFE_NO_PAD.encode(game));
    let subject = Subject::parse(&link, &SetupSpec::default()).unwrap();
    assert_eq!(subject.game.names(&subject.game.moves()), ["g7", "h9", "f5"]);
    assert_eq!(subject.record.players.0, ["Ada", "Bo"]);
}

#[test]
fn a_panic_comes_back_as_an_error_and_the_analyst_goes_on() {
    struct Faulty;
    impl Observer for Faulty {
        fn progress(&mut self, _: Progress<'_>) {
            panic!("a fault");
        }
    }
    let subject = Subject::parse("h8 h9 i9", &SetupSpec::default()).unwrap();
    let question = Question::Lines(Default::default());
    let effort = Effort { nodes: Some(2000), ..Effort::default() };
    let mut analyst = Analyst::new();
    let mut ask = |observer: &mut dyn Observer| {
        analyst.ask(&subject, &question, &effort, observer).map(|answer| json!(answer))
    };
    let before = ask(&mut stoneline::analysis::Silent).unwrap();
    let error = ask(&mut Faulty).unwrap_err();
    assert_eq!((error.kind(), error.to_string().as_str()), (ErrorKind::Internal, "internal error: a fault"));
    assert_eq!(ask(&mut stoneline::analysis::Silent).unwrap(), before);
}

#[test]
fn a_request_of_too_many_values_is_refused_and_the_next_is_answered() {
    let flood = format!("{{\"op\":\"write\",\"record\":{{\"nodes\":[{}{{}}]}}}}\n", "{},".repeat(2_100_000));
    let moves = json!({ "op": "lines", "exclude": "a1".repeat(2_100_000) });
    let text = Desk::new().feed("serve", &(format!("{moves}\n") + &flood + "{\"op\":\"about\"}")).text();
    assert_has(
        &text,
        &["exclude: a list of moves may have at most 4 MiB", "at most 4000000 values", "\"kernels\""],
    );
}

#[test]
fn an_answer_does_not_depend_on_what_was_asked_before() {
    let balance = json!({ "op": "balance", "position": "h8 h7 j9", "moves": 2, "nodes": 15_000 });
    let seeded = json!({ "op": "move", "position": "h8", "seed": 5, "nodes": 100 });
    let text = Desk::new().feed("serve --jobs 1", &format!("{balance}\n{seeded}\n{balance}")).text();
    let results: Vec<&str> = text.lines().filter(|line| line.contains("\"balance\"")).collect();
    assert_eq!(results, [results[0]; 2]);
}

#[test]
fn the_set_up_stones_of_a_variation_stay_in_it() {
    let desk = Desk::new();
    let read = |request: Value| answers(&desk, &[request])[0]["result"]["record"].clone();
    let record =
        read(json!({ "op": "read", "text": "(;SZ[15]C[all](;AW[cc]C[first];B[gg])(;AW[dd];B[jj]))" }));
    let written = answers(&desk, &[json!({ "op": "write", "format": "sgf", "record": record })]);
    let again = read(json!({ "op": "read", "bytes": written[0]["result"]["bytes"] }));
    assert_eq!(again["nodes"][0], json!({ "steps": "", "comment": "all" }));
    assert_eq!(again["nodes"][1]["steps"], "white:c13");
}

#[test]
fn the_book_gives_one_answer_through_both() {
    let desk = Desk::new();
    desk.run("book expand --book b h8 h9 i9 g7 --opening-rule rif --nodes 2000 --searches 3").text();
    let printed = desk.run("book show --book b h8 h9 i9 g7 --opening-rule rif --json").json();
    let request = json!({ "op": "book", "position": "h8 h9 i9 g7", "opening_rule": "rif" });
    assert_eq!(desk.feed("serve --book b", &request.to_string()).json()["result"], printed);
    assert_eq!(printed["advice"]["fourth"], "g7");
}

#[test]
fn a_description_spares_a_front_end_the_rules() {
    let describe = |mut request: Value| {
        request["op"] = "position".into();
        Desk::new().feed("serve", &request.to_string()).json()["result"].take()
    };
    let cross = describe(json!({ "position": "black:c3,d3,f3,g3,e1,e2,e4,e5,e6 turn:black e3" }));
    assert_eq!(cross["winning"], json!([["c3", "d3", "e3", "f3", "g3"]]));
    let free = describe(
        json!({ "position": "black:c3,d3,f3,g3,e1,e2,e4,e5,e6 turn:black e3", "rule": "freestyle" }),
    );
    assert_eq!(
        free["winning"],
        json!([["e6", "e5", "e4", "e3", "e2", "e1"], ["c3", "d3", "e3", "f3", "g3"]])
    );

    let dosa = describe(json!({ "position": "b2c2a2/a1b3c1/white" }));
    assert_eq!([&dosa["sides"], &dosa["opening_rules"]], [&json!(["red", "white"]), &json!(["none"])]);
    assert_eq!([&dosa["solvable"], &dosa["provable"]], [true, false]);
    let caro = describe(json!({ "rule": "caro", "size": 20 }));
    assert_eq!([&caro["solvable"], &caro["provable"], &caro["must_foul"]], [false; 3]);
    assert_eq!(caro["opening_rules"], json!(["none", "swap2"]));

    // The last empty point would be an overline.
    let black = "a6,b6,d6,e6,f6,c5,d5,a4,b4,e4,f4,c3,d3,a2,b2,e2,f2,c1,d1";
    let white = "a5,b5,e5,f5,c4,d4,a3,b3,e3,f3,c2,d2,a1,b1,e1,f1";
    let full = describe(json!({ "position": format!("black:{black} white:{white} turn:black"), "size": 6 }));
    assert_eq!(full["must_foul"], true);

    for (position, most) in [("h8 h9 j10", json!(15)), ("h8 h9 j10 declare:15", Value::Null)] {
        assert_eq!(
            describe(json!({ "position": position, "opening_rule": "yamaguchi" }))["declarable"],
            most
        );
    }
}
