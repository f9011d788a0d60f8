//! What each format says is read as it was meant, or refused by name.

use stoneline::game::{Action, Cause, Ending, Move, OpeningRule, Side, Spot};
use stoneline::record::{Format, GameRecord, Loss, NodeId, Note, ReadOptions, Reader, read, write};
use stoneline::renju::{Point, Rule};

use crate::support::*;

pub const LIB_HEADER: &[u8] = b"\xffRenLib\xff\x03\x04\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff";

pub fn one(bytes: impl AsRef<[u8]>) -> GameRecord {
    let mut games = read(bytes.as_ref()).unwrap();
    assert_eq!(games.len(), 1);
    games.remove(0)
}

/// The stones of the main line, in order.
pub fn main_points(record: &GameRecord) -> Vec<Point> {
    let (_, size) = record.setup.rule_and_size().unwrap();
    record
        .moves_to(record.end())
        .into_iter()
        .filter_map(|turn| size.parse_point(&record.setup.name(turn)).ok())
        .collect()
}

/// The rule, if the file states one.
fn rule(record: &GameRecord) -> Option<Rule> {
    record.setup.rule_and_size().filter(|_| !record.rule_assumed).map(|(rule, _)| rule)
}

fn library(body: &[u8]) -> Vec<u8> {
    [LIB_HEADER, body].concat()
}

fn line(record: &GameRecord) -> String {
    record
        .moves_to(record.end())
        .into_iter()
        .map(|turn| record.setup.name(turn))
        .collect::<Vec<_>>()
        .join(" ")
}

fn lines(text: &str) -> Vec<String> {
    read(text.as_bytes()).unwrap().iter().map(line).collect()
}

fn actions(record: &GameRecord) -> Vec<Action> {
    record.main_line().filter_map(|node| record.action(node)).collect()
}

fn winner(record: &GameRecord) -> Option<Side> {
    record.result.as_ref().unwrap().winner()
}

fn sgf(record: &GameRecord) -> String {
    String::from_utf8(write(record, Format::Sgf).unwrap().bytes).unwrap()
}

fn error(bytes: impl AsRef<[u8]>) -> String {
    read(bytes.as_ref()).unwrap_err().to_string()
}

#[test]
fn a_league_gives_the_rule_and_the_board_the_winner() {
    let psq = |times: [u32; 3], last: &str| {
        let [a, b, c] = times;
        format!(
            "Piskvorky 15x15, 11:11, 0\n3,3,0\n9,1,{a}\n3,4,{b}\n9,3,{c}\n3,5,9\n9,5,9\n3,6,9\n9,7,9\n3,7,9\nx\ny\n-1\n{last}\n"
        )
    };
    let leagues = [
        ("Caro", Rule::CaroExact),
        ("Standard2", Rule::Exact),
        ("Fastgame", Rule::Freestyle),
        ("Renju", Rule::Renju),
    ];
    for (league, expected) in leagues {
        for times in [[5, 5, 5], [0, 5, 5], [0, 0, 5]] {
            let game = read(psq(times, &format!("2,{league}")).as_bytes()).unwrap().remove(0);
            assert_eq!((rule(&game), winner(&game)), (Some(expected), Some(Side::First)));
        }
    }
    let record = one(psq([0, 0, 5], "1,Club evening"));
    assert_eq!((record.rule_assumed, record.imposed, record.event.name.as_str()), (true, 3, "Club evening"));
}

#[test]
fn set_up_stones_apply_at_their_own_node() {
    let record = one("(;SZ[9](;AB[aa][bb]AW[cc])(;AB[dd];W[ee];AE[dd]AW[ff]PL[W]))");
    let stones = |branch: usize| {
        let game = record.replay(record.branches().nth(branch).unwrap()).unwrap().game;
        let names: Vec<String> = game.stones().into_iter().map(|stone| game.spot_name(stone.spot)).collect();
        (names.join(" "), game.to_move())
    };
    assert_eq!([stones(0), stones(1)], [("a9 b8 c7".into(), Side::Second), ("e5 f4".into(), Side::Second)]);
    let reused = one("(;B[hh];AE[hh];W[hh])");
    let reused = reused.replay(reused.end()).unwrap().game;
    assert_eq!(reused.renju().unwrap().stone(points("h8")[0]), Some(stoneline::renju::Color::White));
}

