//! A tiny run of the recipe in docs/training.md.

use serde_json::Value;

use crate::support::*;

fn network_file(body: &[u8]) -> Vec<u8> {
    [b"stoneline-net\x03", body, &crc32fast::hash(body).to_le_bytes()].concat()
}

#[test]
fn a_network_learned_from_nothing_beats_the_untrained_one() {
    let desk = Desk::new();
    desk.run("selfplay --net untrained --rule renju --nodes 100 --games 1500 --concurrency 2 --out games")
        .text();
    let epochs = desk.run("train games --shapes-only --epochs 6 --rate 0.02 --out first.net --json").text();
    let held_out: Vec<Value> =
        epochs.lines().map(|line| line.parse::<Value>().unwrap()["held_out"].clone()).collect();
    for loss in ["value", "policy"] {
        let [first, last] = [0, 5].map(|epoch| held_out[epoch][loss].as_f64().unwrap());
        assert!(0.0 < last && last < first, "{epochs}");
    }
    desk.run("train games --from first.net --epochs 1 --out second.net").text();

    // A rate this small leaves the weights as they began.
    desk.run("train games --shapes-only --epochs 1 --rate 1e-12 --out raw.net").text();
    let line = "match --engine 'stoneline --net second.net' --engine 'stoneline --net raw.net' --nodes 500 --games 80 --json";
    assert!(desk.run(line).json()["pairings"][0]["score"].as_f64() > Some(0.6));
}

#[test]
fn self_play_and_training_resume_to_the_same_files() {
    let (desk, selfplay) = (Desk::new(), "selfplay --nodes 100 --json");
    let bytes = |name: &str| std::fs::read(desk.path(name)).unwrap();
    let whole = desk.run(&format!("{selfplay} --games 40 --out whole")).json();
    desk.write("torn", &bytes("whole")[..bytes("whole").len() / 2]);
    desk.run(&format!("{selfplay} --games 40 --out torn")).json();
    assert!(bytes("torn") == bytes("whole"));
    // A run that began again would lose the order in which the shards came.
    desk.run(&format!("{selfplay} --games 40 --shard 2/2 --out joined")).json();
    let half = bytes("joined");
    assert_eq!(desk.run(&format!("{selfplay} --games 40 --out joined")).json(), whole);
    assert!(bytes("joined").starts_with(&half) && !bytes("whole").starts_with(&half));
    let positions = |shard| {
        desk.run(&format!("{selfplay} --games 40 --shard {shard}/2 --out part{shard}")).json()["positions"]
            .as_u64()
            .unwrap()
    };
    assert_eq!(whole["positions"], positions(1) + positions(2));
    desk.run(&format!("{selfplay} --seed 9 --out whole")).fails(1, "made with seed=1, not seed=9");

    desk.run("train whole --epochs 40 --out unbroken.net").text();
    let mut trainer = desk.command("train whole --epochs 40 --out broken.net").spawn().unwrap();
    std::io::BufRead::lines(std::io::BufReader::new(trainer.stdout.as_mut().unwrap())).next();
    trainer.kill().and_then(|()| trainer.wait()).unwrap();
    desk.run("train whole --epochs 40 --hindsight 1 --out broken.net").fails(1, "other games or settings");
    let resumed = desk.run("train whole --epochs 40 --out broken.net").text();
    assert!(!resumed.contains("epoch 1:") && resumed.contains("epoch 40:"), "{resumed}");
    assert!(bytes("broken.net") == bytes("unbroken.net"));
    desk.run("train unbroken.net --out x.net").fails(1, "not Stoneline self-play data");
    desk.run("train whole --out whole").fails(1, "will not be overwritten");
}

