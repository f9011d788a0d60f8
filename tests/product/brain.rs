//! What a transcript cannot show: interruptions, abuse and memory.

use std::io::Write;
use std::process::{Command, Stdio};

use crate::support::*;

const ENDLESS: &str = "START 15\nINFO rule 4\nINFO timeout_turn 100000000\nINFO show_detail 1\nBOARD\n7,7,1\n7,6,2\n9,5,1\nDONE";

fn is_move(text: &str) -> bool {
    text.split(',').count() > 1 && text.split(',').all(|number| number.parse::<u8>().is_ok())
}

#[test]
fn a_search_is_ended_by_each_kind_of_interruption_and_still_gives_its_move() {
    for interruption in ["YXSTOP", "INFO timeout_turn 0", "END", ""] {
        let mut brain = Brain::start("");
        assert_eq!(brain.send(ENDLESS).answer(), "OK");
        assert!(brain.line().starts_with("MESSAGE depth"));
        if !interruption.is_empty() {
            assert!(is_move(&brain.send(interruption).answer()), "{interruption}");
        }
        assert_eq!(brain.finish().len(), usize::from(interruption.is_empty()));
    }
}

#[test]
fn no_command_sent_during_a_search_is_dropped() {
    let mut brain = Brain::start("");
    brain.send(&format!(
        "INFO max_node 100000\nSTART 15\nTURN 3,3\n{}RESTART\nINFO max_node 9\nBEGIN\nEND",
        "ABOUT\n".repeat(1000)
    ));
    let answers = brain.finish();
    assert!(is_move(&answers[1]));
    assert_eq!(answers[1002..], ["OK", "7,7"]);
}

#[test]
fn a_first_stone_in_any_corner_gets_an_answer() {
    let mut brain = Brain::start("--rule renju");
    for (side, x, y) in [5, 15, 20, 22]
        .into_iter()
        .flat_map(|side| [0, 1, 2, 3].map(|at| (side, at % 2 * (side - 1), at / 2 * (side - 1))))
    {
        assert_eq!(brain.send(&format!("INFO max_node 3000\nSTART {side}\nTURN {x},{y}")).answer(), "OK");
        let answer = brain.answer();
        assert!(is_move(&answer) && answer != format!("{x},{y}"));
    }
}

#[test]
fn the_order_of_a_board_does_not_decide_the_colours() {
    let mut brain = Brain::start("--rule renju");
    brain.send("START 15\nINFO max_node 100").answer();
    // The brain has as many stones as white, so it is black, and may not block with a double three.
    let (own, other) = ("5,7,1\n6,7,1\n7,8,1\n7,9,1\n12,2,1", "8,6,2\n9,5,2\n10,4,2\n11,3,2\n0,0,2");
    for rows in [[own, other], [other, own]] {
        let answer = brain.send(&format!("BOARD\n{}\nDONE", rows.join("\n"))).answer();
        assert!(is_move(&answer) && answer != "7,7");
    }
    assert_eq!(brain.send(&format!("BOARD\n{own}\n{other}\n14,14,2\nDONE")).answer(), "7,7");
}

#[test]
fn a_spent_clock_and_a_last_point_still_get_a_move_and_a_full_board_an_error() {
    let mut brain = Brain::start("");
    let rows: Vec<String> =
        (0..25).map(|at| format!("{},{},{}", at % 5, at / 5, 1 + (at % 5 / 2 + at / 5) % 2)).collect();
    brain.send("START 5\nINFO timeout_match 1000\nINFO time_left -50").answer();
    assert_eq!(brain.send(&format!("BOARD\n{}\nDONE", rows[1..].join("\n"))).answer(), "0,0");
    assert_eq!(brain.send(&format!("BOARD\n{}\nDONE", rows.join("\n"))).answer(), "ERROR the board is full");
}

#[test]
fn pondering_gives_way_to_the_next_command() {
    let mut brain = Brain::start("");
    brain.send("START 15\nINFO pondering 1\nINFO thread_num 2\nINFO max_node 2000").answer();
    assert_eq!(brain.send("BEGIN").answer(), "7,7");
    assert!(is_move(&brain.send("TURN 8,8").answer()));
    assert_eq!(brain.finish(), [""; 0]);
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    let mut child = Command::new(BRAIN)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    drop(child.stdout.take());
    let mut input = child.stdin.take().unwrap();
    wait_for("the brain to end", || input.write_all(b"ABOUT\n").is_err());
    assert_eq!(Run::of(child).text(), "");
}

