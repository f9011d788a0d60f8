//! Options and value formats that several commands share.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use clap::Args;
use clap::builder::RangedU64ValueParser;

use super::output::Usage;
use crate::analysis::{self, Analyst, Effort};
use crate::dosa;
use crate::game::{BoardSize, GameKind, Setup, SetupSpec};
use crate::record::{Encoding, ReadOptions};
use crate::renju::{Network, Rule};
use crate::store;

/// A whole number from 1 to `most`.
pub(super) fn count<T: TryFrom<u64> + Clone + Send + Sync>(most: u64) -> RangedU64ValueParser<T> {
    RangedU64ValueParser::new().range(1..=most)
}

/// A time with its unit, such as `200ms`, `1.5s` or `3m`.
pub(super) fn duration(text: &str) -> Result<Duration, &'static str> {
    const LONGEST: Duration = Duration::from_secs(24 * 24 * 3600);
    let time = humantime::parse_duration(&text.to_lowercase())
        .map_err(|_| "write a time with its unit, such as 200ms, 5s or 3m")?;
    Some(time).filter(|&time| time <= LONGEST).ok_or("the longest time is 24 days")
}

/// An amount of memory, such as `350MB`. As in Gomocup, a megabyte is 2 to the 20th bytes.
pub(super) fn bytes(text: &str) -> Result<u64, &'static str> {
    let amount = parse_size::Config::new().with_binary().parse_size(text.trim()).ok();
    amount
        .filter(|amount| (1_000_000..1 << 50).contains(amount))
        .ok_or("write at least 1MB, with its unit, such as 350MB")
}

/// Which game is played, and on what.
#[derive(Args, Clone, Default, PartialEq)]
pub(super) struct BoardOptions {
    /// renju, which stands for gomoku too, or dosa [default: renju]
    #[arg(long)]
    pub game: Option<GameKind>,
    /// renju, freestyle, exact, caro or caro-exact [default: renju]
    #[arg(long)]
    pub rule: Option<Rule>,
    /// Such as 15 or 20x15 [default: 15, in DOSA 12]
    #[arg(long)]
    pub size: Option<BoardSize>,
    /// DOSA's start: mirrored or rotated [default: mirrored]
    #[arg(long)]
    pub layout: Option<dosa::Layout>,
    /// Who starts in DOSA: red or white [default: in a new game by lot, and otherwise the side of the first move]
    #[arg(long, value_name = "COLOR")]
    pub first: Option<dosa::Color>,
    /// Moves after which a game is drawn, or 0 for none [default: 200 in renju, 400 in DOSA]
    #[arg(long, value_name = "PLIES")]
    pub max_plies: Option<usize>,
}

impl BoardOptions {
    pub fn is_dosa(&self) -> bool {
        self.game == Some(GameKind::Dosa)
    }

    pub fn spec(&self) -> SetupSpec {
        let Self { game, rule, size, layout, first, max_plies } = *self;
        SetupSpec { game, rule, size, layout, first, max_plies, ..SetupSpec::default() }
    }

    /// The limit is stated only if `--max-plies` is.
    pub fn setup(&self) -> Result<Setup, Usage> {
        self.spec().setup().map_err(|error| Usage(error.to_string()))
    }

    /// What these options say about a file that leaves it unsaid.
    pub fn read_options(&self, encoding: Option<Encoding>) -> ReadOptions {
        ReadOptions { encoding, ..analysis::read_options(&self.spec()) }
    }
}

/// How much thought a search gets.
#[derive(Args)]
pub(super) struct ThinkOptions {
    /// Search this long
    #[arg(long, value_parser = duration)]
    time: Option<Duration>,
    /// Search this many nodes, which gives the same result on every machine
    #[arg(long)]
    nodes: Option<u64>,
    /// Search to this depth
    #[arg(long)]
    depth: Option<u32>,
    /// Search threads [default: 1]
    #[arg(long)]
    threads: Option<usize>,
    /// The size of the hash table [default: 64MB, and for proofs up to 800MB]
    #[arg(long, value_name = "BYTES", value_parser = bytes)]
    hash: Option<u64>,
    #[command(flatten)]
    pub net: NetOption,
}

impl ThinkOptions {
    /// `usual_time` is for when no limit is given.
    pub fn effort(&self, usual_time: Duration) -> Effort {
        let Self { time, nodes, depth, threads, .. } = *self;
        Effort { time, nodes, depth, threads, usual_time: Some(usual_time) }
    }

    pub fn analyst(&self) -> anyhow::Result<Analyst> {
        self.net.analyst(self.hash)
    }
}

#[derive(Args)]
pub(super) struct NetOption {
    /// A network file to use in place of the built-in one, or `untrained`
    #[arg(long, value_name = "FILE")]
    net: Option<PathBuf>,
}

impl NetOption {
    pub fn network(&self) -> anyhow::Result<Arc<Network>> {
        match self.net.as_deref() {
            None => Ok(Network::embedded()),
            Some(path) if path == Path::new("untrained") => Ok(crate::train::untrained_network()),
            Some(path) => store::read_network(path),
        }
    }

    pub fn analyst(&self, memory: Option<u64>) -> anyhow::Result<Analyst> {
        let mut analyst = Analyst::with_network(self.network()?);
        if let Some(bytes) = memory {
            analyst.set_memory(usize::try_from(bytes).unwrap_or(usize::MAX));
        }
        Ok(analyst)
    }

    pub fn is_built_in(&self) -> bool {
        self.net.as_deref().is_none_or(|path| path == Path::new("untrained"))
    }

    /// The file that is read, if one is.
    pub fn path(&self) -> Option<&Path> {
        self.net.as_deref()
    }
}

#[derive(Args)]
pub(super) struct BookOption {
    /// Use what this book knows
    #[arg(long, value_name = "FILE")]
    pub book: Option<PathBuf>,
}

impl BookOption {
    pub fn given_to(&self, mut analyst: Analyst) -> anyhow::Result<Analyst> {
        if let Some(path) = &self.book {
            analyst.set_book(Arc::new(crate::book::Book::open(path)?));
        }
        Ok(analyst)
    }
}
