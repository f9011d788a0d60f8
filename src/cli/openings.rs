//! `stoneline openings`

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use clap::Args;
use fxhash::FxHashSet;
use serde_json::json;

use super::options::count;
use super::output::{progress_bar, say};
use crate::arena::openings::{Maker, identity};
use crate::record::list::write_offsets;
use crate::renju::opening::Balance;
use crate::renju::{Engine, Rule, Size};
use crate::{jobs, store};

/// A board that yields no new level opening in this many tries has run out of them.
const MAX_FRUITLESS: usize = 200;

/// Make balanced openings, no two alike even when mirrored
#[derive(Args)]
pub(super) struct Openings {
    /// How many to make
    #[arg(long, default_value_t = 20, value_parser = count::<usize>(1_000_000))]
    count: usize,
    /// renju, freestyle, exact, caro or caro-exact
    #[arg(long, default_value_t = Rule::Renju)]
    rule: Rule,
    /// Such as 15 or 20x15
    #[arg(long, default_value_t = Size::STANDARD)]
    size: Size,
    /// Stones in each opening [default: from 3 to 7]
    #[arg(long, value_parser = count::<usize>(20))]
    stones: Option<usize>,
    /// The search that judges an opening
    #[arg(long, default_value_t = 100_000, value_parser = count::<u64>(1 << 32))]
    nodes: u64,
    /// How far from 0 its score may be
    #[arg(long, value_name = "POINTS", default_value_t = 70, value_parser = count::<i32>(2000))]
    margin: i32,
    /// The same seed gives the same openings
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Openings searched at once
    #[arg(long, default_value_t = 1, value_parser = count::<usize>(1024))]
    concurrency: usize,
    /// Write offsets from the centre, as Piskvork and c-gomoku-cli read them, in place of moves
    #[arg(long, conflicts_with = "json")]
    offsets: bool,
    /// Write them to this file, not to stdout
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Write a JSON list of move lists
    #[arg(long)]
    json: bool,
}

impl Openings {
    pub fn run(self) -> anyhow::Result<()> {
        let (stones, balance) = (
            self.stones.map_or(3..=7, |stones| stones..=stones),
            Balance { nodes: self.nodes, margin: self.margin, attempts: 50 },
        );
        let maker = &Maker { rule: self.rule, size: self.size, stones, balance, seed: self.seed };
        let worker = || {
            let mut engine = Engine::new();
            engine.set_table_bytes(4 << 20);
            move |number: u64| (number, maker.make(&mut engine, number))
        };
        let (bar, enough) = (progress_bar(0, self.count as u64), AtomicBool::new(false));
        let (mut early, mut next, mut fruitless) = (BTreeMap::new(), 0, 0);
        let (mut seen, mut openings) = (FxHashSet::default(), Vec::new());
        jobs::run(
            self.concurrency,
            (0..).take_while(|_| !enough.load(Relaxed)),
            worker,
            |(number, made)| {
                early.insert(number, made);
                // In order, so that the threads' speed does not choose the openings.
                while let Some((position, tilt)) = early.remove(&next).filter(|_| openings.len() < self.count)
                {
                    (next, fruitless) = (next + 1, fruitless + 1);
                    if tilt <= self.margin && seen.insert(identity(&position)) {
                        openings.push(position.stones().to_vec());
                        fruitless = 0;
                    }
                    anyhow::ensure!(
                        fruitless < MAX_FRUITLESS,
                        "only {} level openings were found; allow more stones or a wider margin",
                        openings.len()
                    );
                }
                bar.set_position(openings.len() as u64);
                enough.store(openings.len() == self.count, Relaxed);
                Ok(())
            },
        )?;
        drop(bar);
        let lines = openings.iter().map(|points| {
            if self.offsets { write_offsets(points, self.size) } else { self.size.names(points) }
        });
        let text = if self.json {
            json!(lines.map(|line| line.split(' ').map(String::from).collect()).collect::<Vec<Vec<_>>>())
                .to_string()
        } else {
            lines.collect::<Vec<_>>().join("\n")
        };
        match &self.out {
            Some(path) => store::replace(path, (text + "\n").as_bytes()),
            None => Ok(say!("{text}")?),
        }
    }
}
