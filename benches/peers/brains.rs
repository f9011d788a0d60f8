//! Speed, start-up and memory of brains.

use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, ensure};

use crate::{BRAIN, cannot_start, median, peak_memory};

const POSITIONS: usize = 20;
const STONES: usize = 20;
/// Games that go on this long are still open at the measured position.
const LEAST_LENGTH: usize = 60;

struct Search {
    /// From the start of the process to its move.
    seconds: f64,
    /// As its last message states it.
    speed: Option<f64>,
    memory: Option<f64>,
}

fn search(brain: &Path, settings: &str, board: &str) -> anyhow::Result<Search> {
    let start = Instant::now();
    let mut child = Command::new(brain)
        .current_dir(brain.parent().context("no folder")?)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .with_context(|| cannot_start(brain))?;
    let (mut input, output) = child.stdin.take().zip(child.stdout.take()).context("no pipes")?;
    writeln!(
        input,
        "START 15\nINFO rule 4\nINFO timeout_match 10000000\nINFO time_left 10000000\n{settings}\nBOARD\n{board}DONE"
    )?;
    let lines = BufReader::new(output).lines().map_while(Result::ok);
    let speed = lines
        .take_while(|line| !line.starts_with(|letter: char| letter.is_ascii_digit()))
        .filter_map(|line| stated_speed(&line))
        .last();
    let search = Search { seconds: start.elapsed().as_secs_f64(), speed, memory: peak_memory(&child) };
    child.kill().and_then(|()| child.wait())?;
    Ok(search)
}

/// Stoneline says `speed 1200000`, Rapfi `Speed 661K`, and PentaZen `sp 1122` in thousands.
fn stated_speed(line: &str) -> Option<f64> {
    let mut words = line.split_whitespace().skip_while(|word| !["speed", "Speed", "sp"].contains(word));
    let (key, value) = (words.next()?, words.next()?);
    let unit = if value.ends_with('M') {
        1e6
    } else if key == "sp" || value.ends_with('K') {
        1e3
    } else {
        1.0
    };
    Some(value.trim_end_matches(['K', 'M']).parse::<f64>().ok()? * unit)
}

fn files_under(path: &Path) -> std::io::Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.into()]);
    }
    let nested = std::fs::read_dir(path)?.map(|entry| files_under(&entry?.path()));
    Ok(nested.collect::<Result<Vec<_>, _>>()?.concat())
}

/// The stones of a renju record's main line, in order.
pub fn main_points(record: &stoneline::record::GameRecord) -> Vec<stoneline::renju::Point> {
    let Some((_, size)) = record.setup.rule_and_size() else { return Vec::new() };
    record
        .moves_to(record.end())
        .into_iter()
        .filter_map(|turn| size.parse_point(&record.setup.name(turn)).ok())
        .collect()
}

fn middlegames(folder: &Path) -> anyhow::Result<Vec<String>> {
    let mut paths = files_under(folder)?;
    paths.sort();
    let games = paths.iter().filter_map(|path| {
        stoneline::record::read(&std::fs::read(path).ok()?).ok()?.first().map(main_points)
    });
    let games: Vec<_> = games.filter(|moves| moves.len() >= LEAST_LENGTH).collect();
    ensure!(!games.is_empty(), "{} has no long game", folder.display());
    let rows = |moves: &Vec<stoneline::renju::Point>| {
        (0..STONES).map(|at| format!("{:?},{}\n", moves[at], 1 + at % 2)).collect()
    };
    Ok(games.iter().step_by((games.len() / POSITIONS).max(1)).take(POSITIONS).map(rows).collect())
}

pub fn compare(games: &Path, peers: &[PathBuf]) -> anyhow::Result<()> {
    let boards = middlegames(games)?;
    let brains: Vec<PathBuf> = std::iter::once(Ok(BRAIN.into()))
        .chain(peers.iter().map(std::path::absolute))
        .collect::<Result<_, _>>()?;
    let (mut speeds, mut starts) = (vec![Vec::new(); brains.len() + 1], vec![Vec::new(); brains.len()]);
    // In turns, so that a change in the machine's load meets all alike.
    for board in &boards {
        for (at, brain) in brains.iter().enumerate() {
            speeds[at].extend(search(brain, "INFO timeout_turn 500\nINFO show_detail 1", board)?.speed);
            starts[at].push(search(brain, "INFO timeout_turn 200\nINFO max_node 1000", board)?.seconds);
        }
        speeds[brains.len()]
            .extend(search(&brains[0], "INFO timeout_turn 500\nINFO thread_num 2", board)?.speed);
    }
    ensure!(speeds.iter().all(|speeds| !speeds.is_empty()), "a brain states no speed");
    let [speeds, starts] = [speeds, starts].map(|all| all.into_iter().map(median).collect::<Vec<_>>());
    println!("Medians over {} positions, and Stoneline's ratio to each:", boards.len());
    for (at, brain) in brains.iter().enumerate() {
        let (name, speed, start) = (brain.file_name().unwrap_or_default().display(), speeds[at], starts[at]);
        println!(
            "{name}: {speed:.0} nodes/s ({:.2}), first move after {:.0} ms ({:.2})",
            speeds[0] / speed,
            1e3 * start,
            starts[0] / start
        );
    }
    println!("Two threads: {:.2} times one", speeds[brains.len()] / speeds[0]);
    for limit in [32, 70, 350] {
        let settings = format!(
            "INFO timeout_turn 60000\nINFO hash_size 1000000\nINFO max_node 1000000\nINFO max_memory {limit}000000"
        );
        println!(
            "max_memory {limit} MB: peak {:.1} MB",
            search(&brains[0], &settings, &boards[0])?.memory.unwrap_or(f64::NAN)
        );
    }
    Ok(())
}
