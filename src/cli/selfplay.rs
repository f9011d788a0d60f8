//! `stoneline selfplay`

use std::path::PathBuf;

use clap::Args;
use fxhash::FxHashSet;
use serde_json::json;

use super::options::{NetOption, count};
use super::output::{progress_bar, say, warn};
use crate::jobs::{self, Shard};
use crate::renju::{Engine, Rule, Size};
use crate::train::data::Writer;
use crate::train::header;
use crate::train::misjudged::Misjudged;
use crate::train::selfplay::Settings;
use crate::train::side_lines::Stems;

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
    /// Play this rule only, in place of a mix of Gomocup's leagues
    #[arg(long)]
    rule: Option<Rule>,
    /// The board for --rule [default: 15]
    #[arg(long, requires = "rule")]
    size: Option<Size>,
    /// Cut every game short at so many stones, which gives more early positions in the same time
    #[arg(long, value_parser = count::<usize>(484), conflicts_with = "branch")]
    stones: Option<usize>,
    /// Make no random moves, so that the results can check the scores: see `stoneline calibrate`
    #[arg(long, conflicts_with_all = ["branch", "revisit", "stones"])]
    no_blunders: bool,
    /// Decides every game; give each file its own
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Start a quarter of the games near the positions of this file that the network judges worst
    #[arg(long, value_name = "GAMES")]
    revisit: Option<PathBuf>,
    /// Play short side lines that leave the games of this file by a second-rate move, in place of whole games
    #[arg(long, value_name = "GAMES", conflicts_with = "revisit")]
    branch: Option<PathBuf>,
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
        let misjudged =
            self.revisit.as_deref().map(|path| Misjudged::read(path, board, &network)).transpose()?;
        let stems = self.branch.as_deref().map(|path| Stems::read(path, board)).transpose()?;
        let settings = &Settings {
            seed: self.seed,
            nodes: self.nodes,
            board,
            stones: self.stones,
            blunders: !self.no_blunders,
            misjudged: misjudged.unwrap_or_default(),
            stems,
        };
        // The networks inside the program change with its releases, and a run must outlast an upgrade.
        let mut is_upgrade = false;
        let may_differ = |stored: &str| {
            if header::follows_network(stored) {
                return is_upgrade;
            }
            is_upgrade = self.net.is_built_in() && header::outlasts_upgrades(settings, stored);
            if is_upgrade {
                warn(&format!(
                    "{} was begun with another network; it goes on with this one",
                    self.out.display()
                ));
            }
            is_upgrade
        };
        let (mut done, mut positions) = (FxHashSet::default(), 0);
        let mut writer = Writer::open(&self.out, &header::words(settings, &network), may_differ, |game| {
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
