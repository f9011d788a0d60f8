//! Everything that decides a match's games. It is stored with them, so that a run can be resumed.

use std::collections::BTreeMap;
use std::path::Path;
use std::str::FromStr;

use anyhow::{Context, ensure};
use rand::Rng;
use rand::seq::IndexedRandom;
use serde::{Deserialize, Serialize};

use super::opening::Opening;
use super::program::Installation;
use super::schedule::{Schedule, Stage};
use super::statistics::Sprt;
use crate::engine::random;
use crate::game::{Game, OpeningRule, Setup, Side, Variant};
use crate::jobs::Shard;
use crate::record::saved::StoredSetup;
use crate::store;

pub(crate) const VERSION: u32 = 1;
pub(crate) const MAX_ENGINES: usize = 200;
/// How many milliseconds late a move may be, outside a league.
pub(crate) const DEFAULT_TOLERANCE: u64 = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum LineEnd {
    Lf,
    Crlf,
}

impl FromStr for LineEnd {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.to_lowercase().as_str() {
            "lf" => Ok(Self::Lf),
            "crlf" => Ok(Self::Crlf),
            _ => Err("write lf or crlf"),
        }
    }
}

/// What one engine may use. Times are in milliseconds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) struct Allowance {
    pub turn_time: Option<u64>,
    pub game_time: Option<u64>,
    pub increment: Option<u64>,
    pub nodes: Option<u64>,
    pub depth: Option<u64>,
    /// In bytes.
    pub memory: Option<u64>,
    pub threads: Option<u64>,
    /// How long the engine is left alone after its move.
    pub settle: Option<u64>,
    pub info: BTreeMap<String, String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line_end: Option<LineEnd>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Entrant {
    pub name: String,
    pub arguments: Vec<String>,
    pub limits: Allowance,
    pub file: Installation,
}

impl Entrant {
    /// Whether both start the same program with the same arguments in the same folder.
    pub fn has_command_of(&self, other: &Self) -> bool {
        self.file.path == other.file.path
            && self.file.dir == other.file.dir
            && self.arguments == other.arguments
    }

    /// The protocol promises CRLF, and some Windows brains read nothing else. Scripts expect LF.
    pub fn line_end(&self) -> &'static str {
        let is_exe = |path: &Path| path.extension().is_some_and(|end| end.eq_ignore_ascii_case("exe"));
        let runs_exe =
            is_exe(&self.file.path) || self.arguments.iter().any(|argument| is_exe(Path::new(argument)));
        match self.limits.line_end {
            Some(LineEnd::Crlf) => "\r\n",
            None if runs_exe => "\r\n",
            Some(LineEnd::Lf) | None => "\n",
        }
    }
}

/// Fixes one engine's rating.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Anchor {
    pub name: String,
    pub elo: f64,
}

impl FromStr for Anchor {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parse = |(name, elo): (&str, &str)| {
            Some(Self { name: name.trim().into(), elo: elo.trim().parse().ok()? })
        };
        text.rsplit_once('=')
            .and_then(parse)
            .filter(|anchor| anchor.elo.abs() < 1e6)
            .ok_or("write NAME=ELO, such as Embryo=2748")
    }
}

/// What has happened to a match since it began.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub(crate) struct History {
    /// One for each time that engines were added.
    pub stages: Vec<Stage>,
    pub earlier_sprts: Vec<Sprt>,
    /// The games that there were when the present SPRT was set. It is judged from there on.
    pub sprt_from: u64,
    pub warnings: Vec<String>,
    /// Those that could not play in the latest run.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub left_out: Vec<LeftOut>,
    /// Engines may have joined in another order than the command's, so their places do not identify them.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub any_order: bool,
}

impl History {
    /// The places of the engines that could not play in the latest run.
    pub fn absent(&self) -> Vec<usize> {
        self.left_out.iter().filter_map(|left_out| left_out.place).collect()
    }
}

/// An engine that cannot start.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct LeftOut {
    pub name: String,
    pub cause: String,
    /// In the plan's list, if it joined in an earlier run.
    #[serde(skip)]
    pub place: Option<usize>,
}

impl std::fmt::Display for LeftOut {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{} is left out: {}", self.name, self.cause)
    }
}

/// Ends a game once both engines have agreed on a score for this many moves each.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Adjudication {
    pub score: i32,
    pub moves: usize,
}

impl FromStr for Adjudication {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (score, moves) = text.split_once(',').unwrap_or_default();
        match (score.trim().parse(), moves.trim().parse()) {
            (Ok(score @ 0..), Ok(moves @ 1..=1000)) => Ok(Self { score, moves }),
            _ => Err("write SCORE,MOVES, such as 1000,3"),
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) struct Plan {
    pub version: u32,
    pub board: StoredSetup,
    pub engines: Vec<Entrant>,
    /// The first engine meets each other one; otherwise all meet all.
    pub gauntlet: bool,
    /// For each pairing. Without a number, the SPRT ends the match.
    pub games: Option<u64>,
    pub sprt: Option<Sprt>,
    pub seed: u64,
    /// Names the source of `opening_moves`.
    pub openings: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub openings_file: Option<std::path::PathBuf>,
    /// As many as the rounds need, or all that there are. [`Plan::load`] reads them, once it knows the board.
    #[serde(skip_deserializing)]
    pub opening_moves: Vec<Opening>,
    /// Random plies that start a DOSA game.
    pub opening_plies: u32,
    #[serde(flatten, with = "stored_opening_rule")]
    pub opening_rule: OpeningRule,
    pub tolerance: u64,
    /// How long an engine with no clock may be silent, and one with any clock take to start.
    pub stall: Option<u64>,
    /// Each game gets new processes.
    pub restart: bool,
    pub resign: Option<Adjudication>,
    pub draw: Option<Adjudication>,
    pub shard: Shard,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub anchor: Option<Anchor>,
    #[serde(default)]
    pub history: History,
}

impl Plan {
    pub fn schedule(&self) -> Schedule {
        Schedule::new(&self.history.stages, self.engines.len(), self.gauntlet, self.games, self.shard)
    }

