//! `stoneline dosa solve` and `stoneline dosa perft`

use std::collections::BTreeMap;
use std::path::PathBuf;

use clap::builder::RangedU64ValueParser;
use clap::{Args, Subcommand};
use serde::Serialize;

use super::output::{json_line, say};
use crate::dosa::retrograde::Solution;
use crate::dosa::small::MAX_SOLVED;
use crate::dosa::{Color, Layout, MAX_SIZE, MIN_SIZE, Position};
use crate::store::{Kind, Output};

/// Solve DOSA's small boards, or count its moves
#[derive(Subcommand)]
pub(super) enum Dosa {
    Solve(Solve),
    Perft(Perft),
}

/// Solve a small board by retrograde analysis: the start's value, and a census of the positions
#[derive(Args)]
pub(super) struct Solve {
    /// 3 or 4
    #[arg(long, value_parser = sizes(MAX_SOLVED))]
    size: usize,
    /// mirrored or rotated
    #[arg(long, default_value_t)]
    layout: Layout,
    /// Also write the table of long losses that the engine embeds
    #[arg(long, value_name = "FILE")]
    table: Option<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

/// Count the ways to play a number of plies from the start
#[derive(Args)]
pub(super) struct Perft {
    /// From 3 to 20
    #[arg(long, default_value_t = 12, value_parser = sizes(MAX_SIZE))]
    size: usize,
    /// mirrored or rotated
    #[arg(long, default_value_t)]
    layout: Layout,
    /// red or white
    #[arg(long, default_value_t = Color::Red)]
    first: Color,
    /// Plies, up to 30
    #[arg(long, value_parser = clap::value_parser!(u32).range(0..=30))]
    depth: u32,
    /// Print the count as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Paths {
    count: u64,
}

/// The value of the start, and the unfinished positions by their value for the side to move.
#[derive(Serialize)]
struct Solved<'a> {
    size: usize,
    layout: String,
    red_first: &'a str,
    white_first: &'a str,
    positions: u64,
    wins: u64,
    losses: u64,
    draws: u64,
    longest_win: usize,
    by_plies: &'a BTreeMap<usize, u64>,
}

fn sizes(largest: usize) -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(MIN_SIZE as u64..=largest as u64)
}

impl Dosa {
    pub fn run(self) -> anyhow::Result<()> {
        match self {
            Self::Solve(solve) => solve.run(),
            Self::Perft(perft) => {
                let count = Position::new(perft.size, perft.layout, perft.first)?.perft(perft.depth);
                if perft.json { say!("{}", json_line(&Paths { count })?) } else { say!("{count}") }
            }
        }
    }
}

impl Solve {
    fn run(self) -> anyhow::Result<()> {
        let table = self.table.as_deref().map(|path| Output::new(path, Kind::Derived, [])).transpose()?;
        let solution = Solution::of(self.size);
        if let Some(table) = table {
            table.write(&solution.table())?;
        }
        let starts = [
            Position::new(self.size, self.layout, Color::Red)?,
            Position::new(self.size, self.layout, Color::White)?,
        ];
        let [red, white] = starts.each_ref().map(|start| {
            solution
                .plies(start)
                .map_or("draw".into(), |plies| format!("{} in {plies} plies", ["loss", "win"][plies % 2]))
        });
        let census = solution.census(&starts[0]);
        let ending = |parity: usize| census.decided.iter().filter(move |(plies, _)| *plies % 2 == parity);
        let [losses, wins] = [0, 1].map(|parity| ending(parity).map(|(_, count)| count).sum::<u64>());
        let (draws, longest) =
            (census.positions - wins - losses, ending(1).next_back().map_or(0, |(&plies, _)| plies));
        if self.json {
            let solved = Solved {
                size: self.size,
                layout: self.layout.to_string(),
                red_first: &red,
                white_first: &white,
                positions: census.positions,
                wins,
                losses,
                draws,
                longest_win: longest,
                by_plies: &census.decided,
            };
            return say!("{}", json_line(&solved)?);
        }
        say!("DOSA {0}x{0}, {1} layout\nred first: {red}\nwhite first: {white}", self.size, self.layout)?;
        say!("{} unfinished positions with every stone on a cell that it can reach", census.positions)?;
        say!(
            "for the side to move: {wins} wins, {draws} draws, {losses} losses\nlongest win: {longest} plies"
        )?;
        say!("\nplies  result  positions")?;
        for (plies, count) in &census.decided {
            say!("{plies:>5}  {:<6}  {count:>9}", ["loss", "win"][plies % 2])?;
        }
        Ok(())
    }
}
