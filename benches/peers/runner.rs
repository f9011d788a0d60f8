//! The match runner beside c-gomoku-cli.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use serde_json::Value;
use stoneline::record;

use crate::{BRAIN, STONELINE, cannot_start, median, peak_memory};

/// The seconds and the peak memory of a run in `folder`.
fn run(program: &Path, arguments: &[String], folder: &Path) -> anyhow::Result<(f64, f64)> {
    let (start, mut memory) = (Instant::now(), 0.0);
    let mut child = Command::new(program)
        .args(arguments)
        .current_dir(folder)
        .stdout(Stdio::null())
        .spawn()
        .with_context(|| cannot_start(program))?;
    while child.try_wait()?.is_none() {
        memory = peak_memory(&child).unwrap_or(memory);
        std::thread::sleep(Duration::from_millis(5));
    }
    ensure!(child.wait()?.success(), "{} failed", program.display());
    Ok((start.elapsed().as_secs_f64(), memory))
}

fn words(text: &str) -> Vec<String> {
    shlex::split(text).unwrap_or_default()
}

/// The same match under each runner: their seconds, and whether their games are the same.
fn duel(
    peer: &Path,
    folder: &Path,
    engines: [&str; 2],
    games: usize,
    nodes: u32,
) -> anyhow::Result<([f64; 2], bool)> {
    let _ = (std::fs::remove_dir_all(folder.join("ours")), std::fs::remove_file(folder.join("theirs.sgf")));
    let [one, other] = engines.map(|options| format!("{BRAIN} {options}"));
    let ours = format!(
        "match --engine '{one}' --engine '{other}' --nodes {nodes} --turn-time 10s --games {games} --openings book.txt --out ours"
    );
    let theirs = format!(
        "-each tc=6000/10 nodes={nodes} -engine name=a 'cmd={one}' -engine name=b 'cmd={other}' -rule 4 -boardsize 15 \
         -drawafter 200 -repeat -games {games} -openings file=book.txt -sgf theirs.sgf"
    );
    let seconds = [run(STONELINE.as_ref(), &words(&ours), folder)?.0, run(peer, &words(&theirs), folder)?.0];
    let moves = |file: &str| -> anyhow::Result<Vec<_>> {
        let mut games: Vec<_> = record::read(&std::fs::read(folder.join(file))?)?
            .iter()
            .map(crate::brains::main_points)
            .collect();
        games.sort();
        Ok(games)
    };
    Ok((seconds, moves("ours/games.sgf")? == moves("theirs.sgf")?))
}

/// Fills a match of `games` with copies of one real game, and times the run that resumes it.
fn long_journal(folder: &Path, games: u64) -> anyhow::Result<()> {
    let line =
        |games: u64| words(&format!("match --nodes 500 --games {games} --openings none --out long-{games}"));
    run(STONELINE.as_ref(), &line(1), folder)?;
    let read = |file: &str| -> anyhow::Result<Value> {
        Ok(std::fs::read_to_string(folder.join("long-1").join(file))?.parse()?)
    };
    let (mut plan, mut game, out) =
        (read("match.json")?, read("games.jsonl")?, folder.join(format!("long-{games}")));
    plan["games"] = games.into();
    let copy = |number: u64| {
        game["number"] = number.into();
        format!("{game}\n")
    };
    std::fs::create_dir(&out)?;
    std::fs::write(out.join("games.jsonl"), (1..=games).map(copy).collect::<String>())?;
    std::fs::write(out.join("match.json"), plan.to_string())?;
    // The first run also writes the .psq files that a real match would have.
    let [(first, _), (seconds, memory)] =
        [run(STONELINE.as_ref(), &line(games), folder)?, run(STONELINE.as_ref(), &line(games), folder)?];
    let moves = game["moves"].as_array().context("no moves")?.len();
    println!(
        "{games} games of {moves} moves: resume and report in {seconds:.2} s and {memory:.0} MB ({first:.2} s with all .psq files to write)"
    );
    Ok(())
}

pub fn compare(peer: &Path) -> anyhow::Result<()> {
    let (peer, scratch) = (std::path::absolute(peer)?, tempfile::tempdir()?);
    let folder = scratch.path();
    run(STONELINE.as_ref(), &words("openings --count 250 --nodes 500 --offsets --out book.txt"), folder)?;
    let instant = ["--player random --seed 1", "--player random --seed 2"];
    let rounds =
        (0..3).map(|_| Ok(duel(&peer, folder, instant, 500, 1)?.0)).collect::<anyhow::Result<Vec<_>>>()?;
    let [ours, theirs] = [0, 1].map(|at| 500.0 / median(rounds.iter().map(|seconds| seconds[at]).collect()));
    println!("Instant movers: {ours:.0} games/s against {theirs:.0} ({:.2} times)", ours / theirs);
    println!(
        "100 node-limited games are the same: {}",
        duel(&peer, folder, ["--level 10", "--level 7"], 100, 2000)?.1
    );
    [10_000, 100_000].into_iter().try_for_each(|games| long_journal(folder, games))
}
