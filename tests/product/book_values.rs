//! What a book's values rest on, and that none is false.

use rand::Rng;
use rand::seq::IndexedRandom;
use serde_json::{Value, json};

use crate::book::show;
use crate::support::*;

/// Black has an open three, and wins in three plies.
const WON: &str = "f6 o15 f7 o13 f8 o11";

fn verdict(entry: &Value) -> [&Value; 2] {
    [&entry["result"], &entry["basis"]]
}

fn row<'a>(page: &'a Value, point: &str) -> &'a Value {
    page["moves"].as_array().unwrap().iter().find(|known| known["move"] == point).unwrap_or(&Value::Null)
}

#[test]
fn only_a_checked_proof_is_called_proved() {
    let desk = Desk::new();
    desk.run(&format!("book set --book b {WON} --proved win")).text();
    assert_eq!(verdict(&show(&desk, "b", WON)["position"]), ["win", "asserted"]);
    desk.run(&format!("analyze {WON} --book b --remember --nodes 3000")).text();
    let found = show(&desk, "b", WON)["position"].take();
    assert_eq!(verdict(&found), ["win", "found"]);
    assert_eq!(found["proved"], Value::Null);
    assert!(!desk.run(&format!("book show --book b {WON}")).text().contains("proved"));
    desk.run(&format!("solve {WON} --book b --remember")).text();
    let proved = show(&desk, "b", WON)["position"].take();
    assert_eq!(
        [&proved["proved"], &proved["basis"], &proved["plies"]],
        [&json!("win"), &json!("proved"), &json!(3)]
    );
}

#[test]
fn a_search_of_some_moves_says_nothing_of_the_others() {
    let desk = Desk::new();
    // White must block the three, and both blocks are to be avoided.
    let three = "f6 e7 f7 d7 f8";
    for block in ["f5", "f9"] {
        desk.run(&format!("book set --book b {three} {block} --mark avoid")).text();
    }
    let rows = "5,9,2\n4,8,1\n5,8,2\n3,8,1\n5,7,2";
    let script = format!("yxshowinfo\nSTART 15\nINFO rule 2\nINFO max_node 3000\nBOARD\n{rows}\nDONE\n");
    assert_has(&desk.feed("brain --book b", &script).text(), &["-M"]);
    desk.run(&format!("analyze {three} --exclude 'f5 f9' --book b --remember --nodes 3000")).text();
    let page = show(&desk, "b", three);
    assert!(page["moves"].as_array().unwrap().iter().any(|known| known["result"] == "loss"));
    assert_eq!(page["position"]["chance"], Value::Null);

    // The search counts again once they have values, and what follows from assertions is asserted.
    for block in ["f5", "f9"] {
        desk.run(&format!("book set --book b {three} {block} --proved win")).text();
    }
    assert_eq!(verdict(&show(&desk, "b", three)["position"]), ["loss", "asserted"]);
    desk.run(&format!("book delete --book b {three} f9")).text();
    assert_eq!(show(&desk, "b", three)["position"]["result"], Value::Null);
}

#[test]
fn a_value_holds_only_under_its_set_up() {
    let desk = Desk::new();
    let short = format!("{WON} --max-plies 8");
    desk.run(&format!("analyze {short} --book b --remember --nodes 3000")).text();
    assert_eq!(show(&desk, "b", &short)["position"]["score"], 0);
    assert_eq!(show(&desk, "b", WON)["position"]["chance"], Value::Null);
    desk.run(&format!("analyze {WON} --book b --remember --nodes 3000")).text();
    assert_eq!(show(&desk, "b", &format!("{WON} --max-plies 200"))["position"]["result"], "win");
    assert_eq!(show(&desk, "b", &short)["position"]["score"], 0);
    desk.run("book merge --book merged b").text();
    assert_eq!(show(&desk, "merged", &short), show(&desk, "b", &short));

    // Dead stones close both ends of the three.
    desk.run(&format!("analyze {WON} --rule freestyle --book b --remember --nodes 3000")).text();
    let board = "5,9,1\n14,0,2\n5,8,1\n14,2,2\n5,7,1\n14,4,2";
    let play = |dead: &str| {
        let script = format!("START 15\nINFO rule 2\nINFO max_node 500\nBOARD\n{board}{dead}\nDONE\n");
        desk.feed("brain --book b", &script).text()
    };
    assert_has(&play(""), &["book move"]);
    assert!(!play("\n5,5,3\n5,11,3").contains("book move"));
}

#[test]
fn a_foul_does_not_take_the_value_of_the_position_that_it_would_make() {
    let desk = Desk::new();
    let [black, white] = ["g8 i8 h7 h9", "a1 a3 a5 o1"];
    desk.run(&format!("analyze --black '{black} h8' --white '{white}' --book b --remember --nodes 20000"))
        .text();
    desk.write("foul.sgf", "(;SZ[15]RU[renju];B[gh];W[ao];B[ih];W[am];B[hi];W[ak];B[hg];W[oo];B[hh])");
    desk.run("book import --book c foul.sgf").text();
    desk.run("book merge --book c b").text();
    assert_eq!(
        show(&desk, "c", &format!("--black '{black} h8' --white '{white}'"))["position"]["result"],
        "loss"
    );
    let page = show(&desk, "c", &format!("--black '{black}' --white '{white}'"));
    assert_eq!(row(&page, "h8")["only_label"], false);
    assert_eq!([&page["position"]["result"], &row(&page, "h8")["result"]], [&Value::Null; 2]);
}

