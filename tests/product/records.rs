use stoneline::record::read;
use stoneline::renju::{Color, Rule, Size};

use crate::formats::{main_points, one};
use crate::support::*;

const PSQ: &str = "Piskvorky 15x15, 11:11, 0\n8,8,0\n9,7,120\n1,15,3\nAda\nBo\n-1\n";
const SGF: &str = "(;GM[4]FF[4]SZ[15]PB[Ada]PW[Bo]\n;B[hh]C[a \\] b]\n(;W[ig];B[ao])\n(;W[aa]))\n";
const RIF: &str = "<?xml version=\"1.0\"?>\n<database><players><player id=\"1\" name=\"Ada\" surname=\"\"/><player id=\"2\" name=\"Bo\"/></players>\n\
    <games><game id=\"9\" black=\"1\" white=\"2\" bresult=\"0.5\">\n<move>h8 i9 a1</move></game></games></database>\n";
const LIB: &[u8] = b"\xffRenLib\xff\x03\x00\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\x00\x00\x78\x08hi\x00\x00\x69\x81\x00\x01a\x00\xe1\x40\x01\x40";
pub const SAMPLES: [&[u8]; 5] =
    [PSQ.as_bytes(), SGF.as_bytes(), RIF.as_bytes(), LIB, b"# renju 15x15\n1. h8, 2. i9\n3. a1\n"];

#[test]
fn every_format_gives_the_same_game_however_it_was_saved() {
    for sample in SAMPLES {
        let mut saved = vec![sample.to_vec()];
        if let Ok(text) = std::str::from_utf8(sample) {
            let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
            let texts = [
                format!("\u{feff}{}", text.replace('\n', "\r\n")),
                text.replace('\n', " \n\n"),
                text.to_uppercase(),
                text.to_lowercase(),
            ];
            saved.extend(texts.map(String::into_bytes).into_iter().chain([utf16]));
        }
        for bytes in saved {
            let games =
                read(&bytes).unwrap_or_else(|error| panic!("{error}: {}", String::from_utf8_lossy(&bytes)));
            assert_eq!(
                (games.len(), main_points(&games[0])),
                (1, points("h8 i9 a1")),
                "{}",
                String::from_utf8_lossy(&bytes)
            );
        }
    }
    for text in [PSQ, SGF, RIF] {
        assert_eq!(read(text.as_bytes()).unwrap()[0].players.0, ["Ada", "Bo"]);
    }
    assert_eq!(read(b"(;CA[windows-1251]PB[\xc8\xe2\xe0\xed];B[hh])").unwrap()[0].players.0[0], "Иван");
}

#[test]
fn set_up_stones_passes_and_other_sizes_are_read() {
    let record = read(b"Here it is: (;SZ[20:9]RU[1]AB[aa:ba]AW[tc]PL[W];W[];B[ti])").unwrap().remove(0);
    let game = record.replay(record.end()).unwrap().game;
    let position = game.renju().unwrap();
    assert_eq!(
        (record.setup.rule_and_size(), record.rule_assumed, position.to_move()),
        (Some((Rule::Exact, Size::new(20, 9).unwrap())), false, Color::White)
    );
    assert_eq!(position.size().names(position.stones()), "a9 b9 t7 t1");
}

#[test]
fn a_broken_file_gets_its_line_and_cause() {
    let deep = format!("(;{}", "(;C[]".repeat(5000));
    let broken = [
        (PSQ.replace("9,7", "9,17"), "line 3: 9,17 is off the 15x15 board"),
        (PSQ.replace("9,7,120", "9,x,120"), "line 3: \"9,x,120\" is not a move"),
        (PSQ.replace("9,7", "8,8"), "line 3: move 2: h8 is occupied"),
        (PSQ.replace("15x15", "99x99"), "line 1: a board of 99x99"),
        (SGF.replace("[ao]", "[zz]"), "line 3: [zz] is not a point"),
        (SGF.replace("[aa]))", "[aa"), "line 4: a [ is never closed"),
        (SGF.replace("))", ")"), "never closed"),
        (RIF.replace("a1", "a99"), "line 3: a99 is off the 15x15 board"),
        (RIF.replace("</database>", ""), "ends inside an element"),
        ("h8\ni9 hello".into(), "line 2: \"hello\" is not a point"),
        (deep, "nest deeper than 2000"),
        (" \n".into(), "it holds no game"),
    ];
    for (text, cause) in broken {
        assert_has(&read(text.as_bytes()).unwrap_err().to_string(), &[cause]);
    }
    assert_has(&read(&LIB[..25]).unwrap_err().to_string(), &["ends inside the tree"]);
}

