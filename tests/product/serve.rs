//! `serve` and `analyze --batch`.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use crate::support::*;

/// The last message of each request, in the order of the requests.
pub fn answers(desk: &Desk, requests: &[Value]) -> Vec<Value> {
    let numbered = |(request, id): (&Value, usize)| {
        let mut request = request.clone();
        request["id"] = id.into();
        format!("{request}\r\n\n")
    };
    let text = desk.feed("serve", &requests.iter().zip(0..).map(numbered).collect::<String>()).text();
    let mut messages: Vec<Value> = text.lines().map(|line| line.parse().unwrap()).collect();
    messages.retain(|message| message["progress"].is_null());
    messages.sort_by_key(|message| message["id"].as_u64());
    assert!(messages.len() == requests.len() && messages.iter().all(|message| message["version"] == 1));
    messages
}

fn result(desk: &Desk, request: Value) -> Value {
    let mut message = answers(desk, &[request]).remove(0);
    assert_eq!(message["error"], Value::Null);
    message["result"].take()
}

#[test]
fn serve_and_batch_give_what_single_runs_give() {
    let desk = Desk::new();
    let positions = [
        "h8 h9 i9 g7",
        "f8 a1 g8 a3 h6 a5 h7 a7",
        "h8 h9 i9 g7",
        "h8 a1 i8 a2 j8 a3 k8 a4 l8",
        "https://gomocalc.com/#/h8i9",
    ];
    let singles =
        positions.map(|position| desk.run(&format!("analyze '{position}' --nodes 5000 --json")).json());
    let served = answers(
        &desk,
        &positions.map(|position| json!({ "op": "lines", "position": position, "nodes": 5000 })),
    );
    assert_eq!(served.iter().map(|message| message["result"].clone()).collect::<Vec<_>>(), singles);

    desk.write(
        "p.txt",
        format!("\u{feff}# A title\r\n{}\r\n\r\nh8 h8\r\np.txt\r\nH8H9I9G7", positions.join("\r\n")),
    );
    for jobs in [1, 3] {
        let run = desk
            .run(&format!("analyze --batch p.txt --nodes 5000 --json --jobs {jobs}"))
            .fails(1, "2 of the 8 positions failed");
        let lines: Vec<Value> = run.out.lines().map(|line| line.parse().unwrap()).collect();
        assert_eq!((&lines[..5], &lines[7]), (&singles[..], &singles[0]));
        assert_eq!(lines[5], json!({ "line": 8, "error": "move 2: h8 is occupied" }));
        assert!(lines[6]["error"].is_string());
    }
}

#[test]
fn a_bad_request_names_its_fault_and_the_rest_go_on() {
    let desk = Desk::new();
    let faults = [
        (json!({}), "missing field `op`"),
        (json!({ "op": "dance" }), "unknown op"),
        (json!({ "op": "lines", "version": 2 }), "version 2"),
        (json!({ "op": "lines", "node": 5 }), "no field \"node\""),
        (json!({ "op": "lines", "nodes": -1 }), "nodes: "),
        (json!({ "op": "lines", "lines": 0 }), "lines must be from 1"),
        (json!({ "op": "position", "size": 99 }), "99"),
        (json!({ "op": "position", "position": "h8 h8" }), "h8 is occupied"),
        (json!({ "op": "position", "game": "dosa", "rule": "renju" }), "DOSA has only its own rule"),
        (json!({ "op": "move", "size": 6, "opening_rule": "rif" }), "rif needs a square board"),
        (json!({ "op": "solve", "rule": "caro" }), "caro"),
        (json!({ "op": "balance", "chance": 1.5 }), "win chance"),
        (json!({ "op": "book" }), "no book"),
        (json!({ "op": "read", "bytes": "%" }), "base64"),
        (
            json!({ "op": "write", "format": "sgf", "record": { "board": {}, "nodes": [{}, { "parent": 5 }] } }),
            "node 1",
        ),
        (json!({ "op": "cancel" }), "missing field `target`"),
    ];
    for (message, (_, cause)) in answers(&desk, &faults.clone().map(|fault| fault.0)).iter().zip(&faults) {
        assert_has(message["error"].as_str().unwrap_or_default(), &[cause]);
    }
    let text = desk
        .feed("serve", &format!("nonsense\n[1]\n{}\n{{\"op\":\"about\",\"id\":\"a\"}}", "[".repeat(10_000)))
        .text();
    assert_eq!(text.matches("no JSON object").count(), 3);
    assert_has(&text, &["\"id\":\"a\"", "\"kernels\""]);
}

