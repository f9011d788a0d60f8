//! Schedules, statistics, records, resuming and shards.

use std::process::Command;
use std::time::Duration;

use rand::Rng;
use serde_json::{Value, json};

use crate::support::*;

pub fn essence(desk: &Desk, folder: &str) -> Vec<[Value; 4]> {
    desk.games(folder)
        .into_iter()
        .map(|game| ["number", "engines", "moves", "result"].map(|field| game[field].clone()))
        .collect()
}

#[test]
fn a_match_needs_no_options_and_its_records_hold_its_games() {
    let desk = Desk::new();
    assert_has(
        &desk.run("match --games 2 --nodes 300").text(),
        &["renju 15x15, 2 games", "too little data", "match-1/report.html"],
    );
    let games = desk.games("match-1");
    let moves = |at: usize| {
        games[at]["moves"]
            .as_array()
            .unwrap()
            .iter()
            .map(|name| name.as_str().unwrap())
            .collect::<Vec<_>>()
            .join(" ")
            + "\n"
    };
    assert_eq!(desk.run("convert match-1/psq/000001.psq -").out, moves(0));
    assert_eq!(desk.run("convert match-1/games.sgf - --number 2").out, moves(1));
    assert_eq!(desk.run("match --out match-1 --replay 2 --json").json()["moves"], games[1]["moves"]);
    assert_eq!(desk.games("match-1"), games);
}

#[test]
fn twenty_kills_and_four_shards_give_the_games_of_an_unbroken_run() {
    let (desk, options) = (
        Desk::new(),
        "match --engine stoneline nodes=700 --nodes 500 --games 60 --concurrency 2 --json --out",
    );
    desk.run(&format!("{options} whole")).json();
    let (whole, random) = (essence(&desk, "whole"), &mut random(1));
    assert_eq!(whole.len(), 60);

    let saved = || {
        std::fs::read(desk.path("killed/games.jsonl"))
            .map_or(0, |bytes| bytes.iter().filter(|&&byte| byte == b'\n').count())
    };
    for round in 0..20 {
        let (mut runner, before) = (desk.command(&format!("{options} killed")).spawn().unwrap(), saved());
        wait_for("a game", || round % 4 == 0 || saved() > before || saved() == 60);
        std::thread::sleep(Duration::from_millis(random.random_range(0..30)));
        runner.kill().and_then(|()| runner.wait()).unwrap();
    }
    assert_eq!(desk.run(&format!("{options} killed")).json()["games"], 60);
    assert_eq!(essence(&desk, "killed"), whole);

    (1..=4).for_each(|shard| drop(desk.run(&format!("{options} s{shard} --shard {shard}/4")).json()));
    assert_has(
        &desk.run("merge s1 s3 s1 s4 --out all").text(),
        &["44 games", "16 games are missing: 3-4, 11-12,"],
    );
    assert_eq!(desk.run("merge s2 s3 --out all --json").json()["missing"], json!([]));
    assert_eq!(essence(&desk, "all"), whole);
    desk.run("match --nodes 500 --games 2 --out other").text();
    desk.run("merge s1 other --out mixed").fails(1, "not a part of the same match");
}

#[test]
fn gnu_parallel_runs_the_shards() {
    if Command::new("parallel").arg("--version").output().is_err() {
        return skip("GNU parallel");
    }
    let (desk, shard) = (Desk::new(), "match --nodes 300 --games 8 --shard {}/2 --out part-{}");
    let output = Command::new("parallel")
        .args(["-q", STONELINE])
        .args(shard.split(' '))
        .args([":::", "1", "2"])
        .current_dir(desk.path(""))
        .output();
    assert!(output.unwrap().status.success());
    assert_eq!(desk.run("merge part-1 part-2 --out all --json").json()["games"], 8);
}