#[test]
fn its_file_name_can_choose_dosa() {
    let desk = Desk::new();
    let path = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!(
        "pbrain-DOSA-{}{}",
        std::process::id(),
        std::env::consts::EXE_SUFFIX
    ));
    std::fs::hard_link(BRAIN, &path).unwrap();
    let answer = Brain::spawn(Command::new(&path).current_dir(desk.path(""))).send("START 3").answer();
    std::fs::remove_file(path).unwrap();
    assert_eq!(answer, "OK");
}

#[test]
fn bad_options_name_their_cause() {
    let desk = Desk::new();
    desk.write("text.net", "no weights");
    desk.run("brain --rule chess").fails(2, "unknown rule \"chess\"");
    desk.run("brain --player racer").fails(2, "only DOSA");
    desk.run("brain --net absent.net").fails(1, "absent.net");
    desk.run("brain --net text.net").fails(1, "text.net: it is not a Stoneline network");
}

#[test]
fn it_takes_the_option_that_yixin_board_passes() {
    assert_eq!(Brain::start("--force-utf8").send("START 15").answer(), "OK");
}

#[cfg(target_os = "linux")]
mod memory {
    use super::*;

    fn kib(brain: &Brain, field: &str) -> u64 {
        let status = std::fs::read_to_string(format!("/proc/{}/status", brain.child.id())).unwrap();
        status.split_once(field).unwrap().1.split_whitespace().next().unwrap().parse().unwrap()
    }

    #[test]
    fn huge_and_broken_input_gets_one_error_and_costs_no_memory() {
        let mut brain = Brain::spawn(&mut Command::new(BRAIN));
        brain.send("START 15\nINFO max_node 100").answer();
        let (before, megabyte, rows) =
            (kib(&brain, "VmHWM:"), vec![b'7'; 1 << 20], "1,1,1\n".repeat(100_000));
        let input = brain.input.as_mut().unwrap();
        input.write_all(b"\xff\xfe\x00\nTURN \xc3\x28\nTURN ").unwrap();
        (0..100).for_each(|_| input.write_all(&megabyte).unwrap());
        input.write_all(b"\nBOARD\n").unwrap();
        (0..20).for_each(|_| input.write_all(rows.as_bytes()).unwrap());
        brain.send("DONE");
        for start in [
            "UNKNOWN",
            "ERROR TURN wants",
            "ERROR a line may have at most",
            "ERROR BOARD: more than 484 stones",
        ] {
            assert!(brain.answer().starts_with(start), "{start}");
        }
        assert!(kib(&brain, "VmHWM:") < before + 2048);
        assert_eq!(brain.send("BEGIN").answer(), "7,7");
    }

    #[test]
    fn the_least_memory_limit_holds_through_every_rule() {
        let mut brain = Brain::spawn(&mut Command::new(BRAIN));
        // Rules that return must not take more memory.
        for rule in [0, 1, 4, 8, 9, 4, 8] {
            brain.send(&format!("START 20\nINFO rule {rule}\nINFO max_memory 32000000\nINFO hash_size 999999\nINFO thread_num 8")).answer();
            assert!(is_move(
                &brain.send("INFO max_node 200000\nBOARD\n9,9,1\n9,8,2\n13,5,1\n10,8,2\nDONE").answer()
            ));
        }
        assert!(kib(&brain, "VmHWM:") * 1024 < 32_000_000, "{} KiB", kib(&brain, "VmHWM:"));
    }

    #[test]
    fn a_thousand_restarts_leave_memory_flat() {
        let mut brain = Brain::spawn(&mut Command::new(BRAIN));
        brain.send("START 15\nINFO rule 4\nINFO max_node 600").answer();
        let mut peak_after = |games: usize| {
            for game in 0..games {
                assert_eq!(brain.send(&format!("RESTART\nTURN {},{}", game % 15, game % 13)).answer(), "OK");
                assert!(is_move(&brain.answer()));
            }
            kib(&brain, "VmHWM:")
        };
        let (early, late) = (peak_after(100), peak_after(900));
        assert!(late <= early + 2560, "{early} KiB, then {late}");
    }
}
