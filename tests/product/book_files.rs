//! A book's file: damage, locks, kills and a full disk.

use std::io::{BufRead, BufReader};
use std::process::Command;

use rand::Rng;
use serde_json::{Value, json};

use crate::book::{TREE, moves, positions, random_games, show};
use crate::support::*;

const MOVE_IN_A_SECOND: &str = "START 15\nINFO rule 4\nINFO max_node 300\nINFO timeout_turn 1000\nTURN 7,7\n";

/// A panic is neither a success nor a refusal.
#[track_caller]
fn succeeds(run: &Run) -> bool {
    assert!(matches!(run.code, Some(0 | 1)) && !run.err.contains("panicked"), "{}", run.err);
    run.code == Some(0)
}

/// A flipped bit, a zeroed page, or a cut or longer end.
fn damaged(sound: &[u8], random: &mut impl Rng) -> Vec<u8> {
    let mut bytes = sound.to_vec();
    // Bits are flipped where something is stored, and often in the header.
    let used: Vec<usize> = (0..sound.len()).filter(|&at| sound[at] != 0).collect();
    let at = used[random.random_range(0..used.len())];
    match random.random_range(0..10) {
        0 => bytes[random.random_range(0..320)] ^= 1 << random.random_range(0..8),
        1..6 => bytes[at] ^= 1 << random.random_range(0..8),
        6 | 7 => bytes[at / 4096 * 4096..][..4096].fill(0),
        8 => bytes.truncate(at.max(1)),
        _ => bytes.extend((0..random.random_range(1..6000)).map(|_| random.random::<u8>())),
    }
    bytes
}

/// Whatever is read from a damaged copy of the book `sound` is what the sound one says. Returns how often the
/// check found damage, and the share of the positions that was saved then.
fn survives_damage(desk: &Desk, asked: &[&str], rounds: u64) -> (u64, f64) {
    let sound = std::fs::read(desk.path("sound")).unwrap();
    let all = positions(desk, "sound");
    let mut questions: Vec<String> =
        asked.iter().map(|position| format!("book show {position} --json")).collect();
    questions.push("book games h8 --json".into());
    let answers: Vec<String> =
        questions.iter().map(|line| desk.run(&format!("{line} --book sound")).text()).collect();
    let book_move = |book: &str| {
        let text = desk.feed(&format!("brain --book {book}"), MOVE_IN_A_SECOND).text();
        assert!(text.lines().last().unwrap().starts_with(char::is_numeric), "{text}");
        text.lines().find(|line| line.contains("book move")).map(String::from)
    };
    let right_move = book_move("sound");

    let (mut found, mut saved_share) = (0, 0.0);
    for round in 0..rounds {
        let book = format!("{round}/b");
        desk.write(&book, damaged(&sound, &mut random(round)));
        let mut is_refused = false;
        for (line, answer) in questions.iter().zip(&answers) {
            let run = desk.run(&format!("{line} --book {book}"));
            is_refused |= run.code == Some(1);
            assert!(
                run.out == *answer || (run.code == Some(1) && run.err.contains("the book")),
                "{round}: {}",
                run.err
            );
        }
        assert!(book_move(&book).is_none_or(|played| Some(played) == right_move), "{round}");
        let is_sound = || succeeds(&desk.run(&format!("book check --book {book}")));
        let was_sound = is_sound();
        assert!(!(was_sound && is_refused), "{round}");

        let saved = desk.run(&format!("book check --book {book} --save {round}/saved --json"));
        if succeeds(&saved) {
            let saved = positions(desk, &format!("{round}/saved"));
            assert!(saved == all || !was_sound, "{round}");
            saved_share += if was_sound { 0.0 } else { saved as f64 / all as f64 };
            for (position, answer) in asked.iter().zip(&answers) {
                let right = answer.parse::<Value>().unwrap()["book"]["position"].take();
                let entry = show(desk, &format!("{round}/saved"), position)["position"].take();
                assert!(entry["result"].is_null() || entry["result"] == right["result"], "{round}");
                assert!(entry.is_null() || entry["comment"] == right["comment"], "{round}");
            }
        }
        // A write may mend what it replaces, but then nothing is missing.
        succeeds(&desk.run(&format!("book set --book {book} h8 --label a1=x")));
        assert!(!is_sound() || (!is_refused && positions(desk, &book) == all), "{round}");
        found += u64::from(!was_sound);
        std::fs::remove_dir_all(desk.path(&round.to_string())).unwrap();
    }
    (found, saved_share / found as f64)
}

