//! What `read` says that it assumed, and the details of errors, as protocol/records.md describes them.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};
use stoneline::analysis::{ReadRequest, WriteRequest};

use crate::serve::answers;
use crate::support::*;

#[track_caller]
pub fn read(request: Value) -> Value {
    json!(serde_json::from_value::<ReadRequest>(request).unwrap().read().unwrap())
}

/// The file's bytes, and the whole result.
#[track_caller]
pub fn write(request: Value) -> (Vec<u8>, Value) {
    let written = serde_json::from_value::<WriteRequest>(request).unwrap().write().unwrap();
    assert_eq!(written.lost.len(), written.losses.len());
    (BASE64_STANDARD.decode(&written.bytes).unwrap(), json!(written))
}

pub fn file(bytes: impl AsRef<[u8]>) -> Value {
    json!({ "bytes": BASE64_STANDARD.encode(bytes) })
}

pub fn with(mut request: Value, field: &str, value: impl Into<Value>) -> Value {
    request[field] = value.into();
    request
}

#[test]
fn read_names_the_format_the_encoding_and_what_it_assumed() {
    let japanese = encoding_rs::SHIFT_JIS.encode("(;SZ[15]C[東京の名人と対局しました];B[hh])").0;
    let cases = [
        (file("(;CA[UTF-8]SZ[15]RU[renju];B[hh])"), json!(["sgf", "UTF-8", false, false, false, 15])),
        (file("(;B[hh])"), json!(["sgf", "UTF-8", true, true, true, 15])),
        (file("\u{feff}(;RU[exact];B[hh])"), json!(["sgf", "UTF-8", false, true, false, 15])),
        (with(file("(;B[hh])"), "size", 19), json!(["sgf", "UTF-8", true, false, true, 19])),
        (with(file("(;SZ[9];B[hh])"), "size", 19), json!(["sgf", "UTF-8", true, false, true, 9])),
        (file(&japanese), json!(["sgf", "Shift_JIS", true, false, true, 15])),
        (with(file(&japanese), "encoding", "sjis"), json!(["sgf", "Shift_JIS", true, false, false, 15])),
        (file([2, 112, 113]), json!([null, null, true, false, false, 15])),
        (json!({"text": "h8 i9", "rule": "caro"}), json!(["txt", null, false, true, false, 15])),
        (json!({"text": "# renju 15x15\nh8"}), json!(["txt", null, false, false, false, 15])),
        (json!({"text": "# dosa\na12-a11"}), json!(["txt", null, false, true, false, 12])),
        (json!({"text": "Piskvorky 20x20, 11:11, 0\n8,8,0"}), json!(["psq", null, true, false, false, 20])),
        (json!({"text": "Ada\nBo\n8,8,0"}), json!([null, null, true, true, false, 20])),
        (json!({"text": "#moves=h8", "size": 19}), json!([null, null, true, false, false, 19])),
    ];
    for (request, expected) in cases {
        let file = read(request.clone());
        let assumed = &file["assumed"];
        let size = &file["record"]["board"]["size"];
        let found = json!([
            file["format"],
            file["encoding"],
            assumed["rule"],
            assumed["size"],
            assumed["encoding"],
            size
        ]);
        assert_eq!(found, expected, "{request}");
    }
}

