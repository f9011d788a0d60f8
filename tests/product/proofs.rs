//! `stoneline prove` and `stoneline verify`, and what a proof is used for.

use std::io::{BufRead, BufReader, Write};

use base64::prelude::{BASE64_STANDARD, Engine as _};
use rand::Rng;
use rand::seq::{IndexedRandom, IteratorRandom};
use serde_json::{Value, json};
use stoneline::renju::{Color, Outcome, Position, Rule, Size};

use crate::book::show;
use crate::proof_files::ProofFile;
use crate::support::*;

/// Black wins, but only with a quiet move.
const QUIET: &str = "h8 h9 i9 l5";
/// It takes far longer than any test waits.
const HARD: &str = "h8 h9 i9 i8";

fn prove(desk: &Desk, options: &str) -> Value {
    desk.run(&format!("prove {options} --json")).json()
}

#[test]
fn a_win_with_quiet_moves_is_proved_and_verified() {
    let desk = Desk::new();
    for (options, threads) in [
        (QUIET.to_owned(), 2),
        // In a symmetric position a zone may beat a reply and not its mirror image.
        ("h8 a15 g8 i7 h9 --rule freestyle".into(), 1),
        ("h8 i9 i7 k11 --rule exact".into(), 1),
        ("j10 a1 k9 t20 --rule freestyle --size 20".into(), 1),
    ] {
        let proved = prove(&desk, &format!("{options} --winner black --out p --threads {threads}"));
        assert_eq!(proved["result"], "proved", "{options}");
        let verified = desk.run("verify p --json").json();
        assert_eq!([&verified["result"], &verified["lemmas"]], [&proved["result"], &proved["lemmas"]]);
        assert_eq!(verified["bytes"], std::fs::metadata(desk.path("p")).unwrap().len());
        std::fs::remove_file(desk.path("p")).unwrap();
    }
}

#[test]
fn a_win_that_is_not_there_stays_unknown() {
    let desk = Desk::new();
    let lost = prove(&desk, "h8 a1 i8 a3 j8 --winner white --out lost");
    assert_eq!([&lost["result"], &lost["stopped"]], ["unknown", "no-win"]);
    let level = prove(&desk, "c3 c4 --size 6 --rule freestyle --winner black --out level --time 500ms");
    assert_eq!(level["result"], "unknown");
    for file in ["lost", "level"] {
        desk.run(&format!("verify {file}")).fails(1, "not finished");
    }
}

#[test]
fn what_cannot_be_proved_or_written_is_refused() {
    let desk = Desk::new();
    desk.run("prove h8 --rule caro --winner black --out p").fails(1, "not for caro");
    desk.run("prove --game dosa --winner black --out p").fails(1, "renju and gomoku");
    desk.run("prove h8 --max-plies 30 --winner black --out p").fails(2, "no move limit");
    desk.write("notes", "my notes");
    desk.run("prove h8 --winner black --out notes").fails(1, "no proof");
    desk.run("verify notes").fails(1, "no proof");
    assert_eq!(desk.read("notes"), "my notes");
    prove(&desk, "h8 a1 i8 a3 j8 a5 --winner black --out p");
    desk.run("prove h8 --winner black --out p").fails(1, "another position");
    desk.run("convert notes p --to sgf").fails(1, "holds a proof");
}

