//! `stoneline book expand`

use std::time::Duration;

use clap::Args;
use serde_json::json;

use super::{BookFile, show};
use crate::book::{Expansion, Step, Stones, Writer};
use crate::cli::options::{ThinkOptions, count};
use crate::cli::output::say;
use crate::cli::position::PositionOptions;
use crate::cli::watch::Live;

const DEFAULT_TIME: Duration = Duration::from_secs(2);

/// Analyse on from a position, the most critical line first; run it again to go on
#[derive(Args)]
pub(in crate::cli) struct Expand {
    #[command(flatten)]
    file: BookFile,
    /// Stop after this many searches [default: at Ctrl-C, or when all is proved]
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

impl Expand {
    pub fn run(self) -> anyhow::Result<()> {
        let given = self.position.given()?;
        let start = &given.game;
        Stones::of(start)?;
        let mut analyst = self.think.analyst()?;
        let writer = Writer::open(&self.file.book)?;
        let expansion =
            Expansion { start: start.clone(), limits: self.think.limits(DEFAULT_TIME), width: self.width };
        let mut done = 0;
        let saved = |Step { moves, value }: Step| {
            done += 1;
            let names = start.names(&moves);
            if self.file.json {
                say!(
                    "{}",
                    json!({ "saved": done, "moves": names, "score": value.map(|value| value.score().points()) })
                )?;
            } else {
                let side = start.setup().side_name(if moves.len().is_multiple_of(2) {
                    start.to_move()
                } else {
                    !start.to_move()
                });
                let line = if names.is_empty() { "the position itself".into() } else { names.join(" ") };
                say!(
                    "Saved {done}: {line}{}",
                    value.map(|value| format!("; {side}: {value}")).unwrap_or_default()
                )?;
            }
            Ok(self.searches != Some(done))
        };
        let is_complete = expansion.run(&writer, &mut analyst, &mut Live::new(|_| String::new())?, saved)?;
        if is_complete && !self.file.json {
            say!("Nothing is left to search: every line has a proved result.")?;
        }
        show::print(&writer.book, &given, self.file.json)
    }
}
