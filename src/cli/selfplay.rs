//! `stoneline selfplay`

use std::path::PathBuf;

use clap::Args;
use fxhash::FxHashSet;
use serde_json::json;

use super::options::{NetOption, count};
use super::output::{progress_bar, say};
use crate::jobs::{self, Shard};
use crate::renju::{Engine, Rule, Size};
use crate::train::data::Writer;
use crate::train::selfplay::Settings;

/// Play training games. Run it again to go on, or with more --games to add to the file
#[derive(Args)]
pub(super) struct Selfplay {
    /// The file of games
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// How many games the file, or all shards together, should hold
    #[arg(long, default_value_t = 10_000, value_parser = count::<u32>(u32::MAX.into()))]
    games: u32,
    /// About how many nodes each move gets
    #[arg(long, default_value_t = 2000, value_parser = count::<u64>(1 << 32))]
    nodes: u64,
    /// Play this rule only, in place of a mix that is mostly renju
    #[arg(long)]
    rule: Option<Rule>,
    /// The board for --rule [default: 15]
    #[arg(long, requires = "rule")]
    size: Option<Size>,
    /// Decides every game; give each file its own
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Games played at once
    #[arg(long, default_value_t = 1, value_parser = count::<usize>(1024))]
    concurrency: usize,
    /// Play only slice I of N
    #[arg(long, value_name = "I/N", default_value_t = Shard::WHOLE)]
    shard: Shard,
    #[command(flatten)]
    net: NetOption,
    /// Print the totals as JSON
    #[arg(long)]
    json: bool,
}

impl Selfplay {
    pub fn run(self) -> anyhow::Result<()> {
        let network = self.net.network()?;
        let board = self.rule.map(|rule| (rule, self.size.unwrap_or(Size::STANDARD)));
        let settings = &Settings { seed: self.seed, nodes: self.nodes, board };
        let board = board.map_or("mixed".into(), |(rule, size)| format!("{rule}-{size}"));
        let header =
            format!("seed={} nodes={} board={board} net={:08x}", self.seed, self.nodes, network.checksum());
        let (mut done, mut positions) = (FxHashSet::default(), 0);
        let mut writer = Writer::open(&self.out, &header, |game| {
            done.insert(game.number);
            positions += game.turns.len();
        })?;
        let wanted =
            (0..self.games).filter(|&number| self.shard.holds(number.into()) && !done.contains(&number));
        let bar = progress_bar(done.len() as u64, (done.len() + wanted.clone().count()) as u64);
        let worker = || {
            let mut engine = Engine::with_network(network.clone());
            move |number: u32| settings.play(&mut engine, number)
        };
        jobs::run(self.concurrency, wanted, worker, |game| {
            writer.append(&game)?;
            positions += game.turns.len();
            bar.set_message(format!("{positions} positions"));
            bar.inc(1);
            Ok(())
        })?;
        let games = bar.position();
        drop(bar);
        if self.json {
            say!("{}", json!({ "games": games, "positions": positions }))?;
        } else {
            say!("{games} games with {positions} positions in {}", self.out.display())?;
        }
        Ok(())
    }
}
