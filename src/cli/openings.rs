//! `stoneline openings`

use std::path::PathBuf;

use clap::Args;

use super::options::count;
use super::output::{progress_bar, say};
use crate::arena::openings::Maker;
use crate::record::openings::write_offsets;
use crate::renju::opening::Balance;
use crate::renju::{Point, Rule, Size};
use crate::store::{Kind, Output};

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
        let output = self.out.as_deref().map(|path| Output::new(path, Kind::Derived, [])).transpose()?;
        let maker = Maker {
            rule: self.rule,
            size: self.size,
            stones: self.stones.map_or(3..=7, |stones| stones..=stones),
            balance: Balance { nodes: self.nodes, margin: self.margin, attempts: 50 },
            seed: self.seed,
        };
        let bar = progress_bar(0, self.count as u64);
        let mut openings = Vec::new();
        maker.make_distinct(self.count, self.concurrency, |position| {
            openings.push(position.stones().to_vec());
            bar.inc(1);
        })?;
        drop(bar);
        let text = self.render(&openings)?;
        match output {
            Some(output) => output.write((text + "\n").as_bytes()),
            None => say!("{text}"),
        }
    }

    fn render(&self, openings: &[Vec<Point>]) -> anyhow::Result<String> {
        if self.json {
            let names = |points: &Vec<Point>| points.iter().map(|&point| self.size.name(point)).collect();
            return Ok(serde_json::to_string(&openings.iter().map(names).collect::<Vec<Vec<String>>>())?);
        }
        let line = |points: &Vec<Point>| {
            if self.offsets { write_offsets(points, self.size) } else { self.size.names(points) }
        };
        Ok(openings.iter().map(line).collect::<Vec<_>>().join("\n"))
    }
}