#[test]
fn a_killed_run_goes_on_and_its_shards_merge() {
    let desk = Desk::new();
    let mut killed = desk.command(&format!("prove {HARD} --winner black --out hard")).spawn().unwrap();
    wait_for("lemmas", || std::fs::metadata(desk.path("hard")).is_ok_and(|file| file.len() > 20_000));
    killed.kill().unwrap();
    killed.wait().unwrap();
    let file = std::fs::read(desk.path("hard")).unwrap();
    desk.write("hard", &file[..file.len() - 3]);
    let resumed = prove(&desk, &format!("{HARD} --winner black --out hard --time 1ms"));
    assert!(resumed["lemmas"].as_u64() > Some(0) && resumed["first"].is_string(), "{resumed}");

    // Damage within the file is no torn end, and nothing is cut off.
    let mut spoilt = std::fs::read(desk.path("hard")).unwrap();
    spoilt[50..54].fill(0xFF);
    desk.write("spoilt", &spoilt);
    desk.run(&format!("prove {HARD} --winner black --out spoilt --time 1ms")).fails(1, "damaged at byte");
    assert!(std::fs::read(desk.path("spoilt")).unwrap() == spoilt);

    let three = "h8 a1 i8 --winner black";
    for shard in [1, 2] {
        let part = prove(&desk, &format!("h8 h9 i9 j6 i10 --winner black --out {shard} --shard {shard}/2"));
        assert_eq!([&part["result"], &part["stopped"]], ["unknown", "shard"]);
        let works: Vec<u64> =
            part["open"].as_array().unwrap().iter().filter_map(|open| open["work"].as_u64()).collect();
        assert!(works.iter().rev().is_sorted(), "{part}");
        let unsearched = part["open"].as_array().unwrap().iter().filter(|open| open["score"].is_null());
        assert!(
            unsearched.clone().count() > 0 && unsearched.into_iter().all(|open| open["work"].is_null()),
            "{part}"
        );
    }
    assert_eq!(
        prove(&desk, "h8 h9 i9 j6 i10 --winner black --out whole --merge 1 --merge 2")["result"],
        "proved"
    );
    desk.run(&format!("prove {three} --out other --merge 1")).fails(1, "another position");
}

#[cfg(unix)]
#[test]
fn a_full_disk_loses_nothing() {
    let desk = Desk::new();
    let script = format!("trap '' XFSZ; ulimit -f 4; exec \"$0\" prove {QUIET} --winner black --out p");
    let output = std::process::Command::new("sh")
        .args(["-c", &script, STONELINE])
        .current_dir(desk.path(""))
        .output()
        .unwrap();
    assert_has(&String::from_utf8_lossy(&output.stderr), &["cannot write p"]);
    assert_eq!(prove(&desk, &format!("{QUIET} --winner black --out p"))["result"], "proved");
}

/// Proofs on a small board, where every defence can be tried, from crowded positions with many fouls.
fn small_proofs(desk: &Desk, count: usize) -> Vec<ProofFile> {
    let size = Size::square(9).unwrap();
    let mut proofs = Vec::new();
    for seed in 0.. {
        let mut random = random(seed);
        let rule = [Rule::Renju, Rule::Renju, Rule::Exact, Rule::Freestyle][seed as usize % 4];
        let mut position = Position::new(rule, size);
        for _ in 0..random.random_range(10..26) {
            let is_inner =
                |point: &stoneline::renju::Point| (1..8).contains(&point.x()) && (1..8).contains(&point.y());
            let point = position.legal_moves().into_iter().filter(is_inner).choose(&mut random).unwrap();
            if position.play(point).unwrap().is_some() {
                position.undo();
            }
        }
        let report =
            stoneline::renju::Engine::new().search(&position, stoneline::Limits::default().nodes(5000));
        if !report.score().and_then(|score| score.win_in()).is_some_and(|plies| (7..=15).contains(&plies)) {
            continue;
        }
        let moves: Vec<String> = position.stones().iter().map(|&point| size.name(point)).collect();
        let options = format!(
            "{} --size 9 --rule {rule} --winner {} --out {seed} --time 20s",
            moves.join(" "),
            position.to_move()
        );
        if prove(desk, &options)["result"] == "proved" {
            proofs.push(ProofFile::read(&std::fs::read(desk.path(&seed.to_string())).unwrap()));
        }
        if proofs.len() == count {
            break;
        }
    }
    proofs
}

/// A changed move, a dropped defence, threat or lemma, another rule or winner, or one more stone.
fn corrupt(proof: &mut ProofFile, random: &mut impl Rng) {
    let point = random.random_range(0..81);
    let kind = random.random_range(0..12);
    let key = proof.lemmas.keys().choose(random).unwrap().clone();
    let attacks = proof.lemmas.get_mut(&key).unwrap();
    let at = random.random_range(0..attacks.len());
    let (first, threats, replies) = &mut attacks[at];
    match kind {
        0 | 1 => *first = point + 1,
        2 => drop(replies.pop()),
        3 => drop(threats.pop()),
        4 => replies.iter_mut().take(1).for_each(|reply| reply.0 = point),
        5 => drop(proof.lemmas.remove(&key)),
        6 => proof.rule = *[0, 1, 4].choose(random).unwrap(),
        7 => proof.winner ^= 1,
        // Such stones make counter-threats and fouls, or lift them. One lemma becomes the whole proof.
        _ => {
            let attacks = attacks.clone();
            let mut stones = key;
            for _ in 0..random.random_range(1..4) {
                let point = random.random_range(0..81);
                let is_black = (proof.winner == 0) == (kind == 8);
                if !stones.1.contains(&point) && !stones.2.contains(&point) {
                    if is_black { &mut stones.1 } else { &mut stones.2 }.push(point);
                }
            }
            stones.1.sort_unstable();
            stones.2.sort_unstable();
            proof.lemmas.insert(stones.clone(), attacks);
            proof.start = stones;
        }
    }
}