#[test]
fn a_torn_line_or_a_full_disk_loses_no_finished_game() {
    let (desk, line) = (Desk::new(), "match --nodes 300 --games 12 --json --out");
    desk.run(&format!("{line} m")).json();
    let (whole, journal) = (essence(&desk, "m"), desk.read("m/games.jsonl"));
    for damaged in [
        journal[..journal.len() - 40].to_owned(),
        journal.trim_end().into(),
        format!("\u{feff}{}", journal.replace('\n', "\r\n\r\n")),
    ] {
        desk.write("m/games.jsonl", damaged);
        assert_eq!(desk.run(&format!("{line} m")).json()["games"], 12);
    }
    for (damaged, cause) in [
        (journal.replacen("\"moves\"", "\"mo", 1), "line 1"),
        (journal.replace("\"version\":1", "\"version\":7"), "version 7"),
    ] {
        desk.write("m/games.jsonl", &damaged);
        desk.run(&format!("{line} m")).fails(1, cause);
        assert_eq!(desk.read("m/games.jsonl"), damaged);
    }

    // A limit on the size of files fails writes as a full disk does.
    let cramped = Command::new("sh")
        .args(["-c", &format!("trap '' XFSZ; ulimit -f 8; exec \"$0\" {line} full"), STONELINE])
        .current_dir(desk.path(""))
        .output()
        .unwrap();
    assert_has(&String::from_utf8_lossy(&cramped.stderr), &["cannot save game"]);
    desk.run(&format!("{line} full")).json();
    assert_eq!(essence(&desk, "full"), whole);
}

#[test]
fn other_settings_on_a_folder_are_refused_by_name() {
    let desk = Desk::new();
    desk.run("match --nodes 300 --games 2 --out m").text();
    desk.run("match --nodes 400 --games 2 --out m").fails(1, "engine 1 limits nodes was 300, and is now 400");
    desk.run("match --nodes 300 --games 2 --rule exact --out m").fails(1, "board ");
    desk.run("match --nodes 300 --games 1 --out m").fails(1, "games was 2, and is now 1");
    desk.run("match --nodes 300 --games 2 --concurrency 2 --log --out m").text();
}

#[test]
fn stored_version_1_resumes_and_draws_count_half() {
    let desk = Desk::new();
    desk.write("old/match.json", include_str!("stored/match.json"));
    let game = |number: usize| {
        let (engines, result) = if number % 2 == 1 {
            ("0,1", ["1-0", "1/2-1/2"][usize::from(number > 3)])
        } else {
            ("1,0", "1/2-1/2")
        };
        include_str!("stored/game.json")
            .replace("NUMBER", &number.to_string())
            .replace("ENGINES", engines)
            .replace("RESULT", result)
    };
    desk.write("old/games.jsonl", (1..=10).map(game).collect::<String>());
    let pairing = desk.run("merge old --out new --json").json()["pairings"][0].clone();
    assert_eq!(
        (&pairing["score"], &pairing["pairs"], &pairing["by_color"]["black"]["wins"]),
        (&json!(0.6), &json!([0, 0, 3, 2, 0]), &json!(2))
    );
    assert!((pairing["elo"].as_f64().unwrap() - 70.437).abs() < 0.001);
}

#[test]
fn every_pairing_of_a_gauntlet_plays_every_opening_with_both_colours() {
    let desk = Desk::new();
    desk.write("sub/book.txt", "\u{feff}# two openings\r\n0,0, 1,-1, 2,2\r\n\r\nH8h9 c3\r\n");
    let engines = ["A", "B", "C"]
        .map(|name| format!("[[engine]]\ncommand = 'stoneline'\nname = '{name}'\ninfo = {{ level = 9 }}\n"));
    desk.write(
        "sub/match.toml",
        format!(
            "\u{feff}games = 99\ngauntlet = true\nnodes = 300\nopenings = 'book.txt'\n{}",
            engines.concat()
        )
        .replace('\n', "\r\n"),
    );
    assert_has(
        &desk.run("match --config sub/match.toml --games 4 --concurrency 4 --out m").text(),
        &["2 openings in", "Rating"],
    );
    let seating = |game: &Value| {
        format!("{}{}{}", game["players"][0], game["players"][1], game["moves"][2]).replace('"', "")
    };
    assert_eq!(
        desk.games("m").iter().map(seating).collect::<Vec<_>>(),
        ["ABj6", "BAj6", "ACj6", "CAj6", "ABc3", "BAc3", "ACc3", "CAc3"]
    );
}