#[test]
fn self_play_revisits_misjudged_positions() {
    let desk = Desk::new();
    desk.run("selfplay --rule renju --nodes 300 --games 60 --out first").text();
    let again = "selfplay --nodes 100 --games 20 --seed 2 --out second";
    desk.run(&format!("{again} --rule exact --revisit first"))
        .fails(1, "first holds no misjudged position of exact on 15x15");
    assert_eq!(desk.run(&format!("{again} --revisit first --json")).json()["games"], 20);
    desk.run(again).fails(1, "revisit=");
    desk.run("selfplay --rule renju --nodes 300 --games 60 --seed 3 --out other").text();
    desk.run(&format!("{again} --revisit other")).fails(1, "revisit=");

    // Another network misjudges other positions, and that must not stop a run after an upgrade.
    let upgraded = "selfplay --nodes 100 --seed 2 --revisit first --out third";
    desk.run(&format!("{upgraded} --games 4 --net untrained")).text();
    let run = desk.run(&format!("{upgraded} --games 6"));
    assert_has(&run.fails(0, "was begun with another network").out, &["6 games"]);
}

/// The name, the dimensions and the numbers of each tensor, read as docs/training.md describes them.
fn tensors(network: &[u8]) -> Vec<(String, Vec<usize>, Vec<i32>)> {
    let mut body = network[..network.len() - 4].strip_prefix(b"stoneline-net\x03").unwrap();
    let mut take = |count: usize| body.split_off(..count);
    let numbers = |bytes: &[u8]| -> Vec<i32> {
        bytes.as_chunks().0.iter().map(|&pair| i16::from_le_bytes(pair).into()).collect()
    };
    let mut tensors = Vec::new();
    while let Some(&[length]) = take(1) {
        let name = String::from_utf8(take(length.into()).unwrap().into()).unwrap();
        let rank = usize::from(take(1).unwrap()[0]);
        let shape: Vec<usize> =
            numbers(take(2 * rank).unwrap()).iter().map(|&length| length as usize).collect();
        let values = numbers(take(2 * shape.iter().product::<usize>()).unwrap());
        tensors.push((name, shape, values));
    }
    tensors
}

fn weights(network: &[u8]) -> Vec<i32> {
    tensors(network).into_iter().flat_map(|tensor| tensor.2).collect()
}

#[test]
fn a_narrower_network_grows_and_keeps_its_calibration() {
    let desk = Desk::new();
    desk.run("selfplay --nodes 100 --games 30 --out games").text();
    let tensor = |network: &str, name: &str| {
        let all = tensors(&std::fs::read(desk.path(network)).unwrap());
        all.into_iter().find(|tensor| tensor.0 == name).map(|(_, shape, numbers)| (shape, numbers)).unwrap()
    };
    // This one has a calibration and nothing else, so it lacks every unit.
    let mut body = b"\x0bcalibration\x02\x05\x00\x08\x00".to_vec();
    body.extend((0..40_i16).flat_map(i16::to_le_bytes));
    desk.write("bare.net", network_file(&body));
    desk.run("train games --from bare.net --epochs 8 --rate 0.02 --out grown.net").text();
    assert_eq!(tensor("grown.net", "calibration").1, Vec::from_iter(0..40));
    // Only learning moves these from zero, and only where the unit that they read is alive.
    for name in ["output", "doubt", "policy"] {
        let (shape, numbers) = tensor("grown.net", name);
        let units = shape[shape.len() - 1];
        let learned =
            (0..units).filter(|&unit| numbers[unit..].iter().step_by(units).any(|&weight| weight != 0));
        assert!(learned.count() > units * 3 / 4, "{name}");
    }
    let layouts = tensor("grown.net", "value_layouts").1;
    assert!(layouts[..layouts.len() / 2] != layouts[layouts.len() / 2..]);

    desk.run("train games --epochs 1 --out fresh.net").text();
    assert_eq!(tensor("fresh.net", "calibration").1[15..24], [200, 0, 0, 0, 0, 0, 0, 0, 200]);
}

