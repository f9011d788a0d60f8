//! No command destroys work, and no file takes more memory than the limits allow.

use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Command;

use crate::formats::LIB_HEADER;
use crate::support::*;

/// Runs `script`, in which `$0` is the command.
fn shell(desk: &Desk, script: &str) -> Run {
    let mut command = Command::new("bash");
    command.args(["-c", script, STONELINE]).current_dir(desk.path(""));
    command.stdout(std::process::Stdio::piped()).stderr(std::process::Stdio::piped());
    Run::of(command.spawn().unwrap())
}

#[test]
fn a_match_leaves_other_people_s_files_alone() {
    let desk = Desk::new();
    desk.run("match --nodes 200 --games 1 --out m").text();
    for name in ["games.sgf", "report.html", "match.json", "games.jsonl", "psq/000001.psq", "logs/000001.log"]
    {
        let folder = name.replace(['.', '/'], "-");
        desk.write(&format!("{folder}/{name}"), "mine");
        desk.run(&format!("match --nodes 200 --games 1 --log --out {folder}"))
            .fails(1, "will not be overwritten");
        desk.run(&format!("merge m --out {folder}")).fails(1, "will not be overwritten");
        assert_eq!(desk.read(&format!("{folder}/{name}")), "mine");
    }
    desk.write("shared/notes.txt", "mine");
    desk.run("match --nodes 200 --games 1 --out shared").text();
}

#[test]
fn no_result_replaces_an_input_or_stored_work() {
    let desk = Desk::new();
    desk.run("match --nodes 200 --games 1 --out m").text();
    desk.run("selfplay --nodes 50 --games 3 --out a").text();
    desk.run("selfplay --nodes 50 --games 3 --seed 2 --out b").text();
    desk.run("train a --shapes-only --epochs 1 --out n.net").text();
    desk.run("tune --pairs 1 --nodes 100 --out tuning").text();
    desk.feed("play --two-players --save saved", "h8\n").text();
    desk.write("game.txt", "h8 i9");
    std::fs::copy(desk.path("m/games.jsonl"), desk.path("copied")).unwrap();
    std::fs::hard_link(desk.path("game.txt"), desk.path("twin.txt")).unwrap();
    symlink("m/report.html", desk.path("link")).unwrap();

    let writers = [
        "convert game.txt --to sgf",
        "review game.txt --sgf",
        "review game.txt --html",
        "solve game.txt --tree",
        "openings --out",
        "dosa solve --size 3 --table",
    ];
    let work = [
        "m/games.jsonl",
        "m/match.json",
        "m/games.sgf",
        "m/psq/000001.psq",
        "link",
        "copied",
        "b",
        "n.net",
        "tuning",
        "saved",
    ];
    for path in work {
        let before = std::fs::read(desk.path(path)).unwrap();
        for writer in writers {
            desk.run(&format!("{writer} {path}")).fails(1, "will not be overwritten");
        }
        assert!(std::fs::read(desk.path(path)).unwrap() == before, "{path}");
    }
    for line in
        ["train a --out b", "train a --from n.net --out n.net", "tune --out b", "convert game.txt twin.txt"]
    {
        desk.run(line).fails(1, "will not be overwritten");
    }
    shell(&desk, "\"$0\" convert - game.txt < game.txt").fails(1, "is an input");
    desk.run("review game.txt --sgf both --html ./both").fails(1, "named for two results");
}