#[test]
fn sgf_as_renju_programs_write_it() {
    assert_eq!(line(&one("(;B[aa](;)(;W[bb]))")), "a15");
    assert_eq!(winner(&one("(;RE[W+draw];B[aa])")), None);
    let bare = one("(EV[Cup] SZ[9];B[ee];W[dd])");
    assert_eq!((line(&bare).as_str(), bare.event.name.as_str()), ("e5 d6", "Cup"));
    let offered = one("(;RU[Soosyrv-8]5A[aa][bb];B[hh];W[hg];B[ig];W[gg];B[cc];W[dd])");
    assert_eq!(
        actions(&offered)[4..7],
        [
            Action::Offer(Spot { x: 0, y: 0 }),
            Action::Offer(Spot { x: 1, y: 1 }),
            Action::Choose(Spot { x: 2, y: 2 })
        ]
    );
    assert_eq!((offered.setup.opening_rule, offered.rule_assumed), (Some(OpeningRule::Soosyrv8), false));
    assert_eq!(one("(;B[hh]C[opening move];W[ii]C[opening move];B[jj]C[5ms])").imposed, 2);
    assert_has(&error("(;B[hh]);W[ii])"), &["moves outside any game"]);
}

#[test]
fn a_broken_game_spares_the_others() {
    let broken = [
        "(;GM[4];B[aa])\n(;GM[4];B[zz];W[aa])\n(;GM[4];B[bb])",
        "(;GM[4];B[aa])\n(;GM[4];B[cc]\n(;GM[4];B[bb])",
        "<a><game><move>a15</move></game>\n<game><move>a1 a1</move></game><game><move>b14</move></game></a>",
        "a15\n# renju\nh8 hello\nh9\n# renju\nb14",
        "[\"a15\", \"q1\", [\"b14\"]]",
        ",=[,,,1F,,,]\n,=[,,,1G,,,]\n,=[,,,2E,,,]",
    ];
    for text in broken {
        let reader = Reader::new(text.into(), &ReadOptions::default()).unwrap();
        let games: Vec<_> = reader.games().map(|game| game.ok().map(|game| line(&game))).collect();
        assert_eq!(games, [Some("a15".into()), None, Some("b14".into())], "{text}");
    }
    let desk = Desk::new();
    desk.write("three.sgf", broken[0]);
    let run = desk.run("review three.sgf --depth 1").fails(1, "three.sgf, game 2: line 2: [zz]");
    assert_has(&run.out, &["game 1", "game 3"]);
}

#[test]
fn every_kind_of_renlib_file() {
    assert_eq!(line(&one(library(b"\x00\x00\x01\x80\x02\x00"))), "a15 b15");
    assert_eq!(line(&one(b"\x78\x00\x79\x00\x7a\x40")), "h8 i8 j8");
    let old = one(library(b"\x78\x20ab\xe3?\x79\x00\x00\x00\x7a\x40"));
    assert_eq!(
        (line(&old).as_str(), old.comment(old.main_line().nth(1).unwrap())),
        ("h8 i8 pass j8", Some("abc"))
    );
    let labelled = one(library(b"\x00\x00\x01\xc3\x00\x01x\x00\x78\x40"));
    assert_eq!(
        (line(&labelled).as_str(), labelled.notes(NodeId::ROOT)),
        ("h8", &[Note::Label(Spot { x: 0, y: 0 }, "x".into())][..])
    );
    assert_has(&error(library(b"\x78\x00\x79\xc0")), &["ends inside the tree"]);
    assert_has(&one(library(b"\x78\x40\x79\x40")).cautions()[0], &["2 bytes after the end"]);
}