fn corruptions_are_refused(proofs: usize, rounds: u64) {
    let desk = Desk::new();
    let proofs = small_proofs(&desk, proofs);
    assert!(proofs.iter().all(ProofFile::holds));
    let (mut refused, mut false_ones) = (0, 0);
    for round in 0..rounds {
        let mut random = random(round);
        let mut proof = proofs.choose(&mut random).unwrap().clone();
        corrupt(&mut proof, &mut random);
        desk.write("altered", proof.bytes());
        let run = desk.run("verify altered");
        assert!(
            run.code == Some(1) || (run.code == Some(0) && proof.holds()),
            "{round}: {}{}",
            run.out,
            run.err
        );
        refused += u64::from(run.code == Some(1));
        false_ones += u64::from(run.code == Some(1) && !proof.holds());
    }
    println!("{refused} of {rounds} were refused, of which the plain checker refuses {false_ones}");
    assert!(false_ones > rounds / 3 && refused < rounds, "{refused} {false_ones}");
}

#[test]
fn an_altered_proof_is_refused_unless_it_still_holds() {
    corruptions_are_refused(6, 150);
}

#[test]
#[ignore = "long"]
fn a_thousand_altered_proofs_are_refused_unless_they_still_hold() {
    corruptions_are_refused(30, 1000);
}

#[test]
fn a_damaged_file_is_refused_and_a_flaw_is_named_by_its_line() {
    let desk = Desk::new();
    prove(&desk, &format!("{QUIET} --winner black --out p"));
    let file = std::fs::read(desk.path("p")).unwrap();
    let mut random = random(1);
    for round in 0..30 {
        let mut bytes = file.clone();
        let at = random.random_range(0..bytes.len());
        match round % 3 {
            0 => bytes[at] ^= 1 << random.random_range(0..8),
            1 => bytes.truncate(at),
            _ => bytes.push(at as u8),
        }
        desk.write("damaged", bytes);
        desk.run("verify damaged").fails(1, "damaged");
    }
    let mut proof = ProofFile::read(&file);
    let longest = proof.lemmas.keys().max_by_key(|stones| stones.1.len() + stones.2.len()).unwrap().clone();
    proof.lemmas.remove(&longest);
    desk.write("short", proof.bytes());
    let error = desk.run("verify short").fails(1, "this defence has no answer").err;
    let line = error.split("after ").nth(1).unwrap().split(':').next().unwrap();
    let reached = desk
        .feed("serve", &json!({ "op": "position", "position": format!("{QUIET} {line}") }).to_string())
        .json();
    let stones = |side: &str| {
        let all =
            reached["result"]["stones"].as_array().unwrap().iter().filter(|stone| stone["side"] == side);
        all.map(|stone| points(stone["at"].as_str().unwrap())[0])
            .map(|point| (point.y() * 15 + point.x()) as u16)
            .collect()
    };
    assert_eq!(proof.key(&(0, stones("black"), stones("white"))), longest);
}