#[test]
fn hindsight_moves_the_target_from_the_scores_to_the_results() {
    let desk = Desk::new();
    desk.write("shipped.net", std::fs::read("nets/stoneline.net").unwrap());
    desk.run("selfplay --rule renju --nodes 100 --games 12 --out games").text();
    // A rate this small only measures the network.
    let loss = |network: &str, hindsight: f32| {
        let line = format!("train games --from {network} --hindsight {hindsight} --rate 1e-12 --epochs 1");
        desk.run(&format!("{line} --out same.net --json")).json()["training"]["value"].as_f64().unwrap()
    };
    // The shipped network's own searches gave the scores, and it cannot foresee the results.
    let losses = [0.0, 1.0].map(|hindsight| loss("shipped.net", hindsight));
    assert!(2.0 * losses[0] < losses[1], "{losses:?}");

    let further = "train games --from shipped.net --value-only --epochs 20 --rate 0.002";
    desk.run(&format!("{further} --hindsight 0 --out scores.net")).text();
    desk.run(&format!("{further} --hindsight 1 --out results.net")).text();
    assert!(loss("scores.net", 0.0) < loss("results.net", 0.0));
    assert!(loss("results.net", 1.0) < loss("scores.net", 1.0));
}

#[test]
fn side_lines_resume_and_train() {
    let desk = Desk::new();
    let bytes = |name: &str| std::fs::read(desk.path(name)).unwrap();
    desk.run("selfplay --rule renju --nodes 100 --games 5 --out stems").text();
    let branch = "selfplay --nodes 100 --games 40 --branch stems --json";
    let totals = desk.run(&format!("{branch} --out whole")).json();
    assert!((40..=240).contains(&totals["positions"].as_u64().unwrap()), "{totals}");
    desk.write("torn", &bytes("whole")[..bytes("whole").len() / 2]);
    desk.run(&format!("{branch} --out torn")).json();
    assert!(bytes("torn") == bytes("whole"));
    desk.run("train whole --epochs 1 --out lines.net").text();
    let further = "train whole --epochs 4 --rate 0.1 --from lines.net";
    desk.run(&format!("{further} --out all.net")).text();
    desk.run(&format!("{further} --keep-value 0.5 --out half.net")).text();
    desk.run(&format!("{further} --keep-value 1 --out kept.net")).text();
    let [all, half, kept] = ["all.net", "half.net", "kept.net"].map(|name| weights(&bytes(name)));
    assert!(all.iter().zip(&kept).any(|(all, kept)| (all - kept).abs() > 2));
    assert!((0..half.len()).all(|at| (all[at] + kept[at] - 2 * half[at]).abs() <= 1));
    desk.run(&format!("{further} --value-only --out value.net")).text();
    assert!(bytes("value.net") != bytes("all.net") && bytes("value.net") != bytes("lines.net"));
    desk.run(&format!("{further} --value-only --keep-value 1 --out same.net")).text();
    assert!(bytes("same.net") == bytes("lines.net"));
    desk.run(&format!("{further} --keep-value 50 --out x.net")).fails(2, "from 0 to 1");
    desk.run("train whole --keep-value 0.5 --out x.net").fails(2, "--from");
    desk.run("train whole --value-only --out x.net").fails(2, "--from");

    desk.run(&format!("{branch} --rule exact --out other")).fails(1, "stems holds no undecided position");
    desk.run("selfplay --rule renju --nodes 100 --games 10 --out stems").text();
    desk.run(&format!("{branch} --out whole")).fails(1, "made with branch=");
}

#[cfg(unix)]
#[test]
fn games_from_a_pipe_serve_as_those_from_a_file() {
    let desk = Desk::new();
    let bytes = |name: &str| std::fs::read(desk.path(name)).unwrap();
    let piped = |line: &str| {
        let mut command = desk.command(line).spawn().unwrap();
        std::io::Write::write_all(&mut command.stdin.take().unwrap(), &bytes("games")).unwrap();
        Run::of(command).text()
    };
    desk.run("selfplay --no-blunders --nodes 100 --games 20 --out games").text();
    desk.run("train games --concurrency 3 --out file.net").text();
    piped("train /dev/stdin --concurrency 3 --out pipe.net");
    assert!(bytes("pipe.net") == bytes("file.net"));
    assert_eq!(piped("calibrate /dev/stdin"), desk.run("calibrate games").text());
}

