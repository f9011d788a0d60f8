//! `stoneline book expand`

use std::fmt;
use std::time::Duration;

use clap::Args;
use serde::Serialize;

use super::{BookFile, show, warn_of_notes};
use crate::book::{Expansion, Step, Stones, Writer};
use crate::cli::options::{ThinkOptions, count};
use crate::cli::output::say;
use crate::cli::position::{PositionOptions, without_dosa};
use crate::cli::watch::Live;
use crate::record::GameFilter;

const DEFAULT_TIME: Duration = Duration::from_secs(2);

/// Analyse on from a position, the most critical line first; run it again to go on
#[derive(Args)]
#[command(mut_args(without_dosa))]
pub(in crate::cli) struct Expand {
    #[command(flatten)]
    file: BookFile,
    /// Stop after this many searches [default: at Ctrl-C, or when all is forced]
    #[arg(long, visible_alias = "positions", value_name = "COUNT", value_parser = count::<u64>(u64::MAX))]
    searches: Option<u64>,
    /// How many moves each search adds
    #[arg(long, value_name = "MOVES", default_value_t = 3, value_parser = count::<usize>(100))]
    width: usize,
    #[command(flatten, next_help_heading = "Each search [default: 2s]")]
    think: ThinkOptions,
    #[command(flatten)]
    position: PositionOptions,
}

/// One search that has been stored.
#[derive(Serialize)]
struct Saved {
    /// Its number in this run.
    saved: u64,
    /// From the starting position to the one that was searched.
    moves: Vec<String>,
    /// For the side to move there.
    score: Option<i32>,
    /// That side and its value, in words.
    #[serde(skip)]
    verdict: Option<String>,
}

impl fmt::Display for Saved {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = if self.moves.is_empty() { "the position itself".into() } else { self.moves.join(" ") };
        write!(formatter, "Saved {}: {line}", self.saved)?;
        if let Some(verdict) = &self.verdict {
            write!(formatter, "; {verdict}")?;
        }
        Ok(())
    }
}

impl Expand {
    pub fn run(self) -> anyhow::Result<()> {
        let subject = self.position.subject()?;
        let start = &subject.game;
        Stones::of(start)?;
        let mut analyst = self.think.analyst()?;
        let limits = analyst.prepare_for(&self.think.effort(DEFAULT_TIME))?;
        let writer = Writer::open(&self.file.book)?;
        let expansion = Expansion { start: start.clone(), limits, width: self.width };
        let mut done = 0;
        let saved = |Step { moves, value }: Step| {
            warn_of_notes(&writer);
            done += 1;
            let side = if moves.len().is_multiple_of(2) { start.to_move() } else { !start.to_move() };
            self.file.print(&Saved {
                saved: done,
                moves: start.names(&moves),
                score: value.map(|value| value.score().points()),
                verdict: value.map(|value| format!("{}: {value}", start.setup().side_name(side))),
            })?;
            Ok(self.searches != Some(done))
        };
        let is_complete = expansion.run(&writer, &mut analyst, &mut Live::new(|_| String::new())?, saved)?;
        if is_complete && !self.file.json {
            say!("Nothing is left to search: every line has a forced result.")?;
        }
        show::print(&writer.book, &subject, GameFilter::default(), self.file.json)
    }
}