#[test]
fn the_brain_and_the_service_win_with_a_proof_against_any_defence() {
    let desk = Desk::new();
    let most_stones =
        prove(&desk, &format!("{QUIET} --winner black --out p"))["most_stones"].as_u64().unwrap();
    let mut serve = desk.command("serve --proof p").spawn().unwrap();
    let mut answers = BufReader::new(serve.stdout.take().unwrap()).lines();
    let mut ask = |position: &Position| {
        let moves: Vec<String> = position.stones().iter().map(|&point| Size::STANDARD.name(point)).collect();
        writeln!(serve.stdin.as_mut().unwrap(), "{}", json!({ "op": "proof", "position": moves })).unwrap();
        answers.next().unwrap().unwrap().parse::<Value>().unwrap()["result"].take()
    };
    assert_eq!(ask(&game(Rule::Renju, "h8 a1"))["covered"], false);
    // A four that the proof does not make has left it.
    assert_eq!(ask(&game(Rule::Renju, &format!("{QUIET} a1 o15 a2 o13 a3 o11 a4")))["covered"], false);
    let mut brain = Brain::start(&format!("--proof {}", desk.path("p").display()));
    let mut defender = stoneline::renju::Engine::new();
    for seed in 0..40 {
        let mut random = random(seed);
        // Every other game is a mirror image.
        let mut position = game(Rule::Renju, if seed % 2 == 0 { QUIET } else { "h8 i8 i9 e12" });
        loop {
            let rows: String = (0..)
                .zip(position.stones())
                .map(|(at, point)| format!("{},{},{}\n", point.x(), point.y(), 1 + at % 2))
                .collect();
            brain.send(&format!("START 15\nINFO rule 4\nINFO max_node 1\nBOARD\n{rows}DONE"));
            assert_has(&[brain.line(), brain.line()][1], &["from the proof"]);
            let point = points(ask(&position)["move"].as_str().unwrap())[0];
            assert_eq!(brain.line(), format!("{},{}", point.x(), point.y()));
            if let Some(outcome) = position.play(point).unwrap() {
                assert_eq!(outcome, Outcome::Five(Color::Black));
                break;
            }
            assert_eq!(ask(&position)["covered"], true);
            let best =
                defender.search(&position, stoneline::Limits::default().nodes(300)).best_move().unwrap();
            let near = |point: &stoneline::renju::Point| {
                point.x().abs_diff(best.x()).max(point.y().abs_diff(best.y())) <= seed as usize % 5
            };
            let reply = position.legal_moves().into_iter().filter(near).choose(&mut random).unwrap();
            assert_eq!(position.play(if random.random() { reply } else { best }).unwrap(), None);
        }
        assert!(position.stones().len() as u64 <= most_stones);
    }
    drop(serve.stdin.take());
    serve.wait().unwrap();
    brain.send("START 15\nINFO rule 1\nBEGIN");
    assert_has(&[brain.line(), brain.line()][1], &["the proof is for renju on 15x15"]);
}

#[test]
fn a_proof_goes_into_a_book_and_a_library() {
    let desk = Desk::new();
    let lemmas = prove(&desk, &format!("{QUIET} --winner black --out p"))["lemmas"].as_u64().unwrap();
    let imported = desk.run("book import --book b p --json").json();
    assert!(imported["positions"].as_u64() > Some(lemmas));
    let page = show(&desk, "b", QUIET);
    assert_eq!([&page["position"]["proved"], &page["moves"][0]["proved"]], ["win", "win"]);
    let first = page["choice"].as_str().unwrap();
    let replies = show(&desk, "b", &format!("{QUIET} {first}"))["moves"].take();
    assert!(
        replies.as_array().is_some_and(
            |replies| !replies.is_empty() && replies.iter().all(|reply| reply["proved"] == "loss")
        )
    );
    desk.run("book export --book b whole.lib").fails(0, "no room for games");
    let library = stoneline::record::read(&std::fs::read(desk.path("whole.lib")).unwrap()).unwrap().remove(0);
    assert!(library.nodes().count() as u64 > lemmas);

    for name in ["tree.sgf", "tree.lib"] {
        desk.run(&format!("verify p --tree {name}")).text();
        let record = stoneline::record::read(&std::fs::read(desk.path(name)).unwrap()).unwrap().remove(0);
        assert!(record.branches().count() as u64 > lemmas);
        let moves = record.setup.parse_moves(&format!("{QUIET} {first}")).unwrap();
        assert!(record.branches().all(|end| record.moves_to(end).starts_with(&moves)));
        desk.run(&format!("verify p --tree {name}")).fails(1, "--force");
    }
    let tree = std::fs::read_to_string(desk.path("tree.sgf")).unwrap();
    assert_has(&tree, &[&format!("goes on as after {QUIET} {first} ")]);
    let mut proof = ProofFile::read(&std::fs::read(desk.path("p")).unwrap());
    proof.lemmas.values_mut().for_each(|attacks| attacks.last_mut().unwrap().0 = 1);
    desk.write("false", proof.bytes());
    desk.run(&format!("prove {QUIET} --winner black --out merged --merge false")).fails(1, "does not hold");
    proof.winner = 1;
    desk.write("false", proof.bytes());
    desk.run("book import --book c false").fails(1, "the proof fails");
}

