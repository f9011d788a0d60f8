//! Scripted engines that misbehave in every way.

use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::support::*;

const ASKED: &str = "BEGIN|TURN*|DONE)";

/// Plays `cases` against our brain with both colours, and returns the games.
fn against(cases: &str, options: &str) -> Vec<Value> {
    let desk = Desk::new();
    desk.engine("bad", cases);
    let summary = desk.run(&format!("match --engine ./bad {options} --engine stoneline --nodes 500 --games 2 --openings none --out m --json")).json();
    let games = desk.games("m");
    assert_eq!(
        summary["engines"][0]["forfeits"],
        json!({ games[0]["cause"].as_str().unwrap(): 2 }),
        "{games:?}"
    );
    assert_eq!(summary["engines"][1]["wins"], 2);
    games
}

fn is_running(pid: &str) -> bool {
    let state = Command::new("ps").args(["-o", "stat=", "-p", pid.trim()]).output().unwrap().stdout;
    !state.trim_ascii().is_empty() && !state.trim_ascii().starts_with(b"Z")
}

#[test]
fn each_fault_loses_with_its_own_cause() {
    let clock = "turn-time=50ms --tolerance 0s";
    let faults = [
        ("sleep 600", clock, "time", "no move after"),
        ("sleep 600", "--stall 2s", "hang", "no move after"),
        ("echo 99,99", "", "off-board", "99,99 is off the 15x15 board"),
        ("echo 7,7", "", "occupied", "7,7 is occupied"),
        ("echo 1,2,3,4", "", "illegal-move", "not a move of this game"),
        ("echo 'I resign'", clock, "rubbish", "I resign"),
        ("echo ERROR rule 4 is beyond me", clock, "error", "rule 4 is beyond me"),
        ("yes MESSAGE $(printf %0200d 0)", "", "flood", "more than 32 MiB"),
        ("cat /dev/zero", "", "flood", "more than 32 MiB"),
        ("sleep 600 & exit 3", "", "crash", "exit status: 3"),
    ];
    for (action, options, cause, detail) in faults {
        let game = &against(&format!("{ASKED} {action};;"), options)[0];
        assert_eq!(game["cause"], cause, "{action}");
        assert_has(game["detail"].as_str().unwrap(), &[detail]);
    }
}

#[test]
fn a_dying_engine_s_last_lines_are_kept() {
    let games =
        against(&format!("{ASKED} echo MESSAGE thinking; echo 'out of cheese' >&2; kill -SEGV $$;;"), "");
    assert_has(&games[1]["last_lines"].to_string(), &["MESSAGE thinking", "out of cheese"]);
}

#[test]
fn a_late_move_loses_unless_it_is_tolerated_and_never_leaks_into_the_next_game() {
    let slow = format!("{ASKED} sleep 0.2; echo $n,$((n % 2 * 14)); n=$((n + 2));;");
    for game in against(&slow, "turn-time=50ms --tolerance 0s") {
        assert!(
            game["cause"] == "time"
                && game["slowest"].as_array().unwrap().iter().any(|time| time.as_u64() >= Some(200)),
            "{game}"
        );
    }
    assert_eq!(against(&slow, "game-time=300ms --tolerance 0s")[0]["cause"], "time");
    let desk = Desk::new();
    desk.engine("slow", &slow);
    desk.run(
        "match --engine ./slow turn-time=50ms --tolerance 1m --nodes 500 --games 1 --openings none --out m",
    )
    .text();
    assert_eq!(desk.games("m")[0]["cause"], "five");
}

#[test]
fn the_time_that_settings_take_is_not_a_move_s() {
    let desk = Desk::new();
    desk.engine("slow", &format!("ABOUT) echo 'name=\"slow\"';; {ASKED} echo 0,0;;"));
    desk.run("match --engine ./slow memory=1GB --nodes 500 --games 1 --openings none --log --out m").text();
    let log = desk.read("m/logs/000001.log");
    let last = |text| log.rfind(text).unwrap();
    assert!(
        last("slow < INFO max_memory") < last("slow > name=") && last("slow > name=") < last("slow < BEGIN")
    );
}

#[cfg(target_os = "linux")]
#[test]
fn too_much_memory_loses() {
    let games = against(&format!("{ASKED} hoard=$(yes | head -c 40000000); sleep 600;;"), "memory=20MB");
    assert!(games[0]["cause"] == "memory" && games[0]["memory"][0].as_u64() > Some(20 << 20));
}

/// Two engines that play `moves`, given as protocol points, in turn.
fn scripted(moves: &[String], options: &str) -> Value {
    let desk = Desk::new();
    for (name, first) in [("black", 0), ("white", 1)] {
        let own: Vec<&str> = moves.iter().skip(first).step_by(2).map(String::as_str).collect();
        desk.engine(name, &format!("START*) set -- {}; echo OK;; {ASKED} echo $1; shift;;", own.join(" ")));
    }
    desk.run(&format!(
        "match --engine ./black --engine ./white --turn-time 1m --games 1 --openings none --out m {options}"
    ))
    .text();
    desk.games("m").remove(0)
}

