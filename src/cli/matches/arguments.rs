//! The options of `stoneline match`.

use std::path::PathBuf;
use std::time::Duration;

use clap::{ArgAction, ArgMatches, Args, FromArgMatches, Parser, ValueEnum};

use crate::arena::plan::{Adjudication, Anchor, LineEnd};
use crate::arena::statistics::{Model, Sprt};
use crate::cli::options::{BoardOptions, bytes, count, duration};
use crate::jobs::Shard;

/// Play a match or a tournament between engines. Run it again to go on, also with more games or engines
#[derive(Parser)]
#[command(name = "stoneline match", args_override_self = true)]
pub(in crate::cli) struct Match {
    #[command(flatten)]
    pub(super) engines: EngineLists,
    /// A TOML file with any of these options; the command line outranks it
    #[arg(long, value_name = "FILE")]
    pub(super) config: Option<PathBuf>,
    /// The folder for the games and the report. Alone, it goes on with that folder's settings [default: a new match-N]
    #[arg(long, value_name = "DIR")]
    pub(super) out: Option<PathBuf>,
    /// Games for each pairing [default: 10, or with --sprt until its verdict]
    #[arg(long, value_parser = count::<u64>(10_000_000))]
    pub(super) games: Option<u64>,
    /// Games played at once
    #[arg(long, default_value_t = 1, value_parser = count::<usize>(1024))]
    pub(super) concurrency: usize,
    /// The first engine meets each of the others, in place of a round robin
    #[arg(long)]
    pub(super) gauntlet: bool,
    /// Stop once the first engine is shown to lead by ELO1 rather than ELO0
    #[arg(long, value_name = "ELO0,ELO1[,ALPHA,BETA]", allow_hyphen_values = true, value_parser = sprt)]
    pub(super) sprt: Option<Sprt>,
    /// The kind of Elo that the SPRT's bounds are in [default: logistic]
    #[arg(long, value_enum, ignore_case = true, value_name = "MODEL", requires = "sprt")]
    pub(super) sprt_model: Option<Model>,
    /// Give this engine this rating, and the others theirs on that scale
    #[arg(long, value_name = "NAME=ELO")]
    pub(super) anchor: Option<Anchor>,
    /// Play only slice I of N, to be joined by `stoneline merge`
    #[arg(long, value_name = "I/N")]
    pub(super) shard: Option<Shard>,
    /// Keep each game's timed protocol lines in DIR/logs
    #[arg(long)]
    pub(super) log: bool,
    /// Play game NUMBER of the match in --out again and print its log; nothing is stored
    #[arg(long, value_name = "NUMBER")]
    pub(super) replay: Option<u64>,
    /// Print the summary as JSON
    #[arg(long)]
    pub(super) json: bool,

    #[command(flatten, next_help_heading = "The game")]
    pub(super) board: BoardOptions,
    /// A Gomocup league's rule, board, clocks and memory
    #[arg(long, value_enum, ignore_case = true, alias = "preset")]
    pub(super) league: Option<League>,
    /// A file of openings, as offsets or move lists, or `none`. In DOSA also a position, a saved game or a
    /// match's folder [default: a built-in balanced set]
    #[arg(long, value_name = "FILE")]
    pub(super) openings: Option<PathBuf>,
    /// Take each DOSA game of --openings after this many moves
    #[arg(long, value_name = "MOVES", requires = "openings")]
    pub(super) after: Option<usize>,
    /// The text encoding of the openings' file [default: guessed]
    #[arg(long, requires = "openings")]
    pub(super) encoding: Option<crate::record::Encoding>,
    /// Let the engines make the opening: rif, yamaguchi, soosyrv8, taraguchi10 or swap2
    #[arg(long, value_name = "RULE", conflicts_with = "openings")]
    pub(super) opening_rule: Option<crate::game::OpeningRule>,
    /// Random plies that open a DOSA game [default: 2]
    #[arg(long, value_name = "PLIES", value_parser = clap::value_parser!(u32).range(0..=100))]
    pub(super) opening_plies: Option<u32>,
    /// Chooses the built-in openings, and DOSA's starter and opening moves [default: 1]
    #[arg(long)]
    pub(super) seed: Option<u64>,

    #[command(flatten, next_help_heading = "Limits, for all engines or as KEY=VALUE for one")]
    pub(super) limits: LimitOptions,

    /// How late a move may be [default: 200ms]
    #[arg(long, value_name = "TIME", value_parser = duration, help_heading = "The referee")]
    pub(super) tolerance: Option<Duration>,
    /// How long an engine may take to start [default: 20s], or be silent when it has no clock [default: 60s]
    #[arg(long, value_name = "TIME", value_parser = duration, help_heading = "The referee")]
    pub(super) stall: Option<Duration>,
    /// Start new processes for every game
    #[arg(long, help_heading = "The referee")]
    pub(super) restart: bool,
    /// Award a game once both engines have seen a lead of SCORE for MOVES moves each
    #[arg(long, value_name = "SCORE,MOVES", value_parser = adjudication, help_heading = "The referee")]
    pub(super) resign: Option<Adjudication>,
    /// Call a draw once both engines have scored within SCORE of 0 for MOVES moves each
    #[arg(long, value_name = "SCORE,MOVES", value_parser = adjudication, help_heading = "The referee")]
    pub(super) draw: Option<Adjudication>,
}