#[test]
fn convert_keeps_what_each_format_can_hold_and_never_harms_its_input() {
    let desk = Desk::new();
    desk.write("tree.lib", LIB);
    desk.write("game.psq", PSQ.replace("Ada", "<b>&"));
    assert_has(
        &desk.run("convert tree.lib - --to sgf").text(),
        &[";B[hh]C[hi]LB[ig:a]\n(;W[ig];B[ao])\n(;W[aa]))"],
    );
    assert_has(&desk.run("convert tree.lib line.txt").err, &["only the main line"]);
    assert_eq!(desk.read("line.txt"), "h8 i9 a1\n");
    desk.run("convert game.psq copy.PSQ").text();
    assert_eq!(desk.read("copy.PSQ"), desk.read("game.psq").replace('\n', "\r\n"));
    let diagram = desk.run("convert game.psq - --to svg");
    assert_has(&diagram.out, &["<title>&lt;b&gt;&amp; - Bo</title>", ">3</text>"]);
    assert_has(&diagram.err, &["renju 15x15 is assumed"]);
    desk.run("convert game.psq game.psq").fails(1, "will not be overwritten");
    desk.run("convert game.psq game.doc").fails(2, ".sgf, .lib, .psq, .txt, .svg");
    desk.write("puzzle.sgf", "(;AB[hh][hi])");
    desk.run("convert puzzle.sgf out.psq").fails(1, "cannot hold set-up stones");
    desk.write("big.sgf", "(;SZ[20];B[tt])(;SZ[9];B[aa])");
    desk.run("convert big.sgf big.txt").text();
    assert_eq!(
        read(desk.read("big.txt").as_bytes())
            .unwrap()
            .iter()
            .map(|game| game.setup.extent().0)
            .collect::<Vec<_>>(),
        [20, 9]
    );
}

/// Three records, two of them with one name, among files that are none.
fn club_folder() -> Desk {
    let desk = Desk::new();
    desk.write("club/b.psq", PSQ);
    desk.write("club/a/b.SGF", "(;PB[Cy]PW[Di];B[aa])(;B[bb])");
    desk.write("club/typed", "c3 d4");
    desk.write("club/README.md", "# Renju\nOur games of this year.");
    desk.write("club/photo.jpg", b"\xff\xd8\xff\xe0\0\x10JFIF\0\x01");
    desk.write("club/.hidden/x.sgf", "(;B[oo])");
    desk
}

#[test]
fn a_folder_gives_its_records_in_order_and_a_broken_one_spares_the_rest() {
    let desk = club_folder();
    let listed = desk.run("branches club --json");
    assert_has(&listed.err, &["skipped 2 files that are not records", "README.md", "photo.jpg"]);
    let first_move = |line: &str| line.parse::<serde_json::Value>().unwrap()["moves"][0].to_string();
    let first_moves: Vec<String> = listed.out.lines().map(first_move).collect();
    assert_eq!(first_moves.join(" ").replace('"', ""), "a15 b14 h8 c3");

    desk.write("club/a/a.sgf", "(;B[zz])");
    desk.write("wide.sgf", "(;SZ[20];B[aa])");
    let run = desk.run("convert wide.sgf club missing.psq all.lib").fails(1, "left out: 3 of 7 games");
    assert_has(&run.err, &["wide.sgf: .lib cannot hold", "a.sgf: line 1: [zz]", "cannot read missing.psq"]);
    assert_eq!(one(std::fs::read(desk.path("all.lib")).unwrap()).branches().count(), 4);

    desk.write("empty/notes.md", "Nothing yet.");
    desk.run("branches empty").fails(1, "the folder empty holds no record");
}

#[test]
fn a_match_in_a_folder_is_one_source() {
    let desk = Desk::new();
    desk.write("all/typed.txt", "c3 d4");
    desk.run("match --nodes 100 --games 2 --out all/m").text();
    let listed = desk.run("branches all --json");
    assert_eq!(listed.err, "");
    assert_eq!(listed.text().lines().count(), 3);
}

