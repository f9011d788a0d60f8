//! A class's tournament: a folder of bots, their names, and those that are broken.

use serde_json::{Value, json};

use crate::stored::{MATCHES, adopted_match};
use crate::support::*;

const NAMED: &str = include_str!("../../examples/bots/gomoku.py");
const BROKEN: &str = "raise SystemExit('the homework is not done')\n";
const QUICK: &str = "--rule freestyle --openings none --nodes 100 --games 2 --json";

fn nameless() -> String {
    NAMED.replace("\"ABOUT\"", "\"NOTHING\"")
}

fn names(list: &Value) -> Vec<&str> {
    list.as_array().unwrap().iter().map(|engine| engine["name"].as_str().unwrap()).collect()
}

/// The summary of a run that may leave notes on stderr.
#[track_caller]
fn summary(run: &Run) -> Value {
    assert_eq!(run.code, Some(0), "{}", run.err);
    run.out.parse().unwrap()
}

#[test]
fn engines_are_named_after_their_scripts_levels_and_baselines() {
    let desk = Desk::new();
    for script in ["ada.py", "bo.py", "cem/main.py", "dee/main.py"] {
        desk.write(script, nameless());
    }
    desk.write("copy.py", NAMED);
    desk.write("paste.py", NAMED);
    for (engines, expected) in [
        ("'python3 ada.py' --engine 'env python3 -u bo.py'", ["ada", "bo"]),
        ("ada.py --engine bo.py", ["ada", "bo"]),
        ("'python3 cem/main.py' --engine 'python3 dee/main.py'", ["cem", "dee"]),
        ("'python3 copy.py' --engine 'python3 paste.py'", ["copy", "paste"]),
        ("'python3 copy.py' --engine 'stoneline --player random'", ["Centre", "random"]),
        ("'stoneline --level 1' --engine stoneline info=level=2", ["level 1", "level 2"]),
    ] {
        assert_eq!(
            names(&desk.run(&format!("match --engine {engines} {QUICK}")).json()["engines"]),
            expected
        );
    }
}

#[test]
fn a_stored_match_keeps_its_names_and_its_tolerance() {
    let (folder, options, _) = MATCHES[2];
    let desk = adopted_match(folder, options);
    let grown = desk.run(&format!("match {options} --games 5 --json --out {folder}")).json();
    assert_eq!(names(&grown["engines"]), ["Stoneline 1", "Stoneline 2"]);

    let tolerance = |out: &str, options: &str| {
        desk.run(&format!("match --league caro --nodes 50 --max-plies 12 {options} --out {out}")).text();
        desk.read(&format!("{out}/match.json")).parse::<Value>().unwrap()["tolerance"].clone()
    };
    assert_eq!(tolerance("new", "--games 1"), 1000);
    assert_eq!(tolerance("old", "--games 1 --tolerance 200ms"), 200);
    assert_eq!(tolerance("old", "--games 2"), 200);
}

#[test]
fn each_program_of_a_folder_enters_and_nothing_else() {
    let desk = Desk::new();
    for script in
        ["ada.py", "Bo Li/play.py", "cem/main.py", "cem/board.py", ".hidden.py", "ada.py~", "kim.py.txt"]
    {
        desk.write(&format!("pupils/{script}"), NAMED);
    }
    for data in ["README", "weights.bin", "__pycache__/ada.py", "data/notes.txt", "lib/a.py", "lib/b.py"] {
        desk.write(&format!("pupils/{data}"), "no program");
    }
    desk.engine("pupils/dee", "B*|T*) exit;;");
    desk.engine("pupils/notes.md", "");
    desk.write("pupils/ada.sh", "exec python3 ada.py\n");
    let run = desk.run(&format!("match --engine 'stoneline --level 1' --bots pupils {QUICK} --gauntlet"));
    assert_eq!(names(&summary(&run)["engines"]), ["level 1", "Bo Li", "ada.py", "ada.sh", "cem", "dee"]);
    assert_eq!(names(&summary(&run)["left_out"]), ["kim.py.txt", "lib"]);
    assert_has(&run.err, &["ends in .txt", "several programs"]);

    desk.run("match --bots pupils/data").fails(1, "holds no program");
    desk.run("match --bots nowhere").fails(1, "cannot read the folder nowhere");
}

