//! DOSA from any position: explanations, coaching, and the ways in and out.

use serde_json::json;

use crate::support::*;

/// White threatens to win in two, and only d5-c3 holds.
const THREATENED: &str = "e4a3d5a5a4f5/e3d2f2d3b2c2/red";

#[test]
fn a_position_goes_through_every_command() {
    let desk = Desk::new();
    let stones = "--red 'e4 a3 d5 a5 a4 f5' --white 'E3,D2,F2,D3,B2,C2'";
    assert_eq!(desk.run(&format!("convert {stones} -")).text(), format!("# dosa 6x6\n{THREATENED}\n"));
    desk.run(&format!("convert {THREATENED} board.svg")).text();
    assert_eq!(desk.read("board.svg").matches("<circle").count(), 12);

    desk.feed(&format!("play {stones} --two-players --save game.json"), "3 c3\n4 a2\n").text();
    assert_eq!(desk.run("convert game.json game.txt").code, Some(0));
    assert_has(&desk.read("game.txt"), &[&format!("{THREATENED} d5-c3 d3-a2\n")]);
    desk.write(
        "typed.txt",
        format!("\u{feff}# Homework\r\n\r\n{}\r\nd5-c3 d3-a2\r\n", THREATENED.to_uppercase()),
    );
    let after_one = "e4a3c3a5a4f5/e3d2f2d3b2c2/white";
    for source in ["game.json", "game.txt", "typed.txt", &format!("{THREATENED} d5-c3 d3-a2")] {
        for command in ["analyze", "solve"] {
            assert_eq!(
                desk.run(&format!("{command} {source} --after 1 --nodes 100 --json")).json()["position"],
                after_one
            );
        }
        assert_has(&desk.run(&format!("play {source} --after 1")).text(), &[after_one, "white> "]);
    }
    assert_has(&desk.run("convert game.json - --after 1").out, &[" d5-c3\n"]);
}

#[test]
fn a_bad_position_is_refused_by_its_cause() {
    let desk = Desk::new();
    for (position, cause) in [
        ("--red 'a1 b2 c3' --white 'a2 b3'", "red has 3 stones and white 2"),
        ("a1b2c3/a2b3b2/red", "b2 is occupied"),
        ("a1b2d3/a2b3c1/red", "which 3 stones a side make"),
        ("a1b2c3/a2b3c1/blue", "red or white"),
        ("a1b1c1/a2b2c2/red", "both sides have a line"),
        ("a1b2c3/a2b3c1/red --size 6", "another size is given"),
        ("a1b2c3/a2b3c1/red --game renju", "the game is given as renju"),
    ] {
        let run = desk.run(&format!("analyze {position} --nodes 10"));
        assert!(run.code != Some(0) && run.err.contains(cause), "{position}: {}", run.err);
    }
}

#[test]
fn a_list_goes_on_after_a_broken_header_or_position() {
    let text = format!("# dosa 5x6\n{THREATENED}\n# dosa\na1b2c3/a2b3b2/red\n{THREATENED}\n");
    let reader = stoneline::record::Reader::new(text.into_bytes(), &Default::default()).unwrap();
    assert_eq!(reader.games().take(9).map(|game| game.is_ok()).collect::<Vec<_>>(), [false, false, true]);
}

#[cfg(unix)]
#[test]
fn matches_start_from_positions_and_from_other_games() {
    let desk = Desk::new();
    let other = "b3e3f3f2a1d3/c5d5b6e6b1a6/white";
    desk.write("positions.txt", format!("# Two to try\n{THREATENED}\n{other}\n"));
    let line = "match --game dosa --nodes 2000 --max-plies 30 --json";
    for games in [2, 4] {
        let summary = desk.run(&format!("{line} --openings positions.txt --games {games} --out m")).json();
        assert!(summary["engines"].as_array().unwrap().iter().all(|engine| engine["forfeits"] == json!({})));
    }
    assert_eq!(desk.games("m")[1]["moves"][0], "d5-c3");
    let start = |folder: &str, after: u32| {
        desk.run(&format!("solve {folder} --number 3 --after {after} --nodes 1 --json")).json()["position"]
            .clone()
    };
    assert_eq!(start("m", 0), other);
    desk.run(&format!("{line} --openings m --after 2 --games 6 --out again")).json();
    assert_eq!(
        desk.run("solve again --number 5 --after 0 --nodes 1 --json").json()["position"],
        start("m", 2)
    );
    desk.run(&format!("{line} --openings positions.txt --size 8")).fails(1, "an opening is for DOSA 6x6");
}

