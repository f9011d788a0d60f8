//! The limits that are given for all engines, or for one.

use clap::Args;
use serde::Deserialize;

use super::values::{Bytes, Count, Info, Millis, many, one};
use crate::arena::plan::{Allowance, LineEnd};
use crate::cli::output::Usage;

/// In milliseconds.
const DEFAULT_TURN: u64 = 100;

#[serde_with::apply(Option => #[serde(deserialize_with = "one")])]
#[derive(Args, Clone, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub(in crate::cli) struct LimitOptions {
    /// Time for a move [default, if nothing else limits it: 100ms]
    #[arg(long, value_name = "TIME")]
    pub turn_time: Option<Millis>,
    /// Time for all an engine's moves in a game
    #[arg(long, value_name = "TIME")]
    pub game_time: Option<Millis>,
    /// Added to --game-time after each move
    #[arg(long, value_name = "TIME")]
    pub increment: Option<Millis>,
    /// Nodes for a move
    #[arg(long)]
    pub nodes: Option<Count<{ 1 << 53 }>>,
    /// Depth of search
    #[arg(long)]
    pub depth: Option<Count<1000>>,
    /// The most memory, such as 350MB
    #[arg(long, value_name = "BYTES")]
    pub memory: Option<Bytes>,
    /// Search threads
    #[arg(long)]
    pub threads: Option<Count<1024>>,
    /// The least time from an engine's move to its next command, for engines that drop early ones
    #[arg(long, value_name = "TIME")]
    pub settle: Option<Millis>,
    /// What ends the lines sent to an engine: lf or crlf [default: crlf for a .exe, else lf]
    #[arg(long, value_name = "END")]
    pub line_end: Option<LineEnd>,
    /// An extra INFO line; may be repeated
    #[arg(long, value_name = "KEY=VALUE")]
    #[serde(deserialize_with = "many")]
    pub info: Vec<Info>,
}

impl LimitOptions {
    /// These limits, with those of `fallback` where they say nothing.
    pub fn or(self, fallback: Self) -> Self {
        Self {
            turn_time: self.turn_time.or(fallback.turn_time),
            game_time: self.game_time.or(fallback.game_time),
            increment: self.increment.or(fallback.increment),
            nodes: self.nodes.or(fallback.nodes),
            depth: self.depth.or(fallback.depth),
            memory: self.memory.or(fallback.memory),
            threads: self.threads.or(fallback.threads),
            settle: self.settle.or(fallback.settle),
            line_end: self.line_end.or(fallback.line_end),
            // The last value of a key counts.
            info: [fallback.info, self.info].concat(),
        }
    }

    pub fn allowance(self) -> Result<Allowance, Usage> {
        let mut limits = Allowance {
            turn_time: self.turn_time.map(|time| time.0),
            game_time: self.game_time.map(|time| time.0),
            increment: self.increment.map(|time| time.0),
            nodes: self.nodes.map(|count| count.0),
            depth: self.depth.map(|count| count.0),
            memory: self.memory.map(|bytes| bytes.0),
            threads: self.threads.map(|count| count.0),
            settle: self.settle.map(|time| time.0),
            line_end: self.line_end,
            info: self.info.into_iter().map(|info| (info.key, info.value)).collect(),
        };
        if limits.increment.is_some() && limits.game_time.is_none() {
            return Err(Usage("an increment needs a game time".into()));
        }
        if limits.game_time == Some(0) {
            return Err(Usage("a game time must be at least 1ms".into()));
        }
        if [limits.turn_time, limits.game_time, limits.nodes, limits.depth] == [None; 4] {
            limits.turn_time = Some(DEFAULT_TURN);
        }
        Ok(limits)
    }
}