#[test]
fn fouls_are_told_apart_and_only_in_renju() {
    let ending = |black: &str, rule: &str| {
        let moves = points(black).into_iter().zip(points("a1 a3 a5 o1 o3 o5 o15")).flat_map(<[_; 2]>::from);
        let game = scripted(
            &moves.map(|point| format!("{point:?}")).collect::<Vec<_>>(),
            &format!("--rule {rule} --max-plies 12"),
        );
        format!("{} {}", game["result"], game["cause"]).replace('"', "")
    };
    assert_eq!(ending("f8 g8 h6 h7 h8", "renju"), "0-1 double-three");
    assert_eq!(ending("e8 g8 i8 k8 h8", "renju"), "0-1 double-four");
    let six = "c8 d8 e8 g8 h8 f8";
    assert_eq!(
        ["renju", "freestyle", "exact"].map(|rule| ending(six, rule)),
        ["0-1 overline", "1-0 five", "1/2-1/2 move-limit"]
    );
}

#[test]
fn a_full_board_and_200_renju_stones_are_draws() {
    let (black, white): (Vec<_>, Vec<_>) = (0..225).partition(|at| (at % 15 / 2 + at / 15) % 2 == 0);
    let moves: Vec<String> = (0..225)
        .map(|ply| [&black, &white][ply % 2][ply / 2])
        .map(|at| format!("{},{}", at % 15, at / 15))
        .collect();
    for (rule, cause, stones) in [("freestyle", "full-board", 225), ("renju", "move-limit", 200)] {
        let game = scripted(&moves, &format!("--rule {rule}"));
        assert_eq!(
            (&game["result"], &game["cause"], game["moves"].as_array().unwrap().len()),
            (&json!("1/2-1/2"), &json!(cause), stones)
        );
    }
}

#[test]
fn chatter_odd_line_ends_and_unknown_answers_are_no_fault() {
    let desk = Desk::new();
    let answer = r"printf '\r\nDEBUG %09000d\rthinking hard\n\n %d, 0 \r' 0 $n; n=$((n + 2))";
    desk.engine("chatty", &format!("ABOUT|'INFO max'*) echo UNKNOWN what;; {ASKED} {answer};;"));
    let summary = desk.run("match --engine ./chatty --nodes 500 --games 2 --openings none --json").json();
    assert_eq!(
        (&summary["endings"], &summary["engines"][0]["name"]),
        (&json!({ "five": 2 }), &json!("chatty"))
    );
}

#[test]
fn an_engine_that_cannot_start_stops_the_run_before_any_game() {
    let desk = Desk::new();
    desk.engine("quits", "*) echo no licence >&2; exit 1;;");
    desk.engine("refuses", "START*) echo ERROR size 20 only;;");
    desk.run("match --engine ./absent --out m").fails(1, "\"./absent\" cannot start: there is no such file");
    desk.run("match --engine ./quits --out m").fails(1, "quits) cannot start").fails(1, "no licence");
    desk.run("match --engine stoneline --engine ./refuses --out m")
        .fails(1, "engine 2")
        .fails(1, "size 20 only");
    assert!(!desk.path("m").exists());
}

#[test]
fn the_named_files_play_each_in_its_own_folder() {
    let desk = Desk::new();
    for (path, name) in
        [("v 1/pbrain-x", "one"), ("v2/pbrain-x", "two"), ("pbrain-x", "decoy"), ("v", "decoy")]
    {
        desk.engine(
            path,
            &format!("ABOUT) echo 'name=\"{name}\"';; {ASKED} echo \"MESSAGE $PWD/$1\"; echo 0,0;;"),
        );
    }
    desk.run("match --engine 'v 1/pbrain-x' --engine 'v2/pbrain-x \"$(hi) there\"' --games 1 --openings none --log --out m").text();
    assert_eq!(desk.games("m")[0]["players"], json!(["one", "two"]));
    assert_has(
        &desk.read("m/logs/000001.log"),
        &[
            "v 1/pbrain-x name=\"one\"",
            "v2/pbrain-x name=\"two\"",
            "/v 1/\n",
            "/$(hi) there",
            "one < BEGIN",
            "two > 0,0",
        ],
    );
}

#[test]
fn no_process_outlives_the_run_however_it_ends() {
    let desk = Desk::new();
    let note_pids = "sleep 600 & echo $$ $! >> pids";
    desk.engine("deaf", &format!("END) {note_pids}; wait;; {ASKED} echo 0,0;;"));
    desk.run("match --engine ./deaf --nodes 500 --games 2").text();

    desk.engine("stuck", &format!("BEGIN) echo 99,99;; TURN*) {note_pids}; touch thinking; wait;;"));
    let runner = desk
        .command("match --engine ./stuck turn-time=10m --nodes 500 --games 4 --openings none --out m")
        .spawn()
        .unwrap();
    wait_for("the second game", || desk.path("thinking").exists());
    desk.run("match --nodes 500 --out m").fails(1, "in use by another run");
    Command::new("kill").args(["-INT", &runner.id().to_string()]).stdout(Stdio::null()).status().unwrap();
    Run::of(runner).fails(1, "interrupted after 1 games");
    assert_eq!(desk.games("m").len(), 1);
    assert!(desk.read("pids").split_whitespace().count() >= 4);
    wait_for("the engines to end", || !desk.read("pids").split_whitespace().any(is_running));
}
