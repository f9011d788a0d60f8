//! `stoneline samples`

use std::io::IsTerminal;
use std::path::PathBuf;

use clap::Args;
use rayon::prelude::*;

use super::options::{NetOption, count};
use super::output::{Usage, stream_bytes, warn};
use super::train::share;
use crate::engine::random;
use crate::renju::Size;
use crate::train::corpus::Corpus;
use crate::train::trainer::USUAL_HINDSIGHT;
use crate::train::{sample_records, walks};

/// Write the positions of self-play games to stdout as binary records, for a trainer of your own
#[derive(Args)]
pub(super) struct Samples {
    /// Files from `stoneline selfplay`
    #[arg(required = true, value_name = "GAMES")]
    data: Vec<PathBuf>,
    /// Take the games on this board
    #[arg(long, default_value = "15")]
    size: Size,
    /// Take the games that training holds out, in place of the others
    #[arg(long)]
    held_out: bool,
    /// The share of the value's target that comes from the next position's
    #[arg(long, value_name = "SHARE", default_value_t = USUAL_HINDSIGHT, value_parser = share)]
    hindsight: f32,
    /// Write the unsearched positions of so many short walks from each game, in place of its own
    #[arg(long, value_name = "COUNT", value_parser = count::<u32>(1000), conflicts_with = "hindsight")]
    walks: Option<u32>,
    /// Decides the walks and the order of the games
    #[arg(long, default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    net: NetOption,
}

impl Samples {
    pub fn run(self) -> anyhow::Result<()> {
        if std::io::stdout().is_terminal() {
            return Err(Usage("the records are binary: send them to a file or a pipe".into()).into());
        }
        let network = self.net.network()?;
        let corpus = Corpus::open(&self.data, 0)?;
        stream_bytes(&sample_records::header())?;
        let rounds = if self.held_out { 1 } else { corpus.rounds() };
        let mut has_games = false;
        for round in 0..rounds {
            let mut games = if self.held_out {
                corpus.held_out()
            } else {
                corpus.round(round, &mut random(self.seed, 0))?
            };
            games.retain(|game| game.size == self.size);
            has_games |= !games.is_empty();
            let records = games.par_iter().enumerate().map(|(at, game)| {
                let random = &mut random(!self.seed, (round as u64) << 32 | at as u64);
                match self.walks {
                    Some(count) => walks::walked(game, count, &network, random),
                    None => sample_records::searched(game, self.hindsight, &network, random),
                }
            });
            stream_bytes(&records.collect::<Vec<_>>().concat())?;
        }
        if !has_games {
            warn(&format!("no game on {} was taken, so there are no records", self.size));
        }
        Ok(())
    }
}
