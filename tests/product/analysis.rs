//! `stoneline solve`, `analyze` and `review`.

use serde_json::json;

use crate::support::*;

const FOUR_THREE: &str = "--black 'h8 i8 j8 k9 k10' --white g8 --attacker black";

#[test]
fn solve_has_three_answers() {
    let desk = Desk::new();
    let win = desk.run(&format!("solve --vcf {FOUR_THREE} --shortest --verify --json")).json();
    assert_eq!(
        [&win["answer"], &win["line"][0], &win["moves"], &win["verified"]],
        [&json!("win"), &json!("k8"), &json!(2), &json!(true)]
    );
    assert_has(
        &desk.run("solve --vcf H8i9").text(),
        &["renju 15x15, black to move", "none: black has no VCF"],
    );
    assert_eq!(desk.run("solve --vct h8 i9 h9 a1 --time 0s --json").json()["answer"], "unknown");
    desk.run("solve --vcf h8 i9 h8").fails(1, "move 3: h8 is occupied");
    desk.run("solve absent.sgf").fails(1, "cannot read absent.sgf");
    desk.run("solve --rule caro h8").fails(1, "caro");
}

#[test]
fn a_proof_tree_is_sgf_whose_main_line_is_the_answer() {
    let desk = Desk::new();
    let line = desk
        .run("solve --vct --black 'a1 o1' --white 'f8 g8 h6 h7' --attacker white --tree proof.sgf --json")
        .json()["line"]
        .to_string();
    assert_eq!(crate::formats::main_points(&crate::formats::one(desk.read("proof.sgf"))), points(&line));
    assert_has(&desk.read("proof.sgf"), &["PL[W]", "B[]C[Any other move.]"]);
}

#[test]
fn a_batch_goes_on_past_a_broken_row() {
    let desk = Desk::new();
    let rows = "\u{feff}ID\tKind\tAttacker\tBlack\tWhite\r\nbad\tvcf\tblack\tz9\t\r\n\t\t\r\ngood\tVCF\tBlack\t\"h8 i8 j8\"\ta1\r\nlater\tvct\twhite\th8\ta1\r\n";
    desk.write("set.tsv", rows);
    let run = desk.run("solve --batch set.tsv --vcf").fails(1, "set.tsv: line 2: z9 is off");
    assert_has(&run.out, &["good\t", "1 win, 0 none, 0 unknown"]);
}

#[test]
fn analyze_explains_fouls_and_lost_positions() {
    let text = Desk::new()
        .run("analyze --black 'f8 g8 h6 h7 m13' --white 'i9 j10 k11 l12 a1' --nodes 2000 --move h8")
        .text();
    assert_has(
        &text,
        &[
            "renju 15x15, black to move",
            "h8, double three (f8 g8 h8 and h8 h7 h6)",
            "Black has lost",
            "h8 is forbidden",
            " # ",
        ],
    );
    assert_has(
        &Desk::new().run("analyze h8 a1 i8 a2 j8 a3 k8 a4 l8").text(),
        &["The game is over: black wins"],
    );
}

#[test]
fn analyze_counts_mirror_images_once_and_answers_why_not() {
    let desk = Desk::new();
    let lines = desk.run("analyze h8 --lines 200 --depth 1 --json").json()["lines"].as_array().unwrap().len();
    assert_eq!(lines, 7);
    let result = desk.run(&format!("analyze {FOUR_THREE} --nodes 9000 --move a1 --json")).json();
    assert_eq!([&result["lines"][0]["win_in"], &result["move"]["move"]], [&json!(5), &json!("a1")]);
    let best = desk.run(&format!("analyze {FOUR_THREE} --nodes 9000 --exclude k8 --json")).json();
    assert_ne!(best["lines"][0]["move"], "k8");
    let dosa = desk.run("analyze --game dosa --size 6 a1-a2 --lines 2 --depth 3 --json").json();
    assert_eq!((&dosa["to_move"], dosa["lines"].as_array().unwrap().len()), (&json!("red"), 2));
}

#[test]
fn analyze_splits_the_chance_into_wins_draws_and_losses() {
    let (desk, line) = (Desk::new(), "analyze h8 h9 i9 g7 --nodes 5000");
    let best = desk.run(&format!("{line} --json")).json()["lines"][0].clone();
    let [chance, draw] = ["chance", "draw"].map(|field| best[field].as_f64().unwrap());
    assert!(draw > 0.0 && draw / 2.0 < chance.min(1.0 - chance), "{best}");
    let text = desk.run(line).text();
    let sentence = text.lines().find(|line| line.contains("black wins")).unwrap();
    let shares: Vec<f64> =
        sentence.split(' ').filter_map(|word| word.split_once('%')?.0.parse().ok()).collect();
    assert_eq!(shares.iter().sum::<f64>(), 100.0);
    assert!((shares[0] + shares[1] / 2.0 - 100.0 * chance).abs() < 1.0, "{sentence}");
    assert_eq!(
        desk.run(&format!("analyze {FOUR_THREE} --nodes 9000 --json")).json()["lines"][0]["draw"],
        0.0
    );
    assert!(desk.run("analyze --game dosa --depth 2 --json").json()["lines"][0]["draw"].is_null());
}

#[test]
fn defences_sort_every_reply() {
    let result = Desk::new().run("analyze h8 a1 i8 o1 j8 --defences --vcf --time 1m --json").json();
    let with = |status: &str| {
        result["defences"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|reply| reply["status"] == status)
            .map(|reply| reply["move"].as_str().unwrap())
            .collect::<Vec<_>>()
    };
    assert_eq!((with("holding"), with("losing").len()), (vec!["g8", "k8"], 218));
}

#[test]
fn review_finds_the_missed_win_and_the_losing_move_and_goes_on_past_a_broken_file() {
    let desk = Desk::new();
    // Black ignores its own open three, and then white's.
    desk.write("game.txt", "h8 c3 i8 d3 j8 o15 a15 e3 a13 f3 g3 b3");
    desk.write("broken.txt", "h8\nh8");
    let run = desk
        .run("review broken.txt game.txt --nodes 5000 --json --sgf notes.sgf")
        .fails(1, "broken.txt: line 2");
    let review: serde_json::Value = run.out.parse().unwrap();
    assert_eq!(
        [&review["winner"], &review["losing_move"], &review["moves"][8]["missed_win"]["method"]],
        [&json!("white"), &json!(9), &json!("vcf")]
    );
    assert_eq!([&review["moves"][8]["blunder"], &review["moves"][11]["chance"]], [&json!(true), &json!(1.0)]);
    assert_has(&desk.read("notes.sgf"), &["loses the game", "BM[1]"]);
    assert_eq!(desk.run("convert notes.sgf -").out.trim(), desk.read("game.txt"));
    assert_has(
        &desk.run("review game.txt --nodes 5000").text(),
        &["white wins with a five", "9. black a13: loses the game"],
    );
    desk.run("review game.txt --sgf game.txt").fails(1, "will not be overwritten");
}

#[test]
fn completions_and_the_man_page_cover_the_commands() {
    assert_has(&Desk::new().run("completions bash").text(), &["selfplay", "--turn-time"]);
    assert_has(&Desk::new().run("man").text(), &[".TH stoneline", "STONELINE DOSA PERFT", "turn\\-time"]);
}