#[test]
fn analysis_explains_the_race_and_the_threat_and_shows_no_chances() {
    let desk = Desk::new();
    let text = desk.run(&format!("analyze {THREATENED} --nodes 2000")).text();
    assert_has(
        &text,
        &[
            "White builds row 2, and needs 2 moves: 1 to e2, 4 to a2. Nothing blocks it.",
            "White threatens to win by force in 2",
            "Only d5-c3 (stone 3) meets",
        ],
    );
    assert!(!text.contains('%'), "{text}");
    let blocked = desk.run(&format!("analyze {THREATENED} d5-c3 d3-a2 c3-e2 --nodes 100 --json")).json();
    assert_eq!(
        blocked["race"]["white"],
        json!({ "line": "row 2", "row": 2, "moves": 1, "steps": [{ "stone": 1, "cell": "e2" }], "blockers": [{ "stone": 3, "cell": "e2" }] })
    );
    let defences = desk.run(&format!("analyze {THREATENED} --defences --json")).json();
    for reply in defences["defences"].as_array().unwrap() {
        assert_eq!(reply["status"], if reply["move"] == "d5-c3" { "holding" } else { "losing" });
    }
}

#[test]
fn the_lines_of_losing_moves_share_the_limit_with_the_statuses() {
    let desk = Desk::new();
    let mut counts = Vec::new();
    for nodes in (50..5000).step_by(50) {
        let found = desk.run(&format!("analyze {THREATENED} --defences --nodes {nodes} --json")).json();
        let losing = found["defences"].as_array().unwrap().iter().filter(|reply| reply["status"] == "losing");
        let (bare, shown): (Vec<_>, Vec<_>) = losing.partition(|reply| reply["line"] == json!([]));
        counts.push((bare.len(), shown.len()));
        if bare.is_empty() && !shown.is_empty() {
            break;
        }
    }
    let &(0, all @ 1..) = counts.last().unwrap() else { panic!("{counts:?}") };
    assert!(counts.iter().any(|&(bare, shown)| bare > 0 && bare + shown == all), "{counts:?}");
}

#[test]
fn a_review_names_the_move_that_allowed_the_win_and_the_one_that_held() {
    let desk = Desk::new();
    desk.write("lost.txt", format!("{THREATENED} a4-f4 e3-e2 f4-b5 d3-a2"));
    assert_has(
        &desk.run("review lost.txt --nodes 500").text(),
        &["1. red a4-f4: loses the game", "would have held: d5-c3\n"],
    );
    let review = desk.run("review lost.txt --depth 1 --json").json();
    assert_eq!(
        [&review["losing_move"], &review["moves"][0]["allowed_win"]["holding"]],
        [&json!(1), &json!(["d5-c3"])]
    );
    let moves = review["moves"].as_array().unwrap();
    assert_eq!(moves.iter().map(|judged| &judged["race"][1]).collect::<Vec<_>>(), [2, 1, 1, 0]);
    assert_eq!(
        moves.iter().map(|judged| &judged["blunder"]).collect::<Vec<_>>(),
        [true, false, false, false]
    );
}