/// The last message for `request`.
fn served(server: &mut Brain, request: Value) -> Value {
    server.send(&request.to_string());
    loop {
        let message: Value = server.line().parse().unwrap();
        if message["progress"].is_null() {
            return message;
        }
    }
}

#[test]
fn the_service_proves_a_win_and_walks_it_from_its_file() {
    let desk = Desk::new();
    let server = &mut Brain::spawn(&mut desk.command("serve"));
    let proved =
        served(server, json!({ "op": "prove", "position": QUIET, "time_ms": 600_000 }))["result"].take();
    assert_eq!(proved["result"], "proved");
    let file = &proved["file"];
    desk.write("p", BASE64_STANDARD.decode(file.as_str().unwrap()).unwrap());
    for (field, value) in desk.run("verify p --json").json().as_object().unwrap() {
        assert_eq!(&proved[field], value, "{field}");
    }

    for seed in 0..4 {
        let mut position = if seed % 2 == 0 { QUIET } else { "h8 i8 i9 e12" }.to_owned();
        let mut offered = 0;
        loop {
            let step =
                served(server, json!({ "op": "proof", "position": position, "file": file }))["result"].take();
            if step["ending"].is_string() {
                assert_has(step["ending"].as_str().unwrap(), &["black wins"]);
                break;
            }
            assert_eq!(step["covered"], true, "{position}");
            let defences = step["defences"].as_array().unwrap();
            assert!(defences.is_empty() || step["to_move"] == "white");
            offered += defences.len();
            let next = defences.choose(&mut random(seed)).unwrap_or(&step["move"]);
            position = format!("{position} {}", next.as_str().unwrap_or("pass"));
        }
        assert!(offered > 0, "{position}");
    }
}

#[test]
fn the_service_goes_on_from_a_cancelled_proof_and_refuses_a_wrong_file() {
    let desk = Desk::new();
    let server = &mut Brain::spawn(&mut desk.command("serve"));
    server.send(&json!({ "id": 1, "op": "prove", "position": HARD, "time_ms": 600_000 }).to_string());
    while server.line().parse::<Value>().unwrap()["progress"]["lemmas"] == 0 {}
    server.send(r#"{"op": "cancel", "target": 1}"#);
    let mut messages = std::iter::repeat_with(|| server.line().parse::<Value>().unwrap());
    let mut last: Vec<Value> =
        messages.by_ref().filter(|message| message["progress"].is_null()).take(2).collect();
    let part = last.iter_mut().find(|message| message["id"] == 1).unwrap()["result"].take();
    assert_eq!([&part["result"], &part["stopped"]], ["unknown", "interrupted"]);

    let file = &part["file"];
    let again =
        served(server, json!({ "op": "prove", "position": HARD, "file": file, "time_ms": 0 }))["result"]
            .take();
    assert_eq!([&again["lemmas"], &again["first"], &again["file"]], [&part["lemmas"], &part["first"], file]);
    desk.write("p", BASE64_STANDARD.decode(file.as_str().unwrap()).unwrap());
    assert!(
        prove(&desk, &format!("{HARD} --winner black --out p --time 1ms"))["lemmas"].as_u64()
            >= part["lemmas"].as_u64()
    );

    for (request, cause) in [
        (json!({ "op": "prove", "position": QUIET, "file": file }), "another position"),
        (json!({ "op": "prove", "position": HARD, "file": file, "winner": "white" }), "or winner"),
        (json!({ "op": "proof", "position": HARD, "file": file }), "not finished"),
        (json!({ "op": "prove", "file": "bm90ZXM=" }), "no proof"),
        (json!({ "op": "proof", "file": "?" }), "not base64"),
        (json!({ "op": "prove", "nodes": 5 }), "not by nodes"),
        (json!({ "op": "prove", "position": "h8 h9 j10", "opening_rule": "rif" }), "no opening rule"),
    ] {
        assert_has(served(server, request)["error"].as_str().unwrap(), &[cause]);
    }
}
