//! Options and value formats that several commands share.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use clap::builder::RangedU64ValueParser;
use clap::{Args, ValueEnum};

use super::output::Usage;
use crate::dosa;
use crate::engine::{Limits, MAX_THREADS};
use crate::game::{Board, Player};
use crate::renju::eval::Network;
use crate::renju::{self, Rule, Size};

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
    let text = text.to_lowercase();
    let (number, unit) =
        text.split_at(text.find(|letter: char| letter.is_ascii_alphabetic()).unwrap_or(text.len()));
    let power = ["", "k", "m", "g"]
        .iter()
        .position(|&prefix| prefix == unit.trim_end_matches('b').trim_end_matches('i'));
    let amount = number
        .trim()
        .parse::<f64>()
        .ok()
        .zip(power)
        .map(|(number, power)| number * 1024_f64.powi(power as i32));
    amount
        .filter(|amount| (1e6..1e15).contains(amount))
        .map(|amount| amount as u64)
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
#[derive(Args, Clone)]
pub(super) struct BoardOptions {
    /// The game
    #[arg(long, value_enum, ignore_case = true, default_value_t = GameKind::Renju)]
    pub game: GameKind,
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
    /// The board for a move list that names none.
    pub fn renju_size(&self) -> Result<Size, Usage> {
        Ok(if let Board::Renju { size, .. } = self.board()? { size } else { Size::STANDARD })
    }

    pub fn board(&self) -> Result<Board, Usage> {
        let usage = |text: &dyn std::fmt::Display| Usage(text.to_string());
        if self.game == GameKind::Renju {
            if self.layout.is_some() || self.first.is_some() {
                return Err(usage(&"--layout and --first need --game dosa"));
            }
            let size = self
                .size
                .map_or(Ok(Size::STANDARD), |(width, height)| Size::new(width, height))
                .map_err(|error| usage(&error))?;
            let rule = self.rule.unwrap_or(Rule::Renju);
            return Ok(Board::Renju { rule, size, limit: self.max_plies.unwrap_or(rule.stone_limit(size)) });
        }
        let (size, height) = self.size.unwrap_or((dosa::USUAL_SIZE, dosa::USUAL_SIZE));
        if self.rule.is_some() || size != height {
            return Err(usage(&"DOSA has no --rule, and its board is square"));
        }
        let limit = self.max_plies.unwrap_or(dosa::Position::DEFAULT_MAX_PLIES);
        let board = Board::Dosa { size, layout: self.layout.unwrap_or_default(), first: self.first, limit };
        board.start().map(|_| board).map_err(|error| usage(&error))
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
    /// The size of the hash table
    #[arg(long, value_name = "BYTES", default_value = "64MB", value_parser = bytes)]
    hash: u64,
    #[command(flatten)]
    net: NetOption,
}

impl ThinkOptions {
    /// `usual` is the time when no limit is given.
    pub fn limits(&self, usual: Duration) -> Limits {
        let time = self.time.or((self.nodes.is_none() && self.depth.is_none()).then_some(usual));
        Limits { time, nodes: self.nodes, depth: self.depth, ..Limits::default() }
    }

    pub fn player(&self) -> anyhow::Result<Player> {
        let mut player = Player::new(self.net.network()?);
        player.configure(self.threads, usize::try_from(self.hash).unwrap_or(usize::MAX));
        Ok(player)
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
            Some(path) => Network::open(path),
        }
    }
}