#[test]
fn every_conflict_is_named_and_the_firmer_result_stays() {
    let desk = Desk::new();
    let make = |book: &str| {
        desk.run(&format!("analyze {WON} --book found{book} --remember --nodes 3000")).text();
        desk.run(&format!("book set --book false{book} {WON} --proved loss")).text();
    };
    ["1", "2", "3"].into_iter().for_each(make);
    assert_eq!(desk.run("book export --book false3 false.db").code, Some(0));
    let search = format!("analyze {WON} --remember --nodes 3000");
    for (book, command) in [
        ("found1", "book merge false1"),
        ("false2", "book merge found2"),
        ("found3", "book import false.db"),
        ("false3", &search),
    ] {
        let run = desk.run(&format!("{command} --book {book}"));
        let words = [
            "conflict at ",
            "\"black wins in 3 (found by a search)\" stands",
            "\"black loses (asserted)\" does not",
        ];
        assert_has(&run.err, &words);
        let position = show(&desk, book, WON)["position"].take();
        assert_eq!(
            (verdict(&position), &position["conflict"]),
            ([&json!("win"), &json!("found")], &Value::Null)
        );
    }
    for edit in ["--proved loss", "--score -5"] {
        desk.run(&format!("book set --book found1 {WON} {edit}"))
            .fails(1, "conflict: the side to move wins in 3");
    }

    // Of two assertions neither is firmer, so both stay in view.
    desk.run("book set --book both h8 --proved loss").text();
    assert_has(&desk.run("book set --book both h8 h9 --proved loss").err, &["conflict at h8:"]);
    assert_eq!(show(&desk, "both", "h8")["position"]["conflict"], "win");
}

#[test]
fn a_finished_game_a_drawing_move_and_a_new_line_all_count_against_a_false_result() {
    let desk = Desk::new();
    desk.run(&format!("book set --book b {WON} f9 a1 f10 --proved win")).fails(1, "loses in 0 (proved)");
    desk.run(&format!("analyze {WON} f9 --book b --remember --nodes 3000")).text();
    assert_has(
        &desk.run(&format!("book set --book b {WON} f9 a1 --proved draw")).err,
        &["draws (asserted)\" does not"],
    );
    assert_has(&desk.run("book check --book b").err, &["conflict at "]);

    desk.run("book set --book c h8 h9 i9 g7 i8 --proved loss").text();
    desk.run("book set --book c h8 h9 i8 g7 --proved loss --mark best").text();
    desk.write("line.txt", "h8 h9 i8 g7 i9");
    assert_has(&desk.run("book import --book c line.txt").err, &["\"black wins (asserted)\" does not"]);
    desk.run("book set --book d h8 h9 i8 g7 --mark avoid").text();
    assert_has(&desk.run("book merge --book c d").err, &["the mark best stands, and avoid does not"]);
}

#[test]
fn a_backed_up_result_does_not_come_back_from_a_db_as_an_assertion() {
    let desk = Desk::new();
    desk.run("book set --book b h8 h9 --proved loss").text();
    assert_has(
        &desk.run("book export --book b b.db").err,
        &["1 results that were found, proved or backed up"],
    );
    desk.run("book import --book b b.db").text();
    desk.run("book set --book b h8 h9 --proved none").text();
    assert_eq!(show(&desk, "b", "h8")["position"]["result"], Value::Null);
}

#[test]
fn a_table_takes_only_fifth_moves_that_a_search_has_shown_to_be_the_best() {
    let desk = Desk::new();
    // One fifth move is far the best here.
    let four = "h8 h9 h6 g10";
    let table =
        || desk.run(&format!("book show --book b {four} --opening-rule rif --json")).json()["table"].take();
    for corner in ["a1", "o15"] {
        desk.run(&format!("analyze {four} {corner} --book b --remember --nodes 2000")).text();
    }
    assert_eq!(table(), Value::Null);
    let best =
        desk.run(&format!("analyze {four} --lines 1 --nodes 20000 --json")).json()["lines"][0]["move"].take();
    desk.run(&format!("analyze {four} --exclude {best} --book b --remember --nodes 5000")).text();
    assert_eq!(table(), Value::Null);
    desk.run(&format!("book expand --book b {four} --opening-rule rif --nodes 20000 --searches 1")).text();
    assert!(table()[0]["fifths"].as_array().unwrap().iter().any(|cell| cell["move"] == best));

    // A drawn cell needs no search, but the others do.
    let kept = table()[0]["fifths"][1]["move"].take();
    desk.run(&format!("book set --book b {four} {kept} --proved draw")).text();
    assert_has(
        &desk
            .run(&format!("book expand --book b {four} --opening-rule rif --nodes 2000 --searches 3"))
            .text(),
        &["Saved 3"],
    );
}