#[test]
fn a_failed_write_leaves_the_old_file_whole_and_a_good_one_its_link_and_mode() {
    let desk = Desk::new();
    desk.write("long.sgf", format!("(;B[hh]C[{}])", "x".repeat(200_000)));
    desk.write("out/real.sgf", "old");
    std::fs::set_permissions(desk.path("out/real.sgf"), PermissionsExt::from_mode(0o440)).unwrap();
    symlink("real.sgf", desk.path("out/link.sgf")).unwrap();
    shell(&desk, "trap '' XFSZ; ulimit -f 4; \"$0\" convert long.sgf out/link.sgf")
        .fails(1, "cannot write out/link.sgf");
    // Here the signal kills the program in the middle of its write.
    assert_eq!(shell(&desk, "ulimit -c 0 -f 4; exec \"$0\" convert long.sgf out/link.sgf").code, None);
    assert_eq!(desk.read("out/real.sgf"), "old");
    if cfg!(target_os = "linux") {
        assert_eq!(std::fs::read_dir(desk.path("out")).unwrap().count(), 2);
    }
    desk.run("convert long.sgf out/link.sgf").text();
    assert!(desk.path("out/link.sgf").is_symlink() && desk.read("out/real.sgf").len() > 200_000);
    assert_eq!(desk.path("out/real.sgf").metadata().unwrap().permissions().mode() & 0o777, 0o440);
}

#[test]
fn files_are_written_though_nobody_reads_the_output() {
    let desk = Desk::new();
    desk.write("game.txt", "h8 i9");
    desk.run("selfplay --nodes 50 --games 3 --out games").text();
    let lines = [
        ("review game.txt --depth 1 --html r.html", "r.html"),
        ("solve game.txt --vcf --tree t.sgf", "t.sgf"),
        ("train games --shapes-only --out n.net", "n.net"),
        ("match --openings game.txt --nodes 100 --games 1 --out m", "m/report.html"),
    ];
    for (line, file) in lines {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        assert!(
            desk.command(line).stdout(writer).status().unwrap().success() && desk.path(file).exists(),
            "{line}"
        );
    }
}

#[test]
fn a_torn_journal_gives_its_whole_games_to_every_command() {
    let desk = Desk::new();
    desk.run("match --nodes 200 --games 3 --out m").text();
    let journal = desk.read("m/games.jsonl");
    desk.write("m/games.jsonl", format!("{}\0\0\0", &journal[..journal.len() - 30]));
    assert_eq!(desk.run("review m --depth 1 --json").text().lines().count(), 2);
    assert_eq!(desk.run("convert m/games.jsonl - --to sgf").text().matches("GN[").count(), 2);
}

#[cfg(target_os = "linux")]
#[test]
fn outsized_files_are_refused_by_their_limit_in_little_memory() {
    let desk = Desk::new();
    let files: [(Vec<u8>, &str); 7] = [
        ("(;)".repeat(1_000_001).into(), "more than 1000000 games"),
        ("h8 a1 ".repeat(3_000_000).into(), "longer than 1 MiB"),
        ("pass\n".repeat(3_000_000).into(), "more than 2000 moves"),
        (format!("(;{})", "(;)".repeat(4_000_000)).into(), "more than 4000000 moves"),
        (format!("(;C[{}])", "x".repeat(2 << 20)).into(), "longer than 1 MiB"),
        ("<a>".repeat(100_000).into(), "nest deeper than 2000"),
        ([LIB_HEADER, &b"\x78\xc0".repeat(4_000_001), b"\x78\x40"].concat(), "more than 4000000 moves"),
    ];
    for (bytes, cause) in files {
        desk.write("big", bytes);
        shell(&desk, "ulimit -v 1000000; \"$0\" convert big - --number 1000001").fails(1, cause);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_record_s_text_cannot_steer_a_terminal() {
    let desk = Desk::new();
    desk.write("x.sgf", "(;PB[\u{9b}2J\x1b[2J];B[hh]C[\x1b[31m])");
    for line in [
        "convert x.sgf - --to sgf",
        "convert x.sgf - --to psq",
        "branches x.sgf",
        "review x.sgf --depth 1 --json",
    ] {
        let shown =
            shell(&desk, &format!("script -qec \"$0 {line} 2>/dev/null\" /dev/null </dev/null")).text();
        assert!(shown.contains("2J") && !shown.contains(['\x1b', '\u{9b}']), "{line}: {shown:?}");
    }
}