    /// Numbers this plan's games as the `smaller` one does, which it extends.
    pub fn keep_numbers_of(&mut self, smaller: &Self) -> anyhow::Result<()> {
        self.history.stages.clone_from(&smaller.history.stages);
        if self.engines.len() > smaller.engines.len() {
            let rounds = smaller.games.or(self.games).context("more engines need --games")?.div_ceil(2);
            self.history.stages.push(Stage { engines: smaller.engines.len(), rounds });
        }
        Ok(())
    }

    /// Adds its place in the list to a name that an earlier engine has.
    pub fn make_names_distinct(&mut self) {
        for at in 1..self.engines.len() {
            while self.engines[..at].iter().any(|earlier| earlier.name == self.engines[at].name) {
                self.engines[at].name += &format!(" {}", at + 1);
            }
        }
    }

    /// The place of the engine that the anchor names.
    pub fn anchor_place(&self) -> anyhow::Result<Option<usize>> {
        let Some(anchor) = &self.anchor else { return Ok(None) };
        let names: Vec<&str> = self.engines.iter().map(|engine| engine.name.as_str()).collect();
        let place = names.iter().position(|&name| name == anchor.name);
        place.map(Some).with_context(|| {
            format!("--anchor: no engine is called {:?}; there are {}", anchor.name, names.join(", "))
        })
    }

    /// With DOSA's lot still open, unless the match fixes it.
    pub fn setup(&self) -> Setup {
        self.board.setup(Some(self.opening_rule))
    }

    /// The game of `round` after its imposed moves.
    pub fn opening(&self, round: u64) -> anyhow::Result<Game> {
        let mut setup = self.setup();
        let random = &mut random(self.seed, round);
        if let Variant::Dosa { first, .. } = &mut setup.variant {
            first.get_or_insert(if random.random() { Side::Second } else { Side::First }.into());
        }
        let mut game = match self.opening_moves.len() {
            0 => Game::new(setup)?,
            count => self.opening_moves[round as usize % count].play(setup)?,
        };
        for _ in 0..self.opening_plies {
            let mut moves = game.legal_moves();
            moves.retain(|&mv| game.clone().play(mv) == Ok(None));
            let Some(&mv) = moves.choose(random) else { break };
            game.play(mv)?;
        }
        Ok(game)
    }

    pub fn load(path: &Path) -> anyhow::Result<Self> {
        #[derive(Deserialize)]
        #[serde(rename_all = "kebab-case")]
        struct File {
            #[serde(flatten)]
            plan: Plan,
            opening_moves: Vec<String>,
        }
        let File { mut plan, opening_moves } = store::load_json(path, VERSION)?;
        plan.check().with_context(|| format!("cannot read {}", path.display()))?;
        let setup = plan.setup();
        for (text, number) in opening_moves.iter().zip(1..) {
            let opening = Opening::parse(text, &setup);
            let context = || format!("cannot read {}: opening {number}", path.display());
            plan.opening_moves.push(opening.with_context(context)?);
        }
        Ok(plan)
    }

    fn check(&self) -> anyhow::Result<()> {
        ensure!((2..=MAX_ENGINES).contains(&self.engines.len()), "it needs from 2 to {MAX_ENGINES} engines");
        let now = Stage { engines: self.engines.len(), rounds: self.games.unwrap_or(0).div_ceil(2) };
        let stages = [&[Stage { engines: 1, rounds: 0 }], &self.history.stages[..], &[now]].concat();
        ensure!(
            stages.is_sorted_by(|one, next| one.engines < next.engines && one.rounds <= next.rounds),
            "its history is damaged"
        );
        let is_argument = |engine: &Entrant| {
            engine.file.files.iter().flatten().all(|file| file.argument < engine.arguments.len())
        };
        ensure!(self.engines.iter().all(is_argument), "an engine's files are damaged");
        ensure!(
            self.games.map_or(self.sprt.is_some(), |games| games <= u32::MAX.into()),
            "its number of games is out of range"
        );
        Game::new(self.setup())?;
        self.opening_rule.ensure_fits(&self.setup())?;
        Ok(())
    }
}

/// match.json says whether the rule is Swap2, and names any of renju's.
mod stored_opening_rule {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use crate::game::OpeningRule;

    #[serde_with::serde_as]
    #[derive(Serialize, Deserialize)]
    struct Fields {
        swap2: bool,
        #[serde_as(as = "Option<serde_with::DisplayFromStr>")]
        #[serde(rename = "opening-rule", default, skip_serializing_if = "Option::is_none")]
        named: Option<OpeningRule>,
    }

    pub fn serialize<S: Serializer>(rule: &OpeningRule, serializer: S) -> Result<S::Ok, S::Error> {
        Fields { swap2: *rule == OpeningRule::Swap2, named: rule.has_offers().then_some(*rule) }
            .serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<OpeningRule, D::Error> {
        let Fields { swap2, named } = Fields::deserialize(deserializer)?;
        Ok(named.unwrap_or(if swap2 { OpeningRule::Swap2 } else { OpeningRule::Free }))
    }
}
