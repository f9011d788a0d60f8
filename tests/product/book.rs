//! The position database.

use serde_json::{Value, json};

use crate::support::*;

pub const TREE: &str = "(;SZ[15]C[root];B[hh]LB[ig:A][hg:B](;W[ig]C[indirect];B[ih];W[gh]C[one])(;W[gh];B[ih];W[ig]C[two];B[aa]LB[bb:远])(;W[hg];B[jf]))";

pub fn show(desk: &Desk, book: &str, position: &str) -> Value {
    desk.run(&format!("book show --book {book} {position} --json")).json()["book"].take()
}

pub fn moves(page: &Value) -> Vec<&str> {
    page["moves"].as_array().unwrap().iter().map(|known| known["move"].as_str().unwrap()).collect()
}

pub fn positions(desk: &Desk, book: &str) -> u64 {
    desk.run(&format!("book check --book {book} --json")).json()["positions"].as_u64().unwrap()
}

/// As [`random_games`], but with no result and a variation, so that none counts as a game.
fn random_studies(seed: u64, count: usize) -> String {
    random_games(seed, count).replace("RE[B+R]", "").replace(")", "(;B[aa])(;B[oo]))")
}

/// A game a line, of 30 random moves near the centre.
pub fn random_games(seed: u64, count: usize) -> String {
    let mut random = random(seed);
    let mut game = || {
        let points = rand::seq::index::sample(&mut random, 81, 30);
        let moves: String = (0..)
            .zip(points)
            .map(|(at, point)| {
                format!(
                    ";{}[{}{}]",
                    ["B", "W"][at % 2],
                    (b'd' + point as u8 % 9) as char,
                    (b'd' + point as u8 / 9) as char
                )
            })
            .collect();
        format!("(;SZ[15]RE[B+R]{moves})\n")
    };
    (0..count).map(|_| game()).collect()
}

#[test]
fn transpositions_and_mirror_images_are_one_entry() {
    let desk = Desk::new();
    desk.write("t.sgf", TREE);
    assert_eq!(desk.run("book import --book b t.sgf --json").json()["positions"], 9);
    for order in ["h8 i9 i8 g8", "h8 g8 i8 i9", "h8 g7 g8 i8", "h8 h7 h9 i9"] {
        assert_eq!(show(&desk, "b", order)["position"]["comment"], "one\ntwo", "{order}");
    }
    assert_eq!(moves(&show(&desk, "b", "h8 i9 i8 g8")), ["a15"]);
    assert_eq!(moves(&show(&desk, "b", "h8 g7 g8 i8")), ["o1"]);
    assert_eq!(show(&desk, "b", "h8 i9 i8 g8 --rule freestyle")["position"], Value::Null);
    assert_has(&desk.run("book show --book b h8").text(), &["i9", "indirect", "Label"]);
    assert_eq!(std::fs::read_dir(desk.path("")).unwrap().count(), 2);
}

#[test]
fn every_export_comes_back_whole() {
    let desk = Desk::new();
    desk.write("t.sgf", TREE);
    desk.write("more.sgf", random_studies(1, 20));
    desk.run("book import --book b t.sgf more.sgf").text();
    for ending in ["sgf", "lib", "db"] {
        desk.run(&format!("book export --book b out.{ending}")).text();
        desk.run(&format!("book import --book {ending}.book out.{ending}")).text();
        assert_eq!(positions(&desk, &format!("{ending}.book")), positions(&desk, "b"));
        for position in ["", "h8", "h8 g8 i8 i9", "h8 g8 i8 i9 a15"] {
            let facts = |book: &str| {
                let page = show(&desk, book, position);
                let mut labels: Vec<String> = page["moves"]
                    .as_array()
                    .unwrap()
                    .iter()
                    .map(|known| known["label"].to_string())
                    .collect();
                labels.retain(|label| label != "\"\"");
                labels.sort();
                (page["position"].clone(), labels)
            };
            assert_eq!(facts(&format!("{ending}.book")), facts("b"), "{ending} {position}");
        }
    }
    // A position that no moves lead to is a variation of its own.
    desk.run("book set --book b --black 'a1 c3' --white o15 --comment alone").text();
    desk.run("book export --book b all.sgf").text();
    assert_has(&desk.read("all.sgf"), &["C[alone]"]);
    desk.run("book export --book b b").fails(2, "must end in");
    desk.run("convert t.sgf b --to sgf").fails(1, "holds a book");
}