fn damage_is_contained(rounds: u64) {
    let desk = Desk::new();
    desk.write("t.sgf", TREE);
    desk.write("games.sgf", random_games(5, 60));
    desk.run("book import --book sound t.sgf games.sgf").text();
    desk.run("book expand --book sound h8 --nodes 1000 --searches 12").text();
    desk.run("analyze h8 a1 i8 a3 j8 a5 --book sound --remember --nodes 1000").text();
    desk.run(&format!("book set --book sound h8 i9 --mark best --comment {}", "long".repeat(2000))).text();
    let (found, saved) = survives_damage(&desk, &["h8", "h8 i9", "h8 a1 i8 a3 j8 a5"], rounds);
    println!("damage was found in {found} of {rounds} books, of which {saved:.3} was saved");
    assert!(found >= rounds / 2 && saved > 0.8, "{found} {saved}");

    let desk = crate::stored::desk_with(&["v2/all.book.gz"]);
    std::fs::rename(desk.path("v2/all.book"), desk.path("sound")).unwrap();
    assert!(survives_damage(&desk, &["h8", "h8 h9", "h8 a1 i8 a3 j8 a5"], rounds / 4).0 > 0);
}

#[test]
fn damage_is_found_and_contained() {
    damage_is_contained(40);
}

#[test]
#[ignore = "long"]
fn a_thousand_damaged_books_give_no_wrong_value() {
    damage_is_contained(1000);
}

#[test]
fn other_files_are_refused_and_left_alone() {
    let desk = Desk::new();
    desk.write("t.sgf", TREE);
    desk.run("book import --book t.sgf t.sgf").fails(1, "no Stoneline book");
    desk.run("book check --book t.sgf --save new").fails(1, "no part of a book");
    assert_eq!(desk.read("t.sgf"), TREE);
    for command in
        ["book show", "book games", "book check", "book delete h8", "analyze", "review t.sgf", "serve"]
    {
        desk.run(&format!("{command} --book missing")).fails(1, "the book missing");
    }
    assert_eq!(std::fs::read_dir(desk.path("")).unwrap().count(), 1);

    desk.run("book import --book b t.sgf").text();
    desk.run("book check --book b --save t.sgf").fails(1, "exists already");
    let database = rusqlite::Connection::open(desk.path("b")).unwrap();
    database.pragma_update(None, "user_version", 3).unwrap();
    desk.run("book show --book b").fails(1, "version 3");
    rusqlite::Connection::open(desk.path("other")).unwrap().execute_batch("CREATE TABLE t (x)").unwrap();
    let before = std::fs::read(desk.path("other")).unwrap();
    desk.run("book import --book other t.sgf").fails(1, "another program's database");
    assert!(std::fs::read(desk.path("other")).unwrap() == before);
}

#[test]
fn the_brain_searches_while_its_book_is_busy_or_missing_and_says_so_once() {
    let desk = Desk::new();
    desk.run("book set --book b h8 a1 --mark best").text();
    let database = rusqlite::Connection::open(desk.path("b")).unwrap();
    database.execute_batch("BEGIN EXCLUSIVE").unwrap();
    let text = desk.feed("brain --book b", &MOVE_IN_A_SECOND.repeat(2)).text();
    assert_eq!(
        (text.matches("busy").count(), text.matches("MESSAGE depth").count().min(2)),
        (1, 2),
        "{text}"
    );
    // Under Yixin-Board it also stores and is asked, and both must give up while the lock is held.
    let asked = format!("yxshowinfo\n{MOVE_IN_A_SECOND}yxquerydatabaseall\n7,7\ndone\n{MOVE_IN_A_SECOND}");
    let text = desk.feed("brain --book b", &asked).text();
    assert_has(&text, &["DATABASE DONE"]);
    assert_eq!(text.lines().filter(|line| line.starts_with(char::is_numeric)).count(), 2, "{text}");
    drop(database);
    assert_has(&desk.feed("brain --book b", MOVE_IN_A_SECOND).text(), &["book move 0,14"]);
    assert_has(
        &desk.feed("brain --book missing", MOVE_IN_A_SECOND).text(),
        &["OK\nMESSAGE Note: ", "MESSAGE depth"],
    );
}

#[cfg(unix)]
#[test]
fn the_brain_reads_the_book_that_is_named_after_it() {
    let desk = Desk::new();
    std::fs::create_dir(desk.path("brains")).unwrap();
    desk.run("book set --book brains/pbrain-mine.1.book h8 a1 --mark best").text();
    let before = std::fs::read(desk.path("brains/pbrain-mine.1.book")).unwrap();
    for name in ["pbrain-mine.1", "pbrain-mine.1.exe"] {
        let program = desk.path("brains").join(name);
        std::os::unix::fs::symlink(BRAIN, &program).unwrap();
        let mut brain = Brain::spawn(&mut Command::new(program));
        brain.send(MOVE_IN_A_SECOND.trim_end());
        assert_eq!([brain.answer(), brain.answer()], ["OK", "0,14"]);
        brain.send("yxshowinfo\nTURN 8,8\nyxdeletedatabaseone\n7,7\ndone");
        brain.answer();
        while !brain.line().contains("read-only") {}
        brain.finish();
    }
    assert!(std::fs::read(desk.path("brains/pbrain-mine.1.book")).unwrap() == before);
}

