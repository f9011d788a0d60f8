use stoneline::record::read;
use stoneline::renju::{Color, Rule, Size};

use crate::formats::main_points;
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
    desk.run("convert game.psq game.doc").fails(2, ".lib, .psq, .sgf, .txt or .svg");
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