#[test]
fn a_guessed_encoding_is_named_and_can_be_corrected() {
    let desk = Desk::new();
    desk.write("short.lib", library(b"\x78\x48\xbb\xa8\xd4\xc2\x00\x00"));
    assert_has(
        &desk.run("convert short.lib - --to sgf").err,
        &["its encoding was guessed to be", "--encoding"],
    );
    assert_has(&desk.run("convert short.lib - --to sgf --encoding GBK").text(), &["C[花月]"]);
    desk.run("convert short.lib again.lib --encoding gbk --lib-encoding gbk").text();
    assert!(std::fs::read(desk.path("again.lib")).unwrap().ends_with(b"\xbb\xa8\xd4\xc2\x00\x00"));
    assert_has(
        &desk.run("convert short.lib x.lib --encoding gbk --lib-encoding latin1").err,
        &["letters that the encoding lacks"],
    );
    desk.run("convert short.lib - --encoding klingon").fails(2, "unknown encoding");

    desk.write("two.sgf", "(;CA[gb2312];B[aa])(;PB[Åsa];B[bb])");
    assert_has(&desk.run("convert two.sgf - --to sgf").text(), &["PB[Åsa]"]);
    desk.write(
        "old.rif",
        b"<?xml version='1.0' encoding='windows-1257'?><game black='\xde'><move>h8</move></game>",
    );
    assert_has(&desk.run("convert old.rif - --to sgf").text(), &["PB[Ž]"]);
    desk.write("wide.txt", b"h\x008\x00");
    desk.run("convert wide.txt -").fails(1, "--encoding utf-16le");
    assert_has(&error(b"h\x008\x00"), &["no known kind of record"]);
    assert_eq!(desk.run("convert wide.txt - --encoding utf-16le").text(), "h8\n");
}

#[test]
fn a_rif_game_keeps_its_event_and_its_opening() {
    let record = one(
        "<database><games><game id='7' tournament='3' round='5' rule='2' black='1' white='2' bresult='0' btime='12' \
         alt='a1,b2' swap='-R'><move>h8 h9 i9 g7 j10 -- k11</move><info>a &amp; b</info></game></games>\
         <rules><rule id='2' name='Soosõrv-8' category='1'/></rules>\
         <tournaments><tournament id='3' name='Open' start='2019-07-01'/></tournaments></database>",
    );
    assert_eq!([&record.event.name, &record.event.round, &record.event.date], ["Open", "5", "2019-07-01"]);
    assert_eq!(
        (record.setup.opening_rule, record.comment(NodeId::ROOT)),
        (Some(OpeningRule::Soosyrv8), Some("a & b"))
    );
    let expected = [
        Action::Stay,
        Action::Move(Move::Place(Spot { x: 6, y: 8 })),
        Action::Swap,
        Action::Offer(Spot { x: 0, y: 14 }),
        Action::Offer(Spot { x: 1, y: 13 }),
        Action::Choose(Spot { x: 9, y: 5 }),
        Action::Move(Move::Pass),
    ];
    assert_eq!(actions(&record)[3..10], expected);
    assert_eq!(record.move_at(record.end()).unwrap().0, Side::First);
    assert!(record.notes(NodeId::ROOT).contains(&Note::Property("RENJUNET".into(), "btime=12".into())));
}