#[test]
fn bad_settings_are_named() {
    let desk = Desk::new();
    desk.write("book.txt", "0,0\n9,9\n");
    desk.write("typo.toml", "turn-tme = '1s'");
    desk.run("match --openings book.txt").fails(1, "book.txt: line 2: the offset 9,9 is off the 15x15 board");
    desk.run("match --openings absent.txt").fails(1, "absent.txt");
    desk.run("match --config typo.toml").fails(2, "typo.toml: turn-tme: unknown field");
    desk.run("match --turn-time 200").fails(2, "with its unit");
    desk.run("match --engine stoneline nodes=many").fails(2, "engine 1");
    desk.run("match --info 'a=1\nEND'").fails(2, "one line");
    desk.run("match --sprt 10,0").fails(2, "below the second");
    desk.run("match --game dosa --size 30").fails(2, "from 3 to 20");
}

#[test]
fn a_file_gives_the_settings_that_flags_give_and_flags_outrank_it() {
    let desk = Desk::new();
    let file = r#"
        out = "by-file"
        games = 50
        concurrency = 2
        league = "Standard"
        size = 13
        max_plies = 30
        sprt = [-1.5, 10, 0.1, 0.2]
        sprt-model = "normalized"
        anchor = "Level 7=1500"
        openings = "none"
        seed = "18446744073709551615"
        nodes = 200
        memory = "1GB"
        info = { seed = 3, caution_factor = 1 }
        restart = true
        gauntlet = false
        resign = [900, 2]
        draw = "10,20"

        [[engine]]
        command = "stoneline"
        args = ["--player", "random"]
        turn-time = "1m"
        line-end = "crlf"

        [[engine]]
        command = "stoneline"
        name = "Level 7"
        info = { level = 7, pondering = false }
    "#;
    desk.write("sub/match.toml", file);
    desk.run("match --games 2 --config sub/match.toml --size 12 --info seed=4").text();
    desk.run(
        "match --out by-flags --games 2 --league standard --size 12 --max-plies 30 --sprt -1.5,10,0.1,0.2 \
         --sprt-model normalized --anchor 'Level 7=1500' --openings none --seed 18446744073709551615 \
         --nodes 200 --memory 1GB --info seed=4 --info caution_factor=1 --restart --resign 900,2 --draw 10,20 \
         --engine 'stoneline --player random' turn-time=1m line-end=crlf \
         --engine stoneline 'name=Level 7' info=level=7 info=pondering=0",
    )
    .text();
    // The file's engines run in its own folder.
    assert_eq!(desk.read("sub/by-file/match.json").replace("/sub/", "/"), desk.read("by-flags/match.json"));

    desk.run(
        "match --config sub/match.toml --out other --games 1 --engine stoneline 'name=Level 7' nodes=100",
    )
    .text();
    assert!(!desk.read("other/match.json").contains("--player"));
}

#[test]
fn a_fault_in_the_file_names_its_key() {
    let desk = Desk::new();
    for (file, cause) in [
        ("games = 0", "games: write a whole number from 1"),
        ("turn-time = 200", "turn-time: write a time with its unit"),
        ("nodes = true", "nodes: write a text or a number"),
        ("log = 'yes'", "log: invalid type"),
        ("size = 'wide'", "size: write a size"),
        ("league = 'chess'", "league: write one of renju,"),
        ("config = 'other.toml'", "config: unknown field"),
        ("info = { a = \"1\\nEND\" }", "info: the key must be one word"),
        ("[engine]\ncommand = 'stoneline'", "[[engine]]"),
        ("[[engine]]\nname = 'A'", "engine 1: it has no command"),
        ("[[engine]]\ncommand = 'stoneline'\n[[engine]]\ndepht = 3", "engine 2: depht: unknown field"),
        ("sprt-model = 'normalized'", "--sprt-model needs --sprt"),
    ] {
        desk.write("match.toml", file);
        desk.run("match --config match.toml").fails(2, cause);
    }
    desk.write("match.toml", b"name = '\xe9'");
    desk.run("match --config match.toml").fails(1, "match.toml: TOML must be UTF-8");
    assert!(!desk.path("match-1").exists());
}

