//! `serve --engine`

use std::process::Command;

use serde_json::{Value, json};

use crate::support::*;

/// The last message of each request, in the order of the requests.
fn answers(desk: &Desk, engine: &str, requests: &[Value]) -> Vec<Value> {
    let mut input = String::new();
    for (id, request) in requests.iter().enumerate() {
        let mut request = request.clone();
        request["id"] = id.into();
        input += &format!("{request}\n");
    }
    let text = desk.feed(&format!("serve --engine {engine}"), &input).text();
    let mut messages: Vec<Value> = text.lines().map(|line| line.parse().unwrap()).collect();
    messages.sort_by_key(|message| message["id"].as_u64());
    assert_eq!(messages.len(), requests.len());
    messages
}

fn is_running(pid: &str) -> bool {
    let state = Command::new("ps").args(["-o", "stat=", "-p", pid.trim()]).output().unwrap().stdout;
    !state.trim_ascii().is_empty() && !state.trim_ascii().starts_with(b"Z")
}

#[test]
fn our_own_brain_answers_in_both_games_and_under_an_opening_rule() {
    let win = "h8 a1 i8 a3 j8 a5 k8 g8";
    let messages = answers(
        &Desk::new(),
        "stoneline",
        &[
            json!({ "op": "move", "position": win, "nodes": 200 }),
            json!({ "op": "lines", "position": win, "nodes": 200 }),
            json!({ "op": "move", "game": "dosa", "size": 6, "position": "c6-e5", "nodes": 200 }),
            json!({ "op": "move", "opening_rule": "swap2", "rule": "exact", "nodes": 200 }),
            json!({ "op": "move", "size": 9, "rule": "freestyle", "depth": 1 }),
            json!({ "op": "lines", "position": format!("{win} l8") }),
            json!({ "op": "move", "position": format!("{win} l8") }),
        ],
    );
    assert_eq!(messages[0]["result"]["steps"], json!(["l8"]));
    assert_eq!(
        messages[1]["result"]["lines"],
        json!([{ "move": "l8", "line": ["l8"], "chance": null, "score": 29_999, "win_in": 1, "loss_in": null }])
    );
    assert_has(messages[2]["result"]["steps"][0].as_str().unwrap(), &["-"]);
    assert_eq!(messages[3]["result"]["steps"].as_array().unwrap().len(), 3);
    assert_eq!(messages[4]["result"]["steps"], json!(["e5"]));
    assert_eq!(messages[5]["result"]["lines"], json!([]));
    assert_eq!(messages[6]["kind"], "over");
}

#[test]
fn one_process_gets_each_request_s_limits_until_one_is_dropped() {
    let desk = Desk::new();
    desk.engine(
        "bot",
        r#"ABOUT) echo 'name="Tiny", version="2"';; START*) echo $$ >> pids; echo OK;; INFO*) echo "$line" >> told;;
           BEGIN) echo 0,0;; DONE) echo MESSAGE eval 1000000; echo 0,0;;"#,
    );
    let messages = answers(
        &desk,
        "./bot info=mood=calm",
        &[
            json!({ "op": "lines", "nodes": 7 }),
            json!({ "op": "lines", "position": "h8", "nodes": 8, "depth": 3, "threads": 2, "time_ms": 50_000 }),
            json!({ "op": "move", "time_ms": 60_000 }),
            json!({ "op": "about" }),
            json!({ "op": "position", "position": "h8" }),
            json!({ "op": "solve" }),
            json!({ "op": "move", "level": 3 }),
            json!({ "op": "lines", "exclude": "h8" }),
            json!({ "op": "move", "nodes": 0 }),
        ],
    );
    let line = |score: Value| json!([{ "move": "a15", "line": ["a15"], "chance": null, "score": score, "win_in": null, "loss_in": null }]);
    assert_eq!(messages[0]["result"]["lines"], line(Value::Null));
    assert_eq!(messages[1]["result"]["lines"], line(json!(1_000_000)));
    assert_eq!(messages[3]["result"]["program"], "Tiny 2");
    assert_eq!(messages[4]["result"]["last"], "h8");
    for refused in &messages[5..8] {
        assert_eq!(refused["kind"], "no-answer");
        assert_has(refused["error"].as_str().unwrap(), &["needs the built-in engine"]);
    }
    assert_eq!(messages[8]["kind"], "invalid");
    let told = [
        "max_node 7",
        "max_node 8",
        "max_depth 3",
        "thread_num 2",
        "timeout_turn 50000",
        "mood calm",
        "rule 4",
    ];
    assert_has(&desk.read("told"), &told);

    let pids = desk.read("pids");
    let pids: Vec<&str> = pids.lines().collect();
    assert!(pids.len() == 4 && pids[0] == pids[2] && pids[2] != pids[3], "{pids:?}");
    assert!(!pids.into_iter().any(is_running));
}

#[test]
fn a_fault_is_named_and_the_next_request_gets_a_new_process() {
    let double_three = "f8 a1 g8 a3 h6 a5 h7 a7";
    let faults = [
        ("echo oh dear >&2; exit 3", 60_000, ["(crash)", "oh dear"]),
        ("sleep 600", 50, ["(time)", "within 50 ms"]),
        ("echo 5,7", 60_000, ["(illegal-move)", "occupied"]),
        ("echo 7,7", 60_000, ["(double-three)", "h8"]),
    ];
    for (action, time, parts) in faults {
        let desk = Desk::new();
        desk.engine("bot", &format!("DONE) {action};; BEGIN) echo 7,7;;"));
        let requests = [
            json!({ "op": "move", "position": double_three, "time_ms": time }),
            json!({ "op": "move", "time_ms": 60_000 }),
        ];
        let messages = answers(&desk, "./bot", &requests);
        assert_eq!(messages[0]["kind"], "no-answer");
        assert_has(messages[0]["error"].as_str().unwrap(), &parts);
        assert_eq!(messages[1]["result"]["steps"], json!(["h8"]));
    }
}

#[test]
fn cancel_and_a_signal_end_the_brain_and_its_children() {
    let desk = Desk::new();
    desk.engine("bot", "BEGIN) sleep 600 & echo $! > draft; mv draft child; wait;;");
    let mut server = Brain::spawn(&mut desk.command("serve --engine ./bot"));
    let think = |server: &mut Brain| {
        server.send(r#"{"id": 1, "op": "move", "time_ms": 600000}"#);
        wait_for("the brain to think", || desk.path("child").exists());
        let child = desk.read("child");
        std::fs::remove_file(desk.path("child")).unwrap();
        child
    };

    let child = think(&mut server);
    server.send(r#"{"id": 2, "op": "cancel", "target": 1}"#);
    let both = server.line() + &server.line();
    assert_has(&both, &[r#""found":true"#, r#""kind":"stopped""#, r#""cancelled":true"#]);
    wait_for("the child to end", || !is_running(&child));

    let child = think(&mut server);
    assert!(Command::new("kill").arg(server.child.id().to_string()).status().unwrap().success());
    wait_for("the child to end", || !is_running(&child));
}

#[test]
fn a_command_that_cannot_start_fails_before_any_request() {
    let desk = Desk::new();
    desk.run("serve --engine ./absent").fails(1, "no such file");
    desk.engine("broken", "START*) echo no module named torch >&2; exit 1;;");
    desk.run("serve --engine ./broken").fails(1, "no module named torch");
    desk.run("serve --engine stoneline nodes=5").fails(2, "takes only");
    desk.run("serve --engine stoneline --jobs 2").fails(2, "--jobs");
}