#[test]
fn calibration_brings_stated_chances_to_the_results_of_its_rule_alone() {
    let desk = Desk::new();
    desk.run("selfplay --no-blunders --rule exact --size 11 --games 150 --nodes 100 --out a").text();
    // The built-in network, but one that overrates every lead in exact five.
    let mut body =
        include_bytes!("../../nets/stoneline.net")[14..].split_last_chunk::<4>().unwrap().0.to_vec();
    let exact = body.windows(11).position(|name| name == b"calibration").unwrap() + 16 + 16;
    body[exact..exact + 10].copy_from_slice(bytemuck::cast_slice(&[500_i16, 500, 0, 0, 0]));
    desk.write("rash.net", network_file(&body));
    let gap = |options: &str| {
        let table = desk.run(&format!("calibrate a --json {options}")).json();
        assert_eq!((&table["rule"], &table["games"]), (&"exact".into(), &150.into()));
        let number = |band: &Value, name: &str| band[name].as_f64().unwrap();
        let missed =
            |band| number(band, "positions") * (number(band, "stated") - number(band, "scored")).abs();
        table["bands"].as_array().unwrap().iter().map(missed).sum::<f64>()
    };
    let (before, fitted) = (gap("--net rash.net"), gap("--net rash.net --out a.net"));
    assert!(fitted < 0.7 * before, "{fitted} against {before}");
    assert_eq!(gap("--net a.net"), fitted);

    let best = |rule: &str, net: &str| {
        let line = format!("analyze h8 h9 i9 g7 --rule {rule} --depth 4 --lines 1 --json {net}");
        desk.run(&line).json()["lines"][0].take()
    };
    assert_eq!(best("renju", "--net a.net"), best("renju", ""));
    let (new, old) = (best("exact", "--net a.net"), best("exact", "--net rash.net"));
    assert!(new["line"] == old["line"] && new["score"] != old["score"], "{new} {old}");
}

#[test]
fn calibration_refuses_games_whose_results_would_mislead() {
    let desk = Desk::new();
    let play = |options: &str| desk.run(&format!("selfplay --rule renju --nodes 50 --games 12 {options}"));
    for options in ["--out random", "--out few --no-blunders", "--out other --no-blunders --net untrained"] {
        play(options).text();
    }
    desk.run("calibrate few random").fails(1, "random was not played with");
    // The refusal comes before any game is read.
    desk.write("broken", [std::fs::read(desk.path("random")).unwrap(), vec![0xFF; 8]].concat());
    desk.run("calibrate broken").fails(1, "broken was not played with");
    desk.run("calibrate few other").fails(1, "other was played with another network");
    desk.run("calibrate few few --out n.net").fails(1, "needs 100 games of a rule, and renju has 12;");
    assert!(!desk.path("n.net").exists());
    desk.run("selfplay --no-blunders --rule exact --size 5 --games 120 --nodes 20 --out drawn").text();
    desk.run("calibrate drawn --out n.net").fails(1, "needs 10 games that were not drawn, and exact has ");
    desk.run("calibrate few --out few").fails(1, "will not be overwritten");
    play("--out random --no-blunders").fails(1, "no-blunders");
}

#[test]
fn tuning_resumes_and_its_words_reach_the_search() {
    let desk = Desk::new();
    desk.run("tune --pairs 2 --nodes 300 --out state.json").text();
    // No run from the start could move a value this far.
    let mut state: Value = desk.read("state.json").parse().unwrap();
    state["values"]["aspiration"] = 900.0.into();
    desk.write("state.json", state.to_string());
    let state = desk.run("tune --pairs 3 --nodes 300 --out state.json --json").json();
    assert_eq!(state["pairs_done"], 3);
    assert!((state["values"]["aspiration"].as_f64().unwrap() - 900.0).abs() < 1.0, "{state}");
    assert_has(&desk.run("tune --pairs 3 --nodes 300 --out state.json").text(), &["info=param_leaf_fours="]);
    let nodes = |info: &str| {
        let output = desk.feed("brain", &format!("START 15\nINFO max_depth 6\n{info}\nTURN 7,7\n")).text();
        output.split(" nodes ").last().unwrap().split(' ').next().unwrap().to_owned()
    };
    assert_ne!(nodes(""), nodes("INFO param_reduce_base 200"));
}
