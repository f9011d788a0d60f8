//! The brain under Yixin-Board, beyond what the transcripts can say.

use crate::support::*;

const HELLO: &str = "info show_detail 3\nyxshowinfo\nSTART 15\nINFO rule 2\nINFO max_node 3000";

/// Every line that `commands` bring about.
fn exchange(brain: &mut Brain, commands: &str) -> String {
    brain.send(commands).send("ABOUT");
    let lines = std::iter::repeat_with(|| brain.line()).take_while(|line| !line.starts_with("name="));
    let text: String = lines.map(|line| line + "\n").collect();
    assert!(!text.contains("ERROR") && !text.contains("UNKNOWN"), "{commands}: {text}");
    text
}

fn greeted() -> Brain {
    let mut brain = Brain::start("");
    exchange(&mut brain, HELLO);
    brain
}

#[test]
fn points_are_named_as_the_board_names_them() {
    let mut brain = greeted();
    // Black's four lies in row 2 from the top, and ends in column 7.
    let board = "start 15\nboard\n2,3,1\n2,2,2\n2,4,1\n9,9,2\n2,5,1\n9,11,2\n2,6,1\n11,9,2\ndone";
    assert_has(
        &exchange(&mut brain, board),
        &[" 100% (+M1) H13 |", "REALTIME PV H13", "INFO WINRATE 1.0000\nINFO BESTLINE 2,7\nINFO PV DONE"],
    );
    assert!(!exchange(&mut brain, &format!("info show_detail 1\n{board}")).contains("\nINFO"));

    let text = exchange(&mut Brain::start("--messages pygomo"), &format!("INFO max_node 500\n{board}"));
    assert_has(&text, &["MESSAGE depth ", " ev +M1 n ", " n/ms ", " pv C8\n"]);
}

#[test]
fn the_database_buttons_work_on_a_book() {
    let desk = Desk::new();
    desk.write("t.sgf", "(;SZ[15];B[hh];W[ii]C[from a file];B[aa])");
    let path = |name: &str| desk.path(name).display().to_string();
    let mut brain = greeted();
    let mut say = |commands: &str| exchange(&mut brain, commands);
    assert_has(&say("yxsavedatabase"), &["No book is open"]);
    assert_has(&say(&format!("yxsetdatabase\n{}", path("my book.db"))), &["Made the book"]);

    // Version 3 sends the first row straight after the closing quote.
    say("yxedittextdatabase \"one \\\"two\\\"\r\n\r\nend\"7,7\ndone");
    say("yxeditlabeldatabase 6,8 远A\n7,7\ndone");
    say("yxedittvddatabase 1 119 0 0\n7,7\n6,7\ndone");
    let shown = say("yxquerydatabaseallt\n7,7\ndone");
    let won = u16::from_be_bytes(*b"W*");
    assert_has(
        &shown,
        &[
            &format!("DATABASE 6 7 {won} "),
            "DATABASE 6 8 -1 0 0 0 0 远A",
            "DATABASE TEXT \"one \\\"two\\\"\n\nend\"",
        ],
    );
    assert_has(&say("start 15\nboard\n7,7,2\ndone"), &["book move H9"]);
    assert_has(&say("yxdeletedatabaseall w\n7,7\ndone"), &["deleted: 1."]);

    say("start 15\nyxboard\n7,7,2\ndone\nyxnbest 2");
    say("yxedittvddatabase 2 -1 -200 0\n7,7\n0,0\ndone");
    for (detail, tag) in [(1, *b"\x00\x0073"), (3, *b"\x0073%")] {
        let shown = say(&format!("info show_detail {detail}\nyxquerydatabaseall\n7,7\ndone"));
        assert_has(&shown, &[&format!("DATABASE 0 0 {} -200 ", u32::from_be_bytes(tag))]);
    }
    assert_has(&say("yxquerydatabaseone\n7,7\ndone"), &["DATABASE ONE -1 ", "%"]);
    assert_has(
        &say(&format!("yxlibtodb\n{}\nyxquerydatabasetext\n7,7\n8,8\ndone", path("t.sgf"))),
        &["Imported", "from a file"],
    );
    assert_has(&say(&format!("yxboard\n7,7,1\n8,8,2\ndone\nyxdbsplit\n{}", path("part.db"))), &["new book"]);
    assert_has(&say(&format!("yxdbmerge\n{}\nyxdbcheck", path("part.db"))), &["Imported", "No fault"]);
    assert_has(&say("info database_readonly 1\nyxdeletedatabaseone\n7,7\ndone"), &["read-only"]);
    assert_has(&desk.run("book show --book 'my book.db' h8").text(), &["one \"two\"", "远A", "from a file"]);
}

