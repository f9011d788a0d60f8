//! The settings of `stoneline match`, as flags and as the keys of its TOML file.

use std::path::{Path, PathBuf};

use clap::builder::PossibleValue;
use clap::{ArgAction, ArgMatches, Args, FromArgMatches, ValueEnum};
use serde::{Deserialize, Deserializer};

use super::engines::EngineOptions;
use super::limits::LimitOptions;
use super::values::{Bounded, Count, Millis, Settings, choice, one};
use crate::arena::league::{LEAGUES, League};
use crate::arena::plan::{Adjudication, Anchor};
use crate::arena::statistics::{Model, Sprt};
use crate::cli::options::BoardOptions;
use crate::cli::output::Usage;
use crate::game::{BoardSize, GameKind};
use crate::jobs::Shard;
use crate::{dosa, renju};

/// Play a match or a tournament between engines. Run it again to go on, also with more games or engines
#[serde_with::apply(Option => #[serde(deserialize_with = "one")])]
#[derive(Args, Default, Deserialize)]
#[command(args_override_self = true)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(in crate::cli) struct Match {
    #[command(flatten)]
    #[serde(skip)]
    pub(super) engine_words: EngineWords,
    /// From `engine_words`, or else from the file.
    #[arg(skip)]
    #[serde(skip)]
    pub(super) engines: Vec<EngineOptions>,
    /// Enter each program or script in this folder, under its file name
    #[arg(long, value_name = "FOLDER")]
    pub(super) bots: Option<PathBuf>,
    /// Leave out the engines that cannot start. They join when the command is run again and they can
    #[arg(long)]
    pub(super) skip_broken: bool,
    /// A TOML file with any of these options; the command line outranks it
    #[arg(long, value_name = "FILE")]
    #[serde_with(skip_apply)]
    #[serde(skip)]
    pub(super) config: Option<PathBuf>,
    /// The folder for the games and the report. Alone, it goes on with that folder's settings [default: a new match-N]
    #[arg(long, value_name = "DIR")]
    pub(super) out: Option<PathBuf>,
    /// Games for each pairing [default: 10, or with --sprt until its verdict]
    #[arg(long)]
    pub(super) games: Option<Count<10_000_000>>,
    /// Games played at once [default: 1]
    #[arg(long)]
    pub(super) concurrency: Option<Count<1024>>,
    /// The first engine meets each of the others, in place of a round robin
    #[arg(long)]
    pub(super) gauntlet: bool,
    /// Stop once the first engine is shown to lead by ELO1 rather than ELO0
    #[arg(long, value_name = "ELO0,ELO1[,ALPHA,BETA]", allow_hyphen_values = true)]
    pub(super) sprt: Option<Sprt>,
    /// The kind of Elo that the SPRT's bounds are in: logistic or normalized [default: logistic]
    #[arg(long, value_name = "MODEL")]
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
    #[serde(flatten, deserialize_with = "board")]
    pub(super) board: BoardOptions,
    /// A Gomocup league's rule, board, clocks, memory and tolerance
    #[arg(long, value_enum, ignore_case = true)]
    #[serde_with(skip_apply)]
    #[serde(deserialize_with = "choice")]
    pub(super) league: Option<League>,
    /// A file of openings, as offsets or move lists, or `none`. In DOSA also a position, a saved game or a
    /// match's folder [default: a built-in balanced set]
    #[arg(long, value_name = "FILE")]
    pub(super) openings: Option<PathBuf>,
    /// Take each DOSA game of --openings after this many moves
    #[arg(long, value_name = "MOVES")]
    pub(super) after: Option<usize>,
    /// The text encoding of the openings' file [default: guessed]
    #[arg(long)]
    pub(super) encoding: Option<crate::record::Encoding>,
    /// Let the engines make the opening: rif, yamaguchi, soosyrv8, taraguchi10 or swap2
    #[arg(long, value_name = "RULE")]
    pub(super) opening_rule: Option<crate::game::OpeningRule>,
    /// Random plies that open a DOSA game [default: 2]
    #[arg(long, value_name = "PLIES")]
    pub(super) opening_plies: Option<Bounded<0, 100>>,
    /// Chooses the built-in openings, and DOSA's starter and opening moves [default: 1]
    #[arg(long)]
    pub(super) seed: Option<u64>,

    #[command(flatten, next_help_heading = "Limits, for all engines or as KEY=VALUE for one")]
    #[serde(flatten)]
    pub(super) limits: LimitOptions,

    /// How late a move may be [default: 200ms, in a league 1s]
    #[arg(long, value_name = "TIME", help_heading = "The referee")]
    pub(super) tolerance: Option<Millis>,
    /// How long an engine may take to start [default: 20s], or be silent when it has no clock [default: 60s]
    #[arg(long, value_name = "TIME", help_heading = "The referee")]
    pub(super) stall: Option<Millis>,
    /// Start new processes for every game
    #[arg(long, help_heading = "The referee")]
    pub(super) restart: bool,
    /// Award a game once both engines have seen a lead of SCORE for MOVES moves each
    #[arg(long, value_name = "SCORE,MOVES", help_heading = "The referee")]
    pub(super) resign: Option<Adjudication>,
    /// Call a draw once both engines have scored within SCORE of 0 for MOVES moves each
    #[arg(long, value_name = "SCORE,MOVES", help_heading = "The referee")]
    pub(super) draw: Option<Adjudication>,
}