/// A position of a .db.
pub fn rapfi_record(key: &[u8], body: &[u8]) -> Vec<u8> {
    [&(key.len() as u16).to_le_bytes(), key, &(body.len() as u16).to_le_bytes(), body].concat()
}

#[test]
fn the_texts_of_an_old_database_are_guessed_together_and_stay_with_their_positions() {
    let desk = Desk::new();
    let texts =
        [("h8", 7, "Самый сильный первый ход, который ведёт к победе"), ("g8", 6, "plain"), ("f8", 5, "да")];
    let mut file = 3_u32.to_le_bytes().to_vec();
    for (_, x, text) in texts {
        let body = [&[255, 0, 0, 0, 0], &*encoding_rs::WINDOWS_1251.encode(text).0].concat();
        file.extend(rapfi_record(&[2, 15, 15, x, 7], &body));
    }
    desk.write("old.db", file);
    let guessed = desk.run("book import --book guessed old.db --json").json();
    assert_has(guessed["notes"][0].as_str().unwrap(), &["guessed to be windows-1251"]);
    assert_eq!(
        desk.run("book import --book named old.db --encoding cp1251 --json").json()["notes"],
        json!([])
    );
    for book in ["guessed", "named"] {
        for (position, _, text) in texts {
            assert_eq!(show(&desk, book, position)["position"]["comment"], text);
        }
    }
}

#[test]
fn a_broken_game_is_named_and_the_rest_are_kept_by_the_command_and_by_yixin_board() {
    let desk = Desk::new();
    desk.write("games.sgf", "(;SZ[15];B[hh];W[hg])\n(;SZ[15];B[hh];W[zz])\n(;SZ[15];B[hh];W[ig]C[last])");
    desk.run("book import --book command games.sgf").fails(1, "game 2");

    let mut brain = Brain::spawn(std::process::Command::new(BRAIN).current_dir(desk.path("")));
    brain.send("START 15\nINFO rule 4\nyxsetdatabase\nboard\nyxlibtodb\ngames.sgf");
    let lines = [(); 4].map(|()| brain.line());
    assert_has(&lines.join("\n"), &["Note: game 2 is left out", "Imported into the book board: 4 positions"]);
    brain.finish();
    for book in ["command", "board"] {
        assert_eq!(positions(&desk, book), 4, "{book}");
        assert_eq!(show(&desk, book, "h8 i9")["position"]["comment"], "last");
    }
}

#[test]
fn no_command_offers_what_a_book_cannot_obey() {
    let desk = Desk::new();
    for command in ["import", "show", "games", "export", "expand", "set", "delete", "check"] {
        let help = desk.run(&format!("book {command} --help")).text();
        for option in ["--layout", "--red", "--first", "--game "] {
            assert!(!help.contains(option), "{command} {option}");
        }
    }
    assert!(!desk.run("book export --help").text().contains("--engine"));
    desk.run("book set --book b h8 --comment x").text();
    desk.run("book export --book b out.sgf --engine Ada").fails(2, "only from a file");
}

#[test]
fn a_folder_of_records_is_imported() {
    let desk = Desk::new();
    std::fs::create_dir(desk.path("club")).unwrap();
    desk.write("club/a.sgf", "(;SZ[15];B[hh];W[hg])");
    desk.write("club/b.sgf", "(;SZ[15];B[hh];W[ig])");
    desk.run("book import --book b club").text();
    assert_eq!(positions(&desk, "b"), 4);
}

