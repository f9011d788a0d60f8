//! A file that is saved holds all that was opened, or the loss is named.

use std::collections::BTreeMap;

use encoding_rs::{GBK, WINDOWS_1251};
use serde_json::{Value, json};
use stoneline::analysis::{ReadRequest, WriteRequest};

use crate::reading::{file, read, with, write};
use crate::support::*;

/// Game `number` of `source`, with `comment` on its last node that has none.
fn commented(source: &Value, number: u64, comment: &str) -> Value {
    let mut record = read(with(source.clone(), "number", number))["record"].take();
    let nodes = record["nodes"].as_array_mut().unwrap();
    let place = nodes.iter().rposition(|node| node["comment"].is_null()).unwrap_or(0);
    nodes[place]["comment"] = comment.into();
    record
}

fn save(source: &Value, number: u64, record: &Value, format: &str) -> (Vec<u8>, Value) {
    write(json!({"source": source, "records": {number.to_string(): record}, "format": format}))
}

/// The nodes of `record`, without the order of their properties, which means nothing.
fn sorted_nodes(record: &Value) -> Vec<Value> {
    let mut nodes = record["nodes"].as_array().unwrap().clone();
    for properties in nodes.iter_mut().filter_map(|node| node.get_mut("properties")?.as_array_mut()) {
        properties.sort_by_key(Value::to_string);
    }
    nodes
}

fn has(bytes: &[u8], part: &[u8]) -> bool {
    bytes.windows(part.len()).any(|window| window == part)
}

/// A library of one line along the top rows, with a comment on each move.
fn library(comments: &[Vec<u8>]) -> Vec<u8> {
    let mut bytes = b"\xffRenLib\xff\x03\x04".to_vec();
    bytes.resize(20, 0xff);
    bytes.extend([0, 0]);
    for (made, comment) in comments.iter().enumerate() {
        let leaf = if made + 1 == comments.len() { 0x40 } else { 0 };
        bytes.extend([(made / 15 * 16 + made % 15 + 1) as u8, 0x08 | leaf]);
        bytes.extend(comment);
        bytes.resize((bytes.len() + 1).next_multiple_of(2), 0);
    }
    bytes
}

/// The comments and labels of a library, as its bytes have them.
fn library_texts(bytes: &[u8]) -> Vec<Vec<u8>> {
    let start = if bytes[0] == 0xff { 20 } else { 0 };
    let mut pairs = bytes[start..].chunks_exact(2);
    let mut texts = Vec::new();
    while let Some(&[_, flags]) = pairs.next() {
        let has_label = flags & 1 != 0 && pairs.next().unwrap()[1] & 1 != 0;
        for _ in 0..usize::from(flags & 0x08 != 0) + usize::from(has_label) {
            let mut text = Vec::new();
            while !text.contains(&0) {
                text.extend(pairs.next().unwrap());
            }
            text.truncate(text.iter().position(|&byte| byte == 0).unwrap());
            texts.push(text);
        }
    }
    texts
}

#[test]
fn an_sgf_keeps_its_other_games_its_broken_ones_and_its_spelling() {
    let before = "Notes for the club\r\n(;GM[4]CA[windows-1251]C[первая];B[hh])\r\n(;B[hh];W[hh])\r\n";
    let comment = "C[ две\r\nстроки\\: и \\]\\\r\nещё ]";
    let after = "\r\n(;FF[4]  ;B[aa]C[обрыв";
    let text = format!("{before}(;PB[Ада];B[hh]{comment}LB[aa: я];W[ii]){after}");
    let source = file(WINDOWS_1251.encode(&text).0);
    let record = commented(&source, 3, "новое");
    let (bytes, written) = save(&source, 3, &record, "sgf");
    assert_eq!((&written["lost"], &written["drops_work"]), (&json!([]), &json!(false)));
    let saved = WINDOWS_1251.decode(&bytes).0;
    assert!(saved.starts_with(before) && saved.ends_with(after), "{saved}");
    assert_has(&saved, &[comment, "LB[aa: я]", "C[новое]"]);
    let again = read(with(file(&bytes), "number", 3));
    assert_eq!((&again["record"], &again["count"]), (&record, &json!(4)));

    let foreign = commented(&source, 3, "連珠");
    let (_, written) = save(&source, 3, &foreign, "sgf");
    assert_eq!((&written["lost"], &written["drops_work"]), (&json!(["letters"]), &json!(true)));
    let (bytes, written) =
        write(json!({"source": source, "records": {"3": foreign}, "format": "sgf", "encoding": "utf-8"}));
    assert_eq!(written["lost"], json!([]));
    assert_has(&String::from_utf8(bytes).unwrap(), &["CA[UTF-8]C[первая]", "連珠"]);

    let misread = with(source, "encoding", "utf-8");
    assert_eq!(save(&misread, 3, &record, "sgf").1["lost"], json!(["unread-bytes"]));
}

