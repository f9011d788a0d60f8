//! What a book gives to Rapfi and Yixin-Board, and takes from them.

use std::io::Read;

use serde_json::json;

use crate::book::{moves, rapfi_record, show};
use crate::support::*;

fn database(records: &[Vec<u8>]) -> Vec<u8> {
    [(records.len() as u32).to_le_bytes().to_vec(), records.concat()].concat()
}

#[test]
fn a_label_is_written_at_the_least_mirror_image_of_its_point_and_has_one_row() {
    let desk = Desk::new();
    desk.run("book set --book b h8 --label k6=C").text();
    desk.run("book set --book b h8 e10 --comment mirrored").text();
    assert_eq!(moves(&show(&desk, "b", "h8")), ["e10"]);
    assert_eq!(show(&desk, "b", "h8")["moves"][0]["label"], "C");
    desk.run("book export --book b out.db").text();
    let mut bytes = Vec::new();
    let file = std::fs::File::open(desk.path("out.db")).unwrap();
    lz4_flex::frame::FrameDecoder::new(file).read_to_end(&mut bytes).unwrap();
    // Of the eight images of column 10 and row 9, the least row is 4, and its least column is 5.
    assert_has(&String::from_utf8_lossy(&bytes), &["@BTXT@54C"]);
}

#[test]
fn a_forced_score_is_an_asserted_result_and_is_backed_up() {
    let desk = Desk::new();
    let record = |x: u8, letter: u8, points: i16, bound: u8| {
        let [low, high] = points.to_le_bytes();
        rapfi_record(&[2, 15, 15, x, 7], &[letter, low, high, 40 + bound, 0])
    };
    let records = [
        record(7, 255, -29_500, 3),
        record(6, 255, 29_990, 2),
        record(5, 255, 29_500, 1),
        record(4, b'x', -30_003, 3),
    ];
    desk.write("r.db", database(&records));
    desk.run("book import --book b r.db").text();
    let fields = |position: &str| {
        let entry = show(&desk, "b", position)["position"].take();
        json!([entry["result"], entry["plies"], entry["basis"], entry["score"]])
    };
    assert_eq!(fields("h8"), json!(["loss", null, "asserted", null]));
    assert_eq!(fields(""), json!(["win", null, "asserted", null]));
    assert_eq!(fields("g8"), json!(["win", 10, "asserted", null]));
    // Neither a bound from above nor the code of a blocked move is a value.
    assert_eq!(
        [fields("f8"), fields("e8")],
        [json!([null, null, null, null]), json!([null, null, null, null])]
    );
}

#[test]
fn an_export_says_what_it_loses_and_counts_what_it_has() {
    let desk = Desk::new();
    desk.run("book set --book b h8 h9 --proved loss --mark best").text();
    desk.run("book set --book b h8 --max-plies 50 --score 5").text();
    assert_has(&desk.run("book export --book b b.db").err, &["1 marks are left out", "other move limits"]);

    desk.write("alone.db", database(&[rapfi_record(&[2, 15, 15, 3, 3, 9, 9], &[255, 1, 0, 3, 0])]));
    desk.run("book import --book alone alone.db").text();
    desk.run("book export --book alone alone.lib").fails(1, "1 positions that no line of moves reaches");
    assert!(!desk.path("alone.lib").exists());
    desk.run("book import --book b alone.db").text();
    assert_eq!(desk.run("book export --book b b.lib").out, "Wrote 3 positions to b.lib.\n");
    assert_eq!(desk.run("book export --book b b.sgf").out, "Wrote 4 positions to b.sgf.\n");
}

#[test]
fn an_edit_in_yixin_board_changes_only_its_field() {
    let desk = Desk::new();
    // The mask, the letter, the score and the depth; then the letter, score, depth, bound and tag that follow.
    let edits = [
        ("2 -1 120 0", "-1 120 0 3 35%"),
        ("1 87 0 0", "119 120 0 3 W*"),
        ("2 -1 -40 0", "119 -40 0 3 W*"),
        ("4 -1 0 17", "119 -40 17 3 W*"),
        ("1 -1 0 0", "-1 -40 17 3 55%"),
        ("1 120 0 0", "120 -40 17 3 x"),
        ("1 -1 0 0", "-1 -40 17 3 55%"),
        ("3 119 -29992 0", "119 -29992 17 3 W9"),
    ];
    let commands: String =
        edits.iter().map(|(edit, _)| format!("yxedittvddatabase {edit}\n7,7\ndone\n")).collect();
    let text = desk.feed("brain", &format!("START 15\nINFO rule 4\nyxsetdatabase\nb\n{commands}")).text();
    let answers: Vec<&str> =
        text.lines().filter_map(|line| line.strip_prefix("MESSAGE DATABASE ONE ")).collect();
    assert_eq!(answers, edits.map(|(_, answer)| answer), "{text}");
}