#[test]
fn a_stop_is_heard_behind_any_number_of_rows_and_commands() {
    let mut brain = Brain::start("");
    let rows = "yxquerydatabaseall\n7,7\ndone\n".repeat(600);
    brain.send(&format!(
        "START 15\nINFO timeout_turn 1000000\nTURN 7,7\nyxsomething\n{}done\n{rows}yxstop",
        "1,1\n".repeat(400)
    ));
    assert_eq!(brain.answer(), "OK");
    assert!(brain.answer().contains(','));
    assert_eq!(brain.finish(), ["UNKNOWN command: yxsomething"]);
}

#[cfg(target_os = "linux")]
#[test]
fn pondering_goes_on_after_a_question() {
    let mut brain = greeted();
    exchange(&mut brain, "INFO pondering 1\nboard\n7,7,2\ndone\nyxshowforbid\nyxquerydatabaseall\n7,7\ndone");
    let stat = format!("/proc/{}/stat", brain.child.id());
    let ticks =
        || std::fs::read_to_string(&stat).unwrap().split(' ').nth(13).unwrap().parse::<u64>().unwrap();
    let before = ticks();
    wait_for("the brain to think on", || ticks() > before + 10);
}

#[test]
fn a_weak_level_plays_no_blocked_point() {
    let mut brain = greeted();
    let ring = ["6,6", "6,7", "6,8", "7,6", "7,8", "8,6", "8,7"];
    exchange(&mut brain, &format!("INFO level 1\nyxblock\n{}\ndone", ring.join("\n")));
    for seed in 0..30 {
        let text = exchange(&mut brain, &format!("INFO seed {seed}\nboard\n7,7,2\ndone"));
        assert!(!ring.contains(&text.lines().last().unwrap()), "{text}");
    }
}

#[test]
fn a_forced_block_has_the_score_of_its_position() {
    // After the block at g8, black has a win by threats that a glance does not show.
    let moves = "h8 l8 i8 a1 j8 a3 i9 o1 j10 g7 k8";
    let rows: Vec<String> = points(moves)
        .iter()
        .zip([2, 1].iter().cycle())
        .map(|(point, field)| format!("{},{},{field}", point.x(), point.y()))
        .collect();
    let text = exchange(
        &mut Brain::start("--rule freestyle"),
        &format!("START 15\nINFO max_node 200000\nBOARD\n{}\nDONE", rows.join("\n")),
    );
    assert_has(&text, &["score -M", "\n6,7\n"]);
}

#[test]
fn a_long_balance_search_reports_each_round_and_a_stop_plays_the_last_answer() {
    let mut brain = Brain::start("");
    brain.send("START 15\nINFO timeout_turn 100000000\nyxboard\n7,7,1\n6,8,2\n9,9,1\ndone\nyxbalanceone 0");
    assert_eq!(brain.line(), "OK");
    let mut round = brain.line();
    let mut line = brain.send("yxstop").line();
    while line.starts_with("MESSAGE") {
        round = std::mem::replace(&mut line, brain.line());
    }
    assert!(round.starts_with(&format!("MESSAGE balance {line} score ")), "{round}, then {line}");
}