/// Laid out by hand from the format: h8 wins for black in 9, and h8 h9 has an estimate, a label and a comment.
#[test]
fn a_database_of_rapfi_keeps_its_values() {
    let desk = Desk::new();
    let won = rapfi_record(&[2, 15, 15, 7, 7], &[&b"w"[..], &(-29_992_i16).to_le_bytes(), &[83, 0]].concat());
    let judged =
        rapfi_record(&[2, 15, 15, 7, 7, 6, 7], &[&[255, 100, 0, 43, 0][..], b"@BTXT@66A\x08note"].concat());
    let file = [&2_u32.to_le_bytes()[..], &won, &judged].concat();
    desk.write("r.db", &file);
    desk.run("book import --book b r.db").text();
    assert_eq!(desk.run("book export --book b again.db").code, Some(0));
    desk.run("book import --book c again.db").text();
    for book in ["b", "c"] {
        let first = &show(&desk, book, "")["moves"][0];
        assert_eq!(
            [&first["move"], &first["result"], &first["plies"], &first["depth"]],
            [&json!("h8"), &json!("win"), &json!(9), &json!(20)]
        );
        let page = show(&desk, book, "h8 g8");
        assert_eq!(
            [&page["position"]["score"], &page["position"]["depth"], &page["position"]["comment"]],
            [&json!(100), &json!(10), &json!("note")]
        );
        assert!(["g9", "g7"].contains(&moves(&page)[0]) && page["moves"][0]["label"] == "A", "{page}");
    }
    desk.write("cut.db", &file[..file.len() - 3]);
    desk.run("book import --book d cut.db").fails(1, "damaged at position 2");
    assert_eq!(positions(&desk, "d"), 0);
}

#[test]
fn a_game_counts_once_however_often_it_is_imported_or_merged() {
    let desk = Desk::new();
    desk.write(
        "one.sgf",
        "(;SZ[15]RE[B+R];B[hh];W[ig])(;SZ[15]RE[B+R];B[hh];W[ig])(;SZ[15]RE[0];B[hh];W[gi])",
    );
    desk.write("two.sgf", "(;SZ[15]RE[W+R];B[hh];W[hg])(;SZ[15];B[hh];W[aa])");
    desk.run("book import --book a one.sgf one.sgf --json").text();
    desk.run("book import --book b one.sgf two.sgf").text();
    desk.run("book merge --book a b b --json").text();
    assert_eq!(show(&desk, "a", "h8")["position"]["games"], json!({ "black": 2, "drawn": 1, "white": 1 }));
    assert_eq!(show(&desk, "a", "h8 i7")["position"]["games"], json!({ "black": 2, "drawn": 1, "white": 0 }));
    desk.run("match --nodes 300 --games 2 --out m").text();
    assert_eq!(desk.run("book import --book a m --json").json()["new_games"], 2);
    desk.run("book merge --book a a").fails(1, "the book itself");
}

#[test]
fn expansion_backs_values_up_and_goes_on_where_it_stopped() {
    let desk = Desk::new();
    let expand = |book: &str, searches: usize| {
        desk.run(&format!("book expand --book {book} h8 h9 h6 i7 --nodes 3000 --searches {searches} --json"))
            .text()
    };
    let searched =
        |steps: &str, at: usize| steps.lines().nth(at).unwrap().parse::<Value>().unwrap()["moves"].clone();
    let whole = expand("whole", 12);
    expand("parts", 5);
    // Later steps may differ, since the second run starts with an empty hash table.
    assert_eq!(searched(&expand("parts", 7), 0), searched(&whole, 5));
    assert_ne!(searched(&whole, 5), searched(&whole, 0));
    let page = show(&desk, "whole", "h8 h9 h6 i7");
    let best = &page["moves"][0];
    assert!(
        best["backed_up"] == true && page["position"]["score"].as_i64() >= best["score"].as_i64(),
        "{page}"
    );

    // The deeper search stays in a merge, whichever comes first.
    desk.run("analyze h8 h9 h6 i7 --book deep --remember --nodes 40000").text();
    desk.run("book merge --book whole deep").text();
    desk.run("book merge --book deep parts").text();
    let nodes = |book: &str| show(&desk, book, "h8 h9 h6 i7")["position"]["nodes"].as_u64().unwrap();
    assert!(nodes("whole") >= 40_000 && nodes("whole") == nodes("deep"));

    let text = desk.run("book expand --book won h8 a1 i8 a3 j8 a5 --nodes 3000").text();
    assert_has(&text, &["every line has a forced result", "wins in 3"]);
}