#[test]
fn a_position_from_a_file_of_settings_is_stored_and_resumed() {
    let desk = Desk::new();
    let position = "a1b2c4d3/a4b3c1d2/white";
    desk.write("sub/match.toml", format!("game = 'dosa'\nnodes = 100\nopenings = '{position}'"));
    desk.run("match --config sub/match.toml --games 1 --out m").text();
    desk.run("match --out m --games 3").text();
    let plan = desk.read("m/match.json");
    assert_eq!(plan.parse::<Value>().unwrap()["opening-moves"], json!([position]));
    for game in desk.games("m") {
        assert_eq!([&game["board"]["stones"], &game["board"]["first"]], ["a1b2c4d3/a4b3c1d2", "white"]);
    }
    desk.write("m/match.json", plan.replace("d2/white", "z9/white"));
    desk.run("match --out m").fails(1, "match.json: opening 1");
}

#[test]
fn options_that_would_have_no_effect_are_refused() {
    let desk = Desk::new();
    desk.run("check stoneline nodes=100").fails(2, "nodes: here an engine takes only dir,");
    desk.run("bench --game dosa --net untrained").fails(2, "--net is for renju");
    desk.run("match --openings none --encoding gbk").fails(2, "--encoding needs a file");
    desk.run("match --openings none --opening-rule rif").fails(2, "cannot be used with --openings");
}

#[test]
fn an_sprt_runs_until_its_verdict_and_one_sided_results_stay_valid() {
    let (desk, line) = (
        Desk::new(),
        "match --engine stoneline --engine 'stoneline --player random' --nodes 300 --sprt 0,100 --out m --json",
    );
    let summary = desk.run(line).json();
    assert_eq!((&summary["sprt"]["accepted"], &summary["pairings"][0]["score"]), (&json!("H1"), &json!(1.0)));
    assert!(summary["pairings"][0]["elo"].is_null() && summary["games"].as_u64() > Some(10));
    assert_eq!(desk.run(line).json(), summary);
}

#[test]
fn swap2_adjudication_leagues_and_dosa_lots() {
    let desk = Desk::new();
    desk.run(
        "match --league standard --opening-rule swap2 --nodes 2000 --games 4 --resign 500,1 --log --out swap",
    )
    .text();
    for game in desk.games("swap") {
        assert!(
            (3..=6).contains(&game["opening"].as_u64().unwrap()) && game["board"]["rule"] == "exact",
            "{game}"
        );
    }
    assert!(desk.games("swap").iter().any(|game| game["cause"] == "adjudication"));
    assert_has(
        &desk.read("swap/logs/000001.log"),
        &["< SWAP2BOARD", "INFO timeout_match 1000000", "INFO max_memory 367001600"],
    );

    desk.run("match --game dosa --size 6 --max-plies 9 --nodes 300 --games 16 --out dosa").text();
    let games = desk.games("dosa");
    assert!(
        games
            .chunks(2)
            .all(|pair| pair[0]["board"] == pair[1]["board"] && pair[0]["moves"][1] == pair[1]["moves"][1])
    );
    assert!(["red", "white"].iter().all(|first| {
        games.iter().any(|game| game["board"]["first"] == *first && game["cause"] == "move-limit")
    }));
}

#[test]
fn made_openings_repeat_by_seed_and_feed_a_match() {
    let (desk, line) = (Desk::new(), "openings --count 3 --stones 4 --nodes 1000 --size 13 --offsets");
    desk.run(&format!("{line} --concurrency 2 --out book.txt")).text();
    assert_eq!(desk.run(line).text(), desk.read("book.txt"));
    desk.run("match --size 13 --openings book.txt --nodes 200 --games 6 --out m").text();
    assert!(desk.games("m").iter().all(|game| game["opening"] == 4));
}