#[test]
fn a_broken_bot_is_left_out_and_joins_once_it_is_mended() {
    let desk = Desk::new();
    desk.write("pupils/bo.py", BROKEN);
    desk.write("pupils/cem.py", NAMED);
    let strict = format!("match --bots pupils {QUICK} --out m");
    let line = format!("{strict} --skip-broken");
    desk.run(&line).fails(1, "fewer than two engines can start");
    desk.write("pupils/dee.py", NAMED);
    desk.run(&strict).fails(1, "the homework is not done").fails(1, "--skip-broken");
    assert!(!desk.path("m").exists());

    let run = desk.run(&line);
    let first = summary(&run);
    assert_eq!([names(&first["engines"]), names(&first["left_out"])], [vec!["cem", "dee"], vec!["bo"]]);
    let cause = first["left_out"][0]["cause"].to_string();
    for text in [&cause, &run.err, &desk.run("report m").text(), &desk.read("m/report.html")] {
        assert_has(text, &["the homework is not done"]);
    }

    let before = desk.games("m");
    desk.write("pupils/bo.py", NAMED);
    desk.write("pupils/ada.py", NAMED);
    let second = desk.run(&line).json();
    assert_eq!(names(&second["engines"]), ["cem", "dee", "ada", "bo"]);
    assert_eq!([&second["games"], &second["left_out"]], [&json!(12), &json!([])]);
    assert_eq!(desk.games("m")[..2], before);

    // One that has played keeps its games while it is broken, and only its old version may return.
    desk.write("pupils/cem.py", BROKEN);
    desk.write("pupils/eve.py", NAMED);
    let third = summary(&desk.run(&line));
    assert_eq!((&third["games"], names(&third["left_out"])), (&json!(18), vec!["cem"]));
    desk.write("pupils/cem.py", nameless());
    desk.run(&line).fails(1, "has changed (cem)");
    std::fs::remove_file(desk.path("pupils/cem.py")).unwrap();
    desk.run(&strict).fails(1, "cem is in this match");
    desk.write("pupils/cem.py", NAMED);
    let last = desk.run("match --out m --json").json();
    assert_eq!([&last["games"], &last["left_out"]], [&json!(20), &json!([])]);
}

#[test]
fn a_missing_engine_joins_in_any_place_and_a_lone_bot_keeps_its_opponent() {
    let desk = Desk::new();
    let engines = "--engine ./late --engine 'stoneline --level 1' --engine 'stoneline --player random'";
    let line = format!("match {engines} {QUICK} --out m");
    desk.run(&format!("{line} --skip-broken --gauntlet")).fails(1, "no such file");
    assert_eq!(names(&summary(&desk.run(&format!("{line} --skip-broken")))["left_out"]), ["late"]);
    desk.engine("late", "B*|T*) exit;;");
    assert_eq!(names(&desk.run(&line).json()["engines"]), ["level 1", "random", "late"]);

    for (bot, expected) in [("bo", &["bo", "Stoneline"][..]), ("ada", &["bo", "Stoneline", "ada"])] {
        desk.write(&format!("pupils/{bot}.py"), NAMED);
        assert_eq!(
            names(&desk.run(&format!("match --bots pupils {QUICK} --out n")).json()["engines"]),
            expected
        );
    }
}

#[test]
fn nobody_takes_the_place_of_a_bot_that_is_gone() {
    let desk = Desk::new();
    desk.write("pupils/ada.py", NAMED);
    desk.write("pupils/ada.sh", "exec python3 ada.py\n");
    let line = format!("match --bots pupils {QUICK} --skip-broken --out m");
    desk.run(&line).json();
    std::fs::remove_file(desk.path("pupils/ada.sh")).unwrap();
    desk.run(&line).fails(1, "fewer than two engines can start");

    desk.write("pupils/bo.py", NAMED);
    assert_eq!(names(&summary(&desk.run(&line))["engines"]), ["ada.py", "ada.sh", "bo"]);

    let gauntlet = format!("match --bots pupils {QUICK} --skip-broken --gauntlet --out g");
    desk.write("pupils/cem.py", NAMED);
    desk.run(&gauntlet).json();
    std::fs::remove_file(desk.path("pupils/ada.py")).unwrap();
    desk.run(&gauntlet).fails(1, "a gauntlet needs its first engine");
}

#[test]
fn a_copy_of_a_script_does_not_inherit_its_games() {
    let desk = Desk::new();
    desk.write("ada.py", nameless());
    desk.write("bo.py", nameless());
    let run = |script: &str| {
        let engines = format!("--engine 'stoneline --level 1' --engine 'python3 {script}'");
        summary(&desk.run(&format!("match {engines} {QUICK} --skip-broken --out m")))
    };
    run("ada.py");
    let second = run("bo.py");
    assert_eq!(names(&second["engines"]), ["level 1", "ada", "bo"]);
    assert_eq!(names(&second["left_out"]), ["ada"]);
}

#[test]
fn every_script_of_a_subfolder_is_part_of_its_bot() {
    let desk = Desk::new();
    desk.write("pupils/eva/main.py", "import parts\nparts.main()\n");
    desk.write("pupils/eva/parts/__init__.py", NAMED);
    let line = format!("match --bots pupils {QUICK} --out m");
    desk.run(&line).json();
    desk.write("pupils/eva/learned.json", "{}");
    desk.run(&line).json();
    desk.write("pupils/eva/parts/__init__.py", nameless());
    for line in [&line, "match --out m"] {
        desk.run(line).fails(1, "__init__.py has changed").fails(1, "under another name");
    }
}
