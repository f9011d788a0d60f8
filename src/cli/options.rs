//! Options and value formats that several commands share.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use clap::builder::RangedU64ValueParser;
use clap::{Args, ValueEnum};

use super::output::Usage;
use crate::analysis::Analyst;
use crate::dosa;
use crate::engine::{Limits, MAX_THREADS};
use crate::game::{Game, MoveLimit, Setup};
use crate::record::{Encoding, ReadOptions};
use crate::renju::{self, Network, Rule, Size};
use crate::store;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(super) enum GameKind {
    /// Renju, and gomoku under its rules
    #[value(alias = "gomoku")]
    Renju,
    Dosa,
}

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

/// clap's complaint without its advice about flags, for settings that were not typed as flags.
pub(super) fn explain(error: clap::Error) -> anyhow::Error {
    let text = error.to_string();
    let first = text.lines().take_while(|line| !line.is_empty()).map(str::trim).collect::<Vec<_>>().join(" ");
    Usage(
        first
            .trim_start_matches("error: ")
            .replace("'--", "'")
            .replace("unexpected argument", "unknown setting"),
    )
    .into()
}

/// Which game is played, and on what.
#[derive(Args, Clone, Default, PartialEq)]
pub(super) struct BoardOptions {
    /// The game [default: renju]
    #[arg(long, value_enum, ignore_case = true)]
    pub game: Option<GameKind>,
    /// renju, freestyle, exact, caro or caro-exact [default: renju]
    #[arg(long)]
    pub rule: Option<Rule>,
    /// Such as 15 or 20x15 [default: 15, in DOSA 12]
    #[arg(long, value_parser = |text: &str| renju::sides(text).ok_or("write a size such as 15 or 20x15"))]
    pub size: Option<(usize, usize)>,
    /// DOSA's start: mirrored or rotated [default: mirrored]
    #[arg(long)]
    pub layout: Option<dosa::Layout>,
    /// Who starts in DOSA: red or white [default: drawn by lot]
    #[arg(long, value_name = "COLOR")]
    pub first: Option<dosa::Color>,
    /// Moves after which a game is drawn, or 0 for none [default: 200 in renju, 400 in DOSA]
    #[arg(long, value_name = "PLIES", value_parser = RangedU64ValueParser::<usize>::new().range(0..=100_000))]
    pub max_plies: Option<usize>,
}

impl BoardOptions {
    pub fn is_dosa(&self) -> bool {
        self.game == Some(GameKind::Dosa)
    }

    /// The limit is stated only if `--max-plies` is.
    pub fn setup(&self) -> Result<Setup, Usage> {
        let mut setup = if self.is_dosa() { self.dosa_setup() } else { self.renju_setup() }?;
        setup.limit = self.max_plies.map_or(setup.limit, MoveLimit::of);
        Game::new(setup.clone()).map_err(|error| Usage(error.to_string()))?;
        Ok(setup)
    }

    /// What these options say about a file that leaves it unsaid.
    pub fn read_options(&self, encoding: Option<Encoding>) -> ReadOptions {
        let size = self.size.and_then(|(width, height)| Size::new(width, height).ok());
        ReadOptions { size, rule: self.rule, opening_rule: None, encoding }
    }

    fn renju_setup(&self) -> Result<Setup, Usage> {
        if self.layout.is_some() || self.first.is_some() {
            return Err(Usage("--layout and --first need --game dosa".into()));
        }
        let size = self.size.map_or(Ok(Size::STANDARD), |(width, height)| Size::new(width, height));
        Ok(Setup::renju(self.rule.unwrap_or(Rule::Renju), size.map_err(|error| Usage(error.to_string()))?))
    }

    fn dosa_setup(&self) -> Result<Setup, Usage> {
        let (size, height) = self.size.unwrap_or((dosa::USUAL_SIZE, dosa::USUAL_SIZE));
        if self.rule.is_some() || size != height {
            return Err(Usage("DOSA has no --rule, and its board is square".into()));
        }
        Ok(Setup::dosa(size, self.layout.unwrap_or_default(), self.first))
    }
}

/// How much thought a search gets.
#[derive(Args)]
pub(super) struct ThinkOptions {
    /// Search this long
    #[arg(long, value_parser = duration)]
    pub time: Option<Duration>,
    /// Search this many nodes, which gives the same result on every machine
    #[arg(long, value_parser = count::<u64>(1 << 53))]
    nodes: Option<u64>,
    /// Search to this depth
    #[arg(long, value_parser = count::<u32>(120))]
    depth: Option<u32>,
    /// Search threads
    #[arg(long, default_value_t = 1, value_parser = count::<usize>(MAX_THREADS as u64))]
    threads: usize,
    /// The size of the hash table [default: 64MB, and for proofs up to 800MB]
    #[arg(long, value_name = "BYTES", value_parser = bytes)]
    hash: Option<u64>,
    #[command(flatten)]
    pub net: NetOption,
}

impl ThinkOptions {
    /// `usual` is the time when no limit is given.
    pub fn limits(&self, usual: Duration) -> Limits {
        let time = self.time.or((self.nodes.is_none() && self.depth.is_none()).then_some(usual));
        Limits { time, nodes: self.nodes, depth: self.depth, ..Limits::default() }
    }

    /// A proof has no depth, so only nodes can stand in for the `usual` time.
    pub fn proof_limits(&self, usual: Duration) -> Limits {
        Limits {
            time: self.time.or(self.nodes.is_none().then_some(usual)),
            nodes: self.nodes,
            ..Limits::default()
        }
    }

    pub fn analyst(&self) -> anyhow::Result<Analyst> {
        let mut analyst = self.net.analyst(self.hash)?;
        analyst.set_threads(self.threads);
        Ok(analyst)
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
