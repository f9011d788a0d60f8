//! The solver beside quintet.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, ensure};
use serde_json::Value;

use crate::{STONELINE, cannot_start};

const SECONDS: &str = "10";

/// The seconds that quintet states for a win.
fn quintet_time(quintet: &Path, row: &[&str]) -> anyhow::Result<Option<f64>> {
    let (mode, attacker) =
        (if row[1] == "vcf" { "vcf" } else { "vct_dfpns" }, if row[2] == "black" { "o" } else { "x" });
    let board = format!("{}/{}", row[3], row[4]).replace(' ', ",").to_uppercase();
    let output = String::from_utf8(
        Command::new("timeout")
            .arg(SECONDS)
            .arg(quintet)
            .args([mode, "255", "3", attacker, &board])
            .output()?
            .stdout,
    )?;
    let stated = output
        .split_once("Elapsed: ")
        .filter(|_| output.contains("Moves:"))
        .and_then(|(_, rest)| rest.lines().next());
    let seconds = |text: &str| {
        let (number, unit) = text.split_at(text.find(char::is_alphabetic)?);
        Some(
            number.parse::<f64>().ok()?
                / 1000_f64.powi(["s", "ms", "µs", "ns"].iter().position(|&known| known == unit)? as i32),
        )
    };
    Ok(stated.and_then(seconds))
}

pub fn compare(puzzles: &Path, quintet: &Path) -> anyhow::Result<()> {
    // Under `timeout`, a missing peer would pass for one that solves nothing.
    ensure!(quintet.is_file(), cannot_start(quintet));
    let table = std::fs::read_to_string(puzzles)?;
    let rows: Vec<Vec<&str>> = table.lines().skip(1).map(|line| line.split('\t').collect()).collect();
    for kind in ["vcf", "vct"] {
        let mut command = Command::new(STONELINE);
        let output = command
            .args([
                "solve",
                &format!("--{kind}"),
                "--time",
                &format!("{SECONDS}s"),
                "--verify",
                "--json",
                "--batch",
            ])
            .arg(puzzles)
            .output()?;
        anyhow::ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        let (mut solved, mut times, mut count) = ([0; 3], [0.0; 2], 0);
        for line in String::from_utf8(output.stdout)?.lines() {
            let ours: Value = line.parse()?;
            let theirs = quintet_time(
                quintet,
                rows.iter().find(|row| ours["id"] == row[0]).context("an unknown puzzle")?,
            )?;
            let time = ours["seconds"].as_f64().filter(|_| ours["answer"] == "win");
            if time.is_none() {
                println!("{}: {}, quintet {theirs:?}", ours["id"], ours["answer"]);
            }
            let both =
                time.zip(theirs).inspect(|(time, theirs)| times = [times[0] + time, times[1] + theirs]);
            solved
                .iter_mut()
                .zip([time.is_some(), theirs.is_some(), both.is_some()])
                .for_each(|(count, won)| *count += u32::from(won));
            count += 1;
        }
        let ([ours, theirs, both], [our_time, their_time]) = (solved, times);
        println!(
            "{kind}: of {count}, Stoneline {ours} and quintet {theirs}; on the {both} of both, {our_time:.3} s against {their_time:.3} s ({:.1} times)",
            their_time / our_time
        );
    }
    Ok(())
}
