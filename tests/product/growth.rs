//! Matches that grow, and looking at them while they run.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::matches::essence;
use crate::stored::{MATCHES, adopted_match};
use crate::support::*;

const TWO: &str =
    "--engine stoneline name=A nodes=700 --engine stoneline name=B --nodes 400 --concurrency 2 --json";
const THIRD: &str = "--engine stoneline name=C nodes=200";

fn saved(desk: &Desk, folder: &str) -> usize {
    std::fs::read_to_string(desk.path(&format!("{folder}/games.jsonl")))
        .map_or(0, |text| text.matches('\n').count())
}

/// Kills the run after its first new game, and then lets it finish.
fn run_with_a_kill(desk: &Desk, options: &str, folder: &str) -> Value {
    let (line, before) = (format!("match {options} --out {folder}"), saved(desk, folder));
    let mut runner = desk.command(&line).spawn().unwrap();
    wait_for("a game", || saved(desk, folder) > before);
    runner.kill().and_then(|()| runner.wait()).unwrap();
    desk.run(&line).json()
}

/// The games, whatever their numbers.
fn played(desk: &Desk, folder: &str) -> BTreeSet<String> {
    essence(desk, folder).iter().map(|game| json!(game[1..]).to_string()).collect()
}

#[test]
fn three_steps_with_kills_give_the_games_of_one_run_whole_or_in_shards() {
    let desk = Desk::new();
    desk.run(&format!("match {TWO} --games 48 --out whole")).json();
    for games in [12, 29, 48] {
        let before = if games == 12 { Vec::new() } else { desk.games("grown") };
        assert_eq!(run_with_a_kill(&desk, &format!("{TWO} --games {games}"), "grown")["games"], games);
        assert_eq!(desk.games("grown")[..before.len()], before);
        for shard in 1..=2 {
            run_with_a_kill(&desk, &format!("{TWO} --games {games} --shard {shard}/2"), &format!("s{shard}"));
        }
        assert_eq!(desk.run("merge s1 s2 --out all --json").json()["games"], games);
    }
    assert_eq!(essence(&desk, "grown"), essence(&desk, "whole"));
    assert_eq!(essence(&desk, "all"), essence(&desk, "whole"));
}

#[test]
fn a_further_engine_plays_only_its_own_pairings() {
    let desk = Desk::new();
    desk.run(&format!("match {TWO} {THIRD} --games 10 --out whole")).json();
    desk.run(&format!("match {TWO} --games 6 --out grown")).json();
    let before = desk.games("grown");
    for step in
        [format!("{TWO} --games 6"), format!("{TWO} {THIRD} --games 6"), format!("{TWO} {THIRD} --games 10")]
    {
        desk.run(&format!("match {step} --out grown")).json();
        for shard in 1..=2 {
            desk.run(&format!("match {step} --shard {shard}/2 --out s{shard}")).json();
        }
    }
    assert_eq!(desk.games("grown")[..6], before);
    assert_eq!(desk.run("merge s1 s2 --out all --json").json()["missing"], json!([]));
    for folder in ["grown", "all"] {
        assert_eq!((saved(&desk, folder), played(&desk, folder)), (30, played(&desk, "whole")));
    }
    desk.run(&format!("match {TWO} --games 10 --out grown")).fails(1, "number of engines was 3");
}

#[test]
fn released_folders_grow() {
    for (folder, options, _) in MATCHES {
        let desk = adopted_match(folder, options);
        let before = desk.games(folder);
        let summary = desk.run(&format!("match {options} --games 8 --json --out {folder}")).json();
        assert_eq!([&summary["games"], &summary["missing"]], [&json!(8), &json!([])]);
        assert_eq!(desk.games(folder)[..4], before);
    }
}

#[test]
fn new_bounds_are_judged_on_the_games_so_far() {
    let (desk, line) =
        (Desk::new(), "match --engine stoneline nodes=3000 --engine stoneline nodes=100 --json --out m");
    let first = desk.run(&format!("{line} --games 40 --sprt 0,1")).json();
    assert_eq!([&first["sprt"]["accepted"], &first["warnings"]], [&json!(null), &json!([])]);
    let second = desk.run(&format!("{line} --games 40 --sprt 0,150 --sprt-model normalized")).json();
    assert_eq!([&second["sprt"]["accepted"], &second["games"]], [&json!("H1"), &json!(40)]);
    assert_has(&desk.run("report m").text(), &["bounds changed from 0", "H1 accepted"]);
}

