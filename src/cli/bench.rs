//! `stoneline bench`

use std::time::Duration;

use anyhow::ensure;
use clap::Args;
use serde::Serialize;

use super::options::{NetOption, count};
use super::output::{Usage, json_line, progress_bar, say};
use crate::dosa::baseline::Baseline;
use crate::engine::{DEFAULT_TABLE_BYTES, Isa, Limits, MAX_THREADS, Unwatched, random};
use crate::game::{Choices, Game, GameKind, MoveLimit, Player, Position};
use crate::renju::{Rule, Size};
use crate::{dosa, renju};

/// Level middlegames from self-play, a move list each.
const POSITIONS: &str = include_str!("bench_positions.txt");

/// Search fixed positions. With one thread the node count is the same on every machine
#[derive(Args)]
pub(super) struct Bench {
    /// Whose positions to search
    #[arg(long, default_value_t = GameKind::Renju)]
    game: GameKind,
    /// The depth of each search [default: 14 for renju, 9 for DOSA]
    #[arg(long, value_parser = count::<u32>(60))]
    depth: Option<u32>,
    /// Search threads
    #[arg(long, default_value_t = 1, value_parser = count::<usize>(MAX_THREADS as u64))]
    threads: usize,
    #[command(flatten)]
    net: NetOption,
    /// Print the totals as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Totals {
    kernels: &'static str,
    nodes: u64,
    nps: u64,
    seconds: f64,
}

fn renju_games() -> anyhow::Result<Vec<Game>> {
    let size = Size::STANDARD;
    let game = |moves: &str| {
        let position = renju::Position::from_moves(Rule::Renju, size, &size.parse_points(moves)?)?;
        Ok(Game::from_position(Position::Renju(position), MoveLimit::Unstated))
    };
    POSITIONS.lines().map(game).collect()
}

/// Every third ply of a game between two careful racers on the usual board.
fn dosa_games() -> anyhow::Result<Vec<Game>> {
    let (mut position, random) =
        (dosa::Position::new(12, dosa::Layout::Mirrored, dosa::Color::Red)?, &mut random(0, 0));
    let mut games = Vec::new();
    while games.len() < 12 {
        games.push(Game::from_position(Position::Dosa(position.clone()), MoveLimit::Unstated));
        for _ in 0..3 {
            Baseline::Racer { vigilance: 3 }
                .choose(&position, random)
                .map(|mv| position.play(mv))
                .transpose()?;
        }
    }
    Ok(games)
}

impl Bench {
    pub fn run(self) -> anyhow::Result<()> {
        let has_idle_network = self.game == GameKind::Dosa && self.net.path().is_some();
        ensure!(!has_idle_network, Usage("DOSA's search has no network, so --net is for renju".into()));
        let (games, depth) =
            if self.game == GameKind::Dosa { (dosa_games()?, 9) } else { (renju_games()?, 14) };
        let mut player = Player::new(self.net.network()?);
        player.configure(self.threads, DEFAULT_TABLE_BYTES);
        let (bar, mut nodes, mut time) = (progress_bar(0, games.len() as u64), 0, Duration::ZERO);
        for game in bar.wrap_iter(games.iter()) {
            player.clear();
            let report = player.search(
                game,
                &Choices::ALL,
                Limits::default().depth(self.depth.unwrap_or(depth)),
                &mut Unwatched,
            );
            (nodes, time) = (nodes + report.nodes, time + report.elapsed);
        }
        let seconds = time.as_secs_f64();
        let nps = (nodes as f64 / seconds.max(1e-9)) as u64;
        let kernels = Isa::detect().name();
        if self.json {
            return say!("{}", json_line(&Totals { kernels, nodes, nps, seconds })?);
        }
        say!("{} positions of {}, {kernels} kernels", games.len(), games[0].setup().title())?;
        say!("{nodes} nodes {nps} nps")
    }
}