#[test]
fn many_games_go_to_one_file_or_to_a_folder_and_never_over_a_record() {
    let desk = club_folder();
    desk.run("convert club one.psq").fails(2, "name a new folder as OUT");
    assert_eq!(desk.run("convert club out/ --to psq").code, Some(0));
    let moves = |name: &str| main_points(&one(desk.read(name)));
    assert_eq!(
        ["out/b-1.psq", "out/b-2.psq", "out/b.psq", "out/typed.psq"].map(moves),
        ["a15", "b14", "h8 i9 a1", "c3 d4"].map(points)
    );
    assert_eq!(desk.run("convert club/b.psq out/b.psq twins/ --to txt").code, Some(0));
    assert_eq!(desk.read("twins/b.txt"), desk.read("twins/b_2.txt"));

    desk.run("convert club out --to psq").fails(1, "will not be overwritten");
    desk.run("convert club club/a/b.SGF").fails(1, "is an input");
    desk.write("x.sgf", "(;B[cc])");
    desk.write("y.sgf", "(;B[dd])");
    desk.write("z.sgf", "(;B[ee])");
    desk.run("convert x.sgf y.sgf z.sgf").fails(1, "looks like one more input");
    assert_eq!(desk.read("z.sgf"), "(;B[ee])");
    assert_eq!(desk.run("convert y.sgf x.sgf -").text(), "# 15x15\nd12\n# 15x15\nc13\n");
}

#[test]
fn a_name_is_looked_for_in_all_files_together() {
    let desk = club_folder();
    assert_eq!(desk.run("convert club - --player ada").out, "h8 i9 a1\n");
    desk.run("branches club --player Eve")
        .fails(1, "has the name \"Eve\"; its players include Ada, Bo, Cy, Di");
    desk.run("review club/b.psq --player Eve").fails(1, "nobody in club/b.psq has the name");
    desk.run("branches club --player Ada --result win").fails(1, "has no such game");
}

#[test]
fn a_file_that_is_no_record_is_named_with_its_command() {
    let desk = Desk::new();
    desk.write("game.txt", "h8 i9");
    desk.run("book import game.txt --book b").text();
    desk.run("book export b.db --book b").text();
    desk.run("selfplay --nodes 50 --games 3 --out played").text();
    desk.run("train played --shapes-only --epochs 1 --out n").text();
    for (file, command) in
        [("b", "book export"), ("b.db", "book import"), ("played", "train"), ("n", "--net")]
    {
        desk.run(&format!("convert {file} out.sgf")).fails(1, "not a record").fails(1, command);
    }
}

#[test]
fn convert_takes_each_side_s_stones_in_place_of_a_file() {
    let desk = Desk::new();
    let written = desk.run("convert --black 'a1 b1' --white c1 --to-move black --size 9 - --to sgf").text();
    assert_has(&written, &["SZ[9]AB[ai][bi]AW[ci]PL[B]"]);
    desk.write("game.txt", "h8");
    desk.run("convert game.txt --black a1 -").fails(2, "either what to read or each side's stones");
    desk.run("convert game.txt --to-move white -").fails(2, "--to-move needs");
}

#[test]
fn a_record_with_a_typo_is_not_skipped_whatever_its_ending() {
    let desk = Desk::new();
    desk.write("club/good.txt", "h8 i9");
    desk.write("club/notes.txt", "# Renju 15x15\nWe meet on Fridays.");
    desk.write("club/a.txt", "# renju 15x15 Ada - Bo\nh8 i9 jj11");
    desk.write("club/b.txt", "1. h8 2. i9\n3. jj11");
    desk.write("club/c.txt", "(;B[hh]\n;W[zz])");
    let run = desk.run("convert club all.sgf").fails(1, "left out: 3 of 4 games");
    assert_has(&run.err, &["a.txt: line 2", "b.txt: line 2", "c.txt: line 2", "skipped 1 file"]);
    assert_has(&desk.read("all.sgf"), &[";B[hh];W[ig]"]);
}

#[test]
fn an_opening_rule_that_does_not_suit_the_game_is_refused() {
    let desk = Desk::new();
    desk.write("small.txt", "d4 e5");
    desk.write("dosa.txt", "# dosa\na12-a11");
    for command in ["review --nodes 10", "branches"] {
        desk.run(&format!("{command} small.txt --size 8 --opening-rule rif")).fails(1, "rif needs a square");
        desk.run(&format!("{command} dosa.txt --opening-rule rif")).fails(1, "DOSA has no opening rule");
    }
}

#[test]
fn convert_takes_a_link_or_a_dosa_position_in_place_of_a_file() {
    let desk = Desk::new();
    let link = "'https://www.gomocalc.com/#/h8i9j10'";
    assert_eq!(desk.run(&format!("convert {link} - --after 2")).text(), "h8 i9\n");
    desk.run(&format!("convert {link} e4a3d5a5a4f5/e3d2f2d3b2c2/red out/ --to txt")).text();
    assert_eq!(desk.read("out/game.txt"), "h8 i9 j10\n");
    assert_has(&desk.read("out/game_2.txt"), &["e4a3d5a5a4f5/e3d2f2d3b2c2/red"]);
    desk.run("convert --black h8 --after 0 - --to sgf").fails(2, "--after needs moves");
}
