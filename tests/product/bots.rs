//! The example bots, `check`, and brains with habits of their own.

use serde_json::{Value, json};

use crate::support::*;

const GOMOKU: &str = include_str!("../../examples/bots/gomoku.py");
const DOSA: &str = include_str!("../../examples/bots/dosa.py");

/// The findings that are no pass.
fn faults(desk: &Desk, options: &str) -> Vec<Value> {
    let report: Value = desk.run(&format!("check {options} --json")).out.parse().unwrap();
    assert!(report["passed"].as_u64() > Some(5), "{report}");
    report["checks"].as_array().unwrap().iter().filter(|check| check["status"] != "passed").cloned().collect()
}

#[test]
fn the_example_bots_play_whole_games_and_pass_the_check() {
    let desk = Desk::new();
    for (bot, board) in [
        (GOMOKU, "--rule freestyle"),
        (DOSA, "--game dosa --size 6"),
        (DOSA, "--game dosa --size 5 --layout rotated"),
    ] {
        desk.write("bot.py", bot);
        for openings in ["", "--openings none"] {
            let summary = desk
                .run(&format!(
                    "match --engine 'python3 bot.py' {board} {openings} --nodes 300 --games 4 --json"
                ))
                .json();
            assert_eq!([&summary["games"], &summary["engines"][0]["forfeits"]], [&json!(4), &json!({})]);
        }
        assert_eq!(faults(&desk, &format!("'python3 bot.py' {board} --turn-time 5s")), [] as [Value; 0]);
    }
}

#[test]
fn our_own_brain_passes_the_check() {
    for board in ["", "--game dosa"] {
        let faults = faults(&Desk::new(), &format!("stoneline info=max_node=300 {board} --turn-time 5s"));
        assert_eq!(faults, [] as [Value; 0]);
    }
}

#[test]
fn the_check_names_each_fault_with_its_lines_and_managers() {
    let desk = Desk::new();
    for (from, to, options, name, manager) in [
        ("", "", "--rule renju", "It avoids a double three", "GomocupJudge"),
        ("\"OK\"", "\"OK - ready\"", "--rule exact", "START is answered", "Piskvork"),
        ("x, y = choose", "print('thinking'); x, y = choose", "--rule exact", "An unknown INFO", "Piskvork"),
        (
            "int(rest), set()",
            "int(rest), set(); ballast = b'x' * 99_000_000",
            "--rule exact --memory 50MB",
            "It keeps max_memory",
            "GomocupJudge",
        ),
        ("break", "pass", "--rule exact", "END ends it", "c-gomoku-cli"),
        ("taken.add(point(rest))", "pass", "--rule exact", "TURN can be", "qpiskvork"),
        (
            "x, y = choose",
            "size == 15 and len(taken) == 8 and __import__('time').sleep(1.5); x, y = choose",
            "--rule exact",
            "It keeps timeout_turn",
            "Piskvork",
        ),
    ] {
        desk.write("bot.py", GOMOKU.replacen(from, to, 1));
        let faults = faults(&desk, &format!("'python3 bot.py' {options}"));
        let fault = faults.iter().find(|fault| fault["name"].as_str().unwrap().starts_with(name));
        let fault = fault.unwrap_or_else(|| panic!("no {name} in {faults:?}"));
        assert!(fault["forfeits"].as_array().unwrap().contains(&json!(manager)), "{fault}");
        assert_has(&fault["lines"].to_string(), &["START 15"]);
    }
    desk.engine("mute", "START*) ;;");
    let run = desk.run("check ./mute --stall 100ms").fails(1, "would lose games");
    assert_has(&run.out, &["FAILED  START is answered with OK: no OK within", "Forfeits under: Piskvork"]);
}

#[test]
fn suggestions_wordy_oks_and_crlf_readers_play() {
    let desk = Desk::new();
    let suggesting = GOMOKU.replace(
        "print(f\"{x},{y}\", flush=True)",
        "print(f\"SUGGEST {x},{y}\", flush=True); print(next(lines).split()[1], flush=True)",
    );
    let strict =
        GOMOKU.replace("in sys.stdin if line.strip()", "in open(0, newline='') if line.endswith('\\r\\n')");
    for (bot, keys) in [
        (suggesting, ""),
        (GOMOKU.replace("\"OK\"", "\"OK - everything is good\""), ""),
        (strict, "line-end=crlf"),
    ] {
        assert_ne!(bot, GOMOKU);
        desk.write("bot.py", bot);
        let summary = desk
            .run(&format!("match --engine 'python3 bot.py' {keys} --rule exact --nodes 200 --games 2 --json"))
            .json();
        assert_eq!(summary["endings"], json!({ "five": 2 }));
    }
    desk.engine("old.exe", "ABOUT?) echo 'name=\"CRLF\"';; ABOUT) echo 'name=\"LF\"';; B*) exit;;");
    assert_eq!(
        desk.run("match --engine ./old.exe --nodes 200 --games 1 --json").out.parse::<Value>().unwrap()["engines"]
            [0]["name"],
        "CRLF"
    );
}

#[test]
fn every_league_is_checked_and_rehearsed() {
    let desk = Desk::new();
    // It passes the short checks, and crashes in a real game on the large board.
    let crash = "assert size < 20 or not games; x, y = choose";
    let bot = GOMOKU
        .replace("    size = 15\n", "    size, games = 15, False\n")
        .replace(
            "        if command == \"START\"",
            "        games |= 'MATCH 1000000' in rest\n        if command == \"START\"",
        )
        .replace("x, y = choose", crash);
    desk.write("bot.py", bot);
    let run = desk.run("check 'python3 bot.py' settle=0ms --league all --rehearse 1 --turn-time 5s --json");
    let verdict: Value = run.fails(1, "in renju, freestyle20").out.parse().unwrap();
    let leagues = verdict["leagues"].as_array().unwrap();
    let column =
        |pointer: &str| Value::from_iter(leagues.iter().map(|league| league.pointer(pointer).cloned()));
    assert_eq!(
        column("/league"),
        json!(["renju", "freestyle15", "freestyle20", "standard", "caro", "fastgame"])
    );
    assert_eq!(column("/failed"), json!([1, 0, 0, 0, 0, 0]));
    assert_eq!(column("/rehearsal/games"), json!([1, 1, 1, 1, 1, 1]));
    assert_eq!(column("/rehearsal/forfeits/0/cause")[2], "crash");
    assert_eq!(column("/rehearsal/forfeits/0/cause")[1], json!(null));

    let text = desk.run("check 'python3 bot.py' settle=0ms --league caro --rehearse --turn-time 5s").text();
    assert_has(&text, &["League caro", "Against level 3:", "Forfeits: 0", "Nothing would forfeit"]);
    desk.run("check stoneline --rehearse").fails(2, "--league");
    desk.run("check stoneline --league caro --size 9").fails(2, "--size");
}