#[test]
fn a_review_does_not_take_a_slower_win_for_a_missed_one() {
    let desk = Desk::new();
    let missed = |turn: &str| {
        desk.write("won.txt", format!("a3b2a1d1c1/c3d2e5c5e2/red {turn}"));
        !desk.run("review won.txt --nodes 5000 --json").json()["moves"][0]["missed_win"].is_null()
    };
    let proof = desk.run("analyze a3b2a1c4c1/c3d2e5c5e2/white --nodes 500000 --lines 1 --json").json();
    assert!(proof["lines"][0]["loss_in"].is_u64(), "d1-c4 wins too");
    assert_eq!([missed("d1-c4"), missed("a3-a4")], [false, true]);
}

#[test]
fn a_beginner_gets_warnings_reasons_and_rules() {
    let desk = Desk::new();
    let text = desk.feed(&format!("play {THREATENED} --level 1"), "hint\nrules\ndraw\n3 c3\n").text();
    assert_has(
        &text,
        &[
            "Look out: white can win in 2 moves",
            "Hint: d5-c3 (stone 3)\nIt stops the win that starts with",
            "Nothing is captured",
            "The draw is declined",
            "Red plays d5-c3 (stone 3).",
        ],
    );
    assert!(!desk.run(&format!("play {THREATENED} --level 4")).text().contains("Look out"));
    assert_has(
        &desk.feed("play b3e3f3f2a1d3/c5d5b6e6b1a6/red", "hint\n").text(),
        &["It wins by force: a1-e2"],
    );
    assert_has(&desk.run("play --game dosa").text(), &["New to DOSA? Try --size 5 --level 1."]);
    // White is not lost here, so the reason is the same however far the search gets.
    assert_has(
        &desk.feed("play --two-players --time 50ms", "h8\nh9\ni8\ni9\nj8\nhint\nrules\n").text(),
        &["It stops the win that starts with", "double three"],
    );
}

#[test]
fn a_resignation_or_an_agreed_draw_is_saved_as_the_result() {
    let desk = Desk::new();
    for (name, input, ending, verdict) in [
        ("resigned.json", "resign\n1 a5\n", "White wins: resignation", "white won"),
        ("drawn.json", "draw\nno\ndraw\nyes\n1 a5\n", "A draw: by agreement", "a draw"),
    ] {
        let text = desk
            .feed(&format!("play --game dosa --size 6 --first red --two-players --save {name}"), input)
            .text();
        assert_has(&text, &[ending, "Try again: The game is over"]);
        assert_has(&desk.run(&format!("review {name} --depth 1")).text(), &[verdict]);
        assert_has(&desk.feed(&format!("play --resume {name}"), "undo\n").text(), &[ending, "red> "]);
    }
}

#[test]
fn a_dosa_game_speaks_turkish_by_option_or_locale() {
    let desk = Desk::new();
    let input = "İPUCU\nkurallar\nyardim\n1\n1 a1\n9\nxyz\npas\ngeri\n3 c3\nterk\nçık\n";
    let text = desk.feed(&format!("play {THREATENED} --level 1 --seed 1 --language tr"), input).text();
    assert_has(
        &text,
        &[
            "Dikkat: beyaz",
            "İpucu: d5-c3 (3 numaralı taş)",
            "tam 1 kare gitmeli",
            "Beyaz kazandı: terk",
            "kırmızı> ",
        ],
    );
    for word in text.split(|letter: char| !letter.is_alphabetic()) {
        assert!(
            !["the", "to", "is", "stone", "move", "again", "your"].contains(&word.to_lowercase().as_str()),
            "{word} in {text}"
        );
    }
    if cfg!(target_os = "linux") {
        let in_turkey =
            |line: &str| Run::of(desk.command(line).env("LC_ALL", "tr_TR.UTF-8").spawn().unwrap()).text();
        assert_has(&in_turkey("play --game dosa --size 5"), &["Kuraya göre"]);
        assert_has(&in_turkey("play --game dosa --size 5 --language en"), &["The lot says"]);
        assert_has(&in_turkey("play"), &["Beş taşını", "siyah> "]);
    }
}