impl Match {
    /// Whether any option says how the games are played, and not just how many or how they are judged.
    pub(super) fn names_settings(&self) -> bool {
        let given = [
            !self.engines.0.is_empty(),
            self.gauntlet,
            self.shard.is_some(),
            self.board != BoardOptions::default(),
            self.league.is_some(),
            self.openings.is_some(),
            self.opening_rule.is_some(),
            self.opening_plies.is_some(),
            self.seed.is_some(),
            self.limits != LimitOptions::default(),
            self.tolerance.is_some(),
            self.stall.is_some(),
            self.restart,
            self.resign.is_some(),
            self.draw.is_some(),
        ];
        given.contains(&true)
    }
}

#[derive(Args, Clone, Default, PartialEq)]
pub(in crate::cli) struct LimitOptions {
    /// Time for a move [default, if nothing else limits it: 100ms]
    #[arg(long, value_name = "TIME", value_parser = duration)]
    pub turn_time: Option<Duration>,
    /// Time for all an engine's moves in a game
    #[arg(long, value_name = "TIME", value_parser = duration, alias = "match-time")]
    pub game_time: Option<Duration>,
    /// Added to --game-time after each move
    #[arg(long, value_name = "TIME", value_parser = duration)]
    pub increment: Option<Duration>,
    /// Nodes for a move
    #[arg(long, value_parser = count::<u64>(1 << 53))]
    pub nodes: Option<u64>,
    /// Depth of search
    #[arg(long, value_parser = count::<u64>(1000))]
    pub depth: Option<u64>,
    /// The most memory, such as 350MB
    #[arg(long, value_name = "BYTES", value_parser = bytes)]
    pub memory: Option<u64>,
    /// Search threads
    #[arg(long, value_parser = count::<u64>(1024))]
    pub threads: Option<u64>,
    /// The least time from an engine's move to its next command, for engines that drop early ones
    #[arg(long, value_name = "TIME", value_parser = duration)]
    pub settle: Option<Duration>,
    /// What ends the lines sent to an engine [default: crlf for a .exe, else lf]
    #[arg(long, value_enum, ignore_case = true, value_name = "END")]
    pub line_end: Option<LineEnd>,
    /// An extra INFO line; may be repeated
    #[arg(long, value_name = "KEY=VALUE", value_parser = info)]
    pub info: Vec<(String, String)>,
}

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum League {
    Renju,
    Freestyle15,
    Freestyle20,
    Standard,
    Caro,
    Fastgame,
}

/// The words after each `--engine`. clap's derive cannot keep them apart.
#[derive(Default)]
pub(super) struct EngineLists(pub Vec<Vec<String>>);

impl Args for EngineLists {
    fn augment_args(command: clap::Command) -> clap::Command {
        let help = "An engine's command, then its own name=NAME, dir=DIR or limits. Stoneline fills the first two places";
        let engine = clap::Arg::new("engine").long("engine").value_names(["CMD", "KEY=VALUE"]).num_args(1..);
        command.arg(engine.action(ArgAction::Append).help(help))
    }

    fn augment_args_for_update(command: clap::Command) -> clap::Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for EngineLists {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        Ok(Self(
            matches
                .get_occurrences::<String>("engine")
                .into_iter()
                .flatten()
                .map(|words| words.cloned().collect())
                .collect(),
        ))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|lists| *self = lists)
    }
}

fn info(text: &str) -> Result<(String, String), &'static str> {
    let (key, value) = text.split_once('=').ok_or("write KEY=VALUE")?;
    if key.is_empty() || key.contains(char::is_whitespace) || text.contains(char::is_control) {
        return Err("the key must be one word, and the value one line");
    }
    Ok((key.into(), value.into()))
}

fn adjudication(text: &str) -> Result<Adjudication, &'static str> {
    let parse = |(score, moves): (&str, &str)| {
        Some(Adjudication { score: score.trim().parse().ok()?, moves: moves.trim().parse().ok()? })
    };
    let sensible = |rule: &Adjudication| rule.score >= 0 && (1..=1000).contains(&rule.moves);
    text.split_once(',').and_then(parse).filter(sensible).ok_or("write SCORE,MOVES, such as 1000,3")
}

fn sprt(text: &str) -> Result<Sprt, &'static str> {
    let numbers: Option<Vec<f64>> = text.split(',').map(|number| number.trim().parse().ok()).collect();
    let (elo0, elo1, alpha, beta) = match numbers.as_deref() {
        Some(&[elo0, elo1]) => (elo0, elo1, Sprt::USUAL_RATE, Sprt::USUAL_RATE),
        Some(&[elo0, elo1, alpha, beta]) => (elo0, elo1, alpha, beta),
        _ => return Err("write two Elo bounds, such as 0,10"),
    };
    if !(-1000.0 <= elo0 && elo0 < elo1 && elo1 <= 1000.0) {
        return Err("the first bound must be below the second, and both within 1000 of 0");
    }
    if ![alpha, beta].iter().all(|&rate| rate > 0.0 && rate < 0.5) {
        return Err("the error rates must lie between 0 and 0.5");
    }
    Ok(Sprt { elo0, elo1, alpha, beta, model: Model::Logistic })
}