#[test]
fn games_that_a_format_has_no_room_for_are_named() {
    let source = json!({"text": "(;B[hh])(;B[hh];W[hh])(;B[aa];W[bb])"});
    let record = &read(with(source.clone(), "number", 3))["record"];
    let (psq, written) = save(&source, 3, record, "psq");
    assert_eq!(
        (&written["lost"], &written["drops_work"]),
        (&json!(["other-games", "broken-games"]), &json!(true))
    );
    assert_eq!(read(file(psq))["record"]["nodes"], record["nodes"]);
    assert_eq!(save(&source, 3, record, "lib").1["lost"], json!(["broken-games", "separate-games"]));
    let (list, written) = save(&source, 2, record, "txt");
    assert_eq!((&read(file(list))["count"], &written["lost"]), (&json!(3), &json!([])));

    for (number, format) in [("4", "sgf"), ("0", "sgf"), ("4", "txt")] {
        let request = json!({"source": source, "records": {number: record}, "format": format});
        let error = serde_json::from_value::<WriteRequest>(request).unwrap().write().unwrap_err();
        assert_has(&error.to_string(), &["its games are 1 to 3"]);
    }
}

#[test]
fn a_library_keeps_the_bytes_of_untouched_text_even_if_it_is_misread() {
    let mut comments: Vec<Vec<u8>> = (1..20)
        .map(|move_| GBK.encode(&format!("第{move_}手\x08这是黑棋最好的进攻方法，白棋必须防守。 ")).0.into())
        .collect();
    comments.extend([b"\x08no title\nbare line feed".to_vec(), b"\xf0 cut \xb5".to_vec(), b"last".to_vec()]);
    let source = file(library(&comments));
    assert_eq!(read(source.clone())["encoding"], "GBK");
    for encoding in ["gbk", "utf-8", "windows-1252", "shift_jis"] {
        let source = with(source.clone(), "encoding", encoding);
        let (bytes, written) = save(&source, 1, &commented(&source, 1, "mine"), "lib");
        assert_eq!(written["lost"], json!([]));
        assert_eq!(library_texts(&bytes), [&[b"mine".to_vec()], &comments[..]].concat());
    }
    let record = json!({"board": {}, "nodes": [{"steps": "h8", "comment": "天元"}]});
    let (bytes, _) = write(json!({"record": record, "format": "lib", "encoding": "gbk"}));
    assert!(has(&bytes, &GBK.encode("天元").0));
    assert_eq!(
        write(json!({"record": record, "format": "lib", "encoding": "koi8-r"})).1["lost"],
        json!(["letters"])
    );
}

#[test]
fn a_psq_keeps_its_forfeiting_move() {
    let text = "Piskvorky 20x20, 11:11, 0\r\n8,8,5\r\n9,9,7\r\n8,8,9\r\n1st\r\n2nd\r\n-2\r\n";
    let source = file(text);
    let mut record = commented(&source, 1, "oops");
    let (bytes, written) = save(&source, 1, &record, "psq");
    assert_eq!((bytes.as_slice(), &written["lost"]), (text.as_bytes(), &json!(["comments"])));
    record["players"] = json!(["Ada", "Bo"]);
    assert!(has(&save(&source, 1, &record, "psq").0, b"8,8,9\r\nAda"));
    record["nodes"][2]["steps"] = "a1".into();
    assert_has(&save(&source, 1, &record, "psq").1["lost"].to_string(), &["illegal-move"]);
}