#[test]
fn a_list_s_header_gives_its_rule_and_a_remark_does_not() {
    let headers = [
        ("# exact", "exact 15x15"),
        ("#CARO 19×19", "caro 19x19"),
        ("# Freestyle, 9 x 9", "freestyle 9x9"),
        ("# 13x13 standard", "exact 13x13"),
        ("# rule: gomoku\n# size: 20x20", "freestyle 20x20"),
        ("# My best freestyle game", "freestyle 15x15"),
        ("# Standard Gomoku 15x15 Ada - Bo", "exact 15x15"),
        ("# 1 9x9", "exact 9x9"),
        ("# freestyle 20", "freestyle 20x20"),
        ("# gomoku 15x15 final", "freestyle 15x15"),
        ("# The club's final, gomoku with Swap 2", "exact 15x15"),
        ("# exact 15x15 Renju Fan - Caro", "exact 15x15"),
    ];
    for (header, title) in headers {
        let record = one(format!(
            "{header}\na1 b2\n# 4x3 next\n# 4x3\n# renju is harder\n# standard opening\n# classic\n# renju fork 4x4\n# swap at 3\nc3 # why?"
        ));
        assert_eq!(
            (record.setup.title().as_str(), record.rule_assumed, line(&record).as_str()),
            (title, false, "a1 b2 c3")
        );
        assert_eq!(record.comment(record.end()), Some("why?"));
    }
    assert!(one("# a standard opening\nh8").rule_assumed);
    assert_has(&error("# renju 30x30\nh8"), &["line 1: a board of 30x30"]);
}

#[test]
fn lists_of_many_games_come_apart() {
    for text in [
        "h8 i9\nh8 g7",
        "1. h8 2. i9\n1. h8\n2. g7",
        "[\"H8I9\", \"h8 g7\"]",
        "[[\"h8\",\"i9\"],\n[\"h8\",\"g7\"]]",
        "h8 i9 1-0\nh8\ng7",
    ] {
        assert_eq!(lines(text), ["h8 i9", "h8 g7"], "{text}");
    }
    assert_eq!(lines("[\"h8\", \"i9\"]"), ["h8 i9"]);
    assert_has(&one("a1 a2 a3\nb1 b2 b3").cautions()[0], &["2 lines of moves were read as one game"]);
}

#[test]
fn playok_names_seats_and_not_colours() {
    let game =
        |moves: &str| one(format!("[Black \"first\"]\n[White \"second\"]\n[GameType \"61,15\"]\n\n{moves}"));
    let kept = game("1. a1 b2 2. c3 white 3. -- d4 4. e5 1-0");
    let swapped = game("1. a1 b2 2. c3 black 3. d4 e5 1-0");
    assert_eq!([line(&kept), line(&swapped)], ["a1 b2 c3 d4 e5"; 2]);
    assert_eq!(
        (kept.players[Side::First].as_str(), winner(&kept), actions(&kept)[3]),
        ("first", Some(Side::First), Action::Stay)
    );
    assert_eq!(
        (swapped.players[Side::First].as_str(), winner(&swapped), actions(&swapped)[3]),
        ("second", Some(Side::Second), Action::Swap)
    );
    assert_eq!(kept.setup.title(), "exact 15x15");
}

pub const OTHER_FORMS: [&[u8]; 8] = [
    b"https://gomocalc.com/#/g7a1o15",
    b"https://www.playok.com/p/?g=gm%2Bg7a1o15#1",
    b"https://renju-note.com/#g:G7A1O15,c:2",
    b"15\n15\n3\n8 6\n14 0\n0 14\n",
    b"\x03\x7e\xd2\x0e",
    b"Cup=[A,B,+,7711FF,?,-,fine]\r\n",
    b"[Black \"a\"]\n1. g7 a1 2. o15 white 0-1\n",
    b"[\"g7a1o15\"]",
];

#[test]
fn links_and_other_programs_files_open() {
    for bytes in OTHER_FORMS {
        assert_eq!(line(&one(bytes)), "g7 a1 o15", "{}", String::from_utf8_lossy(bytes));
    }
    let rec = one("one.exe\ntwo.exe\n0,0,0\n19,19,7\n-1\n");
    assert_eq!((line(&rec).as_str(), rec.players[Side::Second].as_str()), ("a20 t1", "two.exe"));
    assert_has(&rec.cautions()[0], &["20x20 is assumed"]);
    assert_has(&error("https://www.playok.com/p/?g=gm1234567"), &["never fetched"]);
    assert_has(&error("15\n15\n3\n8 6\n"), &["announces 3 moves, and has 1"]);
    let result = Desk::new().run("analyze 'https://gomocalc.com/#/g7a1o15' --depth 1 --json").json();
    assert_eq!(result["to_move"], "white");
}