/// Makes random changes around a sharp position, and then has a deeper search judge every result that is not
/// asserted. Returns how many it judged.
fn random_changes(seed: u64, steps: usize) -> usize {
    let desk = Desk::new();
    let mut random = random(seed);
    let starts = ["f6 e7 f7 d7", "h8 h9 i9 g7 i8 j10", "h8 i9 g9 i7 i8 j8 g8", "h8 a1 h9 i9 i8 b3"];
    let mut positions = vec![starts[seed as usize % starts.len()].to_owned()];
    let limit_of = |position: &str, is_short: bool| {
        if is_short {
            format!("--max-plies {}", position.split(' ').count().max(7) / 4 * 4 + 6)
        } else {
            String::new()
        }
    };
    for _ in 0..steps {
        let position = positions.choose(&mut random).unwrap().clone();
        let asked = format!("{position} {}", limit_of(&position, random.random_ratio(1, 5)));
        let book = if random.random_ratio(1, 4) { "other" } else { "b" };
        let nodes = [30, 300, 3000].choose(&mut random).unwrap();
        let lines =
            desk.run(&format!("analyze {position} --nodes 1500 --lines 4 --json")).json()["lines"].take();
        let best: Vec<&str> =
            lines.as_array().unwrap().iter().map(|line| line["move"].as_str().unwrap()).collect();
        let Some(&next) = best.choose(&mut random) else { continue };
        positions.push(format!("{position} {next}"));
        let excluded = best[..best.len().min(2)].join(" ");
        let result = ["win", "loss", "draw", "none"].choose(&mut random).unwrap();
        let command = match random.random_range(0..13) {
            0..3 => {
                format!("analyze {asked} --remember --nodes {nodes} --lines {}", random.random_range(1..6))
            }
            3 | 4 => format!("analyze {asked} --remember --nodes {nodes} --exclude '{excluded}'"),
            5 => format!("book expand {asked} --nodes 1500 --searches 4"),
            6 => format!("book set {position} {next} --mark avoid"),
            7 => format!("book set {position} {next} --proved {result}"),
            8 => format!("book delete {position} {next}"),
            9 => format!("solve {asked} --remember --nodes 3000"),
            10 => format!("book merge {}", if book == "b" { "other" } else { "b" }),
            11 => {
                // Another order of the same moves.
                let line = positions[positions.len() - 1].clone();
                let mut moves: Vec<&str> = line.split(' ').collect();
                let last = moves.len() - 1;
                moves.swap(last, last - 2);
                desk.write("line.txt", moves.join(" "));
                "book import line.txt".into()
            }
            _ => {
                desk.run("book export --book b round.db --force");
                "book import round.db".into()
            }
        };
        let run = desk.run(&format!("{command} --book {book}"));
        assert!(matches!(run.code, Some(0 | 1)) && !run.err.contains("damaged"), "{command}: {}", run.err);
        // Two results that searches have found never contradict each other.
        assert!(
            !run.err.contains("search)\" does not") && !run.err.contains("proved)\" does not"),
            "{}",
            run.err
        );
    }

    // A new book works every value out anew.
    desk.run("book merge --book fresh b");
    let mut judged = 0;
    positions.sort();
    positions.dedup();
    for (position, is_short) in positions.iter().flat_map(|position| [(position, false), (position, true)]) {
        let asked = format!("{position} {}", limit_of(position, is_short));
        let entry = show(&desk, "b", &asked)["position"].take();
        let anew = show(&desk, "fresh", &asked)["position"].take();
        assert_eq!((verdict(&entry), &entry["chance"]), (verdict(&anew), &anew["chance"]), "{seed}, {asked}");
        if entry["result"].is_null() || entry["basis"] == "asserted" || entry["plies"] == 0 {
            continue;
        }
        let deep = desk.run(&format!("analyze {asked} --nodes 150000 --lines 1 --json")).json();
        let Some(best) = deep["lines"].get(0) else { continue };
        let found = if best["win_in"].is_u64() {
            "win"
        } else if best["loss_in"].is_u64() {
            "loss"
        } else {
            "open"
        };
        let is_short_result = entry["plies"].as_u64().is_some_and(|plies| plies <= 9);
        assert!(
            entry["result"] == found || (found == "open" && !is_short_result),
            "{seed}, {asked}: {entry} {best}"
        );
        judged += 1;
    }
    judged
}

#[test]
fn random_changes_leave_no_false_result() {
    assert!((0..3).map(|seed| random_changes(seed, 45)).sum::<usize>() >= 5);
}

#[test]
#[ignore = "long"]
fn many_random_changes_leave_no_false_result() {
    let judged: usize = (3..27).map(|seed| random_changes(seed, 100)).sum();
    assert!(judged >= 150, "{judged}");
    println!("{judged} results were judged");
}