#[test]
fn sgf_keeps_all_of_a_dosa_study() {
    let nodes = json!([
        {"steps": "", "comment": "White to move]", "labels": [["b2", "A"]]},
        {"parent": 0, "steps": "a1-a2", "comment": "one step"},
        {"parent": 1, "steps": "a3-b3"},
        {"parent": 0, "steps": "a1-b1", "labels": [["c3", "?"]]},
    ]);
    let board = json!({"start": "a3d4c4d3/a1d1c2b4/white", "max_plies": 50});
    let record =
        json!({"board": board, "nodes": nodes, "players": ["Ada", "Bo"], "result": "1-0", "cause": "time"});
    let (sgf, written) = write(json!({"record": record, "format": "sgf"}));
    assert_eq!(written["lost"], json!([]));
    let again = read(file(&sgf))["record"].take();
    for field in ["nodes", "players", "result", "cause"] {
        assert_eq!(again[field], record[field]);
    }
    let kept = &again["board"];
    assert_eq!((&kept["start"], &kept["max_plies"], &kept["size"]), (&board["start"], &json!(50), &json!(4)));

    let desk = Desk::new();
    desk.write("game.txt", "# dosa rotated red-first 6x6\na6-a5\n");
    desk.run("convert game.txt game.sgf").text();
    assert_eq!(desk.run("convert game.sgf -").text(), desk.read("game.txt"));
    desk.run("convert game.sgf game.lib").fails(1, "cannot hold a DOSA game");
    desk.run("review game.sgf --nodes 100 --sgf review.sgf").text();
    desk.run("solve game.sgf --nodes 100 --tree solved.sgf").text();
    for name in ["review.sgf", "solved.sgf"] {
        assert_has(&desk.read(name), &["RU[dosa]", "B[aa:ab]", "C["]);
    }
}

#[test]
fn every_record_of_the_test_data_is_saved_whole_or_its_loss_is_named() {
    let Some(folder) = test_data("renju/games") else { return };
    let mut counts = BTreeMap::<String, usize>::new();
    for entry in walkdir::WalkDir::new(folder).sort_by_file_name() {
        let path = entry.unwrap().into_path();
        let ending = path.extension().unwrap_or_default();
        if path.is_dir() || ending == "tsv" || ending == "pdb" {
            continue;
        }
        let name = path.display();
        let original = std::fs::read(&path).unwrap();
        let source = file(&original);
        let opened = serde_json::from_value::<ReadRequest>(source.clone()).unwrap().read();
        let opened = json!(opened.unwrap_or_else(|error| panic!("{name}: {error}")));
        let format = opened["format"].as_str().unwrap_or("sgf");
        let record = commented(&source, 1, "A new comment.");
        let (bytes, written) = save(&source, 1, &record, format);
        *counts.entry(format!("{} as {format}, lost {}", opened["format"], written["lost"])).or_default() +=
            1;
        if format == "psq" {
            assert!(bytes == original && written["drops_work"] == true, "{name}");
            continue;
        }
        assert_eq!(written["lost"], json!([]), "{name}");
        let again = read(file(&bytes));
        assert_eq!((&again["count"], &again["games"]), (&opened["count"], &opened["games"]), "{name}");
        assert!(sorted_nodes(&again["record"]) == sorted_nodes(&record), "{name}");
        for number in 2..=opened["count"].as_u64().unwrap() {
            let game = |file: Value| read(with(file, "number", number))["record"].take();
            assert_eq!(game(file(&bytes)), game(source.clone()), "{name}");
        }
        if format == "lib" {
            let mut texts = library_texts(&original);
            texts.push(b"A new comment.".to_vec());
            texts.sort();
            let mut saved = library_texts(&bytes);
            saved.sort();
            assert!(saved == texts, "{name}");
            assert!(opened["encoding"] == "GBK" || texts.concat().is_ascii(), "{name}");
        }
    }
    println!("{counts:#?}");
    assert!(counts.len() > 2);
}