#[test]
fn a_table_s_rows_are_all_solved_or_named() {
    let desk = Desk::new();
    desk.write(
        "set.csv",
        "Black and white, to play\n\nid,black,white\n# a remark\n#1,h8 i8 j8,a1 a3 a5,\n#2,h8,i8,j8\n",
    );
    let run = desk.run("solve --batch set.csv --vcf").fails(1, "line 6: it has too many fields");
    assert_has(&run.out, &["#1\trenju 15x15 (assumed)", "1 win, 0 none"]);
}

#[test]
fn any_branch_is_listed_chosen_and_reviewed() {
    let desk = Desk::new();
    desk.write("tree.sgf", "(;RU[freestyle];B[aa](;W[bb];B[cc])(;W[dd](;B[ee])(;B[ff]C[try this])))");
    assert_has(&desk.run("branches tree.sgf").text(), &["1. a15 b14 c13", "3. a15 d12 f10  # try this"]);
    assert_eq!(desk.run("branches tree.sgf --starting a15d12e11 --json").json()["branch"], 2);
    assert_has(&desk.run("convert tree.sgf - --branch 2").text(), &["a15 d12 e11"]);
    assert_has(&desk.run("review tree.sgf --depth 1").text(), &["main line of 3 branches", "--branch"]);
    assert_eq!(desk.run("review tree.sgf --depth 1 --branch 3 --json").json()["moves"][2]["move"], "f10");
    desk.run("analyze tree.sgf --branch 4").fails(2, "--branch is beyond the 3");
}

#[test]
fn a_writer_says_all_that_it_has_no_room_for() {
    let desk = Desk::new();
    desk.write(
        "rich.sgf",
        "(;RU[exact]PB[A]RE[B+]EV[Cup];B[hh]C[note]LB[aa:x]TR[bb];SWAP[yes](;W[ii])(;W[jj]))",
    );
    let said = |format: &str| desk.run(&format!("convert rich.sgf - --to {format}")).err;
    let lost = ["the result", "the event data", "swap decisions", "other properties"];
    assert_has(
        &said("psq"),
        &[&lost[..], &["the rule", "the comments", "the labels", "the variations"]].concat(),
    );
    assert_has(&desk.run("convert rich.sgf out.lib").err, &[&lost[..], &["the rule", "names"]].concat());
    assert!(!said("txt").contains("the rule") && said("sgf").is_empty());
}

fn rif(rule: &str) -> String {
    format!("<d><rule id='3' name='{rule}'/><game rule='3'><move>h8 i9</move></game></d>")
}

#[test]
fn every_format_reads_a_rule_s_name_alike() {
    let names = [
        ("Gomoku Swap2", Rule::Exact, OpeningRule::Swap2),
        ("freestyle, swap2", Rule::Freestyle, OpeningRule::Swap2),
        ("Renju (Classic)", Rule::Renju, OpeningRule::Rif),
        ("Swap2 开局", Rule::Exact, OpeningRule::Swap2),
        ("Gomoku - Swap 2", Rule::Exact, OpeningRule::Swap2),
        ("Standard Gomoku, Swap2", Rule::Exact, OpeningRule::Swap2),
        ("Taraguchi 10 opening rule", Rule::Renju, OpeningRule::Taraguchi10),
        ("renju Soosõrv–8", Rule::Renju, OpeningRule::Soosyrv8),
    ];
    for (name, expected, opening_rule) in names {
        for text in [
            format!("(;RU[{name}];B[hh])"),
            rif(name),
            format!("# {name}\nh8"),
            format!("# 15x15 {name}\nh8"),
            format!("# {name} 15x15 Ada - Bo\nh8"),
        ] {
            let record = one(&text);
            assert_eq!(
                (rule(&record), record.setup.opening_rule),
                (Some(expected), Some(opening_rule)),
                "{text}"
            );
            assert!(record.cautions().is_empty(), "{text}");
            assert_eq!(record.players.0 == ["Ada", "Bo"], text.contains("Ada"), "{text}");
        }
    }
    assert_eq!("Classic".parse(), Ok(OpeningRule::Rif));
}