#[test]
fn searches_run_side_by_side_report_progress_and_can_be_cancelled() {
    let mut server = Brain::spawn(std::process::Command::new(STONELINE).args(["serve", "--jobs", "2"]));
    let endless = |id: &str| {
        json!({ "id": id, "op": "lines", "position": "h8 h9 h6", "time_ms": 1_000_000 }).to_string()
    };
    server.send(&[endless("a"), endless("b"), endless("waiting")].join("\n"));
    let mut next = |request: &str, is_wanted: &dyn Fn(&Value) -> bool| {
        server.send(request);
        std::iter::repeat_with(|| server.line().parse::<Value>().unwrap()).find(is_wanted).unwrap()
    };
    for id in ["a", "b"] {
        assert!(next("", &|message| message["id"] == id)["progress"]["lines"][0]["move"].is_string());
    }
    let is_last = |message: &Value| message["progress"].is_null();
    assert_eq!(next(r#"{"id":1,"op":"position","position":"h8"}"#, &is_last)["result"]["to_move"], "white");
    assert_has(next(&endless("a"), &is_last)["error"].as_str().unwrap(), &["still running"]);
    assert_eq!(next(r#"{"op":"cancel","target":"waiting"}"#, &is_last)["result"]["found"], true);
    assert_eq!(next(r#"{"op":"cancel","target":"nobody"}"#, &is_last)["result"]["found"], false);
    for id in ["a", "b"] {
        let last = next(&json!({ "op": "cancel", "target": id }).to_string(), &|message| {
            message["id"] == id && is_last(message)
        });
        assert!(last["cancelled"] == true && last["result"]["lines"].as_array().unwrap().len() == 3);
    }
}

#[test]
fn a_record_comes_through_its_tree_unchanged() {
    let desk = Desk::new();
    let sgf = "(;SZ[15]RU[4]PB[<b>]RE[W+R]EV[Cup]OPENING[rif]C[root];B[hh]LB[aa:x];W[hg]TR[bb](;B[ig];SWAP[yes];W[gi];5A[jf];5A[ih];B[ih]C[五])(;AB[aa][ab]AE[hh];W[cc];W[cd];B[]))";
    let read = result(&desk, json!({ "op": "read", "bytes": BASE64_STANDARD.encode(sgf) }));
    let written = result(&desk, json!({ "op": "write", "format": "sgf", "record": read["record"] }));
    let game = |bytes: Vec<u8>| {
        stoneline::record::Reader::new(bytes, &Default::default()).unwrap().games().next().unwrap().unwrap()
    };
    let [before, after] =
        [game(sgf.into()), game(BASE64_STANDARD.decode(written["bytes"].as_str().unwrap()).unwrap())];
    let endings = |record: &stoneline::record::GameRecord| -> Vec<_> {
        let end = |node| record.replay(node).unwrap().game;
        record
            .branches()
            .map(|node| {
                (end(node).stones(), end(node).actions().to_vec(), record.comment(node).map(String::from))
            })
            .collect()
    };
    assert_eq!(endings(&after), endings(&before));
    assert_eq!(
        (&after.setup, &after.players, &after.result, &after.event),
        (&before.setup, &before.players, &before.result, &before.event)
    );
    assert_has(
        &String::from_utf8(BASE64_STANDARD.decode(written["bytes"].as_str().unwrap()).unwrap()).unwrap(),
        &["LB[aa:x]", "TR[bb]", "C[root]"],
    );
}

#[test]
fn both_games_answer_every_question() {
    let desk = Desk::new();
    let ask =
        |op: &str, position: &str| result(&desk, json!({ "op": op, "position": position, "nodes": 20_000 }));
    let (renju, dosa) = ("h8 a1 i8 a3 j8", "a3b3b1d3e3/a5c5e5a1e1/red");
    assert_eq!(ask("solve", "black:h8,i8,j8 white:a1 turn:black")["answer"], "win");
    assert_eq!(ask("solve", dosa)["line"], json!(["b1-c3"]));
    assert_eq!([&ask("move", dosa)["steps"][0], &ask("hint", dosa)["reason"]], ["b1-c3", "finishes"]);
    let holding = |position: &str| -> Vec<Value> {
        let replies = ask("defences", position)["defences"].take();
        replies
            .as_array()
            .unwrap()
            .iter()
            .filter(|reply| reply["status"] == "holding")
            .map(|reply| reply["move"].clone())
            .collect()
    };
    assert_eq!(holding(renju), ["g8", "k8"]);
    assert!(holding("a1c2e1d1b1/a4b4b2d4e4/red").contains(&json!("c2-c4")));
    assert_eq!(ask("review", "h8 c3 i8 d3 j8 o15 a15 e3 a13 f3 g3 b3")["losing_move"], 9);
    let puzzle = result(&desk, json!({ "op": "puzzle", "kind": "vcf", "seed": 1 }))["puzzle"].take();
    assert_eq!(ask("solve", puzzle["position"].as_str().unwrap())["answer"], "win");
}

#[cfg(unix)]
#[test]
fn the_python_example_of_the_specification_runs() {
    let example = std::fs::read_to_string("examples/serve.py").unwrap();
    assert!(std::fs::read_to_string("protocol/analysis.md").unwrap().contains(&example));
    let folder = std::path::Path::new(STONELINE).parent().unwrap();
    let path = format!("{}:{}", folder.display(), std::env::var("PATH").unwrap());
    let output =
        std::process::Command::new("python3").arg("examples/serve.py").env("PATH", path).output().unwrap();
    assert_has(&String::from_utf8_lossy(&output.stdout), &["h8 h9 i9 -> ", "j8 a5 -> ", " 100%"]);
}