#[test]
fn expansion_under_a_rule_fills_the_openings_table() {
    let desk = Desk::new();
    desk.run(
        "book expand --book b h8 h9 h6 --opening-rule yamaguchi --declared 5 --nodes 4000 --searches 22",
    )
    .text();
    let found = desk.run("book show --book b h8 h9 h6 --opening-rule yamaguchi --declared 5 --json").json();
    let table = found["table"].as_array().unwrap();
    assert!(
        table.len() >= 3 && table.iter().all(|row| row["fifths"].as_array().unwrap().len() == 5),
        "{found}"
    );
    assert_eq!(
        found["advice"]["score"].as_i64(),
        table.iter().map(|row| row["fifths"][4]["score"].as_i64()).min().unwrap()
    );
}

#[test]
fn a_correction_reaches_the_positions_before_it_and_a_deletion_spares_other_lines() {
    let desk = Desk::new();
    desk.write("t.sgf", TREE);
    desk.run("book import --book b t.sgf").text();
    desk.run("book set --book b h8 i9 i8 g8 --proved loss").text();
    for parent in ["h8 i9 i8", "h8 g8 i8"] {
        assert_eq!(show(&desk, "b", parent)["position"]["result"], "win");
    }
    // One losing move proves nothing.
    assert_eq!(show(&desk, "b", "h8 i9")["position"]["result"], Value::Null);
    desk.run("book set --book b h8 i9 i8 g8 --score -40 --comment '' --label c3=x").text();
    assert_eq!(show(&desk, "b", "h8 g8 i8")["position"]["result"], Value::Null);
    assert_eq!(show(&desk, "b", "h8 g8 i8")["moves"][0]["score"], 40);

    assert_eq!(desk.run("book delete --book b h8 i9 --all --json").json()["deleted"], 2);
    assert!(moves(&show(&desk, "b", "h8 g8 i8 i9")).contains(&"a15"));
    desk.run("book delete --book b h8 i9").fails(1, "does not have");
    desk.run("book delete --book b").fails(2, "name the position");
}

#[test]
fn the_brain_analysis_and_review_say_what_came_from_the_book() {
    let desk = Desk::new();
    desk.run("book set --book b h8 a1 --mark best").text();
    desk.run("book set --book b h8 a1 b2 --proved loss").text();
    let book = desk.path("b");
    let before = std::fs::read(&book).unwrap();
    let mut brain = Brain::spawn(std::process::Command::new(BRAIN).arg("--book").arg(&book));
    brain.send("START 15\nINFO rule 4\nINFO max_node 500\nTURN 7,7");
    assert_eq!(
        [brain.line(), brain.line(), brain.line()],
        ["OK", "MESSAGE book move 0,14, marked as the best", "0,14"]
    );
    brain.send("START 15\nINFO rule 0\nTURN 7,7");
    assert_ne!([brain.answer(), brain.answer()][1], "0,14");
    brain.finish();
    assert!(std::fs::read(&book).unwrap() == before);

    assert_has(&desk.run("analyze h8 a1 --book b --nodes 500").text(), &["The move from the book: b2"]);
    desk.write("g.txt", "h8 a1 o15 i9");
    let text = desk.run("review g.txt --book b --nodes 500").text();
    assert_has(&text, &["follows the book up to move 2", "better, from the book: b2"]);
}

#[test]
fn a_library_that_is_read_in_pieces_gives_the_same_book() {
    let desk = Desk::new();
    desk.write("games.sgf", random_studies(4, 900).replace("[oo]", "[oo]C[end]LB[ab:z]"));
    desk.run("book import --book whole games.sgf").text();
    desk.run("book export --book whole large.lib").text();
    assert!(
        desk.run("book import --book pieces large.lib --json").json()["positions"].as_u64() > Some(24_000)
    );
    for book in ["whole", "pieces"] {
        desk.run(&format!("book export --book {book} {book}.db")).text();
    }
    assert!(std::fs::read(desk.path("whole.db")).unwrap() == std::fs::read(desk.path("pieces.db")).unwrap());
}