#[test]
fn a_rule_that_is_not_known_is_quoted_and_kept() {
    let texts = [
        (rif("Mini Yamaguchi").replace("/>", " category='1'/>"), "Mini Yamaguchi"),
        (rif("Gomoku - Pro"), "Gomoku - Pro"),
        ("# Soosyrv-5 15x15\nh8".into(), "Soosyrv-5"),
        ("# Gomoku - Long Pro 15x15 Ada - Bo\nh8".into(), "Gomoku - Long Pro"),
        ("# Sakata 15x15\nh8".into(), "Sakata"),
        ("(;RU[House style];B[hh])".into(), "House style"),
        ("(;RU[4]OPENING[Sakata];B[hh])".into(), "Sakata"),
    ];
    for (text, name) in texts {
        let record = one(text);
        let again = one(sgf(&record));
        assert_eq!((record.setup.opening_rule, &again), (None, &record));
        for record in [&record, &again] {
            assert_has(&record.cautions()[0], &[&format!("\"{name}\" is not known")]);
        }
        let losses = write(&record, Format::List).unwrap().losses;
        assert!(losses.contains(&Loss::Rule) || losses.contains(&Loss::OpeningRule), "{name}");
    }
    let desk = Desk::new();
    desk.write("many.sgf", "(;RU[House];B[hh])".repeat(50));
    assert_eq!(desk.run("branches many.sgf").err.lines().count(), 2);
}

#[test]
fn several_moves_in_one_node_are_read_in_their_order() {
    let record = one("(;SZ[9]AB[aa]B[bb]W[cc]B[dd]C[end];W[ee]B[ff])");
    assert_eq!((line(&record).as_str(), record.cautions().len()), ("b8 c7 d6 e5 f4", 1));
    assert_has(&sgf(&record), &[";B[bb]AB[aa];W[cc];B[dd]C[end];W[ee];B[ff])"]);
}

#[test]
fn sgf_says_how_a_game_was_won() {
    let causes = [
        ("R", Cause::Resignation),
        ("Resign", Cause::Resignation),
        ("time", Cause::Time),
        ("12", Cause::Unstated),
    ];
    for (how, cause) in causes {
        let record = one(format!("(;RE[W+{how}];B[hh])"));
        assert_eq!(record.result, Some(Ending::new(Some(Side::Second), cause)));
        assert_has(&sgf(&record), &[&format!("RE[W+{how}]")]);
    }
    let mut record = one("(;RE[B+F];B[hh])");
    assert!(record.result.unwrap().cause().is_forfeit());
    for (cause, written) in [(Cause::Resignation, "B+R"), (Cause::Time, "B+T"), (Cause::Crash, "B+F")] {
        record.result = Some(Ending::new(Some(Side::First), cause));
        assert_has(&sgf(&record), &[&format!("RE[{written}]")]);
    }
    let desk = Desk::new();
    desk.write("two.sgf", "(;RE[B+R];B[aa])(;RE[B+T];B[bb])");
    assert_eq!(desk.run("convert two.sgf - --ending time").out, "b14\n");
}