#[test]
fn a_file_named_in_the_arguments_is_part_of_the_engine() {
    let (desk, bot) = (Desk::new(), include_str!("../../examples/bots/gomoku.py"));
    let line = |games: u32| format!("match --engine 'python3 bot.py' --nodes 200 --games {games} --out");
    desk.write("bot.py", bot);
    desk.run(&format!("{} m", line(2))).text();
    desk.run(&format!("{} s1 --shard 1/2", line(4))).text();

    std::fs::create_dir(desk.path("elsewhere")).unwrap();
    let moved = "match --engine 'python3 ../bot.py' --nodes 200 --games 4 --out ../m";
    for line in [moved, "match --out ../m --games 6"] {
        Run::of(desk.command(line).current_dir(desk.path("elsewhere")).spawn().unwrap()).text();
    }
    assert_eq!(saved(&desk, "m"), 6);

    desk.write("bot.py", bot.replace("min(", "max("));
    desk.run(&format!("{} m", line(8))).fails(1, "bot.py has the checksums");
    desk.run("match --out m --games 8").fails(1, "bot.py has the checksums");
    assert_eq!(saved(&desk, "m"), 6);
    desk.run(&format!("{} s2 --shard 2/2", line(4))).text();
    let merged = desk.run("merge s1 s2 --out all");
    for text in [merged.out, desk.run("report all").text(), desk.read("all/report.html")] {
        assert_has(&text, &["Centre", "bot.py has the checksums"]);
    }
}

#[test]
fn a_report_follows_a_running_match_and_changes_nothing_else() {
    let desk = Desk::new();
    let mut runner = desk.command("match --nodes 500 --games 100000 --out m").spawn().unwrap();
    wait_for("the match's own report", || desk.path("m/report.html").exists() && saved(&desk, "m") > 3);
    let running = desk.run("report m --json").json();
    assert_eq!(running["state"], "running");
    assert!(running["games"].as_u64() > Some(3));
    runner.kill().and_then(|()| runner.wait()).unwrap();

    let torn = desk.read("m/games.jsonl") + "{\"version\":1,\"num";
    desk.write("m/games.jsonl", &torn);
    let plan = desk.read("m/match.json");
    std::fs::remove_file(desk.path("m/report.html")).unwrap();
    assert_eq!(desk.run("report m --json").out.parse::<Value>().unwrap()["state"], "stopped");
    assert_eq!([desk.read("m/games.jsonl"), desk.read("m/match.json")], [torn, plan]);
    assert!(desk.path("m/report.html").exists());
    desk.run("report nowhere").fails(1, "nowhere");
}

#[test]
fn an_anchor_shifts_the_ratings_and_filters_select_games() {
    let desk = Desk::new();
    let free = desk.run(&format!("match {TWO} {THIRD} --games 12 --out m")).json();
    let anchored = desk.run("report m --anchor B=2000 --json").json();
    let rating = |summary: &Value, at: usize| summary["engines"][at]["rating"].as_f64().unwrap();
    for at in 0..3 {
        assert!((rating(&anchored, at) - 2000.0 - rating(&free, at) + rating(&free, 1)).abs() < 0.01);
    }
    let interval = &anchored["engines"][0]["rating_interval"];
    assert!(
        interval[0].as_f64() < Some(rating(&anchored, 0))
            && Some(rating(&anchored, 0)) < interval[1].as_f64()
    );
    desk.run("report m --anchor Z=1").fails(1, "Z");

    let losses = free["engines"][2]["by_color"]["black"]["losses"].as_u64().unwrap() as usize;
    let filter = "--engine c --color black --result loss";
    assert_eq!(desk.run(&format!("review m {filter} --depth 1 --json")).text().lines().count(), losses);
    assert_eq!(desk.run(&format!("convert m lost.sgf {filter}")).code, Some(0));
    assert_eq!(stoneline::record::read(desk.read("lost.sgf").as_bytes()).unwrap().len(), losses);
    desk.run("convert m none.sgf --ending crash").fails(1, "no such game");
}

#[test]
fn a_large_tournament_starts_to_play() {
    let desk = Desk::new();
    let engines: String = (0..200).map(|at| format!("--engine stoneline name=e{at} ")).collect();
    let mut runner =
        desk.command(&format!("match {engines} --nodes 50 --games 100 --out m")).spawn().unwrap();
    wait_for("a game", || saved(&desk, "m") > 0);
    runner.kill().and_then(|()| runner.wait()).unwrap();
    assert_eq!(desk.run("report m --json").out.parse::<Value>().unwrap()["planned"], 19_900 * 100);
}

#[test]
fn one_task_of_the_slurm_array_is_one_shard() {
    let desk = Desk::new();
    let path = format!(
        "{}:{}",
        std::path::Path::new(STONELINE).parent().unwrap().display(),
        std::env::var("PATH").unwrap()
    );
    let status = std::process::Command::new("sh")
        .args([
            concat!(env!("CARGO_MANIFEST_DIR"), "/packaging/match.sbatch"),
            "--nodes",
            "100",
            "--games",
            "8",
        ])
        .envs([("SLURM_ARRAY_TASK_ID", "3"), ("SLURM_ARRAY_TASK_MAX", "3"), ("SLURM_ARRAY_TASK_COUNT", "1")])
        .envs([("SLURM_CPUS_PER_TASK", "1"), ("PATH", &path)])
        .current_dir(desk.path(""))
        .output();
    assert!(status.unwrap().status.success());
    assert_eq!(desk.games("shard-3").iter().map(|game| &game["number"]).collect::<Vec<_>>(), [5, 6]);
}