#[test]
fn an_error_has_its_reason_and_its_place() {
    let text = |text: &str| json!({"op": "read", "text": text});
    let position = |text: &str| json!({"op": "position", "position": text});
    let tree = |steps: &str| json!({"board": {}, "nodes": [{"steps": steps}]});
    let cases = [
        (position("h8 i9 h8"), json!({"reason": "occupied", "move": 3, "point": "h8"})),
        (position("h8 p9"), json!({"reason": "off-board", "point": "p9"})),
        (position("h8 hello"), json!({"reason": "not-a-move"})),
        (
            position("#game=dosa&moves=a12-a7"),
            json!({"reason": "illegal-move", "move": 1, "point": "a12-a7"}),
        ),
        (json!({"op": "hint", "position": "h8 a1 i8 a2 j8 a3 k8 a4 l8"}), json!({"reason": "after-end"})),
        (text("(;B[hh]\n;W[hh])"), json!({"reason": "occupied", "line": 2, "move": 2, "point": "h8"})),
        (text("h8 i9\nj10 h16"), json!({"reason": "off-board", "line": 2, "point": "h16"})),
        (text("(;SZ[9]\n;B[jj])"), json!({"reason": "off-board", "line": 2, "point": "[jj]"})),
        (text("(;B[hh];W[i"), json!({"reason": "malformed", "line": 1})),
        (text("(;RU[dosa]AB[aa])"), json!({"reason": "malformed", "line": 1})),
        (with(file(b"\xffRenLib\xff"), "op", "read"), json!({"reason": "malformed"})),
        (text("We meet on Fridays."), json!({"reason": "unknown-format", "line": 1})),
        (with(file(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"), "op", "read"), json!({"reason": "unknown-format"})),
        (
            with(with(file("(;B[hh])"), "op", "read"), "encoding", "utf-16le"),
            json!({"reason": "bad-encoding", "line": 1}),
        ),
        (text(&format!("(;C[{}])", "x".repeat(2 << 20))), json!({"reason": "too-large", "line": 1})),
        (text(" "), json!({"reason": "no-moves"})),
        (text("https://example.org/board"), json!({"reason": "no-moves"})),
        (
            json!({"op": "write", "format": "psq", "record": tree("black:h8")}),
            json!({"reason": "wrong-game"}),
        ),
        (
            json!({"op": "write", "format": "sgf", "record": tree("z9")}),
            json!({"reason": "off-board", "point": "z9"}),
        ),
        (json!({"op": "write", "format": "sgf"}), json!({})),
        (json!({"op": "review", "position": "h8", "cause": "time"}), json!({})),
    ];
    let requests: Vec<Value> = cases.iter().map(|case| case.0.clone()).collect();
    for (mut message, (_, expected)) in answers(&Desk::new(), &requests).into_iter().zip(cases) {
        let error = message["error"].as_str().unwrap().to_owned();
        message
            .as_object_mut()
            .unwrap()
            .retain(|name, _| !["version", "id", "error", "kind"].contains(&name.as_str()));
        assert_eq!(message, expected, "{error}");
        assert!(!error.contains("--"), "{error}");
    }
}

#[test]
fn the_opening_rule_s_refusal_has_its_reason() {
    use stoneline::game::{Action, ErrorReason, Game, SetupSpec};

    let spec: SetupSpec = serde_json::from_value(json!({"opening_rule": "rif"})).unwrap();
    let mut game = Game::new(spec.setup().unwrap()).unwrap();
    let illegal = game.follow(Action::Swap).unwrap_err();
    assert_eq!(game.explain(&illegal).details().reason, Some(ErrorReason::NotDue));
}

#[test]
fn a_link_passes_over_its_task_and_takes_its_size_from_its_start() {
    let link = "http://127.0.0.1:5715/#task=Win+in+2%3F+%26+why&game=dosa&start=a5b5c5d5e4/a1b1c1d1e2/white";
    let board = &read(json!({ "text": link }))["record"]["board"];
    assert_eq!((&board["size"], &board["first"]), (&json!(5), &json!("white")));
    assert_eq!(read(json!({"text": "#task=Begin"}))["record"]["nodes"], json!([{"steps": ""}]));
    assert_eq!(Desk::new().run("convert '#moves=h8+i9&task=Your+move' -").text(), "h8 i9\n");
    let message = &answers(&Desk::new(), &[json!({"op": "position", "position": link})])[0];
    assert_eq!(message["result"]["stones"].as_array().unwrap().len(), 10);
}

#[test]
fn a_broken_link_is_refused() {
    let fragments = [
        "game=renju&moves",
        "rule=exact&movesh8+i9",
        "movesh8",
        "moves=h8&size=",
        "moves=h8&rul=exact",
        "size=9&size=15",
    ];
    let mut requests = Vec::new();
    for fragment in fragments {
        let link = format!("http://127.0.0.1:5715/#{fragment}");
        requests.extend([json!({"op": "read", "text": link}), json!({"op": "position", "position": link})]);
    }
    for message in answers(&Desk::new(), &requests) {
        assert_eq!(message["reason"], "bad-link", "{message}");
    }
    // The padding of base64 says nothing, so PlayOK's link is whole without it.
    let game = BASE64_STANDARD.encode("[Black \"Ada\"]\n1. h8 i9");
    assert!(game.ends_with('='));
    let link = format!("https://www.playok.com/p/?g=gm.{}", game.trim_end_matches('='));
    assert_eq!(read(json!({ "text": link }))["record"]["nodes"][2]["steps"], "i9");
}

#[test]
fn a_freestyle_psq_is_read_whole_though_renju_is_assumed() {
    let moves = "h8 a1 i8 a3 j9 a5 j10 a7 j8 a9 k8";
    let record = &read(json!({"text": moves, "rule": "freestyle"}))["record"];
    let (psq, written) = write(json!({"record": record, "format": "psq"}));
    assert_eq!(written["lost"], json!(["rule"]));
    let assumed = read(file(&psq));
    assert_eq!((&assumed["assumed"]["rule"], &assumed["record"]["nodes"]), (&json!(true), &record["nodes"]));

    let stated = read(with(file(&psq), "rule", "freestyle"));
    assert_eq!((&stated["assumed"]["rule"], &stated["record"]["nodes"]), (&json!(false), &record["nodes"]));
    let ask =
        |file: &Value| json!({"op": "position", "position": moves, "rule": file["record"]["board"]["rule"]});
    let messages = answers(&Desk::new(), &[ask(&assumed), ask(&stated)]);
    let stones = |message: &Value| message["result"]["stones"].as_array().unwrap().len();
    assert_eq!((stones(&messages[0]), stones(&messages[1])), (9, 11));
}

#[test]
fn the_cause_of_a_result_is_read_written_and_reviewed() {
    for (cause, code) in [("time", "RE[W+T]"), ("resignation", "RE[W+R]"), ("forfeit", "RE[W+F]")] {
        let record = json!({"board": {}, "result": "0-1", "cause": cause, "nodes": [{"steps": "h8"}]});
        let (sgf, _) = write(json!({"record": record, "format": "sgf"}));
        assert_has(&String::from_utf8_lossy(&sgf), &[code]);
        assert_eq!(read(file(&sgf))["record"]["cause"], cause);
    }
    assert_eq!(read(json!({"text": "(;RE[B+])"}))["record"]["cause"], Value::Null);
    let played_on = json!({"board": {}, "result": "1-0", "cause": "five", "how": "R", "nodes": []});
    assert_has(
        &String::from_utf8_lossy(&write(json!({"record": played_on, "format": "sgf"})).0),
        &["RE[B+]"],
    );

    let request =
        json!({"op": "review", "position": "h8 i9", "nodes": 100, "result": "0-1", "cause": "time"});
    let review = &answers(&Desk::new(), &[request])[0]["result"];
    assert_eq!((&review["winner"], &review["cause"]), (&json!("white"), &json!("time")));
}