#[test]
fn imposed_stones_may_take_a_few_milliseconds_unless_the_referee_is_exact() {
    let games = [
        ("7:7", [0, 4, 0, 2, 30], "", 4),
        ("11:11", [1, 0, 3, 900, 0], "", 3),
        ("11:11", [0, 0, 1, 900, 800], "a\nb\n-1\n0,Renju", 2),
        ("11:11", [0, 0, 1, 3, 9], "", 2),
        ("7:7", [0, 2, 1, 3, 2], "", 1),
        ("7:7", [5, 0, 0, 900, 800], "", 0),
    ];
    for (levels, times, trailer, imposed) in games {
        let moves: String = (1..).zip(times).map(|(x, time)| format!("{x},1,{time}\n")).collect();
        assert_eq!(
            one(format!("Piskvorky 15x15, {levels}, 0\n{moves}{trailer}")).imposed,
            imposed,
            "{times:?}"
        );
    }
}

#[test]
fn a_header_may_come_from_a_word_processor() {
    let headers = [
        "# caro 9x9 Ann-Li — Bo Ek",
        "# caro 9x9 Ann-Li–Bo Ek",
        "#\u{a0}caro\u{a0}9\u{a0}x\u{202f}9\u{a0}Ann-Li\u{a0}-\u{a0}Bo\u{a0}Ek",
        "# Caro – 9×9: Ann-Li vs. Bo Ek",
    ];
    for header in headers {
        let record = one(format!("{header}\na1 b2 0–1"));
        assert_eq!(record.players.0, ["Ann-Li", "Bo Ek"], "{header}");
        assert_eq!((record.setup.title().as_str(), winner(&record)), ("caro 9x9", Some(Side::Second)));
    }
    assert_eq!(line(&one("Piskvorky\u{a0}9x9,\u{a0}11:11,\u{a0}0\n1,\u{a0}1,\u{a0}0\n")), "a9");
    assert_eq!(lines("\u{feff}# renju\nh8\n\u{feff}# caro\na1"), ["h8", "a1"]);
}

#[test]
fn a_list_takes_the_words_of_a_typed_position() {
    let desk = Desk::new();
    let texts = [
        "black:h8,i8\nwhite:a1 turn:black\nj8",
        "white:c3",
        "h8 h9 i9 swap\ng7 declare:2",
        "a12-a11\na1-a2",
        "h8-h9",
    ];
    for text in texts {
        desk.write("game.txt", text);
        let asked = |position: &str| {
            let answer: serde_json::Value =
                desk.run(&format!("analyze {position} --depth 1 --json")).out.parse().unwrap();
            ["/to_move", "/rule", "/size", "/lines/0"].map(|key| answer.pointer(key).unwrap().clone())
        };
        assert_eq!(asked("game.txt"), asked(&text.replace('\n', " ")), "{text}");
    }
    assert!(one(texts[3]).setup.is_dosa() && !one("# renju\na12-a11").setup.is_dosa());
    assert_eq!(
        actions(&one(texts[2]))[3..],
        [Action::Swap, Action::Move(Move::Place(Spot { x: 6, y: 8 })), Action::Declare(2)]
    );
    assert_has(&sgf(&one(texts[0])), &["AB[hh][ih]AW[ao]PL[B]\n;B[jh]"]);
    assert_has(&one(texts[4]).cautions()[0], &["read as single stones"]);
    assert_has(&error("h8\nturn:green"), &["line 2: write turn:black"]);
}

#[test]
fn a_record_that_breaks_its_own_opening_rule_gets_a_caution() {
    for (text, caution) in [
        ("(;OPENING[soosyrv8];B[hh];DECLARE[12])", "12 fifth moves cannot be declared under soosyrv8"),
        ("# renju soosyrv8\nh8 h9 i9 g7 declare:9", "9 fifth moves cannot be declared under soosyrv8"),
        ("# renju rif 8x8\nd4", "rif needs a square board with an odd side"),
    ] {
        assert_has(&one(text).cautions().concat(), &[caution]);
    }
    assert!(one("# renju soosyrv8\nh8 h9 i9 g7 declare:8").cautions().is_empty());
}