#[test]
fn no_file_is_written_over_unasked() {
    let desk = Desk::new();
    desk.write("t.sgf", random_games(1, 2));
    desk.run("book import --book b t.sgf").text();
    for command in ["export mine.lib", "export mine.sgf", "export mine.db", "games --out mine.sgf"] {
        let name = command.rsplit(' ').next().unwrap();
        desk.write(name, "years of work");
        desk.run(&format!("book {command} --book b")).fails(1, "exists already; --force");
        assert_eq!(desk.read(name), "years of work");
        assert_eq!(desk.run(&format!("book {command} --book b --force")).code, Some(0));
        assert!(std::fs::read(desk.path(name)).unwrap() != b"years of work");
    }
    desk.run("book set --book other.db h8 --comment x").text();
    desk.run("book export --book b other.db --force").fails(1, "holds a book");
    assert_eq!(show(&desk, "other.db", "h8")["position"]["comment"], json!("x"));
}

#[test]
fn a_second_writer_is_refused_and_a_reader_is_not() {
    let desk = Desk::new();
    let mut first = desk.command("book expand --book b h8 i9 --nodes 20000").spawn().unwrap();
    let mut lines = BufReader::new(first.stdout.take().unwrap()).lines();
    assert_has(&lines.next().unwrap().unwrap(), &["Saved 1"]);
    desk.run("book set --book b h8 --comment x").fails(1, "another program is writing it");
    assert!(moves(&show(&desk, "b", "h8 i9")).len() >= 3);
    first.kill().unwrap();
    first.wait().unwrap();
    desk.run("book set --book b h8 --comment x").text();
}

fn survives_kills(kills: u64) {
    let desk = Desk::new();
    let mut random = random(7);
    let mut least = 0;
    for round in 0..kills {
        let files: Vec<String> = (0..20).map(|at| format!("{at}.sgf")).collect();
        (0..).zip(&files).for_each(|(at, name)| desk.write(name, random_games(100 * round + at, 30)));
        let line = match round % 2 {
            0 => format!("book import --book b {} --json", files.join(" ")),
            _ => "book expand --book b h8 h9 h6 --nodes 1500 --json".into(),
        };
        let mut writer = desk.command(&line).spawn().unwrap();
        let mut output = BufReader::new(writer.stdout.take().unwrap())
            .lines()
            .map(|line| line.unwrap().parse::<Value>().unwrap());
        let first = output.next().unwrap();
        std::thread::sleep(std::time::Duration::from_micros(random.random_range(0..60_000)));
        writer.kill().unwrap();
        writer.wait().unwrap();
        let last = output.last().unwrap_or(first);
        if let Some(moves) = last["moves"].as_array() {
            let line: Vec<&str> = moves.iter().map(|name| name.as_str().unwrap()).collect();
            assert_eq!(
                show(&desk, "b", &format!("h8 h9 h6 {}", line.join(" ")))["position"]["backed_up"],
                true
            );
        }
        least = least.max(last["positions"].as_u64().unwrap_or(0));
        assert!(positions(&desk, "b") >= least, "round {round}");
    }
}

#[test]
fn a_killed_writer_loses_nothing_that_it_reported() {
    survives_kills(6);
}

#[test]
#[ignore = "long"]
fn fifty_killed_writers_lose_nothing() {
    survives_kills(50);
}

#[cfg(unix)]
#[test]
fn a_full_disk_loses_nothing() {
    let desk = Desk::new();
    desk.write("t.sgf", TREE);
    desk.write("large.sgf", random_games(3, 3000));
    desk.run("book import --book b t.sgf").text();
    let blocks = std::fs::metadata(desk.path("b")).unwrap().len() / 512 + 100;
    let script = format!("trap '' XFSZ; ulimit -f {blocks}; exec \"$0\" book import --book b large.sgf");
    let output = std::process::Command::new("sh")
        .args(["-c", &script, STONELINE])
        .current_dir(desk.path(""))
        .output()
        .unwrap();
    assert_has(&String::from_utf8_lossy(&output.stderr), &["is unchanged", "full or failing disk"]);
    assert_eq!(positions(&desk, "b"), 9);
}