impl Match {
    /// What `--openings` names, unless that is `none`.
    pub(super) fn openings_source(&self) -> Option<&Path> {
        self.openings.as_deref().filter(|&source| source != Path::new("none"))
    }

    /// Refuses a setting that the others would leave without effect. clap cannot, since it does not see the file.
    pub(super) fn ensure_consistent(&self) -> Result<(), Usage> {
        let fault = if self.sprt_model.is_some() && self.sprt.is_none() {
            "--sprt-model needs --sprt"
        } else if self.after.is_some() && self.openings_source().is_none() {
            "--after needs games from --openings"
        } else if self.encoding.is_some() && self.openings_source().is_none() {
            "--encoding needs a file from --openings"
        } else if self.opening_rule.is_some() && self.openings.is_some() {
            "--opening-rule cannot be used with --openings"
        } else if self.replay.is_some() && self.out.is_none() {
            "--replay needs --out, the match's folder"
        } else {
            return Ok(());
        };
        Err(Usage(fault.into()))
    }

    /// Whether any option says how the games are played, and not just how many or how they are judged.
    pub(super) fn names_settings(&self) -> bool {
        let given = [
            !self.engines.is_empty(),
            self.bots.is_some(),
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

impl Settings for Match {
    fn or(self, fallback: Self) -> Self {
        Self {
            engines: if self.engines.is_empty() { fallback.engines } else { self.engines },
            board: BoardOptions {
                game: self.board.game.or(fallback.board.game),
                rule: self.board.rule.or(fallback.board.rule),
                size: self.board.size.or(fallback.board.size),
                layout: self.board.layout.or(fallback.board.layout),
                first: self.board.first.or(fallback.board.first),
                max_plies: self.board.max_plies.or(fallback.board.max_plies),
            },
            limits: self.limits.or(fallback.limits),
            bots: self.bots.or(fallback.bots),
            out: self.out.or(fallback.out),
            games: self.games.or(fallback.games),
            concurrency: self.concurrency.or(fallback.concurrency),
            sprt: self.sprt.or(fallback.sprt),
            sprt_model: self.sprt_model.or(fallback.sprt_model),
            anchor: self.anchor.or(fallback.anchor),
            shard: self.shard.or(fallback.shard),
            replay: self.replay.or(fallback.replay),
            league: self.league.or(fallback.league),
            openings: self.openings.or(fallback.openings),
            after: self.after.or(fallback.after),
            encoding: self.encoding.or(fallback.encoding),
            opening_rule: self.opening_rule.or(fallback.opening_rule),
            opening_plies: self.opening_plies.or(fallback.opening_plies),
            seed: self.seed.or(fallback.seed),
            tolerance: self.tolerance.or(fallback.tolerance),
            stall: self.stall.or(fallback.stall),
            resign: self.resign.or(fallback.resign),
            draw: self.draw.or(fallback.draw),
            gauntlet: self.gauntlet || fallback.gauntlet,
            skip_broken: self.skip_broken || fallback.skip_broken,
            log: self.log || fallback.log,
            json: self.json || fallback.json,
            restart: self.restart || fallback.restart,

            engine_words: self.engine_words,
            config: self.config,
        }
    }
}

/// Reads the keys that [`BoardOptions`] has flags for.
fn board<'de, D: Deserializer<'de>>(deserializer: D) -> Result<BoardOptions, D::Error> {
    #[derive(Default, Deserialize)]
    #[serde(default, rename_all = "kebab-case")]
    struct Keys {
        #[serde(deserialize_with = "one")]
        game: Option<GameKind>,
        #[serde(deserialize_with = "one")]
        rule: Option<renju::Rule>,
        #[serde(deserialize_with = "one")]
        size: Option<BoardSize>,
        #[serde(deserialize_with = "one")]
        layout: Option<dosa::Layout>,
        #[serde(deserialize_with = "one")]
        first: Option<dosa::Color>,
        #[serde(deserialize_with = "one")]
        max_plies: Option<Bounded<0, 100_000>>,
    }
    let Keys { game, rule, size, layout, first, max_plies } = Keys::deserialize(deserializer)?;
    Ok(BoardOptions { game, rule, size, layout, first, max_plies: max_plies.map(|plies| plies.0 as usize) })
}

impl ValueEnum for League {
    fn value_variants<'a>() -> &'a [Self] {
        &LEAGUES
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.name))
    }
}

/// The words after each `--engine`. clap's derive cannot keep them apart.
#[derive(Default)]
pub(super) struct EngineWords(pub Vec<Vec<String>>);

impl Args for EngineWords {
    fn augment_args(command: clap::Command) -> clap::Command {
        let help = "An engine's command, then its own name=NAME, dir=DIR or limits. Stoneline fills the first two places";
        let engine = clap::Arg::new("engine").long("engine").value_names(["CMD", "KEY=VALUE"]).num_args(1..);
        command.arg(engine.action(ArgAction::Append).help(help))
    }

    fn augment_args_for_update(command: clap::Command) -> clap::Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for EngineWords {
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
